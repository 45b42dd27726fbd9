//! Makes a sound project from a backup or from a damaged project, which is left as it is.

use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode};
use serde::de::IgnoredAny;

use crate::backups::{Reader, canonical_path};
use crate::log::Log;
use crate::rows::{
    BOOKMARKS, Entry, PACKET, SEATS, Table, UNFINISHED_IMPORT, copy_table, events_where,
    write_event,
};
use crate::sqlite::{check_header, check_length, connect, pragma, recognise};
use crate::{Backup, Backups, Error, FORMAT_VERSION, Project, replay};

/// After this many unreadable places in a row, the rest of the log is taken to be gone.
const LONGEST_GAP: u32 = 50_000;

/// A model without the record of what it learned could give away a colleague's labels.
const MODELS: [Table; 2] = [("models", "serial, id, part, card, weights, seen"), LESSONS];
const MODELS_OF_VERSION_1: [Table; 2] = [("models", "serial, id, part, card, weights"), LESSONS];
const LESSONS: Table = ("model_lessons", "model, text_hash, teacher");

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Repaired {
    /// Events read from the file itself.
    pub events: usize,
    /// Whether all of the log could be read. If so, no decision was lost.
    pub is_whole: bool,
    /// The backup that was searched for the rest, and how many events it added.
    pub backup: Option<(Backup, usize)>,
    /// What could not be read outside the log, in words.
    pub dropped: Vec<&'static str>,
}

impl Backups {
    /// Makes a new project file from a backup. It never replaces another file.
    pub fn restore(file: &Path, out: &Path) -> Result<Project, Error> {
        let reader = Reader::open(file)?;
        Project::create_with(out, |project| project.transact(|log| reader.copy_into(log)))
    }
}

/// Replays every event that can be read into the new file `out`. Where part of the log can't be
/// read, the file's newest sound backup fills in what it has.
pub fn repair(path: &Path, out: &Path, backups: &Backups) -> Result<Repaired, Error> {
    let source = open_damaged(path)?;
    let snapshot = source.unchecked_transaction()?;
    let mut repaired = Repaired::default();
    Project::create_with(out, |project| {
        project.transact(|log| {
            salvage(&snapshot, log, &mut repaired)?;
            let has_owner = carry(&snapshot, log, &[PACKET])?;
            let needs_backup = !repaired.is_whole || !has_owner;
            let backup = if needs_backup { newest_backup(path, log, backups)? } else { None };
            match &backup {
                Some(reader) if !has_owner => {
                    copy_table(&reader.connection, &log.transaction, PACKET)?;
                }
                None if !has_owner => repaired.dropped.push("whose packet it is, if it is one"),
                _ => {}
            }
            if repaired.is_whole {
                // If this can't be read, the import's reviews stay, which loses nothing.
                carry(&snapshot, log, &[UNFINISHED_IMPORT])?;
            } else if let Some(reader) = backup {
                repaired.backup = Some(fill_in(reader, log)?);
            }
            if !carry(&snapshot, log, &[SEATS, BOOKMARKS])? {
                repaired.dropped.push("who annotates here, and where they left off");
            }
            // Nothing would show that some weights had been read as zeros.
            let is_first = pragma::<u32>(&snapshot, "user_version")? == 1;
            let models = if is_first { MODELS_OF_VERSION_1 } else { MODELS };
            if check_length(&snapshot, path).is_err() || !carry(&snapshot, log, &models)? {
                repaired.dropped.push("the trained models");
            }
            let state = replay::project(&events_where(&log.transaction, "review IS NULL", [])?);
            if state.id.is_none() || state.scheme.is_none() {
                return Err(Error::BeyondRepair(path.to_owned()));
            }
            log.mark_all_stale()
        })
    })?;
    Ok(repaired)
}

fn open_damaged(path: &Path) -> Result<Connection, Error> {
    let open = || {
        recognise(path, FORMAT_VERSION)?;
        let source = connect(path)?;
        source.pragma_update(None, "query_only", true)?;
        // Only so does SQLite read a file that is shorter than its header says.
        source.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, false)?;
        source.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
        check_header(&source, path, FORMAT_VERSION)?;
        Ok(source)
    };
    open().map_err(|error| match error {
        Error::NotAProject(_) => Error::BeyondRepair(path.to_owned()),
        Error::Sqlite(cause) if is_damage(&cause) => Error::BeyondRepair(path.to_owned()),
        other => other,
    })
}

/// Reads the log in order, and steps over each place that can't be read.
fn salvage(source: &Connection, log: &Log<'_>, repaired: &mut Repaired) -> Result<(), Error> {
    let statement = source.prepare(&Entry::query("serial >= ?"));
    let (true, Ok(mut statement)) = (is_plain(source, "events"), statement) else { return Ok(()) };
    let (mut next, mut gap) = (1i64, 0);
    repaired.is_whole = true;
    while gap < LONGEST_GAP {
        let (start, mut rows) = (next, statement.query([next])?);
        loop {
            let row = match rows.next() {
                Ok(Some(row)) => row,
                Ok(None) => return Ok(()),
                Err(_) => break,
            };
            // A damaged tree can lead back to rows that have been read.
            let Some(serial) = row.get("serial").ok().filter(|serial| *serial >= next) else {
                break;
            };
            next = i64::saturating_add(serial, 1);
            // A zeroed page in the middle of a long body is no error to SQLite.
            let is_json =
                |entry: &Entry| serde_json::from_str::<IgnoredAny>(&entry.event.body).is_ok();
            match Entry::read(row).ok().filter(is_json) {
                Some(entry) => repaired.events += usize::from(entry.write(&log.transaction)?),
                None => repaired.is_whole = false,
            }
        }
        repaired.is_whole = false;
        (next, gap) = if next == start { (next.saturating_add(1), gap + 1) } else { (next, 0) };
    }
    Ok(())
}

/// Copies all of the tables or none, and returns which.
fn carry(source: &Connection, log: &mut Log<'_>, tables: &[Table]) -> Result<bool, Error> {
    if !tables.iter().all(|(table, _)| is_plain(source, table)) {
        return Ok(false);
    }
    let attempt = log.transaction.savepoint()?;
    match tables.iter().try_for_each(|table| copy_table(source, &attempt, *table)) {
        Ok(()) => Ok(attempt.commit().map(|()| true)?),
        Err(Error::Sqlite(cause)) if is_damage(&cause) => Ok(false),
        Err(error) => Err(error),
    }
}

/// Whether reading the table runs none of the file's own SQL, as a computed column would.
fn is_plain(source: &Connection, table: &str) -> bool {
    let mut is_plain = true;
    let read = source.pragma(None, "table_xinfo", table, |column| {
        is_plain &= column.get::<_, i32>("hidden")? == 0;
        Ok(())
    });
    read.is_ok() && is_plain
}

/// As opposed to a fault of the disk that is being written to.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{ConstraintViolation, DatabaseCorrupt, NotADatabase, TypeMismatch, Unknown};
    error.sqlite_error_code().is_none_or(|code| {
        matches!(
            code,
            DatabaseCorrupt | NotADatabase | ConstraintViolation | TypeMismatch | Unknown
        )
    })
}

/// Of this very file: another copy's would bring in work that this one never had.
fn newest_backup(path: &Path, log: &Log<'_>, backups: &Backups) -> Result<Option<Reader>, Error> {
    let id = replay::project(&events_where(&log.transaction, "review IS NULL", [])?).id;
    let place = canonical_path(path);
    let own = backups.all()?.into_iter().filter(|backup| {
        backup.project == place && id.as_ref().is_none_or(|id| *id == backup.project_id)
    });
    Ok(own.filter_map(|backup| Reader::open(&backup.file).ok()).find(|own| own.verify().is_ok()))
}

fn fill_in(reader: Reader, log: &Log<'_>) -> Result<(Backup, usize), Error> {
    let mut added = 0;
    reader.each("true", |entry| {
        added += usize::from(write_event(&log.transaction, &entry.event, None)?);
        Ok(())
    })?;
    Ok((reader.backup, added))
}
