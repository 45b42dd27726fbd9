use std::collections::{BTreeMap, BTreeSet};

use clausa_agreement::Method;
use clausa_app::{
    Code, Error, Export, ExportOptions, ExportSummary, Job, Selection, Splits, Whose,
};
use clausa_corpus::{Review, Status};
use clausa_formats::Format;

use crate::gold::voted;
use crate::office::{Office, finish, plain};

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

fn splits(shares: [f64; 3], by: Option<&str>, seed: u32) -> Selection {
    let splits = Some(Splits { shares, by: by.map(str::to_owned), seed });
    Selection { splits, ..Selection::default() }
}

/// Each exported review's side, by its id.
fn sides(office: &Office, selection: Selection) -> BTreeMap<String, &'static str> {
    export(office, selection, true).unwrap();
    let mut sides = BTreeMap::new();
    for side in ["train", "dev", "test"] {
        let name = format!("out.{side}.jsonl");
        let reviews = if office.path(&name).exists() { read(office, &name) } else { Vec::new() };
        for review in reviews {
            assert_eq!(review.meta["split"], side);
            assert!(sides.insert(review.id, side).is_none(), "it is in two files");
        }
    }
    sides
}

#[test]
fn a_review_keeps_its_side_as_the_corpus_grows_and_whatever_else_is_exported() {
    let mut reviews = plain(400);
    reviews[399].text = reviews[0].text.clone();
    let mut office = Office::new(&reviews[..120]);
    let seeded = |seed| splits([0.7, 0.1, 0.2], None, seed);
    let first = sides(&office, seeded(1));
    assert_ne!(sides(&office, seeded(2)), first);

    office.import(&reviews);
    office.lead.exclude_reviews(vec![office.key(5)], true).unwrap();
    let grown = sides(&office, seeded(1));
    assert!(first.iter().all(|(id, side)| id == "r5" || grown[id] == *side));
    assert_eq!(grown["r399"], grown["r0"]);
    for (side, share) in [("train", 280), ("dev", 40), ("test", 80)] {
        assert!(grown.values().filter(|own| **own == side).count().abs_diff(share) < 20, "{side}");
    }

    (0..9).for_each(|index| finish(&mut office.project(), "ann", &office.key(index), 1, "MCP"));
    let few = sides(&office, Selection { status: Some(Status::Finished), ..seeded(1) });
    assert!(few.len() == 8 && few.iter().all(|(id, side)| grown[id] == *side));
    assert_eq!(export(&office, splits([0.0; 3], None, 1), true).unwrap_err().code, Code::BadInput);
}

#[test]
fn a_split_keeps_hotels_together_and_what_the_reviews_came_with() {
    let mut reviews = plain(13);
    [2, 3, 12].into_iter().for_each(|index| reviews[index].text = reviews[0].text.clone());
    for (index, split) in [(0, "test"), (1, "Validation"), (2, "fold 3"), (3, "test"), (12, "dev")]
    {
        reviews[index].meta.insert("split".into(), split.into());
    }
    let office = Office::new(&reviews);
    let by_hotel = || splits([1.0, 0.0, 0.0], Some("hotel"), 1);
    let sides = sides(&office, by_hotel());
    for (index, side) in ["test", "dev", "train", "test"].into_iter().enumerate() {
        assert_eq!(
            [sides[&format!("r{}", index + 4)], sides[&format!("r{}", index + 8)]],
            [side; 2]
        );
    }
    // Their text is in test, though one's hotel is in train and the other came with dev.
    assert!(!sides.contains_key("r2") && !sides.contains_key("r12") && sides.len() == 11);
    assert!(export(&office, by_hotel(), true).unwrap().messages[0].starts_with("Left out 2 of"));
    assert_eq!(read(&office, "out.dev.jsonl")[0].meta["original_split"], "Validation");
    let by_city = export(&office, splits([1.0; 3], Some("city"), 1), true);
    assert!(by_city.unwrap_err().message.contains("has no field \"city\""));
}

#[test]
fn the_counts_and_an_empty_split_are_told_before_anything_is_written() {
    let mut reviews = plain(20);
    reviews.iter_mut().for_each(|review| review.meta["hotel"] = "Alder".into());
    let selection = Some(splits([80.0, 10.0, 10.0], Some("hotel"), 0));
    let options = ExportOptions { format: Format::Jsonl, overwrite: false, selection };
    let office = Office::new(&reviews);
    let summary =
        Export::gather(&office.project(), &options, &Job::quiet()).unwrap().summary().clone();
    assert!(summary.notes[0].contains(" 20") && summary.notes[0].matches(" 0").count() == 2);
    assert_eq!(summary.messages.iter().filter(|m| m.starts_with("No review falls in")).count(), 2);
}

#[test]
fn nothing_is_overwritten_unasked() {
    let office = voted();
    std::fs::write(office.path("out.jsonl.card.md"), "mine").unwrap();
    assert_eq!(export(&office, Selection::default(), false).unwrap_err().code, Code::Exists);
    assert!(!office.path("out.jsonl").exists());
}

#[test]
fn a_split_export_is_all_old_or_all_new() {
    let office = Office::new(&plain(60));
    let listing = |folder: &str| -> BTreeSet<_> {
        let entries = office.path(folder).read_dir().unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    };
    let write = |format, out: &str, shares, job: &Job| {
        let selection = Some(splits(shares, None, 1));
        let options = ExportOptions { format, overwrite: true, selection };
        Export::gather(&office.project(), &options, &Job::quiet())?.write(&office.path(out), job)
    };
    for (format, out, names) in [
        (Format::Jsonl, "a/o.jsonl", "o.dev.jsonl o.train.jsonl o.train.jsonl.card.md"),
        (
            Format::LabelStudio,
            "b/o",
            "o.dev.json o.dev.xml o.train.json o.train.json.card.md o.train.xml",
        ),
        (Format::Brat, "c/corpus-v1.2", "corpus-v1.2.dev corpus-v1.2.train"),
    ] {
        // With what a killed export leaves.
        std::fs::create_dir_all(office.path(&format!("{}/.clausa-unfinished-x/new", &out[..1])))
            .unwrap();
        let old = write(format, out, [6.0, 2.0, 2.0], &Job::quiet()).unwrap().paths;
        let contents = || old.iter().map(|path| std::fs::read(path).ok()).collect::<Vec<_>>();
        let (before, listed) = (contents(), listing(&out[..1]));

        // The last part can't be put in place.
        let last = old.iter().find(|path| path.to_string_lossy().contains(".test")).unwrap();
        let aside = office.path("aside");
        std::fs::rename(last, &aside).unwrap();
        if format.is_folder() { std::fs::write(last, "") } else { std::fs::create_dir(last) }
            .unwrap();
        assert!(write(format, out, [2.0, 2.0, 6.0], &Job::quiet()).is_err());
        std::fs::remove_file(last).or_else(|_| std::fs::remove_dir(last)).unwrap();
        std::fs::rename(aside, last).unwrap();
        assert!(contents() == before && listing(&out[..1]) == listed, "{format}");

        write(format, out, [8.0, 2.0, 0.0], &Job::quiet()).unwrap();
        assert_eq!(listing(&out[..1]), names.split(' ').map(str::to_owned).collect());
    }
}
