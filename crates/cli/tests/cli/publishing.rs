use std::collections::BTreeMap;
use std::path::Path;

use clausa_corpus::digest_bytes;
use serde_json::{Value, json};

use crate::server::Server;
use crate::{Shell, invented, json_lines};

const CARD: &str = r#"{"title": "Rooms", "authors": ["Lena Meyer"], "licence": "CC0-1.0"}"#;

#[test]
fn a_release_waits_for_the_card_and_for_unfinished_work() {
    let shell = Shell::new();
    let mut reviews = json_lines(&invented(0..4));
    reviews[1]["meta"] = json!({"author": "jo@example.org"});
    reviews[3]["annotations"] = json!([]);
    shell.write("in.jsonl", &reviews.iter().map(|own| format!("{own}\n")).collect::<String>());
    shell.ok("import p.clausa in.jsonl");
    let id = |index: usize| reviews[index]["id"].as_str().unwrap();
    shell.write("ids.txt", &format!("\u{feff}{}\r\n\r\n", id(3)));
    shell.ok("assign p.clausa --annotators a --per-review 1 --ids-file ids.txt");
    assert!(shell.ok("team p.clausa").0.contains("A list of 1 review, given by id."));

    shell.fails("release p.clausa 1.0", "the card lacks a title");
    shell.write("card.json", &CARD.replace("licence", "license"));
    shell.fails("release p.clausa --set-card card.json", "did you mean \"licence\"");
    shell.write("card.json", CARD);
    shell.ok("release p.clausa --set-card card.json");
    assert!(shell.ok("release p.clausa --card").0.contains("\"title\": \"Rooms\""));
    let shown = shell.ok("release p.clausa").0;
    let contact = format!("--keep it: {}, which holds jo@example.org (in author)", id(1));
    assert!(shown.contains("would hold 2 reviews") && shown.contains(&contact), "{shown}");
    shell.fails("release p.clausa 1.0", "Unfinished: Assignments still to do: 1 by a.");
    shell.fails("export p.clausa c.jsonl --release 1.0", "no release yet");

    shell.ok("release p.clausa 1.0 --unfinished --split 1,0,0 --without-fields author");
    shell.ok("release p.clausa 1.1 --unfinished");
    let listed: Value = serde_json::from_str(&shell.ok("release p.clausa --json").0).unwrap();
    assert_eq!(listed["releases"][1]["sides"], json!([3, 0, 0]));
    shell.fails("export p.clausa c.jsonl --release 1.0 --gold", "as it was made");
    shell.fails("export p.clausa c.jsonl --release 2", "it has 1.1 and 1.0");

    // What goes with an earlier export goes when it is replaced, and the card keeps the lead's words.
    let exists = |name: &str| shell.0.path().join(name).exists();
    shell.ok("export p.clausa c.jsonl --release 1.1");
    assert!(exists("c.train.jsonl.changes.md") && exists("c.train.jsonl.citation.cff"));
    shell.ok("export p.clausa c.jsonl --split 1,0,0 --overwrite");
    assert!(!exists("c.train.jsonl.changes.md"));
    assert!(String::from_utf8(shell.read("c.train.jsonl.card.md")).unwrap().contains("# Rooms\n"));

    shell.ok("export p.clausa b --release 1.1 --format brat");
    shell.ok("init q.clausa");
    shell.ok("import q.clausa b.train");
    assert_eq!(shell.export("q.clausa").len(), 3);
    assert!(shell.ok("report p.clausa t --tables --no-encoder").1.contains("no baselines"));
}

#[test]
fn a_table_says_each_rows_stage_and_whether_its_round_is_the_last() {
    let shell = Shell::new();
    let round = |round: u32, status: &str, stage: &str| json!({"annotator": "a", "round": round, "status": status, "labels": ["other"], "conditions": {"stage": stage}});
    let rounds =
        [round(1, "finished", "pilot"), round(2, "finished", "main"), round(3, "draft", "main")];
    let review =
        json!({"text": "Fine.", "clauses": [{"start": 0, "end": 5}], "annotations": rounds});
    shell.write("in.jsonl", &review.to_string());
    shell.ok("import p.clausa in.jsonl");
    shell.ok("export p.clausa out.csv");
    let table = String::from_utf8(shell.read("out.csv")).unwrap().replace('"', "");
    let cells: Vec<Vec<_>> =
        table.lines().map(|row| row.split(',').skip(14).take(2).collect()).collect();
    assert_eq!(cells, [["stage", "last_round"], ["pilot", "no"], ["main", "yes"], ["main", "no"]]);
}

fn digests(folder: &Path, prefix: &str, found: &mut BTreeMap<String, String>) {
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        match entry.path().is_dir() {
            true => digests(&entry.path(), &format!("{name}/"), found),
            false => drop(found.insert(name, digest_bytes(&std::fs::read(entry.path()).unwrap()))),
        }
    }
}

#[test]
fn another_lead_gets_a_release_from_the_hub_and_an_annotator_does_not() {
    let (server, shell) = (Server::new(), Shell::new());
    shell.write("in.jsonl", &invented(0..5));
    shell.write("card.json", CARD);
    shell.ok("import p.clausa in.jsonl");
    shell.ok("assign p.clausa --annotators a --per-review 1 --limit 2");
    shell.ok("release p.clausa --set-card card.json");
    shell.ok("release p.clausa 1.0 --unfinished");
    let url = server.lead_url();
    for file in ["p.clausa", "next.clausa", "a.clausa --annotator a"] {
        shell.ok(&format!("sync {file} --hub {url}"));
    }
    let [first, next] = ["p", "next"].map(|name| {
        shell.ok(&format!("export {name}.clausa {name} --release 1.0 --format huggingface"));
        let mut files = BTreeMap::new();
        digests(&shell.0.path().join(name), "", &mut files);
        files
    });
    assert!(first == next && first.contains_key("CITATION.cff"));
    assert!(shell.ok("team next.clausa").0.contains("A random sample of 2 from the 5"));
    let share = String::from_utf8_lossy(&shell.read("a.clausa")).into_owned();
    for secret in ["card_set", "reviews_drawn", "release_made", "review_frozen"] {
        assert!(!share.contains(secret), "{secret}");
    }
}

/// A writer that changes must go on writing older releases as it did. Never renew these digests.
#[test]
fn a_release_made_by_an_earlier_clausa_gives_the_same_bytes() {
    let (shell, mut found) = (Shell::new(), BTreeMap::new());
    let project = include_bytes!("../../../../tests/projects/v2-released.clausa");
    std::fs::write(shell.0.path().join("old.clausa"), project).unwrap();
    for format in
        "jsonl csv xlsx conll label-studio doccano brat cas-json aif huggingface".split(' ')
    {
        let (folder, mut files) = (shell.0.path().join(format), BTreeMap::new());
        std::fs::create_dir(&folder).unwrap();
        shell.ok(&format!("export old.clausa {format}/c --release 2.0 --format {format}"));
        digests(&folder, "", &mut files);
        found.insert(format, digest_bytes(format!("{files:?}").as_bytes()));
    }
    let expected = include_str!("../../../../tests/projects/v2-released.json");
    assert_eq!(json!(found), serde_json::from_str::<Value>(expected).unwrap());
}
