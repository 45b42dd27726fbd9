//! Cuts a text into words and marks as the treebank does, never inside a grapheme.

use clausa_corpus::Span;
use unicode_segmentation::UnicodeSegmentation;

use crate::boundary::Gap;
use crate::form::{Form, normalise};
use crate::markup::{self, Markup, Role};
use crate::spelling;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A word, number or address.
    Word,
    /// A word with its full stop.
    Abbreviation,
    /// An emoji or an emoticon.
    Emoji,
    Mark,
}

pub struct Token<'a> {
    pub written: &'a str,
    pub normal: String,
    pub span: Span,
    pub kind: Kind,
    pub gap: Gap,
}

impl Token<'_> {
    pub fn is(&self, list: &str) -> bool {
        spelling::is_among(&self.normal, list)
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Abbreviation)
    }

    pub fn is_capitalised(&self) -> bool {
        self.written.starts_with(char::is_uppercase)
    }

    /// Whether the English models can say anything about it.
    pub fn is_latin(&self) -> bool {
        self.written.starts_with(|c| c < '\u{250}')
    }

    /// Full stops, question marks and exclamation marks, alone or in a run.
    pub fn is_stop(&self) -> bool {
        self.kind == Kind::Mark && self.normal.starts_with(['.', '!', '?'])
    }

    pub fn is_ellipsis(&self) -> bool {
        self.normal.len() > 1 && self.normal.bytes().all(|byte| byte == b'.')
    }

    pub fn is_dash(&self) -> bool {
        self.normal.bytes().all(|byte| byte == b'-')
    }

    pub fn form(&self) -> Form {
        Form::read_as(self.written, &self.normal)
    }
}

/// An HTML entity or tag counts as one, so that nothing cuts it.
struct Grapheme {
    first: char,
    byte: usize,
    code_point: usize,
    blank: bool,
    /// An HTML tag, which is read as the space or break that it shows as.
    role: Option<Role>,
}

struct Scanner<'a> {
    text: &'a str,
    /// With one more, which marks the end.
    graphemes: Vec<Grapheme>,
}

/// How far to look for the `@` of an address, which keeps scanning linear.
const LONGEST_MAILBOX: usize = 64;

impl<'a> Scanner<'a> {
    fn new(text: &'a str) -> Self {
        let mut graphemes = Vec::with_capacity(text.len() + 1);
        let (mut code_point, mut markup_end) = (0, 0);
        for (byte, grapheme) in text.grapheme_indices(true) {
            if byte >= markup_end {
                let (first, role, length) = match markup::at_start(&text[byte..]) {
                    Some((Markup::Entity(character), length)) => (character, None, length),
                    Some((Markup::Tag(role), length)) => (' ', Some(role), length),
                    None => (grapheme.chars().next().unwrap_or(' '), None, 0),
                };
                let blank = grapheme.trim().is_empty();
                graphemes.push(Grapheme { first, byte, code_point, blank, role });
                markup_end = byte + length;
            }
            code_point += grapheme.chars().count();
        }
        let byte = text.len();
        graphemes.push(Grapheme { first: ' ', byte, code_point, blank: true, role: None });
        Self { text, graphemes }
    }

    fn at(&self, index: usize) -> char {
        self.graphemes.get(index).map_or(' ', |grapheme| grapheme.first)
    }

    fn slice(&self, start: usize, end: usize) -> &'a str {
        &self.text[self.graphemes[start].byte..self.graphemes[end].byte]
    }

    /// The end of the run from `start`; `test` must not hold for a space.
    fn run(&self, start: usize, test: impl Fn(char) -> bool) -> usize {
        (start..).find(|&index| !test(self.at(index))).unwrap_or(start)
    }

    fn has(&self, start: usize, prefix: &str) -> bool {
        prefix.chars().zip(start..).all(|(c, index)| self.at(index).eq_ignore_ascii_case(&c))
    }

    fn token(&self, start: usize) -> (usize, Kind) {
        let first = self.at(start);
        if let Some(end) = self.address(start) {
            (end, Kind::Word)
        } else if is_emoji(first) {
            (start + 1, Kind::Emoji)
        } else if first.is_alphanumeric() {
            self.word(start)
        } else if let Some(end) = self.emoticon(start) {
            (end, Kind::Emoji)
        } else if first == '.' && self.at(start + 1).is_ascii_digit() && self.follows_space(start) {
            (self.run(start + 1, |c| c.is_ascii_digit()), Kind::Word)
        } else if is_stop(first) {
            (self.run(start, is_stop), Kind::Mark)
        } else if "-–—*=_~+$#,".contains(first) {
            (self.run(start, |c| c == first), Kind::Mark)
        } else {
            (start + 1, Kind::Mark)
        }
    }

    fn follows_space(&self, index: usize) -> bool {
        index == 0 || self.at(index - 1).is_whitespace() || self.at(index - 1) == '$'
    }

    fn address(&self, start: usize) -> Option<usize> {
        let in_name = |c: char| c.is_ascii_alphanumeric() || "._-+".contains(c);
        if !self.at(start).is_ascii_alphanumeric() {
            return None;
        }
        if ["http://", "https://", "www."].iter().any(|prefix| self.has(start, prefix)) {
            return Some(self.address_end(start));
        }
        let at = (start..start + LONGEST_MAILBOX).find(|&index| !in_name(self.at(index)))?;
        (self.at(at) == '@' && self.at(at + 1).is_ascii_alphabetic())
            .then(|| self.address_end(start))
    }

    fn address_end(&self, start: usize) -> usize {
        let end = self.run(start, |c| c.is_ascii_graphic() && !"<>\"()[],".contains(c));
        let kept = |c: char| c.is_alphanumeric() || c == '/';
        (start..end).rfind(|&index| kept(self.at(index))).unwrap_or(start) + 1
    }

    fn emoticon(&self, start: usize) -> Option<usize> {
        let mouth = start + 1 + usize::from(self.at(start + 1) == '-');
        let end = self.run(mouth, |c| c == self.at(mouth) && ")(DP".contains(c));
        let found = ":;=".contains(self.at(start)) && end > mouth;
        (found && !self.at(end).is_alphanumeric()).then_some(end)
    }

    fn word(&self, start: usize) -> (usize, Kind) {
        let mut end = self.run(start, char::is_alphanumeric);
        if let Some(end) = self.initials(start) {
            return (end, if self.at(end - 1) == '.' { Kind::Abbreviation } else { Kind::Word });
        }
        while self.at(end + 1).is_alphanumeric() {
            let after = self.run(end + 1, char::is_alphanumeric);
            let digits = self.at(end - 1).is_numeric() && self.at(end + 1).is_numeric();
            let joins = match self.at(end) {
                '.' | ',' | ':' | '/' if digits => true,
                '\'' | '’' | '`' | '´' | '_' => true,
                '&' | '/' => end - start == 1 && after - end == 2,
                '-' => end - start < 5 && is_prefix(&normalise(self.slice(start, end))),
                '.' if spelling::is_domain(self.slice(end + 1, after)) => {
                    if self.at(after) == '/' {
                        return (self.address_end(start), Kind::Word);
                    }
                    true
                }
                _ => false,
            };
            if !joins {
                break;
            }
            end = after;
        }
        // "10pm" and "2nights" are two words; "7th" and "1970s" are one.
        let number = self.run(start, |c| c.is_ascii_digit() || ".,:".contains(c));
        if number > start && number + 1 < end {
            let unit = normalise(self.slice(number, end));
            if unit.chars().all(char::is_alphabetic) && !spelling::is_among(&unit, "st nd rd th") {
                return (number, Kind::Word);
            }
        }
        if self.at(end) == '.' && self.at(end + 1) != '.' && self.is_abbreviation(start, end) {
            return (end + 1, Kind::Abbreviation);
        }
        (end, Kind::Word)
    }

    /// "a.m.", "U.S.A" and the like.
    fn initials(&self, start: usize) -> Option<usize> {
        let alone = |at| self.at(at).is_ascii_alphabetic() && !self.at(at + 1).is_alphanumeric();
        let mut last = start;
        while alone(last) && self.at(last + 1) == '.' && alone(last + 2) {
            last += 2;
        }
        let stop = self.at(last + 1) == '.' && self.at(last + 2) != '.';
        (last > start).then_some(last + 1 + usize::from(stop))
    }

    fn is_abbreviation(&self, start: usize, end: usize) -> bool {
        let word = normalise(self.slice(start, end));
        let next = self.at(end + 1 + usize::from(self.at(end + 1) == ' '));
        let initial = end - start == 1 && self.at(start).is_ascii_uppercase() && word != "i";
        initial
            || spelling::leads_on(&word)
            || spelling::may_end_sentence(&word)
            || (spelling::precedes_number(&word) && (next.is_numeric() || next == '#'))
    }

    fn push(&self, tokens: &mut Vec<Token<'a>>, start: usize, end: usize, kind: Kind, gap: Gap) {
        // A combining mark makes one grapheme with a space before it.
        let whole = self.slice(start, end);
        let leading = whole.chars().take_while(|c| c.is_whitespace()).count();
        let written = whole.trim();
        let first = self.graphemes[start].code_point + leading;
        let span = Span::new(first, first + written.chars().count());
        let gap = if leading > 0 { Gap::Bound } else { gap };
        tokens.push(Token { written, normal: self.normal(start, end), span, kind, gap });
    }

    /// The normal spelling, with each entity as its character.
    fn normal(&self, start: usize, end: usize) -> String {
        let written = self.slice(start, end).trim();
        if written.contains('&') {
            normalise(&(start..end).map(|index| self.at(index)).collect::<String>())
        } else {
            normalise(written)
        }
    }
}

/// Whether a mark belongs to what follows it.
pub fn opens(tokens: &[Token], index: usize) -> bool {
    let token = &tokens[index];
    let touches_next = tokens.get(index + 1).is_some_and(|next| next.gap <= Gap::None);
    match token.written {
        "『" | "【" | "《" | "(" | "[" | "{" | "（" | "“" | "‘" | "„" | "«" | "「" | "¿" | "¡"
        | "$" | "£" | "€" => true,
        ")" | "]" | "”" | "," => false,
        _ => token.kind == Kind::Mark && !token.is_stop() && token.gap > Gap::None && touches_next,
    }
}

fn is_prefix(word: &str) -> bool {
    spelling::is_among(word, "e re non pre co anti semi mid wi")
}

fn is_stop(character: char) -> bool {
    ".!?…。！？؟।۔".contains(character)
}

fn is_emoji(character: char) -> bool {
    matches!(character, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' | '\u{2b50}')
}

pub fn tokenise(text: &str) -> Vec<Token<'_>> {
    let scanner = Scanner::new(text);
    let mut tokens: Vec<Token> = Vec::new();
    let (mut start, mut gap) = (0, Gap::Paragraph);
    // A tag is no token. It joins the span of the token before it, or if it opens, of the next.
    let mut opened: Option<Span> = None;
    while start + 1 < scanner.graphemes.len() {
        if let Some(role) = scanner.graphemes[start].role {
            let whole = scanner.slice(start, start + 1);
            let first = scanner.graphemes[start].code_point;
            let end = first + whole.trim_end().chars().count();
            match tokens.last_mut().filter(|_| !role.opens && opened.is_none()) {
                Some(last) => last.span.end = end,
                None => opened = Some(Span::new(opened.map_or(first, |span| span.start), end)),
            }
            if gap != Gap::Bound {
                gap = gap.max(role.gap);
            }
            start += 1;
            continue;
        } else if scanner.graphemes[start].blank {
            gap = match scanner.at(start) {
                _ if gap == Gap::Bound => gap,
                '\n' | '\r' | '\u{85}' | '\u{2028}' if gap < Gap::Line => Gap::Line,
                '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' | '\u{c}' => Gap::Paragraph,
                _ => gap.max(Gap::Space),
            };
            start += 1;
            continue;
        }
        let (end, kind) = scanner.token(start);
        let whole = scanner.slice(start, end);
        let (clitic, count) = (spelling::clitic_length(&scanner.normal(start, end)), tokens.len());
        match clitic.filter(|&length| kind == Kind::Word && length < end - start) {
            Some(length) => {
                scanner.push(&mut tokens, start, end - length, kind, gap);
                scanner.push(&mut tokens, end - length, end, kind, Gap::Bound);
            }
            None => scanner.push(&mut tokens, start, end, kind, gap),
        }
        if let Some(tags) = opened.take() {
            tokens[count].span.start = tags.start;
        }
        gap = if whole.ends_with(char::is_whitespace) { Gap::Bound } else { Gap::None };
        start = end;
    }
    match (opened, tokens.last_mut()) {
        (Some(tags), Some(last)) => last.span.end = tags.end,
        (Some(span), None) => {
            tokens.push(Token {
                written: "*",
                normal: "*".to_owned(),
                span,
                kind: Kind::Mark,
                gap,
            });
        }
        (None, _) => {}
    }
    for index in 1..tokens.len() {
        let (first, second) = (&tokens[index - 1], &tokens[index]);
        let meant = spelling::rejoin(&first.normal, &second.normal);
        if let Some((stem, clitic)) = meant.filter(|_| second.gap == Gap::Space) {
            tokens[index - 1].normal = stem.to_owned();
            tokens[index].normal = clitic.to_owned();
            tokens[index].gap = Gap::Bound;
        }
    }
    tokens
}

/// Parts the words that a lost line break may have joined, as in "stayThe".
pub fn part_joined_words(tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let mut parted = Vec::with_capacity(tokens.len());
    for token in tokens {
        let letters = token.written.as_bytes();
        let is_plain = letters.iter().all(u8::is_ascii_alphanumeric);
        let is_seam = |&at: &usize| {
            letters[at].is_ascii_uppercase()
                && !letters[at - 2..at].iter().any(u8::is_ascii_uppercase)
                && !letters.get(at + 1).is_some_and(u8::is_ascii_uppercase)
        };
        // A token's span may also hold HTML tags.
        let seam = (2..letters.len()).find(is_seam);
        let Some(at) = seam.filter(|_| is_plain && token.span.len() == letters.len()) else {
            parted.push(token);
            continue;
        };
        let part = |start: usize, end: usize, gap| Token {
            written: &token.written[start..end],
            normal: normalise(&token.written[start..end]),
            span: Span::new(token.span.start + start, token.span.start + end),
            kind: token.kind,
            gap,
        };
        parted.extend([part(0, at, token.gap), part(at, letters.len(), Gap::None)]);
    }
    parted
}
