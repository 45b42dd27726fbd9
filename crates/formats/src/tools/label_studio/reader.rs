//! Reads the full JSON export, tasks made for import, and the flat JSON-MIN export.

use clausa_corpus::{AnnotationKind, Meta, Status};
use serde_json::{Value, json};

use super::round_of;
use crate::{
    Error,
    read::{
        intake::{Among, Intake},
        records::{Record, Records},
    },
    tools::{
        envelope::{Envelope, Round},
        items,
        marks::{Document, Layer, Mark, Marks, Relation},
        name, offset, take_text,
        units::Unit,
    },
};

const UNITS: &[Unit] = &[Unit::CodePoints, Unit::Utf16, Unit::CrlfAsOne];

pub fn recognise(fields: &Meta) -> bool {
    let has_list = |key: &&str| fields.get(*key).is_some_and(Value::is_array);
    match fields.get("data") {
        Some(Value::Object(data)) => {
            ["annotations", "completions", "predictions"].iter().any(has_list)
                || data.contains_key("text") && !fields.contains_key("text")
        }
        _ => fields.values().any(is_flat_spans),
    }
}

fn is_flat_spans(value: &Value) -> bool {
    value[0]["labels"].is_array() && value[0]["start"].is_number()
}

pub fn read(records: &mut Records, intake: &mut Intake) -> Result<(), Error> {
    let file = intake.file().to_owned();
    for record in records {
        let Record { fields, place } = record?;
        let is_flat = !fields.get("data").is_some_and(Value::is_object);
        let task = if is_flat { unflatten(fields) } else { fields };
        let document = document(task, &place, intake)?;
        // A flat export has a record for each annotator of a text.
        let by =
            document.layers.first().filter(|_| is_flat).map(|layer| layer.round.annotator.clone());
        document.submit(&place, Among::Source(by.as_ref().unwrap_or(&file)), intake)?;
    }
    Ok(())
}

fn unflatten(mut fields: Meta) -> Meta {
    let spans =
        fields.values().filter(|value| is_flat_spans(value)).flat_map(|value| items(Some(value)));
    let result: Vec<_> = spans.map(|value| json!({"type": "labels", "value": value})).collect();
    let annotations = json!([{"completed_by": fields.shift_remove("annotator"), "result": result}]);
    let about_annotation = ["annotation_id", "created_at", "updated_at", "lead_time"];
    fields.retain(|key, value| !is_flat_spans(value) && !about_annotation.contains(&key.as_str()));
    Meta::from_iter([("data".to_owned(), fields.into()), ("annotations".to_owned(), annotations)])
}

fn document(mut task: Meta, place: &str, intake: &mut Intake) -> Result<Document, Error> {
    let mut object = |key: &str| match task.shift_remove(key) {
        Some(Value::Object(fields)) => fields,
        _ => Meta::new(),
    };
    let (mut data, mut meta) = (object("data"), object("meta"));
    let envelope = Envelope::take(&mut meta);
    let text = text(&mut data, place, intake)?;
    data.extend(meta);
    if items(task.get("drafts")).iter().any(Value::is_object) {
        intake.problem("a draft that was never submitted was left out", place);
    }
    let mut rounds: Vec<_> =
        envelope.iter().flat_map(|e| e.rounds.iter().cloned().map(Some)).collect();
    let mut layers = Vec::new();
    let lists = [("annotations", false), ("completions", false), ("predictions", true)];
    for (list, predicted) in lists {
        // Some exports list predictions by number alone.
        for annotation in items(task.get(list)).iter().filter(|annotation| annotation.is_object()) {
            let author = author(annotation, predicted).unwrap_or_else(|| intake.file_stem());
            let carried = claim(&mut rounds, annotation, &author, predicted);
            let cancelled = annotation["was_cancelled"] == true || annotation["skipped"] == true;
            if cancelled
                && carried.as_ref().is_none_or(|round| round.status != Some(Status::Skipped))
            {
                intake.problem("an annotation was cancelled, and was left out", place);
                continue;
            }
            let kind = match (predicted, annotation["ground_truth"] == true) {
                (true, _) => AnnotationKind::Prediction,
                (false, true) => AnnotationKind::Gold,
                (false, false) => AnnotationKind::Annotation,
            };
            let marks = marks(items(annotation.get("result")), place, intake);
            layers.push(Layer::new(marks, carried, || Round::by(&author, kind)));
        }
    }
    // Predictions are listed apart, so only the envelope knows the order.
    let position = |layer: &Layer| {
        let same = |r: &Round| {
            (&r.annotator, r.round, r.kind)
                == (&layer.round.annotator, layer.round.round, layer.round.kind)
        };
        envelope
            .as_ref()
            .and_then(|envelope| envelope.rounds.iter().position(same))
            .unwrap_or(usize::MAX)
    };
    layers.sort_by_cached_key(position);
    Ok(Document { id: String::new(), text, meta: data, envelope, layers, units: UNITS })
}

/// The field asked for, else `text`, else the longest string: only the project's config knows.
fn text(data: &mut Meta, place: &str, intake: &mut Intake) -> Result<String, Error> {
    let longest = data.iter().filter_map(|(key, value)| Some((value.as_str()?.len(), key))).max();
    let key = match intake.options.text_columns.first() {
        Some(asked) if !data.contains_key(asked) => {
            let (file, columns) = (intake.file().to_owned(), data.keys().cloned().collect());
            return Err(Error::NoSuchColumn { file, name: asked.clone(), columns });
        }
        Some(asked) => asked.clone(),
        None if data.contains_key("text") => "text".to_owned(),
        None => longest.map(|(_, key)| key.clone()).unwrap_or_default(),
    };
    match intake.summary.text_columns.first() {
        None => intake.summary.text_columns.push(key.clone()),
        Some(first) if *first != key && !key.is_empty() => intake.problem(
            "the text came from another field than the first record's; if that is wrong, name the text column",
            place,
        ),
        Some(_) => {}
    }
    Ok(take_text(data, &key).unwrap_or_default())
}

fn author(annotation: &Value, predicted: bool) -> Option<String> {
    if predicted {
        let version = name(&annotation["model_version"]).filter(|version| version != "undefined");
        return Some(version.unwrap_or_else(|| "model".to_owned()));
    }
    let by = &annotation["completed_by"];
    [&by["email"], &by["id"], by, &annotation["created_username"]].into_iter().find_map(name)
}

/// Takes the round that this annotation was exported from, if it was.
fn claim(
    rounds: &mut [Option<Round>],
    annotation: &Value,
    author: &str,
    predicted: bool,
) -> Option<Round> {
    let results = items(annotation.get("result"));
    let fits = |round: &Round| (round.kind == AnnotationKind::Prediction) == predicted;
    let index = if results.is_empty() {
        rounds
            .iter()
            .position(|round| round.as_ref().is_some_and(|r| fits(r) && r.annotator == author))?
    } else {
        results.iter().find_map(|result| round_of(result["id"].as_str()?))?
    };
    rounds.get_mut(index)?.take_if(|round| fits(round))
}

fn marks(results: &[Value], place: &str, intake: &mut Intake) -> Marks {
    let mut marks = Marks::default();
    for (index, result) in results.iter().enumerate() {
        let value = &result["value"];
        let key = name(&result["id"]).unwrap_or_else(|| index.to_string());
        if result["type"] == "relation" {
            let end = |key: &str| name(&result[key]).unwrap_or_default();
            let (mut source, mut target) = (end("from_id"), end("to_id"));
            let (types, at) =
                (items(result.get("labels")), format!("{place}, from {source} to {target}"));
            if result["direction"] == "left" {
                std::mem::swap(&mut source, &mut target);
            } else if result["direction"] == "bi" {
                intake.problem("a link runs both ways, and was kept as it was drawn", &at);
            }
            if types.len() > 1 {
                intake.problem("a link has several types; the first was kept", &at);
            }
            marks.relations.push(Relation { source, target, kind: types.first().and_then(name) });
        } else if let Some(labels) = value["labels"].as_array() {
            if labels.len() > 1 {
                intake.problem(
                    "a span has several labels; one was kept",
                    &format!("{place}, span {key}"),
                );
            }
            let mark = Mark::new(
                key,
                offset(&value["start"]),
                offset(&value["end"]),
                labels.first().and_then(name),
            );
            marks.spans.push(Mark { quote: value["text"].as_str().map(str::to_owned), ..mark });
        } else {
            let at = format!("{place}, {}", result["type"].as_str().unwrap_or("a result"));
            intake.problem(
                "a result is neither a span of text nor a relation, and was left out",
                &at,
            );
        }
    }
    marks
}
