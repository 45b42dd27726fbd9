//! What the windows let through, and what they must not.

use std::sync::LazyLock;

use clausa_lspi::{Policy, Settings};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::reviews::*;

/// Each review has one label throughout, so history alone can tell which.
fn runs(seeds: std::ops::Range<u64>) -> Vec<Review> {
    opaque(seeds, |seed, _| [CLAIM, PREMISE][seed as usize % 2])
}

static FOLLOWER: LazyLock<Policy> = LazyLock::new(|| train(&runs(10..70), None));

#[test]
fn an_entry_changes_the_suggestions_below_it() {
    let prepared = FOLLOWER.prepare(&runs(70..71)[0].features).unwrap();
    for label in [CLAIM, PREMISE] {
        assert_eq!(labels(&prepared.suggest(&[Some(label)], None))[1..], [Some(label); 7]);
    }
}

#[test]
fn the_last_round_informs_the_clauses_around() {
    let prepared = FOLLOWER.prepare(&runs(70..71)[0].features).unwrap();
    for label in [CLAIM, PREMISE] {
        assert_eq!(labels(&prepared.suggest(&[], Some(&[Some(label); 8]))), [Some(label); 8]);
    }
}

#[test]
fn windows_of_size_zero_show_nothing() {
    let settings = Settings { type_l: 0, type_c: 0, ..Settings::default() };
    let policy = try_train(&ids(), &runs(10..30), None, &settings).unwrap();
    let review = &runs(70..71)[0];
    let prepared = policy.prepare(&review.features).unwrap();
    assert_eq!(prepared.suggest(&review.labels, Some(&review.labels)), prepared.suggest(&[], None));
}

#[test]
fn round_two_contradicts_a_planted_error() {
    for review in plain(100..110) {
        let mut last_round = review.labels.clone();
        last_round[3] = last_round[3].map(|label| (label + 1) % 4);
        let prepared = TRAINED.prepare(&review.features).unwrap();
        for current in [&[][..], &last_round] {
            assert_eq!(labels(&prepared.suggest(current, Some(&last_round))), review.labels);
        }
    }
}

#[test]
fn round_two_contradicts_an_error_that_the_policy_learned() {
    let odd = ("Our zeppelin quibbled with a marzipan walrus.", RECOMMENDATION);
    let clauses =
        [("The sauna is superb.", CLAIM), odd, ("You should try this hotel!", RECOMMENDATION)];
    let planted = Review::new(&clauses, None);
    let mut reviews = plain(0..30);
    reviews.push(planted.clone());
    let policy = train(&reviews, None);
    let said = |policy: &Policy, review: &Review| {
        let prepared = policy.prepare(&review.features).unwrap();
        prepared.suggest(&[], Some(&review.labels)).swap_remove(1)
    };
    let twin = Review::new(&[("The lobby is superb.", CLAIM), odd, clauses[2]], None);
    assert_eq!(said(&policy, &twin).label, RECOMMENDATION, "the error was learned");
    assert_ne!(said(&policy, &planted).label, RECOMMENDATION);
    // Nor does it come back through a prior.
    assert_ne!(said(&train(&plain(30..32), Some(&policy)), &planted).label, RECOMMENDATION);
}

#[test]
fn a_learned_reviews_labels_cannot_reach_its_suggestions() {
    let mut reviews = plain(0..30);
    reviews[0].labels.iter_mut().for_each(|label| *label = label.map(|label| (label + 1) % 4));
    let misled = train(&reviews, None);
    // All folds share the temperature, which only stretches these log-odds.
    let shape = |policy: &Policy| -> Vec<f32> {
        let suggestions = reviews[0].unaided(policy);
        let odds = suggestions
            .iter()
            .flat_map(|s| s.probabilities.iter().map(|p| (p / s.probabilities[0]).ln()));
        let length = odds.clone().map(|x| x * x).sum::<f32>().sqrt();
        odds.map(|x| x / length).collect()
    };
    for (a, b) in shape(&TRAINED).into_iter().zip(shape(&misled)) {
        assert!((a - b).abs() < 1e-5, "{a} and {b}");
    }
}

#[test]
fn gold_labels_cannot_reach_a_test_time_window() {
    // Gold in any window would give these reviews away, even the ones that it was trained on.
    let reviews = runs(10..70);
    let unaided = accuracy(&reviews, |review| review.unaided(&FOLLOWER));
    let told = accuracy(&reviews, |review| {
        FOLLOWER.prepare(&review.features).unwrap().suggest(&[], Some(&review.labels))
    });
    assert!(unaided < 0.65 && told == 1.0, "{unaided} unaided, {told} when told");
}

#[test]
fn scans_stop_when_two_agree_or_at_the_limit() {
    let review = &plain(100..101)[0];
    assert_eq!(TRAINED.prepare(&review.features).unwrap().scans(), 2);
    let once = Settings { max_scans: 1, ..Settings::default() };
    let policy = try_train(&ids(), &[], Some(&TRAINED), &once).unwrap();
    assert_eq!(policy.prepare(&review.features).unwrap().scans(), 1);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(64) })]

    #[test]
    fn a_clauses_own_labels_never_move_its_suggestion(
        mut current in prop::collection::vec(prop::option::of(0..4usize), 8),
        mut last_round in prop::option::of(prop::collection::vec(prop::option::of(0..4usize), 8)),
        clause in 0..8usize,
        other in prop::option::of(0..4usize),
    ) {
        // A gap above would be filled by the policy, whose choice there may heed this clause.
        current[..clause].iter_mut().for_each(|label| *label = label.or(Some(CLAIM)));
        let prepared = FOLLOWER.prepare(&runs(70..71)[0].features).unwrap();
        let before = prepared.suggest(&current, last_round.as_deref()).swap_remove(clause);
        current[clause] = other;
        last_round.iter_mut().for_each(|labels| labels[clause] = other);
        prop_assert_eq!(&prepared.suggest(&current, last_round.as_deref())[clause], &before);
    }
}
