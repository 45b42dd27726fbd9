//! No figure, dispute or gold depends on a name, or on the order of annotations or reviews.

use std::collections::BTreeMap;

use clausa_agreement::{Method, Scope, Voters, corpus_statistics, dataset_card, team_figures};
use clausa_corpus::{Annotation, Link, Review, Scheme, Span, Status};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const NAMES: [&str; 5] = ["@0", "@1", "@2", "@3", "@4"];

/// Some of the six clauses, a few of them with other ends.
fn any_spans(random: &mut impl Rng) -> Vec<Span> {
    let span = |clause: usize| {
        let [start, end] = *[[0, 9], [0, 9], [0, 9], [2, 9], [0, 4], [5, 10]].choose(random)?;
        random.random_bool(0.75).then(|| Span::new(10 * clause + start, 10 * clause + end))
    };
    (0..6).filter_map(span).collect()
}

fn any_round(annotator: &str, round: u32, random: &mut impl Rng) -> Annotation {
    let clauses = any_spans(random);
    let ids = ["major_claim", "claim", "claim", "premise", "other"];
    let labels = clauses.iter().map(|_| ids.choose(random).map(|&id| id.to_owned())).collect();
    let link = |source| {
        let kind = (*["support", "attack"].choose(random)?).to_owned();
        let link = Link { source, target: random.random_range(0..clauses.len()), kind };
        random.random_bool(0.4).then_some(link)
    };
    let links = (0..clauses.len()).filter_map(link).collect();
    let (clauses, status) = (Some(clauses), Some(Status::Finished));
    let mut round =
        Annotation { round, clauses, status, ..Annotation::new(annotator, labels, links) };
    round.conditions.stage = ["pilot", "main"].choose(random).map(|&name| name.to_owned());
    round.conditions.active_ms = random.random_range(1..90_000);
    round
}

fn any_corpus(random: &mut impl Rng) -> Vec<Review> {
    let review = |number: usize| {
        let mut annotations = Vec::new();
        for name in NAMES {
            let rounds = *[0, 1, 1, 2].choose(random).unwrap();
            annotations.extend((1..=rounds).map(|round| any_round(name, round, random)));
        }
        let clauses = any_spans(random).into_iter().take(3).collect();
        // Some texts repeat.
        let text = format!("{}{}", "A clause. ".repeat(6), number % 7);
        Review { id: number.to_string(), text, clauses, annotations, ..Review::default() }
    };
    (0..10).map(review).collect()
}

/// Everything that the crate says of a corpus, under the annotators' first names.
fn results(reviews: &[Review], first_names: &BTreeMap<&str, &str>) -> Value {
    let scheme = &Scheme::hotel();
    let mut found = json!({
        "corpus": corpus_statistics(scheme, reviews),
        "card": dataset_card(&Default::default(), scheme, reviews, reviews),
    });
    let first = |name: &String| first_names[name.as_str()];
    for (part, scope) in [("first", Scope::INDEPENDENT), ("last", Scope::default())] {
        let mut figures = team_figures(scheme, reviews, &scope, &[]);
        for pair in std::mem::take(&mut figures.agreement.pairs) {
            let mut names = pair.annotators.each_ref().map(first);
            names.sort();
            found[part][names.concat()] = json!([pair.observed, pair.cohen_kappa]);
        }
        for mut stats in std::mem::take(&mut figures.annotators) {
            let name = first(&std::mem::take(&mut stats.annotator));
            found[part][name] = json!(stats);
        }
        found[part]["team"] = json!(figures);
    }
    for method in [Method::Majority, Method::DawidSkene] {
        let voters = Voters::fit(scheme, reviews, method);
        for review in reviews {
            let mut disputes = voters.disputes(scheme, review, &[]);
            for option in disputes.iter_mut().flat_map(|dispute| &mut dispute.options) {
                option.annotators.iter_mut().for_each(|name| *name = first(name).to_owned());
                option.annotators.sort();
            }
            found[method.name()][&review.id] = json!([voters.gold(scheme, review, &[]), disputes]);
        }
    }
    found
}

#[test]
fn renaming_and_shuffling_changes_nothing_to_the_last_digit() {
    for seed in 0..12 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut reviews = any_corpus(random);
        let expected = results(&reviews, &NAMES.into_iter().zip(NAMES).collect());
        let mut names = NAMES;
        names.shuffle(random);
        let renamed: BTreeMap<_, _> = NAMES.into_iter().zip(names).collect();
        reviews.shuffle(random);
        for review in &mut reviews {
            review.annotations.shuffle(random);
            for round in &mut review.annotations {
                round.annotator = renamed[round.annotator.as_str()].to_owned();
            }
        }
        assert_eq!(results(&reviews, &names.into_iter().zip(NAMES).collect()), expected, "{seed}");
    }
}

#[test]
fn gold_has_a_label_under_every_span_that_a_voter_marked() {
    for seed in 0..50 {
        for review in any_corpus(&mut ChaCha8Rng::seed_from_u64(seed)) {
            let Some(gold) = Voters::default().gold(&Scheme::hotel(), &review, &[]) else {
                continue;
            };
            assert_eq!(gold.validate(&review.clauses, review.text.len()), Ok(()));
            let labelled: Vec<_> = gold.marks(&review.clauses).collect();
            for mark in review.last_finished_rounds().iter().flat_map(|a| a.marks(&review.clauses))
            {
                assert!(labelled.iter().any(|span| span.overlap(mark) > 0), "seed {seed}");
            }
        }
    }
}
