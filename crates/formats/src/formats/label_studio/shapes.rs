//! Makes a task of each shape in which Label Studio writes annotations.

use clausa_corpus::Meta;
use serde_json::{Value, json};

use crate::{
    input::columns::Sample,
    limits,
    names::plain,
    record::{Row, items, trim},
};

/// The fields of a flat record that are not the task's.
const ABOUT_ANNOTATION: [&str; 5] =
    ["annotation_id", "annotator", "created_at", "updated_at", "lead_time"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// The JSON export, and tasks made for import.
    Task,
    /// A target storage's file: one annotation, with its task inside.
    Stored,
    /// JSON-MIN, CSV and TSV: one annotation's spans, beside the task's fields.
    Flat,
}

pub fn shape(fields: &Meta) -> Option<Shape> {
    let has_list = |key: &&str| fields.get(*key).is_some_and(Value::is_array);
    if let Some(Value::Object(data)) = fields.get("data") {
        let is_task = ["annotations", "completions", "predictions"].iter().any(has_list)
            || data.contains_key("text") && !fields.contains_key("text");
        is_task.then_some(Shape::Task)
    } else if has_list(&"result") && fields.contains_key("task") {
        Some(Shape::Stored)
    } else {
        let is_annotation =
            ["annotation_id", "annotator", "lead_time"].iter().all(|key| fields.contains_key(*key));
        let is_untouched =
            is_annotation && fields["annotation_id"].as_str().is_some_and(str::is_empty);
        (is_untouched || fields.values().any(is_flat_spans)).then_some(Shape::Flat)
    }
}

fn is_flat_spans(value: &Value) -> bool {
    value[0]["labels"].is_array() && value[0]["start"].is_number()
}

/// The columns of a CSV export that hold spans. Any other table has none.
pub fn span_columns(sample: &Sample) -> Vec<usize> {
    let has_spans = |cell: &String| parsed(cell).is_some_and(|value| is_flat_spans(&value));
    let columns = 0..sample.columns.len();
    columns.filter(|&column| sample.rows.iter().any(|row| has_spans(&row[column]))).collect()
}

/// A row of a CSV export, as JSON-MIN has it.
pub fn fields_of(row: Row, columns: &[String], span_columns: &[usize]) -> Result<Meta, String> {
    let mut fields = Meta::new();
    for (column, (name, cell)) in columns.iter().zip(row.cells).enumerate() {
        let value = match parsed(&cell) {
            Some(value) => value,
            None if ["", "[]"].contains(&trim(&cell)) => continue,
            None if span_columns.contains(&column) => {
                return Err(format!(
                    "its {name:?} is not a list of spans; export the project again, as JSON"
                ));
            }
            None => cell.into(),
        };
        // A spreadsheet's user may have changed how the columns are spelt.
        let own = ABOUT_ANNOTATION.into_iter().chain(["id"]).find(|own| plain(own) == plain(name));
        fields.insert(own.unwrap_or(name).to_owned(), value);
    }
    Ok(fields)
}

fn parsed(cell: &str) -> Option<Value> {
    let cell = trim(cell);
    let is_list = cell.starts_with("[{") && !limits::has_more_values(cell, limits::RECORD_VALUES);
    is_list.then(|| serde_json::from_str(cell).ok()).flatten()
}

pub fn into_task(mut fields: Meta) -> (Meta, Shape) {
    let shape = match shape(&fields) {
        Some(shape) => shape,
        None if fields.get("data").is_some_and(Value::is_object) => Shape::Task,
        None => Shape::Flat,
    };
    let task = match shape {
        Shape::Task => fields,
        Shape::Stored => {
            let Some(Value::Object(mut task)) = fields.shift_remove("task") else {
                return (Meta::new(), shape);
            };
            let list =
                if fields.contains_key("model_version") { "predictions" } else { "annotations" };
            task.retain(|key, _| ["id", "data", "meta"].contains(&key.as_str()));
            task.insert(list.to_owned(), vec![Value::Object(fields)].into());
            task
        }
        Shape::Flat => unflatten(fields),
    };
    (task, shape)
}

fn unflatten(mut fields: Meta) -> Meta {
    let controls = fields.iter().filter(|(_, value)| is_flat_spans(value));
    let result = controls.flat_map(|(name, spans)| {
        let result = move |value| json!({"type": "labels", "from_name": name, "value": value});
        items(Some(spans)).iter().map(result)
    });
    let annotation = json!({
        "id": fields.get("annotation_id"),
        "completed_by": fields.get("annotator"),
        "updated_at": fields.get("updated_at"),
        "result": result.collect::<Vec<_>>(),
    });
    let is_annotated = !annotation["id"].is_null() && annotation["id"] != ""
        || annotation["result"][0].is_object();
    fields.retain(|key, value| !is_flat_spans(value) && !ABOUT_ANNOTATION.contains(&key.as_str()));
    Meta::from_iter([
        ("id".to_owned(), fields.get("id").cloned().unwrap_or_default()),
        ("annotations".to_owned(), Vec::from_iter(is_annotated.then_some(annotation)).into()),
        ("data".to_owned(), fields.into()),
    ])
}
