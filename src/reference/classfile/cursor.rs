//! Bounds-checked reading of big-endian data.

/// The error says what is malformed.
pub type Checked<T> = Result<T, &'static str>;

pub fn ensure(condition: bool, otherwise: &'static str) -> Checked<()> {
    if condition { Ok(()) } else { Err(otherwise) }
}

pub struct Cursor<'a> {
    bytes: &'a [u8],
    /// Counted from the start of the file, also in a cursor made by `section`.
    pub position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn take(&mut self, length: usize) -> Checked<&'a [u8]> {
        let taken = self.bytes[self.position..].get(..length).ok_or("truncated")?;
        self.position += length;
        Ok(taken)
    }

    /// Skips `length` bytes and returns a cursor confined to them.
    pub fn section(&mut self, length: usize) -> Checked<Self> {
        let position = self.position;
        self.take(length)?;
        Ok(Self { bytes: &self.bytes[..self.position], position })
    }

    pub fn u8(&mut self) -> Checked<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn u16(&mut self) -> Checked<u16> {
        self.take(2).map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]))
    }

    pub fn u32(&mut self) -> Checked<u32> {
        Ok(u32::from(self.u16()?) << 16 | u32::from(self.u16()?))
    }

    pub fn finish(&self) -> Checked<()> {
        ensure(self.position == self.bytes.len(), "extra bytes")
    }
}
