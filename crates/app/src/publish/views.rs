//! What the lead asks for and is given, when publishing.

use clausa_agreement::Card;
use clausa_store::ReleaseSettings;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
pub struct Publication {
    pub card: Card,
    /// The SPDX ids that catalogues know.
    pub licences: Vec<String>,
    /// The oldest first.
    pub releases: Vec<ReleaseSummary>,
    /// Those of the last release, or else the usual ones.
    pub settings: ReleaseSettings,
}

#[derive(Debug, PartialEq, Eq, Serialize, TS)]
pub struct ReleaseSummary {
    pub name: String,
    pub date: String,
    /// How many reviews it was made with, in train, dev and test.
    pub sides: [usize; 3],
    /// How it differs from the release before it, in a sentence.
    pub changes: Option<String>,
    /// Reviews that it held or named, and that were erased since.
    pub erased: usize,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct ReleasePlan {
    pub settings: ReleaseSettings,
    /// The ids of reviews to release although they hold an e-mail address or a phone number.
    pub keep: Vec<String>,
}

/// What a release would hold, if it were made now.
#[derive(Debug, Default, Serialize, TS)]
pub struct ReleasePreview {
    pub sides: [usize; 3],
    pub with_gold: usize,
    pub changes: Option<String>,
    /// What the lead may want to do first, a sentence each.
    pub unfinished: Vec<String>,
    pub contacts: Vec<Contact>,
    /// What else was left out or replaced.
    pub messages: Vec<String>,
    /// Whose each pseudonym is.
    pub notes: Vec<String>,
}

/// A review that seems to hold an e-mail address or a phone number.
#[derive(Debug, PartialEq, Eq, Serialize, TS)]
pub struct Contact {
    pub review: String,
    pub id: String,
    /// Each as it is written, and where if not in the text.
    pub found: Vec<String>,
    pub is_kept: bool,
    /// The last release has all of these, so the review stays unless it is excluded.
    pub is_published: bool,
}
