//! Readers and writers of review and corpus files, all to and from the corpus types.
//!
//! [`preview`] and [`read`] take any supported file, folder or zip, and detect what it is.
//! [`losses`] says what a format can't hold, and [`write()`] exports. The crate knows nothing of
//! projects, and never splits a text into clauses.

mod error;
mod format;
mod limits;
mod names;
mod options;
mod read;
mod summary;
mod tools;
mod write;

pub use error::Error;
pub use format::Format;
pub use names::match_name;
pub use options::{Divide, ReadOptions, WriteOptions};
pub use read::pairs::{TextPair, read_pairs};
pub use read::{Incoming, preview, read, read_watched};
pub use summary::{Author, Finding, Preview, ReadSummary, WriteSummary};
pub use write::staging::{Staging, commit};
pub use write::{losses, stage, write, write_line, write_with};
