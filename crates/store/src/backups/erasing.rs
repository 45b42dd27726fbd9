//! Carries a project's erasures out in its backups, whichever of its files they were made from.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use clausa_corpus::digest;

use super::reader::was_whole;
use super::{Backups, Reader, entries, is_backup, is_draft, lock_subfolder, writer};
use crate::rows::{Entry, events_where, packet_owner};
use crate::sender::lead_keys;
use crate::{Error, Event, PersonId, Project, replay};

/// What one file has erased.
struct Erased {
    project: String,
    owner: Option<PersonId>,
    lead_keys: Vec<String>,
    events: Vec<Event>,
    reviews: BTreeSet<String>,
    texts: BTreeSet<u64>,
}

impl Backups {
    /// Takes what `project` has erased out of every backup. After a crash, it does what is left.
    pub(crate) fn erase_as_in(&self, project: &Project) -> Result<(), Error> {
        let Some(erased) = Erased::of(project)? else { return Ok(()) };
        for subfolder in entries(&self.folder)?.iter().filter(|entry| entry.is_dir()) {
            erased.clear_subfolder(subfolder).map_err(|error| {
                let cause = match error {
                    Error::Sqlite(cause) => cause.to_string(),
                    Error::Create { source, .. } | Error::Read { source, .. } => source.to_string(),
                    other => other.to_string(),
                };
                Error::Refused(format!(
                    "the backups in {} still hold erased reviews ({cause}); free some space there or check its permissions, and open the project again",
                    subfolder.display()
                ))
            })?;
        }
        Ok(())
    }
}

impl Erased {
    fn of(project: &Project) -> Result<Option<Self>, Error> {
        let file = &project.connection;
        let events = events_where(file, "review IS NULL AND kind = 'reviews_erased'", [])?;
        if events.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            project: project.setup()?.project,
            owner: packet_owner(file)?,
            lead_keys: lead_keys(file)?,
            reviews: project.erased_reviews()?.into_iter().collect(),
            texts: replay::project(&events).erased_texts,
            events,
        }))
    }

    fn clear_subfolder(&self, subfolder: &Path) -> Result<(), Error> {
        // A backup has no index, so a list spares reading each one whole again.
        let list = subfolder.join(format!("erased-{}", self.digest()));
        let listed = fs::read_to_string(&list).unwrap_or_default();
        let name = |file: &Path| file.file_name().unwrap_or_default().display().to_string();
        let is_listed = |file: &Path| listed.lines().any(|line| line == name(file));
        let files = entries(subfolder)?;
        let project = || files.iter().find_map(|file| Some(Reader::open(file).ok()?.backup));
        if !files.iter().any(|file| is_draft(file) || is_backup(file) && !is_listed(file))
            || project().is_some_and(|backup| backup.project_id != self.project)
        {
            return Ok(());
        }
        let _lock = lock_subfolder(subfolder)?;
        let mut cleared = Vec::new();
        for file in entries(subfolder)?.iter().filter(|file| is_backup(file)) {
            if !is_listed(file) {
                let Ok(reader) = Reader::open(file) else { continue };
                self.clear(reader)?;
            }
            cleared.push(name(file));
        }
        fs::write(&list, cleared.join("\n")).map_err(|source| Error::Create { path: list, source })
    }

    fn clear(&self, reader: Reader) -> Result<(), Error> {
        if !self.reaches(&reader) {
            return Ok(());
        }
        let (mut reviews, mut lacking) = (BTreeSet::new(), self.events.clone());
        let read = reader.each("true", |Entry { event, .. }| {
            lacking.retain(|erasure| erasure.id != event.id);
            if event.review.as_ref().is_some_and(|key| self.reviews.contains(key))
                || event.added_text().is_some_and(|(_, text)| self.texts.contains(&text))
            {
                reviews.extend(event.review);
            }
            Ok(())
        });
        if was_whole(read)? && reviews.is_empty() {
            return Ok(());
        }
        // With the erasures, a project that is restored from it never takes the texts back.
        writer::rewrite(reader, &reviews, lacking)
    }

    /// Anyone can edit an erasure into a packet, which must not cost the lead a backup.
    fn reaches(&self, reader: &Reader) -> bool {
        let owner = packet_owner(&reader.connection).unwrap_or_default();
        reader.backup.project_id == self.project
            && match &self.owner {
                Some(_) => owner == self.owner,
                None => {
                    let keys = lead_keys(&reader.connection).unwrap_or_default();
                    keys.is_empty() || keys.iter().any(|key| self.lead_keys.contains(key))
                }
            }
    }

    fn digest(&self) -> String {
        let ids = self.events.iter().map(|event| &event.id);
        let parts = ids.chain(&self.lead_keys).chain(self.owner.iter().map(|owner| &owner.0));
        digest(&Vec::from_iter(parts.map(String::as_str)))
    }
}
