//! The one API under the window and the command line.
//!
//! [`App`] serves the window. The command line calls the functions beside it, which `App` calls too.

mod api;
mod encoders;
mod export;
mod home;
mod hub;
mod import;
mod lead;
mod predict;
mod project;
mod window;

pub use api::*;
pub use clausa_corpus::{Code, Error, Job, Progress};
pub use clausa_encoder::{DeviceChoice, Encoder, EncoderLoader, LIGHT_ENCODER, STANDARD_ENCODER};
pub use clausa_suggest::{Ablation, RoleReport, TrainReport, export_model, train};
pub use encoders::fetch_encoder;
pub use export::{Export, ExportOptions, ExportSummary, Selection, Splits, Whose};
pub use home::{Home, write_whole};
pub use hub::*;
pub use import::{ImportOptions, ImportSummary, import, read_each};
pub use lead::*;
pub use predict::Predictor;
pub use project::{create_project, read_scheme};
pub use window::App;
