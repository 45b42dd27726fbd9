//! Chooses which older backups go, and never one that holds an event that the newest lacks,
//! unless that was erased.

use std::collections::BTreeSet;

use super::reader::{Held, Reader};
use super::{Backup, Occasion};
use crate::Error;

const DAY_MS: i64 = 86_400_000;

/// Of each occasion, so that an hour of labelling can't push out the one before a merge.
const NEWEST_KEPT: usize = 5;

/// The length of a period, and for how many of those that have a backup the last one is kept.
const PERIODS_KEPT: [(i64, usize); 2] = [(DAY_MS, 7), (7 * DAY_MS, 8)];

/// `held` is what `newest` was verified to hold, and `older` comes the newest first.
pub(super) fn thin(
    newest: &Backup,
    held: &Held,
    erased: &BTreeSet<String>,
    older: &[Backup],
) -> Result<(), Error> {
    let all: Vec<_> = [newest].into_iter().chain(older).collect();
    let mut kept = BTreeSet::new();
    for occasion in Occasion::ALL {
        let alike = all.iter().filter(|backup| backup.occasion == occasion);
        kept.extend(alike.take(NEWEST_KEPT).map(|backup| &backup.file));
    }
    for (length, count) in PERIODS_KEPT {
        let periods = all.chunk_by(|a, b| a.time / length == b.time / length);
        kept.extend(periods.take(count).map(|period| &period[0].file));
    }
    for Backup { file, .. } in older.iter().filter(|backup| !kept.contains(&backup.file)) {
        if Reader::open(file).is_ok_and(|reader| reader.is_within(held, erased)) {
            std::fs::remove_file(file)
                .map_err(|source| Error::NotThinned { path: file.clone(), source })?;
        }
    }
    Ok(())
}
