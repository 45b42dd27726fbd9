//! Finds the records inside a JSON file that is one object.

use std::collections::BTreeMap;

use serde_json::{Map, Value, value::RawValue};

use super::{
    columns::{NameSays, name_says},
    json::{Piece, mend},
};
use crate::Error;

/// How many objects deep the array may lie, as in `{"data": {"hotel": {"reviews": [...]}}}`.
const DEPTH: usize = 5;

type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// The records that `piece` wraps, or `piece` itself where it is one.
pub fn unwrap(mut piece: Piece, file: &str) -> Result<Vec<Piece>, Error> {
    if serde_json::from_str::<Fields>(&piece.json).is_err() {
        piece.json = mend(&piece.json);
    }
    let fields: Fields =
        serde_json::from_str(&piece.json).map_err(|e| piece.malformed(file, &e))?;
    let is_task = fields.get("data").is_some_and(|data| data.get().starts_with('{'))
        && ["annotations", "predictions"].iter().any(|key| fields.contains_key(*key));
    if is_task || fields.contains_key("%FEATURE_STRUCTURES") || is_record(&fields) {
        return Ok(vec![piece]);
    }
    let records: Vec<String> = if let Some(rows) = by_column(&fields, &piece, file)? {
        rows
    } else if let Some(rows) = by_row(&fields) {
        rows
    } else if let Some((_, array)) = likeliest_array(&fields, DEPTH) {
        let items: Vec<&RawValue> = serde_json::from_str(array.get()).unwrap_or_default();
        items.iter().map(|item| item.get().to_owned()).collect()
    } else if fields.len() > 1 && fields.values().all(|value| value.get().starts_with('{')) {
        by_key(piece.parse(file)?)
    } else {
        return Ok(vec![piece]);
    };
    let numbered = records.into_iter().zip(1..);
    Ok(numbered.map(|(json, item)| Piece { json, line: piece.line, item: Some(item) }).collect())
}

fn is_record(fields: &Fields) -> bool {
    let is_text = |(key, value): (&String, &&RawValue)| {
        let is_named = name_says(key) == NameSays::Text || key == "data";
        is_named && value.get().starts_with('"') || key == "text" && value.get() == "null"
    };
    let has_reviews = fields.get("reviews").is_some_and(|value| value.get().starts_with('['));
    !has_reviews && fields.iter().any(is_text)
}

/// An array of records or texts: one with a telling name, else the largest.
fn likeliest_array<'a>(fields: &Fields<'a>, depth: usize) -> Option<((bool, usize), &'a RawValue)> {
    let arrays = fields.iter().filter_map(|(key, &value)| {
        let json = value.get();
        if let Some(items) = json.strip_prefix('[') {
            let named = name_says(key) == NameSays::Text;
            let first = items.trim_start();
            (first.starts_with(['{', '"']) || named).then_some(((named, json.len()), value))
        } else {
            let inner: Fields = serde_json::from_str(json).ok().filter(|_| depth > 0)?;
            if is_record(&inner) { None } else { likeliest_array(&inner, depth - 1) }
        }
    });
    arrays.max_by_key(|(rank, _)| *rank)
}

/// A table stored column by column, as pandas does: `{"text": {"0": "…"}, "hotel": {"0": "…"}}`.
fn by_column(fields: &Fields, piece: &Piece, file: &str) -> Result<Option<Vec<String>>, Error> {
    let all_start = |start: char| fields.values().all(|value| value.get().starts_with(start));
    let has_text = fields.keys().any(|key| name_says(key) >= NameSays::Perhaps);
    let fits = piece.json.len() <= crate::limits::RECORD_BYTES;
    if !(has_text && fits && (all_start('{') || all_start('['))) {
        return Ok(None);
    }
    let Value::Object(table) = piece.parse(file)? else { return Ok(None) };
    let mut rows: Vec<Map<String, Value>> = Vec::new();
    for (index, (name, column)) in table.into_iter().enumerate() {
        let cells: Vec<Value> = match column {
            Value::Array(cells) => cells,
            Value::Object(cells) if cells.keys().all(|key| key.parse::<u64>().is_ok()) => {
                cells.into_values().collect()
            }
            _ => return Ok(None),
        };
        if cells.iter().any(Value::is_object) || index > 0 && cells.len() != rows.len() {
            return Ok(None);
        }
        rows.resize_with(cells.len(), Map::new);
        for (row, cell) in rows.iter_mut().zip(cells) {
            row.insert(name.clone(), cell);
        }
    }
    Ok(Some(rows.into_iter().map(|row| Value::Object(row).to_string()).collect()))
}

/// Names apart from rows, as pandas also writes: `{"columns": ["text"], "data": [["…"]]}`.
fn by_row(fields: &Fields) -> Option<Vec<String>> {
    let names: Vec<String> = serde_json::from_str(fields.get("columns")?.get()).ok()?;
    let rows: Vec<&RawValue> = serde_json::from_str(fields.get("data")?.get()).ok()?;
    let record = |row: &RawValue| {
        let cells: Vec<Value> = serde_json::from_str(row.get()).ok()?;
        Some(Value::Object(names.iter().cloned().zip(cells).collect()).to_string())
    };
    rows.into_iter().map(record).collect()
}

/// Records under their ids: `{"r1": {…}, "r2": {…}}`.
fn by_key(object: Value) -> Vec<String> {
    let Value::Object(records) = object else { return Vec::new() };
    let with_key = |(key, mut record): (String, Value)| {
        if let Some(fields) = record.as_object_mut() {
            fields.entry("key").or_insert(key.into());
        }
        record.to_string()
    };
    records.into_iter().map(with_key).collect()
}
