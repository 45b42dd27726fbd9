//! Finds e-mail addresses and phone numbers, and passes over dates, prices and room numbers.

use clausa_corpus::Review;

use crate::metadata::text_of;

/// Shortly after one of these, any run of seven digits or more is a phone number.
const CUES: [&str; 14] = [
    "call",
    "called",
    "calling",
    "cell",
    "contact",
    "dial",
    "fax",
    "mobile",
    "phone",
    "ring",
    "tel",
    "telephone",
    "text",
    "whatsapp",
];

/// In the review's text, metadata, id and notes.
pub(crate) fn contacts(review: &Review) -> Vec<String> {
    let mut found = find(&review.text, true);
    let fields = review.meta.iter().map(|(name, value)| (name.as_str(), text_of(value)));
    let notes = review
        .annotations
        .iter()
        .flat_map(|own| own.notes.iter().map(|note| &note.text).chain(&own.override_reason));
    let notes = notes.map(|note| ("a note", note.clone()));
    for (place, text) in fields.chain([("the id", review.id.clone())]).chain(notes) {
        let own = find(&format!("{place}: {text}"), false);
        found.extend(own.into_iter().map(|contact| format!("{contact} (in {place})")));
    }
    found.dedup();
    found
}

pub(super) fn without_contacts(text: String) -> String {
    match find(&text, true) {
        none if none.is_empty() => text,
        found => found.iter().fold(undisguised(&text), |text, own| text.replace(own, "(left out)")),
    }
}

/// Outside prose, a long unbroken number is more likely an id or a time.
fn find(text: &str, is_prose: bool) -> Vec<String> {
    let mut found = addresses(text);
    let is_part = |c: char| c.is_ascii_digit() || "+()-./ \u{a0}‐‑–".contains(c);
    let mut start = 0;
    while let Some(next) = text[start..].find(|c: char| c.is_ascii_digit() || c == '+') {
        let (before, rest) = text.split_at(start + next);
        let run = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
        // A stop and a space end a sentence, and so the number.
        let run = run.split(". ").next().unwrap_or(run);
        start = before.len() + run.len();
        let number = run.trim_end_matches(|c: char| !c.is_ascii_digit());
        let lead = &before[before.floor_char_boundary(before.len().saturating_sub(30))..];
        let is_cued = lead
            .split(|c: char| !c.is_alphabetic())
            .any(|word| CUES.iter().any(|cue| cue.eq_ignore_ascii_case(word)));
        let is_in_word = before.ends_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if (is_cued || !is_in_word) && is_phone(number, is_cued, is_prose) {
            let bracket = if before.ends_with('(') && number.contains(')') { "(" } else { "" };
            found.push(format!("{bracket}{number}"));
        }
    }
    found
}

fn is_phone(number: &str, is_cued: bool, is_prose: bool) -> bool {
    let groups = number.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty());
    let lengths: Vec<_> = groups.map(str::len).collect();
    let digits: usize = lengths.iter().sum();
    let is_date = matches!(lengths[..], [1..=2, 1..=2, 2 | 4, ..] | [4, 1..=2, 1..=2, ..])
        && !matches!(lengths[..], [2, 2, 2, 2, 2]);
    let is_decimal = lengths.len() == 2 && number.contains('.') && lengths != [3, 4];
    let is_american = lengths.windows(3).any(|three| three == [3, 3, 4]);
    let is_national = number.starts_with('0') && digits >= 9 && (is_prose || lengths.len() > 1);
    let is_unbroken = is_prose && matches!(lengths[..], [10 | 11]);
    is_american
        || (7..=15).contains(&digits)
            && !is_decimal
            && (number.starts_with('+') || !is_date && (is_cued || is_national || is_unbroken))
}

fn undisguised(text: &str) -> String {
    let disguises = [" (at) ", " [at] ", "(at)", "[at]", " @ "];
    disguises.iter().fold(text.to_owned(), |text, at| match *at {
        // "Dinner @ Sam's.Great" is no address, so the spaces go only before a usual ending.
        " @ " if ![".com", ".net", ".org"].iter().any(|end| text.contains(end)) => text,
        at => text.replace(at, "@"),
    })
}

fn addresses(text: &str) -> Vec<String> {
    let text = undisguised(text);
    let words = text.split(|c: char| !c.is_alphanumeric() && !"@._%+-".contains(c));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let is_address = |word: &&str| {
        let ending = word.split_once('@').and_then(|(_, domain)| domain.split_once('.'));
        ending.is_some_and(|(name, rest)| {
            name.contains(char::is_alphabetic)
                && rest.contains(char::is_alphabetic)
                && rest.len() > 1
        })
    };
    words.filter(is_address).map(str::to_owned).collect()
}
