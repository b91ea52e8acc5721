//! The files of one scenario, and how its steps move them about.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::contents::FileId;
use super::location::Location;
use crate::history::Digest;
use crate::scenario::{Damage, Entry, Step};

/// A rename, from and to, that is made if its source exists.
pub type Move = [PathBuf; 2];

pub fn rename_if_present(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// The files of one scenario, deleted on drop.
#[derive(Debug)]
pub struct Staged {
    pub(super) entries: Arc<Vec<Entry>>,
    /// The folder that holds them all.
    pub root: PathBuf,
    /// Part of every mark.
    pub salt: u32,
    /// Where each entry is.
    pub locations: Vec<Location>,
    /// The application path. It is a jar if some entry is, since a miss in a folder costs a system call.
    pub application: Location,
    /// By entry, generation and file.
    pub(super) digests: Vec<Vec<Arc<[Digest]>>>,
    /// The moves in order, each with the position of its step.
    pub(super) moves: Vec<(usize, Move)>,
}

impl Staged {
    /// The digest of a file that was staged.
    pub fn digest(&self, id: FileId) -> Digest {
        self.digests[id.entry][id.generation][id.file]
    }

    /// A file with this digest.
    pub fn file_with(&self, digest: Digest) -> Option<FileId> {
        self.digests.iter().enumerate().find_map(|(entry, generations)| {
            generations.iter().enumerate().find_map(|(generation, files)| {
                files.iter().position(|known| *known == digest).map(|file| FileId { entry, generation, file })
            })
        })
    }

    /// Where version `generation` of an entry waits while it is not in place.
    pub fn waiting(&self, entry: usize, generation: usize) -> PathBuf {
        self.root.join(format!("version-{entry}-{generation}"))
    }

    /// The moves that carry out the step at `position`.
    pub fn moves_of(&self, position: usize) -> impl Iterator<Item = &Move> {
        let first = self.moves.partition_point(|(step, _)| *step < position);
        self.moves[first..].iter().take_while(move |(step, _)| *step == position).map(|(_, paths)| paths)
    }

    /// Works out the moves of `steps`, and gives the last generation of each entry.
    pub(super) fn plan_moves(&mut self, steps: &[Step]) -> Vec<usize> {
        let mut generations = vec![0; self.entries.len()];
        for (position, step) in steps.iter().enumerate() {
            let (Step::Rewrite { entry } | Step::Delete { entry }) = *step else { continue };
            let path = &self.locations[entry].path;
            self.moves.push((position, [path.clone(), self.waiting(entry, generations[entry])]));
            if matches!(step, Step::Rewrite { .. }) {
                generations[entry] += 1;
                self.moves.push((position, [self.waiting(entry, generations[entry]), path.clone()]));
            }
        }
        generations
    }

    /// Puts every file back where it was written, however far the steps came.
    /// Fails if a version is lost, as when one move was refused and a later one made.
    pub(super) fn undo_moves(&self) -> io::Result<()> {
        let moved: foldhash::HashSet<_> = self.moves.iter().map(|(_, [from, _])| from.as_os_str()).collect();
        for (entry, Location { path, .. }) in self.locations.iter().enumerate() {
            if !moved.contains(path.as_os_str()) || self.entries[entry].damage == Some(Damage::Missing) {
                continue;
            }
            let places = (0..self.digests[entry].len()).map(|generation| self.waiting(entry, generation));
            // The version that is not waiting is in place.
            for vacant in places.filter(|place| place.symlink_metadata().is_err()) {
                fs::rename(path, vacant)?;
            }
            fs::rename(self.waiting(entry, 0), path)?;
        }
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // Whatever is left goes with the scratch folder.
        let _ = fs::remove_dir_all(&self.root);
    }
}
