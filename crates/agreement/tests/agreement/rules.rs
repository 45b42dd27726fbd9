//! Gold obeys the rules of any scheme, whatever the votes.

use std::slice::from_ref;

use clausa_agreement::{Method, Ruling, Voters};
use clausa_corpus::{Annotation, Label, Link, Review, Scheme, Status};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::notation::{review, votes};

fn any_scheme(random: &mut impl Rng) -> Scheme {
    let ids: Vec<String> = (0..random.random_range(1..=4)).map(|id| format!("l{id}")).collect();
    let label = |id: &String| Label {
        id: id.clone(),
        at_most: random.random_bool(0.4).then(|| random.random_range(0..3)),
        targets: random
            .random_bool(0.8)
            .then(|| ids.iter().filter(|_| random.random()).cloned().collect()),
        needs_link: random.random(),
        ..Label::default()
    };
    Scheme { labels: ids.iter().map(label).collect(), ..Scheme::hotel() }
}

/// Rounds that heed no rule, and may leave clauses unlabelled.
fn any_review(scheme: &Scheme, clauses: usize, random: &mut impl Rng) -> Review {
    let round = |annotator: usize| {
        let label = |_| {
            scheme.labels.choose(random).map(|l| l.id.clone()).filter(|_| random.random_bool(0.9))
        };
        let labels = (0..clauses).map(label).collect();
        let link = |source| {
            let link =
                Link { source, target: random.random_range(0..clauses), kind: "attack".into() };
            random.random_bool(0.6).then_some(link)
        };
        let links = (0..clauses).filter_map(link).collect();
        Annotation {
            status: Some(Status::Finished),
            ..Annotation::new(&annotator.to_string(), labels, links)
        }
    };
    review((0..1 + clauses % 4).map(round).collect::<Vec<_>>())
}

fn obeys(scheme: &Scheme, review: &Review, annotation: &Annotation) -> bool {
    scheme.breaches(annotation.argument(&review.clauses)).is_empty()
}

#[test]
fn gold_obeys_the_built_in_schemes() {
    for seed in 0..200 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let scheme = Scheme::built_in(["hotel", "essay"].choose(random).unwrap()).unwrap();
        let review =
            any_review(&scheme, random.random_range(1..if seed < 10 { 120 } else { 16 }), random);
        let method = *[Method::Majority, Method::DawidSkene].choose(random).unwrap();
        let gold =
            Voters::fit(&scheme, from_ref(&review), method).gold(&scheme, &review, &[]).unwrap();
        assert!(obeys(&scheme, &review, &gold), "seed {seed}");
        assert_eq!(gold.validate(&review.clauses, review.text.len()), Ok(()));
    }
}

/// Where chance finds an argument that obeys a random scheme, gold must find one too, also with
/// some of that argument's clauses as rulings.
#[test]
fn gold_obeys_any_scheme_that_can_be_obeyed() {
    let mut possible = 0;
    for seed in 0..600 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (scheme, clauses) = (any_scheme(random), random.random_range(1..8));
        let review = any_review(&scheme, clauses, random);
        let method = *[Method::Majority, Method::DawidSkene].choose(random).unwrap();
        let voters = Voters::fit(&scheme, from_ref(&review), method);
        let unruled = voters.gold(&scheme, &review, &[]).unwrap();
        let mut tries = (0..100).flat_map(|_| any_review(&scheme, clauses, random).annotations);
        let Some(witness) = tries.find(|round| obeys(&scheme, &review, round)) else { continue };
        possible += 1;
        assert!(obeys(&scheme, &review, &unruled), "seed {seed}");

        let ruling = |annotation: &Annotation, clause| {
            let argument = annotation.argument(&review.clauses);
            let link = argument.link_from(clause).map(|link| (link.target, link.kind.clone()));
            Ruling { clause, label: argument.label(clause).unwrap().to_owned(), link }
        };
        let fixed: Vec<_> =
            (0..clauses).filter(|_| random.random()).map(|c| ruling(&witness, c)).collect();
        let ruled = voters.gold(&scheme, &review, &fixed).unwrap();
        assert!(obeys(&scheme, &review, &ruled), "seed {seed}");
        assert!(fixed.iter().all(|fixed| ruling(&ruled, fixed.clause) == *fixed), "seed {seed}");
    }
    assert!(possible > 200, "{possible}");
}

#[test]
fn a_long_review_of_nothing_but_premises_gets_one_root() {
    for name in ["hotel", "essay"] {
        let (scheme, review) = (Scheme::built_in(name).unwrap(), votes(&[&["p"; 150].join(" ")]));
        let gold = Voters::fit(&scheme, &[], Method::Majority).gold(&scheme, &review, &[]).unwrap();
        assert!(obeys(&scheme, &review, &gold));
        assert_eq!(gold.labels.iter().flatten().filter(|label| *label == "premise").count(), 149);
    }
}
