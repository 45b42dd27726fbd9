//! Finds the work that a packet lost when a newer one was saved over it.

use rusqlite::OptionalExtension;

use super::reader::IS_WORK;
use super::writer::{Origin, last_work_in_name};
use super::{Backups, Reader, entries, is_backup, subfolder_name};
use crate::rows::{IS_FINISHED, packet_owner};
use crate::{Error, Event, Project};

impl Backups {
    /// Whether a backup of the packet at `path` holds work that the file lacks. It changes nothing.
    pub fn hold_lost_work(&self, path: &std::path::Path) -> Result<bool, Error> {
        Ok(!self.lost_work(&Project::open_as_it_is(path)?)?.is_empty())
    }

    /// The events of each sound backup of this very file that has work which the file lacks.
    pub(crate) fn lost_work(&self, packet: &Project) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        let owner = packet_owner(&packet.connection)?;
        if owner.is_none() {
            return Ok(events);
        }
        let origin = Origin::of(packet)?;
        let lacks = |id: &String| {
            let mut statement =
                packet.connection.prepare_cached("SELECT 1 FROM events WHERE id = ?")?;
            statement.exists([id]).map(|is_there| !is_there)
        };
        let files = entries(&self.folder.join(subfolder_name(&origin)))?;
        for file in files.iter().filter(|file| is_backup(file)) {
            // Work is merged whole, so a file that has the last of it has it all.
            if !last_work_in_name(file).as_ref().map_or(Ok(true), lacks)? {
                continue;
            }
            let Ok(reader) = Reader::open(file) else { continue };
            let last = format!(
                "SELECT id FROM events WHERE {IS_WORK} AND {IS_FINISHED}
                 AND review NOT IN (SELECT value FROM json_each(?)) ORDER BY serial DESC LIMIT 1"
            );
            let erased = serde_json::to_string(&origin.erased)?;
            let last = reader.connection.query_row(&last, [erased], |row| row.get(0)).optional();
            if packet_owner(&reader.connection).is_ok_and(|theirs| theirs == owner)
                && last.ok().flatten().as_ref().map_or(Ok(false), lacks)?
                && reader.verify().is_ok()
            {
                reader.each(IS_FINISHED, |entry| {
                    events.extend(lacks(&entry.event.id)?.then_some(entry.event));
                    Ok(())
                })?;
            }
        }
        Ok(events)
    }
}
