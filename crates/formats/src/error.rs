//! Why a file can't be read or written.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::Format;

/// Each message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    /// The caller's own failure, passed to a writer in place of a review.
    #[error("{0}")]
    Source(String),
    #[error("can't read {}: {cause}; check the path and its permissions", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("can't write {}: {cause}; check the folder, its permissions and the free space", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} already exists; choose another name, or ask to overwrite it", .0.display())]
    Exists(PathBuf),
    #[error("there is no format called {0:?}; the formats are {all}", all = Format::list(|_| true))]
    UnknownFormat(String),
    #[error("{0} can't be imported; the formats that can are {all}", all = Format::list(Format::can_read))]
    NotReadable(Format),
    #[error("{0} can't be exported; the formats that can are {all}", all = Format::list(Format::can_write))]
    NotWritable(Format),
    #[error(
        "{file}: can't tell which column holds the reviews; choose the text column from {} (several are joined)",
        quoted(candidates)
    )]
    AmbiguousText { file: String, candidates: Vec<String> },
    #[error("{file}: there is no column {name:?}; choose from {}", quoted(columns))]
    NoSuchColumn { file: String, name: String, columns: Vec<String> },
    #[error(
        "{place}: its {field:?} holds labelled spans in a shape that can't be imported; export them as Label Studio JSON, doccano JSONL or brat, or to take only the texts, choose the text column"
    )]
    UnreadSpans { place: String, field: String },
    /// The input is malformed, or holds no review. `place` names the file, and where in it.
    #[error("{place}: {cause}")]
    Invalid { place: String, cause: String },
    /// The input, or an export, is past one of the stated limits.
    #[error("{place}: {cause}")]
    Limit { place: String, cause: String },
}

impl Error {
    pub(crate) fn invalid(place: impl ToString, cause: impl ToString) -> Self {
        Self::Invalid { place: place.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn limit(place: impl ToString, cause: impl ToString) -> Self {
        Self::Limit { place: place.to_string(), cause: cause.to_string() }
    }

    /// Our own errors, which had to pass through a `Read`, come out again as they were.
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| {
            cause.downcast().unwrap_or_else(|cause| Self::Read { path: path.to_owned(), cause })
        }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}

/// Lists names for a message: at most thirty, each cut short if it is long.
pub(crate) fn quoted(names: &[String]) -> String {
    let mut list: Vec<_> =
        names.iter().take(30).map(|name| format!("{:?}", excerpt(name))).collect();
    if names.len() > list.len() {
        list.push(format!("and {} more", names.len() - list.len()));
    }
    list.join(", ")
}

/// The start of a user's text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

impl From<Error> for clausa_corpus::Error {
    fn from(error: Error) -> Self {
        use clausa_corpus::Code;
        let code = match error {
            Error::Cancelled => return Self::cancelled(),
            Error::Exists(_) => Code::Exists,
            Error::AmbiguousText { .. } | Error::UnreadSpans { .. } => Code::TextColumn,
            Error::Read { .. } | Error::Write { .. } | Error::Source(_) => Code::Storage,
            _ => Code::BadInput,
        };
        Self::new(code, error)
    }
}
