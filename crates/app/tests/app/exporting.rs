use std::collections::BTreeSet;

use clausa_agreement::Method;
use clausa_app::{
    Code, Error, Export, ExportOptions, ExportSummary, Job, Selection, Splits, Whose,
};
use clausa_corpus::{Review, Status};
use clausa_formats::Format;
use clausa_store::{Project, doctor};

use crate::gold::voted;
use crate::office::{Office, everything, finish, plain};

fn export(office: &Office, selection: Selection, overwrite: bool) -> Result<ExportSummary, Error> {
    let options = ExportOptions { format: Format::Jsonl, overwrite, selection: Some(selection) };
    Export::gather(&office.project(), &options, &Job::quiet())?
        .write(&office.path("out.jsonl"), &Job::quiet())
}

fn read(office: &Office, name: &str) -> Vec<Review> {
    std::fs::read_to_string(office.path(name))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Each review as "id: annotator round, …".
fn selected(office: &Office, selection: Selection) -> Vec<String> {
    export(office, selection, true).unwrap();
    let rounds = |review: &Review| {
        review
            .annotations
            .iter()
            .map(|a| format!("{} {}", a.annotator, a.round))
            .collect::<Vec<_>>()
            .join(", ")
    };
    read(office, "out.jsonl")
        .iter()
        .map(|review| format!("{}: {}", review.id, rounds(review)))
        .collect()
}

#[test]
fn a_lead_chooses_whose_work_and_which_reviews() {
    let mut office = voted();
    let all = Selection::default;
    let gold = || Selection { whose: Whose::Gold, ..all() };
    assert!(export(&office, gold(), true).unwrap_err().message.contains("settle gold first"));
    office.lead.settle(Method::Majority).unwrap();
    office
        .lead
        .return_reviews(
            vec![office.key(1)],
            vec!["ann".into()],
            String::new(),
            Some("again".into()),
        )
        .unwrap();
    finish(&mut office.project(), "ann", &office.key(1), 2, "BMC");

    assert_eq!(selected(&office, gold()), ["r0: gold 1", "r1: gold 1"]);
    assert_eq!(selected(&office, Selection { min_agreement: Some(0.9), ..gold() }), ["r1: gold 1"]);
    assert_eq!(
        selected(&office, Selection { whose: Whose::Annotator { name: "ANN".into() }, ..all() }),
        ["r0: ann 1", "r1: ann 2"]
    );
    assert_eq!(
        selected(&office, Selection { stage: Some("again".into()), ..all() }),
        ["r1: ann 2, gold 1"]
    );
    assert_eq!(
        export(&office, Selection { status: Some(Status::Draft), ..all() }, true).unwrap_err().code,
        Code::BadInput
    );

    office.lead.exclude_annotator("bo".into(), true).unwrap();
    office.lead.exclude_reviews(vec![office.key(1)], true).unwrap();
    assert_eq!(selected(&office, all()), ["r0: ann 1, cy 1, gold 1"]);
    assert!(export(&office, all(), true).unwrap().messages[0].contains("excluded"));
    assert_eq!(selected(&office, Selection { include_excluded: true, ..all() }).len(), 2);
}

#[test]
fn pseudonyms_are_stable_and_hide_names_in_the_card_too() {
    let office = voted();
    let disguised = || selected(&office, Selection { pseudonyms: true, ..Selection::default() });
    assert_eq!(disguised(), disguised());
    let written = ["out.jsonl", "out.jsonl.card.md"]
        .map(|name| std::fs::read_to_string(office.path(name)).unwrap())
        .concat();
    let words: BTreeSet<_> = written.split(|c: char| !c.is_alphanumeric()).collect();
    assert!(["ann", "bo", "cy"].iter().all(|name| !words.contains(name)));
}

#[test]
fn splits_are_seeded_and_keep_hotels_and_identical_texts_together() {
    let mut reviews = plain(40);
    reviews[1].text = reviews[0].text.clone();
    let office = Office::new(&reviews);
    let split = |shares, by: Option<&str>, seed| {
        let splits = Some(Splits { shares, by: by.map(str::to_owned), seed });
        export(&office, Selection { splits, ..Selection::default() }, true)?;
        Ok::<_, Error>(
            ["train", "dev", "test"].map(|name| read(&office, &format!("out.{name}.jsonl"))),
        )
    };
    let parts = split([80.0, 10.0, 10.0], None, 1).unwrap();
    assert!(parts.iter().zip([32, 4, 4]).all(|(part, size)| part.len().abs_diff(size) <= 1));
    assert!(
        parts.iter().any(|part| part
            .iter()
            .filter(|review| review.text == reviews[0].text)
            .count()
            == 2)
    );
    assert_eq!(split([80.0, 10.0, 10.0], None, 1).unwrap(), parts);
    assert_ne!(split([80.0, 10.0, 10.0], None, 2).unwrap(), parts);

    // The repeated text ties hotels 0 and 1 together.
    let hotels = |part: Vec<Review>| {
        part.iter().map(|review| review.meta["hotel"].as_u64().unwrap()).collect::<BTreeSet<_>>()
    };
    let by_hotel = BTreeSet::from(split([2.0, 1.0, 1.0], Some("hotel"), 1).unwrap().map(hotels));
    assert_eq!(by_hotel, [[0, 1].into(), [2].into(), [3].into()].into());
    assert!(split([1.0; 3], Some("city"), 1).unwrap_err().message.contains("it has [\"hotel\"]"));
    assert_eq!(split([0.0; 3], None, 1).unwrap_err().code, Code::BadInput);
}

#[test]
fn nothing_is_overwritten_unasked() {
    let office = voted();
    std::fs::write(office.path("out.jsonl.card.md"), "mine").unwrap();
    assert_eq!(export(&office, Selection::default(), false).unwrap_err().code, Code::Exists);
    assert!(!office.path("out.jsonl").exists());
}

#[test]
fn a_clean_copy_has_no_trace_of_the_reviews_left_out() {
    let mut office = voted();
    office.lead.write_clean_copy(office.path("clean.clausa"), vec![office.key(0)]).unwrap();
    let bytes =
        String::from_utf8_lossy(&std::fs::read(office.path("clean.clausa")).unwrap()).into_owned();
    assert!(
        !bytes.contains("Slept 000")
            && !bytes.contains(&office.key(0))
            && bytes.contains("Slept 001")
    );
    assert_eq!(
        everything(&Project::open(&office.path("clean.clausa")).unwrap()),
        everything(&office.project())[1..]
    );
    assert!(doctor(&office.path("clean.clausa")).unwrap().problems.is_empty());
}

#[test]
fn a_split_that_is_left_from_an_earlier_export_is_named() {
    let office = Office::new(&plain(20));
    let messages = |shares| {
        let splits = Some(Splits { shares, by: None, seed: 1 });
        export(&office, Selection { splits, ..Selection::default() }, true)
            .unwrap()
            .messages
            .concat()
    };
    assert!(!messages([8.0, 1.0, 1.0]).contains("earlier export"));
    assert!(messages([9.0, 1.0, 0.0]).contains("out.test.jsonl is from an earlier export"));
}
