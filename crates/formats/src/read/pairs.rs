//! Reads pairs of texts: from a file of pairs, or from the links of a corpus.

use std::{ops::ControlFlow, path::Path};

use clausa_corpus::{Meta, Review, TextIndex};
use serde_json::Value;

use crate::{
    Error, ReadOptions,
    input::{
        decode::TextFile,
        json::{Piece, Pieces},
    },
    intake::Intake,
};

const EXAMPLE: &str = r#"{"source": "It was cold.", "target": "A poor room.", "type": "support"}"#;

#[derive(Clone, Debug, PartialEq)]
pub struct TextPair {
    pub source: String,
    pub target: String,
    /// Its `type`, where it has one.
    pub kind: Option<String>,
    /// The record's other fields.
    pub rest: Meta,
    /// Such as "a.jsonl, line 3".
    pub place: String,
}

/// The pairs of a JSON Lines file or a JSON array, in order. A file in the corpus format gives the
/// links of its gold, else of each annotator's last finished round.
pub fn read_pairs(path: &Path) -> Result<Vec<TextPair>, Error> {
    let name = super::name_of(path);
    let kind = std::fs::metadata(path).map_err(Error::reading(path))?.file_type();
    if kind.is_dir() {
        return Err(Error::invalid(name, "it is a folder; give a file of pairs"));
    }
    let copy = (!kind.is_file()).then(|| super::copy_of_pipe(path)).transpose()?;
    let path = copy.as_ref().map_or(path, |copy| copy.path());

    let options = ReadOptions::default();
    let mut watch = |_| ControlFlow::Continue(());
    let mut intake = Intake::new(&name, &options, Some(&mut watch));
    let mut pairs = Vec::new();
    for piece in Pieces::new(&TextFile::open(path, &mut intake)?, &name)? {
        let piece = piece?;
        let record = piece.parse(&name)?;
        if pairs.is_empty() && record.get("source").is_none() && record.get("text").is_some() {
            super::read(path, &options, &mut |incoming| {
                pairs.extend(links(&incoming.review, &format!("{name}, {}", incoming.place)));
                ControlFlow::Continue(())
            })?;
            break;
        }
        pairs.push(pair(record, &piece, &name)?);
    }
    if pairs.is_empty() {
        let cause = format!("it holds no pairs and no links; write one a line, like {EXAMPLE}");
        return Err(Error::invalid(name, cause));
    }
    Ok(pairs)
}

fn pair(record: Value, piece: &Piece, file: &str) -> Result<TextPair, Error> {
    let place = format!("{file}, {}", piece.place());
    let invalid = |cause: &str| Error::invalid(&place, format!("{cause}; write it like {EXAMPLE}"));
    let Value::Object(mut rest) = record else { return Err(invalid("it is not an object")) };
    let mut text = |key: &str| match rest.shift_remove(key) {
        Some(Value::String(text)) => Ok(text),
        None | Some(Value::Null) => Err(invalid(&format!("it has no {key:?}"))),
        Some(_) => Err(invalid(&format!("its {key:?} is not a string"))),
    };
    let (source, target) = (text("source")?, text("target")?);
    let kind = match rest.shift_remove("type") {
        None | Some(Value::Null) => None,
        Some(Value::String(kind)) => Some(kind.trim().to_owned()).filter(|kind| !kind.is_empty()),
        Some(Value::Array(_) | Value::Object(_)) => {
            return Err(invalid("its \"type\" is not a string"));
        }
        Some(other) => Some(other.to_string()),
    };
    Ok(TextPair { source, target, kind, rest, place })
}

fn links(review: &Review, place: &str) -> Vec<TextPair> {
    let index = TextIndex::new(&review.text);
    let mut pairs = Vec::new();
    for annotation in review.settled_annotations() {
        let argument = annotation.argument(&review.clauses);
        pairs.extend(argument.links.iter().map(|link| TextPair {
            source: index.slice(argument.clauses[link.source]).to_owned(),
            target: index.slice(argument.clauses[link.target]).to_owned(),
            kind: Some(link.kind.clone()),
            rest: Meta::from_iter([("review".to_owned(), review.id.as_str().into())]),
            place: place.to_owned(),
        }));
    }
    pairs
}
