//! Creates and opens project files. Opening also migrates them, and recovers from a crash.

use std::collections::BTreeSet;
use std::path::Path;

use clausa_corpus::Scheme;
use rusqlite::ErrorCode;

use crate::event::{Body, new_id};
use crate::rows::{Entry, IS_FINISHED};
use crate::schema::MIGRATIONS;
use crate::sqlite::{pragma, write_new};
use crate::{Actor, Audience, Backups, Error, Event, Occasion, PersonId, Project, data_folder};

impl Project {
    /// Makes a project. The file appears whole or not at all, and never replaces another.
    pub fn create(path: &Path, scheme: &Scheme, actor: &Actor) -> Result<Self, Error> {
        Self::create_with(path, |project| {
            project.transact(|log| {
                let project = new_id();
                log.append(actor, Audience::Everyone, None, &Body::ProjectCreated { project })?;
                log.set_lead_key(actor)?;
                log.set_scheme(actor, scheme)
            })
        })
    }

    /// Makes a file with an empty log, and lets `fill` write to it before it takes its name.
    pub fn create_with<E: From<Error>>(
        path: &Path,
        fill: impl FnOnce(&mut Project) -> Result<(), E>,
    ) -> Result<Self, E> {
        write_new(path, |draft| {
            let mut project = Self::connect(draft)?;
            project.migrate(&MIGRATIONS)?;
            fill(&mut project)?;
            Ok::<_, E>(project.ensure_lead_key()?)
        })?;
        Ok(Self::open_as_it_is(path)?)
    }

    /// Makes an annotator's file with an empty log, as [`Project::create_with`] does a lead's.
    pub fn create_packet_with<E: From<Error>>(
        path: &Path,
        owner: &PersonId,
        fill: impl FnOnce(&mut Project) -> Result<(), E>,
    ) -> Result<Self, E> {
        Self::create_with(path, |packet| {
            let sql = "INSERT INTO packet VALUES (?)";
            packet.connection.execute(sql, [&owner.0]).map_err(Error::from)?;
            fill(packet)
        })
    }

    /// Writes a copy with no trace of the given reviews' texts, under any id, or of their history.
    /// It has no model, since a model may have learned them, and the backups lose them too.
    /// Returns how many reviews it left out.
    pub fn write_clean_copy(
        &self,
        actor: &Actor,
        out: &Path,
        without: &BTreeSet<String>,
    ) -> Result<usize, Error> {
        self.setup()?.require_lead("clean copies are made")?;
        // In the order of arrival, which says which of two lead keys is this file's own.
        let mut statement = self.connection.prepare(&Entry::query(IS_FINISHED))?;
        let events = statement.query_map([], |row| Ok(Entry::read(row)?.event))?;
        let mut events: Vec<_> = events.collect::<Result<_, _>>()?;
        let added: Vec<_> = events.iter().filter_map(Event::added_text).collect();
        let named = added.iter().filter(|(key, _)| without.contains(*key));
        let texts: BTreeSet<_> = named.map(|(_, text)| *text).collect();
        let alike = added.iter().filter(|(_, text)| texts.contains(text));
        let reviews: BTreeSet<_> = alike.map(|(key, _)| (*key).to_owned()).collect();
        events.retain(|event| event.review.as_ref().is_none_or(|key| !reviews.contains(key)));
        let count = reviews.len();
        let copy = Project::create_with(out, |copy| {
            copy.absorb(events)?;
            let erasure = Body::ReviewsErased { reviews, texts };
            copy.transact(|log| match count {
                0 => Ok(()),
                _ => log.append(actor, Audience::Everyone, None, &erasure),
            })
        })?;
        self.erase_elsewhere_as_in(&copy)?;
        Ok(count)
    }

    /// Opens a project, migrates it if an older release wrote it, and takes back an import that
    /// was stopped. A packet gets back any work that it lost when another was saved over it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_with(path, &Backups::under(&data_folder()), &[])
    }

    /// As [`Project::open`], with the place of its backups. `later` is
    /// for tests, which play a future release by adding its migrations to this one's.
    pub fn open_with(path: &Path, backups: &Backups, later: &[&str]) -> Result<Self, Error> {
        let migrations = [&MIGRATIONS, later].concat();
        let mut project = Self::open_checked(path, &migrations)?;
        let own = backups.clone();
        project.erase_elsewhere = Some(Box::new(move |project| own.erase_as_in(project)));
        if pragma::<u32>(&project.connection, "user_version")? < migrations.len() as u32 {
            if !project.is_writable() {
                return project.migrated_apart(&migrations);
            }
            backups.take(&project, Occasion::Migration).map_err(|cause| Error::NotMigrated {
                path: path.to_owned(),
                cause: Box::new(cause),
            })?;
            project.migrate(&migrations)?;
        }
        // A file that can't be written can still be read.
        project.take_back_abandoned_import().ok();
        project.ensure_lead_key().ok();
        if let Some(events) = backups.lost_work(&project).ok().filter(|events| !events.is_empty()) {
            project.absorb(events).ok();
        }
        backups.erase_as_in(&project).ok();
        Ok(project)
    }

    /// Tries a write, which needs a journal in the file's folder, and takes it back.
    fn is_writable(&self) -> bool {
        let attempt = self.connection.execute_batch("BEGIN IMMEDIATE; PRAGMA user_version = 0");
        self.connection.execute_batch("ROLLBACK").ok();
        !matches!(
            attempt.err().and_then(|error| error.sqlite_error_code()),
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied)
        )
    }

    /// For an older file that can't be written: a temporary copy to read, which refuses writes too.
    fn migrated_apart(self, migrations: &[&str]) -> Result<Self, Error> {
        let failed = |source| Error::Create { path: std::env::temp_dir(), source };
        let folder = tempfile::tempdir().map_err(failed)?;
        let path = folder.path().join("project");
        self.write_copy(&path)?;
        let mut copy = Self::connect(&path)?;
        copy.migrate(migrations)?;
        copy.take_back_abandoned_import()?;
        copy.connection.pragma_update(None, "query_only", true)?;
        let Self { path, erase_elsewhere, .. } = self;
        Ok(Self { path, erase_elsewhere, _temporary_copy: Some(folder), ..copy })
    }
}
