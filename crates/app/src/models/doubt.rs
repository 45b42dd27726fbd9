//! Finds settled labels that a model would not give.

use std::sync::Arc;

use clausa_corpus::Span;

use super::{Curriculum, Library};
use crate::{Error, Job};

pub(crate) struct Doubted {
    /// Counts the curriculum's entries.
    pub entry: usize,
    pub clause: Span,
    pub given: String,
    /// The model's own label, which may be the given one, and its probability.
    pub suggested: String,
    pub confidence: f64,
    /// By how much that exceeds the given label's.
    pub margin: f64,
    /// How unlikely the models find the given label. It tells apart labels that all have a low
    /// probability.
    pub surprise: f32,
    pub model: String,
}

/// Trains a policy on the curriculum, and has it judge every labelled clause: each review by the
/// weights of the fold that left it out, seeing the labels around a clause but never its own.
pub(crate) fn judge_labels(
    curriculum: &Curriculum,
    library: &Library,
    job: &Job,
) -> Result<Vec<Doubted>, Error> {
    let scheme = &curriculum.scheme;
    let samples = curriculum.read(library, curriculum.sight(library), job)?;
    let labeller = Arc::new(curriculum.train_labeller(library, &samples, job)?.0);
    let mut judged = Vec::new();
    for (entry, sample) in samples.iter().enumerate() {
        let (given, reading) = (sample.label_indices(scheme), &sample.reading);
        let suggestions = labeller.policy.prepare(&reading.features)?.suggest(&given, Some(&given));
        let reader = reading.impression.as_ref().filter(|_| curriculum.suits_starter());
        for (clause, (suggestion, given)) in suggestions.iter().zip(given).enumerate() {
            let Some(given) = given else { continue };
            let (chances, id) = (&suggestion.probabilities, &scheme.labels[given].id);
            let in_use =
                (0..chances.len()).filter(|&label| label == given || !scheme.labels[label].retired);
            let best = in_use.max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap_or(given);
            let by_reader = reader.and_then(|reader| {
                Some(reader.chances[clause][reader.labels.iter().position(|own| own == id)?])
            });
            judged.push(Doubted {
                entry,
                clause: reading.parse.clauses[clause],
                given: id.clone(),
                suggested: scheme.labels[best].id.clone(),
                confidence: super::advice::rounded(chances[best]),
                margin: f64::from(chances[best] - chances[given]),
                surprise: -(chances[given] * by_reader.unwrap_or(chances[given])).max(1e-12).ln(),
                model: labeller.id.clone(),
            });
        }
    }
    Ok(judged)
}
