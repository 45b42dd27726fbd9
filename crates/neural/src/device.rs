//! Where the tensors live.

use candle_core::Device;

use crate::{Error, Result};

/// A GPU needs a build with the `cuda` or `metal` feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceChoice {
    /// A GPU where one works, else the CPU.
    #[default]
    Auto,
    Cpu,
    Cuda,
    Metal,
}

impl DeviceChoice {
    /// Whether this build has the code for it.
    pub fn is_built(self) -> bool {
        match self {
            Self::Auto | Self::Cpu => true,
            Self::Cuda => cfg!(feature = "cuda"),
            Self::Metal => cfg!(feature = "metal"),
        }
    }

    pub(crate) fn open(self) -> Result<Device> {
        match self {
            Self::Auto => {
                Ok(Self::Cuda.open().or_else(|_| Self::Metal.open()).unwrap_or(Device::Cpu))
            }
            Self::Cpu => Ok(Device::Cpu),
            Self::Cuda => gpu("cuda", self.is_built(), Device::new_cuda),
            Self::Metal => gpu("metal", self.is_built(), Device::new_metal),
        }
    }
}

fn gpu(
    name: &'static str,
    built: bool,
    open: fn(usize) -> candle_core::Result<Device>,
) -> Result<Device> {
    if !built {
        let cause = format!("Clausa was built without its `{name}` feature");
        return Err(Error::Device { name, cause });
    }
    open(0).map_err(|cause| Error::Device { name, cause: cause.to_string() })
}
