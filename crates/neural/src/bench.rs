//! Checks and times a device on random weights, with nothing to download.

mod parity;
mod task;

use std::time::Instant;

use serde::Serialize;

pub use self::parity::{Parity, parity};
use self::task::Pairs;
use crate::encoder::Config;
use crate::{DeviceChoice, Encoder, Result, Settings};

/// The sizes of all-MiniLM-L6-v2 and of BERT-base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    Small,
    Base,
}

impl Size {
    fn config(self) -> Config {
        match self {
            Self::Small => Config::sized(6, 384, 12),
            Self::Base => Config::sized(12, 768, 12),
        }
    }
}

/// In pairs a second.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Speed {
    pub size: Size,
    pub scoring: f64,
    /// `None` on a CPU, where half precision is the slower.
    pub scoring_in_half: Option<f64>,
    /// Of every layer, as `pairs train` does.
    pub training: f64,
}

/// Scores `pairs` pairs and trains on as many, after a step to warm up. A GPU loads kernels for each
/// new size of batch, so there it is the better of two runs.
pub fn speed(device: DeviceChoice, size: Size, pairs: usize) -> Result<Speed> {
    let (task, encoder) = (Pairs::new(pairs), Encoder::random(size.config(), device)?);
    let settings = Settings { epochs: 1, ..Settings::fine_tuning(&encoder) };
    let dpgnn = Pairs::new(4).train(&encoder, &settings)?;
    let is_gpu = encoder.device_name() != "cpu";
    let rate = |work: &dyn Fn() -> Result<()>| {
        (0..=usize::from(is_gpu)).try_fold(0.0, |best: f64, _| {
            let start = Instant::now();
            work().map(|()| best.max(pairs as f64 / start.elapsed().as_secs_f64()))
        })
    };
    let scoring = |encoder: &Encoder| {
        dpgnn.score(encoder, &task.pairs()[..pairs.min(4)])?;
        rate(&|| dpgnn.score(encoder, &task.pairs()).map(drop))
    };
    Ok(Speed {
        size,
        scoring: scoring(&encoder)?,
        scoring_in_half: is_gpu.then(|| scoring(&encoder.halved()?)).transpose()?,
        training: rate(&|| task.train(&encoder, &settings).map(drop))?,
    })
}
