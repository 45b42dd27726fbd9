//! Filters, samples, overrides, previews and cancelling.

use std::ops::ControlFlow;

use clausa_formats::{Divide, Error, Format, ReadOptions, match_name, preview, read, read_watched};

use crate::fixture::{Desk, Imported, import_with};

fn import(contents: &str, options: ReadOptions) -> Imported {
    import_with(&Desk::new().put("a.csv", contents), &options).unwrap()
}

fn many(count: usize) -> String {
    (0..count).fold("n,text\n".to_owned(), |csv, n| csv + &format!("{n},Room {n} was fine.\n"))
}

#[test]
fn filters_account_for_what_they_leave_out() {
    let options = ReadOptions {
        drop_repeats: true,
        min_words: Some(2),
        max_words: Some(3),
        ..ReadOptions::default()
    };
    let imported = import("text\nFine\nGood bed.\nGood bed.\nThe tea was cold.\n", options);
    assert_eq!(imported.texts(), ["Good bed."]);
    assert_eq!(
        imported.skipped(),
        ["too few words (1): row 2", "repeated text (1): row 4", "too many words (1): row 5"]
    );
}

#[test]
fn filters_that_nothing_can_pass_are_refused() {
    let options =
        ReadOptions { min_words: Some(100), max_words: Some(10), ..ReadOptions::default() };
    let error = preview(&Desk::new().put("a.csv", many(1)), &options).unwrap_err();
    assert!(error.to_string().contains("100 words or more and 10 or fewer"), "{error}");
}

#[test]
fn a_sample_is_seeded_and_in_order() {
    let sample =
        |seed| import(&many(100), ReadOptions { sample: Some(10), seed, ..ReadOptions::default() });
    let rows: Vec<usize> =
        sample(1).reviews.iter().map(|r| r.meta["n"].as_str().unwrap().parse().unwrap()).collect();
    assert!(rows.len() == 10 && rows.is_sorted() && rows[9] > 50, "{rows:?}");
    assert_eq!(sample(1).reviews, sample(1).reviews);
    assert_ne!(sample(1).reviews, sample(2).reviews);
    assert_eq!(sample(1).skipped(), ["not in the sample (90)"]);
}

#[test]
fn guesses_can_be_overridden() {
    let csv = "key,text\nk1,Good bed.\n";
    let with = |change: fn(&mut ReadOptions)| {
        let mut options = ReadOptions::default();
        change(&mut options);
        import(csv, options)
    };
    assert_eq!(with(|o| o.id_column = Some("KEY".into())).reviews[0].id, "k1");
    assert_eq!(
        with(|o| (o.header_row, o.text_columns) = (Some(0), vec!["2".into()])).texts(),
        ["text", "Good bed."]
    );
    assert_eq!(
        with(|o| (o.format, o.divide) = (Some(Format::Text), Some(Divide::Whole))).texts(),
        [csv.trim()]
    );
    let latin = ReadOptions { encoding: Some("latin1".into()), ..ReadOptions::default() };
    assert_eq!(import("text\né\n", latin).texts(), ["Ã©"]);
}

#[test]
fn a_preview_reads_only_the_start() {
    let desk = Desk::new();
    let path = desk.put("a.csv", many(20_000) + "0,\"never closed\n");
    let shown = preview(&path, &ReadOptions::default()).unwrap();
    assert_eq!((shown.format, shown.complete, shown.reviews.len()), (Format::Csv, false, 10));
    assert_eq!(
        (shown.text_columns, &shown.rows[0][1]),
        (vec!["text".to_owned()], &shown.reviews[0])
    );
}

#[test]
fn progress_rises_and_an_import_can_be_cancelled() {
    let desk = Desk::new();
    let mut shares = Vec::new();
    let outcome =
        read(&desk.put("a.csv", many(12_000)), &ReadOptions::default(), &mut |incoming| {
            shares.push(incoming.done);
            if shares.len() < 8000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    assert!(matches!(outcome, Err(Error::Cancelled)));
    assert!(shares.len() == 8000 && shares.is_sorted() && shares[0] < 0.3 && shares[7999] > 0.6);
}

#[test]
fn drawing_a_sample_can_be_cancelled() {
    let (desk, options) = (Desk::new(), ReadOptions { sample: Some(1), ..ReadOptions::default() });
    let mut sink = |_| panic!("a sample is delivered only at the end");
    let outcome = read_watched(&desk.put("a.csv", many(3)), &options, &mut sink, &mut |_| {
        ControlFlow::Break(())
    });
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn names_match_across_spelling_styles() {
    let ids = ["major_claim", "claim", "support", "attack", "Claims", "stance+"];
    let cases = [
        ("MajorClaim", Some(0)),
        ("major-claim", Some(0)),
        ("CLAIM", Some(1)),
        ("claims", Some(4)),
        ("supports", Some(2)),
        ("Attacking", Some(3)),
        ("Stance +", Some(5)),
        ("stance-", None),
        ("-claim", None),
        ("premise", None),
        ("", None),
    ];
    for (name, index) in cases {
        assert_eq!(match_name(name, &ids), index, "{name}");
    }
    for format in Format::ALL {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
    }
}
