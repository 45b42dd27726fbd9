//! Checks a device against the CPU, and times DPGNN on it.

use clausa_corpus::{Code, Error, Job};
use clausa_neural::DeviceChoice;
use clausa_neural::bench::{self, Size};
pub use clausa_neural::bench::{Parity, Speed};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Benchmark {
    pub parity: Parity,
    pub speeds: Vec<Speed>,
}

/// Fails if the device can't be used, or its results are not the CPU's.
pub fn benchmark(
    device: DeviceChoice,
    pairs: Option<usize>,
    job: &Job,
) -> Result<Benchmark, Error> {
    job.report("Checking against the CPU", None)?;
    let parity = bench::parity(device)?;
    if !parity.is_sound() {
        return Err(Error::new(
            Code::Model,
            format!(
                "this device's results are not the CPU's ({parity:?}); use --device cpu, and report it"
            ),
        ));
    }
    let pairs = pairs.unwrap_or(if parity.device == "cpu" { 64 } else { 4096 });
    let mut speeds = Vec::new();
    for size in [Size::Small, Size::Base].into_iter().filter(|_| pairs > 0) {
        job.report("Timing", None)?;
        speeds.push(bench::speed(device, size, pairs)?);
    }
    Ok(Benchmark { parity, speeds })
}
