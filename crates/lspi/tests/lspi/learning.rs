//! Learning from nothing, from a prior, and from encoder states.

use std::ops::ControlFlow;

use clausa_lspi::{Error, Example, Policy, Settings};

use crate::reviews::*;

#[test]
fn labels_unseen_reviews_with_confidence() {
    let unseen = plain(100..110);
    assert_eq!(accuracy(&unseen, |review| review.unaided(&TRAINED)), 1.0);
    for suggestion in unseen[0].unaided(&TRAINED) {
        assert!((suggestion.probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        assert!(suggestion.probabilities[suggestion.label] > 0.9, "{suggestion:?}");
    }
}

#[test]
fn is_unsure_where_it_cannot_know() {
    let label = |seed: u64, clause: usize| (seed as usize + clause) % 4;
    let policy = train(&opaque(10..50, label), None);
    for suggestion in opaque(60..61, label)[0].unaided(&policy) {
        assert!(suggestion.probabilities[suggestion.label] < 0.45, "{suggestion:?}");
    }
}

#[test]
fn learns_from_one_short_review() {
    let clauses = [("The sauna is superb.", CLAIM), ("You should try this hotel!", RECOMMENDATION)];
    let policy = train(&[Review::new(&clauses, None)], None);
    let clauses =
        [("The lobby is superb.", CLAIM), ("You should book this hotel!", RECOMMENDATION)];
    let unseen = Review::new(&clauses, None);
    assert_eq!(labels(&unseen.unaided(&policy)), unseen.labels);
}

#[test]
fn an_unlabelled_clause_is_not_a_negative() {
    let mut reviews = plain(0..30);
    for label in reviews[6..].iter_mut().flat_map(|review| &mut review.labels) {
        *label = label.filter(|&label| label != PREMISE);
    }
    let policy = train(&reviews, None);
    assert_eq!(accuracy(&plain(100..110), |review| review.unaided(&policy)), 1.0);
}

#[test]
fn a_prior_outweighs_one_careless_review_but_not_many() {
    let mut reviews = plain(30..70);
    for label in reviews.iter_mut().flat_map(|review| &mut review.labels) {
        *label = label.map(|label| (label + 1) % 4);
    }
    let (few, many) = (train(&reviews[..1], Some(&TRAINED)), train(&reviews[..30], Some(&TRAINED)));
    let kept = accuracy(&plain(100..110), |review| review.unaided(&few));
    let moved = accuracy(&reviews[30..], |review| review.unaided(&many));
    assert!(kept > 0.6 && moved > 0.9, "{kept} and {moved}");
}

#[test]
fn a_priors_labels_are_matched_by_id() {
    let ids = names(&["thanks", "recommendation", "premise", "claim", "background"]);
    let mut reviews = Vec::new();
    for name in ["Ines", "Bo", "Kwame", "Yuki", "Odile", "Tam"] {
        let thanks = format!("Many thanks to {name}!");
        reviews.push(Review::new(&[("The sauna is superb.", 3), (&thanks, 0)], None));
    }
    let settings = Settings { type_l: 3, type_c: 6, ..Settings::default() };
    let policy = try_train(&ids, &reviews, Some(&TRAINED), &settings).unwrap();
    assert_eq!(policy.labels(), ids);
    let clauses = [
        ("We arrived by bus on day 3.", 4),
        ("There were 9 ferns in the lobby.", 2),
        ("The garden is lovely.", 3),
        ("You should book this hotel!", 1),
        ("Many thanks to Piet!", 0),
    ];
    let unseen = Review::new(&clauses, None);
    assert_eq!(labels(&unseen.unaided(&policy)), unseen.labels);
}

#[test]
fn with_no_examples_it_is_the_prior() {
    let review = &plain(100..101)[0];
    for (new, old) in
        review.unaided(&train(&[], Some(&TRAINED))).iter().zip(review.unaided(&TRAINED))
    {
        assert_eq!(new.label, old.label);
        assert!((new.probabilities[new.label] - old.probabilities[old.label]).abs() < 0.01);
    }
}

#[test]
fn learns_what_only_the_states_tell_whatever_their_spread() {
    let review = |seed: usize| {
        let label = |clause: usize| (seed * 7 + clause * clause + seed / 3) % 4;
        let state = |clause| (0..4).map(|axis| 50.0 + f32::from(axis == label(clause))).collect();
        let clauses: Vec<_> =
            (0..6).map(|i| (format!("Room {seed} has a door."), label(i))).collect();
        Review::new(&clauses, Some(&(0..6).map(state).collect::<Vec<_>>()))
    };
    let reviews: Vec<Review> = (10..50).map(review).collect();
    let policy = train(&reviews[..30], None);
    assert!(policy.needs_states() && !TRAINED.needs_states());
    assert_eq!(accuracy(&reviews[30..], |review| review.unaided(&policy)), 1.0);

    let narrow = Review::new(&[("Fine.", CLAIM)], Some(&[vec![1.0, 0.0]]));
    let error = policy.prepare(&narrow.features).unwrap_err();
    assert_eq!(error, Error::StateWidth { expected: 4, found: 2 });
    for states in [None, Some(&[vec![f32::NAN; 4]][..]), Some(&[][..])] {
        let review = Review::new(&[("Fine.", CLAIM)], states);
        assert_eq!(policy.prepare(&review.features).unwrap_err(), Error::MissingStates);
    }
    let retrained = try_train(&ids(), &plain(0..1), Some(&policy), &Settings::default());
    assert_eq!(retrained.unwrap_err(), Error::MissingStates);
    assert_eq!(narrow.unaided(&TRAINED).len(), 1, "a policy without states ignores them");
}

#[test]
fn the_same_examples_give_the_same_policy() {
    assert!(train(&plain(0..30), None).to_bytes() == TRAINED.to_bytes());
}

#[test]
fn reports_progress_and_stops_when_told() {
    let reviews = plain(0..5);
    let examples: Vec<_> = reviews.iter().map(Review::example).collect();
    let run = |limit: f32| {
        let mut seen = Vec::new();
        let result = Policy::train(&ids(), &examples, None, &Settings::default(), &mut |done| {
            seen.push(done);
            if done > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (result, seen)
    };
    let (result, seen) = run(1.0);
    assert!(result.is_ok() && seen.is_sorted() && seen[0] == 0.0 && seen.last() == Some(&1.0));
    for limit in [0.0, 0.7] {
        let (result, seen) = run(limit);
        assert_eq!(result.unwrap_err(), Error::Cancelled);
        assert_eq!(seen.iter().filter(|&&done| done > limit).count(), 1);
    }
}

#[test]
fn a_trial_suggests_what_a_policy_would() {
    let (seen, unseen) = (plain(0..30), opaque(50..60, |_, _| 0));
    let examples: Vec<_> = seen.iter().map(|review| review.example()).collect();
    let features: Vec<_> = unseen.iter().map(|review| &review.features).collect();
    let trial = clausa_lspi::Trial::new(&ids(), &examples, &features).unwrap();
    let prepared = trial.run(&Default::default(), Default::default()).unwrap();
    for (review, prepared) in unseen.iter().zip(prepared) {
        assert_eq!(labels(&prepared.suggest(&[], None)), labels(&review.unaided(&TRAINED)));
    }
}

#[test]
fn annotators_who_share_a_reviews_features_teach_what_they_would_apart() {
    let apart = plain(0..12).into_iter().flat_map(|first| {
        let (mut second, mut third) = (first.clone(), first.clone());
        second.labels[..3].fill(Some(CLAIM));
        third.labels[2..5].fill(None);
        [first, second, third]
    });
    let apart: Vec<_> = apart.collect();
    let shared = apart.iter().enumerate().map(|(at, review)| Example {
        features: &apart[at - at % 3].features,
        labels: review.labels.clone(),
    });
    let (shared, go_on) = (Vec::from_iter(shared), &mut |_| ControlFlow::Continue(()));
    let shared = Policy::train(&ids(), &shared, None, &Settings::default(), go_on).unwrap();
    let apart = train(&apart, None);
    for review in plain(100..105) {
        for (own, other) in review.unaided(&shared).iter().zip(review.unaided(&apart)) {
            assert_eq!(own.label, other.label);
            let gap = own.probabilities[own.label] - other.probabilities[own.label];
            assert!(gap.abs() < 0.02, "{own:?} {other:?}");
        }
    }
}
