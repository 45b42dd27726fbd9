//! Checks a device's results against the CPU's.

use std::panic::resume_unwind;

use serde::Serialize;

use super::Size;
use super::task::{Pairs, Review, train_reader};
use crate::encoder::Config;
use crate::reader::Reader;
use crate::{DeviceChoice, Dpgnn, Encoder, Result, Settings};

/// The greatest differences, in the reader and in DPGNN, from the CPU's fused path. On a CPU, they
/// are those of the plain path, which Metal takes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parity {
    pub device: &'static str,
    pub outputs: f32,
    pub gradients: f32,
    pub outputs_in_half: f32,
    /// Of a DPGNN that was trained there.
    pub outputs_after_training: f32,
    /// Of the window's three workers at once, from those of each alone.
    pub outputs_at_once: f32,
}

impl Parity {
    pub fn is_sound(&self) -> bool {
        self.outputs.max(self.gradients).max(self.outputs_at_once) <= 1e-4
            && self.outputs_in_half.max(self.outputs_after_training) <= 2e-2
    }
}

type Rows = Vec<Vec<f32>>;

pub fn parity(device: DeviceChoice) -> Result<Parity> {
    // A GPU chooses its kernels by the sizes, so it is checked at real ones.
    let is_cpu = crate::device::open(device)?.is_cpu();
    let config = if is_cpu { Config::sized(3, 48, 4) } else { Size::Base.config() };
    let cpu = &Encoder::random(config.clone(), DeviceChoice::Cpu)?;
    let other = Encoder::random(config, device)?;
    let other = &if is_cpu { other.unfused() } else { other };
    let (pairs, reviews) = (Pairs::new(8), [3, 5].map(Review::new));
    let examples = &reviews.each_ref().map(Review::example);
    // The two paths lay tokens out differently, and so would drop different ones.
    let settings = Settings { epochs: 2, dropout: 0.0, ..Settings::fine_tuning(cpu) };
    let (dpgnn, reader) = (pairs.train(cpu, &settings)?, train_reader(cpu, examples)?.to_bytes()?);

    let score = |dpgnn: &Dpgnn, encoder| dpgnn.score(encoder, &pairs.pairs());
    let outputs = |encoder| -> Result<Rows> {
        let read = read(&Reader::from_bytes(&reader, encoder)?, encoder, &reviews[1])?;
        Ok([read, score(&dpgnn, encoder)?].concat())
    };
    let gradients = |encoder| -> Result<Rows> {
        let own = Reader::from_bytes(&reader, encoder)?.gradients(encoder, examples)?;
        Ok(own
            .into_values()
            .chain(dpgnn.gradients(encoder, &pairs.examples())?.into_values())
            .collect())
    };
    let workers: [&(dyn Fn() -> Result<Rows> + Sync); 3] =
        [&|| outputs(other), &|| score(&pairs.train(other, &settings)?, other), &|| {
            read(&train_reader(other, examples)?, other, &reviews[0])
        }];
    let alone = workers.iter().map(|work| work()).collect::<Result<Vec<_>>>()?;
    let at_once = std::thread::scope(|scope| {
        let running = workers.map(|work| scope.spawn(work));
        running.map(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
    });
    let at_once = at_once.into_iter().collect::<Result<Vec<_>>>()?;
    let scores = score(&dpgnn, cpu)?;
    Ok(Parity {
        device: other.device_name(),
        outputs: distance(&outputs(cpu)?, &alone[0]),
        gradients: distance(&gradients(cpu)?, &gradients(other)?),
        outputs_in_half: distance(&scores, &score(&dpgnn, &other.halved()?)?),
        outputs_after_training: distance(&scores, &alone[1]),
        outputs_at_once: distance(&alone.concat(), &at_once.concat()),
    })
}

/// All the numbers that the reader gives.
fn read(reader: &Reader, encoder: &Encoder, review: &Review) -> Result<Rows> {
    let output = Reader::read(encoder, &[reader], review.passage())?.remove(0);
    let mut rows = [output.states, output.chances].concat();
    rows.extend(output.fields.into_iter().flat_map(|(_, chances)| chances));
    for mut targets in output.targets {
        targets.sort_by_key(|target| target.clause);
        for target in targets {
            let scores = vec![target.score, target.chance];
            rows.extend([scores, target.types, target.sway, target.dpgnn.unwrap_or_default()]);
        }
    }
    Ok(rows)
}

/// Anything that is not a number is infinitely far.
fn distance(left: &Rows, right: &Rows) -> f32 {
    let gaps = left.iter().flatten().zip(right.iter().flatten()).map(|(a, b)| (a - b).abs());
    gaps.map(|gap| if gap.is_nan() { f32::INFINITY } else { gap }).fold(0.0, f32::max)
}
