//! Prodigy's JSON Lines: one record for each text and annotator.

use std::collections::HashSet;

use clausa_corpus::{AnnotationKind, Meta};
use serde_json::Value;

use super::{
    envelope::Round,
    into_meta, items,
    marks::{Document, Layer, Mark, Marks, Relation},
    name, offset, take_text,
    units::Unit,
};
use crate::{
    Error,
    names::plain,
    read::{
        intake::{Among, Intake},
        records::{Record, Records},
    },
};

pub fn recognise(fields: &Meta) -> bool {
    let answer = fields.get("answer").and_then(Value::as_str);
    let has_spans = items(fields.get("spans")).iter().any(|span| span.get("start").is_some());
    fields.contains_key("text")
        && (fields.contains_key("_input_hash")
            || has_spans
            || matches!(answer, Some("accept" | "reject" | "ignore")))
}

pub fn read(records: &mut Records, intake: &mut Intake) -> Result<(), Error> {
    for record in records {
        let Record { mut fields, place } = record?;
        if is_refused(fields.get("answer")) {
            intake.skip("not accepted in Prodigy", &place);
            continue;
        }
        let given = ["_annotator_id", "_session_id"].iter().find_map(|key| name(fields.get(*key)?));
        let annotator = given.unwrap_or_else(|| intake.file_stem());
        if items(fields.get("spans")).iter().any(|span| is_refused(span.get("answer"))) {
            intake.problem("a span was not accepted in Prodigy, and was left out", &place);
        }
        let layer =
            Layer::new(marks(&fields), None, || Round::by(&annotator, AnnotationKind::Annotation));
        let text = take_text(&mut fields, "text").unwrap_or_default();
        fields.retain(|key, _| {
            !key.starts_with('_')
                && !["spans", "tokens", "relations", "answer"].contains(&key.as_str())
        });
        let units = &[Unit::CodePoints];
        let document = Document {
            id: String::new(),
            text,
            meta: into_meta(fields),
            envelope: None,
            layers: vec![layer],
            units,
        };
        document.submit(&place, Among::Source(&annotator), intake)?;
    }
    Ok(())
}

fn is_refused(answer: Option<&Value>) -> bool {
    answer.and_then(Value::as_str).is_some_and(|answer| plain(answer) != "accept")
}

fn marks(fields: &Meta) -> Marks {
    let mark = |span: &Value| {
        let key = format!("{}–{}", span["start"], span["end"]);
        let quote = span["text"].as_str().map(str::to_owned);
        Mark {
            quote,
            ..Mark::new(key, offset(&span["start"]), offset(&span["end"]), name(&span["label"]))
        }
    };
    let accepted = items(fields.get("spans")).iter().filter(|span| !is_refused(span.get("answer")));
    let mut marks = Marks { spans: accepted.map(mark).collect(), ..Marks::default() };
    let mut keys: HashSet<_> = marks.spans.iter().map(|mark| mark.key.clone()).collect();
    for relation in items(fields.get("relations")) {
        let (head, child) = (mark(&relation["head_span"]), mark(&relation["child_span"]));
        let kind = name(&relation["label"]);
        marks.relations.push(Relation {
            source: head.key.clone(),
            target: child.key.clone(),
            kind,
        });
        // A relation may end at a bare token, which is in no span.
        marks.spans.extend([head, child].into_iter().filter(|end| keys.insert(end.key.clone())));
    }
    marks
}
