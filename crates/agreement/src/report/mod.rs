//! The figures, written out for readers outside the team.

mod card;
mod charts;
mod html;
mod wording;

pub use card::dataset_card;
pub use html::html_report;
