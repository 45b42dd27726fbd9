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
            "in clause 0, its \"start\" is wrong",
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
        r#"[{"review": {"body": A}, "stars": null}, {"review": {"body": B}, "stars": 2}]"#,
        r#"{"stars": {"0": 4, "1": 2}, "text": {"0": A, "1": B}}"#,
        r#"{"stars": [4, 2], "text": [A, B]}"#,
        r#"{"r1": {"text": A, "tags": ["x"]}, "r2": {"text": B}}"#,
        "\u{feff}{\"text\": A}\r\n\u{feff}{\"text\": B}\r\n\u{1a}",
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
fn other_fields_become_metadata() {
    let imported = import(
        "a.jsonl",
        r#"{"text": "Lovely.", "ID": 5, "clause": "a", "user": {"city": "Oslo"}}"#,
    );
    assert_eq!(
        (json!(imported.reviews[0].meta), imported.summary.warnings),
        (json!({"ID": 5, "clause": "a", "user": {"city": "Oslo"}}), vec![])
    );
}

#[test]
fn what_json_forbids_is_refused_with_its_line() {
    for bad in [r#""stars": NaN"#, r#""title": "Lovely \ud83d""#, r#""stars": 4,"#] {
        let message =
            refusal("a.json", format!("[{{\"text\": \"A\"}},\n{{\"text\": \"B\",\n{bad}}}]"));
        assert!(
            message.contains("record 2: it is not valid JSON") && message.contains("line 3"),
            "{message}"
        );
    }
}

#[test]
fn what_is_not_json_between_records_is_refused_with_its_line() {
    let cases = [
        ("[R,\nR,\n]", "line 3"),
        ("[R\nR]", "line 2"),
        ("[R,\n,R]", "line 2"),
        ("R\nR,\nR", "line 2"),
        ("R\n// a comment\nR", "line 2"),
        ("```json\n[R]\n```", "line 1"),
    ];
    for (shape, line) in cases {
        let message = refusal("a.txt", shape.replace('R', r#"{"text": "Fine."}"#));
        assert!(message.contains("not valid JSON") && message.contains(line), "{message}");
    }
}

#[test]
fn a_record_may_end_anywhere_in_what_is_read_at_once() {
    for padding in 65_480..65_520 {
        let line = format!(
            r#"{{"pad": "{}", "n": [-1.5e+3, -2.5E-3, true], "text": "Café."}}"#,
            "x".repeat(padding)
        );
        assert_eq!(import("a.jsonl", line).texts(), ["Café."]);
    }
}

fn with_fields(top: &str, inner: &str) -> String {
    format!(
        r#"{{"text": "Fine."}}
        {{"text": "Good.", "clauses": [{{"start": 0, "end": 5}}]{top}, "annotations": [{{"labels": ["claim"]{inner}}}]}}"#
    )
}

#[test]
fn a_mistyped_field_is_an_error_with_its_line() {
    let cases = [
        (r#""conditions": {"practice": "true"}"#, r#"its "practice" is wrong"#),
        (r#""conditions": {"practise": true}"#, r#"did you mean "practice"?"#),
        (r#""conditions": "blind""#, r#"its "conditions" is wrong"#),
        (r#""notes": "hello""#, r#"its "notes" is wrong"#),
        (r#""notes": [{"clause": 0, "flaged": true}]"#, r#"did you mean "flagged"?"#),
        (r#""provenance": [{"via": "predictd"}]"#, r#"its "via" is wrong"#),
        (r#""provenance": [{"via": "accepted", "show": {}}]"#, r#"did you mean "shown"?"#),
        (r#""Kind": "prediction""#, r#"no field "Kind"; did you mean "kind"?"#),
        (r#""kind": "Prediction""#, r#"its "kind" is wrong"#),
        (r#""staus": "draft""#, r#"did you mean "status"?"#),
        (r#""link": [{"source": 0, "target": 0, "type": "support"}]"#, r#"did you mean "links"?"#),
        (r#""links": [], "Links": [{}]"#, r#"did you mean "links"?"#),
        (r#""links": [{"source": 0, "target": 0, "tpye": "attack"}]"#, r#"did you mean "type"?"#),
        (r#""anotator": "a""#, r#"did you mean "annotator"?"#),
        (r#""overrideReason": "a""#, r#"did you mean "override_reason"?"#),
        (r#""round": "two""#, r#"its "round" is wrong"#),
    ];
    let inner = cases.map(|(field, cause)| (with_fields("", &format!(", {field}")), cause));
    let line = |line: &str| format!("{{\"text\": \"Fine.\"}}\n{line}");
    let outer = [
        (with_fields(r#", "ID": "r1""#, ""), r#"did you mean "id"?"#),
        (with_fields(r#", "labels": ["claim"]"#, ""), "are in no annotation"),
        (line(r#"{"text": "Good.", "annotation": [{"labels": []}]}"#), r#"mean "annotations"?"#),
        (line(r#"{"text": "Good.", "Clauses": [{"start": 0, "end": 5}]}"#), r#"mean "clauses"?"#),
        (line(r#"{"txt": "Good.", "meta": {}}"#), r#"did you mean "text"?"#),
    ];
    for (contents, cause) in inner.into_iter().chain(outer) {
        let message = refusal("a.jsonl", contents);
        assert!(message.starts_with("a.jsonl, line 2: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn other_unknown_fields_are_listed() {
    let inner = r#", "votes": 3, "breaches": [], "conditions": {"room": 1, "guidelines": 2.0}"#;
    let imported = import("a.jsonl", with_fields(r#", "test": true"#, inner));
    assert_eq!(imported.reviews[1].annotations[0].conditions.guidelines, Some(2));
    assert_eq!(
        imported.summary.warnings,
        [r#"unknown fields were passed over: "room", "test", "votes""#]
    );
}
