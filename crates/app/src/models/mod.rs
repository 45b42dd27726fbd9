//! The models behind suggestions: what they read, how they are chosen, trained and decoded.

mod advice;
mod curriculum;
mod decoding;
mod doubt;
mod evaluate;
mod examination;
mod export;
mod labeller;
mod library;
mod likeness;
mod linker;
mod memo;
mod pool;
mod predict;
mod reading;
mod report;
mod second_look;
mod shortlist;
mod starter;
mod starter_training;
mod study;
mod train;
mod tuning;
mod why;

pub(crate) use advice::Advisor;
pub(crate) use curriculum::Curriculum;
pub(crate) use doubt::judge_labels;
pub use evaluate::{Evaluation, evaluate};
pub use export::export_model;
pub(crate) use labeller::windows_or_usual;
pub(crate) use library::{Card, Library, Part, project_encoders};
#[cfg(feature = "candle")]
pub(crate) use memo::Memo;
pub(crate) use pool::{Candidate, Pool};
pub use predict::{Ablation, Predictor};
pub(crate) use report::model_report;
pub(crate) use second_look::second_looks;
pub use starter::{LIGHT_ENCODER, encoder_offers, full_encoder_name};
pub use starter_training::{train_hand_built_starter, train_starter};
pub use study::{run_study, study_corpus};
pub(crate) use train::Course;
pub use train::{Contest, PartReport, TrainReport, train};
pub(crate) use why::Asked;
