use serde_json::{Value, json};

use crate::{Shell, invented, json_lines};

/// Labels a packet's reviews as the invented corpus does, but for each one's first `slips` clauses.
pub fn annotate(shell: &Shell, name: &str, slips: usize) {
    let ids: Vec<_> = shell
        .export(&format!("{name}.clausa"))
        .into_iter()
        .map(|review| review["id"].clone())
        .collect();
    let mut lines = String::new();
    for mut review in
        json_lines(&invented(0..6)).into_iter().filter(|review| ids.contains(&review["id"]))
    {
        let round = &mut review["annotations"][0];
        round["annotator"] = json!(name);
        round["labels"].as_array_mut().unwrap()[..slips].fill(json!("other"));
        lines += &format!("{review}\n");
    }
    shell.write("work.jsonl", &lines);
    shell.ok(&format!("import {name}.clausa work.jsonl"));
}

#[test]
fn a_lead_takes_a_pilot_to_gold() {
    let shell = Shell::new();
    let bare = json_lines(&invented(0..6)).into_iter().map(|r| {
        format!("{}\n", json!({"id": r["id"], "text": r["text"], "clauses": r["clauses"]}))
    });
    shell.write("in.jsonl", &bare.collect::<String>());
    shell.ok("import p.clausa in.jsonl");
    let agreement =
        || serde_json::from_str::<Value>(&shell.ok("agreement p.clausa --json").0).unwrap();
    assert_eq!(
        [&agreement()["fleiss_kappa"], &agreement()["krippendorff_alpha"]],
        [&Value::Null; 2]
    );

    shell.write("guide.txt", "Read it all first.");
    shell.ok("guidelines p.clausa --set guide.txt");
    shell.ok("stage p.clausa pilot --guidelines 1 --lock-cuts true");
    assert!(
        shell
            .ok("assign p.clausa --annotators a,b,c --per-review 3 --stage pilot --limit 4")
            .0
            .contains("a: 4 new")
    );
    for (name, slips) in [("a", 0), ("b", 0), ("c", 1)] {
        shell.ok(&format!("packet p.clausa {name}.clausa --annotator {name}"));
        annotate(&shell, name, slips);
    }
    assert!(shell.ok("guidelines a.clausa").0.contains("Read it all first."));
    shell.fails("import a.clausa work.jsonl", "this is a packet");
    assert!(shell.ok("merge p.clausa a.clausa b.clausa c.clausa").0.contains("4 rounds finished"));
    assert!((0.5..1.0).contains(&agreement()["fleiss_kappa"].as_f64().unwrap()));
    assert!(shell.ok("team p.clausa").0.contains("Stage pilot: 12 of 12 finished"));
    assert!(shell.ok("agreement p.clausa --stage pilot").0.contains("in 4 reviews"));

    shell.ok("gold p.clausa --method dawid-skene");
    let disputes: Value = serde_json::from_str(&shell.ok("disputes p.clausa --json").0).unwrap();
    let id = disputes["cases"][0]["id"].as_str().unwrap();
    let label = disputes["cases"][0]["labels"][0].as_str().unwrap();
    shell.ok(&format!("rule p.clausa {id} 0 {label} --reason aside"));
    shell.ok("export p.clausa gold.jsonl --gold");
    let gold = json_lines(&String::from_utf8(shell.read("gold.jsonl")).unwrap());
    let ruled = &gold.iter().find(|review| review["id"] == id).unwrap()["annotations"][0];
    assert_eq!(
        (gold.len(), &ruled["kind"], &ruled["labels"][0]),
        (4, &json!("gold"), &json!(label))
    );

    let voted = ruled["provenance"][1]["shown"]["model"].as_str().unwrap();
    assert_eq!(voted, "dawid-skene", "a ruling keeps the method that settled gold");

    assert!(shell.ok(&format!("return p.clausa {id} --comment again")).0.contains("3 more rounds"));
    shell.ok("report p.clausa report.html");
    assert!(String::from_utf8(shell.read("report.html")).unwrap().contains("<svg"));
    shell.ok(&format!("exclude p.clausa {id}"));
    shell.ok("copy p.clausa clean.clausa --without-excluded");
    assert!(shell.ok("doctor clean.clausa").0.contains("5 reviews"));
}

#[test]
fn one_foreign_packet_fails_the_merge_but_the_others_arrive() {
    let shell = Shell::new();
    shell.write("in.jsonl", &invented(0..2));
    shell.ok("init q.clausa");
    for (project, name) in [("p", "a"), ("q", "b")] {
        shell.ok(&format!("import {project}.clausa in.jsonl"));
        shell.ok(&format!("assign {project}.clausa --annotators {name} --per-review 1"));
        shell.ok(&format!("packet {project}.clausa {name}.clausa --annotator {name}"));
        annotate(&shell, name, 0);
    }
    shell.fails("merge p.clausa b.clausa a.clausa", "b.clausa belongs to another project");
    assert!(!shell.succeeds_unread("merge p.clausa a.clausa b.clausa"));
    assert!(shell.succeeds_unread("merge p.clausa a.clausa"));
    shell.ok("copy a.clausa spare.clausa");
    assert_eq!(shell.export("spare.clausa"), shell.export("a.clausa"));
    shell.fails("copy a.clausa spare.clausa", "already exists");
    let names: Vec<_> = shell.export("p.clausa")[0]["annotations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|a| a["annotator"].clone())
        .collect();
    assert_eq!(names, ["a", "model"]);
}
