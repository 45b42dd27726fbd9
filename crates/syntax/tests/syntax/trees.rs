use clausa_corpus::TextIndex;
use clausa_syntax::{Penn, parse};

fn written(text: &str) -> Vec<&str> {
    let index = TextIndex::new(text);
    parse(text).iter().map(|word| index.slice(word.span)).collect()
}

/// Each word as `tag relation head`.
fn arcs(text: &str) -> Vec<String> {
    let words = written(text);
    let arcs = parse(text).into_iter().map(|word| {
        let head = word.head.map_or("-", |head| words[head]);
        format!("{} {} {head}", word.tag.as_str(), word.relation.as_str())
    });
    arcs.collect()
}

#[test]
fn words_are_cut_as_in_the_treebank() {
    for (text, words) in [
        ("We didn’t pay Zoë's £12.50.", "We did n’t pay Zoë 's £ 12.50 ."),
        ("i dont mind, its 10pm", "i do nt mind , its 10 pm"),
        (
            "A well-kept 7th-floor non-smoking room!!",
            "A well - kept 7th - floor non-smoking room !!",
        ),
        ("B&B (see www.example.com/a).", "B&B ( see www.example.com/a ) ."),
    ] {
        assert_eq!(written(text).join(" "), words);
    }
}

#[test]
fn a_clause_gets_its_tree_with_or_without_capitals() {
    let tree = [
        "DET det staff",
        "NOUN nsubj gave",
        "VERB root -",
        "PRON iobj gave",
        "DET det room",
        "ADJ amod room",
        "NOUN obj gave",
    ];
    assert_eq!(arcs("The staff gave us a large room"), tree);
    assert_eq!(arcs("the staff gave us a large room"), tree);
}

#[test]
fn each_sentence_has_a_root_and_heads_count_from_the_start() {
    let heads: Vec<_> = parse("We left. They stayed.").iter().map(|word| word.head).collect();
    assert_eq!(heads, [Some(1), None, Some(1), Some(4), None, Some(4)]);
}

#[test]
fn penn_tags_tell_tense_modals_and_comparatives() {
    let tags: Vec<_> =
        parse("We thought it would be bigger").iter().map(|word| word.penn).collect();
    assert_eq!(tags, [Penn::Prp, Penn::Vbd, Penn::Prp, Penn::Md, Penn::Vb, Penn::Jjr]);
}

#[test]
fn a_space_for_an_apostrophe_changes_nothing() {
    let labels = |text| parse(text).iter().map(|w| (w.tag, w.relation, w.head)).collect::<Vec<_>>();
    assert_eq!(labels("We didn t like it"), labels("We didn't like it"));
}
