//! These use the real encoder, and download it the first time.

use serde_json::{Value, json};

use crate::{Shell, json_lines};

/// Praise supports a good verdict, and blame attacks it.
fn pairs(things: &[&str]) -> String {
    let opinions =
        [("lovely", "support"), ("filthy", "attack"), ("superb", "support"), ("awful", "attack")];
    let line = |thing, (word, kind)| {
        let source = format!("The {thing} was {word}.");
        json!({"source": source, "target": "A good hotel.", "type": kind}).to_string() + "\n"
    };
    things.iter().flat_map(|thing| opinions.map(|opinion| line(thing, opinion))).collect()
}

#[test]
fn it_learns_pairs_and_scores_them_in_order() {
    let shell = Shell::new();
    shell.write("train.jsonl", &pairs(&["bed", "room", "pool", "view"]));
    shell.write("dev.jsonl", &pairs(&["bar", "bed"]));
    let (out, err) =
        shell.ok("pairs train train.jsonl --dev dev.jsonl --out m --batch-size 4 --tune top:2");
    assert!(
        out.contains("Epoch 4: dev macro-F1 1.000") && err.contains("4 of the 8 dev pairs"),
        "{out}{err}"
    );

    let long =
        json!({"id": 7, "source": "The lift was awful. ".repeat(60), "target": "A good hotel."});
    shell.write("new.jsonl", &format!("{}{long}", pairs(&["lobby"]).replace("type", "was")));
    let (out, err) = shell.ok("pairs score m new.jsonl");
    assert!(err.contains("1 of the 5 pairs did not fit in 128 tokens"), "{err}");
    let scored = json_lines(&out);
    assert_eq!(
        (scored.len(), &scored[4]["id"], &scored[4]["source"]),
        (5, &json!(7), &long["source"])
    );
    for pair in &scored[..4] {
        assert!(pair["type"] == pair["was"] && pair["confidence"].as_f64() > Some(0.5), "{pair}");
    }

    shell.write("test.jsonl", &pairs(&["lobby"]).replacen("attack", "support", 1));
    let scores: Value =
        serde_json::from_str(&shell.ok("pairs evaluate m test.jsonl --json").0).unwrap();
    assert_eq!(scores["accuracy"], json!({"value": 0.75, "low": 0.25, "high": 1.0}));
    assert_eq!(scores["f1"]["support"]["value"], 0.8);
}

#[test]
fn what_cannot_be_learned_is_refused_before_any_training() {
    let shell = Shell::new();
    shell.write("good.jsonl", &pairs(&["bed"]));
    shell.write("one.jsonl", &pairs(&["bed"]).replace("attack", "support"));
    shell.write("bare.jsonl", &pairs(&["bed"]).replace("type", "was"));
    shell.write("odd.jsonl", &pairs(&["bed"]).replace("attack", "rebuttal"));
    shell.fails("pairs train one.jsonl --out m", "every pair in one.jsonl has the type");
    shell.fails("pairs train bare.jsonl --out m", r#"bare.jsonl, line 1: it has no "type""#);
    shell.fails("pairs train good.jsonl --dev odd.jsonl --out m", "line 2: no training pair has");
    shell.fails("pairs train good.jsonl --out m --tune some", "like adapters:8");
    shell.fails("pairs train good.jsonl --out good.jsonl", "good.jsonl: ");
    shell.fails("pairs score m good.jsonl", "m holds no model");
}
