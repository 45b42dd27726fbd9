//! What a dataset card says that the reviews themselves don't.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The part of the card that the lead writes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Card {
    pub title: String,
    /// As in BibTeX: "Given Family", "Family, Given", or "{An Organisation}".
    pub authors: Vec<String>,
    /// An SPDX id such as `CC-BY-4.0`, or the terms in words.
    pub licence: String,
    /// Where the reviews came from, in Markdown.
    pub source: String,
    /// How to cite the corpus, as BibTeX or in words. Left blank, an entry is made from the rest.
    pub citation: String,
    /// The lead's own paragraphs, in Markdown.
    pub description: String,
}

/// How a corpus came about, in sentences of plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Background {
    pub card: Card,
    /// `None` for an export of the project as it stands.
    pub version: Option<Version>,
    pub sampling: Vec<String>,
    /// Each version's number and text, the newest first.
    pub guidelines: Vec<(u32, String)>,
    pub scheme_changes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Version {
    pub name: String,
    /// As `2026-03-31`.
    pub date: String,
    /// What is new in it, and how it was split.
    pub remarks: Vec<String>,
}
