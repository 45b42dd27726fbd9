//! Clause labelling as a decision process, solved by least-squares policy iteration.
//!
//! [`Features`] describe one review, [`Policy::train`] learns from labelled ones, and
//! [`Policy::prepare`] gives a [`Prepared`] review that suggests labels as an annotator works.
//! This crate does no I/O. `docs/lspi.md` explains the method.

mod calibration;
mod episodes;
mod error;
mod features;
mod first_look;
mod guesses;
mod hashing;
mod policy;
mod reasons;
mod ridge;
mod scan;
mod settings;
pub mod solver;
mod state;
mod training;
mod trial;

pub use error::Error;
pub use features::{FeatureInput, Features, Vector};
pub use guesses::{Guesses, Sway};
pub use policy::Policy;
pub use reasons::{Question, Reasons};
pub use scan::{Prepared, Suggestion};
pub use settings::Settings;
pub use state::Context;
pub use training::Example;
pub use trial::{Design, Trial};
