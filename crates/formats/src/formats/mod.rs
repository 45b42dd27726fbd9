//! One module for each format, with its reader and its writer.
//!
//! Another tool's reader only collects [`crate::marks::Marks`]. Offsets, overlaps and links are
//! resolved in one place, so that every format reports the same faults in the same words.

pub mod aif;
pub mod brat;
pub mod cas;
pub mod conll;
pub mod corpus;
pub mod doccano;
pub mod documents;
pub mod huggingface;
mod inception;
pub mod label_studio;
mod prodigy;
pub mod sheet;
pub mod text;

use clausa_corpus::Meta;

use crate::{Error, Format, intake::Intake, record::Records};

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
