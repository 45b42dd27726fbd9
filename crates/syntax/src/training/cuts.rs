//! Trains the cut model. The same reviews give the same bytes.

use std::cmp::Reverse;

use clausa_corpus::Span;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::typing::retyped;
use crate::cuts::{Case, CutModel, Linear, Reading};
use crate::model::Model;
use crate::network::{Lesson, Network};
use crate::weights::ByFeature;

/// Each epoch of the network takes the reviews as written, and one of their retyped copies.
const COPIES: usize = 3;
const NETWORK_EPOCHS: usize = 8;
const LINEAR_EPOCHS: u64 = 5;
const LINEAR_RATE: f32 = 0.03;
/// The linear model takes one retyped copy of one review in this many. More would make it cut
/// careful writing too often.
const RETYPED_ONE_IN: usize = 2;
/// Together these keep the file under a megabyte.
const MOST_EMBEDDINGS: usize = 16_000;
const MOST_CUES: usize = 165_000;

/// `reviews` are texts with their clauses.
pub fn train_cuts(
    parser: &Model,
    reviews: &[(String, Vec<Span>)],
    report: impl Fn(&str),
) -> CutModel {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    report("Parsing the reviews");
    let (mut lessons, mut cases) = (Vec::new(), Vec::new());
    for copy in 0..=COPIES {
        let mut own = Vec::new();
        for (index, review) in reviews.iter().enumerate() {
            let (text, clauses) =
                if copy == 0 { review.clone() } else { retyped(&review.0, &review.1, random) };
            let reading = Reading::new(parser, &text);
            let mut places = reading.open_places();
            places.retain(|&place| reading.is_cut(place, &clauses).is_some());
            let is_cut = |&place: &usize| reading.is_cut(place, &clauses) == Some(true);
            for (places, passage) in reading.passages(&places) {
                own.push(Lesson { passage, cuts: places.iter().map(is_cut).collect() });
            }
            if copy == 0 || (copy == 1 && index % RETYPED_ONE_IN == 0) {
                let case = |place: &usize| Case {
                    cues: reading.cues(*place),
                    prior: 0.0,
                    is_cut: is_cut(place),
                };
                cases.extend(places.iter().map(case));
            }
        }
        lessons.push(own);
    }
    report("Training the linear model");
    let linear = Linear::learn(&cases, LINEAR_EPOCHS, LINEAR_RATE).pruned(MOST_CUES);
    report("Training the network");
    let mut order = Vec::new();
    for epoch in 0..NETWORK_EPOCHS {
        let first = order.len();
        order.extend(lessons[0].iter().chain(&lessons[1 + epoch % COPIES]));
        order[first..].shuffle(random);
    }
    CutModel {
        network: Network::learn(commonest_features(&lessons[0], &lessons[1]), &order),
        linear,
    }
}

fn commonest_features(written: &[Lesson], retyped: &[Lesson]) -> Vec<u32> {
    let mut counts = ByFeature::<usize>::default();
    for lesson in written.iter().chain(retyped) {
        lesson.passage.tokens.iter().flatten().for_each(|&f| *counts.entry(f).or_default() += 1);
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(feature, count)| (Reverse(count), feature));
    counts.into_iter().take(MOST_EMBEDDINGS).map(|entry| entry.0).collect()
}
