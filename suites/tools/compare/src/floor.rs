//! The floor: read a jar, inflate each class, parse it with cafebabe, and keep nothing.

use std::collections::HashSet;
use std::time::Instant;
use std::{fs, thread};

use cafebabe::{ParseOptions, parse_class_with_options};
use libdeflater::Decompressor;
use loadercheck::Error;
use loadercheck::bench::{Contestant, Stopwatch, Task, Workload};
use rawzip::ZipArchive;

use crate::Result;

pub struct Floor;

impl Contestant for Floor {
    fn refused(&mut self, _: &Workload) -> std::result::Result<HashSet<String>, Error> {
        Ok(HashSet::new())
    }

    fn prepare<'a>(&'a mut self, workload: &'a Workload) -> std::result::Result<Option<Stopwatch<'a>>, Error> {
        let Task::Cold { threads } = workload.task else { return Ok(None) };
        let failed = |error| Error::Protocol(format!("the floor failed on {}: {error}", workload.label));
        let wanted = wanted_members(workload).map_err(failed)?;
        Ok(Some(Box::new(move |rounds| {
            let start = Instant::now();
            (0..rounds).try_for_each(|_| parse_all(workload, &wanted, threads)).map_err(failed)?;
            Ok(start.elapsed())
        })))
    }
}

/// For each member of the jar, whether the others load it. Looking names up is no part of the floor.
fn wanted_members(workload: &Workload) -> Result<Vec<bool>> {
    let files: HashSet<_> =
        workload.names.iter().map(|name| (name.replace('.', "/") + ".class").into_bytes()).collect();
    let archive = ZipArchive::from_slice(fs::read(&workload.classpath.locations[0])?)?;
    archive.entries().map(|record| Ok(files.contains(record?.file_path().as_ref()))).collect()
}

fn parse_all(workload: &Workload, wanted: &[bool], threads: usize) -> Result {
    let jar = fs::read(&workload.classpath.locations[0])?;
    let share = |thread| parse_share(&jar, wanted, thread, threads).map_err(|error| error.to_string());
    let parsed = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|thread| scope.spawn(move || share(thread))).collect();
        let joined = others.into_iter().map(|other| other.join().expect("parsing does not panic"));
        std::iter::once(share(0)).chain(joined).sum::<std::result::Result<usize, String>>()
    })?;
    if parsed == workload.names.len() { Ok(()) } else { Err(format!("it parsed {parsed} classes").into()) }
}

fn parse_share(jar: &[u8], wanted: &[bool], thread: usize, threads: usize) -> Result<usize> {
    let archive = ZipArchive::from_slice(jar)?;
    let (mut inflater, mut bytes, mut options) = (Decompressor::new(), Vec::new(), ParseOptions::default());
    options.parse_bytecode(false);
    let mut parsed = 0;
    for (record, _) in archive.entries().zip(wanted).filter(|(_, wanted)| **wanted).skip(thread).step_by(threads) {
        let record = record?;
        bytes.resize(record.uncompressed_size_hint() as usize, 0);
        inflater.deflate_decompress(archive.get_entry(record.wayfinder())?.data(), &mut bytes)?;
        std::hint::black_box(parse_class_with_options(&bytes, &options)?);
        parsed += 1;
    }
    Ok(parsed)
}
