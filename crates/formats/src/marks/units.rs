//! Works out what a file's offsets count, since tools and their versions differ and none says.

use clausa_corpus::{Span, TextIndex, Utf16Offset};

use super::{Mark, Unit};

pub struct Ruler<'a> {
    pub index: TextIndex<'a>,
    text: &'a str,
    /// Where each character starts when a CRLF is one, and then where the text ends.
    without_crlf: Vec<usize>,
    /// The same places in UTF-16 units, with a CRLF as one.
    in_browser: Vec<usize>,
}

impl<'a> Ruler<'a> {
    pub fn new(text: &'a str) -> Self {
        let index = TextIndex::new(text);
        let mut without_crlf = Vec::new();
        if text.contains("\r\n") {
            let inside =
                |byte: usize| text[..byte].ends_with('\r') && text[byte..].starts_with('\n');
            without_crlf.extend((0..=index.len()).filter(|&at| !inside(index.byte(at).0)));
        }
        let units = |(count, &at): (usize, &usize)| index.utf16(at).0 - (at - count);
        let in_browser = without_crlf.iter().enumerate().map(units).collect();
        Self { index, text, without_crlf, in_browser }
    }

    /// The unit under which the marks fit the text best, the earliest on a tie, and whether
    /// another unit fits as well but puts them elsewhere.
    pub fn choose(&self, marks: &[Mark], units: &[Unit]) -> (Unit, bool) {
        // Every unit but one reads a plain text alike.
        if self.text.is_ascii() && self.without_crlf.is_empty() && !units.contains(&Unit::AfterMark)
        {
            return (Unit::CodePoints, false);
        }
        let fit = |unit| marks.iter().map(|mark| self.fit(mark, unit)).sum::<usize>();
        let fits: Vec<_> = units.iter().map(|&unit| (unit, fit(unit))).collect();
        let best = fits.iter().map(|(_, fit)| *fit).max();
        let mut tied = fits.iter().filter(|(_, fit)| Some(*fit) == best).map(|(unit, _)| *unit);
        let unit = tied.next().unwrap_or(Unit::CodePoints);
        let moves = |other| {
            let unquoted = marks.iter().filter(|mark| mark.quote.is_none());
            unquoted.into_iter().any(|mark| self.pieces(mark, other) != self.pieces(mark, unit))
        };
        (unit, tied.any(moves))
    }

    /// The mark's pieces in code points, or `None` if one is empty or outside the text.
    pub fn pieces(&self, mark: &Mark, unit: Unit) -> Option<Vec<Span>> {
        let convert = |&(start, end): &(usize, usize)| {
            Some(Span::new(self.at(start, unit)?, self.at(end, unit)?)).filter(|s| !s.is_empty())
        };
        mark.pieces.iter().map(convert).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
    }

    /// Whether the pieces say what the file quotes. Tools mangle white space in quotes.
    pub fn says(&self, pieces: &[Span], quote: &str) -> bool {
        let bare = |text: &str| -> String {
            text.replace("\\n", "").replace("\\r", "").chars().filter(|&c| !is_space(c)).collect()
        };
        let slice: String = pieces.iter().map(|&piece| self.index.slice(piece)).collect();
        let visible = |text: &'_ str| text.chars().filter(|&c| !is_space(c)).collect::<String>();
        slice == quote || visible(&slice) == visible(quote) || bare(&slice) == bare(quote)
    }

    /// The occurrence of `quote` that is nearest to `start`.
    pub fn find(&self, quote: &str, start: usize) -> Option<Span> {
        let quote = Some(quote.trim()).filter(|quote| !quote.is_empty())?;
        let found = self.text.match_indices(quote);
        let spans = found.filter_map(|(at, _)| self.index.span_of_bytes(at..at + quote.len()));
        spans.min_by_key(|span| span.start.abs_diff(start))
    }

    /// `span` without the white space at its ends.
    pub fn trim(&self, span: Span) -> Span {
        let text = self.index.slice(span);
        let start = span.start + text.chars().take_while(|&c| is_space(c)).count();
        Span::new(start, start + text.trim_matches(is_space).chars().count())
    }

    /// Whether it starts on white space or cuts a word, as spans do once the text has been changed
    /// under them. Only ASCII words count, since many scripts have no spaces.
    pub fn looks_shifted(&self, span: Span) -> bool {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let cuts_a_word = |at: usize| {
            let (before, after) = self.text.split_at(self.index.byte(at).0);
            before.ends_with(is_letter) && after.starts_with(is_letter)
        };
        self.trim(span).start != span.start || cuts_a_word(span.start) || cuts_a_word(span.end)
    }

    fn at(&self, offset: usize, unit: Unit) -> Option<usize> {
        let at = match unit {
            Unit::Utf16CrlfAsOne if !self.without_crlf.is_empty() => {
                self.without_crlf[self.in_browser.binary_search(&offset).ok()?]
            }
            Unit::Utf16 | Unit::Utf16CrlfAsOne => self.index.at_utf16(Utf16Offset(offset))?,
            Unit::CrlfAsOne if !self.without_crlf.is_empty() => *self.without_crlf.get(offset)?,
            Unit::AfterMark => offset.checked_sub(1)?,
            Unit::CodePoints | Unit::CrlfAsOne => offset,
        };
        (at <= self.index.len()).then_some(at)
    }

    /// A quote settles it. Without one, people's spans start and end at the edges of words.
    fn fit(&self, mark: &Mark, unit: Unit) -> usize {
        let Some(pieces) = self.pieces(mark, unit) else { return 0 };
        if let Some(quote) = &mark.quote {
            return if self.says(&pieces, quote) { 10 } else { 0 };
        }
        let is_edge = |at: usize| {
            let (before, after) = self.text.split_at(self.index.byte(at).0);
            !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
        };
        let (span, trimmed) = (pieces[0], self.trim(pieces[0]));
        let starts_well = is_edge(span.start) && span.start == trimmed.start;
        1 + usize::from(starts_well) + usize::from(is_edge(span.end) && span.end == trimmed.end)
    }
}

/// White space, with the separator codes that Python also counts as such.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{1c}'..='\u{1f}')
}
