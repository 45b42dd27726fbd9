//! A table as people really save it gives the same reviews as a clean one.

use clausa_formats::{Error, ReadOptions, preview};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::json;

use crate::fixture::{Desk, import, import_with, refusal, try_import, zip};

const TEXTS: [&str; 3] = [
    "The café was quiet, and the tea came hot.",
    "We didn’t sleep.\nThe \"calm\" wing faces a road; avoid it.",
    "NA",
];

fn table(separator: &str) -> String {
    let cell = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let rows = TEXTS
        .iter()
        .zip(1..)
        .map(|(text, n)| [format!("{n}"), "Alder".to_owned(), cell(text)].join(separator));
    std::iter::once(["stars", "hotel", "text"].join(separator))
        .chain(rows)
        .map(|row| row + "\n")
        .collect()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_reviews() {
    let (csv, marked) = (table(","), format!("\u{feff}{}", table("\t")));
    let clean = import("a.csv", &csv);
    assert_eq!(clean.texts(), TEXTS);
    assert_eq!(json!(clean.reviews[1].meta), json!({"stars": "2", "hotel": "Alder"}));
    let ways: Vec<(&str, Vec<u8>)> = vec![
        ("bom.csv", format!("\u{feff}{csv}").into()),
        ("utf16le.txt", utf16(&marked, u16::to_le_bytes)),
        ("utf16be.csv", utf16(&marked, u16::to_be_bytes)),
        ("windows.csv", encoding_rs::WINDOWS_1252.encode(&csv).0.into()),
        ("crlf.csv", csv.replace('\n', "\r\n").into()),
        ("cr.csv", csv.replace('\n', "\r").into()),
        ("semicolons.csv", table(";").into()),
        ("tabs.tsv", table("\t").into()),
        ("pipes.csv", table("|").into()),
        ("spaced.csv", table(", ").into()),
        ("declared.csv", format!("sep=;\n{}", table(";")).into()),
        ("titled.csv", format!("Reviews\n\n{csv}").into()),
        ("details.csv", format!("Guest reviews,,\nExported,2031-01-05,\n,,\n{csv}").into()),
        ("groups.csv", format!("About,About,Guest\n{csv}").into()),
        ("gaps.csv", format!("{}\n,,\n\n", csv.replace("\n3,", "\n\n,,\n3,")).into()),
        ("fenced.csv", format!("```csv\n{csv}```\n").into()),
        ("table.txt", csv.clone().into()),
        ("SHOUTING.CSV", csv.replace("text", " TEXT ").into()),
        ("misnamed.xls", table("\t").into()),
        ("chinese.csv", csv.replacen("text", "评论内容", 1).into()),
        ("unknown-name.csv", csv.replacen("text", "umsögn", 1).into()),
    ];
    for (name, contents) in ways {
        let imported = try_import(name, contents).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(imported.reviews, clean.reviews, "{name}");
    }
}

#[test]
fn the_header_and_the_text_column_are_found() {
    let (first, second) = ("The pool was warm all day.", "Our room smelled of old smoke.");
    let cases = [
        "4,FIRST\n2,SECOND\n",
        "FIRST\nSECOND\n",
        "Details,,Values\nguest,story,stars\nAda,FIRST,4\nBen,SECOND,2\n",
        "text,stars\nFIRST,4\nSECOND,2\nTotal,6\n",
        "review\nFIRST\nSECOND\n",
        "review,description\ngood,FIRST\nbad,SECOND\n",
        "review_title,review_text\nA fine week by the sea,FIRST\nNever again in this life,SECOND\n",
        "Guest Comments,Management Response\nFIRST,Thank you for writing to us about your stay with us.\nSECOND,We are sorry and will look into it at once.\n",
        "place,story\nThe Old Mill House,FIRST\nGrand Harbour View Hotel,SECOND\n",
        "When?,How was your stay?\n2031-01-02,FIRST\n2031-01-03,SECOND\n",
        "id,text\n1,FIRST\nid,text\n1,SECOND\n",
    ];
    for case in cases {
        let contents = case.replace("FIRST", first).replace("SECOND", second);
        let imported =
            try_import("a.csv", contents).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_eq!(imported.texts(), [first, second], "{case}");
    }
}

#[test]
fn a_first_review_is_not_taken_for_a_header() {
    for (second, third) in [("positive", "negative"), ("review", "review")] {
        let contents = format!(
            "A very soft bed,{second}\nThe tea was cold,{third}\nThe lift was slow,{third}\n"
        );
        assert_eq!(import("a.csv", contents).texts()[0], "A very soft bed");
    }
}

#[test]
fn sloppy_quoting_loses_nothing() {
    let cases = [
        (
            "a.csv",
            "text\nSmall, but clean\n\"Cosy\" is a stretch\n",
            ["Small, but clean", "\"Cosy\" is a stretch"],
        ),
        (
            "a.tsv",
            "n\ttext\n1\t\"Cosy\", they \"say\"\n2\tA 32\" screen\n",
            ["\"Cosy\", they \"say\"", "A 32\" screen"],
        ),
        ("a.csv", "n,text\n1,Small, but clean\n2,Fine\n", ["Small, but clean", "Fine"]),
        ("a.csv", "text,n\nSmall, but clean,1\nFine,2\n", ["Small, but clean", "Fine"]),
    ];
    for (name, contents, texts) in cases {
        assert_eq!(import(name, contents).texts(), texts);
    }
}

#[test]
fn broken_quoting_is_refused_with_its_row() {
    for row in [
        "1,\"Never again\n2,Fine\n",
        "1,\"Never again\n2,\"Fine, really\"\n",
        "1,\"He said \"no\", twice\"\n",
        "1,\"A \\\"spa\\\" bath\"\n",
    ] {
        for separator in [",", ";"] {
            let message =
                refusal("a.csv", format!("n,text\n0,Good\n{row}").replace(',', separator));
            assert!(message.starts_with("a.csv, row 3: a quote opens a cell"), "{message}");
        }
    }
}

#[test]
fn copied_cells_are_cells() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "\"Lovely place.\nThe spa was great.\"\nAwful night.\nFine, I guess.\n",
            &["Lovely place.\nThe spa was great.", "Awful night.", "Fine, I guess."],
        ),
        (
            "\"Cosy\" is a stretch\r\n\"One, two,\r\nthree \"\"beds\"\".\n\"\r\n",
            &["\"Cosy\" is a stretch", "One, two,\nthree \"beds\"."],
        ),
        ("\"They said \"\"no\"\".\"\nAwful night.", &["They said \"no\".", "Awful night."]),
        (
            "Alder\t5\tThe bed was soft, and we slept well.\n",
            &["The bed was soft, and we slept well."],
        ),
        ("\"Never again.\"\nAwful night.", &["\"Never again.\"", "Awful night."]),
    ];
    for (contents, texts) in cases {
        assert_eq!(import("pasted.txt", contents).texts(), texts);
    }
}

#[test]
fn rows_that_a_spreadsheet_put_in_one_cell_are_refused_with_the_cause() {
    let mut workbook = Workbook::new();
    let rows = ["hotel;stars;text", "Alder;5;The bed was soft.", "Birch;2;The lift was slow."];
    workbook.add_worksheet().write_column(0, 0, rows).unwrap();
    let cases: [(&str, Vec<u8>); 4] = [
        ("a.csv", include_bytes!("../../../../tests/files/excel-wrapped.csv").into()),
        ("a.csv", "text,stars\nFine,3\n\"\"\"Small, but clean\"\",4\"\n".into()),
        ("a.csv", "\"stars,text\"\n\"4,\"\"Small, but clean\"\"\"\n\"2,Loud\"\n".into()),
        ("a.xlsx", workbook.save_to_buffer().unwrap()),
    ];
    for (name, contents) in cases {
        let message = refusal(name, contents);
        assert!(message.contains("the whole row is in one cell"), "{message}");
    }
}

#[test]
fn sheets_may_name_their_text_columns_differently() {
    let mut workbook = Workbook::new();
    for (name, text) in [("Review", "The bed was soft."), ("Comments", "The lift was slow.")] {
        let sheet = workbook.add_worksheet();
        sheet.write_row(0, 0, ["Title", name]).unwrap().write_row(1, 0, ["Well", text]).unwrap();
    }
    let desk = Desk::new();
    let path = desk.put("a.xlsx", workbook.save_to_buffer().unwrap());
    let text_columns = vec!["Title".to_owned(), "Review".to_owned()];
    let imported = import_with(&path, &ReadOptions { text_columns, ..Default::default() }).unwrap();
    assert_eq!(imported.texts(), ["Well\nThe bed was soft.", "Well\nThe lift was slow."]);
}

#[test]
fn every_row_is_accounted_for() {
    let imported = import("a.csv", "Spring\nn,text\n1,\"Good\nbed.\"\n\n3, \n4,\"Good\nbed.\"\n");
    assert_eq!(
        imported.skipped(),
        ["above the header (1): row 1", "empty row (1): row 4", "no text (1): row 5"]
    );
    assert_eq!(imported.summary.repeated.places, ["row 6"]);
    assert_ne!(imported.reviews[0].id, imported.reviews[1].id);
    let again = import("b.txt", "Good\nbed.\n\nGood\nbed.\n");
    assert_eq!(again.reviews[1].id, imported.reviews[1].id);
}

#[test]
fn encodings_are_found_late_and_broken_bytes_are_reported() {
    let mut late = format!("text\n{}", "A plain line of text.\n".repeat(15_000)).into_bytes();
    late.extend(b"The caf\xe9 was d\xe9j\xe0 shut.\n");
    assert_eq!(*import("a.csv", late).texts().last().unwrap(), "The café was déjà shut.");
    let broken = import("a.csv", ["text\nA café 🙂\nA bad ".as_bytes(), b"\xff byte\n"].concat());
    assert_eq!(broken.texts(), ["A café 🙂", "A bad \u{fffd} byte"]);
    assert_eq!(broken.summary.problems[0].places, ["row 3"]);
    let priced = "n,text\n1,It cost £90 and the café didn’t open.\n";
    let windows = import("a.csv", encoding_rs::WINDOWS_1252.encode(priced).0);
    assert_eq!(windows.texts(), ["It cost £90 and the café didn’t open."]);
    let pounds = "n,text\n1,The room was £120 and breakfast £15.\n";
    assert!(import("a.csv", encoding_rs::WINDOWS_1252.encode(pounds).0).texts()[0].contains('£'));
    assert!(refusal("a.csv", utf16(priced, u16::to_le_bytes)).contains("name its encoding"));
    let russian = "Номер был чистый, а завтрак очень вкусный";
    let imported =
        import("a.csv", encoding_rs::WINDOWS_1251.encode(&format!("n;отзыв\n1;{russian}\n")).0);
    assert_eq!(imported.texts(), [russian]);
    assert!(imported.summary.warnings.iter().any(|w| w.contains("does not look like English")));
}

#[test]
fn an_ambiguous_text_column_is_asked_about() {
    let desk = Desk::new();
    let path = desk.put("a.csv", "Hotel,Negative_Review,Positive_Review\nAlder,The lift was slow,A very good bed\nBirch,,Kind staff all round\n");
    let error = import_with(&path, &ReadOptions::default()).unwrap_err();
    assert!(
        matches!(&error, Error::AmbiguousText { candidates, .. } if candidates.len() == 2),
        "{error}"
    );
    let shown = preview(&path, &ReadOptions::default()).unwrap();
    assert!(shown.text_columns.is_empty() && shown.reviews.is_empty());
    assert_eq!((shown.candidates.len(), shown.rows.len(), shown.header_row), (2, 2, Some(1)));
    let choose = |names: &[&str]| ReadOptions {
        text_columns: names.iter().map(|&n| n.to_owned()).collect(),
        ..ReadOptions::default()
    };
    let joined = import_with(&path, &choose(&["positive review", "2"])).unwrap();
    assert_eq!(joined.texts(), ["A very good bed\nThe lift was slow", "Kind staff all round"]);
    let message = import_with(&path, &choose(&["body"])).unwrap_err().to_string();
    assert!(message.contains("no column \"body\"") && message.contains("\"Hotel\""), "{message}");
}

#[test]
fn a_table_without_texts_is_refused() {
    assert!(refusal("a.csv", "hotel,text\nAlder,\nBirch,\n").contains("no text (2): row 2; row 3"));
    assert!(refusal("a.csv", "hotel,stars\nAlder,4\nBirch,2\n").contains("choose the text column"));
    assert!(refusal("a.csv", "hotel,text\n").contains("holds no reviews"));
    assert!(refusal("a.csv", "").contains("holds no reviews"));
}

#[test]
fn a_workbook_gives_its_sheets_of_reviews() {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .set_name("About")
        .unwrap()
        .write(0, 0, "Collected at the front desk in spring.")
        .unwrap();
    for (name, text) in [("May", "A soft bed.\r\nKind staff."), ("June", "NA")] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet
            .write(0, 1, "Our guests")
            .unwrap()
            .write_row(2, 1, ["Review", "Stars", "Day"])
            .unwrap();
        sheet.write(3, 1, text).unwrap().write(3, 2, 4).unwrap();
        let (day, style) =
            (ExcelDateTime::from_ymd(2031, 5, 9).unwrap(), Format::new().set_num_format("d/m/yy"));
        sheet.write_datetime_with_format(3, 3, day, &style).unwrap();
    }
    let desk = Desk::new();
    let path = desk.put("a.xlsx", workbook.save_to_buffer().unwrap());
    let all = import_with(&path, &ReadOptions::default()).unwrap();
    assert_eq!(all.texts(), ["A soft bed.\nKind staff.", "NA"]);
    assert_eq!(
        json!(all.reviews[1].meta),
        json!({"Stars": "4", "Day": "2031-05-09", "sheet": "June"})
    );
    assert_eq!(all.summary.skipped[0].places, ["sheet \"About\""]);
    let sheet = |name: &str| {
        import_with(&path, &ReadOptions { sheet: Some(name.to_owned()), ..ReadOptions::default() })
    };
    assert_eq!(sheet("june").unwrap().texts(), ["NA"]);
    assert!(sheet("July").unwrap_err().to_string().contains("\"About\", \"May\", \"June\""));
}

#[test]
fn an_opendocument_sheet_is_read() {
    let row = |text: &str| {
        format!(
            r#"<table:table-row><table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell></table:table-row>"#
        )
    };
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="S">{}{}</table:table></office:spreadsheet></office:body></office:document-content>"#,
        row("text"),
        row("Tea &amp; cake at four.")
    );
    let ods = zip(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ]);
    assert_eq!(import("a.ods", ods).texts(), ["Tea & cake at four."]);
}

#[test]
fn an_unquoted_separator_is_kept_in_the_text_or_refused_and_never_cuts_it_short() {
    for rows in ["text,stars\nSoft bed, thin walls.,3\n", "stars,text\n3,Soft bed, thin walls.\n"] {
        let file = rows.to_owned() + &rows.lines().nth(1).unwrap().replace(", thin walls", "");
        assert_eq!(import("a.csv", file).texts(), ["Soft bed, thin walls.", "Soft bed."]);
    }
    for (header, sound, broken) in [
        ("text,stars", "Great stay.,5", "Soft bed,thin walls.,3"),
        ("hotel,text", "Birch,Great stay.", "Alder, Chicago,Soft bed."),
    ] {
        let message = refusal("a.csv", format!("{header}\n{sound}\n{sound}\n{broken}\n"));
        assert!(message.contains("row 4: it has more cells than the header"), "{message}");
    }
}
