//! Makes, recognises, opens and migrates project files.

use std::cell::RefCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clausa_corpus::Scheme;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::event::{Body, new_id};
use crate::log::Log;
use crate::schema::{self, MIGRATIONS};
use crate::votes::Weights;
use crate::{Actor, Audience, Backups, Error, Occasion, backups, data_folder, interrupt, search};

/// The version of the files that this release writes.
pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Clau");

/// Begins the name of a file that is still being written.
pub(crate) const DRAFT_PREFIX: &str = ".clausa-";

/// Longer than any transaction of ours, so that one program simply waits for another.
const PATIENCE: Duration = Duration::from_secs(600);

/// SQLite's own waits grow to 100 ms, and would miss the turns that a long import gives.
const LOOK_EVERY: Duration = Duration::from_millis(3);

/// One connection to a project file. Each thread that needs the project opens its own.
pub struct Project {
    pub(crate) connection: Connection,
    pub(crate) path: PathBuf,
    pub(crate) weights: RefCell<Weights>,
    /// The folder of a temporary copy that is read in the file's place.
    _stand_in: Option<tempfile::TempDir>,
}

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

    /// Writes a whole copy, which is sound even while other programs write to the project.
    pub fn write_copy(&self, out: &Path) -> Result<(), Error> {
        write_new(out, |draft| {
            let draft = std::path::absolute(draft).map_err(|_| Error::Missing(out.to_owned()))?;
            let name = draft.as_os_str().as_encoded_bytes();
            // `query_only`, which a stand-in has, forbids writing to another file too.
            let is_read_only: bool = pragma(&self.connection, "query_only")?;
            self.connection.pragma_update(None, "query_only", false)?;
            let copied = self.connection.execute("VACUUM INTO CAST(? AS TEXT)", [name]);
            self.connection.pragma_update(None, "query_only", is_read_only)?;
            Ok(copied.map(drop)?)
        })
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
        Ok(Self { path: self.path, _stand_in: Some(folder), ..copy })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn open_as_it_is(path: &Path) -> Result<Self, Error> {
        Self::open_checked(path, &MIGRATIONS)
    }

    fn open_checked(path: &Path, migrations: &[&str]) -> Result<Self, Error> {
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
        let (path, weights, _stand_in) = Default::default();
        let mut project = Self { connection: Connection::open("")?, path, weights, _stand_in };
        project.migrate(&MIGRATIONS)?;
        Ok(project)
    }

    fn connect(path: &Path) -> Result<Self, Error> {
        let path = std::path::absolute(path).map_err(|_| Error::Missing(path.to_owned()))?;
        let connection = connect(&path)?;
        // The default rollback journal keeps a closed project in one file. EXTRA also syncs the
        // journal's removal, without which a power cut can roll back a commit. The window has several
        // connections, so each keeps 4 MB of pages, and up to 64 MB only during a large write.
        connection.execute_batch(
            "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
             PRAGMA cache_size = -4096; PRAGMA cache_spill = 16384;",
        )?;
        Ok(Self { connection, path, weights: RefCell::default(), _stand_in: None })
    }

    fn migrate(&mut self, migrations: &[&str]) -> Result<(), Error> {
        let mut log = Log::begin(self)?;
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

pub(crate) fn connect(path: &Path) -> Result<Connection, Error> {
    // Absolute, so that SQLite takes no name for `:memory:` or a URI.
    let path = std::path::absolute(path).map_err(|_| Error::Missing(path.to_owned()))?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.busy_handler(Some(|looks: i32| {
        std::thread::sleep(LOOK_EVERY);
        LOOK_EVERY * looks.unsigned_abs() < PATIENCE && interrupt::check().is_ok()
    }))?;
    connection.set_prepared_statement_cache_capacity(64);
    defend(&connection)?;
    Ok(connection)
}

/// SQLite's settings for a file that someone else made.
pub(crate) fn defend(connection: &Connection) -> rusqlite::Result<()> {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    connection.pragma_update(None, "cell_size_check", true)
}

/// Lets `write` fill an empty hidden file, which then takes the name `path` if that is free.
pub(crate) fn write_new<T, E: From<Error>>(
    path: &Path,
    write: impl FnOnce(&Path) -> Result<T, E>,
) -> Result<T, E> {
    let failed = |source: std::io::Error| match source.kind() {
        std::io::ErrorKind::AlreadyExists => Error::Exists(path.to_owned()),
        _ => Error::Create { path: path.to_owned(), source },
    };
    if path.exists() {
        return Err(Error::Exists(path.to_owned()).into());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(failed)?;
    // `File::create_new` gives the usual permissions, where a temporary file's are private.
    let draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |path| File::create_new(path))
        .map_err(failed)?
        .into_temp_path();
    let outcome = write(&draft)?;
    File::options().write(true).open(&draft).and_then(|file| file.sync_all()).map_err(failed)?;
    draft.persist_noclobber(path).map_err(|error| failed(error.error))?;
    // So that the name survives a power cut too. Not every system can sync a folder.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(outcome)
}

/// Looks at the header with a connection that can't write, lock or recover anything.
///
/// An ordinary one would replay another program's journal into its file. Reading the bytes
/// ourselves is no better: closing the file would drop this process's SQLite locks on it.
pub(crate) fn recognise(path: &Path, newest: u32) -> Result<(), Error> {
    if !path.exists() {
        return Err(Error::Missing(path.to_owned()));
    } else if !path.is_file() {
        return Err(Error::NotAProject(path.to_owned()));
    }
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let probe = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
    match check_header(&probe, path, newest) {
        // Without locks, a commit under way looks like damage. The real connection will tell.
        Err(Error::Sqlite(_)) => Ok(()),
        verdict => verdict.map(drop),
    }
}

/// Returns the file's version.
pub(crate) fn check_header(
    connection: &Connection,
    path: &Path,
    newest: u32,
) -> Result<u32, Error> {
    match pragma(connection, "application_id") {
        Ok(APPLICATION_ID) => {}
        Ok(backups::APPLICATION_ID) => return Err(Error::IsABackup(path.to_owned())),
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
            return Err(error.into());
        }
        _ => return Err(Error::NotAProject(path.to_owned())),
    }
    match u32::try_from(pragma::<i32>(connection, "user_version")?) {
        Ok(0) | Err(_) => Err(Error::NotAProject(path.to_owned())),
        Ok(found) if found > newest => Err(Error::NewerVersion { path: path.to_owned(), found }),
        Ok(version) => Ok(version),
    }
}

/// SQLite notices missing pages, but reads a partial last one as if it ended in zeros. Call it
/// under a lock, so that no write is under way.
pub(crate) fn check_length(connection: &Connection, path: &Path) -> Result<(), Error> {
    let page_size: u32 = pragma(connection, "page_size")?;
    if path.metadata().is_ok_and(|file| !file.len().is_multiple_of(page_size.into())) {
        return Err(Error::Damaged("it is cut short".into()));
    }
    Ok(())
}

pub(crate) fn pragma<T: rusqlite::types::FromSql>(
    connection: &Connection,
    name: &str,
) -> rusqlite::Result<T> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}
