//! Other annotation tools' formats, each with its reader and its writer.
//!
//! A reader only collects [`marks::Marks`]. Offsets, overlaps and links are settled in one place,
//! so that every format reports the same faults in the same words.

pub mod aif;
pub mod brat;
pub mod cas;
pub mod doccano;
pub mod documents;
pub mod envelope;
pub mod features;
mod inception;
pub mod label_studio;
pub mod marks;
mod prodigy;
mod settle;
mod units;

use clausa_corpus::Meta;
use serde_json::Value;

use crate::{
    Error, Format,
    read::{intake::Intake, records::Records},
};

/// The tool that wrote a JSON record, where its fields show it.
pub fn recognise(fields: &Meta) -> Option<Format> {
    if fields.contains_key(cas::STRUCTURES) {
        Some(Format::CasJson)
    } else if fields.contains_key("clauses") {
        None
    } else if aif::recognise(fields) {
        Some(Format::Aif)
    } else if label_studio::shape(fields).is_some() {
        Some(Format::LabelStudio)
    } else if prodigy::recognise(fields) {
        Some(Format::Prodigy)
    } else {
        doccano::recognise(fields).then_some(Format::Doccano)
    }
}

pub fn read(format: Format, records: &mut Records, intake: &mut Intake) -> Result<(), Error> {
    match format {
        Format::LabelStudio => label_studio::read(records, intake),
        Format::Doccano => doccano::read(records, intake),
        Format::Prodigy => prodigy::read(records, intake),
        Format::CasJson => cas::read(records, intake),
        Format::Aif => aif::read(records, intake),
        _ => Err(Error::NotReadable(format)),
    }
}

/// The items of an array, and none of anything else.
fn items(value: Option<&Value>) -> &[Value] {
    value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// A name or an id, which tools write as a string or as a number.
fn name(value: &Value) -> Option<String> {
    match value {
        Value::String(name) if !name.trim().is_empty() => Some(name.clone()),
        Value::Number(number) => Some(offset(value).map_or(number.to_string(), |n| n.to_string())),
        _ => None,
    }
}

/// A count from 0, also where a data frame has made it `12.0` or `"12"`.
pub fn offset(value: &Value) -> Option<usize> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

fn take_text(fields: &mut Meta, key: &str) -> Option<String> {
    let text = fields.get(key)?.as_str()?.to_owned();
    fields.shift_remove(key);
    Some(text)
}

/// A record's remaining fields, with those under its `meta` lifted to the top.
fn into_meta(mut fields: Meta) -> Meta {
    if let Some(Value::Object(inner)) = fields.get("meta").cloned() {
        fields.shift_remove("meta");
        fields.extend(inner);
    }
    fields.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|a| !a.is_empty()));
    fields
}
