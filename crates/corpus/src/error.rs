//! The error that reaches the user. Each crate's own errors convert to it, and its code spares
//! callers from parsing the message.

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "Failure")]
pub struct Error {
    pub code: Code,
    /// Names the cause and the next step.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Cancelled,
    /// A round can't be finished without a reason.
    Rules,
    NotAProject,
    NewerVersion,
    Exists,
    BadInput,
    /// An import met labels or link types that the scheme lacks. The message names them, and the
    /// caller adds the next step, since a window and a terminal offer different ones.
    UnknownName,
    /// An import can't tell which column holds the text. The caller says how to name it.
    TextColumn,
    /// A hub can't be reached just now.
    Offline,
    /// A hub wants a password, or another one.
    Password,
    /// A file could not be read or written.
    Storage,
    Model,
    Internal,
}

impl Error {
    pub fn new(code: Code, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
    }

    pub fn bad_input(message: impl ToString) -> Self {
        Self::new(Code::BadInput, message)
    }

    pub fn cancelled() -> Self {
        Self::new(Code::Cancelled, "cancelled, and nothing was changed")
    }

    /// A fault of ours, not of the input.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::new(
            Code::Internal,
            format!(
                "a fault in Clausa stopped this ({cause}); saved work is safe, and a bug report would help"
            ),
        )
    }

    /// A failure to read or write the file at `path`.
    pub fn file(path: &std::path::Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| {
            Self::new(
                Code::Storage,
                format!(
                    "{}: {cause}; check the path, its permissions and the free space",
                    path.display()
                ),
            )
        }
    }

    /// Runs `work`, and turns a panic in it into an error.
    pub fn catching<T>(work: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            Err(Self::internal(
                text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message"),
            ))
        })
    }

    #[must_use]
    pub fn at(self, place: &str) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}
