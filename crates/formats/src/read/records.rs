//! Tells which program wrote a JSON file, and reads a list of records like a table.

use std::cell::Cell;

use clausa_corpus::{Meta, Review};
use serde_json::Value;

use super::{header, wrapper};
use crate::{
    Error, Format,
    formats::{self, corpus},
    input::{
        columns::{Sample, Selection},
        decode::{TextFile, with_line_feeds},
        json::{Piece, Pieces},
    },
    intake::{Among, Intake, NO_TEXT},
    limits,
    record::{Record, Records, trim},
};

/// The format and the text column are judged from this many records, or this much JSON.
const SAMPLE_RECORDS: usize = 300;
const SAMPLE_BYTES: usize = 2 << 20;

pub fn read(text: &TextFile, intake: &mut Intake) -> Result<(), Error> {
    let file = intake.file().to_owned();
    let mut pieces = Pieces::new(text, &file)?.peekable();
    let Some(first) = pieces.next().transpose()? else {
        intake.found(Format::Json);
        intake.skip("empty", "");
        return Ok(());
    };
    let is_sole_object =
        first.item.is_none() && first.json.starts_with('{') && pieces.peek().is_none();
    let mut start = match is_sole_object {
        true => wrapper::unwrap(first, &file)?,
        false => Box::new(std::iter::once(first)),
    }
    .peekable();
    let is_lines = start.peek().is_some_and(|piece| piece.item.is_none());
    let bytes = Cell::new(0);
    let mut rest = start.map(Ok).chain(pieces).flat_map(|piece| {
        bytes.set(bytes.get() + piece.as_ref().map_or(0, |piece| piece.json.len()));
        let records = piece.and_then(|piece| records_of(&piece, &file));
        records.unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
    });
    let mut head = Vec::new();
    while head.len() < SAMPLE_RECORDS
        && bytes.get() < SAMPLE_BYTES
        && let Some(record) = rest.next().transpose()?
    {
        head.push(record);
    }
    let detected = head.iter().find_map(|record| formats::recognise(&record.fields));
    let own = if is_lines { Format::Jsonl } else { Format::Json };
    let format = match intake.options.format {
        Some(Format::Json | Format::Jsonl) => own,
        asked => asked.or(detected).unwrap_or(own),
    };
    intake.found(format);
    let is_corpus = format == own && corpus::recognise(&head, is_lines, intake.options);
    let has_fields = head.iter().any(|record| !record.fields.is_empty());
    let sample = (format == own && has_fields).then(|| sample(&head));
    let mut records = head.into_iter().map(Ok).chain(rest);
    match sample {
        Some(sample) if is_corpus => corpus::read(&mut records, &sample, intake),
        Some(sample) => read_as_table(&mut records, &sample, intake),
        None if format == own => records.try_for_each(|record| match record? {
            Record { fields, place } if fields.is_empty() => {
                intake.skip(NO_TEXT, &place);
                Ok(())
            }
            Record { place, .. } => {
                Err(intake.invalid(&place, "the records before it are all empty; remove them"))
            }
        }),
        None => formats::read(format, &mut records, intake),
    }
}

/// Usually one record. A hotel with its `reviews` gives each of them, with the hotel's fields.
fn records_of(piece: &Piece, file: &str) -> Result<Box<Records<'static>>, Error> {
    let place = piece.place();
    let mut outer = match piece.parse(file)? {
        Value::Number(_) | Value::Bool(_) => {
            let cause = "it is a bare value, not a record; give an object with a \"text\"";
            return Err(Error::invalid(format!("{file}, {place}"), cause));
        }
        value => fields_of(value),
    };
    let nested = outer.get("reviews").is_some_and(Value::is_array) && !outer.contains_key("text");
    let Some(Value::Array(reviews)) = nested.then(|| outer.shift_remove("reviews")).flatten()
    else {
        return Ok(Box::new(std::iter::once(Ok(Record { fields: outer, place }))));
    };
    let is_short = |text: &str| text.len() <= 200;
    outer.retain(|key, value| is_short(key) && value.as_str().map_or(value.is_number(), is_short));
    let record = move |(review, number): (Value, usize)| {
        let mut fields = fields_of(review);
        for (key, value) in outer.iter().take(50) {
            let taken = fields.contains_key(key) || key == "id";
            fields.insert(if taken { format!("parent {key}") } else { key.clone() }, value.clone());
        }
        Ok(Record { fields, place: format!("{place}, review {number}") })
    };
    Ok(Box::new(reviews.into_iter().zip(1..).map(record)))
}

fn fields_of(value: Value) -> Meta {
    match value {
        Value::Object(fields) => fields,
        Value::Array(cells) => (0..).map(header::unnamed).zip(cells).collect(),
        text => Meta::from_iter([("text".to_owned(), text)]),
    }
}

/// The records as a table, in which a nested field has a name such as `review.body`.
fn sample(records: &[Record]) -> Sample {
    fn collect(fields: &Meta, prefix: &str, depth: usize, names: &mut Meta) {
        for (key, value) in fields {
            match value.as_object() {
                Some(inner) if depth < 3 && key.len() <= 200 => {
                    collect(inner, &format!("{prefix}{key}."), depth + 1, names)
                }
                _ if names.len() < limits::COLUMNS / 16 => {
                    drop(names.insert(format!("{prefix}{key}"), Value::Null))
                }
                _ => {}
            }
        }
    }
    let mut names = Meta::new();
    records.iter().for_each(|record| collect(&record.fields, "", 0, &mut names));
    let columns: Vec<String> = names.into_iter().map(|(name, _)| name).collect();
    let cells =
        |record: &Record| columns.iter().map(|name| cell(find(&record.fields, name))).collect();
    Sample { rows: records.iter().map(cells).collect(), columns }
}

fn read_as_table(records: &mut Records, sample: &Sample, intake: &mut Intake) -> Result<(), Error> {
    let Selection { text, id } = sample.select(&intake.options.text_columns, intake)?;
    for record in records {
        let Record { fields: mut meta, place } = record?;
        let mut take = |column: usize| cell(remove(&mut meta, &sample.columns[column]).as_ref());
        let parts: Vec<_> =
            text.iter().map(|&column| take(column)).filter(|part| !part.is_empty()).collect();
        let id = id.map(take).unwrap_or_default();
        intake.take(
            Review { id, text: parts.join("\n"), meta, ..Review::default() },
            &place,
            Among::Input,
        )?;
    }
    Ok(())
}

fn find<'a>(fields: &'a Meta, name: &str) -> Option<&'a Value> {
    fields.get(name).or_else(|| {
        let mut cuts = name.match_indices('.').map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
        cuts.find_map(|(outer, inner)| find(fields.get(outer)?.as_object()?, inner))
    })
}

fn remove(fields: &mut Meta, name: &str) -> Option<Value> {
    fields.shift_remove(name).or_else(|| {
        let mut cuts = name.match_indices('.').map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
        cuts.find_map(|(outer, inner)| remove(fields.get_mut(outer)?.as_object_mut()?, inner))
    })
}

fn cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => with_line_feeds(trim(text)),
        Some(other) => other.to_string(),
    }
}
