//! An open project file. The modules that add features to it build on this one.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use clausa_corpus::Scheme;
use rusqlite::Connection;

use crate::log::Log;
use crate::rows::events_where;
use crate::schema::{self, MIGRATIONS};
use crate::sqlite::{
    APPLICATION_ID, check_header, check_length, connect, pragma, recognise, write_new,
};
use crate::votes::Weights;
use crate::{Actor, Audience, Error, Event, PersonId, Setup, Viewer, search, setup};

/// Carries a project's erasures out in its backups.
type EraseElsewhere = Box<dyn Fn(&Project) -> Result<(), Error> + Send>;

/// One connection to a project file. Each thread that needs the project opens its own.
pub struct Project {
    pub(crate) connection: Connection,
    pub(crate) path: PathBuf,
    pub(crate) weights: RefCell<Weights>,
    /// The folder of a temporary copy that is read in the file's place.
    pub(crate) _temporary_copy: Option<tempfile::TempDir>,
    pub(crate) erase_elsewhere: Option<EraseElsewhere>,
}

impl Project {
    /// Runs `change` and commits it with all that derives from it, or on an error does nothing.
    pub(crate) fn transact<T, E: From<Error>>(
        &mut self,
        change: impl FnOnce(&mut Log<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut log = Log::begin(&mut self.connection, &self.path)?;
        check_length(&log.transaction, log.path)?;
        let outcome = change(&mut log)?;
        log.derive()?;
        if log.commit()? {
            // Rows that were rewritten before the erasure have left their text in free pages.
            self.connection.execute_batch("VACUUM").map_err(Error::from)?;
            // The change stands. The next backup tries this again, and reports a failure.
            self.erase_elsewhere_as_in(self).ok();
        }
        Ok(outcome)
    }

    pub(crate) fn erase_elsewhere_as_in(&self, project: &Project) -> Result<(), Error> {
        self.erase_elsewhere.as_ref().map_or(Ok(()), |erase| erase(project))
    }

    /// Adds another copy's events, in any order. Returns how many were new.
    pub fn absorb(&mut self, events: impl IntoIterator<Item = Event>) -> Result<usize, Error> {
        self.transact(|log| {
            events.into_iter().map(|event| Ok(usize::from(log.insert(&event)?))).sum()
        })
    }

    /// The events that `viewer` may see, in order.
    pub fn events(&self, viewer: &Viewer) -> Result<Vec<Event>, Error> {
        match viewer {
            Viewer::Lead => events_where(&self.connection, "true", []),
            Viewer::Annotator(person) => {
                let audiences =
                    [Audience::Everyone, Audience::Review, Audience::Person(person.clone())];
                events_where(
                    &self.connection,
                    "audience IN (?, ?, ?)",
                    audiences.map(|a| a.to_string()),
                )
            }
        }
    }

    /// Makes a person known to the project, unless they are.
    pub fn add_person(&mut self, actor: &Actor, name: &str) -> Result<PersonId, Error> {
        self.transact(|log| log.add_person(actor, name))
    }

    pub fn setup(&self) -> Result<Setup, Error> {
        Setup::read(&*self.connection.unchecked_transaction()?)
    }

    pub fn scheme(&self) -> Result<Scheme, Error> {
        setup::scheme(&self.connection).map(|(scheme, _)| scheme)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a whole copy, which is sound even while other programs write to the project.
    pub fn write_copy(&self, out: &Path) -> Result<(), Error> {
        write_new(out, |draft| {
            let draft = std::path::absolute(draft).map_err(|_| Error::Missing(out.to_owned()))?;
            let name = draft.as_os_str().as_encoded_bytes();
            // `query_only`, which a temporary copy has, forbids writing to another file too.
            let is_read_only: bool = pragma(&self.connection, "query_only")?;
            self.connection.pragma_update(None, "query_only", false)?;
            let copied = self.connection.execute("VACUUM INTO CAST(? AS TEXT)", [name]);
            self.connection.pragma_update(None, "query_only", is_read_only)?;
            Ok(copied.map(drop)?)
        })
    }

    pub(crate) fn open_as_it_is(path: &Path) -> Result<Self, Error> {
        Self::open_checked(path, &MIGRATIONS)
    }

    pub(crate) fn open_checked(path: &Path, migrations: &[&str]) -> Result<Self, Error> {
        let newest = migrations.len() as u32;
        recognise(path, newest)?;
        let project = Self::connect(path)?;
        let snapshot = project.connection.unchecked_transaction()?;
        let version = check_header(&snapshot, path, newest)?;
        check_length(&snapshot, path)?;
        let alterations = schema::alterations(&snapshot, &migrations[..version as usize])?;
        if !alterations.is_empty() {
            return Err(Error::Altered { path: path.to_owned(), alterations });
        }
        snapshot.finish()?;
        Ok(project)
    }

    /// A project with an empty log, in a temporary file that goes when it is dropped.
    pub(crate) fn scratch() -> Result<Self, Error> {
        let mut project = Self::new(Connection::open("")?, PathBuf::new());
        project.migrate(&MIGRATIONS)?;
        Ok(project)
    }

    pub(crate) fn connect(path: &Path) -> Result<Self, Error> {
        let path = std::path::absolute(path).map_err(|_| Error::Missing(path.to_owned()))?;
        let connection = connect(&path)?;
        // The default rollback journal keeps a closed project in one file. EXTRA also syncs the
        // journal's removal, without which a power cut can roll back a commit. The window has several
        // connections, so each keeps 4 MB of pages, and up to 64 MB only during a large write.
        connection.execute_batch(
            "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
             PRAGMA cache_size = -4096; PRAGMA cache_spill = 16384;",
        )?;
        Ok(Self::new(connection, path))
    }

    fn new(connection: Connection, path: PathBuf) -> Self {
        let (weights, _temporary_copy, erase_elsewhere) = Default::default();
        Self { connection, path, weights, _temporary_copy, erase_elsewhere }
    }

    pub(crate) fn migrate(&mut self, migrations: &[&str]) -> Result<(), Error> {
        let mut log = Log::begin(&mut self.connection, &self.path)?;
        // Read under the write lock: another program may have just migrated the file.
        let version: u32 = pragma(&log.transaction, "user_version")?;
        for (migration, next) in migrations.iter().zip(1u32..).skip(version as usize) {
            log.transaction.execute_batch(migration)?;
            log.transaction.pragma_update(None, "user_version", next)?;
        }
        log.transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        // A new version may read the same events in a new way.
        if (1..migrations.len()).contains(&(version as usize)) {
            search::index_again(&log.transaction)?;
            log.mark_all_stale()?;
            log.derive()?;
        }
        log.commit().map(drop)
    }
}
