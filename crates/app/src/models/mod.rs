//! The models behind suggestions: what they read, how they are chosen, trained and decoded.

mod advice;
mod curriculum;
mod doubt;
mod evaluate;
mod labeller;
mod library;
mod linker;
mod memo;
mod predict;
mod reading;
mod starter;
mod study;
mod train;

pub(crate) use advice::Advisor;
pub(crate) use curriculum::Curriculum;
pub(crate) use doubt::doubted_labels;
pub use evaluate::{Evaluation, evaluate};
pub use library::project_encoder;
pub(crate) use library::{Library, Part};
pub use predict::Predictor;
pub use starter::train_starter;
pub use study::{run_study, study_corpus};
pub(crate) use train::Course;
pub use train::{Contest, PartReport, TrainReport, train};
