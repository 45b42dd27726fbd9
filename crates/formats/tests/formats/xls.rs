//! Old Excel workbooks, which are put together here record by record.

use std::io::{Cursor, Write};

use clausa_formats::Error;

use crate::fixture::{import, refusal, try_import};

fn record(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let data = parts.concat();
    [&kind.to_le_bytes()[..], &u16::try_from(data.len()).unwrap().to_le_bytes(), &data].concat()
}

fn cell(kind: u16, row: u16, column: u16, value: &[u8]) -> Vec<u8> {
    record(kind, &[&row.to_le_bytes(), &column.to_le_bytes(), &[0, 0], value])
}

fn shared(row: u16, column: u16, index: u8) -> Vec<u8> {
    cell(0xfd, row, column, &[index, 0, 0, 0])
}

/// Four texts: with a run of formatting, broken across two records, and of 30,000 letters.
fn shared_texts() -> Vec<u8> {
    let first: [&[u8]; _] =
        [&[0; 8], b"\x04\0\0text", b"\x09\0\x08\x01\0Soft bed.\0\0\0\0", b"\x06\0\0Caf"];
    let second: [&[u8]; _] = [b"\x01\xe9\0 \0\x15\x26", &30_000_u16.to_le_bytes(), b"\0"];
    let long = [&second.concat()[..], &[b'a'; 30_000]].concat();
    [record(0xfc, &first), record(0x3c, &[&long])].concat()
}

/// One sheet of these cells, which the workbook lists `listed` times.
fn workbook(cells: &[Vec<u8>], listed: usize) -> Vec<u8> {
    let (begin, end) = (record(0x809, &[&[0, 6, 0x10, 0], &[0; 12]]), record(0x0a, &[]));
    let before_the_sheet = |start: usize| {
        let sheet = record(0x85, &[&u32::try_from(start).unwrap().to_le_bytes(), b"\0\0\x01\0S"]);
        [begin.clone(), sheet.repeat(listed), shared_texts(), end.clone()].concat()
    };
    let stream = [before_the_sheet(before_the_sheet(0).len()), begin, cells.concat(), end].concat();
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn shared_texts_and_the_values_of_formulas_are_read() {
    let formula = [&b"\0\0\0\0\0\0\xff\xff"[..], &[0; 6], b"\x03\0\x1e\x01\0"].concat();
    let mut cells = Vec::from_iter((0..3).map(|row| shared(row.into(), 0, row)));
    cells.extend([cell(0x06, 3, 0, &formula), record(0x207, &[b"\x0b\0\0Thin walls."])]);
    let read = import("a.xls", workbook(&cells, 1));
    assert_eq!(read.texts(), ["Soft bed.", "Café ☕", "Thin walls."]);
}

#[test]
fn a_small_workbook_that_would_fill_the_memory_is_refused_unread() {
    let copies = Vec::from_iter((0..7000).map(|row| shared(row, 0, 3)));
    let far_apart = [shared(0, 0, 0), shared(65_535, 255, 1)];
    for (file, cause) in [
        (workbook(&copies, 1), "limit of 200 MB of text"),
        (workbook(&far_apart, 1), "limit of 4000000 cells"),
    ] {
        assert!(file.len() < 200_000);
        let error = try_import("a.xls", file).unwrap_err();
        let is_named = matches!(error, Error::Limit { .. }) && error.to_string().contains(cause);
        assert!(is_named, "{error}");
    }
    let message = refusal("a.xls", workbook(&copies[..5000], 900));
    assert!(message.contains("it is damaged"), "{message}");
}
