//! Copies a project's log into a backup, a slice at a time.
//!
//! `VACUUM INTO` would hold a read lock to its end, and no label can be committed under one. The
//! log only grows, so slices that are read at different moments still make one consistent copy.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, params};
use tempfile::TempPath;

use super::reader::{BESIDE_THE_LOG, Held, IS_WORK, Reader, SCHEMA, fingerprint, was_whole};
use super::{Backup, EXTENSION, Occasion, canonical_path};
use crate::event::since_1970;
use crate::rows::{Entry, SETTLED, copy_table, events_where, packet_owner};
use crate::sqlite::{BACKUP_APPLICATION_ID, DRAFT_PREFIX, connect};
use crate::{Error, Event, Project, replay};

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
    let mut name = stamp.replace(':', "").replace([' ', '.'], "-") + "-" + occasion.as_str();
    let draft = write_draft(subfolder, |copy| {
        let Tally { events, reviews, edits, last_event, seal, .. } =
            copy_log(&project.connection, copy)?;
        let Origin { place, id, annotator, .. } = origin;
        let (occasion, seal) = (occasion.as_str(), format!("{seal:x}"));
        copy.execute(
            "INSERT INTO about VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![place, id, annotator, time, occasion, events, reviews, edits, last_event, seal],
        )?;
        if annotator.is_some() {
            let sql = format!("SELECT id FROM events ORDER BY {IS_WORK} DESC, serial DESC LIMIT 1");
            let last: Option<String> = copy.query_row(&sql, [], |row| row.get(0)).optional()?;
            let is_plain =
                |id: &String| id.len() == 32 && id.bytes().all(|b| b.is_ascii_hexdigit());
            name.extend(last.filter(is_plain).map(|id| format!(".{id}")));
        }
        Ok(())
    })?;
    let held = Reader::open(&draft)?.verify()?;
    let file = subfolder.join(format!("{name}.{EXTENSION}"));
    put_in_place(draft, &file)?;
    Ok((Reader::open(&file)?.backup, held))
}

/// The name of a packet's backup has the id of its last piece of work, or with none of its last
/// event. So opening the packet need open none of its backups.
pub(super) fn last_work_in_name(file: &Path) -> Option<String> {
    Some(Path::new(file.file_stem()?).extension()?.to_str()?.to_owned())
}

/// Replaces a backup, in one step, by one that lacks these reviews and ends with `added`.
pub(super) fn rewrite(
    old: Reader,
    without: &BTreeSet<String>,
    added: Vec<Event>,
) -> Result<(), Error> {
    let file = old.backup.file.clone();
    // What the seal is off by stays, so that a damaged backup never comes to look sound.
    let mut damage = u128::from_str_radix(&old.backup.seal, 16).unwrap_or(1);
    let draft = write_draft(file.parent().unwrap_or(&file), |copy| {
        let (mut tally, mut last) = (Tally::default(), 0);
        was_whole(old.each("true", |entry| {
            damage = damage.wrapping_sub(fingerprint(&entry.event));
            last = entry.serial;
            let stays = entry.event.review.as_ref().is_none_or(|key| !without.contains(key));
            tally.write(stays.then_some(entry), copy)
        }))?;
        let serials = (1..).map(|step| last.saturating_add(step));
        tally.write(serials.zip(added).map(|(serial, event)| Entry { serial, event }), copy)?;
        for table in BESIDE_THE_LOG {
            damage |= u128::from(!was_whole(copy_table(&old.connection, copy, table))?);
        }
        let Backup { project, project_id, annotator, time, occasion, last_event, .. } = &old.backup;
        let Tally { events, reviews, edits, seal, .. } = tally;
        let (occasion, seal) = (occasion.as_str(), format!("{:x}", seal.wrapping_add(damage)));
        copy.execute(
            "INSERT INTO about VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                project, project_id, annotator, time, occasion, events, reviews, edits, last_event,
                seal
            ],
        )?;
        Ok(())
    })?;
    drop(old);
    if damage == 0 {
        Reader::open(&draft)?.verify()?;
    }
    put_in_place(draft, &file)
}

fn write_draft(
    subfolder: &Path,
    fill: impl FnOnce(&Connection) -> Result<(), Error>,
) -> Result<TempPath, Error> {
    let failed = |source| Error::Create { path: subfolder.to_owned(), source };
    let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(subfolder);
    let draft = draft.map_err(failed)?.into_temp_path();
    let mut connection = connect(&draft)?;
    // A draft that is cut off is thrown away, so it needs no journal on disk.
    connection.execute_batch("PRAGMA journal_mode = MEMORY")?;
    let copy = connection.transaction()?;
    copy.execute_batch(SCHEMA)?;
    copy.pragma_update(None, "application_id", BACKUP_APPLICATION_ID)?;
    copy.pragma_update(None, "user_version", 1)?;
    fill(&copy)?;
    copy.commit()?;
    Ok(draft)
}

fn put_in_place(draft: TempPath, file: &Path) -> Result<(), Error> {
    let failed = |source| Error::Create { path: file.to_owned(), source };
    File::options().write(true).open(&draft).and_then(|draft| draft.sync_all()).map_err(failed)?;
    draft.persist(file).map_err(|error| failed(error.error))?;
    // So that the name survives a power cut too. Not every system can sync a folder.
    File::open(file.parent().unwrap_or(file)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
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
    fn write(
        &mut self,
        entries: impl IntoIterator<Item = Entry>,
        copy: &Connection,
    ) -> Result<(), Error> {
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
