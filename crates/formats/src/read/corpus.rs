//! Reads the corpus format.

use clausa_corpus::{Annotation, Meta, Review, Span, Status};
use serde::Deserialize;
use serde_json::Value;

use super::{
    columns::Sample,
    intake::{Among, Intake},
    records::{Record, Records},
};
use crate::{Error, ReadOptions};

/// JSON Lines with a `text` is ours. An array must show more of our fields than that.
pub fn recognise(head: &[Record], is_lines: bool, options: &ReadOptions) -> bool {
    let has = |key: &str| head.iter().any(|record| record.fields.contains_key(key));
    let has_text =
        head.iter().any(|record| record.fields.get("text").is_some_and(Value::is_string));
    let own_text = options.text_columns.iter().all(|name| name == "text");
    let own_id = options.id_column.as_ref().is_none_or(|name| name == "id");
    let is_annotated = has("clauses") || has("annotations");
    own_text && own_id && (has_text && (is_lines || is_annotated || has("meta")) || has("clauses"))
}

pub fn read(records: &mut Records, sample: &Sample, intake: &mut Intake) -> Result<(), Error> {
    // Where no line has more than loose fields, a user may want another of them as the text.
    if !sample.columns.iter().any(|name| name == "clauses" || name == "annotations") {
        sample.show(intake);
        if !intake.summary.text_columns.iter().any(|name| name == "text") {
            intake.summary.text_columns.push("text".to_owned());
        }
    }
    let file = intake.file().to_owned();
    for record in records {
        let Record { mut fields, place } = record?;
        if intake.options.ignore_annotations {
            fields.get_mut("annotations").map(Value::take);
        }
        let review = review(fields).map_err(|cause| intake.invalid(&place, cause))?;
        intake.take(review, &place, Among::Source(&file))?;
    }
    Ok(())
}

fn review(mut fields: Meta) -> Result<Review, String> {
    let is_ours = ["meta", "clauses", "annotations"].iter().any(|key| fields.contains_key(*key));
    let mut take = |key: &str| fields.shift_remove(key).unwrap_or_default();
    let mut word = |key: &str| match take(key) {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(format!("its {key:?} is not a string; make it one")),
    };
    let (id, text) = (word("id")?, word("text")?);
    let clauses: Vec<Span> = list(take("clauses"), "clause", r#"{"start": 0, "end": 11}"#)?;
    let example = r#"{"annotator": "a", "labels": ["claim", null], "links": []}"#;
    let mut annotations: Vec<Annotation> = list(take("annotations"), "annotation", example)?;
    let meta = match take("meta") {
        Value::Object(meta) => meta,
        // A line with none of our optional fields is somebody's record, and the rest describes it.
        Value::Null if !is_ours => fields,
        Value::Null => Meta::new(),
        other => Meta::from_iter([("meta".to_owned(), other)]),
    };
    if text.trim().is_empty() && !(clauses.is_empty() && annotations.is_empty()) {
        return Err("it has clauses or annotations but no \"text\"; add the text".to_owned());
    }
    for annotation in annotations.iter_mut().filter(|a| clauses.is_empty() && a.clauses.is_none()) {
        if !annotation.labels.is_empty() {
            return Err(
                "it has labels but no \"clauses\"; give the start and end of each".to_owned()
            );
        }
        // The text is about to be split, and this annotation says nothing of those clauses.
        annotation.clauses = Some(Vec::new());
        annotation.status.get_or_insert(Status::Draft);
    }
    Ok(Review { id, text, meta, clauses, annotations })
}

fn list<T: for<'a> Deserialize<'a>>(
    value: Value,
    noun: &str,
    example: &str,
) -> Result<Vec<T>, String> {
    let items = match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items,
        _ => return Err(format!("its \"{noun}s\" is not a list; write it like [{example}]")),
    };
    let parse = |(index, mut item): (usize, Value)| {
        make_whole(&mut item);
        T::deserialize(item).map_err(|cause| {
            let cause =
                cause.to_string().replace("usize", "a count from 0").replace("u32", "a count");
            format!("in {noun} {index}, {cause}; write it like {example}")
        })
    };
    items.into_iter().enumerate().map(parse).collect()
}

/// A trip through a data frame turns 12 into 12.0.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) =
                number.as_f64().filter(|x| x.fract() == 0.0 && (0.0..1e15).contains(x))
            {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}
