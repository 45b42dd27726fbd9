//! Mends the quoting of delimited text before the `csv` crate parses it.
//!
//! That parser never fails: it drops stray quotes, takes a quote after a space for text, skips
//! empty lines, and lets one unclosed quote swallow the rest of the file. Here each row comes out
//! well-formed, or as an error that names it.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Cursor, Read},
};

use super::decode::{is_code_fence, next_line};
use crate::{Error, limits};

/// How many lines a quoted cell may span.
const LINES_IN_A_CELL: usize = 10_000;

pub struct Mended<R> {
    input: R,
    file: String,
    separator: char,
    /// Lines that were read in vain for a closing quote.
    unread: VecDeque<String>,
    row: usize,
    ready: Cursor<String>,
}

impl<R: BufRead> Mended<R> {
    pub fn new(input: R, file: &str, separator: char) -> Self {
        let file = file.to_owned();
        Self { input, file, separator, unread: VecDeque::new(), row: 0, ready: Cursor::default() }
    }

    fn line(&mut self) -> io::Result<Option<String>> {
        match self.unread.pop_front() {
            None => next_line(&mut self.input, || format!("{}, row {}", self.file, self.row)),
            line => Ok(line),
        }
    }

    fn mend(&mut self, mut row: String) -> io::Result<String> {
        if row.is_empty() || is_code_fence(&row) {
            return Ok(" \n".to_owned());
        }
        let mut mended = String::with_capacity(row.len() + 1);
        let mut at = 0;
        for _ in 0..limits::COLUMNS {
            let open = row.len() - row[at..].trim_start_matches(' ').len();
            let quoted = row[open..].starts_with('"');
            let closed = if quoted { self.quoted_cell(&mut row, open, &mut mended)? } else { None };
            let from = closed.unwrap_or(at);
            let end = row[from..].find(self.separator).map_or(row.len(), |length| from + length);
            match closed {
                Some(_) => {}
                None if quoted => mended.extend(["\"", &row[at..end].replace('"', "\"\""), "\""]),
                None => mended.push_str(&row[at..end]),
            }
            if end == row.len() {
                mended.push('\n');
                return Ok(mended);
            }
            mended.push(self.separator);
            at = end + 1;
        }
        let cause =
            format!("it is over the limit of {} columns; check the line ends", limits::COLUMNS);
        Err(io::Error::other(Error::limit(format!("{}, row {}", self.file, self.row), cause)))
    }

    /// Appends the cell that opens at `open` and returns its end, adding lines to `row` as needed.
    /// `None` means that the quote only began a quotation, as in `"Cosy" is a stretch`.
    fn quoted_cell(
        &mut self,
        row: &mut String,
        open: usize,
        mended: &mut String,
    ) -> io::Result<Option<usize>> {
        let (first_line_end, mark) = (row.len(), mended.len());
        let (mut at, mut lines, mut in_quotation) = (open + 1, 1, false);
        mended.push('"');
        loop {
            let Some(quote) = row[at..].find('"').map(|length| at + length) else {
                let within = lines < LINES_IN_A_CELL && row.len() < limits::RECORD_BYTES;
                let Some(line) = (if within { self.line()? } else { None }) else {
                    return self.unclosed(row, first_line_end, mended, mark);
                };
                mended.push_str(&row[at..]);
                at = row.len();
                row.extend(["\n", &line]);
                lines += 1;
                continue;
            };
            mended.push_str(&row[at..quote]);
            at = quote + 1;
            let (before, after) = (&row[..quote], &row[at..]);
            let next = after.trim_start_matches(' ');
            let starts_cell = before.trim_end_matches(' ').ends_with([self.separator, '\n']);
            if in_quotation && !after.is_empty() {
                in_quotation = false;
            } else if after.starts_with('"') {
                at += 1;
            } else if next.is_empty() || next.starts_with(self.separator) {
                mended.push('"');
                return Ok(Some(at));
            } else if before.ends_with('\\') {
                mended.pop();
                in_quotation = false;
            } else if before.ends_with([' ', '(']) && (lines == 1 || !starts_cell) {
                in_quotation = true;
            } else if lines == 1 {
                mended.truncate(mark);
                return Ok(None);
            } else {
                return self.unclosed(row, first_line_end, mended, mark);
            }
            mended.push_str("\"\"");
        }
    }

    /// Tab-separated files and single columns are often written with no quoting at all, so there
    /// an unclosed quote is text. Elsewhere it leaves no way to tell where rows end.
    fn unclosed(
        &mut self,
        row: &mut String,
        first_line_end: usize,
        mended: &mut String,
        mark: usize,
    ) -> io::Result<Option<usize>> {
        if !self.separator.is_control() {
            let cause = "a quote opens a cell and never closes it; close it, or check whether the file was cut short";
            let place = format!("{}, row {}", self.file, self.row);
            return Err(io::Error::other(Error::invalid(place, cause)));
        }
        for line in
            row.split_off(first_line_end).split('\n').skip(1).collect::<Vec<_>>().into_iter().rev()
        {
            self.unread.push_front(line.to_owned());
        }
        mended.truncate(mark);
        Ok(None)
    }
}

impl<R: BufRead> Read for Mended<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.fill_buf()?.is_empty() {
            self.row += 1;
            let Some(line) = self.line()? else { return Ok(0) };
            self.ready = Cursor::new(self.mend(line)?);
        }
        self.ready.read(buffer)
    }
}
