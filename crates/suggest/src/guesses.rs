//! A reader's output, as the guesses that LSPI starts from.

use std::sync::LazyLock;

use clausa_corpus::Scheme;
use clausa_encoder::{ReaderOutput, Target};
use clausa_lspi::{Guesses, Sway};

use crate::starters::Blend;

/// No label is ruled out by its links alone.
const LEAST_FIT: f32 = 1e-3;

static HOTEL: LazyLock<Scheme> = LazyLock::new(Scheme::hotel);

/// The label head's probabilities, raised to `power`.
pub fn of_reader(output: &ReaderOutput, power: f32) -> Guesses {
    let raised = |chances: &Vec<f32>| normalised(chances.iter().map(|chance| chance.powf(power)));
    let sways = |targets: &Vec<Target>| {
        let swaying = targets.iter().filter(|target| !target.sway.is_empty());
        swaying.map(|target| Sway { from: target.clause, shifts: target.sway.clone() }).collect()
    };
    Guesses {
        labels: output.labels.clone(),
        chances: output.chances.iter().map(raised).collect(),
        sways: output.targets.iter().map(sways).collect(),
    }
}

/// The starter's labels and links are judged together: a clause that seems to point at a claim is
/// likelier to be a premise.
pub fn of_starter(output: &ReaderOutput, blend: Blend) -> Guesses {
    let (mut guesses, ids) = (of_reader(output, blend.starter_power), &output.labels);
    let allowed = |source: &String| ids.iter().map(|id| HOTEL.may_link(source, id)).collect();
    let allowed: Vec<Vec<bool>> = ids.iter().map(allowed).collect();
    for (chances, targets) in guesses.chances.iter_mut().zip(&output.targets) {
        let no_link = (1.0 - targets.iter().map(|target| target.chance).sum::<f32>()).max(0.0);
        let weighed = ids.iter().zip(&allowed).zip(&*chances).map(|((id, allowed), chance)| {
            let fitting = |target: &Target| {
                let labels = output.chances[target.clause].iter().zip(allowed);
                target.chance * labels.map(|(chance, &fits)| chance * f32::from(fits)).sum::<f32>()
            };
            let may_decline = !HOTEL.label(id).is_some_and(|label| label.needs_link);
            let fit = targets.iter().map(fitting).sum::<f32>() + no_link * f32::from(may_decline);
            chance * (fit + LEAST_FIT).powf(blend.link_power)
        });
        *chances = normalised(weighed);
    }
    guesses
}

pub fn normalised(weights: impl Iterator<Item = f32>) -> Vec<f32> {
    let weights: Vec<f32> = weights.collect();
    let sum = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.into_iter().map(|weight| weight / sum).collect()
}
