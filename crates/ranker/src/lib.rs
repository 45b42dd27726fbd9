//! Shortlists the targets of a link, cheaply enough to run on every key press.
//!
//! The model is a conditional logit over a source's possible targets and "no link". With nothing
//! learned it follows [`nearest_target`], and training shrinks toward that rule or a prior.

mod candidates;
mod layout;
mod model;

pub use candidates::nearest_target;
pub use layout::Layout;
pub use model::{Example, Ranker, Ranking};
