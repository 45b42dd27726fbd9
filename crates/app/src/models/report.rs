//! The figures of the model page.

use std::sync::Arc;

use clausa_corpus::score::Classes;
use clausa_corpus::{Annotation, Provenance, Via};

use super::curriculum::{count_reviews, is_held_out, judges};
use super::examination::examine;
use super::{Curriculum, Library};
use crate::{Acceptance, CurvePoint, Error, Job, LabelScore, ModelReport};

/// The curve's points are this many reviews, then twice as many, and so on.
const FIRST_POINT: usize = 5;

/// Trains a label model on more and more of the reviews, and marks each on the held-out ones.
pub(crate) fn model_report(
    curriculum: &Curriculum,
    library: &Library,
    job: &Job,
) -> Result<ModelReport, Error> {
    let scheme = &curriculum.scheme;
    let samples = curriculum.read(library, curriculum.sight(library), job)?;
    let acceptance = curriculum.acceptance;
    let (held_out, learned): (Vec<_>, Vec<_>) =
        samples.into_iter().partition(|sample| is_held_out(sample.reading.text_hash));
    let held_out = judges(held_out);
    let mut sizes: Vec<_> = std::iter::successors(Some(FIRST_POINT), |size| Some(2 * size))
        .take_while(|size| size + size / 2 < learned.len())
        .collect();
    sizes.insert(0, 0);
    sizes.push(learned.len());
    sizes.dedup();
    let (mut curve, mut last) = (Vec::new(), Classes::default());
    for size in sizes.into_iter().filter(|_| !held_out.is_empty()) {
        let labeller = match size {
            0 => library.starter_labeller(scheme)?,
            _ => Some(Arc::new(curriculum.train_labeller(library, &learned[..size], job)?.0)),
        };
        let Some(labeller) = labeller else { continue };
        last = examine(library, &library.alone(labeller, scheme), scheme, &held_out, job)?.labels;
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

impl Acceptance {
    pub(super) fn count(&mut self, annotation: &Annotation) {
        for (label, provenance) in annotation.labels.iter().zip(&annotation.provenance) {
            if let Some(Provenance { via, shown: Some(shown), .. }) = provenance {
                self.shown += 1;
                self.agreed += usize::from(label.as_ref() == Some(&shown.value));
                self.in_bulk += usize::from(*via == Via::Bulk);
            }
        }
    }
}
