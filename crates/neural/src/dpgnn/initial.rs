//! A model before its first step.

use candle_core::{Result, Tensor};
use rand_chacha::ChaCha8Rng;

use super::training::Course;
use super::{Dpgnn, network};
use crate::Encoder;
use crate::encoder::{Transformer, Weights};
use crate::optimiser::Optimiser;

/// `transformer` has the plain weights of the layers to tune. The optimiser changes the model's weights in place.
pub(super) fn model(
    encoder: &Encoder,
    transformer: &Transformer,
    course @ &Course { classes, examples, start, settings, .. }: &Course,
    generator: &mut ChaCha8Rng,
) -> Result<(Dpgnn, Optimiser)> {
    let shape = start.map_or(settings.shape, |start| start.shape);
    let tuning = course.tuning();
    let caution = examples.len() as f64 / (examples.len() as f64 + settings.start_examples as f64);

    let (mut weights, mut optimiser) = (Weights::new(), Optimiser::default());
    let mut add = |name: String, fresh: &Tensor, rate: f64| {
        let (initial, rate) = match start.and_then(|start| start.weights.get(&name)) {
            Some(inherited) => (&inherited.to_device(&transformer.device)?, rate * caution),
            None => (fresh, rate),
        };
        let weight = optimiser.add(&name, initial, rate, settings.weight_decay)?;
        weights.insert(name, weight);
        Result::Ok(())
    };
    let head = network::plan(&shape, encoder.width(), classes);
    for plan in head.into_iter().chain(tuning.adapters(&transformer.config)) {
        let fresh = plan.draw(generator, &transformer.device)?;
        add(plan.name, &fresh, settings.learning_rate)?;
    }
    for (name, weight) in &transformer.weights {
        if tuning.trains(name, &transformer.config) {
            add(name.clone(), weight, settings.encoder_learning_rate)?;
        }
    }
    let encoder = encoder.fingerprint().to_owned();
    Ok((Dpgnn { classes: classes.to_vec(), shape, tuning, encoder, weights }, optimiser))
}
