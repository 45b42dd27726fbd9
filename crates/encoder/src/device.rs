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
