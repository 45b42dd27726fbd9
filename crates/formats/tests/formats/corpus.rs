//! The corpus format, and JSON that is not in it.

use clausa_corpus::Span;
use clausa_formats::Format;
use serde_json::{Value, json};

use crate::fixture::{Desk, export, import, refusal};

const LINE: &str = r#"{"id": "r1", "text": "Great stay. The bed was soft.", "meta": {"hotel": "Alder"},
 "clauses": [{"start": 0, "end": 11}, {"start": 12, "end": 29}], "later": 1,
 "annotations": [{"labels": ["major_claim", "premise"], "links": [{"source": 1, "target": 0, "type": "support"}]}]}"#;

#[test]
fn a_line_is_read_with_its_defaults() {
    let imported = import("ana.jsonl", LINE);
    assert_eq!(
        imported.arguments(),
        ["ana: major_claim[Great stay.] premise[The bed was soft.] 1>0:support"]
    );
    assert_eq!(
        (imported.reviews[0].id.as_str(), imported.reviews[0].annotations[0].round),
        ("r1", 1)
    );
    assert_eq!(json!(imported.reviews[0].meta), json!({"hotel": "Alder"}));
    assert_eq!(import("ana.jsonl", LINE.replace("12", "12.0")).reviews, imported.reviews);
    assert_eq!(import("ana.json", format!("[{LINE}]")).reviews, imported.reviews);
}

#[test]
fn the_text_is_never_touched() {
    let imported = import(
        "a.jsonl",
        r#"{"id": 7, "text": " 🙂 Fine.\r\n", "clauses": [{"start": 3, "end": 8}]}"#,
    );
    let review = &imported.reviews[0];
    assert_eq!(
        (review.id.as_str(), review.text.as_str(), &review.clauses[..]),
        ("7", " 🙂 Fine.\r\n", &[Span::new(3, 8)][..])
    );
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    let cases = [
        (
            r#"{"text": "Fine.", "annotations": [{"labels": ["claim"]}]}"#,
            "has labels but no \"clauses\"",
        ),
        (r#"{"text": "Fine.", "clauses": [{"start": 0, "end": 9}]}"#, "clause 0 ends at 9"),
        (
            r#"{"text": "Fine.", "clauses": [{"start": -1, "end": 2}]}"#,
            "in clause 0, invalid value",
        ),
        (r#"{"clauses": [{"start": 0, "end": 2}]}"#, "no \"text\""),
        (r#"{"id": "a", "text": "Other."}"#, "came earlier with another text"),
        (r#"{"text": "Cut sho"#, "not valid JSON"),
        (r#"{"text": "No brace""#, "not valid JSON"),
        ("Just words", "not valid JSON"),
    ];
    for (line, cause) in cases {
        let message = refusal(
            "a.jsonl",
            format!("{{\"id\": \"a\", \"text\": \"Good.\"}}\n\n{line}\n{{\"text\": \"Last.\"}}\n"),
        );
        assert!(message.starts_with("a.jsonl, line 3: ") && message.contains(cause), "{message}");
    }
    assert!(refusal("a.json", "{}").contains("gives no reviews"));
    assert!(refusal("a.json", r#"[{"text": "Good."},"#).contains("cut short"));
}

#[test]
fn an_export_has_every_field_and_the_breaches() {
    let desk = Desk::new();
    let reviews = import(
        "ana.jsonl",
        format!("{}\n{{\"text\": \"A\u{2028}B\"}}", LINE.replace("premise", "major_claim")),
    )
    .reviews;
    export(Format::Jsonl, &reviews, &desk.path("out.jsonl"), false).unwrap();
    let written = std::fs::read_to_string(desk.path("out.jsonl")).unwrap();
    let lines: Vec<Value> =
        written.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0]["annotations"][0]["breaches"][0]["kind"], "too_many");
    assert_eq!(
        lines[1],
        json!({"id": reviews[1].id, "text": "A\u{2028}B", "meta": {}, "clauses": [], "annotations": []})
    );
    assert!(!written.contains('\u{2028}'));
}

#[test]
fn records_are_found_in_every_shape_of_json() {
    let shapes = [
        r#"[{"id": 1, "body": A}, {"id": 1, "body": B}]"#,
        "{\"id\": 1, \"review\": A}\r{\"id\": 1, \"review\": B}",
        r#"[A, B]"#,
        r#"{"columns": ["n", "text"], "data": [[1, A], [2, B]]}"#,
        r#"{"count": 2, "tags": ["x"], "data": {"reviews": [{"text": A}, {"text": B}]}}"#,
        r#"[{"name": "Alder", "reviews": [{"text": A}]}, {"name": "Birch", "reviews": [{"text": B}]}]"#,
        r#"[{"review": {"body": A}, "stars": NaN}, {"review": {"body": B}, "stars": 2},]"#,
        r#"{"stars": {"0": 4, "1": 2}, "text": {"0": A, "1": B}}"#,
        r#"{"stars": [4, 2], "text": [A, B]}"#,
        r#"{"r1": {"text": A, "tags": ["x"]}, "r2": {"text": B}}"#,
        "```json\n[{\"text\": A},\n {\"text\": B}]\n```\n",
    ];
    let texts = ["The pool [heated] was \"warm\".", "Our room } smelled of smoke\\"];
    for shape in shapes {
        let json = shape
            .replace(" A", &format!(" {}", json!(texts[0])))
            .replace("[A", &format!("[{}", json!(texts[0])));
        assert_eq!(
            import("a.json", json.replace(" B", &format!(" {}", json!(texts[1])))).texts(),
            texts,
            "{shape}"
        );
    }
}

#[test]
fn other_fields_become_metadata_and_half_an_emoji_is_reported() {
    let imported =
        import("a.jsonl", r#"{"text": "Lovely \ud83d", "stars": 5, "user": {"city": "Oslo"}}"#);
    assert_eq!(imported.texts(), ["Lovely \u{fffd}"]);
    assert_eq!(json!(imported.reviews[0].meta), json!({"stars": 5, "user": {"city": "Oslo"}}));
    assert_eq!(imported.summary.problems[0].places, ["line 1"]);
}
