//! The one API under the window and the command line.
//!
//! [`App`] serves the window. The command line calls the functions beside it, which `App` calls too.

mod api;
#[cfg(feature = "candle")]
pub mod bench;
#[cfg(feature = "candle")]
mod candle;
mod error;
mod export;
mod home;
mod hub;
mod import;
mod job;
mod lead;
mod models;
pub mod neural;
#[cfg(feature = "candle")]
pub mod pairs;
mod project;
pub mod simulate;
mod window;

pub use api::*;
#[cfg(feature = "candle")]
pub use candle::Candle;
#[cfg(feature = "candle")]
pub use clausa_neural::{avoid_spinning_threads, keep_freed_memory};
pub use error::{Code, Error};
pub use export::{Export, ExportOptions, ExportSummary, Selection, Splits, Whose};
pub use home::Home;
pub use hub::*;
pub use import::{ImportOptions, ImportSummary, import};
pub use job::{Job, Progress};
pub use lead::*;
pub use models::{
    Ablation, Contest, Evaluation, LIGHT_ENCODER, PartReport, Predictor, TrainReport,
    encoder_offers, evaluate, export_model, full_encoder_name, run_study, study_corpus, train,
    train_hand_built_starter, train_starter,
};
pub use project::{create_project, read_scheme};
pub use window::App;
