//! Zip files: listing their members and reading one.

use std::cell::RefCell;
use std::fs::File;
use std::io;

use libdeflater::Decompressor;
use rawzip::{CompressionMethod, ZipLocator};

use super::storage::Storage;
use crate::reference::limits;

/// The search for the end of the directory goes backwards in steps of this size.
const END_BUFFER: usize = 1 << 10;
/// Holds the largest central directory record: 46 bytes and three fields of up to 64 KiB.
const DIRECTORY_BUFFER: u64 = 200 << 10;
const DIRECTORY_RECORD: u64 = 46;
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
    pub size: u64,
    method: CompressionMethod,
}

pub struct Archive(Storage);

impl Archive {
    pub fn from_file(file: File, length: u64) -> io::Result<Self> {
        Storage::of_file(file, length).map(Self)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(Storage::Memory(bytes.into()))
    }

    /// The members in directory order, or `None` if this is not a sound zip file.
    pub fn list(&self) -> Option<Vec<(Box<str>, Member)>> {
        let length = self.0.length();
        let zip = ZipLocator::new().locate_in_reader(self.0.reader(), &mut [0; END_BUFFER], length).ok()?;
        // rawzip needs room for its fixed-size records however short the directory is.
        let mut buffer = vec![0; length.saturating_sub(zip.directory_offset()).clamp(128, DIRECTORY_BUFFER) as usize];
        let mut members = Vec::with_capacity(zip.entries_hint().min(buffer.len() as u64 / DIRECTORY_RECORD) as usize);
        let mut records = zip.entries(&mut buffer);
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
        let (size, stored_size) =
            (limits::check_size(member.size, limit)?, limits::check_size(member.stored_size, limit)?);
        let mut record = self.0.fetch(member.header_offset, LOCAL_HEADER + HEADER_SLACK + stored_size)?;
        let start = data_start(&record).ok_or_else(|| corrupt("bad local header"))?;
        if record.len() < start + stored_size {
            record = self.0.fetch(member.header_offset, start + stored_size)?;
        }
        let stored =
            record.get(start..start + stored_size).ok_or_else(|| corrupt("member beyond the end of the archive"))?;
        match member.method {
            CompressionMethod::STORE => Ok(stored.to_vec()),
            CompressionMethod::DEFLATE if member.size <= member.stored_size * MAX_RATIO => inflate(stored, size),
            _ => Err(corrupt("unsupported compression method or impossible size")),
        }
    }
}

/// The length of the local header that `record` starts with, with its name and extra field.
fn data_start(record: &[u8]) -> Option<usize> {
    let header = record.first_chunk::<LOCAL_HEADER>().filter(|header| header.starts_with(b"PK\x03\x04"))?;
    let length_at = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
    Some(LOCAL_HEADER + length_at(26) + length_at(28))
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
