//! Saves a long import a slice at a time, so that other writers never wait long, and takes the
//! slices back if it fails, is cancelled or is killed.
//!
//! The table `unfinished_import` lists the slices, which readers pass over. The importing program
//! holds a lock on a file beside the project, which the system releases when that program dies.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, OptionalExtension};

use crate::log::Log;
use crate::operation::withdraw_new_labels;
use crate::rows::{column, events_where, last_serial};
use crate::{Actor, Error, Project, Setup, interrupt};

/// A slice ends once it is past both, so that a small import is always one transaction.
const SLICE_TIME: Duration = Duration::from_millis(120);
const SLICE_REVIEWS: usize = 100;

/// In a large file each commit rewrites pages all over its indexes. Slices then last this many
/// commits' time, up to a limit, so that an import's time stays in step with its size.
const COMMITS_A_SLICE: u32 = 6;
const LONGEST_SLICE: Duration = Duration::from_millis(400);

pub(crate) struct Slices {
    lock_path: PathBuf,
    /// Held from the end of the first slice.
    lock: Option<File>,
    saved: u32,
    /// The serial of the last event before this slice.
    after: i64,
    ends: Instant,
    reviews: usize,
}

impl Log<'_> {
    /// Waits until no import is under way, for a change that might rely on what it then takes back.
    pub fn wait_for_imports(&mut self) -> Result<(), Error> {
        let lock_path = import_lock(self.path);
        loop {
            take_back_abandoned(self, &lock_path)?;
            if count(&self.transaction)? == 0 {
                return Ok(());
            }
            interrupt::check()?;
            self.let_others_write()?;
        }
    }
}

impl Slices {
    pub fn begin(log: &mut Log<'_>) -> Result<Self, Error> {
        log.wait_for_imports()?;
        let lock_path = import_lock(log.path);
        let (after, ends) = (last_serial(&log.transaction)?, Instant::now() + SLICE_TIME);
        Ok(Self { lock_path, lock: None, saved: 0, after, ends, reviews: 0 })
    }

    /// Counts a review. Returns whether it ended a slice, and so others may have written.
    pub fn advance(&mut self, log: &mut Log<'_>) -> Result<bool, Error> {
        self.reviews += 1;
        if self.reviews < SLICE_REVIEWS || Instant::now() < self.ends {
            return Ok(false);
        }
        self.reviews = 0;
        if self.lock.is_none() {
            let file = File::create(&self.lock_path);
            self.lock = file.and_then(|file| file.lock().map(|()| file)).ok();
        }
        if self.lock.is_none() {
            // On a file system without locks, the import stays one transaction.
            std::fs::remove_file(&self.lock_path).ok();
            return log.derive().map(|()| true);
        }
        let slice = (self.after, last_serial(&log.transaction)?, &log.operation);
        log.transaction.execute("INSERT INTO unfinished_import VALUES (?, ?, ?)", slice)?;
        self.saved += 1;
        let time = (log.let_others_write()? * COMMITS_A_SLICE).clamp(SLICE_TIME, LONGEST_SLICE);
        if count(&log.transaction)? != self.saved {
            return Err(Error::ImportTakenBack);
        }
        (self.after, self.ends) = (last_serial(&log.transaction)?, Instant::now() + time);
        Ok(true)
    }

    /// Makes every slice final, with the commit of the last.
    pub fn finish(self, log: &Log<'_>) -> Result<(), Error> {
        log.transaction.execute("DELETE FROM unfinished_import", [])?;
        Ok(())
    }
}

impl Drop for Slices {
    fn drop(&mut self) {
        if self.lock.is_some() {
            std::fs::remove_file(&self.lock_path).ok();
        }
    }
}

impl Project {
    /// Whether a long import is being saved. What it has added so far may still be taken back.
    pub fn is_importing(&self) -> Result<bool, Error> {
        Ok(count(&self.connection)? > 0 && is_held(&import_lock(self.path())))
    }

    pub fn take_back_abandoned_import(&mut self) -> Result<(), Error> {
        if count(&self.connection)? == 0 || self.is_importing()? {
            return Ok(());
        }
        let lock_path = import_lock(self.path());
        self.transact(|log| take_back_abandoned(log, &lock_path))
    }
}

fn import_lock(project: &Path) -> PathBuf {
    let mut name = project.canonicalize().unwrap_or_else(|_| project.to_owned()).into_os_string();
    name.push("-import");
    name.into()
}

/// The newest slice first. Only what someone has built on stays: a review that has a later event,
/// a round whose annotator has one there, and the people and labels that are then in use.
fn take_back_abandoned(log: &mut Log<'_>, lock_path: &Path) -> Result<(), Error> {
    let newest = "SELECT rowid, after, last FROM unfinished_import ORDER BY rowid DESC LIMIT 1";
    let unused = [
        "+review IS NOT NULL AND NOT EXISTS
            (SELECT 1 FROM events AS later WHERE later.review = events.review AND +later.serial > ?2
             AND (events.kind = 'review_added'
                  OR later.audience = events.audience AND later.audience <> 'lead'))",
        "review IS NULL AND kind = 'person_added' AND audience NOT IN
            (SELECT audience FROM events WHERE serial > ?1 AND kind <> 'person_added'
             UNION SELECT 'person:' || person FROM seats)",
        // A later decision names the scheme's version, which must then stay in the log.
        "review IS NULL AND kind <> 'person_added'
            AND NOT EXISTS (SELECT 1 FROM events WHERE serial > ?2)",
    ];
    loop {
        let slice: Option<(i64, i64, i64)> =
            log.transaction.query_row(newest, [], |row| row.try_into()).optional()?;
        let Some((row, after, last)) = slice.filter(|_| !is_held(lock_path)) else { return Ok(()) };
        std::fs::remove_file(lock_path).ok();
        for condition in unused {
            let sql = format!(
                "DELETE FROM events WHERE serial > ?1 AND serial <= ?2 AND {condition} RETURNING review"
            );
            log.mark_stale(column(&log.transaction, &sql, [after, last])?);
        }
        take_back_scheme(log, after, last)?;
        log.transaction.execute("DELETE FROM unfinished_import WHERE rowid = ?", [row])?;
        log.let_others_write()?;
    }
}

/// Reverses a change to the scheme that had to stay in the log.
fn take_back_scheme(log: &mut Log<'_>, after: i64, last: i64) -> Result<(), Error> {
    let between = |log: &Log<'_>, serials: [i64; 2]| {
        let condition = "review IS NULL AND kind = 'scheme_set' AND +serial > ? AND +serial <= ?";
        events_where(&log.transaction, condition, serials)
    };
    let own = between(log, [after, last])?;
    let Some(event) = own.first() else { return Ok(()) };
    let actor = Actor { person: event.author.clone(), device: event.device.clone() };
    // No packet gets an unfinished import's events, but a later change holds its labels too.
    let were_published = !between(log, [last, i64::MAX])?.is_empty();
    log.derive()?;
    let scheme = Setup::read(&log.transaction)?.scheme;
    withdraw_new_labels(log, &actor, &scheme, &own, were_published)
}

fn is_held(lock_path: &Path) -> bool {
    File::open(lock_path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// How many slices an unfinished import has saved.
pub(crate) fn count(connection: &Connection) -> Result<u32, Error> {
    Ok(connection.query_row("SELECT count(*) FROM unfinished_import", [], |row| row.get(0))?)
}
