//! Where the tensors live.

use candle_core::Device;

use crate::{DeviceChoice, Error, Result};

/// Does `work` on a device, or on the CPU where that one is missing.
pub fn on_device<T>(device: DeviceChoice, work: impl Fn(DeviceChoice) -> Result<T>) -> Result<T> {
    match work(device) {
        Err(Error::Device { .. }) => work(DeviceChoice::Cpu),
        outcome => outcome,
    }
}

/// Whether this build has the code for it.
pub(crate) fn is_built(choice: DeviceChoice) -> bool {
    match choice {
        DeviceChoice::Auto | DeviceChoice::Cpu => true,
        DeviceChoice::Cuda => cfg!(feature = "cuda"),
        DeviceChoice::Metal => cfg!(feature = "metal"),
    }
}

pub(crate) fn open(choice: DeviceChoice) -> Result<Device> {
    let (name, opened) = match choice {
        DeviceChoice::Auto => {
            let gpu = open(DeviceChoice::Cuda).or_else(|_| open(DeviceChoice::Metal));
            return Ok(gpu.unwrap_or(Device::Cpu));
        }
        DeviceChoice::Cpu => return Ok(Device::Cpu),
        DeviceChoice::Cuda => ("cuda", Device::new_cuda(0)),
        DeviceChoice::Metal => ("metal", Device::new_metal(0)),
    };
    let unbuilt = format!("Clausa was built without its `{name}` feature");
    opened.map_err(|cause| Error::Device {
        name,
        cause: if is_built(choice) { cause.to_string() } else { unbuilt },
    })
}
