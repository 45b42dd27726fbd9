//! A release: a named state of the corpus that never changes.
//!
//! It keeps what it holds, and not a place in the log: a late packet has older clocks, and a later
//! Clausa may count gold or word a card in another way.

use clausa_corpus::Scheme;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Splits {
    /// For train, dev and test, in any unit.
    pub shares: [f64; 3],
    /// A metadata field, such as `hotel`, whose reviews stay on one side. Identical texts always do.
    pub by: Option<String>,
    pub seed: u32,
}

/// What goes into a release. The next one starts with the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ReleaseSettings {
    /// Its files have gold alone, and not the annotators' finished rounds too.
    pub gold_only: bool,
    /// It has the annotators' names and notes, and not pseudonyms.
    pub named: bool,
    /// For the reviews that have no side yet.
    pub splits: Splits,
    /// Metadata to leave out.
    pub without_fields: Vec<String>,
}

impl Default for ReleaseSettings {
    fn default() -> Self {
        let splits = Splits { shares: [80.0, 10.0, 10.0], by: None, seed: 0 };
        Self { gold_only: false, named: false, splits, without_fields: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Release {
    pub name: String,
    /// As `2026-03-31`.
    pub date: String,
    pub settings: ReleaseSettings,
    pub scheme: Scheme,
    /// The stages' names, in order.
    pub stages: Vec<String>,
    /// The card and `CITATION.cff`, as they are written.
    pub card: String,
    pub citation: Option<String>,
    pub reviews: Vec<Released>,
    /// The name of the release that it follows, and the reviews of that which it lacks.
    pub previous: Option<String>,
    pub removed: Vec<Released>,
    /// Also counts those that had been erased, which it does not name.
    pub removed_count: usize,
}

/// One review of a release. Its contents are in an event about that review, which an erasure takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Released {
    pub key: String,
    /// Of its contents, which releases share for as long as they stay the same.
    pub digest: String,
    pub text_hash: u64,
    /// 0 for train, 1 for dev and 2 for test.
    pub side: usize,
    /// How it differs from the previous release, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
}
