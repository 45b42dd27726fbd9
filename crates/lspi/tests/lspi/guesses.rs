use clausa_lspi::{Guesses, Question, Sway};

use crate::reviews::{Review, TRAINED, accuracy, ids, labels, opaque, plain, train};

/// Says each clause's right label, with the labels in another order than the policy's.
fn oracle(review: &Review) -> Guesses {
    let row = |right: &Option<usize>| {
        (0..4).rev().map(|label| if Some(label) == *right { 0.85 } else { 0.05 }).collect()
    };
    Guesses {
        labels: ids().into_iter().rev().collect(),
        chances: review.labels.iter().map(row).collect(),
        sways: Vec::new(),
    }
}

fn scrambled(seeds: std::ops::Range<u64>) -> Vec<Review> {
    opaque(seeds, |review, clause| {
        clausa_corpus::text_hash(&format!("{review} {clause}")) as usize % 4
    })
}

#[test]
fn a_policy_follows_guesses_where_the_words_tell_nothing() {
    let guided = |review: Review| Review {
        features: review.features.clone().with_guesses(oracle(&review)),
        ..review
    };
    let [taught, unseen] =
        [0..10, 10..20].map(|seeds| scrambled(seeds).into_iter().map(guided).collect::<Vec<_>>());
    let (with, without) = (train(&taught, None), train(&scrambled(0..10), None));
    assert_eq!(accuracy(&unseen, |review| review.unaided(&with)), 1.0);
    for suggestion in with.prepare(&unseen[0].features).unwrap().suggest(&[], None) {
        let chances = suggestion.probabilities;
        assert!((chances.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{chances:?}");
        assert!((0.7..0.995).contains(&chances[suggestion.label]), "{chances:?}");
    }
    assert!(accuracy(&scrambled(10..20), |review| review.unaided(&without)) < 0.6);
}

#[test]
fn a_known_label_sways_a_clause_from_beyond_the_windows() {
    // The last clause has the first one's label, which the guesses know, though not what it is.
    let shifts: Vec<_> = (0..16).map(|cell| if cell % 5 == 0 { 4.0 } else { 0.0 }).collect();
    let swayed = |mut review: Review| {
        review.labels[7] = review.labels[0];
        let mut guesses = oracle(&review);
        (guesses.chances[0], guesses.chances[7]) = (vec![0.25; 4], vec![0.25; 4]);
        guesses.sways = vec![Vec::new(); 8];
        guesses.sways[7].push(Sway { from: 0, shifts: shifts.clone() });
        Review { features: review.features.with_guesses(guesses), ..review }
    };
    let [taught, unseen] =
        [0..80, 80..100].map(|seeds| scrambled(seeds).into_iter().map(swayed).collect::<Vec<_>>());
    let policy = train(&taught, None);
    let right = |known: usize| {
        let is_right = |review: &&Review| {
            let prepared = policy.prepare(&review.features).unwrap();
            labels(&prepared.suggest(&review.labels[..known], None))[7] == review.labels[7]
        };
        unseen.iter().filter(is_right).count()
    };
    assert_eq!(right(1), 20);
    assert!(right(0) < 12);
}

#[test]
fn a_second_opinion_counts_by_its_share() {
    let review = Review { labels: vec![Some(0); 8], ..plain(100..101).remove(0) };
    let said = |share| {
        labels(
            &TRAINED
                .prepare_with(&review.features, Some((&oracle(&review), share)))
                .unwrap()
                .suggest(&[], None),
        )
    };
    assert_eq!(said(0.0), plain(100..101)[0].labels);
    assert_eq!(said(1.0), review.labels);
}

#[test]
fn reasons_add_up_to_the_margin_and_name_only_what_was_there() {
    let review = plain(100..101).remove(0);
    let (current, last_round) = (&review.labels[..3], vec![Some(1); 8]);
    let reasons = |clause, current, last_round| {
        let question = Question { clause, label: 1, rival: 2, current, last_round };
        TRAINED.reasons(&review.features, None, question).unwrap()
    };
    // Probabilities are a softmax of Q, so their log-odds are the margin over one temperature.
    let suggestions =
        TRAINED.prepare(&review.features).unwrap().suggest(current, Some(&last_round));
    let temperatures = suggestions.iter().enumerate().filter_map(|(clause, suggestion)| {
        let parts = reasons(clause, current, Some(&last_round)).unwrap();
        let odds = (suggestion.probabilities[1] / suggestion.probabilities[2]).ln();
        (odds.abs() > 1.0)
            .then(|| (parts.words + parts.position + parts.last_round + parts.this_round) / odds)
    });
    let temperatures: Vec<f32> = temperatures.collect();
    assert!(
        temperatures.len() >= 2 && temperatures.iter().all(|t| (t - temperatures[0]).abs() < 1e-4),
        "{temperatures:?}"
    );

    let unaided = reasons(4, &[], None).unwrap();
    assert_eq!((unaided.last_round, unaided.this_round), (0.0, 0.0));
    let aided = reasons(4, current, Some(&last_round)).unwrap();
    assert!(aided.last_round != 0.0 && aided.this_round != 0.0 && aided.words == unaided.words);
    assert_eq!(reasons(8, &[], None), None);
}
