//! What can go wrong with a project file, in words for its owner.

use std::path::PathBuf;

use clausa_corpus::{Breach, ReviewError};
use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no project at {}; check the path, or make one with `clausa init`", .0.display())]
    Missing(PathBuf),
    #[error("{} already exists, and was left as it is; choose another name", .0.display())]
    Exists(PathBuf),
    #[error("{} is not a Clausa project, and was left as it is; to bring in its contents, import it into a project", .0.display())]
    NotAProject(PathBuf),
    #[error("{} was saved by a newer Clausa (file version {found}; this one reads up to {}), and was left as it is; update Clausa to open it", path.display(), crate::FORMAT_VERSION)]
    NewerVersion { path: PathBuf, found: u32 },
    #[error("could not write {}: {source}", path.display())]
    Create { path: PathBuf, source: std::io::Error },
    #[error("{}", explain(.0))]
    Sqlite(#[from] rusqlite::Error),
    #[error("the project file is damaged ({0}); run `clausa doctor` on it")]
    Damaged(String),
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
    #[error("the scheme was not changed: {0}")]
    Scheme(#[from] clausa_corpus::SchemeError),
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

fn explain(error: &rusqlite::Error) -> String {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "another program has held the project for ten minutes, so nothing was changed; close it and try again".into()
        }
        Some(ErrorCode::DiskFull) => "the disk is full, so nothing was changed; free some space and try again".into(),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "the project file can't be written, so nothing was changed; check that it has not been moved, and that neither it nor its folder is read-only".into()
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            format!("the project file is damaged or cut short ({error}); use another copy of it, and copy a project that is in use only with `clausa copy`")
        }
        _ => format!("the project file could not be read or written: {error}"),
    }
}
