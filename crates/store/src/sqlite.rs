//! Connects to SQLite files, recognises ours, and writes new ones whole.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::{Error, interrupt};

pub(crate) const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Clau");
pub(crate) const BACKUP_APPLICATION_ID: i32 = i32::from_be_bytes(*b"ClaB");

/// Begins the name of a file that is still being written.
pub(crate) const DRAFT_PREFIX: &str = ".clausa-";

/// Longer than any transaction of ours, so that one program simply waits for another.
const LOCK_TIMEOUT: Duration = Duration::from_secs(600);

/// SQLite's own waits grow to 100 ms, and would miss the turns that a long import gives.
const RETRY_EVERY: Duration = Duration::from_millis(3);

pub(crate) fn connect(path: &Path) -> Result<Connection, Error> {
    // Absolute, so that SQLite takes no name for `:memory:` or a URI.
    let path = std::path::absolute(path).map_err(|_| Error::Missing(path.to_owned()))?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.busy_handler(Some(|tries: i32| {
        std::thread::sleep(RETRY_EVERY);
        RETRY_EVERY * tries.unsigned_abs() < LOCK_TIMEOUT && interrupt::check().is_ok()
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
    // Not every disk can rename only if the name is free: FAT and SMB under macOS can't.
    let named = draft.persist_noclobber(path).or_else(|refused| match path.symlink_metadata() {
        Ok(_) => Err(std::io::ErrorKind::AlreadyExists.into()),
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
            refused.path.persist(path).map_err(|failure| failure.error)
        }
        Err(_) => Err(refused.error),
    });
    named.map_err(failed)?;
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
        Ok(BACKUP_APPLICATION_ID) => return Err(Error::IsABackup(path.to_owned())),
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
            return Err(error.into());
        }
        _ => return Err(Error::NotAProject(path.to_owned())),
    }
    match u32::try_from(pragma::<i32>(connection, "user_version")?) {
        Ok(0) | Err(_) => Err(Error::NotAProject(path.to_owned())),
        Ok(found) if found > newest => {
            Err(Error::NewerVersion { path: path.to_owned(), found, supported: newest })
        }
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
