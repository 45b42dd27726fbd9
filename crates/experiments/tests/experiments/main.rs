mod following;

use std::ops::ControlFlow;

use clausa_corpus::{Error, Span, text_hash};
use clausa_experiments::study::{
    Corpus, Document, PairedTest, Plan, Results, Rival, Study, heat_map,
};
use clausa_lspi::{FeatureInput, Features};

const PLAN: Plan = Plan { folds: 2, repeats: 1, seed: 0 };

fn document(clauses: &[(String, usize)]) -> Document {
    let text = clauses.iter().map(|clause| clause.0.as_str()).collect::<Vec<_>>().join(" ");
    let mut start = 0;
    let span = |(clause, _): &(String, usize)| {
        start += clause.len() + 1;
        Span::new(start - clause.len() - 1, start - 1)
    };
    let spans: Vec<_> = clauses.iter().map(span).collect();
    let parses: Vec<_> = clauses.iter().map(|clause| clausa_syntax::parse(&clause.0)).collect();
    let input = FeatureInput { text: &text, clauses: &spans, parses: &parses, states: None };
    let labels = clauses.iter().map(|clause| Some(clause.1)).collect();
    Document { text_hash: text_hash(&text), features: Features::new(&input), labels }
}

/// A document has one label throughout. With `opening`, its first clause says which.
fn runs(count: usize, opening: bool) -> Corpus {
    let run = |number: usize| {
        let label = number % 2;
        let first =
            if opening { ["Praise comes next.", "Blame comes next."][label] } else { "Hello." };
        let mut clauses = vec![(first.to_owned(), label)];
        clauses.extend(vec![("It was so.".to_owned(), label); 6]);
        clauses.push((format!("That was room {}.", 100 + number * 7), label));
        document(&clauses)
    };
    Corpus { labels: vec!["a".into(), "b".into()], documents: (0..count).map(run).collect() }
}

fn run(study: Study, corpus: &Corpus, rivals: &[Rival]) -> Result<Results, Error> {
    clausa_experiments::study::run(study, corpus, PLAN, rivals, &mut |_| ControlFlow::Continue(()))
}

fn accuracy(results: &Results, name: &str) -> f64 {
    results.rows.iter().find(|row| row.name == name).unwrap().accuracy
}

#[test]
fn folds_are_even_seeded_and_keep_a_text_on_one_side() {
    let mut corpus = runs(9, false);
    corpus.documents.push(corpus.documents[0].clone());
    let plan = Plan { folds: 3, repeats: 4, seed: 1 };
    let repeats = corpus.folds(plan).unwrap();
    for folds in &repeats {
        assert_eq!(folds[0], folds[9]);
        assert!((0..3).all(|fold| folds[..9].iter().filter(|&&f| f == fold).count() == 3));
    }
    assert!(repeats[0] != repeats[1] && repeats == corpus.folds(plan).unwrap());
    assert_ne!(repeats, corpus.folds(Plan { seed: 2, ..plan }).unwrap());
    let refusal = |folds| corpus.folds(Plan { folds, ..plan }).unwrap_err().message;
    assert!(refusal(10).contains("and there are 9;"));
    assert!(refusal(1).contains("2 to 1000 folds"));
}

#[test]
fn history_and_the_tagger_carry_a_label_down_a_document() {
    let corpus = runs(200, true);
    let always_a = Rival {
        name: "a".into(),
        digest: corpus.digest(PLAN),
        predictions: vec![vec![vec![0; 8]; 200]],
    };
    let results = run(Study::Table, &corpus, std::slice::from_ref(&always_a)).unwrap();
    assert_eq!(results.rows[0].confusion, [[800, 0], [800, 0]]);
    assert_eq!(
        (results.clauses, results.comparisons.len(), accuracy(&results, "a")),
        (1600, 6, 0.5)
    );
    assert!(accuracy(&results, "LSPI without history") < 0.8, "{:?}", results.rows);
    assert!(accuracy(&results, "LSPI with history") > 0.9, "{:?}", results.rows);
    assert!(accuracy(&results, "sequence tagger") > 0.9, "{:?}", results.rows);

    let other_seed = Rival { digest: corpus.digest(Plan { seed: 1, ..PLAN }), ..always_a };
    assert!(run(Study::Table, &corpus, &[other_seed]).unwrap_err().message.contains("or seed"));
}

/// Nothing but the other labels tells a clause's own.
#[test]
fn true_labels_reach_only_the_cells_that_say_so() {
    let results = run(Study::Windows, &runs(60, false), &[]).unwrap();
    for row in &results.rows {
        let cell = row.cell.unwrap();
        let is_told = cell.true_labels && cell.type_l + cell.type_c > 0;
        assert!(if is_told { row.accuracy > 0.85 } else { row.accuracy < 0.7 }, "{row:?}");
    }
    let picture = heat_map(&results).unwrap();
    assert_eq!(picture.matches("<rect x=").count(), 40);
    assert!(picture.contains(&format!(">{:.3}<", results.rows[39].macro_f1)));
}

/// The p-values are SciPy's.
#[test]
fn the_t_test_matches_scipy() {
    let test = PairedTest::new(&[0.60, 0.62, 0.58, 0.65, 0.61], &[0.63, 0.61, 0.62, 0.69, 0.63], 5);
    assert!((test.difference - 0.024).abs() < 1e-12);
    assert!((test.p.unwrap() - 0.060812856155).abs() < 1e-9, "{test:?}");
    assert!((test.corrected_p.unwrap() - 0.159552852698).abs() < 1e-9, "{test:?}");
    assert_eq!(PairedTest::new(&[0.5, 0.6], &[0.6, 0.7], 2).p, None);
}
