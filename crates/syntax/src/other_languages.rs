//! What punctuation says in text that the English models can't read.

use crate::boundary::{Break, Gap};
use crate::spelling::is_among;
use crate::tagger::Lexicon;
use crate::tokens::{Token, opens};

/// Frequent words of other languages in the Latin script, none of them frequent in English.
const FOREIGN: &str = "der das und ist sehr nicht mit ein eine wir ich für auf zu \
    el los las que y muy una por con pero fue les et est très pas nous dans avec une \
    il che molto della è não muito foi het een niet zeer";
const ENGLISH: &str = "the and of to is was were it we i with for very not but at";

/// A German number with a full stop is an ordinal after the first, or before the second.
const BEFORE_ORDINAL: &str = "am vom zum zur beim der den dem des das unser unsere unserem";
const AFTER_ORDINAL: &str = "januar februar märz mai juni juli oktober dezember stock etage og stockwerk \
    mal nacht jahrhundert aufenthalt besuch";

/// Abbreviations of two parts, as they are written with a space.
const PAIRS: &str = "z.b d.h u.a u.u v.a z.t o.ä u.ä s.o s.u p.ej p.ex p.es т.е т.к т.д т.п";

/// A name such as "El Paso" does not make a sentence foreign.
pub fn is_english(tokens: &[Token]) -> bool {
    let count = |list| tokens.iter().filter(|t| !t.is_capitalised() && t.is(list)).count();
    count(FOREIGN) < 2 || count(FOREIGN) <= count(ENGLISH)
}

/// Whether the tagger knows enough of a text's words for any of it to be English. Names and numbers
/// say nothing, and a short English text may have a few more unknown words than known ones.
pub fn has_english_words(tokens: &[Token], lexicon: &Lexicon) -> bool {
    let words = tokens.iter().filter(|t| t.is_word() && t.written.starts_with(char::is_lowercase));
    let vote = |token: &Token| match lexicon.knows(&token.form()) {
        true => 1,
        false if token.is(FOREIGN) => -2,
        false => -1,
    };
    words.map(vote).sum::<i64>() >= -3
}

pub fn mark(tokens: &[Token], breaks: &mut [Break]) {
    for index in 1..tokens.len() {
        let (before, token) = (&tokens[index - 1], &tokens[index]);
        if before.normal == "." && index > 1 && stop_ends_nothing(tokens, index - 2) {
            breaks[index] = Break::Never;
        } else if index > 2 && before.normal.ends_with('.') && is_pair(&tokens[index - 3], before) {
            // A capital takes its full stop into its token, as in "z. B.".
            breaks[index] = Break::Never;
        } else if before.written == "」" && token.written.starts_with(['と', 'っ']) {
            // These particles tie a quotation to its verb.
            breaks[index] = Break::Never;
        } else if (token.is_word() || opens(tokens, index)) && follows_pause(tokens, index) {
            breaks[index] = Break::Certain;
        }
    }
}

/// Of the full stop between the token at `word` and the next but one.
fn stop_ends_nothing(tokens: &[Token], word: usize) -> bool {
    let (token, next) = (&tokens[word], &tokens[word + 2]);
    let is_small_number = token.normal.len() < 3 && token.normal.parse::<u8>().is_ok();
    let has_article = match &tokens[..word] {
        // "im" is read as two words, like "I'm", and "I am 25." gives an age.
        [.., first, second] if first.is("i") => second.is("m"),
        [.., before] => before.is(BEFORE_ORDINAL),
        [] => false,
    };
    let is_ordinal = is_small_number && (has_article || next.is(AFTER_ORDINAL));
    // "т. д." is "etc.", which may end its sentence.
    let closes_pair = word > 1 && is_pair(&tokens[word - 2], token) && !token.is("д п");
    is_ordinal || is_pair(token, next) || closes_pair
}

fn is_pair(first: &Token, second: &Token) -> bool {
    let pair = || format!("{}.{}", first.normal, second.normal.trim_end_matches('.'));
    first.normal.len() < 3 && is_among(&pair(), PAIRS)
}

/// Whether a Chinese or Japanese comma, or a space in its place, stands before `index`.
fn follows_pause(tokens: &[Token], index: usize) -> bool {
    let (before, token) = (&tokens[index - 1], &tokens[index]);
    let word = &tokens[index.saturating_sub(2)];
    let is_phrase = |token: &Token| token.written.chars().filter(|&c| is_unspaced(c)).count() > 3;
    match before.written {
        _ if before.written.starts_with(['，', '；']) => is_cjk(word) || is_cjk(token),
        "," | ";" => word.written.ends_with(is_unspaced) || token.written.starts_with(is_unspaced),
        // It also parts a list's nouns, which have no hiragana, and follows a sentence's topic.
        "、" => word.written.contains(is_hiragana) && !word.written.ends_with(['は', 'を', 'の']),
        _ => token.gap == Gap::Space && is_phrase(before) && is_phrase(token),
    }
}

fn is_cjk(token: &Token) -> bool {
    token.written.contains(is_unspaced)
}

fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn is_hiragana(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{309f}')
}
