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
mod hashing;
mod policy;
mod ridge;
mod scan;
mod settings;
pub mod solver;
mod state;
mod training;

pub use error::Error;
pub use features::{Features, Reading};
pub use policy::Policy;
pub use scan::{Prepared, Suggestion};
pub use settings::Settings;
pub use training::Example;

pub(crate) fn knob(name: &str, default: f32) -> f32 {
    static K: std::sync::LazyLock<Vec<(String, f32)>> = std::sync::LazyLock::new(|| std::env::var("KNOBS").unwrap_or_default().split(',').filter_map(|p| p.split_once('=')).map(|(k, v)| (k.to_owned(), v.parse().unwrap())).collect());
    K.iter().find(|k| k.0 == name).map_or(default, |k| k.1)
}
