//! Where to cut a review into clauses.

mod cues;
mod linear;
mod parsed;
mod places;
mod reading;
mod splitter;

pub use linear::{Case, Linear};
pub use reading::Reading;
pub use splitter::{Cut, CutModel, Example, Splitter};
