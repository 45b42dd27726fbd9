//! Finds the records inside a JSON file that is one object.

use std::collections::BTreeMap;

use serde_json::{Map, Value, value::RawValue};

use crate::{
    Error, formats,
    input::{
        columns::{NameSays, name_says},
        json::{Piece, too_large},
    },
    limits,
};

/// How many objects deep the array may lie, as in `{"data": {"hotel": {"reviews": [...]}}}`.
const DEPTH: usize = 5;

type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// Made one at a time, since each may repeat long names that the file has once.
type Records = Box<dyn Iterator<Item = String>>;

/// The records that `piece` wraps, or `piece` itself where it is one.
pub fn unwrap(piece: Piece, file: &str) -> Result<Box<dyn Iterator<Item = Piece>>, Error> {
    if limits::has_more_values(&piece.json, limits::WRAPPER_VALUES) {
        return Err(too_large(&format!("{file}, {}", piece.place())));
    }
    let fields: Fields =
        serde_json::from_str(&piece.json).map_err(|e| piece.malformed(file, &e))?;
    let has = |key: &str| fields.contains_key(key);
    let is_task = fields.get("data").is_some_and(|data| data.get().starts_with('{'))
        && ["annotations", "completions", "predictions"].into_iter().any(has)
        || has("task") && has("result");
    let is_graph = has("nodes") && has("edges") || formats::aif::WRAPPERS.into_iter().any(has);
    if is_task || is_graph || has(formats::cas::STRUCTURES) || is_record(&fields) {
        return Ok(Box::new(std::iter::once(piece)));
    }
    let records: Records = if let Some(rows) = by_column(&fields, &piece, file)? {
        rows
    } else if let Some(rows) = by_row(&fields) {
        rows
    } else if let Some((_, array)) = likeliest_array(&fields, DEPTH) {
        let items: Vec<Box<RawValue>> = serde_json::from_str(array.get()).unwrap_or_default();
        Box::new(items.into_iter().map(|item| item.get().to_owned()))
    } else if fields.len() > 1 && fields.values().all(|value| value.get().starts_with('{')) {
        Box::new(by_key(piece.parse(file)?).into_iter())
    } else {
        return Ok(Box::new(std::iter::once(piece)));
    };
    let line = piece.line;
    Ok(Box::new(records.zip(1..).map(move |(json, item)| Piece { json, line, item: Some(item) })))
}

fn is_record(fields: &Fields) -> bool {
    let is_text = |(key, value): (&String, &&RawValue)| {
        let is_named = || name_says(key) == NameSays::Text || key == "data";
        value.get().starts_with('"') && is_named() || key == "text" && value.get() == "null"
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
fn by_column(fields: &Fields, piece: &Piece, file: &str) -> Result<Option<Records>, Error> {
    let all_start = |start: char| fields.values().all(|value| value.get().starts_with(start));
    let has_text = || fields.keys().any(|key| name_says(key) >= NameSays::Perhaps);
    let fits = piece.json.len() <= limits::RECORD_BYTES;
    if !(fits && (all_start('{') || all_start('[')) && has_text()) {
        return Ok(None);
    }
    let Value::Object(table) = piece.parse(file)? else { return Ok(None) };
    let mut columns: Vec<(String, std::vec::IntoIter<Value>)> = Vec::new();
    for (name, column) in table {
        let cells: Vec<Value> = match column {
            Value::Array(cells) => cells,
            Value::Object(cells) if cells.keys().all(|key| key.parse::<u64>().is_ok()) => {
                cells.into_values().collect()
            }
            _ => return Ok(None),
        };
        let is_ragged = columns.first().is_some_and(|(_, first)| first.len() != cells.len());
        if is_ragged || cells.iter().any(Value::is_object) {
            return Ok(None);
        }
        columns.push((name, cells.into_iter()));
    }
    Ok(Some(Box::new(std::iter::from_fn(move || {
        let cells = columns.iter_mut().map(|(name, cells)| Some((name.clone(), cells.next()?)));
        Some(Value::Object(cells.collect::<Option<Map<_, _>>>()?).to_string())
    }))))
}

/// Names apart from rows, as pandas also writes: `{"columns": ["text"], "data": [["…"]]}`.
fn by_row(fields: &Fields) -> Option<Records> {
    let names: Vec<Box<RawValue>> = serde_json::from_str(fields.get("columns")?.get()).ok()?;
    let rows: Vec<Box<RawValue>> = serde_json::from_str(fields.get("data")?.get()).ok()?;
    let all_start = |items: &[Box<RawValue>], c| items.iter().all(|item| item.get().starts_with(c));
    if !all_start(&names, '"') || !all_start(&rows, '[') {
        return None;
    }
    Some(Box::new(rows.into_iter().map(move |row| {
        let cells: Vec<&RawValue> = serde_json::from_str(row.get()).unwrap_or_default();
        let fields = names.iter().zip(cells).map(|(name, cell)| format!("{name}:{cell}"));
        format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
    })))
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
