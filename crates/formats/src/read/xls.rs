//! Measures an old Excel workbook before calamine builds all of it. calamine copies a shared text
//! into each cell that names it, and spells out every formula, so a small file can take gigabytes.
//!
//! The records, which [MS-XLS] describes, are followed here just as calamine will follow them.

use std::{
    fs::File,
    io::{self, BufReader, Read, Write},
    ops::Range,
    path::Path,
};

use cfb::CompoundFile;

use crate::limits::{self, WorkbookSize};

const BEGIN: usize = 0x809;
const END: usize = 0x00a;
const CONTINUE: usize = 0x03c;
const PASSWORD: usize = 0x02f;
const SHEET: usize = 0x085;
const SHARED_TEXTS: usize = 0x0fc;
const SHARED_TEXT: usize = 0x0fd;
const TEXT: usize = 0x204;
const RICH_TEXT: usize = 0x0d6;
const FORMULA: usize = 0x006;
const FORMULA_TEXT: usize = 0x207;
const NUMBERS: usize = 0x0bd;
const NUMBER: usize = 0x203;
const SHORT_NUMBER: usize = 0x27e;
const TRUTH_OR_ERROR: usize = 0x205;

/// External sheets, defined names, merged cells, and array and shared formulas.
const UNUSED: [usize; 5] = [0x017, 0x018, 0x0e5, 0x221, 0x4bc];

/// A workbook's records, less those that an import has no use for. Formulas keep their values.
#[derive(Default)]
pub struct Values {
    stream: Vec<u8>,
    pub size: WorkbookSize,
    /// Where each sheet begins.
    sheets: Vec<usize>,
    /// The bytes of each shared text.
    shared: Vec<u32>,
}

impl Values {
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut file = CompoundFile::open(BufReader::new(File::open(path)?))?;
        let mut stream = file.open_stream("Workbook").or_else(|_| file.open_stream("Book"))?;
        let mut values = Self::default();
        if stream.len() > limits::WORKBOOK_TEXT_BYTES {
            values.size.text_bytes = stream.len();
            return Ok(values);
        }
        stream.read_to_end(&mut values.stream)?;
        values.walk_all().ok_or_else(|| io::Error::other("it is damaged or has a password"))?;
        Ok(values)
    }

    /// As a workbook, in a temporary file.
    pub fn into_file(self) -> io::Result<File> {
        let mut file = CompoundFile::create(tempfile::tempfile()?)?;
        let mut stream = file.create_stream("Workbook")?;
        stream.write_all(&self.stream)?;
        stream.flush()?;
        drop(stream);
        file.flush()?;
        Ok(file.into_inner())
    }

    fn walk_all(&mut self) -> Option<()> {
        let mut end = self.walk(0)?;
        self.sheets.sort_unstable();
        self.size.sheets = self.sheets.len();
        for start in std::mem::take(&mut self.sheets) {
            // This fails where sheets overlap, whose cells would be held once for each.
            self.stream.get_mut(end..start)?.fill(0);
            end = self.walk(start)?;
        }
        self.stream.truncate(end);
        self.size.cells = self.size.cells.max(self.shared.len() as u64);
        Some(())
    }

    /// Follows one sheet, or from 0 what precedes the sheets. Returns where it ends.
    fn walk(&mut self, start: usize) -> Option<usize> {
        let (mut at, mut depth, is_sheet) = (start, 0, start > 0);
        while let Some((kind, range)) = record(&self.stream, at) {
            let field = |part| self.stream[range.clone()].get(part).map_or(0, number);
            let (cells, text_bytes) = match kind {
                SHARED_TEXT => (1, self.shared.get(field(6..10)).map_or(0, |&n| n as usize)),
                TEXT | RICH_TEXT => (1, field(6..8)),
                FORMULA_TEXT => (1, field(0..2)),
                NUMBERS => (range.len().saturating_sub(6) / 6, 0),
                NUMBER | SHORT_NUMBER | TRUTH_OR_ERROR | FORMULA | CONTINUE => (1, 0),
                _ => (0, 0),
            };
            self.size.cells += cells as u64;
            self.size.text_bytes += text_bytes as u64;
            match kind {
                // A chart begins and ends within its sheet.
                BEGIN if is_sheet => depth += 1,
                END if depth > 1 => depth -= 1,
                END => return Some(range.end),
                PASSWORD if !is_sheet && field(0..2) != 0 => return None,
                SHEET if !is_sheet => self.sheets.push(field(0..4)),
                SHARED_TEXTS if !is_sheet => {
                    // calamine would read each table, though it keeps only the last.
                    self.size.cells += self.shared.len() as u64;
                    self.shared = shared_texts(&self.stream, range.clone())?;
                }
                FORMULA => self.stream[range.clone()].iter_mut().skip(20).for_each(|b| *b = 0),
                _ if UNUSED.contains(&kind) => self.stream[at..at + 2].fill(0),
                _ => {}
            }
            at = range.end;
        }
        Some(at).filter(|at| *at == self.stream.len())
    }
}

/// The kind of the record that begins at `at`, and where its data lies.
fn record(stream: &[u8], at: usize) -> Option<(usize, Range<usize>)> {
    let (kind, length) = stream.get(at..at + 4)?.split_at(2);
    let end = at + 4 + number(length);
    (end <= stream.len()).then_some((number(kind), at + 4..end))
}

/// The bytes of each text in the table, which goes on through the records that continue it.
fn shared_texts(stream: &[u8], first: Range<usize>) -> Option<Vec<u32>> {
    let mut end = first.end;
    let mut next_part = || {
        let (_, range) = record(stream, end).filter(|(kind, _)| *kind == CONTINUE)?;
        end = range.end;
        Some(&stream[range])
    };
    let (mut data, mut texts) = (stream[first].get(8..)?, Vec::new());
    loop {
        if data.is_empty() {
            let Some(part) = next_part() else { return Some(texts) };
            data = part;
            texts.extend(data.is_empty().then_some(0));
            continue;
        }
        let (mut characters, mut flags) = (number(data.split_off(..2)?), *data.split_off_first()?);
        let runs = number(data.split_off(..if flags & 8 == 0 { 0 } else { 2 })?);
        let phonetics = number(data.split_off(..if flags & 4 == 0 { 0 } else { 4 })?);
        let mut bytes = 0;
        loop {
            let width = if flags & 1 == 0 { 1 } else { 2 };
            let here = characters.min(data.len() / width);
            bytes += data.split_off(..here * width)?.len() as u32;
            characters -= here;
            if characters == 0 {
                break;
            }
            data = next_part()?;
            flags = *data.split_off_first()?;
        }
        texts.push(bytes);
        let mut rest = runs * 4 + phonetics;
        while rest > data.len() {
            rest -= data.len();
            data = next_part()?;
        }
        data = &data[rest..];
    }
}

/// Little-endian.
fn number(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}
