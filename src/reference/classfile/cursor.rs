//! Bounds-checked reading of big-endian data.

/// The error says what is malformed.
pub type Checked<T> = Result<T, &'static str>;

pub fn ensure(condition: bool, otherwise: &'static str) -> Checked<()> {
    if condition { Ok(()) } else { Err(otherwise) }
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    bytes: &'a [u8],
    /// Counted from the start of the file, also in a cursor made by `section`.
    pub position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Checked<&'a [u8]> {
        let end = self.position.wrapping_add(length);
        let taken = self.bytes.get(self.position..end).ok_or("truncated")?;
        self.position = end;
        Ok(taken)
    }

    /// Skips `length` bytes and returns a cursor confined to them.
    #[inline]
    pub fn section(&mut self, length: usize) -> Checked<Self> {
        let position = self.position;
        self.take(length)?;
        Ok(Self { bytes: &self.bytes[..self.position], position })
    }

    #[inline]
    pub fn u8(&mut self) -> Checked<u8> {
        Ok(self.take(1)?[0])
    }

    #[inline]
    pub fn u16(&mut self) -> Checked<u16> {
        self.take(2).map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]))
    }

    #[inline]
    pub fn u32(&mut self) -> Checked<u32> {
        self.take(4).map(|bytes| u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    pub fn finish(&self) -> Checked<()> {
        ensure(self.position == self.bytes.len(), "extra bytes")
    }
}
