//! The files that release 13459cc wrote. Each must open with all that it holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clausa_store::{HistorySizes, Project, Viewer};
use serde_json::{Value, json};

use crate::{Shell, json_lines};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/projects").join(name)
}

/// With a copy of each file, under its own name.
fn shell_with(names: &[&str]) -> Shell {
    let shell = Shell::new();
    for name in names {
        std::fs::write(shell.0.path().join(name), std::fs::read(frozen(name)).unwrap()).unwrap();
    }
    shell
}

/// Every column of every event, read without Clausa.
fn log(path: &Path) -> Vec<Vec<rusqlite::types::Value>> {
    let file = rusqlite::Connection::open(path).unwrap();
    let mut rows = file.prepare("SELECT * FROM events WHERE kind <> 'lead_key_set'").unwrap();
    let rows = rows.query_map([], |row| (0..11).map(|column| row.get(column)).collect());
    rows.unwrap().map(Result::unwrap).collect()
}

/// The export, less the fields that it has gained since.
fn export(shell: &Shell, project: &str) -> Vec<Value> {
    shell.ok(&format!("export {project} out.jsonl --include-excluded --overwrite"));
    let mut reviews = json_lines(&String::from_utf8(shell.read("out.jsonl")).unwrap());
    for annotation in reviews.iter_mut().flat_map(|r| r["annotations"].as_array_mut().unwrap()) {
        annotation.as_object_mut().unwrap().remove("reached");
    }
    reviews
}

/// The release's own export, but for the two rounds that it read wrongly.
fn expected() -> Vec<Value> {
    let mut reviews = json_lines(&std::fs::read_to_string(frozen("v1-team.jsonl")).unwrap());
    // A second round that was only opened.
    let opened = reviews[6]["annotations"].as_array_mut().unwrap().pop().unwrap();
    assert_eq!((&opened["round"], &opened["labels"]), (&json!(2), &json!([null, null, null])));
    // A finished round whose last label was changed afterwards.
    let (clauses, finished) = (reviews[7]["clauses"].clone(), reviews[6]["annotations"][0].clone());
    let changed = &mut reviews[7]["annotations"][0];
    changed["unfinished"] =
        json!({"clauses": clauses, "labels": changed["labels"], "links": changed["links"]});
    for field in ["status", "labels", "provenance"] {
        changed[field] = finished[field].clone();
    }
    reviews
}

#[track_caller]
fn assert_whole(shell: &Shell, name: &str) {
    assert_eq!(export(shell, name), expected());
    assert_eq!(shell.ok(&format!("doctor {name}")).1, "");
    let path = shell.0.path().join(name);
    assert_eq!(log(&path), log(&frozen("v1-team.clausa")));
    let project = Project::open(&path).unwrap();
    assert_eq!(project.history_sizes().unwrap(), Some(HistorySizes { type_l: 2, type_c: 3 }));
    let setup = project.setup().unwrap();
    let stages: Vec<_> = setup.stages.iter().map(|stage| &*stage.name).collect();
    let guidelines: Vec<_> = setup.guidelines.iter().map(|v| &*v.guidelines.text).collect();
    let people: Vec<_> =
        setup.people.iter().map(|person| (&*person.name, person.excluded)).collect();
    assert_eq!(stages, ["pilot", "production"]);
    assert_eq!(guidelines, ["Read it all first.", "A tip is other."]);
    assert_eq!(people, [("a", false), ("b", false), ("c", true)]);
    assert!(setup.scheme.label("aside").is_some());
    let reviews: Vec<_> = project.reviews(&Viewer::Lead).map(Result::unwrap).collect();
    assert_eq!(reviews.iter().map(|review| review.assignments.len()).sum::<usize>(), 21);
    assert_eq!(reviews.iter().map(|review| review.checks.len()).sum::<usize>(), 3);
    assert_eq!(reviews[2].flags("b")[0].answer.unwrap().text, "Yes.");
    assert!(reviews[2].excluded);
}

#[test]
fn a_project_with_every_kind_of_event_opens_whole() {
    let shell = shell_with(&["v1-team.clausa"]);
    let before = shell.read("v1-team.clausa");
    assert!(shell.ok("doctor v1-team.clausa").0.contains("80 events, 8 reviews"));
    assert!(shell.read("v1-team.clausa") == before, "doctor changes nothing");
    assert_whole(&shell, "v1-team.clausa");
    assert!(shell.ok("backups v1-team.clausa").0.contains("before a migration"));
    let events =
        Project::open(&shell.0.path().join("v1-team.clausa")).unwrap().events(&Viewer::Lead);
    let kinds: BTreeSet<_> = events.unwrap().into_iter().map(|event| event.kind).collect();
    assert_eq!(kinds.len(), 19 + 1, "the release's kinds, and the lead's key");
}

#[test]
fn a_backup_restores_whole_and_a_project_repairs_whole() {
    let shell = shell_with(&["v1-team.clausa", "v1-team.clausa-backup"]);
    shell.ok("restore v1-team.clausa-backup restored.clausa");
    shell.ok("repair v1-team.clausa repaired.clausa");
    assert_whole(&shell, "restored.clausa");
    assert_whole(&shell, "repaired.clausa");
}

#[test]
fn a_packet_that_is_out_still_merges_and_still_opens() {
    let shell = shell_with(&["v1-team.clausa", "v1-team-packet.clausa"]);
    let said = shell.ok("merge v1-team.clausa v1-team-packet.clausa").0;
    assert!(said.contains("a's packet: 1 new event, 1 review changed, 1 round finished"), "{said}");
    let own = json_lines(&std::fs::read_to_string(frozen("v1-team-packet.jsonl")).unwrap());
    assert_eq!(export(&shell, "v1-team-packet.clausa"), own);
    let unsent = &own[1]["annotations"][1];
    assert!(
        export(&shell, "v1-team.clausa")[1]["annotations"].as_array().unwrap().contains(unsent)
    );
    shell.ok("packet v1-team.clausa v1-team-packet.clausa --annotator a");
    assert_eq!(export(&shell, "v1-team-packet.clausa"), own);
}

#[test]
fn two_old_copies_of_the_leads_file_merge_and_an_edited_old_packet_is_still_a_packet() {
    let shell = shell_with(&["v1-team.clausa", "v1-team-packet.clausa"]);
    std::fs::write(shell.0.path().join("twin.clausa"), shell.read("v1-team.clausa")).unwrap();
    shell.ok("exclude twin.clausa r5");
    assert!(shell.ok("merge v1-team.clausa twin.clausa").0.contains("Another copy: "));
    let packet = rusqlite::Connection::open(shell.0.path().join("v1-team-packet.clausa")).unwrap();
    packet.execute("DELETE FROM packet", []).unwrap();
    shell.ok("exclude v1-team-packet.clausa r6");
    assert!(shell.ok("merge v1-team.clausa v1-team-packet.clausa").0.contains("a's packet: "));
    assert!(shell.ok("team v1-team.clausa").0.contains("2 more excluded"));
}

#[test]
fn old_copies_and_an_old_backup_give_the_same_pseudonyms_before_and_after_a_merge() {
    let shell = shell_with(&["v1-team.clausa", "v1-team.clausa-backup"]);
    std::fs::write(shell.0.path().join("twin.clausa"), shell.read("v1-team.clausa")).unwrap();
    shell.ok("restore v1-team.clausa-backup restored.clausa");
    let disguised = |project: &str| {
        shell.ok(&format!("export {project}.clausa out.jsonl --pseudonyms --overwrite"));
        String::from_utf8(shell.read("out.jsonl")).unwrap()
    };
    let first = disguised("v1-team");
    assert!(first.contains("annotator-") && first == disguised("twin"));
    shell.ok("merge v1-team.clausa twin.clausa");
    assert!(first == disguised("v1-team") && first == disguised("restored"));
}

#[test]
fn a_tuned_reader_and_an_exported_model_predict_as_they_did() {
    let shell = shell_with(&["v1-tuned.clausa", "v1-model.clausa", "v1-tuned-predicted.jsonl"]);
    let then = json_lines(&String::from_utf8(shell.read("v1-tuned-predicted.jsonl")).unwrap());
    for file in ["v1-tuned.clausa", "v1-model.clausa"] {
        let (out, err) = shell.ok(&format!("predict v1-tuned-predicted.jsonl --project {file}"));
        assert!(err.contains("Using lspi-76908ab882 and reader-b5375a5061"), "{err}");
        let now = json_lines(&out);
        assert_eq!(now.len(), then.len());
        for (now, then) in now.iter().zip(&then) {
            let [now, then] = [now, then].map(|review| &review["annotations"][0]);
            assert_eq!([&now["labels"], &now["links"]], [&then["labels"], &then["links"]]);
            // Another CPU's kernels round differently.
            let confidences = |round: &Value| -> Vec<f64> {
                let entries = round["provenance"].as_array().unwrap().iter();
                entries.map(|entry| entry["shown"]["confidence"].as_f64().unwrap()).collect()
            };
            let mut pairs = confidences(now).into_iter().zip(confidences(then));
            assert!(pairs.all(|(now, then)| (now - then).abs() < 0.005));
        }
    }
    let learned = json_lines(&crate::invented(0..6));
    let labels = |review: &Value| review["annotations"][0]["labels"].clone();
    assert!(export(&shell, "v1-tuned.clausa").iter().map(labels).eq(learned.iter().map(labels)));
}

#[test]
fn models_that_rest_on_an_earlier_starter_are_retrained_from_the_log() {
    let shell = shell_with(&["v1-tuned.clausa", "v1-model.clausa", "v1-tuned-predicted.jsonl"]);
    let said = |file| shell.ok(&format!("predict v1-tuned-predicted.jsonl --project {file}")).1;
    assert!(said("v1-tuned.clausa").contains("rest on an earlier starter"));
    assert!(!said("v1-model.clausa").contains("earlier starter"), "it has no log to train on");
    let report: Value = serde_json::from_str(&shell.ok("train v1-tuned.clausa --json").0).unwrap();
    let [labels, links] = ["labels", "links"].map(|part| report[part]["model"].as_str().unwrap());
    let after = said("v1-tuned.clausa");
    assert!(after.contains(&format!("Using {labels} and {links}.")), "{after}");
    assert!(!after.contains("earlier starter") && labels != "lspi-76908ab882", "{after}");
}
