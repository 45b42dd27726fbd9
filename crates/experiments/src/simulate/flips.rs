//! How well the second-look list finds labels that were changed at random.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use clausa_corpus::{Error, Job, Scheme};
use clausa_encoder::Encoder;
use clausa_suggest::{ModelRegistry, TrainingSet, second_looks};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Flips {
    pub clauses: usize,
    pub flipped: usize,
    /// The list's length, and the flips in it.
    pub listed: usize,
    pub found: usize,
    /// The flips among its first entries: as many as a tenth of the clauses, and a tenth of the list.
    pub in_tenth_of_clauses: usize,
    pub in_tenth_of_list: usize,
}

/// Gives `share` of a corpus's labels another label, and asks for a second look.
pub fn find_flips(
    corpus: &Path,
    scheme: &Scheme,
    (share, seed): (f64, u64),
    encoder: Option<Arc<dyn Encoder>>,
    job: &Job,
) -> Result<Flips, Error> {
    if !(0.0..=1.0).contains(&share) {
        return Err(Error::bad_input("the share of labels to flip must be from 0 to 1"));
    }
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    let (mut training_set, mut places) = (TrainingSet::new(scheme.clone()), Vec::new());
    let (mut flipped, mut clauses) = (BTreeSet::new(), 0);
    for (number, mut review) in super::answers(corpus, scheme, job)?.into_iter().enumerate() {
        for (label, span) in review.annotations[0].labels.iter_mut().zip(&review.clauses) {
            let others: Vec<_> =
                scheme.labels.iter().filter(|other| Some(&other.id) != label.as_ref()).collect();
            if generator.random_bool(share)
                && let Some(other) = others.choose(&mut generator)
            {
                *label = Some(other.id.clone());
                flipped.insert((number, span.start));
            }
        }
        clauses += review.clauses.len();
        training_set.add(&review);
        places.push((review.id, number));
    }
    let looks = second_looks(&training_set, &places, &ModelRegistry::new(encoder), job)?;
    let among = |first| {
        looks
            .iter()
            .take(first)
            .filter(|look| flipped.contains(&(look.number, look.clause.start)))
            .count()
    };
    Ok(Flips {
        clauses,
        flipped: flipped.len(),
        listed: looks.len(),
        found: among(looks.len()),
        in_tenth_of_clauses: among(clauses / 10),
        in_tenth_of_list: among(looks.len() / 10),
    })
}
