//! Writes jars. Zip libraries choose zip64 and data descriptors themselves; scenarios must choose.

use std::cell::RefCell;
use std::collections::HashSet;

use libdeflater::{CompressionLvl, Compressor};

use crate::scenario::{Entry, FileDamage, is_reserved};

pub const LAUNCH_SCRIPT: &[u8] = b"#!/bin/sh\nexec java -jar \"$0\" \"$@\"\n";
const COMMENT: &[u8] = b"written by loadercheck";
/// An extra field of an unassigned kind, with four bytes of data.
const EXTRA_FIELD: &[u8] = b"LC\x04\x00data";
/// The start of a deflate block of the reserved type.
const BAD_BLOCK: u8 = 0x07;
const UTF8_NAMES: u16 = 1 << 11;
const SIZES_FOLLOW: u16 = 1 << 3;
const JANUARY_2020: u16 = (40 << 9) | (1 << 5) | 1;

thread_local! {
    static COMPRESSORS: RefCell<[Compressor; 2]> =
        RefCell::new([1, 0].map(|level| Compressor::new(CompressionLvl::new(level).expect("levels go up to 12"))));
}

/// Appends little-endian numbers, whose types give their widths.
macro_rules! put {
    ($out:expr; $($number:expr),+) => {{ $($out.extend($number.to_le_bytes());)+ }};
}

/// A jar of `files`, in the shape that `entry` asks for.
pub fn jar(entry: &Entry, files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut writer = Writer { zip64: entry.zip64, comments: entry.comments, ..Writer::default() };
    // Tools that put a script in front leave the offsets alone, which zip64 readers cannot follow.
    let has_zip64_records = entry.zip64 || entry.crowded;
    if entry.prefixed && has_zip64_records {
        writer.body.extend(LAUNCH_SCRIPT);
    }
    let (mut folders, uninflatable) = (HashSet::new(), entry.damaged_paths(FileDamage::Uninflatable));
    let usual = if entry.stored { Packing::Stored } else { Packing::Deflated };
    for (path, bytes) in files {
        for (end, _) in path.match_indices('/').filter(|_| !entry.no_directories) {
            if folders.insert(&path[..=end]) {
                writer.add(&path[..=end], &[], Packing::Stored);
            }
        }
        let packing = if uninflatable.contains(path) { Packing::Uninflatable } else { usual };
        writer.add(path, bytes, packing);
        // The JDK takes a jar with two manifests for unsigned.
        if entry.duplicates && (path.ends_with(".class") || !is_reserved(path)) {
            writer.add(path, bytes, packing);
        }
    }
    for filler in 0..if entry.crowded { u16::MAX } else { 0 } {
        writer.add(&format!("filler{filler:x}"), &[], usual);
    }
    let jar = writer.finish();
    if entry.prefixed && !has_zip64_records { [LAUNCH_SCRIPT, &jar].concat() } else { jar }
}

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    Stored,
    Deflated,
    Uninflatable,
}

#[derive(Default)]
struct Writer {
    body: Vec<u8>,
    directory: Vec<u8>,
    count: u64,
    zip64: bool,
    comments: bool,
}

impl Writer {
    /// As the `jar` tool does, gives sizes before stored data and after deflated data.
    fn add(&mut self, path: &str, bytes: &[u8], packing: Packing) {
        let stored = packing == Packing::Stored;
        let mut data = if stored { bytes.to_vec() } else { deflate(bytes) };
        if packing == Packing::Uninflatable {
            data[0] = BAD_BLOCK;
        }
        // Only the local header has the extra field, so a reader cannot take its length from the directory.
        let (extra, comment): (&[u8], &[u8]) = if self.comments { (EXTRA_FIELD, COMMENT) } else { (&[], &[]) };
        let (flags, method) = if stored { (UTF8_NAMES, 0_u16) } else { (UTF8_NAMES | SIZES_FOLLOW, 8) };
        let (offset, name_length) = (self.body.len() as u32, path.len() as u16);
        let sizes = [libdeflater::crc32(bytes), data.len() as u32, bytes.len() as u32].map(u32::to_le_bytes).concat();

        put!(self.body; 0x0403_4b50_u32, 20_u16, flags, method, 0_u16, JANUARY_2020);
        self.body.extend(if stored { &sizes[..] } else { &[0; 12] });
        put!(self.body; name_length, (extra.len() as u16));
        self.body.extend(path.as_bytes());
        self.body.extend(extra);
        self.body.extend(data);
        if !stored {
            put!(self.body; 0x0807_4b50_u32);
            self.body.extend(&sizes);
        }

        let (version, extra_length, short_offset) =
            if self.zip64 { (45_u16, 12_u16, u32::MAX) } else { (20, 0, offset) };
        put!(self.directory; 0x0201_4b50_u32, version, version, flags, method, 0_u16, JANUARY_2020);
        self.directory.extend(sizes);
        put!(self.directory; name_length, extra_length, (comment.len() as u16), 0_u16, 0_u16, 0_u32, short_offset);
        self.directory.extend(path.as_bytes());
        if self.zip64 {
            put!(self.directory; 1_u16, 8_u16, u64::from(offset));
        }
        self.directory.extend(comment);
        self.count += 1;
    }

    fn finish(self) -> Vec<u8> {
        let Self { body: mut out, directory, count, zip64, comments } = self;
        let (offset, size) = (out.len() as u64, directory.len() as u64);
        out.extend(directory);
        let needs_zip64 = zip64 || count >= u64::from(u16::MAX);
        if needs_zip64 {
            put!(out; 0x0606_4b50_u32, 44_u64, 45_u16, 45_u16, 0_u32, 0_u32, count, count, size, offset);
            put!(out; 0x0706_4b50_u32, 0_u32, (offset + size), 1_u32);
        }
        let (count, offset) = if needs_zip64 { (u16::MAX, u32::MAX) } else { (count as u16, offset as u32) };
        let comment = if comments { COMMENT } else { &[] };
        put!(out; 0x0605_4b50_u32, 0_u32, count, count, (size as u32), offset, (comment.len() as u16));
        out.extend(comment);
        out
    }
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    COMPRESSORS.with_borrow_mut(|compressors| {
        // What is large is padding, which takes long to compress and does not get smaller.
        let compressor = &mut compressors[usize::from(bytes.len() > 4096)];
        let mut out = vec![0; compressor.deflate_compress_bound(bytes.len())];
        let length = compressor.deflate_compress(bytes, &mut out).expect("the buffer has the promised size");
        out.truncate(length);
        out
    })
}
