use serde_json::{Value, json};

use crate::{Shell, invented};

fn simulate(shell: &Shell, flags: &str) -> Value {
    serde_json::from_str(&shell.ok(&format!("simulate c.jsonl --json {flags}")).0).unwrap()
}

#[test]
fn every_move_and_correction_is_counted() {
    let shell = Shell::new();
    let clauses: Vec<_> = (0..5).map(|at| json!({"start": 3 * at, "end": 3 * at + 2})).collect();
    let link = |source, target, kind| json!({"source": source, "target": target, "type": kind});
    let annotation = json!({
        "labels": ["major_claim", "claim", "claim", "premise", "premise"],
        "links": [link(1, 0, "attack"), link(3, 1, "support"), link(4, 2, "support")],
    });
    shell.write(
        "c.jsonl",
        &json!({"text": "A. B. C. D. E.", "clauses": clauses, "annotations": [annotation]})
            .to_string(),
    );
    // A new scheme has no model yet, so the nearest-claim rule proposes, the premises first.
    let replay =
        &simulate(&shell, "--no-encoder --scheme essay --shuffles 0")["runs"][0]["reviews"][0];
    let keys: Vec<_> =
        replay["keys"].as_array().unwrap().iter().map(|key| key.as_str().unwrap()).collect();
    assert_eq!(keys[..5], ["1", "2", "2", "3", "3"]);
    assert_eq!((keys.last(), &replay["counts"]["keys_unaided"]), (Some(&"f"), &json!(keys.len())));

    let unaided = &simulate(&shell, "--no-encoder --shuffles 0")["runs"][0]["reviews"][0]["counts"]
        ["keys_unaided"];
    // Five labels; Alt+2 for D; Enter for E; A for B; U for C; and F.
    assert_eq!(unaided, 10);
}

#[test]
fn both_orders_replay_the_same_reviews_and_suggestions_save_keys() {
    let shell = Shell::new();
    shell.write("c.jsonl", &invented(0..8));
    shell.write("test.jsonl", &invented(8..12));
    let runs = simulate(&shell, "--encoder light --quick --test test.jsonl")["runs"].take();
    let ids = |run: &Value| {
        run["reviews"]
            .as_array()
            .unwrap()
            .iter()
            .map(|replay| replay["id"].to_string())
            .collect::<Vec<_>>()
    };
    let [mut random, mut informative] = [ids(&runs[0]), ids(&runs[1])];
    assert_ne!(random, informative);
    random.sort();
    informative.sort();
    assert_eq!(random, informative);
    let column = |list: &str, name: &str| {
        runs[0][list]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row[name].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (column("curve", "reviews"), column("test", "reviews")),
        (vec![1, 4, 3], vec![0, 1, 5, 8])
    );
    assert!(
        column("curve", "keys").iter().sum::<u64>() < column("curve", "keys_unaided").iter().sum()
    );
    shell.fails("simulate c.jsonl --scheme essay --no-encoder", "has no \"background\"");
}

#[test]
fn flipped_labels_rise_to_the_top_of_the_second_look_list() {
    let shell = Shell::new();
    shell.write("c.jsonl", &invented(0..30));
    let trial = &simulate(&shell, "--no-encoder --flip 0.05")[0];
    assert!(
        2 * trial["in_tenth_of_clauses"].as_u64().unwrap()
            >= trial["flipped"].as_u64().unwrap().max(1),
        "{trial}"
    );
    shell.fails("simulate c.jsonl --flip 5 --no-encoder", "from 0 to 1");
}
