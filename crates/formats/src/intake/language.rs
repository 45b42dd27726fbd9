//! Counts words, and notices text that is not English.

use whatlang::{Lang, Script};

/// Detection is slow, so it sees this many texts: the first few, and then ever fewer.
const TEXTS_CHECKED: usize = 40;

#[derive(Default)]
pub struct LanguageCheck {
    seen: usize,
    next: usize,
    texts: Vec<String>,
}

impl LanguageCheck {
    pub fn see(&mut self, text: &str) {
        if self.seen == self.next && self.texts.len() < TEXTS_CHECKED {
            self.texts.push(text.chars().take(200).collect());
            self.next += 1 + self.seen / 6;
        }
        self.seen += 1;
    }

    pub fn warning(&self) -> Option<String> {
        let advice = "clauses and suggestions are made for English";
        if let Some(language) = foreign(&self.texts.join("\n")) {
            let name = language.eng_name();
            return Some(format!("the text does not look like English (perhaps {name}); {advice}"));
        }
        let (count, checked) =
            (self.texts.iter().filter_map(|t| foreign(t)).count(), self.texts.len());
        (count > 0 && count * 10 >= checked).then(|| {
            format!("{count} of {checked} reviews checked do not look like English; {advice}")
        })
    }
}

pub fn is_plainly_english(text: &str) -> bool {
    let common = ["the", "and", "was", "were", "with", "very"];
    text.split_whitespace().filter(|word| common.contains(word)).count() * 15 > count_words(text)
}

fn foreign(text: &str) -> Option<Lang> {
    // Most texts are English, and this spares them the slow test.
    if is_plainly_english(text) {
        return None;
    }
    let words = text.split_whitespace();
    let is_latin = whatlang::detect_script(text)? == Script::Latin;
    if is_latin && words.count() < 5 {
        return None;
    }
    let found = whatlang::detect(text).filter(|found| !is_latin || found.is_reliable())?;
    Some(found.lang()).filter(|&language| language != Lang::Eng)
}

/// Words lie between white space. In scripts written without any, two characters make one.
pub fn count_words(text: &str) -> usize {
    let unspaced = |c: &char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
    text.split_whitespace().map(|word| (word.chars().filter(unspaced).count() / 2).max(1)).sum()
}
