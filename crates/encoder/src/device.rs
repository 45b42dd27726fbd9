//! Where the neural models run.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A GPU needs a build with the `cuda` or `metal` feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DeviceChoice {
    /// A GPU where one works, else the CPU.
    #[default]
    Auto,
    Cpu,
    Cuda,
    Metal,
}

impl DeviceChoice {
    /// A warning, unless the device in use is the one that was chosen.
    pub fn fallback_warning(self, in_use: &str) -> Option<String> {
        let name = match self {
            Self::Auto | Self::Cpu => return None,
            Self::Cuda => "cuda",
            Self::Metal => "metal",
        };
        (name != in_use).then(|| format!("no {name} GPU can be used, so the models run on the CPU; it takes one that works, and a build of Clausa with the `{name}` feature"))
    }
}
