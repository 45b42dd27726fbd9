//! Whose work a file is, where it does not say.

use clausa_formats::ReadOptions;
use serde_json::json;

use crate::fixture::{Desk, import_with};

/// The summary's annotators for a folder of these files, which are about the text that they name.
fn authors(files: &[(&str, &str)], renamed: &[(&str, &str)]) -> Result<String, String> {
    let desk = Desk::new();
    for ((name, text), label) in files.iter().zip('a'..) {
        let path = format!("study/{name}");
        let span = json!({"start": 0, "end": 4, "labels": [label]});
        let contents = match name.rsplit_once('.').unwrap().1 {
            "ann" => {
                desk.put(&path.replace(".ann", ".txt"), text);
                format!("T1\t{label} 0 4\t{text}")
            }
            "json" => json!([{"data": {"text": text}, "annotations": [{"completed_by": 1, "result": [{"value": span}]}]}]).to_string(),
            "ndjson" => json!({"text": text, "clauses": [{"start": 0, "end": 4}], "annotations": [{"labels": [label]}]}).to_string(),
            _ => json!({"id": 1, "text": text, "label": [[0, 4, label]]}).to_string(),
        };
        desk.put(&path, contents);
    }
    let annotators = renamed.iter().map(|&(old, new)| (old.to_owned(), new.to_owned())).collect();
    let options = ReadOptions { annotators, ..ReadOptions::default() };
    let imported = import_with(&desk.path("study"), &options).map_err(|error| error.to_string())?;
    Ok(imported.authors().replace("Annotators: ", ""))
}

#[test]
fn the_part_of_the_path_that_tells_people_apart_names_them() {
    let (good, poor) = ("Good", "Poor");
    let cases: [(&[(&str, &str)], &str); _] = [
        (&[("ana.jsonl", good), ("bo.jsonl", good)], "ana (1), bo (1)."),
        (&[("ana/all.jsonl", good), ("bo/all.jsonl", poor)], "ana (1), bo (1)."),
        (
            &[("ana/may.jsonl", good), ("ana/june.jsonl", poor), ("bo/x.jsonl", good)],
            "ana (2), bo (1).",
        ),
        (&[("ana/a.ndjson", good), ("bo/a.ndjson", good)], "ana (1), bo (1)."),
        (&[("ana/project-1.json", good), ("bo/project-1.json", good)], "ana (1), bo (1)."),
        (
            &[("ana/train/1.ann", good), ("ana/test/2.ann", poor), ("bo/3.ann", poor)],
            "ana (2), bo (1).",
        ),
        (
            &[("inns/ana.jsonl", good), ("inns/bo.jsonl", good), ("spas/ana.jsonl", poor)],
            "ana (2), bo (1).",
        ),
        (&[("train/ana.jsonl", good), ("test/ana.jsonl", poor)], "ana (2)."),
        (
            &[("round 1/ana/1.ann", good), ("round 2/ana/1.ann", good)],
            "ana (2, with 1 later round).",
        ),
        (&[("set1/1.ann", good), ("set2/1.ann", good)], "set1 (1), set2 (1)."),
        (&[("train/1.ann", good), ("test/1.ann", poor)], "study (2)."),
        (&[("all.jsonl", good)], "study (1)."),
    ];
    for (files, expected) in cases {
        assert_eq!(authors(files, &[]).unwrap(), expected, "{files:?}");
    }
}

#[test]
fn the_user_can_set_a_name() {
    let (one, two) = ([("x.json", "Good")], [("a.jsonl", "Good"), ("b.jsonl", "Good")]);
    assert_eq!(authors(&one, &[("", "Ana")]).unwrap(), "Ana (1).");
    assert_eq!(authors(&two, &[("b", "Bo")]).unwrap(), "a (1), Bo (1).");
    assert!(
        authors(&two, &[("", "Ana")]).unwrap_err().contains("several annotators (\"a\", \"b\")")
    );
    assert!(
        authors(&one, &[("1", &"n".repeat(200))]).unwrap_err().contains("limit of 80 characters")
    );
}
