//! What Clausa asks of an encoder, as traits and plain types, and the encoders that it knows.
//! `clausa-neural` implements the traits, so that no other crate depends on candle.

mod catalog;
mod device;
mod input;
mod reader;
mod traits;

pub use catalog::{CATALOG, CatalogEntry, LIGHT_ENCODER, STANDARD_ENCODER, full_encoder_name};
pub use device::DeviceChoice;
pub use input::{Component, Node, Pair, Passage};
pub use reader::{Field, ReaderDataset, ReaderExample, ReaderOutput, ReaderWeights, Target};
pub use traits::{Encoder, EncoderLoader, PairScorer, load_or_download};
