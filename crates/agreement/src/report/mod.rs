//! The figures, written out for readers outside the team.

mod card;
mod charts;
mod gold;
mod html;
mod wording;

pub use card::dataset_card;
pub use gold::gold_summary;
pub use html::html_report;
