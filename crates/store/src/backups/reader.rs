//! Reads a backup, trusting it no more than any other file.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use clausa_corpus::digest;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{Backup, Occasion};
use crate::log::Log;
use crate::rows::{
    BOOKMARKS, Entry, IS_FINISHED, PACKET, SEATS, Table, UNFINISHED_IMPORT, copy_table,
};
use crate::sqlite::{BACKUP_APPLICATION_ID, defend, pragma};
use crate::{Error, Event, schema};

pub(super) const SCHEMA: &str = include_str!("../../../../migrations/backup/001_backup.sql");

/// Models can be trained again, and a hub read again.
pub(super) const BESIDE_THE_LOG: [Table; 4] = [UNFINISHED_IMPORT, PACKET, SEATS, BOOKMARKS];

/// An annotator's own work, as against what the lead sent them.
pub(super) const IS_WORK: &str = "kind IN ('round_edited', 'round_imported', 'undone', 'redone')";

/// The fingerprints of a backup's events.
pub(crate) type Held = HashSet<u128>;

pub(crate) struct Reader {
    pub backup: Backup,
    pub connection: Connection,
}

impl Reader {
    pub fn open(file: &Path) -> Result<Self, Error> {
        let file =
            std::path::absolute(file).ok().filter(|file| file.is_file()).ok_or_else(|| {
                Error::BadBackup { path: file.to_owned(), cause: "there is no such file".into() }
            })?;
        Self::read_about(&file).map_err(|error| bad(&file, error))
    }

    fn read_about(file: &Path) -> Result<Self, Error> {
        let connection = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        defend(&connection)?;
        let refuse = |cause: &str| Err(Error::Damaged(cause.into()));
        if pragma::<i32>(&connection, "application_id")? != BACKUP_APPLICATION_ID {
            return refuse("it is another kind of file");
        } else if pragma::<i32>(&connection, "user_version")? != 1 {
            return refuse("a newer Clausa made it");
        } else if let Some(alteration) = schema::alterations(&connection, &[SCHEMA])?.first() {
            return refuse(alteration);
        }
        let backup = connection.query_row("SELECT * FROM about", [], |row| {
            let occasion: String = row.get("occasion")?;
            let occasion = Occasion::ALL.into_iter().find(|known| known.as_str() == occasion);
            Ok(Backup {
                file: file.to_owned(),
                project: row.get("project")?,
                project_id: row.get("project_id")?,
                annotator: row.get("annotator")?,
                time: row.get("time")?,
                occasion: occasion.unwrap_or(Occasion::Request),
                events: row.get("events")?,
                reviews: row.get("reviews")?,
                edits: row.get("edits")?,
                last_event: row.get("last_event")?,
                seal: row.get("seal")?,
            })
        })?;
        Ok(Self { backup, connection })
    }

    /// Checks SQLite's structures, and that the events are those that were read from the project.
    pub(crate) fn verify(&self) -> Result<Held, Error> {
        let check = || {
            let verdict: String = pragma(&self.connection, "integrity_check")?;
            let (mut held, mut seal) = (Held::new(), 0u128);
            self.each("true", |entry| {
                let print = fingerprint(&entry.event);
                seal = seal.wrapping_add(print);
                held.insert(print);
                Ok(())
            })?;
            if verdict == "ok" && format!("{seal:x}") == self.backup.seal {
                Ok(held)
            } else {
                Err(Error::Damaged("it has changed since it was made".into()))
            }
        };
        check().map_err(|error| bad(&self.backup.file, error))
    }

    /// Whether every event is among `held`, but for those of `erased` reviews and of an import
    /// that had not finished.
    pub(super) fn is_within(&self, held: &Held, erased: &BTreeSet<String>) -> bool {
        let mut is_within = true;
        let read = self.each(IS_FINISHED, |Entry { event, .. }| {
            is_within &= held.contains(&fingerprint(&event))
                || event.review.is_some_and(|key| erased.contains(&key));
            Ok(())
        });
        read.is_ok() && is_within
    }

    /// Fills an empty project.
    pub fn copy_into(&self, log: &mut Log<'_>) -> Result<(), Error> {
        self.verify()?;
        self.each("true", |entry| entry.write(&log.transaction).map(drop))?;
        for table in BESIDE_THE_LOG {
            copy_table(&self.connection, &log.transaction, table)?;
        }
        log.mark_all_stale()
    }

    pub fn each(
        &self,
        condition: &str,
        mut take: impl FnMut(Entry) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut statement = self.connection.prepare(&Entry::query(condition))?;
        statement.query_map([], Entry::read)?.try_for_each(|entry| take(entry?))
    }
}

pub(super) fn fingerprint(event: &Event) -> u128 {
    let Event { id, kind, version, clock, author, device, time, audience, review, body } = event;
    let rest = format!("{version} {clock} {time} {review:?}");
    let hex = digest(&[id, kind, &author.0, device, audience, body, &rest]);
    u128::from_str_radix(&hex, 16).expect("a digest is 24 hexadecimal digits")
}

/// Whether a read reached its end. Damage only cuts it short, and any other failure is an error.
pub(super) fn was_whole(read: Result<(), Error>) -> Result<bool, Error> {
    match read {
        Err(Error::Sqlite(cause))
            if cause.sqlite_error_code().is_none_or(|code| code == ErrorCode::DatabaseCorrupt) =>
        {
            Ok(false)
        }
        outcome => outcome.map(|()| true),
    }
}

fn bad(file: &Path, error: Error) -> Error {
    let cause = match error {
        Error::Sqlite(cause) => cause.to_string(),
        Error::Damaged(cause) => cause,
        other => other.to_string(),
    };
    Error::BadBackup { path: file.to_owned(), cause }
}
