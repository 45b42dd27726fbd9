//! English words and phrases that signal a clause's part in an argument, whatever the scheme.

use std::collections::HashMap;
use std::sync::LazyLock;

pub(super) const COUNT: usize = 12;
/// The first kinds tie a clause to its neighbours, so theirs are features too.
pub(super) const CONNECTIVES: usize = 6;

const KINDS: [&str; COUNT] = [
    // A consequence.
    "therefore, thus, hence, consequently, as a result, accordingly, that is why, this is why, \
     for this reason, for these reasons, it is clear, clearly, which means, this shows",
    // A reason or an example.
    "because, since, due to, owing to, thanks to, for example, for instance, such as, in fact, \
     to illustrate, according to, specifically, in other words, the reason",
    // A further point.
    "first, firstly, second, secondly, third, thirdly, finally, lastly, moreover, furthermore, \
     in addition, additionally, besides, another, to begin, last but, what is more",
    // A contrast.
    "but, however, although, though, despite, in spite, nevertheless, nonetheless, whereas, yet, \
     admittedly, other hand, contrary, in contrast, unfortunately, except, apart from",
    // A summary.
    "in conclusion, to conclude, to sum, in summary, to summarize, to summarise, in short, \
     all in all, overall, on the whole, in general, nutshell, bottom line, things considered",
    // A stance.
    "i think, i believe, i feel, i agree, i disagree, my opinion, my view, point of view, \
     my perspective, personally, convinced, am concerned, strongly, firmly, i prefer",
    // The writer.
    "i, me, my, mine, myself",
    // The writer's party.
    "we, us, our, ours, ourselves",
    // The reader.
    "you, your, yours, yourself",
    // Negation.
    "not, n't, no, never, nothing, none, nor, neither, without, hardly",
    // Praise.
    "good, great, excellent, wonderful, fantastic, amazing, lovely, nice, perfect, superb, best, \
     beautiful, outstanding, fabulous, brilliant, awesome, pleasant, comfortable, friendly, \
     helpful, convenient, clean, love, loved, enjoyed, liked, impressed, pleased, happy, fine, \
     delightful, ideal, terrific, decent, charming, beneficial, important, essential, valuable",
    // Blame.
    "bad, poor, terrible, awful, horrible, worst, worse, dreadful, disappointing, disappointed, \
     disappointment, rude, dirty, noisy, unpleasant, uncomfortable, unhelpful, mediocre, hate, \
     hated, disgusting, annoying, overpriced, nightmare, problem, complaint, downside, drawback, \
     harmful, negative, unacceptable, useless, shabby, lacking, shame",
];

/// A phrase's kind, and its words after the first.
type Continuation = (usize, Vec<&'static str>);

static BY_FIRST_WORD: LazyLock<HashMap<&str, Vec<Continuation>>> = LazyLock::new(|| {
    let mut phrases: HashMap<_, Vec<_>> = HashMap::new();
    for (kind, list) in KINDS.iter().enumerate() {
        for mut words in list.split(',').map(str::split_whitespace) {
            if let Some(first) = words.next() {
                phrases.entry(first).or_default().push((kind, words.collect()));
            }
        }
    }
    phrases
});

/// Which kinds occur among these lower-case words.
pub(super) fn find(forms: &[String]) -> [bool; COUNT] {
    let mut found = [false; COUNT];
    for (index, form) in forms.iter().enumerate() {
        for (kind, rest) in BY_FIRST_WORD.get(form.as_str()).into_iter().flatten() {
            found[*kind] |= forms[index + 1..].iter().take(rest.len()).eq(rest);
        }
    }
    found
}
