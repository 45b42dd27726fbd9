//! What holds whatever the text.

use clausa_corpus::{Span, TextIndex};
use clausa_syntax::{Relation, cut_probabilities, parse, split};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_segmentation::UnicodeSegmentation;

const PIECES: &str = "the room|was|clean|We|left|I|and|but|so|as|because|even|though|if|If|however|while|\
    in spite|didn|t|s|don't|Rm.|St.|e.g.|a|1|2|4.5|10pm|.|.|...|!|?|,|,|;|:|-|–|(|)|[|\"|“|'|$|•|*|:)|@|www.|\
    .com|/|\n|\r\n|\n\n|\u{a0}|\u{301}|\u{200d}|\u{600}|\u{feff}|\0|👍🏽|👨‍👩‍👧|🇩🇪|🇫|1️⃣|İ|好|。|Да|\
    ，|、|は|<br>|<b>|</p>|&amp;|&#39;|&nbsp;|&#32;|z.|am|3.|stayThe";

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        12 => prop::sample::select(PIECES.split('|').collect::<Vec<_>>()).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    let spaced = (piece, prop::bool::weighted(0.7))
        .prop_map(|(piece, space)| if space { piece + " " } else { piece });
    prop::collection::vec(spaced, 0..30).prop_map(|pieces| pieces.concat())
}

fn assert_tiles(text: &str, spans: &[Span]) {
    let index = TextIndex::new(text);
    let mut end = 0;
    for &span in spans {
        assert!(end <= span.start && span.start < span.end && span.end <= index.len());
        assert_eq!(index.trim(span), span);
        assert_eq!(index.slice(Span::new(end, span.start)).trim(), "");
        end = span.end;
    }
    assert_eq!(index.slice(Span::new(end, index.len())).trim(), "");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn clauses_leave_only_white_space_and_cut_no_grapheme(text in text()) {
        let clauses = split(&text);
        assert_tiles(&text, &clauses);
        let index = TextIndex::new(&text);
        let edges: Vec<usize> = text.grapheme_indices(true).map(|(byte, _)| byte).collect();
        for pair in clauses.windows(2) {
            prop_assert!(edges.contains(&index.byte(pair[0].end).0));
            prop_assert!(edges.contains(&index.byte(pair[1].start).0));
        }
        let cuts = cut_probabilities(&text);
        prop_assert!(cuts.is_sorted_by(|a, b| a.at < b.at));
        prop_assert!(cuts.iter().all(|cut| (0.0..=1.0).contains(&cut.probability)));
        let made = cuts.iter().filter(|cut| cut.probability > 0.5).map(|cut| cut.at);
        prop_assert!(made.eq(clauses.iter().skip(1).map(|clause| clause.start)));
    }

    #[test]
    fn words_cover_the_text_and_form_trees(text in text()) {
        let words = parse(&text);
        assert_tiles(&text, &words.iter().map(|word| word.span).collect::<Vec<_>>());
        for word in &words {
            prop_assert_eq!(word.head.is_none(), word.relation == Relation::Root);
            let mut ancestors = std::iter::successors(word.head, |&head| words[head].head);
            prop_assert!(ancestors.nth(words.len()).is_none(), "a cycle");
        }
    }
}

#[test]
fn long_awkward_texts_are_covered() {
    for unit in ["the bed was soft and ", "a", "👍🏽", "(", "a, "] {
        let text = unit.repeat(20_000 / unit.len());
        assert_tiles(&text, &split(&text));
    }
}
