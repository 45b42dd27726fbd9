//! JSON records, one at a time: the lines of JSON Lines, or the items of an array.
//!
//! `serde_json` finds where each record ends before anything is built of it. So memory stays small
//! on a huge array, every record has its line, and the limits apply first.

use std::{
    io::{self, BufRead, Read},
    path::PathBuf,
};

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::decode::{TextFile, too_long};
use crate::{Error, limits};

const CHUNK: usize = 64 << 10;

const NO_COMMA: &str = "it is not valid JSON (expected `,` or `]`); correct or remove it";
const CUT_SHORT: &str = "the file ends inside an array; check whether it was cut short";

/// One record, not yet parsed.
pub struct Piece {
    pub json: String,
    pub line: usize,
    /// Its position in the array, counted from 1, where it is in one.
    pub item: Option<usize>,
}

impl Piece {
    pub fn place(&self) -> String {
        self.item.map_or_else(|| format!("line {}", self.line), |item| format!("record {item}"))
    }

    pub fn parse(&self, file: &str) -> Result<Value, Error> {
        let (place, most) = (|| format!("{file}, {}", self.place()), limits::RECORD_VALUES);
        if self.json.len() > limits::RECORD_BYTES {
            return Err(too_long(place()));
        } else if limits::has_more_values(&self.json, most) {
            let cause = format!("it is over the limit of {most} values for one record; divide it");
            return Err(Error::limit(place(), cause));
        }
        serde_json::from_str(&self.json).map_err(|error| self.malformed(file, &error))
    }

    pub fn malformed(&self, file: &str, error: &serde_json::Error) -> Error {
        let message = error.to_string();
        let what = message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what);
        let line = self.line + error.line().saturating_sub(1);
        let is_elsewhere = line > self.line || self.item.is_some();
        let near = if is_elsewhere { format!(", noticed on line {line}") } else { String::new() };
        let advice = match what {
            _ if error.is_eof() => "check whether it was cut short",
            "expected value" => "remove any comment or stray mark, and write null for any NaN",
            _ => "correct or remove it",
        };
        let cause = format!("it is not valid JSON ({what}{near}); {advice}");
        Error::invalid(format!("{file}, {}", self.place()), cause)
    }
}

/// Outside any array of records, or after its `[`, an item or a comma.
#[derive(Clone, Copy, PartialEq, Eq)]
enum At {
    Top,
    FirstItem,
    ItemEnd,
    NextItem,
}

pub struct Pieces {
    input: Box<dyn BufRead>,
    /// What has been read, of which the first `used` bytes are done with.
    buffer: Vec<u8>,
    used: usize,
    path: PathBuf,
    file: String,
    line: usize,
    at: At,
    items: usize,
}

impl Pieces {
    pub fn new(text: &TextFile, file: &str) -> Result<Self, Error> {
        let (input, path, file) = (text.stream()?, text.path.clone(), file.to_owned());
        let buffer = Vec::new();
        Ok(Self { input, buffer, used: 0, path, file, line: 1, at: At::Top, items: 0 })
    }

    fn place(&self) -> String {
        format!("{}, line {}", self.file, self.line)
    }

    /// Doubles what is at hand, and says whether there was more.
    fn read_more(&mut self) -> io::Result<bool> {
        self.buffer.drain(..std::mem::take(&mut self.used));
        let more = self.buffer.len().max(CHUNK) as u64;
        Ok(self.input.by_ref().take(more).read_to_end(&mut self.buffer)? > 0)
    }

    /// Moves to the start of the next record, and says whether there is one.
    fn seek(&mut self) -> io::Result<bool> {
        let invalid = |place, cause| Err(io::Error::other(Error::invalid(place, cause)));
        while self.used < self.buffer.len() || self.read_more()? {
            match (self.buffer[self.used], self.at) {
                (b'\n', _) => self.line += 1,
                // Joining files leaves a DOS end-of-file code, or a byte-order mark's three bytes.
                (b' ' | b'\t' | b'\r', _) | (0x1a | 0xef | 0xbb | 0xbf, At::Top) => {}
                (b'[', At::Top) => self.at = At::FirstItem,
                (b']', At::FirstItem | At::ItemEnd) => self.at = At::Top,
                (b',', At::ItemEnd) => self.at = At::NextItem,
                (_, At::ItemEnd) => return invalid(self.place(), NO_COMMA),
                _ => return Ok(true),
            }
            self.used += 1;
        }
        if self.at == At::Top { Ok(false) } else { invalid(self.place(), CUT_SHORT) }
    }

    fn piece(&mut self) -> io::Result<Piece> {
        let item = (self.at != At::Top).then(|| {
            (self.at, self.items) = (At::ItemEnd, self.items + 1);
            self.items
        });
        let mut piece = Piece { json: String::new(), line: self.line, item };
        loop {
            let rest = &self.buffer[self.used..];
            let error =
                match <&RawValue>::deserialize(&mut serde_json::Deserializer::from_slice(rest)) {
                    Ok(record) => {
                        piece.json = record.get().to_owned();
                        self.used += piece.json.len();
                        self.line += piece.json.matches('\n').count();
                        return Ok(piece);
                    }
                    Err(error) => error,
                };
            // A number that stops short is not told as an early end.
            let may_go_on = error.is_eof() || rest.last().is_some_and(|b| b"-+.eE".contains(b));
            let refusal = if may_go_on && item.is_some() && rest.len() >= limits::RECORD_BYTES {
                too_long(self.place())
            } else if may_go_on && rest.len() >= limits::WRAPPER_BYTES {
                too_large(&self.place())
            } else if may_go_on && self.read_more()? {
                continue;
            } else {
                piece.malformed(&self.file, &error)
            };
            return Err(io::Error::other(refusal));
        }
    }
}

impl Iterator for Pieces {
    type Item = Result<Piece, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let piece = self.seek().and_then(|found| found.then(|| self.piece()).transpose());
        piece.map_err(Error::reading(&self.path)).transpose()
    }
}

pub fn too_large(place: &str) -> Error {
    let cause = format!(
        "this object is over the limit of {} MB or {} values; remove its largest field, or save the records inside it as JSON Lines",
        limits::WRAPPER_BYTES >> 20,
        limits::WRAPPER_VALUES
    );
    Error::limit(place, cause)
}
