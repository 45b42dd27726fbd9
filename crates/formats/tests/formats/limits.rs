//! Input past a limit, or of another kind altogether, is refused clearly.

use clausa_formats::Error;

use crate::fixture::{import, refusal, try_import, zip};

#[test]
fn each_limit_is_named() {
    let deep = format!("{}a.txt", "d/".repeat(20));
    let repeated = r#"<table:table-row table:number-rows-repeated="1000000">
        <table:table-cell table:number-columns-repeated="99" office:value-type="string">"#;
    let zeros = vec![0; 65 << 20];
    let cases: [(&str, Vec<u8>, &str); 7] = [
        ("a.ods", zip(&[("content.xml", repeated.as_bytes())]), "limit of 20000000 cells"),
        (
            "a.csv",
            format!("text\n{}\n", "é".repeat(100_001)).into(),
            "row 2: the text is over the limit of 100000 characters",
        ),
        ("a.csv", format!("a,text\n{}\n", ",".repeat(20_000)).into(), "limit of 16384 columns"),
        ("a.json", "[".repeat(100_000).into(), "limit of 64 levels"),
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
