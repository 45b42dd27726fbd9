use clausa_corpus::{ByteOffset, Span, TextIndex, Utf16Offset, best_overlap, digest, text_hash};

#[test]
fn units_differ_after_an_emoji() {
    let text = TextIndex::new("é😀 房间\r\nok");
    assert_eq!(text.len(), 9);
    assert_eq!(text.slice(Span::new(3, 5)), "房间");
    assert_eq!((text.byte(3), text.utf16(3)), (ByteOffset(7), Utf16Offset(4)));
    assert_eq!(text.at_utf16(Utf16Offset(4)), Some(3));
    assert_eq!(text.at_utf16(Utf16Offset(2)), None);
    assert_eq!(text.span_of_bytes(7..13), Some(Span::new(3, 5)));
    assert_eq!(text.span_of_bytes(1..13), None);
    assert_eq!(text.trim(Span::new(2, 7)), Span::new(3, 5));
    assert_eq!(text.slice(Span::new(7, 99)), "ok");
}

#[test]
fn alignment_takes_the_largest_overlap_and_then_the_earliest() {
    let clauses = [Span::new(0, 4), Span::new(5, 15), Span::new(20, 24)];
    for (span, expected) in
        [((2, 10), Some(1)), ((2, 7), Some(0)), ((15, 20), None), ((0, 99), Some(1))]
    {
        assert_eq!(best_overlap(Span::new(span.0, span.1), &clauses), expected, "{span:?}");
    }
}

#[test]
fn hashes_are_fixed_because_projects_store_them() {
    // The first bytes of SHA-256("abc"), from FIPS 180.
    assert_eq!(text_hash(" abc\n"), 0xba78_16bf_8f01_cfea);
    assert_eq!(digest(&["ab", "c"]), "43ee655579de01ca739b3f95");
}
