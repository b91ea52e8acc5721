//! Where the bytes of an archive come from: its file, or memory once that is cheaper.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rawzip::{FileReader, ReaderAt};

use crate::reference::limits;

/// A file up to this size is read at once, and holds no descriptor.
const SMALL: u64 = 64 << 10;
/// A file up to this size is read whole once it proves busy, which saves a system call for each member.
const MEDIUM: u64 = 16 << 20;
/// A file is busy after this many reads, and one more for each `BYTES_PER_READ` of its length.
const FEWEST_READS: u64 = 32;
const BYTES_PER_READ: u64 = 64 << 10;

pub enum Storage {
    Memory(Vec<u8>),
    File { reader: FileReader, length: u64, reads: AtomicU64, whole: OnceLock<Option<Vec<u8>>> },
}

impl Storage {
    pub fn of_file(file: File, length: u64) -> io::Result<Self> {
        if length <= SMALL {
            return limits::read_exactly(file, length, SMALL).map(Self::Memory);
        }
        Ok(Self::File { reader: file.into(), length, reads: AtomicU64::new(0), whole: OnceLock::new() })
    }

    pub fn length(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { length, .. } => *length,
        }
    }

    pub fn reader(&self) -> &dyn ReaderAt {
        match self {
            Self::Memory(bytes) => bytes,
            Self::File { reader, .. } => reader,
        }
    }

    /// The `count` bytes at `offset`, or as many of them as there are.
    pub fn fetch(&self, offset: u64, count: usize) -> io::Result<Cow<'_, [u8]>> {
        let start = offset.min(self.length());
        let count = (self.length() - start).min(count as u64);
        match self.in_memory() {
            Some(bytes) => Ok(bytes[start as usize..][..count as usize].into()),
            None => self.read(start, count).map(Cow::from),
        }
    }

    fn in_memory(&self) -> Option<&[u8]> {
        match self {
            Self::Memory(bytes) => Some(bytes),
            Self::File { length, reads, whole, .. } => {
                let is_busy =
                    || *length <= MEDIUM && reads.fetch_add(1, Relaxed) > FEWEST_READS + length / BYTES_PER_READ;
                whole.get().or_else(|| is_busy().then(|| whole.get_or_init(|| self.read(0, *length).ok())))?.as_deref()
            }
        }
    }

    fn read(&self, offset: u64, count: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; count as usize];
        self.reader().read_exact_at(&mut bytes, offset)?;
        Ok(bytes)
    }
}
