//! What can be chosen about the models.

use clausa_encoder::DeviceChoice;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Which review follows the one that is finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Listed,
    /// The models' least sure and least familiar first, with a random share kept apart.
    Informative,
}

/// What can be chosen about the models. It comes at once.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ModelChoices {
    /// The name of the encoder in use.
    pub encoder: String,
    /// Those that have starter models.
    pub encoders: Vec<EncoderOffer>,
    pub device: DeviceChoice,
    /// Those that this build can use.
    pub devices: Vec<DeviceChoice>,
    pub order: Order,
    pub type_l: usize,
    pub type_c: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct EncoderOffer {
    pub name: String,
    pub title: String,
    /// Whom it suits, in a sentence.
    pub summary: String,
    pub download_megabytes: u32,
}
