//! Where the bytes of an archive come from: memory, or a file that is read ahead while it is read in order.

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex};

use rawzip::{FileReader, ReaderAt};

use crate::reference::limits;

/// A file up to this size is read at once, and holds no descriptor. A larger one is read ahead by as much.
const CHUNK: u64 = 64 << 10;

pub enum Storage {
    Memory(Arc<Vec<u8>>),
    File { reader: FileReader, length: u64, ahead: Mutex<Ahead> },
}

#[derive(Default)]
pub struct Ahead {
    /// The offset of `bytes`.
    start: u64,
    bytes: Arc<Vec<u8>>,
    /// What was last asked for.
    last: Range<u64>,
}

/// Some bytes of an archive.
pub struct Fetched(Arc<Vec<u8>>, Range<usize>);

impl Deref for Fetched {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

impl Storage {
    pub fn of_file(file: File, length: u64) -> io::Result<Self> {
        if length <= CHUNK {
            return Ok(Self::Memory(limits::read_exactly(file, length, CHUNK)?.into()));
        }
        Ok(Self::File { reader: file.into(), length, ahead: Mutex::default() })
    }

    pub fn length(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { length, .. } => *length,
        }
    }

    pub fn reader(&self) -> &dyn ReaderAt {
        match self {
            Self::Memory(bytes) => &**bytes,
            Self::File { reader, .. } => reader,
        }
    }

    /// The `count` bytes at `offset`, or as many of them as there are.
    pub fn fetch(&self, offset: u64, count: usize) -> io::Result<Fetched> {
        let start = offset.min(self.length());
        let end = (start + count as u64).min(self.length());
        let within = |bytes, first: u64| Fetched(bytes, (start - first) as usize..(end - first) as usize);
        let ahead = match self {
            Self::Memory(bytes) => return Ok(within(Arc::clone(bytes), 0)),
            Self::File { ahead, .. } => ahead,
        };
        let mut state = ahead.lock().unwrap();
        let last = std::mem::replace(&mut state.last, start..end);
        if state.start <= start && end <= state.start + state.bytes.len() as u64 {
            return Ok(within(Arc::clone(&state.bytes), state.start));
        }
        drop(state);
        // Members are fetched with some slack, so the next one starts inside the last.
        if start <= last.start || start > last.end || end - start >= CHUNK {
            return Ok(within(self.read(start..end)?, start));
        }
        let bytes = self.read(start..self.length().min(start + CHUNK))?;
        *ahead.lock().unwrap() = Ahead { start, bytes: Arc::clone(&bytes), last: start..end };
        Ok(within(bytes, start))
    }

    fn read(&self, range: Range<u64>) -> io::Result<Arc<Vec<u8>>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.reader().read_exact_at(&mut bytes, range.start)?;
        Ok(bytes.into())
    }
}
