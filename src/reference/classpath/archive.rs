//! Zip files: listing their members and reading one.

use std::cell::RefCell;
use std::fs::File;
use std::io;

use libdeflater::Decompressor;
use rawzip::{CompressionMethod, FileReader, ReaderAt, ZipLocator};

use crate::reference::limits;

/// An archive up to this size is read at once, and holds no descriptor.
const SMALL_ARCHIVE: u64 = 64 << 10;
/// Holds the largest central directory record: 46 bytes and three fields of up to 64 KiB.
const DIRECTORY_BUFFER: u64 = 200 << 10;
const LOCAL_HEADER: usize = 30;
/// Room for a usual name and extra field, so that one read fetches both header and data.
const HEADER_SLACK: usize = 256;
/// Deflate cannot expand data by more than this factor.
const MAX_RATIO: u64 = 1032;

thread_local! {
    static INFLATER: RefCell<Decompressor> = RefCell::new(Decompressor::new());
}

/// Where a file is in an archive, according to the central directory.
#[derive(Clone, Copy)]
pub struct Member {
    header_offset: u64,
    stored_size: u64,
    size: u64,
    method: CompressionMethod,
}

pub struct Archive {
    reader: Box<dyn ReaderAt + Send + Sync>,
    length: u64,
}

impl Archive {
    pub fn from_file(file: File, length: u64) -> io::Result<Self> {
        if length > SMALL_ARCHIVE {
            return Ok(Self { reader: Box::new(FileReader::from(file)), length });
        }
        limits::read_exactly(file, length, SMALL_ARCHIVE).map(Self::from_bytes)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { length: bytes.len() as u64, reader: Box::new(bytes) }
    }

    /// The members in directory order, or `None` if this is not a sound zip file.
    pub fn list(&self) -> Option<Vec<(Box<str>, Member)>> {
        // rawzip needs room for its fixed-size records however short the file is.
        let mut buffer = vec![0; self.length.clamp(128, DIRECTORY_BUFFER) as usize];
        let zip = ZipLocator::new().locate_in_reader(&self.reader, &mut buffer, self.length).ok()?;
        let mut records = zip.entries(&mut buffer);
        let mut members = Vec::new();
        while let Some(record) = records.next_entry().ok()? {
            let member = Member {
                header_offset: record.local_header_offset(),
                stored_size: record.compressed_size_hint(),
                size: record.uncompressed_size_hint(),
                method: record.compression_method(),
            };
            members.push((str::from_utf8(record.file_path().as_ref()).ok()?.into(), member));
        }
        Some(members)
    }

    /// Like the JDK, does not check the CRC. Sizes are checked before anything is allocated.
    pub fn read(&self, member: Member, limit: u64) -> io::Result<Vec<u8>> {
        let size = limits::check_size(member.size, limit)?;
        let (buffer, start) = self.stored_bytes(member, limit)?;
        let stored = &buffer[start..];
        match member.method {
            CompressionMethod::STORE => Ok(stored.to_vec()),
            CompressionMethod::DEFLATE if member.size <= member.stored_size * MAX_RATIO => inflate(stored, size),
            _ => Err(corrupt("unsupported compression method or impossible size")),
        }
    }

    /// A buffer that ends with the member's data, and where in it the data starts.
    fn stored_bytes(&self, member: Member, limit: u64) -> io::Result<(Vec<u8>, usize)> {
        let size = limits::check_size(member.stored_size, limit)?;
        let available = self.length.saturating_sub(member.header_offset);
        if available < (LOCAL_HEADER + size) as u64 {
            return Err(corrupt("member beyond the end of the archive"));
        }
        let mut bytes = vec![0; available.min((LOCAL_HEADER + HEADER_SLACK + size) as u64) as usize];
        self.reader.read_exact_at(&mut bytes, member.header_offset)?;
        if !bytes.starts_with(b"PK\x03\x04") {
            return Err(corrupt("bad local header"));
        }
        let length_at = |at: usize| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
        let start = LOCAL_HEADER + length_at(26) + length_at(28);
        let fetched = bytes.len();
        bytes.resize(start + size, 0);
        if let Some(missing) = bytes.get_mut(fetched..) {
            self.reader.read_exact_at(missing, member.header_offset + fetched as u64)?;
        }
        Ok((bytes, start))
    }
}

/// The name and size of each file in the jar at `path`.
pub fn jar_members(path: &std::path::Path) -> io::Result<Vec<(Box<str>, u64)>> {
    let members = Archive::from_bytes(std::fs::read(path)?).list().ok_or_else(|| corrupt("not a zip file"))?;
    Ok(members.into_iter().map(|(name, member)| (name, member.size)).collect())
}

fn inflate(stored: &[u8], size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size];
    match INFLATER.with_borrow_mut(|inflater| inflater.deflate_decompress(stored, &mut bytes)) {
        Ok(written) if written == size => Ok(bytes),
        _ => Err(corrupt("bad deflate stream or wrong size")),
    }
}

fn corrupt(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason)
}
