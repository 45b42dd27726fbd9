//! What can go wrong with a project file, in words for its owner.

use std::path::PathBuf;

use clausa_corpus::{Breach, ReviewError};
use rusqlite::{ErrorCode, ffi};

use crate::interrupt::{self, Interrupted};

const REMEDY: &str = "restore a backup, or save what can be read with `clausa repair`";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no project at {}; check the path, or make one with `clausa init`", .0.display())]
    Missing(PathBuf),
    #[error("{} already exists, and was left as it is; choose another name", .0.display())]
    Exists(PathBuf),
    #[error("{} is not a Clausa project, and was left as it is; to bring in its contents, import it into a project", .0.display())]
    NotAProject(PathBuf),
    #[error("{} was saved by a newer Clausa (file version {found}; this one reads up to {supported}), and was left as it is; update Clausa to open it", path.display())]
    NewerVersion { path: PathBuf, found: u32, supported: u32 },
    #[error("could not write {}: {source}", path.display())]
    Create { path: PathBuf, source: std::io::Error },
    #[error("{}", explain(.0))]
    Sqlite(rusqlite::Error),
    #[error("the project file is damaged ({0}); {REMEDY}")]
    Damaged(String),
    #[error("{} was changed outside Clausa ({}), so it is not safe to use; `clausa repair` copies its work into a sound file", path.display(), alterations[..alterations.len().min(3)].join(", "))]
    Altered { path: PathBuf, alterations: Vec<String> },
    #[error("too little of {} can be read to repair it; restore a backup (`clausa backups` lists them)", .0.display())]
    BeyondRepair(PathBuf),
    #[error("nothing was taken from {}: {cause}", path.display())]
    NotMerged { path: PathBuf, cause: Box<Error> },
    #[error("could not read {}: {source}", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("no backup could be made in {} ({cause}); free some space there, or set CLAUSA_HOME to a folder that can be written", folder.display())]
    NoBackup { folder: PathBuf, cause: String },
    #[error("a backup was made, but the old one {} could not be removed ({source}); check its folder's permissions", path.display())]
    NotThinned { path: PathBuf, source: std::io::Error },
    #[error("{} is not a sound backup ({cause}); choose another (`clausa backups` lists them)", path.display())]
    BadBackup { path: PathBuf, cause: String },
    #[error("{} is a backup; make a project from it with `clausa restore`, or under Backups in the window", .0.display())]
    IsABackup(PathBuf),
    #[error("{} needs a backup before it is updated for this Clausa, and was left as it is: {cause}", path.display())]
    NotMigrated { path: PathBuf, cause: Box<Error> },
    #[error("the project has no such review")]
    NoSuchReview,
    /// An edit that does not fit the round as it stands.
    #[error("{0}")]
    Refused(String),
    #[error("the review breaks the scheme's rules; mend it, or give a reason to finish it anyway")]
    Rules(Vec<Breach>),
    #[error("the review {id:?} can't be imported: {cause}")]
    InvalidReview { id: String, cause: ReviewError },
    #[error("the id {0:?} already belongs to a review with another text; give this one a new id")]
    OtherText(String),
    #[error(
        "the review {id:?} already has a round {round} by {annotator:?} with other contents ({what}); give this one another round or annotator"
    )]
    OtherContents { id: String, annotator: String, round: u32, what: &'static str },
    #[error(
        "the project file was moved or renamed during the import, so it was taken back; import again"
    )]
    ImportTakenBack,
    #[error("two different events have the id {0}; one of the copies was altered outside Clausa")]
    AlteredEvent(String),
    #[error("this is a packet, which holds one annotator's own work; {0} in the lead's file")]
    InPacket(&'static str),
    #[error("{} belongs to another project, so nothing was taken from it", .0.display())]
    OtherProject(PathBuf),
    #[error("{} is not this annotator's packet; a packet takes only a newer packet for the same person", .0.display())]
    OtherPacket(PathBuf),
    #[error("nothing was taken from {}: it has nothing that shows it to be a copy of this file, or a packet made from it; merge the lead's file that it came from first, or export its work and import that", .0.display())]
    UnknownSender(PathBuf),
    #[error("cancelled, and what was under way was not saved")]
    Interrupted,
    #[error("the scheme was not changed: {0}")]
    Scheme(#[from] clausa_corpus::SchemeError),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        // An interrupt ends the wait for another program's lock.
        let is_busy = error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy);
        if is_busy && interrupt::check().is_err() { Self::Interrupted } else { Self::Sqlite(error) }
    }
}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

fn explain(error: &rusqlite::Error) -> String {
    let detail = error.sqlite_error().map(|error| error.extended_code);
    match error.sqlite_error_code() {
        _ if detail == Some(ffi::SQLITE_READONLY_DBMOVED) => {
            "the project file was moved, renamed or deleted while it was open, so nothing was changed; put it back or open it where it is now, or if it is gone, restore its newest backup".into()
        }
        _ if detail == Some(ffi::SQLITE_IOERR_WRITE) => {
            "the disk refused a write, so nothing was changed; check that it is still connected, and that no quota or size limit has been reached".into()
        }
        // The tables were all there when it was opened.
        _ if error.to_string().starts_with("no such table") => {
            format!("the project file is damaged or cut short ({error}); {REMEDY}")
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "another program has held the project for ten minutes, so nothing was changed; close it and try again".into()
        }
        Some(ErrorCode::DiskFull) => "the disk is full, so nothing was changed; free some space and try again".into(),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "the project file can't be written, so nothing was changed; check that neither it nor its folder is read-only, or work on a copy in another folder".into()
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            format!("the project file is damaged or cut short ({error}); {REMEDY}, and copy a project that is in use only with `clausa copy`")
        }
        _ => format!("the project file could not be read or written: {error}"),
    }
}

impl From<Error> for clausa_corpus::Error {
    fn from(error: Error) -> Self {
        use clausa_corpus::Code;
        let code = match error {
            Error::Interrupted => Code::Cancelled,
            Error::Missing(_) | Error::NotAProject(_) | Error::IsABackup(_) => Code::NotAProject,
            Error::NewerVersion { .. } => Code::NewerVersion,
            Error::Exists(_) => Code::Exists,
            Error::Rules(_) => Code::Rules,
            Error::Create { .. }
            | Error::Read { .. }
            | Error::Sqlite(_)
            | Error::Damaged(_)
            | Error::Altered { .. }
            | Error::BeyondRepair(_)
            | Error::NotMerged { .. }
            | Error::NotMigrated { .. }
            | Error::NoBackup { .. }
            | Error::NotThinned { .. }
            | Error::BadBackup { .. } => Code::Storage,
            _ => Code::BadInput,
        };
        Self::new(code, error)
    }
}
