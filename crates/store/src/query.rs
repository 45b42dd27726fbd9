//! The words in which a list of reviews is asked for and given.

use clausa_corpus::Status;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(default)]
pub struct ReviewQuery {
    pub filter: Filter,
    /// Words that must all start a word of the text or id, or in a script with no spaces be anywhere
    /// in it. Double quotes hold a phrase together.
    pub search: String,
}

/// Chooses reviews by the viewer's own last round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    #[default]
    All,
    /// New or draft, and not withdrawn.
    Open,
    New,
    Draft,
    Finished,
    Skipped,
    Flagged,
    /// Finished with a rule broken, or holding a conflict.
    Breached,
    /// Sent back by the lead, and the new round is not finished.
    Returned,
    /// Practice that is not finished.
    Practice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Next,
    Previous,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct ReviewPage {
    /// How many reviews match, on all pages.
    pub total: usize,
    pub rows: Vec<ReviewRow>,
    /// What each filter finds among the search's matches. That is slow, so it is null unless a
    /// search asks for no rows.
    pub counts: Option<ReviewCounts>,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct ReviewRow {
    pub review: String,
    pub id: String,
    pub number: usize,
    /// The start of the text, or the part around a search's first match.
    pub excerpt: Vec<Piece>,
    /// The number of the viewer's last round; 0 where there is none.
    pub round: u32,
    pub status: Option<Status>,
    pub clauses: usize,
    pub labelled: usize,
    pub flagged: bool,
    pub breached: bool,
    pub returned: bool,
    pub practice: bool,
}

#[derive(Debug, PartialEq, Eq, Serialize, TS)]
pub struct Piece {
    pub text: String,
    pub matched: bool,
}

/// How many reviews each filter finds.
#[derive(Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct ReviewCounts {
    pub all: usize,
    pub new: usize,
    pub draft: usize,
    pub finished: usize,
    pub skipped: usize,
    pub flagged: usize,
    pub breached: usize,
    pub returned: usize,
    pub practice: usize,
}
