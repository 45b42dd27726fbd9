//! Agreement, bias and gold aggregation over a team's annotations. This crate does no I/O.
//!
//! Only finished rounds count: never predictions, drafts or practice. Annotators are compared on
//! `Review::units`. `docs/agreement.md` gives the formulas.

mod agreement;
mod annotators;
mod bias;
mod bootstrap;
mod coefficients;
mod cohort;
mod figures;
mod gold;
mod ratings;
mod report;
mod results;
mod statistics;
mod structure;
mod trend;

pub use agreement::{MOST_PAIRED, agreement, confusion_cell, review_agreement};
pub use annotators::annotators;
pub use bias::bias;
pub use figures::team_figures;
pub use gold::{Voters, Votes};
pub use report::{dataset_card, gold_summary, html_report};
pub use results::*;
pub use statistics::corpus_statistics;
pub use trend::trend;
