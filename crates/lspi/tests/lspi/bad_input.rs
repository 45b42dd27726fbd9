//! Input that is wrong, empty or odd.

use clausa_corpus::Span;
use clausa_lspi::{Error, FeatureInput, Features, Settings};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::reviews::*;

#[test]
fn training_names_what_is_wrong() {
    let with =
        |labels: &[Option<usize>]| Review { labels: labels.to_vec(), ..plain(0..1).remove(0) };
    let cases = [
        (names(&[]), with(&[None; 8]), Error::NoLabels),
        (names(&["a", "a"]), with(&[Some(0); 8]), Error::RepeatedLabel("a".into())),
        (ids(), with(&[None; 8]), Error::NothingToLearn),
        (ids(), with(&[Some(0)]), Error::LabelCount { example: 0, labels: 1, clauses: 8 }),
        (ids(), with(&[Some(4); 8]), Error::NoSuchLabel { example: 0, label: 4, labels: 4 }),
    ];
    for (ids, review, error) in cases {
        assert_eq!(try_train(&ids, &[review], None, &Settings::default()).unwrap_err(), error);
    }
    let settings = Settings { discount: f32::NAN, ..Settings::default() };
    let error = try_train(&ids(), &plain(0..1), None, &settings).unwrap_err();
    assert_eq!(error.to_string(), "the setting discount must be from 0 to 1");
    let mixed = [2, 3].map(|width| Review::new(&[("Fine.", CLAIM)], Some(&[vec![1.0; width]])));
    let error = try_train(&ids(), &mixed, None, &Settings::default()).unwrap_err();
    assert_eq!(error, Error::StateWidth { expected: 2, found: 3 });
}

#[test]
fn one_label_and_one_clause_are_enough() {
    let review = Review::new(&[("Fine.", 0)], Some(&[vec![0.0; 3]]));
    let policy =
        try_train(&names(&["only"]), std::slice::from_ref(&review), None, &Settings::default());
    assert_eq!(review.unaided(&policy.unwrap())[0].probabilities, [1.0]);
}

#[test]
fn unknown_and_surplus_labels_count_as_none() {
    let prepared = TRAINED.prepare(&plain(100..101)[0].features).unwrap();
    let expected = prepared.suggest(&[None; 8], Some(&[None; 8]));
    assert_eq!(prepared.suggest(&[Some(4); 20], Some(&[Some(usize::MAX)])), expected);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::with_cases(100) })]

    #[test]
    fn any_reading_gets_a_sound_suggestion_for_each_clause(
        text in "(\\PC|[a-z .!\n]{1,6}){0,20}",
        spans in prop::collection::vec((0..80usize, 0..80usize), 0..6),
        parsed in 0..7usize,
    ) {
        let clauses: Vec<Span> = spans.into_iter().map(|(start, end)| Span::new(start, end)).collect();
        let parses = vec![clausa_syntax::parse(&text); parsed];
        let input = FeatureInput { text: &text, clauses: &clauses, parses: &parses, states: None };
        let suggestions = TRAINED.prepare(&Features::new(&input)).unwrap().suggest(&[], None);
        prop_assert_eq!(suggestions.len(), clauses.len());
        for suggestion in suggestions {
            prop_assert!((suggestion.probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }
}
