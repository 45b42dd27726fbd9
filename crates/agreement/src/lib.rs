//! Agreement, bias and gold aggregation over a team's annotations. This crate does no I/O.
//!
//! Only finished rounds count: never predictions, drafts or practice. The unit is a review's own
//! clause. `docs/agreement.md` gives the formulas.

mod agreement;
mod annotators;
mod bias;
mod bootstrap;
mod coefficients;
mod figures;
mod gold;
mod ratings;
mod report;
mod results;
mod statistics;
mod structure;
mod trend;

pub use agreement::{agreement, confusion_cell, review_agreement};
pub use annotators::annotators;
pub use bias::bias;
pub use figures::team_figures;
pub use gold::Voters;
pub use report::{dataset_card, html_report};
pub use results::*;
pub use statistics::corpus_statistics;
pub use trend::trend;
