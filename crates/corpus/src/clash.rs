//! What an import does with a round that the project already has.

use serde::{Deserialize, Serialize};

/// For an annotation whose annotator and round are known, with other contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OnClash {
    /// The corpus format numbers its rounds itself.
    #[default]
    Refuse,
    /// It was corrected in a tool or a spreadsheet, which know nothing of rounds.
    NextRound,
    /// It is just as it was exported, so the project's is the newer.
    KeepKnown,
}
