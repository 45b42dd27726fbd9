//! The encoder, DPGNN and the reader. This is the only crate that uses candle and tokenizers, and its API
//! names neither.

mod batches;
pub mod bench;
mod device;
mod dpgnn;
mod dropout;
mod encoder;
mod error;
mod hub;
mod memory;
mod model_file;
mod optimiser;
pub mod reader;
mod threads;

pub use device::DeviceChoice;
pub use dpgnn::{Component, Dpgnn, Node, Pair, Probe, Settings, Shape, Trained, Tuning, Variant};
pub use encoder::{Encoder, Layer, Reading, Trace};
pub use error::{Error, Result};
pub use hub::{BASE_ENCODER, DEFAULT_ENCODER, Hub, download_encoder, find_encoder};
pub use memory::keep_freed_memory;
pub use threads::avoid_spinning_threads;
