//! Has a reader learn a project's annotations.

use std::sync::Arc;

use clausa_corpus::Scheme;
use clausa_ranker::Ranker;

use super::curriculum::Sample;
use crate::neural::{Encoder, Lesson, Reader, Syllabus};
use crate::{Error, Job};

/// A tuned reader's share of the first look grows toward this.
const MOST_SAY: f32 = 0.75;
/// With this many reviews learned it has half of that.
const FEW_REVIEWS: f32 = 30.0;

/// The starter reader, trained further on a project.
pub(crate) struct Tuned {
    pub reader: Arc<Reader>,
    /// How many reviews it learned.
    pub reviews: usize,
}

impl Tuned {
    pub fn say(&self) -> f32 {
        MOST_SAY * self.reviews as f32 / (self.reviews as f32 + FEW_REVIEWS)
    }
}

/// Returns the weights. Of targets, it learns what `ranker` misses. Samples with no link give a reader with no heads for links.
pub(super) fn train_reader(
    encoder: &dyn Encoder,
    scheme: &Scheme,
    samples: &[Sample],
    ranker: &Ranker,
    start: Option<&Reader>,
    job: &Job,
) -> Result<Vec<u8>, Error> {
    let has_links = samples.iter().any(|sample| !sample.annotation.links.is_empty());
    let lessons = samples.iter().map(|sample| {
        let argument = sample.argument();
        let link = |source| {
            let link = argument.link_from(source)?;
            Some((link.target, scheme.link_type_index(&link.kind)?))
        };
        let candidates = |source| {
            let targets = ranker.rank(scheme, &sample.reading.layout, argument, source).targets;
            targets.into_iter().map(|(target, belief)| (target, belief.max(1e-6).ln())).collect()
        };
        Lesson {
            passage: sample.reading.parse.passage(),
            labels: sample.label_indices(scheme),
            links: (0..argument.labels.len()).map(link).collect(),
            candidates: (0..argument.labels.len()).map(candidates).collect(),
        }
    });
    let syllabus = Syllabus {
        labels: scheme.labels.iter().map(|label| label.id.clone()).collect(),
        link_types: scheme
            .link_types
            .iter()
            .filter(|_| has_links)
            .map(|kind| kind.id.clone())
            .collect(),
        lessons: lessons.collect(),
    };
    encoder.train_reader(&syllabus, start, job)
}
