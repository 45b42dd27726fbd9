//! Cuts JSON into records, one at a time: the lines of JSON Lines, or the items of an array.
//!
//! `serde_json` parses each record. Cutting first keeps memory small on a huge array, gives every
//! record its line, and lets the limits apply before anything is built.

use std::{
    io::{self, BufRead},
    path::PathBuf,
};

use serde_json::Value;

use super::decode::{TextFile, too_long};
use crate::{Error, limits};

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
        if self.json.len() > limits::RECORD_BYTES {
            return Err(too_long(format!("{file}, {}", self.place())));
        }
        let parsed = serde_json::from_str(&self.json);
        parsed
            .or_else(|_| serde_json::from_str(&mend(&self.json)))
            .map_err(|e| self.malformed(file, &e))
    }

    pub fn malformed(&self, file: &str, error: &serde_json::Error) -> Error {
        let message = error.to_string();
        let what = message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what);
        let line = self.line + error.line().saturating_sub(1);
        let near =
            if line == self.line { String::new() } else { format!(", noticed on line {line}") };
        let advice =
            if error.is_eof() { "check whether it was cut short" } else { "correct or remove it" };
        let cause = format!("it is not valid JSON ({what}{near}); {advice}");
        Error::invalid(format!("{file}, {}", self.place()), cause)
    }
}

pub struct Pieces {
    input: Box<dyn BufRead>,
    path: PathBuf,
    file: String,
    line: usize,
    in_array: bool,
    items: usize,
}

impl Pieces {
    pub fn new(text: &TextFile, file: &str) -> Result<Self, Error> {
        let (input, path, file) = (text.stream()?, text.path.clone(), file.to_owned());
        Ok(Self { input, path, file, line: 1, in_array: false, items: 0 })
    }

    fn place(&self) -> String {
        format!("{}, line {}", self.file, self.line)
    }

    /// Moves to the start of the next record, and says whether there is one.
    fn seek(&mut self) -> io::Result<bool> {
        while let Some(&byte) = self.input.fill_buf()?.first() {
            match byte {
                b'\n' => self.line += 1,
                // The last three are a byte-order mark, which joining files leaves in the middle.
                b' ' | b'\t' | b',' | 0x1a | 0xef | 0xbb | 0xbf => {}
                b'[' if !self.in_array => self.in_array = true,
                b']' if self.in_array => self.in_array = false,
                // A code fence or a comment.
                b'`' | b'/' => {
                    self.input.skip_until(b'\n')?;
                    self.line += 1;
                    continue;
                }
                _ => return Ok(true),
            }
            self.input.consume(1);
        }
        if self.in_array {
            let cause = "the file ends inside an array; check whether it was cut short";
            return Err(io::Error::other(Error::invalid(self.place(), cause)));
        }
        Ok(false)
    }

    fn cut(&mut self) -> io::Result<Piece> {
        let (line, place) = (self.line, self.place());
        let mut bytes = Vec::new();
        let (mut depth, mut in_string, mut escaped, mut ended) = (0_usize, false, false, false);
        while !ended {
            let buffer = self.input.fill_buf()?;
            let mut used = 0;
            ended = buffer.is_empty();
            while used < buffer.len() && !ended {
                let byte = buffer[used];
                let outside = depth == 0 && !in_string && used + bytes.len() > 0;
                // A line break in a string is an error, which the parser will name.
                if (byte == b'\n' && in_string) || (outside && matches!(byte, b'\n' | b',' | b']'))
                {
                    ended = true;
                    break;
                }
                used += 1;
                match byte {
                    _ if escaped => escaped = false,
                    b'\\' => escaped = in_string,
                    b'"' => in_string = !in_string,
                    _ if in_string => {}
                    b'\n' => self.line += 1,
                    b'{' | b'[' => depth += 1,
                    b'}' | b']' => {
                        depth = depth.saturating_sub(1);
                        ended = depth == 0;
                    }
                    _ => {}
                }
                if depth > limits::JSON_DEPTH {
                    let cause = format!(
                        "it is nested past the limit of {} levels; flatten it",
                        limits::JSON_DEPTH
                    );
                    return Err(io::Error::other(Error::limit(place, cause)));
                }
            }
            bytes.extend_from_slice(&buffer[..used]);
            self.input.consume(used);
            if self.in_array && bytes.len() > limits::RECORD_BYTES {
                return Err(io::Error::other(too_long(place)));
            } else if bytes.len() > limits::WRAPPER_BYTES {
                let cause = format!(
                    "this object is over the limit of {} MB; save its records as JSON Lines or as a bare array",
                    limits::WRAPPER_BYTES >> 20
                );
                return Err(io::Error::other(Error::limit(place, cause)));
            }
        }
        self.items += usize::from(self.in_array);
        let json = String::from_utf8(bytes)
            .unwrap_or_else(|e| String::from_utf8_lossy(e.as_bytes()).into_owned());
        Ok(Piece { json, line, item: self.in_array.then_some(self.items) })
    }
}

impl Iterator for Pieces {
    type Item = Result<Piece, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let piece = self.seek().and_then(|found| found.then(|| self.cut()).transpose());
        piece.map_err(Error::reading(&self.path)).transpose()
    }
}

/// Mends what Python and JavaScript write but JSON forbids: `NaN`, `Infinity`, and half an emoji.
pub fn mend(json: &str) -> String {
    let surrogate = |text: &str| {
        let unit = u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
        (0xd800..0xe000).contains(&unit).then_some(unit)
    };
    let (mut mended, mut rest, mut in_string) = (String::with_capacity(json.len()), json, false);
    while let Some(c) = rest.chars().next() {
        let constant =
            || ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| rest.starts_with(word));
        let (length, replacement) = match (in_string, surrogate(rest)) {
            (true, Some(..0xdc00)) if surrogate(&rest[6..]) >= Some(0xdc00) => (12, None),
            (true, Some(_)) => (6, Some("\\ufffd")),
            (true, None) if rest.starts_with("\\\\") || rest.starts_with("\\\"") => (2, None),
            (false, _) if let Some(word) = constant() => (word.len(), Some("null")),
            _ => {
                in_string ^= c == '"';
                (c.len_utf8(), None)
            }
        };
        mended.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    mended
}
