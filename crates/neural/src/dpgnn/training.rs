//! The training loop.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;

use candle_core::Tensor;
use clausa_corpus::score::Classes;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

use super::checkpoint::{Checkpoint, TrainingState};
use super::graph::Graph;
use super::model::{Model, cross_entropy};
use super::states::States;
use super::{Dpgnn, Pair, Settings, Trained, network};
use crate::dropout::Dropout;
use crate::encoder::{Transformer, Weights};
use crate::error::Fallible;
use crate::optimiser::Optimiser;
use crate::{Encoder, Error, Result, batches, model_file};

/// Batches are cut from this many batches' worth of shuffled pairs, sorted by length.
const POOL: usize = 16;
/// Added to each class's count before it is weighed, since a handful says little of frequencies.
const SMOOTHING: f32 = 10.0;
/// The most tokens that go through the head at once.
const HEAD_TOKENS: usize = 2048;
/// How many of the encoder's batches one pass may hold, when every layer is tuned. Each pass writes
/// a gradient of every weight, so a step should seldom need two.
const PASS_BATCHES: usize = 6;
/// Roughly what an epoch of the head costs, and one of a tuned layer, in frozen layers. These
/// only make the progress even.
const HEAD_COST: f32 = 0.6;
const TUNED_COST: f32 = 3.5;

/// What is to be learned, and how.
pub(super) struct TrainingTask<'a> {
    pub classes: &'a [String],
    pub examples: &'a [(Pair<'a>, usize)],
    pub dev: &'a [(Pair<'a>, usize)],
    pub settings: &'a Settings,
}

impl TrainingTask<'_> {
    fn digest(&self, encoder: &Encoder) -> String {
        let mut digest = Sha256::new();
        let settings = serde_json::to_string(self.settings).unwrap_or_default();
        let sizes = (self.examples.len(), self.dev.len());
        digest.update(format!("{} {settings} {:?} {sizes:?}", encoder.fingerprint(), self.classes));
        for (pair, class) in self.examples.iter().chain(self.dev) {
            digest.update(format!("{:?} {:?} {class}", pair.source.text, pair.target.text));
        }
        format!("{:x}", digest.finalize())
    }
}

pub(super) fn train(
    encoder: &Encoder,
    task: &TrainingTask,
    checkpoint: Option<&Path>,
    progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
) -> Fallible<Trained> {
    let TrainingTask { classes, examples, dev, settings } = *task;
    let labels: Vec<usize> = examples.iter().chain(dev).map(|&(_, class)| class).collect();
    check(classes, examples.len(), &labels, settings).map_err(Error::Training)?;
    let mut report = |share: f32| match progress(share) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(()) => Err(Error::Cancelled),
    };
    let frozen = settings.tuning.frozen_layers(&encoder.transformer.config);
    let transformer = &encoder.transformer.unpacked(frozen..encoder.depth())?;
    let mut generator = ChaCha8Rng::seed_from_u64(settings.seed);
    let (dpgnn, mut optimiser) = initial_model(encoder, transformer, task, &mut generator)?;
    let checkpoint = checkpoint.map(|path| Checkpoint::new(path, task.digest(encoder)));
    let state = match &checkpoint {
        Some(checkpoint) => checkpoint.load(&mut optimiser, &transformer.device)?,
        None => None,
    };
    let (resumed, state) = (state.is_some(), state.unwrap_or_default());

    let mut graphs = Vec::with_capacity(labels.len());
    let pairs: Vec<_> = examples.iter().chain(dev).map(|&(pair, _)| pair).collect();
    for part in pairs.chunks(256) {
        report(0.0)?;
        graphs.extend(Graph::of_each(encoder, &dpgnn.shape, part)?);
    }
    let tuned = transformer.config.layers - frozen;
    let epochs_cost = settings.epochs as f32 * (HEAD_COST + TUNED_COST * tuned as f32);
    let encoding = frozen as f32 / (frozen as f32 + epochs_cost);
    let states =
        States::compute(transformer, &graphs, frozen, settings.cache_bytes, &mut |share| {
            report(share * encoding)
        })?;

    let layer_tokens = transformer.batch_tokens() * transformer.config.layers;
    let tokens = (PASS_BATCHES * layer_tokens).checked_div(tuned);
    let mut run = Run {
        transformer,
        task,
        dpgnn: &dpgnn,
        graphs: &graphs,
        labels: &labels,
        states,
        class_weights: class_weights(classes.len(), &labels[..examples.len()], settings.balance),
        tokens: tokens.unwrap_or(usize::MAX).min(transformer.batch_tokens().max(HEAD_TOKENS)),
        optimiser,
        dropout: Dropout::new(settings.dropout, generator.random()),
        state,
        checkpoint,
    };
    let report_epochs = &mut |share: f32| report((encoding + (1.0 - encoding) * share).min(1.0));
    let outcome = run.epochs(&mut generator, report_epochs).map_err(Error::from);
    let outcome = outcome.and_then(|()| report(1.0));
    if matches!(outcome, Err(Error::Cancelled)) {
        run.save()?;
    }
    outcome?;
    let TrainingState { dev_scores, best, .. } = run.state;
    let weights = if best.is_empty() { snapshot(&dpgnn.weights)? } else { best };
    Ok(Trained { dpgnn: Dpgnn { weights, ..dpgnn.clone() }, dev_scores, resumed })
}

/// A model before its first step. `transformer` has the plain weights of the layers to tune.
/// The optimiser changes the model's weights in place.
fn initial_model(
    encoder: &Encoder,
    transformer: &Transformer,
    &TrainingTask { classes, settings, .. }: &TrainingTask,
    generator: &mut ChaCha8Rng,
) -> Fallible<(Dpgnn, Optimiser)> {
    let Settings { shape, tuning, .. } = *settings;
    let (mut weights, mut optimiser) = (Weights::new(), Optimiser::new(transformer.path));
    let mut add = |name: String, initial: &Tensor, rate: f64| {
        let weight = optimiser.add(&name, initial, rate, settings.weight_decay)?;
        weights.insert(name, weight);
        Fallible::Ok(())
    };
    let head = network::plan(&shape, encoder.width(), classes);
    for plan in head.into_iter().chain(tuning.adapters(&transformer.config)) {
        let fresh = plan.draw(generator, &transformer.device)?;
        let rate = settings.rate_of(&plan, encoder);
        add(plan.name, &fresh, rate)?;
    }
    for (name, weight) in &transformer.weights {
        if tuning.trains(name, &transformer.config) {
            add(name.clone(), weight, settings.encoder_learning_rate)?;
        }
    }
    let encoder = encoder.fingerprint().to_owned();
    Ok((Dpgnn { classes: classes.to_vec(), shape, tuning, encoder, weights }, optimiser))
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

/// A copy that further steps leave alone.
fn snapshot(weights: &Weights) -> Fallible<Weights> {
    let mut copy = weights.clone();
    for weight in copy.values_mut() {
        // On Metal, `copy` shares the buffer.
        *weight = weight.detach().force_contiguous()?;
        if !model_file::is_finite(weight) {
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

/// How many epochs have passed since the dev score last rose. A tie does not renew the patience.
fn epochs_without_gain(scores: &[f64]) -> usize {
    let best = scores.iter().copied().fold(0.0, f64::max);
    scores.iter().position(|&score| score == best).map_or(0, |at| scores.len() - 1 - at)
}

/// What one run of training works on. Pairs are numbered: the examples, and then the dev pairs.
struct Run<'a> {
    transformer: &'a Transformer,
    task: &'a TrainingTask<'a>,
    dpgnn: &'a Dpgnn,
    graphs: &'a [Graph],
    labels: &'a [usize],
    states: States<'a>,
    class_weights: Vec<f32>,
    /// The most tokens in one pass, which bounds the memory and the time between reports.
    tokens: usize,
    optimiser: Optimiser,
    dropout: Dropout,
    state: TrainingState,
    checkpoint: Option<Checkpoint<'a>>,
}

impl Run<'_> {
    /// Goes on from where it stands. `report` gets the share of the epochs that is done.
    fn epochs(
        &mut self,
        generator: &mut ChaCha8Rng,
        report: &mut dyn FnMut(f32) -> Result<()>,
    ) -> Fallible<()> {
        let (settings, examples) = (self.task.settings, self.task.examples.len());
        let dev: Vec<usize> = (examples..self.labels.len()).collect();
        self.dropout.seek(self.state.dropout);
        for epoch in 0..settings.epochs {
            if epochs_without_gain(&self.state.dev_scores) >= settings.patience.max(1) {
                break;
            }
            // Drawn for finished epochs too, so that a resumed run has the same order.
            let batches =
                shuffled_batches(&self.graphs[..examples], settings.batch_size, generator);
            if epoch < self.state.epoch {
                continue;
            }
            let elapsed =
                |steps: f64| (epoch as f64 + steps / batches.len() as f64) / settings.epochs as f64;
            while let Some(batch) = batches.get(self.state.batch) {
                let step = self.state.batch as f64;
                self.learn(batch, elapsed(step + 0.5), &mut || report(elapsed(step) as f32))?;
                self.state.batch += 1;
                self.state.dropout = self.dropout.position();
                if self.checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
                    self.save()?;
                }
            }
            if !dev.is_empty() {
                let share = elapsed(batches.len() as f64) as f32;
                let score = self.macro_f1(&dev, &mut || report(share))?;
                // A tie goes to the later epoch.
                if self.state.dev_scores.iter().all(|&earlier| earlier <= score) {
                    self.state.best = snapshot(&self.dpgnn.weights)?;
                }
                self.state.dev_scores.push(score);
            }
            (self.state.epoch, self.state.batch) = (epoch + 1, 0);
        }
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        checkpoint.save(&self.optimiser, &self.state)
    }

    /// One step down the weighted cross-entropy (equation 10).
    fn learn(
        &mut self,
        batch: &[usize],
        elapsed: f64,
        report: &mut dyn FnMut() -> Result<()>,
    ) -> Fallible<()> {
        let model = Model::new(self.dpgnn, self.transformer);
        for pass in self.passes(batch) {
            report()?;
            batches::shrinking(&pass, &mut |pass| {
                let graphs: Vec<_> = pass.iter().map(|&index| &self.graphs[index]).collect();
                let logits = model.logits(&graphs, self.states.stack(pass)?, &mut self.dropout)?;
                let classes = pass.iter().map(|&index| self.labels[index]);
                let weighed =
                    classes.map(|class| (class, self.class_weights[class] / batch.len() as f32));
                Fallible::Ok(self.optimiser.accumulate(&cross_entropy(&logits, weighed)?)?)
            })?;
        }
        if self.optimiser.step(elapsed)?.is_finite() { Ok(()) } else { Err(diverged().into()) }
    }

    fn macro_f1(&self, pairs: &[usize], report: &mut dyn FnMut() -> Result<()>) -> Fallible<f64> {
        let dpgnn = self.dpgnn.detached(&self.transformer.device)?;
        let model = Model::new(&dpgnn, self.transformer);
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
