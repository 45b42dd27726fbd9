//! Keeps readers' outputs on disk, so that a review is encoded once. Deleting them is safe.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use clausa_corpus::digest;
use clausa_encoder::{Passage, ReaderOutput, ReaderWeights};

use crate::Precision;

/// Raise it with any change to `ReaderOutput`, or to the numbers in it.
const VERSION: &str = "5";
const MOST_BYTES: u64 = 512 << 20;
/// The folder is measured at the first write, and after each this many.
const WRITES_BETWEEN_TRIMS: usize = 500;

/// A cache that fails only makes the work slower, so nothing here reports an error.
pub(super) struct ReaderCache {
    folder: PathBuf,
    precision: Precision,
    writes: AtomicUsize,
}

impl ReaderCache {
    pub fn new(folder: PathBuf, precision: Precision) -> Self {
        Self { folder, precision, writes: 0.into() }
    }

    pub fn get(&self, reader: &ReaderWeights, passage: Passage) -> Option<ReaderOutput> {
        let bytes = std::fs::read(self.path(reader, passage)).ok()?;
        let (checksum, body) = bytes.split_at_checked(checksum(&[]).len())?;
        postcard::from_bytes(body).ok().filter(|_| checksum == self::checksum(body))
    }

    pub fn put(&self, reader: &ReaderWeights, passage: Passage, output: &ReaderOutput) {
        if self.writes.fetch_add(1, Ordering::Relaxed).is_multiple_of(WRITES_BETWEEN_TRIMS) {
            std::fs::create_dir_all(&self.folder).ok();
            self.trim();
        }
        // The checksum shows up a file that is half written.
        if let Ok(body) = postcard::to_stdvec(output) {
            std::fs::write(self.path(reader, passage), [checksum(&body), body].concat()).ok();
        }
    }

    fn path(&self, reader: &ReaderWeights, Passage { text, clauses, .. }: Passage) -> PathBuf {
        self.folder.join(digest(&[
            VERSION,
            &format!("{:?}", self.precision),
            &reader.id,
            text,
            &format!("{clauses:?}"),
        ]))
    }

    /// Deletes the oldest files that don't fit.
    fn trim(&self) {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let describe = |entry: std::fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut files: Vec<_> = entries.filter_map(describe).collect();
        files.sort();
        let mut bytes = 0;
        for (_, length, path) in files.into_iter().rev() {
            bytes += length;
            if bytes > MOST_BYTES {
                std::fs::remove_file(path).ok();
            }
        }
    }
}

fn checksum(body: &[u8]) -> Vec<u8> {
    clausa_corpus::digest_bytes(body).into_bytes()
}
