//! Copies a project's log into a backup, a slice at a time.
//!
//! `VACUUM INTO` would hold a read lock to its end, and no label can be committed under one. The
//! log only grows, so slices that are read at different moments still make one consistent copy.

use std::collections::BTreeSet;
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, params};

use super::reader::{BESIDE_THE_LOG, Held, Reader, SCHEMA, fingerprint};
use super::{Backup, EXTENSION, Occasion, canonical_path};
use crate::event::since_1970;
use crate::rows::{Entry, SETTLED, copy_table, events_where, packet_owner};
use crate::sqlite::{BACKUP_APPLICATION_ID, connect, write_new};
use crate::{Error, Project, replay};

const SLICE_EVENTS: usize = 128;

/// The disk takes one flush at a time, so a label would wait behind a single large one.
const EVENTS_A_FLUSH: u32 = 1024;

/// Which project a backup is of. It is read from the log, which outlasts any derived table.
pub(super) struct Origin {
    pub place: String,
    pub id: String,
    pub annotator: Option<String>,
    pub last_event: String,
    /// The keys of the erased reviews.
    pub erased: BTreeSet<String>,
}

impl Origin {
    pub fn of(project: &Project) -> Result<Self, Error> {
        let source = project.connection.unchecked_transaction()?;
        let text = |sql| source.query_row(sql, [], |row| row.get::<_, String>(0)).optional();
        let owner = packet_owner(&source)?;
        let last_event = text("SELECT id FROM events ORDER BY serial DESC LIMIT 1")?;
        let condition = "review IS NULL
            AND kind IN ('project_created', 'person_added', 'person_renamed', 'reviews_erased')";
        let mut state = replay::project(&events_where(&source, condition, [])?);
        Ok(Self {
            place: canonical_path(project.path()),
            id: state.id.unwrap_or_default(),
            annotator: owner.map(|owner| state.people.remove(&owner).unwrap_or(owner.0)),
            last_event: last_event.unwrap_or_default(),
            erased: state.erased_reviews,
        })
    }
}

/// The backup takes its name only once it has been read back whole.
pub(super) fn write(
    project: &Project,
    origin: Origin,
    occasion: Occasion,
    subfolder: &Path,
) -> Result<(Backup, Held), Error> {
    let time = since_1970().as_millis() as i64;
    let stamp = chrono::DateTime::from_timestamp_millis(time).unwrap_or_default().to_string();
    let name = stamp.replace(':', "").replace([' ', '.'], "-");
    let file = subfolder.join(format!("{name}-{}.{EXTENSION}", occasion.as_str()));
    let held = write_new(&file, |draft| {
        let mut connection = connect(draft)?;
        // A draft that is cut off is thrown away, so it needs no journal on disk.
        connection.execute_batch("PRAGMA journal_mode = MEMORY")?;
        let copy = connection.transaction()?;
        copy.execute_batch(SCHEMA)?;
        copy.pragma_update(None, "application_id", BACKUP_APPLICATION_ID)?;
        copy.pragma_update(None, "user_version", 1)?;
        let Tally { events, reviews, edits, last_event, seal, .. } =
            copy_log(&project.connection, &copy)?;
        let Origin { place, id, annotator, .. } = origin;
        let (occasion, seal) = (occasion.as_str(), format!("{seal:x}"));
        copy.execute(
            "INSERT INTO about VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![place, id, annotator, time, occasion, events, reviews, edits, last_event, seal],
        )?;
        copy.commit()?;
        drop(connection);
        Reader::open(draft)?.verify()
    })?;
    Ok((Reader::open(&file)?.backup, held))
}

#[derive(Default)]
struct Tally {
    events: u32,
    reviews: u32,
    edits: u32,
    last_serial: i64,
    last_event: String,
    seal: u128,
}

impl Tally {
    fn write(&mut self, entries: Vec<Entry>, copy: &Connection) -> Result<(), Error> {
        for entry in entries {
            entry.write(copy)?;
            let Entry { serial, event } = entry;
            self.events += 1;
            if self.events.is_multiple_of(EVENTS_A_FLUSH) {
                copy.execute_batch("COMMIT; BEGIN")?;
            }
            self.reviews += u32::from(event.kind == "review_added");
            self.edits += u32::from(event.kind == "round_edited");
            self.seal = self.seal.wrapping_add(fingerprint(&event));
            (self.last_serial, self.last_event) = (serial, event.id);
        }
        Ok(())
    }
}

fn copy_log(source: &Connection, copy: &Connection) -> Result<Tally, Error> {
    let settled = Entry::query(&format!("serial > ? AND serial <= ({SETTLED})"));
    let settled = format!("{settled} LIMIT {SLICE_EVENTS}");
    let mut tally = Tally::default();
    loop {
        let snapshot = source.unchecked_transaction()?;
        let read = |sql: &str| -> rusqlite::Result<Vec<Entry>> {
            snapshot.prepare_cached(sql)?.query_map([tally.last_serial], Entry::read)?.collect()
        };
        let mut slice = read(&settled)?;
        let is_last = slice.len() < SLICE_EVENTS;
        if is_last {
            // What an import may yet take back is read at one moment with the record of it.
            slice = read(&Entry::query("serial > ?"))?;
            BESIDE_THE_LOG.into_iter().try_for_each(|table| copy_table(&snapshot, copy, table))?;
        }
        snapshot.finish()?;
        tally.write(slice, copy)?;
        if is_last {
            return Ok(tally);
        }
    }
}
