use clausa_agreement::{
    Background, Baseline, Card, Table, Version, citation_file, corpus_tables, dataset_card,
};
use clausa_corpus::score::Scores;
use clausa_corpus::{Review, Scheme};

use crate::notation::*;

fn table<'a>(tables: &'a [Table], name: &str) -> &'a Table {
    tables.iter().find(|table| table.name == name).unwrap()
}

#[test]
fn the_change_between_stages_follows_their_order_and_has_an_interval() {
    let in_stage = |index: usize| {
        let (stage, other) = match index {
            0..6 => ("zero", "c b b c"),
            6..12 => ("zero", "c b c c"),
            12..18 => ("later", "c b c b"),
            _ => ("later", "c b c c"),
        };
        let mut review = votes(&["c b c b", other]);
        review.id = index.to_string();
        review.annotations.iter_mut().for_each(|own| own.conditions.stage = Some(stage.into()));
        review
    };
    let reviews: Vec<Review> = (0..24).map(in_stage).collect();
    let tables = corpus_tables(&Scheme::hotel(), &reviews, &["zero".into(), "later".into()]);
    let rows = table(&tables, "stages").records();
    assert_eq!(
        rows[0][3..],
        [
            "Fleiss’ kappa",
            "Fleiss’ kappa, low",
            "Fleiss’ kappa, high",
            "Change",
            "Change, low",
            "Change, high"
        ]
    );
    // Agreement is 5/8 and then 7/8, and chance is (9² + 7²) / 16² in both.
    assert_eq!(rows[1][..4], ["zero", "12", "48", "0.2381"]);
    assert_eq!([&rows[1][6], &rows[2][3], &rows[2][6]], ["", "0.7460", "0.5079"]);
    let [low, high] = [7, 8].map(|column| rows[2][column].parse::<f64>().unwrap());
    assert!(0.0 < low && low < 0.5079 && 0.5079 < high, "{low} {high}");
    assert!(table(&tables, "stages").latex().contains("later & 12 & 48 & 0.75 ["));
    assert!(tables.iter().all(|table| table.name != "rounds"));
}

#[test]
fn a_baselines_figures_are_those_of_its_pooled_counts() {
    let pairs = [["m c>0 p>1", "m c>0 c>0"], ["m c>0 b", "m c>0 b"], ["o c p>1", "b c p>1"]];
    let (mut reviews, mut pooled) = (Vec::new(), Scores::default());
    for pair in pairs.iter().cycle().take(10) {
        let (review, mut own) = (votes(pair), Scores::default());
        let [expected, predicted] =
            [0, 1].map(|at| review.annotations[at].argument(&review.clauses));
        [&mut own, &mut pooled].into_iter().for_each(|scores| scores.add(expected, predicted));
        reviews.push(own);
    }
    let all = Baseline { reviews, predicts_labels: true, predicts_links: true, name: "".into() };
    let expected = [pooled.labels.accuracy(), pooled.labels.macro_f1(), pooled.links.f1()];
    for (figure, expected) in all.figures().into_iter().flatten().zip(expected) {
        let ([low, high], value) = (figure.interval.unwrap(), figure.value.unwrap());
        assert!((value - expected.unwrap()).abs() < 1e-12 && low < value && value < high);
    }
}

#[test]
fn a_citation_takes_names_as_bibtex_does() {
    let authors = ["Ana de Silva", "van Dijk, Bo", "{The \"Q\" Lab & Co}", "Cy", "Cy", " "];
    let card = Card {
        title: "50% of\nrooms".into(),
        authors: authors.map(String::from).into(),
        licence: "odbl".into(),
        ..Card::default()
    };
    let version = Version { name: "1.10".into(), date: "2026-03-31".into(), remarks: Vec::new() };
    let mut background = Background { card, version: Some(version), ..Background::default() };
    let file = citation_file(&background).unwrap();
    assert_eq!(
        file.split_once("title").unwrap().1,
        r#": "50% of rooms"
authors:
  - family-names: "Silva"
    given-names: "Ana de"
  - family-names: "van Dijk"
    given-names: "Bo"
  - name: "The \"Q\" Lab & Co"
  - name: "Cy"
version: "1.10"
date-released: "2026-03-31"
license: ODbL-1.0
"#
    );
    let card = dataset_card(&background, &Scheme::hotel(), &[], &[]);
    assert!(card.contains("@misc{silvacorpus2026,\n  title = {{50\\% of rooms}},"), "{card}");
    background.card.authors.clear();
    assert_eq!(citation_file(&background), None);
}
