use clausa_corpus::{Review, Span};
use clausa_store::ReviewQuery;

use crate::{Desk, actor};

fn desk(texts: &[&str]) -> Desk {
    let review = |(index, text): (usize, &&str)| Review {
        id: format!("r{index}"),
        text: (*text).into(),
        clauses: vec![Span::new(0, text.chars().count())],
        ..Review::default()
    };
    Desk::with(texts.iter().enumerate().map(review).collect())
}

/// Each excerpt, with its matches in brackets.
fn found(desk: &Desk, search: &str) -> Vec<String> {
    let query = ReviewQuery { search: search.into(), ..ReviewQuery::default() };
    let rows = desk.project.list(&actor("ann").person, &query, 0, 99).unwrap().rows;
    let shown = |piece: clausa_store::Piece| match piece.matched {
        true => format!("[{}]", piece.text),
        false => piece.text,
    };
    rows.into_iter().map(|row| row.excerpt.into_iter().map(shown).collect()).collect()
}

#[test]
fn search_finds_what_is_there_in_any_script() {
    let desk = desk(&[
        "房间很干净，早餐也不错",
        "ホテルの朝食がおいしい",
        "Loved it😍 👍🏽 for €90, or $99",
        "Free Wi-Fi, and we didn’t pay",
        "The wifi was slow",
        "อาหารเช้าอร่อยมาก",
        "호텔조식이 좋아요",
        "والفطور رائع",
        "ЗАВТРАК у Straße, ＳＰＡ",
        "नाश्ता अच्छा था",
        "早上的晚餐",
        "Clean,QUIET room (B&B)\nnear town",
    ]);
    for (search, expected) in [
        ("早餐", &["房间很干净，[早餐]也不错"][..]),
        ("干净 不错", &["房间很[干净]，早餐也[不错]"]),
        ("朝食", &["ホテルの[朝食]がおいしい"]),
        ("ﾎﾃﾙ", &["[ホテル]の朝食がおいしい"]),
        ("か", &[]),
        ("😍", &["Loved it[😍] 👍🏽 for €90, or $99"]),
        ("👍", &["Loved it😍 [👍🏽] for €90, or $99"]),
        ("€", &["Loved it😍 👍🏽 for [€]90, or $99"]),
        ("$99", &["Loved it😍 👍🏽 for €90, or [$99]"]),
        ("wifi", &["Free [Wi-Fi], and we didn’t pay", "The [wifi] was slow"]),
        ("wi-fi", &["Free [Wi-Fi], and we didn’t pay", "The [wifi] was slow"]),
        ("didn't", &["Free Wi-Fi, and we [didn’t] pay"]),
        ("didnt", &["Free Wi-Fi, and we [didn’t] pay"]),
        ("อร่อย", &["อาหารเช้า[อร่อย]มาก"]),
        ("조식", &["호텔[조식]이 좋아요"]),
        ("فطور", &["[والفطور] رائع"]),
        ("завтр strasse spa", &["[ЗАВТРАК] у [Straße], [ＳＰＡ]"]),
        ("नाश्ता", &["[नाश्ता] अच्छा था"]),
        ("\"quiet room b&b near\"", &["Clean,[QUIET room (B&B)\nnear] town"]),
        ("!!!", &[]),
    ] {
        assert_eq!(found(&desk, search), expected, "{search}");
    }
}

#[test]
fn a_long_reviews_excerpt_is_around_its_first_match() {
    let text = format!("{}sauna{}", "dull ".repeat(100), " more".repeat(100));
    let excerpt = found(&desk(&[&text]), "sauna").remove(0);
    assert!(excerpt.starts_with("…dull ") && excerpt.ends_with('…'), "{excerpt}");
    assert!(excerpt.contains("dull [sauna] more") && excerpt.len() < 260, "{excerpt}");
}
