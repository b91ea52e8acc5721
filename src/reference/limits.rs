//! The bounds that keep hostile input from exhausting memory, stack or time.

use std::io::{self, Read};
use std::time::Duration;

pub const CLASS_BYTES: u64 = 64 << 20;
pub const MANIFEST_BYTES: u64 = 16 << 20;
pub const RESOURCE_BYTES: u64 = 256 << 20;
/// Members can share one long descriptor, which cafebabe expands again for each of them.
pub const DESCRIPTOR_BYTES_PER_CLASS: usize = 4 << 20;
/// HotSpot overflows its default stack before 200; this many fit a 2 MiB stack in a debug build.
pub const HIERARCHY_DEPTH: usize = 256;
pub const HTTP_TIMEOUT: Duration = Duration::from_secs(30);

/// Refuses a file whose size is over `limit`.
pub fn check_size(size: u64, limit: u64) -> io::Result<usize> {
    if size > limit {
        let message = format!("the file is over the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(size as usize)
}

/// Reads a file of known size, without the further call that would find its end.
pub fn read_exactly(mut reader: impl Read, size: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; check_size(size, limit)?];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Reads a stream that may turn out longer than `expected`.
pub fn read_to_end(reader: impl Read, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(check_size(expected, limit)?);
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}
