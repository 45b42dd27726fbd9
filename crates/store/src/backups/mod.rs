//! Backups, kept apart from the projects so that a closed project stays one file.

mod erasing;
mod reader;
mod thinning;
mod unsent;
mod writer;

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use clausa_corpus::digest;
use rusqlite::ErrorCode;
use serde::Serialize;
use ts_rs::TS;

pub(crate) use self::reader::Reader;
use self::writer::Origin;
use crate::sqlite::DRAFT_PREFIX;
use crate::{Error, Project};

const EXTENSION: &str = "clausa-backup";

/// The folder that holds the backups of every project on this computer.
#[derive(Clone, Debug)]
pub struct Backups {
    folder: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Backup {
    pub file: PathBuf,
    /// Where the project was.
    pub project: String,
    pub project_id: String,
    /// Whose packet it was; null for a lead's file.
    pub annotator: Option<String>,
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub time: i64,
    pub occasion: Occasion,
    pub events: u32,
    pub reviews: u32,
    /// The decisions that annotators made in the window.
    pub edits: u32,
    #[serde(skip)]
    last_event: String,
    #[serde(skip)]
    seal: String,
}

/// Why a backup was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    /// The project was open in the window, and had changed.
    Routine,
    Merge,
    Migration,
    /// Someone asked for it.
    Request,
}

impl Occasion {
    const ALL: [Self; 4] = [Self::Routine, Self::Merge, Self::Migration, Self::Request];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Routine => "routine",
            Self::Merge => "merge",
            Self::Migration => "migration",
            Self::Request => "request",
        }
    }
}

/// `CLAUSA_HOME`, which takes the place of all the platform's folders.
pub fn chosen_home() -> Option<PathBuf> {
    std::env::var_os("CLAUSA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from)
}

/// [`chosen_home`], else Clausa's place in the platform's data folder.
pub fn data_folder() -> PathBuf {
    chosen_home()
        .unwrap_or_else(|| dirs::data_dir().unwrap_or_else(std::env::temp_dir).join("clausa"))
}

impl Backups {
    /// The backups that are kept under a folder such as [`data_folder`].
    pub fn under(data: &Path) -> Self {
        let folder = data.join("backups");
        Self { folder: std::path::absolute(&folder).unwrap_or(folder) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes a backup, reads it back, and only then thins out older ones. `None` where the log
    /// is as a backup already has it, unless one was asked for.
    ///
    /// It reads the project a moment at a time, so other connections go on saving. It works on a
    /// file that was moved or deleted since `project` was opened.
    pub fn take(&self, project: &Project, occasion: Occasion) -> Result<Option<Backup>, Error> {
        let taken = self.write_and_thin(project, occasion).map_err(|error| {
            let cause = match &error {
                Error::Sqlite(cause) => match cause.sqlite_error_code() {
                    Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                        return Error::Damaged(format!("no backup could be made: {cause}"));
                    }
                    Some(_) => cause.to_string(),
                },
                Error::Create { source, .. } => source.to_string(),
                Error::BadBackup { .. } => "it did not read back as it was written".into(),
                _ => return error,
            };
            Error::NoBackup { folder: self.folder.clone(), cause }
        })?;
        self.erase_as_in(project).map(|()| taken)
    }

    /// Every project's, the newest first.
    pub fn all(&self) -> Result<Vec<Backup>, Error> {
        let mut backups = Vec::new();
        for subfolder in entries(&self.folder)?.iter().filter(|entry| entry.is_dir()) {
            backups.extend(backups_in(subfolder)?);
        }
        backups.sort_by_key(|backup| Reverse(backup.time));
        Ok(backups)
    }

    /// Those of the file at `path`, which may be gone or damaged, the newest first. For a file that
    /// has none under this name, those of the same project or packet under any other.
    pub fn of(&self, path: &Path) -> Result<Vec<Backup>, Error> {
        let place = canonical_path(path);
        let (own, mut others): (Vec<_>, Vec<_>) =
            self.all()?.into_iter().partition(|backup| backup.project == place);
        if own.is_empty()
            && let Ok(origin) = Project::open_as_it_is(path).and_then(|file| Origin::of(&file))
        {
            others.retain(|b| (&b.project_id, &b.annotator) == (&origin.id, &origin.annotator));
            return Ok(others);
        }
        Ok(own)
    }

    /// Whether the file is a backup, wherever it lies and whatever its name.
    pub fn recognises(file: &Path) -> bool {
        is_backup(file) || Reader::open(file).is_ok()
    }

    fn write_and_thin(
        &self,
        project: &Project,
        occasion: Occasion,
    ) -> Result<Option<Backup>, Error> {
        let origin = Origin::of(project)?;
        let subfolder = self.folder.join(subfolder_name(&origin));
        let _lock = lock_subfolder(&subfolder)?;
        let older = backups_in(&subfolder)?;
        // A routine backup is soon thinned out, so it can't stand for the one before a merge.
        let stands = |backup: &Backup| {
            backup.last_event == origin.last_event
                && occasion != Occasion::Request
                && (occasion == Occasion::Routine || occasion == backup.occasion)
                && Reader::open(&backup.file).and_then(|reader| reader.verify()).is_ok()
        };
        if older.iter().any(stands) {
            return Ok(None);
        }
        let erased = origin.erased.clone();
        let (backup, held) = writer::write(project, origin, occasion, &subfolder)?;
        thinning::thin(&backup, &held, &erased, &older)?;
        Ok(Some(backup))
    }
}

impl Backup {
    /// Such as `2026-12-25 10:37:59 UTC`.
    pub fn when(&self) -> String {
        chrono::DateTime::from_timestamp(self.time / 1000, 0).unwrap_or_default().to_string()
    }

    /// Reads all of it, and checks it against its seal.
    pub fn verify(&self) -> Result<(), Error> {
        Reader::open(&self.file)?.verify().map(drop)
    }
}

/// The same for every way of writing a path, whether or not the file is still there.
pub(crate) fn canonical_path(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let real = path.canonicalize().ok().or_else(in_real_folder);
    real.as_deref().unwrap_or(&path).to_string_lossy().into_owned()
}

/// Each subfolder holds one project file's backups.
fn subfolder_name(origin: &Origin) -> String {
    let stem = Path::new(&origin.place).file_stem().unwrap_or_default().to_string_lossy();
    let name: String =
        stem.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    format!("{name}-{}", &digest(&["shelf", &origin.place, &origin.id])[..12])
}

/// Makes the subfolder, and waits for any other program that is writing to it.
fn lock_subfolder(subfolder: &Path) -> Result<File, Error> {
    let mut builder = fs::DirBuilder::new();
    // The project may lie where other users can't read it, and so must its backups.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let lock = builder
        .recursive(true)
        .create(subfolder)
        .and_then(|()| File::create(subfolder.join("lock")));
    let lock = lock.map_err(|source| Error::Create { path: subfolder.to_owned(), source })?;
    // Without locks, another program's draft can't be told from one that a crash left.
    if lock.lock().is_ok() {
        for draft in entries(subfolder)?.iter().filter(|file| is_draft(file)) {
            fs::remove_file(draft).ok();
        }
    }
    Ok(lock)
}

/// The newest first. A file that can't be read is neither offered nor ever thinned out.
fn backups_in(subfolder: &Path) -> Result<Vec<Backup>, Error> {
    let mut files = entries(subfolder)?;
    files.retain(|file| is_backup(file));
    let mut backups: Vec<_> =
        files.iter().filter_map(|file| Some(Reader::open(file).ok()?.backup)).collect();
    backups.sort_by_key(|backup| Reverse(backup.time));
    Ok(backups)
}

fn is_backup(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == EXTENSION)
}

fn is_draft(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    match fs::read_dir(folder).and_then(|list| list.map(|entry| Ok(entry?.path())).collect()) {
        Err(source) if source.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        listed => listed.map_err(|source| Error::Read { path: folder.to_owned(), source }),
    }
}
