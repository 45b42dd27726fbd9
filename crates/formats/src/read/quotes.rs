//! Checks the quoting of delimited text before the `csv` crate parses it.
//!
//! That parser never fails: it drops stray quotes, skips empty lines, and lets one unclosed quote
//! swallow the rest of the file. Here a row that it would misread is an error with its number.

use std::io::{self, BufRead, Cursor, Read};

use crate::{Error, input::decode::too_long, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The cell has had only spaces.
    Start,
    Plain,
    Quoted,
    /// After a quote that closes the cell, unless another follows.
    Closing,
    Closed,
    /// In a cell that only begins with a quotation, and so gets quotes of its own.
    Quotation,
}

pub struct Checked<R> {
    input: R,
    file: String,
    separator: u8,
    row: usize,
    after_return: bool,
    ready: Cursor<Vec<u8>>,
}

impl<R: BufRead> Checked<R> {
    pub fn new(input: R, file: &str, separator: char) -> Self {
        let (file, separator) = (file.to_owned(), separator as u8);
        Self { input, file, separator, row: 0, after_return: false, ready: Cursor::default() }
    }

    /// Empty at the end of the input.
    fn next_row(&mut self) -> io::Result<Vec<u8>> {
        let place = format!("{}, row {}", self.file, self.row);
        let refuse = |cause: &str| Err(io::Error::other(Error::invalid(&place, cause)));
        let (mut row, mut state, mut cell, mut columns) = (Vec::new(), State::Start, 0, 1);
        loop {
            let buffer = self.input.fill_buf()?;
            let next = buffer.first().copied();
            let separator = self.separator;
            let length = match state {
                State::Quoted => buffer.iter().position(|&byte| byte == b'"'),
                State::Plain => {
                    buffer.iter().position(|&b| b == separator || b == b'\n' || b == b'\r')
                }
                _ => Some(0),
            };
            let length = length.unwrap_or(buffer.len());
            if row.len() > limits::RECORD_BYTES {
                return if state == State::Quoted {
                    refuse(UNCLOSED)
                } else {
                    Err(io::Error::other(too_long(&place)))
                };
            } else if length > 0 {
                row.extend_from_slice(&buffer[..length]);
                self.input.consume(length);
                continue;
            }
            self.input.consume(usize::from(next.is_some()));
            let after_return = std::mem::replace(&mut self.after_return, next == Some(b'\r'));
            let byte = match next {
                Some(b'\n') if after_return => continue,
                None if state == State::Quoted => return refuse(UNCLOSED),
                None if row.is_empty() => return Ok(row),
                None | Some(b'\r') => b'\n',
                Some(byte) => byte,
            };
            if byte == b'\n' || byte == self.separator {
                row.extend((state == State::Quotation).then_some(b'"'));
                // An empty line gets a space, so that it is counted.
                row.extend((row.is_empty() && byte == b'\n').then_some(b' '));
                row.push(byte);
                if byte == b'\n' {
                    return Ok(row);
                }
                (state, cell, columns) = (State::Start, row.len(), columns + 1);
            } else {
                state = match (state, byte) {
                    (State::Start, b'"') => {
                        row.truncate(cell);
                        State::Quoted
                    }
                    (State::Start, b' ') => State::Start,
                    (State::Start | State::Plain, _) => State::Plain,
                    (State::Quoted, _) => State::Closing,
                    (State::Closing, b'"') => State::Quoted,
                    (State::Closing | State::Closed, b' ') => State::Closed,
                    (State::Quotation, _) => State::Quotation,
                    // Between tabs, spreadsheets quote only the cells that need it.
                    _ if self.separator.is_ascii_control() && !row[cell..].contains(&b'\n') => {
                        let text = String::from_utf8_lossy(&row.split_off(cell)).into_owned();
                        row.extend(format!("\"{}", text.replace('"', "\"\"")).bytes());
                        State::Quotation
                    }
                    _ => return refuse(STRAY),
                };
                row.extend((state == State::Quotation && byte == b'"').then_some(b'"'));
                row.push(byte);
            }
            if columns > limits::COLUMNS {
                let most = limits::COLUMNS;
                let cause = format!("it is over the limit of {most} columns; check the line ends");
                return Err(io::Error::other(Error::limit(&place, cause)));
            }
        }
    }
}

const UNCLOSED: &str =
    "a quote opens a cell and never closes it; close it, or check whether the file was cut short";
const STRAY: &str = "a quote opens a cell, and the next one does not end it; close the cell, and write each quote inside it twice";

impl<R: BufRead> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.fill_buf()?.is_empty() {
            self.row += 1;
            self.ready = Cursor::new(self.next_row()?);
        }
        self.ready.read(buffer)
    }
}
