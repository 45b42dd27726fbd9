//! The files of `tests/projects`, which every release must open whole.

use std::collections::BTreeSet;

use clausa_store::{Project, Viewer};

use crate::{Shell, json_lines};

const PROJECT: &[u8] = include_bytes!("../../../../tests/projects/v1.clausa");
const PACKET: &[u8] = include_bytes!("../../../../tests/projects/v1-packet.clausa");
const CORPUS: &str = include_str!("../../../../tests/projects/v1.jsonl");

const TRAINED: &[u8] = include_bytes!("../../../../tests/projects/v1-trained.clausa");
const PREDICTED: &str = include_str!("../../../../tests/projects/v1-predicted.jsonl");

const KINDS: &str = "assigned check_set clause_ruled flag_answered gold_explained guidelines_set \
    lead_key_set person_added person_excluded project_created redone review_added review_excluded round_edited \
    round_imported scheme_set stage_set undone votes_counted";

#[test]
fn a_version_1_project_opens_whole_and_takes_its_packet() {
    let shell = Shell::new();
    let path = shell.0.path().join("old.clausa");
    std::fs::write(&path, PROJECT).unwrap();
    std::fs::write(path.with_file_name("packet.clausa"), PACKET).unwrap();

    let events = Project::open(&path).unwrap().events(&Viewer::Lead).unwrap();
    let kinds: BTreeSet<_> = events.iter().map(|event| event.kind.as_str()).collect();
    assert_eq!(kinds, KINDS.split(' ').collect());
    // An event that is no longer understood would be a warning.
    assert_eq!(shell.ok("doctor old.clausa").1, "");
    let team = shell.ok("team old.clausa").0;
    assert!(
        team.contains("4 with gold; 1 more excluded") && team.contains("c (excluded)"),
        "{team}"
    );
    assert!(shell.ok("guidelines old.clausa").0.contains("Read it all first."));

    assert!(shell.ok("merge old.clausa packet.clausa").0.contains("1 round finished"));
    shell.ok("export old.clausa old.jsonl --include-excluded");
    let exported = String::from_utf8(shell.read("old.jsonl")).unwrap();
    let mut exported = json_lines(&exported);
    for round in exported.iter_mut().flat_map(|r| r["annotations"].as_array_mut().unwrap()) {
        // Version 1 did not say how gold was reached.
        round.as_object_mut().unwrap().remove("reached");
    }
    // Its gold overlooked the packet's vote. That makes a tie, which stays as gold had it.
    let mut expected = json_lines(CORPUS);
    let gold = expected[1]["annotations"].as_array_mut().unwrap().last_mut().unwrap();
    gold["provenance"][2]["shown"]["confidence"] = 0.5.into();
    assert_eq!(exported, expected);
}

#[test]
fn the_models_of_a_version_1_project_predict_as_they_did() {
    let shell = Shell::new();
    std::fs::write(shell.0.path().join("old.clausa"), TRAINED).unwrap();
    shell.write("in.jsonl", PREDICTED);
    let (out, err) = shell.ok("predict in.jsonl --project old.clausa --no-encoder");
    assert!(err.contains("Using lspi-"), "{err}");
    let said = |lines: &str| {
        let parts = |review: &serde_json::Value| {
            ["annotator", "labels", "links"].map(|part| review["annotations"][0][part].clone())
        };
        json_lines(lines).iter().map(parts).collect::<Vec<_>>()
    };
    assert_eq!(said(&out), said(PREDICTED));
}
