use clausa_corpus::{Review, Span};
use clausa_store::{Edit, Filter, ReviewCounts, ReviewQuery, Step};

use crate::{Desk, actor};

fn desk() -> Desk {
    let texts = ["The café was noisy.", "A quiet room (NOT near lifts).", "Room quiet, cafe shut."];
    let review = |(index, text): (usize, &str)| Review {
        id: format!("r{index}"),
        text: text.into(),
        clauses: vec![Span::new(0, text.chars().count())],
        ..Review::default()
    };
    Desk::with(texts.into_iter().enumerate().map(review).collect())
}

fn numbers(desk: &Desk, name: &str, filter: Filter, search: &str) -> Vec<usize> {
    let query = ReviewQuery { filter, search: search.into() };
    let page = desk.project.list(&actor(name).person, &query, 0, 10).unwrap();
    assert_eq!(page.total, page.rows.len());
    page.rows.iter().map(|row| row.number).collect()
}

#[test]
fn search_takes_whatever_is_typed() {
    let desk = desk();
    for (search, expected) in [
        ("cafe", &[1, 3][..]),
        ("QUI roo", &[2, 3]),
        ("\"quiet room\"", &[2]),
        ("(NOT near", &[2]),
        ("r2", &[3]),
        ("quiet - room", &[2, 3]),
        ("text: ^* OR \"", &[]),
        ("  ", &[1, 2, 3]),
    ] {
        assert_eq!(numbers(&desk, "ann", Filter::All, search), expected, "{search}");
    }
    let query = ReviewQuery { search: "nois".into(), ..ReviewQuery::default() };
    let row = desk.project.list(&actor("ann").person, &query, 0, 1).unwrap().rows.remove(0);
    let pieces: Vec<_> =
        row.excerpt.iter().map(|piece| (piece.text.as_str(), piece.matched)).collect();
    assert_eq!(pieces, [("The café was ", false), ("noisy", true), (".", false)]);
}

#[test]
fn filters_follow_each_annotators_own_progress() {
    let mut desk = desk();
    let (ann, keys) = (actor("ann"), desk.keys.clone());
    desk.edit([Edit::Flag { clause: None, flagged: true }]).unwrap();
    desk.project
        .edit(&ann, &keys[1], 1, vec![Edit::Finish { override_reason: Some("unsure".into()) }], 0)
        .unwrap();
    assert_eq!(numbers(&desk, "ann", Filter::Open, ""), [1, 3]);
    assert_eq!(numbers(&desk, "ann", Filter::Breached, "room"), [2]);
    assert_eq!(numbers(&desk, "bo", Filter::New, ""), [1, 2, 3]);
    let counts = ReviewCounts {
        all: 3,
        new: 1,
        draft: 1,
        finished: 1,
        skipped: 0,
        flagged: 1,
        breached: 1,
        ..ReviewCounts::default()
    };
    assert_eq!(desk.project.counts(Some(&ann.person)).unwrap(), counts);
    let search = ReviewQuery { filter: Filter::New, search: "room".into() };
    assert_eq!(desk.project.list(&ann.person, &search, 0, 10).unwrap().counts, None);
    let found = desk.project.list(&ann.person, &search, 0, 0).unwrap().counts.unwrap();
    assert_eq!((found.all, found.new, found.draft, found.finished), (2, 1, 0, 1));
    let open = ReviewQuery { filter: Filter::Open, ..ReviewQuery::default() };
    let step = |from: Option<usize>, step| {
        desk.project.step(&ann.person, &open, from.map(|i| keys[i].as_str()), step).unwrap()
    };
    assert_eq!(step(Some(0), Step::Next).as_ref(), Some(&keys[2]));
    assert_eq!(step(Some(1), Step::Previous).as_ref(), Some(&keys[0]));
    assert_eq!(step(None, Step::Previous).as_ref(), Some(&keys[2]));
    assert_eq!(step(Some(2), Step::Next), None);
}
