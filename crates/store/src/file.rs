//! Makes, recognises, opens and migrates project files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clausa_corpus::Scheme;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::event::{Body, new_id};
use crate::{Actor, Audience, Error};

/// Frozen once released: a change to the tables is a new file at the end.
const MIGRATIONS: [&str; 1] = [include_str!("../../../migrations/001_log.sql")];

/// The version of the files that this release writes.
pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Clau");

/// Longer than any transaction of ours, so that one program simply waits for another.
const PATIENCE: Duration = Duration::from_secs(600);

/// SQLite's own waits grow to 100 ms, and would miss the turns that a long import gives.
const LOOK_EVERY: Duration = Duration::from_millis(3);

/// One connection to a project file. Each thread that needs the project opens its own.
pub struct Project {
    pub(crate) connection: Connection,
    path: PathBuf,
}

impl Project {
    /// Makes a project. The file appears whole or not at all, and never replaces another.
    pub fn create(path: &Path, scheme: &Scheme, actor: &Actor) -> Result<Self, Error> {
        Self::create_with(path, |project| {
            project.transact(|log| {
                let project = new_id();
                log.append(actor, Audience::Everyone, None, &Body::ProjectCreated { project })?;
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
            project.migrate()?;
            fill(&mut project)
        })?;
        Ok(Self::open(path)?)
    }

    /// Writes a whole copy, which is sound even while other programs write to the project.
    pub fn write_copy(&self, out: &Path) -> Result<(), Error> {
        write_new(out, |draft| {
            let draft = std::path::absolute(draft).map_err(|_| Error::Missing(out.to_owned()))?;
            let name = draft.as_os_str().as_encoded_bytes();
            self.connection.execute("VACUUM INTO CAST(? AS TEXT)", [name])?;
            Ok(())
        })
    }

    /// Opens a project, migrates it if an older release wrote it, and takes back an import that
    /// was stopped.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut project = Self::open_as_it_is(path)?;
        if project.version()? < FORMAT_VERSION {
            project.migrate()?;
        }
        // A file that can't be written can still be read, with the reviews that had been saved.
        project.take_back_abandoned_import().ok();
        Ok(project)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn open_as_it_is(path: &Path) -> Result<Self, Error> {
        if !path.exists() {
            return Err(Error::Missing(path.to_owned()));
        }
        refuse_strangers(path)?;
        let project = Self::connect(path)?;
        check_header(&project.connection, path)?;
        Ok(project)
    }

    /// A project with an empty log, in a temporary file that goes when it is dropped.
    pub(crate) fn scratch() -> Result<Self, Error> {
        let mut project = Self { connection: Connection::open("")?, path: PathBuf::new() };
        project.migrate()?;
        Ok(project)
    }

    fn connect(path: &Path) -> Result<Self, Error> {
        // Absolute, so that SQLite takes no name for `:memory:` or a URI.
        let path = std::path::absolute(path).map_err(|_| Error::Missing(path.to_owned()))?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags(&path, flags)?;
        connection.busy_handler(Some(|looks: i32| {
            std::thread::sleep(LOOK_EVERY);
            LOOK_EVERY * looks.unsigned_abs() < PATIENCE
        }))?;
        connection.set_prepared_statement_cache_capacity(64);
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
        // The default rollback journal keeps a closed project in one file. EXTRA also syncs the
        // journal's removal, without which a power cut can roll back a commit.
        connection.execute_batch(
            "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
             PRAGMA cell_size_check = ON; PRAGMA cache_size = -32768;",
        )?;
        Ok(Self { connection, path })
    }

    fn version(&self) -> Result<u32, Error> {
        Ok(pragma(&self.connection, "user_version")?)
    }

    fn migrate(&mut self) -> Result<(), Error> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Read under the write lock: another program may have just migrated the file.
        let version: u32 = pragma(&transaction, "user_version")?;
        for (migration, next) in MIGRATIONS.iter().zip(1u32..).skip(version as usize) {
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "user_version", next)?;
        }
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        Ok(transaction.commit()?)
    }
}

/// Lets `write` fill an empty hidden file, which then takes the name `path` if that is free.
fn write_new<E: From<Error>>(
    path: &Path,
    write: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<(), E> {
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
        .prefix(".clausa-")
        .make_in(folder, |path| std::fs::File::create_new(path))
        .map_err(failed)?
        .into_temp_path();
    write(&draft)?;
    Ok(draft.persist_noclobber(path).map_err(|error| failed(error.error))?)
}

/// Looks at the header with a connection that can't write, lock or recover anything.
///
/// An ordinary one would replay another program's journal into its file. Reading the bytes
/// ourselves is no better: closing the file would drop this process's SQLite locks on it.
fn refuse_strangers(path: &Path) -> Result<(), Error> {
    if !path.is_file() {
        return Err(Error::NotAProject(path.to_owned()));
    }
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let probe = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
    match check_header(&probe, path) {
        // Without locks, a commit under way looks like damage. The real connection will tell.
        Err(Error::Sqlite(_)) => Ok(()),
        verdict => verdict,
    }
}

fn check_header(connection: &Connection, path: &Path) -> Result<(), Error> {
    match pragma(connection, "application_id") {
        Ok(APPLICATION_ID) => {}
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
            return Err(error.into());
        }
        _ => return Err(Error::NotAProject(path.to_owned())),
    }
    match pragma(connection, "user_version")? {
        found if found > FORMAT_VERSION => {
            Err(Error::NewerVersion { path: path.to_owned(), found })
        }
        _ => Ok(()),
    }
}

fn pragma<T: rusqlite::types::FromSql>(connection: &Connection, name: &str) -> rusqlite::Result<T> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}
