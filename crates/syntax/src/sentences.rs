//! Where punctuation and layout start a sentence.

use std::ops::Range;

use crate::boundary::{Break, Gap};
use crate::tagger::Lexicon;
use crate::tokens::{Kind, Token, opens};
use crate::word::Tag;
use crate::{other_languages, spelling};

/// Brackets or quotation marks around more tokens than this hold clauses of their own.
const LONGEST_ASIDE: usize = 24;
/// The widths, in characters, at which programs wrap lines.
const WRAP_WIDTHS: Range<usize> = 36..133;
const BULLETS: &str = "• ● ▪ ■ ◦ ‣ · ► ▶ →";
/// No sentence ends on these.
pub const DANGLING: &str =
    "the a an and or but of to with for from at in our my their your very was were";

pub fn breaks(tokens: &[Token], lexicon: &Lexicon) -> Vec<Break> {
    let mut breaks = vec![Break::Unmarked; tokens.len()];
    mark_stops(tokens, lexicon, &mut breaks);
    other_languages::mark(tokens, &mut breaks);
    let items = list_markers(tokens);
    mark_asides(tokens, &items, &mut breaks);
    mark_lines(tokens, &mut breaks);
    for marker in items {
        breaks[marker.start] = Break::Certain;
        breaks[marker.start + 1..=marker.end].fill(Break::Never);
    }
    for (token, place) in tokens.iter().zip(&mut breaks) {
        if token.gap == Gap::Bound {
            *place = Break::Never;
        }
    }
    breaks
}

/// The stretches between certain breaks.
pub fn ranges(breaks: &[Break]) -> Vec<Range<usize>> {
    let starts = (0..breaks.len()).filter(|&index| index == 0 || breaks[index] == Break::Certain);
    let edges: Vec<usize> = starts.chain([breaks.len()]).collect();
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn mark_stops(tokens: &[Token], lexicon: &Lexicon, breaks: &mut [Break]) {
    let mut index = 0;
    while index < tokens.len() {
        let token = &tokens[index];
        if token.kind == Kind::Word || (token.kind == Kind::Mark && !token.is_stop()) {
            index += 1;
            continue;
        }
        // Closing marks and emoji stay with the sentence that they follow.
        let trails = |at: usize| {
            let bullet = tokens[at].gap == Gap::Space && tokens[at].is("- * +");
            !tokens[at].is_word() && tokens[at].gap < Gap::Line && !opens(tokens, at) && !bullet
        };
        let Some(next) = (index + 1..tokens.len()).find(|&at| !trails(at)) else { break };
        let Some(word) = tokens[next..].iter().take(4).find(|token| token.is_word()) else {
            index = next;
            continue;
        };
        let marks = &tokens[index..next];
        let small = word.written.starts_with(char::is_lowercase);
        let stops = marks.iter().filter(|mark| mark.is_stop()).count();
        let trailing_off = stops > 2 || marks.iter().any(Token::is_ellipsis);
        let last = &tokens[next - 1];
        breaks[next] = if last.is(", ; : &") || (small && last.is("\" ' ) ]") && !token.is(".")) {
            Break::Unmarked
        } else if trailing_off {
            let dangles = index > 0 && tokens[index - 1].is(DANGLING);
            if word.is_capitalised() && !dangles { Break::Certain } else { Break::Unmarked }
        } else if stops > 0 {
            Break::Certain
        } else if token.kind == Kind::Emoji {
            if word.is_capitalised() && !word.is("i") { Break::Certain } else { Break::Possible }
        } else if ends_sentence(token, word, lexicon) {
            Break::Certain
        } else if next == index + 1 && (!small || leads_on(token)) {
            Break::Never
        } else {
            Break::Unmarked
        };
        index = next;
    }
}

fn leads_on(abbreviation: &Token) -> bool {
    spelling::leads_on(abbreviation.normal.trim_end_matches('.'))
}

/// "on Elm St. The room", but not "the St. Regis".
fn ends_sentence(abbreviation: &Token, next: &Token, lexicon: &Lexicon) -> bool {
    let form = next.form();
    let precedes_names = abbreviation.is("st. dr. ft. sr.") || abbreviation.normal.len() == 2;
    let name = lexicon.allows(&form, Tag::Propn) || (precedes_names && !lexicon.knows(&form));
    next.is_capitalised() && !leads_on(abbreviation) && (!name || abbreviation.is("etc. ect."))
}

/// The bullets and numbers that start a list's items. A token always follows each.
pub fn list_markers(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut markers: Vec<Range<usize>> = Vec::new();
    let mut expected = 1;
    for (index, token) in tokens.iter().enumerate() {
        let starts_line = token.gap >= Gap::Line;
        let mut end = index + 1;
        if token.is_word() {
            let Ok(number) = token.normal.parse::<u8>() else { continue };
            let bracketed = index > 0 && tokens[index - 1].is("(");
            let start = index - usize::from(bracketed);
            let closed =
                |at: usize| tokens.get(at).is_some_and(|t| t.gap == Gap::None && t.is(". )"));
            end += (end..end + 2).take_while(|&at| closed(at)).count();
            let after_mark = tokens[start].gap >= Gap::Line
                || start
                    .checked_sub(1)
                    .is_some_and(|at| tokens[at].is_stop() || tokens[at].is(":"));
            let continues = number > 1 && usize::from(number) == expected;
            let listed = (number == 1 && after_mark)
                || (continues && (after_mark || tokens.get(index + 1).is_some_and(|t| t.is(")"))));
            if listed && end > index + 1 && tokens.get(end).is_some_and(|t| t.gap < Gap::Line) {
                expected = usize::from(number) + 1;
                markers.push(start..end);
            }
        } else if (starts_line || token.is(BULLETS))
            && tokens.get(end).is_some_and(|next| next.gap < Gap::Line)
            && (token.is(BULLETS) || token.is("- * + >") || token.kind == Kind::Emoji)
        {
            markers.push(index..end);
        }
    }
    markers
}

fn mark_asides(tokens: &[Token], items: &[Range<usize>], breaks: &mut [Break]) {
    for (open, token) in tokens.iter().enumerate() {
        let closer = match token.normal.as_str() {
            "(" => ")",
            "[" => "]",
            "「" => "」",
            "\"" if opens(tokens, open) => "\"",
            _ => continue,
        };
        let ahead = open + 1..tokens.len().min(open + 2 + LONGEST_ASIDE);
        let close = ahead.into_iter().find(|&at| tokens[at].normal == closer);
        let Some(close) = close.filter(|&close| !opens(tokens, close)) else { continue };
        let numbering = items.binary_search_by_key(&(close + 1), |item| item.end).is_ok();
        // A whole review in quotation marks is no aside.
        let whole = open == 0 && close + 2 >= tokens.len();
        if !numbering && !whole {
            breaks[open + 1..=close].fill(Break::Never);
        }
    }
}

fn mark_lines(tokens: &[Token], breaks: &mut [Break]) {
    let lines: Vec<&[Token]> = tokens.chunk_by(|_, next| next.gap < Gap::Line).collect();
    let length = |line: &[Token]| line[line.len() - 1].span.end - line[0].span.start;
    let width = lines.iter().map(|line| length(line)).max().unwrap_or(0);
    let mut index = 0;
    for pair in lines.windows(2) {
        index += pair[0].len();
        let (last, first) = (&tokens[index - 1], &tokens[index]);
        let word = pair[1].chunk_by(|_, next| next.gap <= Gap::None).next().map_or(0, length);
        // A wrapped line is one on which the next word would hardly have fitted.
        let full = WRAP_WIDTHS.contains(&width) && length(pair[0]) + word + 4 > width;
        let small = first.written.starts_with(char::is_lowercase);
        let dangles = last.is(DANGLING) || last.is(",");
        if first.gap == Gap::Paragraph || !(full || (dangles && small)) {
            breaks[index] = Break::Certain;
        } else if breaks[index] == Break::Unmarked && !dangles {
            breaks[index] = Break::Possible;
        }
    }
}
