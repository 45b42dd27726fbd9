//! The training loop.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use candle_core::Tensor;
use clausa_corpus::score::Classes;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::graph::Graph;
use super::model::Model;
use super::optimiser::Optimiser;
use super::states::States;
use super::{Dpgnn, Pair, Settings, network, storage};
use crate::dropout::Dropout;
use crate::encoder::Weights;
use crate::error::Fallible;
use crate::{Encoder, Error, Result, batches};

/// Batches are cut from this many batches' worth of shuffled pairs, sorted by length.
const POOL: usize = 16;
/// Added to each class's count before it is weighed, since a handful says little of frequencies.
const SMOOTHING: f32 = 10.0;
/// The most tokens that go through the head at once.
const HEAD_TOKENS: usize = 2048;
/// Roughly what an epoch of the head costs, and one of a tuned layer, in frozen layers. These
/// only make the progress even.
const HEAD_COST: f32 = 0.6;
const TUNED_COST: f32 = 5.0;

pub(super) fn train(
    encoder: &Encoder,
    classes: &[String],
    examples: &[(Pair, usize)],
    dev: &[(Pair, usize)],
    start: Option<&Dpgnn>,
    settings: &Settings,
    progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
) -> Fallible<Dpgnn> {
    let labels: Vec<usize> = examples.iter().chain(dev).map(|&(_, class)| class).collect();
    check(classes, examples.len(), &labels, settings).map_err(Error::Training)?;
    let mut report = |share: f32| match progress(share) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(()) => Err(Error::Cancelled),
    };
    let mut generator = ChaCha8Rng::seed_from_u64(settings.seed);
    let (dpgnn, optimiser) =
        prepare(encoder, classes, examples.len(), start, settings, &mut generator)?;

    let mut graphs = Vec::with_capacity(labels.len());
    for &(pair, _) in examples.iter().chain(dev) {
        if graphs.len().is_multiple_of(256) {
            report(0.0)?;
        }
        graphs.push(Graph::new(encoder, &dpgnn.shape, pair)?);
    }
    let transformer = &encoder.transformer;
    let frozen = dpgnn.tuning.frozen_layers(&transformer.config);
    let tuned = transformer.config.layers - frozen;
    let epochs_cost = settings.epochs as f32 * (HEAD_COST + TUNED_COST * tuned as f32);
    let encoding = frozen as f32 / (frozen as f32 + epochs_cost);
    let states =
        States::compute(transformer, &graphs, frozen, settings.cache_bytes, &mut |share| {
            report(share * encoding)
        })?;

    let mut run = Run {
        encoder,
        dpgnn: &dpgnn,
        graphs: &graphs,
        labels: &labels,
        states,
        class_weights: class_weights(classes.len(), &labels[..examples.len()], settings.balance),
        tokens: match tuned {
            0 => HEAD_TOKENS,
            _ => {
                transformer.batch_tokens() * transformer.config.layers
                    / (tuned * TUNED_COST as usize)
            }
        },
        optimiser,
        dropout: Dropout::new(settings.dropout, generator.random()),
    };
    let dev: Vec<usize> = (examples.len()..labels.len()).collect();
    let (mut best, mut best_score, mut improved_at) = (None, -1.0, 0);
    for epoch in 0..settings.epochs {
        let batches =
            shuffled_batches(&graphs[..examples.len()], settings.batch_size, &mut generator);
        let elapsed =
            |steps: f64| (epoch as f64 + steps / batches.len() as f64) / settings.epochs as f64;
        let share = |steps| (encoding + (1.0 - encoding) * elapsed(steps as f64) as f32).min(1.0);
        for (step, batch) in batches.iter().enumerate() {
            run.learn(batch, elapsed(step as f64 + 0.5), &mut || report(share(step)))?;
        }
        if dev.is_empty() {
            continue;
        }
        let score = run.macro_f1(&dev, &mut || report(share(batches.len())))?;
        if score > best_score {
            (best_score, improved_at) = (score, epoch);
        }
        // A tie goes to the later epoch, but does not renew the patience.
        if score == best_score {
            best = Some(snapshot(&dpgnn)?);
        }
        if epoch - improved_at >= settings.patience.max(1) {
            break;
        }
    }
    report(1.0)?;
    best.map_or_else(|| snapshot(&dpgnn), Ok)
}

fn check(
    classes: &[String],
    examples: usize,
    labels: &[usize],
    settings: &Settings,
) -> Result<(), String> {
    settings.check()?;
    check_classes(classes)?;
    if examples == 0 {
        return Err("there are no examples; link some clauses first".into());
    }
    match labels.iter().find(|&&class| class >= classes.len()) {
        Some(class) => Err(format!(
            "an example has class {class}, but there are {}, counted from 0",
            classes.len()
        )),
        None => Ok(()),
    }
}

pub(super) fn check_classes(classes: &[String]) -> Result<(), &'static str> {
    let distinct: BTreeSet<_> = classes.iter().collect();
    let sound = classes.len() >= 2 && distinct.len() == classes.len();
    sound.then_some(()).ok_or("it needs two classes or more, each with its own name")
}

/// The model before its first step, with weights that the optimiser changes in place.
fn prepare(
    encoder: &Encoder,
    classes: &[String],
    examples: usize,
    start: Option<&Dpgnn>,
    settings: &Settings,
    generator: &mut ChaCha8Rng,
) -> Fallible<(Dpgnn, Optimiser)> {
    let transformer = &encoder.transformer;
    let shape = start.map_or(settings.shape, |start| start.shape);
    // A head that was trained over tuned layers does not work without them.
    let tuning = start.map_or(settings.tuning, |start| start.tuning.max(settings.tuning));
    let caution = examples as f64 / (examples as f64 + settings.start_examples as f64);

    let (mut weights, mut optimiser) = (Weights::new(), Optimiser::default());
    let mut add = |name: String, fresh: &Tensor, rate: f64| {
        let (initial, rate) = match start.and_then(|start| start.weights.get(&name)) {
            Some(inherited) => (&inherited.to_device(&transformer.device)?, rate * caution),
            None => (fresh, rate),
        };
        weights.insert(name, optimiser.add(initial, rate, settings.weight_decay)?);
        candle_core::Result::Ok(())
    };
    for plan in network::plan(&shape, encoder.width(), classes) {
        let count = plan.dims.iter().product();
        let draws = (0..count).map(|_| plan.bound * generator.random_range(-1f32..1.0)).collect();
        add(
            plan.name,
            &Tensor::from_vec(draws, plan.dims, &transformer.device)?,
            settings.learning_rate,
        )?;
    }
    for (name, weight) in &transformer.weights {
        if tuning.trains(name, &transformer.config) {
            add(name.clone(), weight, settings.encoder_learning_rate)?;
        }
    }
    let encoder = encoder.fingerprint().to_owned();
    Ok((Dpgnn { classes: classes.to_vec(), shape, tuning, encoder, weights }, optimiser))
}

/// A copy that further steps leave alone.
fn snapshot(dpgnn: &Dpgnn) -> Fallible<Dpgnn> {
    let mut copy = dpgnn.clone();
    for weight in copy.weights.values_mut() {
        *weight = weight.detach().copy()?;
        if !storage::is_finite(weight) {
            return Err(diverged().into());
        }
    }
    Ok(copy)
}

fn diverged() -> Error {
    Error::Training("the weights grew without bound; lower the learning rate".into())
}

/// Scaled so that the mean example weighs 1.
fn class_weights(classes: usize, labels: &[usize], balance: f32) -> Vec<f32> {
    let count = |class| labels.iter().filter(|&&label| label == class).count() as f32;
    let weights: Vec<f32> =
        (0..classes).map(|class| (count(class) + SMOOTHING).powf(-balance)).collect();
    let mean = labels.iter().map(|&label| weights[label]).sum::<f32>() / labels.len() as f32;
    weights.iter().map(|weight| weight / mean).collect()
}

fn shuffled_batches(graphs: &[Graph], size: usize, generator: &mut ChaCha8Rng) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..graphs.len()).collect();
    order.shuffle(generator);
    for pool in order.chunks_mut(size.saturating_mul(POOL)) {
        pool.sort_by_key(|&index| graphs[index].len());
    }
    let mut batches: Vec<Vec<usize>> = order.chunks(size).map(<[usize]>::to_vec).collect();
    batches.shuffle(generator);
    batches
}

/// What one run of training works on. Pairs are numbered: the examples, and then the dev pairs.
struct Run<'a> {
    encoder: &'a Encoder,
    dpgnn: &'a Dpgnn,
    graphs: &'a [Graph],
    labels: &'a [usize],
    states: States<'a>,
    class_weights: Vec<f32>,
    /// The most tokens in one pass, which bounds the memory and the time between reports.
    tokens: usize,
    optimiser: Optimiser,
    dropout: Dropout,
}

impl Run<'_> {
    /// One step down the weighted cross-entropy (equation 10).
    fn learn(
        &mut self,
        batch: &[usize],
        elapsed: f64,
        report: &mut dyn FnMut() -> Result<()>,
    ) -> Fallible<()> {
        let model = Model::new(self.dpgnn, self.encoder);
        for pass in self.passes(batch) {
            report()?;
            let graphs: Vec<_> = pass.iter().map(|&index| &self.graphs[index]).collect();
            let logits = model.logits(&graphs, self.states.stack(&pass)?, &mut self.dropout)?;
            let classes = self.class_weights.len();
            let mut targets = vec![0f32; pass.len() * classes];
            for (row, &index) in targets.chunks_mut(classes).zip(&pass) {
                let class = self.labels[index];
                row[class] = -self.class_weights[class] / batch.len() as f32;
            }
            let targets = Tensor::from_vec(targets, logits.shape(), logits.device())?;
            let loss = (candle_nn::ops::log_softmax(&logits, 1)? * targets)?.sum_all()?;
            self.optimiser.accumulate(&loss)?;
        }
        if self.optimiser.step(elapsed)?.is_finite() { Ok(()) } else { Err(diverged().into()) }
    }

    fn macro_f1(&self, pairs: &[usize], report: &mut dyn FnMut() -> Result<()>) -> Fallible<f64> {
        let dpgnn = self.dpgnn.detached(&self.encoder.transformer.device)?;
        let model = Model::new(&dpgnn, self.encoder);
        let mut tally = Classes::default();
        for pass in self.passes(pairs) {
            report()?;
            let graphs: Vec<_> = pass.iter().map(|&index| &self.graphs[index]).collect();
            let logits = model.logits(&graphs, self.states.stack(&pass)?, &mut Dropout::off())?;
            for (index, best) in pass.into_iter().zip(logits.argmax(1)?.to_vec1::<u32>()?) {
                tally.add(&dpgnn.classes[self.labels[index]], Some(&dpgnn.classes[best as usize]));
            }
        }
        Ok(tally.macro_f1().unwrap_or(0.0))
    }

    fn passes(&self, pairs: &[usize]) -> Vec<Vec<usize>> {
        let passes =
            batches::by_length(pairs.iter().map(|&pair| self.graphs[pair].len()), self.tokens);
        passes.iter().map(|pass| pass.iter().map(|&at| pairs[at]).collect()).collect()
    }
}
