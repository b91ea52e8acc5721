//! A reader that times out, for a pipe or socket that cannot.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::silence::TICK;

/// A subject flushes each answer. Waking two threads for every line would cost more than most loads do,
/// so after a short read the lines are left to gather.
const GATHER: Duration = Duration::from_micros(500);
const FEW_LINES_BYTES: usize = 4 << 10;

/// Times out every [`TICK`].
pub struct TimedReader {
    chunks: Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

impl TimedReader {
    pub fn new(mut pipe: impl Read + Send + 'static) -> Self {
        let (sender, chunks) = mpsc::sync_channel(256);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {
                if length < FEW_LINES_BYTES {
                    std::thread::sleep(GATHER);
                }
            }
        });
        Self { chunks, current: Cursor::default() }
    }
}

impl Read for TimedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = match self.chunks.recv_timeout(TICK) {
                Ok(chunk) => Cursor::new(chunk),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            };
        }
        self.current.read(buffer)
    }
}
