//! The figures of the model page.

use std::sync::Arc;

use clausa_corpus::score::Classes;
use clausa_corpus::{Error, Job};
use serde::Serialize;
use ts_rs::TS;

use super::set::{Acceptance, TrainingSet, count_reviews, is_held_out, validation_samples};
use super::validation::validate;
use crate::registry::ModelRegistry;

/// The curve's points are this many reviews, then twice as many, and so on.
const FIRST_POINT: usize = 5;

/// How the models do. In a packet it rests on its annotator's own work.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ModelReport {
    /// The scores are on these. With none, `curve` and `by_label` are empty.
    pub held_out_reviews: usize,
    /// The label model after more and more of the other reviews; 0 is the starter.
    pub curve: Vec<CurvePoint>,
    /// For the model of the curve's last point.
    pub by_label: Vec<LabelScore>,
    pub acceptance: Acceptance,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct CurvePoint {
    pub reviews: usize,
    pub accuracy: f64,
    pub macro_f1: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LabelScore {
    pub label: String,
    pub clauses: usize,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
}

/// Trains a label model on more and more of the reviews, and scores each on the held-out ones.
pub fn model_report(
    training_set: &TrainingSet,
    registry: &ModelRegistry,
    job: &Job,
) -> Result<ModelReport, Error> {
    let scheme = &training_set.scheme;
    let samples = training_set.samples(registry, job)?;
    let acceptance = training_set.acceptance;
    let (held_out, learned): (Vec<_>, Vec<_>) =
        samples.into_iter().partition(|sample| is_held_out(sample.analysis.text_hash));
    let held_out = validation_samples(held_out);
    let mut sizes: Vec<_> = std::iter::successors(Some(FIRST_POINT), |size| Some(2 * size))
        .take_while(|size| size + size / 2 < learned.len())
        .collect();
    sizes.insert(0, 0);
    sizes.push(learned.len());
    sizes.dedup();
    let (mut curve, mut last) = (Vec::new(), Classes::default());
    for size in sizes.into_iter().filter(|_| !held_out.is_empty()) {
        let labeller = match size {
            0 => registry.starter_labeller(scheme)?,
            _ => Some(Arc::new(training_set.train_labeller(registry, &learned[..size], job)?.0)),
        };
        let Some(labeller) = labeller else { continue };
        last = validate(
            &registry.analyser,
            &registry.untuned(labeller, scheme),
            scheme,
            &held_out,
            job,
        )?
        .labels;
        let scores = last.accuracy().zip(last.macro_f1());
        curve.extend(scores.map(|(accuracy, macro_f1)| CurvePoint {
            reviews: count_reviews(&learned[..size]),
            accuracy,
            macro_f1,
        }));
    }
    let by_label = scheme.labels.iter().filter_map(|label| {
        let counts = last.0.get(&label.id)?;
        Some(LabelScore {
            label: label.id.clone(),
            clauses: counts.expected,
            precision: counts.precision(),
            recall: counts.recall(),
            f1: counts.f1(),
        })
    });
    Ok(ModelReport {
        held_out_reviews: count_reviews(&held_out),
        curve,
        by_label: by_label.collect(),
        acceptance,
    })
}
