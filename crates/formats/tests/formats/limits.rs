//! Input past a limit, or of another kind altogether, is refused clearly.

use clausa_formats::Error;

use crate::fixture::{import, refusal, try_import, zip};

/// A few kilobytes, since the cells share their text.
fn long_row() -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let text = "a".repeat(32_000);
    workbook.add_worksheet().write_row(0, 0, std::iter::repeat_n(&text, 1100)).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn each_limit_is_named() {
    let deep = format!("{}a.txt", "d/".repeat(20));
    let repeated = |rows: usize, columns: usize, text: &str| {
        let content = format!(
            r#"<table:table-row table:number-rows-repeated="{rows}">
            <table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">{text}"#
        );
        zip(&[("content.xml", content.as_bytes())])
    };
    let with_field =
        |value: String| format!("{{\"text\": \"Fine.\", \"x\": {value}}}\n{{}}").into();
    let numbers = |count: usize| format!("[{}0]", "0,".repeat(count));
    let zeros = vec![0; 65 << 20];
    let cases: [(&str, Vec<u8>, &str); _] = [
        ("a.ods", repeated(1_000_000, 19, "a"), "limit of 4000000 cells"),
        ("a.ods", repeated(1000, 1000, &"a".repeat(300)), "limit of 200 MB of text"),
        ("a.ods", repeated(1000, 10, r#"<text:s text:c="30000"/>"#), "limit of 200 MB of text"),
        (
            "a.jsonl",
            with_field(numbers(2_000_000)),
            "line 1: it is over the limit of 2000000 values",
        ),
        ("a.jsonl", with_field(numbers(20_000)), "line 1: its other fields are over the limit"),
        ("a.json", format!("{{\"reviews\": {}}}", numbers(10_000_000)).into(), "10000000 values"),
        ("a.xlsx", long_row(), "row 1: it is over the limit of 32 MB"),
        (
            "a.csv",
            format!("text\n{}\n", "é".repeat(100_001)).into(),
            "row 2: the text is over the limit of 100000 characters",
        ),
        ("a.csv", format!("a,text\n{}\n", ",".repeat(20_000)).into(), "limit of 16384 columns"),
        ("a.json", with_field("[".repeat(70) + &"]".repeat(70)), "or 64 levels"),
        ("a.zip", zip(&[(&deep, b"Fine.")]), "limit of 16 levels"),
        ("a.zip", zip(&[("a.txt", &zeros)]), "100 times its size"),
        ("a.xlsx", zip(&[("xl/workbook.xml", &zeros)]), "100 times its size"),
    ];
    for (name, contents, cause) in cases {
        let error = try_import(name, contents).unwrap_err();
        assert!(
            matches!(error, Error::Limit { .. }) && error.to_string().contains(cause),
            "{error}"
        );
    }
    assert_eq!(import("a.txt", "é".repeat(100_000)).reviews.len(), 1);
}

#[test]
fn other_kinds_of_file_are_told_what_they_are() {
    let noise: Vec<u8> =
        (0..4000_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let cases: [(&str, &[u8], &str); 7] = [
        ("a.csv", b"%PDF-1.7", "it is a PDF"),
        ("a.xls", b"<html><table>", "it is HTML or XML"),
        ("a.csv", &noise, "not text"),
        ("a.docx", &zip(&[("word/document.xml", b"")]), "Word document"),
        ("a.xlsx", b"PK\x03\x04cut short", "can't be unpacked"),
        ("a.xlsx", &zip(&[("xl/workbook.xml", b"<")]), "can't be read as a workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0cut short", "can't be read as a workbook"),
    ];
    for (name, contents, cause) in cases {
        let message = refusal(name, contents);
        assert!(message.starts_with(name) && message.contains(cause), "{message}");
    }
}
