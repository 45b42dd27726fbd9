//! Finds settled labels that a model would not give.

use std::sync::Arc;

use clausa_corpus::{Error, Job, Span};

use crate::registry::ModelRegistry;
use crate::training::set::TrainingSet;

pub struct JudgedLabel {
    /// Its review's place in the training set.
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

/// Trains a policy on the training set, and has it judge every labelled clause: each review by the
/// weights of the fold that left it out, seeing the labels around a clause but never its own.
pub fn judge_labels(
    training_set: &TrainingSet,
    registry: &ModelRegistry,
    job: &Job,
) -> Result<Vec<JudgedLabel>, Error> {
    let scheme = &training_set.scheme;
    let samples = training_set.samples(registry, job)?;
    let labeller = Arc::new(training_set.train_labeller(registry, &samples, job)?.0);
    let mut judged = Vec::new();
    for (entry, sample) in samples.iter().enumerate() {
        let (given, analysis) = (sample.label_indices(scheme), &sample.analysis);
        let suggestions =
            labeller.policy.prepare(&analysis.features)?.suggest(&given, Some(&given));
        let reader = analysis.reader_output.as_ref().filter(|_| training_set.suits_starter());
        for (clause, (suggestion, given)) in suggestions.iter().zip(given).enumerate() {
            let Some(given) = given else { continue };
            let (chances, id) = (&suggestion.probabilities, &scheme.labels[given].id);
            let in_use =
                (0..chances.len()).filter(|&label| label == given || !scheme.labels[label].retired);
            let best = in_use.max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap_or(given);
            let by_reader = reader.and_then(|reader| {
                Some(reader.chances[clause][reader.labels.iter().position(|own| own == id)?])
            });
            judged.push(JudgedLabel {
                entry,
                clause: analysis.clauses[clause],
                given: id.clone(),
                suggested: scheme.labels[best].id.clone(),
                confidence: crate::decode::rounded(chances[best]),
                margin: f64::from(chances[best] - chances[given]),
                surprise: -(chances[given] * by_reader.unwrap_or(chances[given])).max(1e-12).ln(),
                model: labeller.id.clone(),
            });
        }
    }
    Ok(judged)
}
