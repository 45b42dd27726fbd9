//! Finds settled labels that a model would not give.

use std::sync::Arc;

use clausa_corpus::{Review, Scheme, Span};

use super::labeller::Labeller;
use super::{Curriculum, Library};
use crate::neural::Encoder;
use crate::{Error, Job};

pub(crate) struct Doubted {
    /// Counts the reviews that were passed in.
    pub review: usize,
    pub clause: Span,
    pub given: String,
    pub suggested: String,
    pub margin: f64,
}

/// Trains a policy on the reviews' gold. It judges each review by the weights of the fold that
/// left it out, seeing the labels around a clause but never the clause's own.
pub(crate) fn doubted_labels<'a>(
    scheme: Scheme,
    reviews: impl Iterator<Item = &'a Review>,
    encoder: Option<Arc<dyn Encoder>>,
    job: &Job,
) -> Result<Vec<Doubted>, Error> {
    let (mut curriculum, mut owners) = (Curriculum::new(scheme), Vec::new());
    for (index, review) in reviews.enumerate() {
        curriculum.add(review);
        owners.resize(curriculum.len(), index);
    }
    let (library, scheme) = (Library::new(encoder), &curriculum.scheme);
    let samples = curriculum.read(&library, job)?;
    let starter = library.starter_labeller(scheme)?.filter(|_| curriculum.is_about_hotels());
    let weights =
        Labeller::train(scheme, &samples, library.fingerprint(), starter.as_deref(), 1.0, job)?;
    let policy = Labeller::from_weights(String::new(), &weights)?.policy;
    let mut doubted = Vec::new();
    for (sample, review) in samples.iter().zip(owners) {
        let given = sample.label_indices(scheme);
        let suggestions = policy.prepare(&sample.reading.features)?.suggest(&given, Some(&given));
        for ((suggestion, given), &clause) in
            suggestions.iter().zip(given).zip(&sample.reading.clauses)
        {
            if let Some(given) = given.filter(|&given| given != suggestion.label) {
                let margin = f64::from(
                    suggestion.probabilities[suggestion.label] - suggestion.probabilities[given],
                );
                let [given, suggested] =
                    [given, suggestion.label].map(|label| scheme.labels[label].id.clone());
                doubted.push(Doubted { review, clause, given, suggested, margin });
            }
        }
    }
    Ok(doubted)
}
