//! Checks and times a device on random weights, with nothing to download.

use std::ops::ControlFlow;
use std::time::Instant;

use clausa_corpus::Span;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::encoder::{Config, WORDS};
use crate::{Component, DeviceChoice, Dpgnn, Encoder, Node, Pair, Result, Settings};

/// The sizes of all-MiniLM-L6-v2 and of BERT-base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    Small,
    Base,
}

/// The greatest differences from the CPU's fused path. On a CPU, they are those of the path that a
/// GPU takes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parity {
    pub device: &'static str,
    pub outputs: f32,
    pub gradients: f32,
    pub outputs_in_half: f32,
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

impl Parity {
    pub fn is_sound(&self) -> bool {
        self.outputs.max(self.gradients) <= 1e-4 && self.outputs_in_half <= 2e-2
    }
}

/// Invented pairs, with 8 to 24 words a clause.
struct Task(Vec<(Component, Component)>);

impl Task {
    fn new(pairs: usize) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(0);
        let mut component = || {
            let count = generator.random_range(8..=24);
            let words = (0..count).map(|_| format!("w{:03}", generator.random_range(0..WORDS)));
            let node = |at: usize| Node {
                span: Span::new(5 * at, 5 * at + 4),
                head: at.checked_sub(1).map(|before| before / 2),
            };
            Component {
                text: words.collect::<Vec<_>>().join(" "),
                words: (0..count).map(node).collect(),
            }
        };
        Self((0..pairs).map(|_| (component(), component())).collect())
    }

    fn pairs(&self) -> Vec<Pair<'_>> {
        self.0.iter().map(|(source, target)| Pair { source, target }).collect()
    }

    fn examples(&self) -> Vec<(Pair<'_>, usize)> {
        self.pairs().into_iter().zip([0, 1].into_iter().cycle()).collect()
    }

    fn train(&self, encoder: &Encoder) -> Result<Dpgnn> {
        let (classes, settings) = (
            ["a", "b"].map(String::from),
            Settings { epochs: 1, ..Settings::fine_tuning(encoder) },
        );
        let go_on = &mut |_| ControlFlow::Continue(());
        Dpgnn::train(encoder, &classes, &self.examples(), &[], None, &settings, go_on)
            .map(|done| done.dpgnn)
    }
}

pub fn parity(device: DeviceChoice) -> Result<Parity> {
    let config = Config::sized(3, 48, 4);
    let (task, cpu) = (Task::new(8), Encoder::random(config.clone(), DeviceChoice::Cpu)?);
    let other = Encoder::random(config, device)?.unfused();
    let dpgnn = task.train(&cpu)?;
    let scores = |encoder: &Encoder| dpgnn.score(encoder, &task.pairs());
    let gradients = |encoder: &Encoder| {
        Ok::<_, crate::Error>(dpgnn.gradients(encoder, &task.examples())?.into_values().collect())
    };
    let expected = scores(&cpu)?;
    Ok(Parity {
        device: other.device_name(),
        outputs: distance(expected.clone(), scores(&other)?),
        gradients: distance(gradients(&cpu)?, gradients(&other)?),
        outputs_in_half: distance(expected, scores(&other.halved()?)?),
    })
}

/// Scores `pairs` pairs and trains on as many, after a step to warm up.
pub fn speed(device: DeviceChoice, size: Size, pairs: usize) -> Result<Speed> {
    let config = match size {
        Size::Small => Config::sized(6, 384, 12),
        Size::Base => Config::sized(12, 768, 12),
    };
    let (task, encoder) = (Task::new(pairs), Encoder::random(config, device)?);
    let dpgnn = Task::new(4).train(&encoder)?;
    let rate = |work: &dyn Fn() -> Result<()>| {
        let start = Instant::now();
        work().map(|()| pairs as f64 / start.elapsed().as_secs_f64())
    };
    let scoring = |encoder: &Encoder| rate(&|| dpgnn.score(encoder, &task.pairs()).map(drop));
    Ok(Speed {
        size,
        scoring: scoring(&encoder)?,
        scoring_in_half: (encoder.device_name() != "cpu")
            .then(|| scoring(&encoder.halved()?))
            .transpose()?,
        training: rate(&|| task.train(&encoder).map(drop))?,
    })
}

/// Anything that is not a number is infinitely far.
fn distance(left: Vec<Vec<f32>>, right: Vec<Vec<f32>>) -> f32 {
    let gaps = left.iter().flatten().zip(right.iter().flatten()).map(|(a, b)| (a - b).abs());
    gaps.map(|gap| if gap.is_nan() { f32::INFINITY } else { gap }).fold(0.0, f32::max)
}
