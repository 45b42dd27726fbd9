//! The encoder and DPGNN. This is the only crate that uses candle and tokenizers, and its API
//! names neither.

mod batches;
mod device;
mod dpgnn;
mod dropout;
mod encoder;
mod error;
mod hub;

pub use device::DeviceChoice;
pub use dpgnn::{Component, Dpgnn, Node, Pair, Probe, Settings, Shape, Trained, Tuning, Variant};
pub use encoder::{Encoder, Layer, Reading, Trace};
pub use error::{Error, Result};
pub use hub::{DEFAULT_ENCODER, Hub, download_encoder, find_encoder};
