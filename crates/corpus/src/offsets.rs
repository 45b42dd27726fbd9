//! Positions in a text. Ours count code points; the other units have their own types.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A stretch of a text in Unicode code points. `end` is excluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// How many code points the two spans share.
    pub fn overlap(self, other: Span) -> usize {
        self.end.min(other.end).saturating_sub(self.start.max(other.start))
    }
}

/// The clause that shares the most text with `span`, the earliest on a tie.
///
/// This is how two ways of splitting one review are aligned. `clauses` are in text order.
pub fn best_overlap(span: Span, clauses: &[Span]) -> Option<usize> {
    let first = clauses.partition_point(|clause| clause.end <= span.start);
    (first..clauses.len())
        .take_while(|&index| clauses[index].start < span.end)
        .min_by_key(|&index| std::cmp::Reverse(clauses[index].overlap(span)))
}

/// A position in UTF-8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ByteOffset(pub usize);

/// A position in UTF-16 units, as JavaScript and Java count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Utf16Offset(pub usize);

/// Converts between the ways of counting positions in one text.
pub struct TextIndex<'a> {
    text: &'a str,
    /// Where each code point starts, and then where the text ends.
    starts: Vec<(ByteOffset, Utf16Offset)>,
}

impl<'a> TextIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut starts = Vec::with_capacity(text.len() + 1);
        let mut units = 0;
        for (byte, character) in text.char_indices() {
            starts.push((ByteOffset(byte), Utf16Offset(units)));
            units += character.len_utf16();
        }
        starts.push((ByteOffset(text.len()), Utf16Offset(units)));
        Self { text, starts }
    }

    /// The text's length in code points.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The text of `span`, less any part that lies past the end.
    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[self.byte(span.start.min(span.end)).0..self.byte(span.end).0]
    }

    /// `span` without the white space at its ends.
    pub fn trim(&self, span: Span) -> Span {
        let text = self.slice(span);
        let start = span.start + text.chars().take_while(|c| c.is_whitespace()).count();
        Span::new(start, start + text.trim().chars().count())
    }

    pub fn byte(&self, code_point: usize) -> ByteOffset {
        self.starts[code_point.min(self.len())].0
    }

    pub fn utf16(&self, code_point: usize) -> Utf16Offset {
        self.starts[code_point.min(self.len())].1
    }

    /// `None` inside a character, or past the end.
    pub fn at_byte(&self, offset: ByteOffset) -> Option<usize> {
        self.starts.binary_search_by_key(&offset, |start| start.0).ok()
    }

    /// `None` inside a surrogate pair, or past the end.
    pub fn at_utf16(&self, offset: Utf16Offset) -> Option<usize> {
        self.starts.binary_search_by_key(&offset, |start| start.1).ok()
    }

    /// `None` unless both ends are character boundaries.
    pub fn span_of_bytes(&self, bytes: Range<usize>) -> Option<Span> {
        let start = self.at_byte(ByteOffset(bytes.start))?;
        Some(Span::new(start, self.at_byte(ByteOffset(bytes.end))?))
    }
}
