//! Training and scoring, for this crate's examples and tests. Not a stable interface.

mod cuts;
mod fit;
mod learner;
mod noise;
mod score;
mod treebank;
mod typing;

pub use crate::cuts::CutModel;
pub use crate::model::Model;
pub use cuts::train_cuts;
pub use fit::train;
pub use noise::Style;
pub use score::{CutScores, Share, TreeScores, score_clauses, score_sentences, score_trees};
pub use treebank::{GoldWord, Sentence, TreebankError, read_treebank};

/// The model behind `parse`.
pub fn shipped() -> &'static Model {
    &crate::SHIPPED
}
