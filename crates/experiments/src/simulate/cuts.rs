//! Mending the focused clause's cuts, by the keys of `ui/src/desk/cutting.ts`.

use clausa_corpus::{Error, Span};
use clausa_store::Edit;

use super::screen::{Row, Screen};

/// Over more words than this, a merge and a split are no slower than moving the cut.
const WORTH_A_MOVE: usize = 2;

impl Screen<'_> {
    /// Takes one step toward `right`. The clauses before the focus are cut rightly already.
    pub fn mend_cut(&mut self, right: &[Span]) -> Result<(), Error> {
        let (index, keys) = (self.focus, self.typed.keys.len());
        let (own, next) = (self.rows[index].span, self.rows.get(index + 1).map(|row| row.span));
        let (wanted, after) = (right.get(index).copied(), right.get(index + 1).copied());
        let is_near = |from, to| self.words_between(from, to) <= WORTH_A_MOVE;
        match (wanted, next, after) {
            (None, ..) => self.merge("shift+m", index - 1),
            (Some(wanted), Some(next), after) if own.end < wanted.end => match after {
                Some(Span { start, .. })
                    if own.end > wanted.start && start < next.end && is_near(next.start, start) =>
                {
                    self.move_cut(start);
                }
                _ => self.merge("m", index),
            },
            (_, next, Some(after)) if after.start < own.end => match next {
                Some(next) if next.start < after.end && is_near(after.start, next.start) => {
                    self.move_cut(after.start);
                }
                _ => self.split(after.start),
            },
            (Some(wanted), ..) => self.trim(wanted),
        }
        self.typed.cut_keys += self.typed.keys.len() - keys;
        self.anchor = self.focus;
        self.follow_correction()?;
        self.move_to(self.focus);
        Ok(())
    }

    fn merge(&mut self, key: &str, first: usize) {
        self.press(key);
        let second = self.rows.remove(first + 1);
        let row = &mut self.rows[first];
        self.typed.edits.push(Edit::Merge { first: row.span, second: second.span });
        let span = Span::new(row.span.start, second.span.end);
        let kept = if row.label.is_none() { second } else { row.clone() };
        *row = Row { span, is_refused: false, ..kept };
        self.renumber(|clause| clause - usize::from(clause > first));
        self.focus = first;
    }

    fn split(&mut self, at: usize) {
        let (index, text) = (self.focus, self.setting.text);
        let clause = self.rows[index].span;
        let is_inside = |at: usize| clause.start < at && at < clause.end;
        let mut likely: Vec<_> =
            self.setting.likely_cuts.iter().filter(|c| is_inside(c.at)).collect();
        likely.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        if likely.first().is_some_and(|cut| cut.at == at) {
            self.press("shift+x");
        } else {
            let starts: Vec<_> =
                (clause.start..clause.end).filter(|&at| self.starts_word(at)).collect();
            let middle = starts.get(starts.len() / 2).copied().unwrap_or(at);
            let mut stops: Vec<_> = likely.iter().map(|cut| cut.at).collect();
            stops.extend(stops.is_empty().then_some(middle));
            let way = |(tabs, &from): (usize, &usize)| {
                let arrow = if at < from { "arrowleft" } else { "arrowright" };
                [vec!["x"], vec!["tab"; tabs], vec![arrow; self.words_between(from, at)]].concat()
            };
            let keys = stops.iter().enumerate().map(way).min_by_key(Vec::len).unwrap_or_default();
            keys.into_iter().chain(["enter"]).for_each(|key| self.press(key));
        }
        self.typed.edits.push(Edit::Split { clause, at });
        self.renumber(|clause| clause + usize::from(clause > index));
        self.rows[index].span = text.trim(Span::new(clause.start, at));
        self.rows.insert(index + 1, Row::new(Span::new(at, clause.end)));
    }

    /// Makes the next clause start at `at`.
    fn move_cut(&mut self, at: usize) {
        let index = self.focus;
        let [first, second] = [index, index + 1].map(|clause| self.rows[clause].span);
        let arrow = if at < second.start { "shift+arrowleft" } else { "shift+arrowright" };
        (0..self.words_between(second.start, at)).for_each(|_| self.press(arrow));
        self.press("enter");
        let parts = [self.setting.text.trim(Span::new(first.start, at)), Span::new(at, second.end)];
        let (clause, to) = if at < second.start { (second, parts[1]) } else { (first, parts[0]) };
        self.typed.edits.push(Edit::Resize { clause, to });
        [self.rows[index].span, self.rows[index + 1].span] = parts;
    }

    fn trim(&mut self, to: Span) {
        let clause = std::mem::replace(&mut self.rows[self.focus].span, to);
        let tokens = |start, end| count_tokens(self.setting.text.slice(Span::new(start, end)));
        let (before, after) = (tokens(clause.start, to.start), tokens(to.end, clause.end));
        let (tabs, forth, back) =
            (after.min(1), vec!["arrowright"; before], vec!["arrowleft"; after]);
        let keys = [vec!["shift+t"], forth, vec!["tab"; tabs], back, vec!["enter"]];
        keys.concat().into_iter().for_each(|key| self.press(key));
        self.typed.edits.push(Edit::Resize { clause, to });
    }

    fn renumber(&mut self, new: impl Fn(usize) -> usize) {
        for (target, _) in self.rows.iter_mut().filter_map(|row| row.link.as_mut()) {
            *target = new(*target);
        }
    }

    /// How often an arrow is pressed to get from one place to the other.
    fn words_between(&self, from: usize, to: usize) -> usize {
        let passed = (from.min(to) + 1..from.max(to)).filter(|&at| self.starts_word(at));
        passed.count() + usize::from(from != to)
    }

    fn starts_word(&self, at: usize) -> bool {
        let text = self.setting.text;
        let mut before =
            text.slice(Span::new(0, at)).chars().rev().take_while(|c| !c.is_whitespace());
        let next = text.slice(Span::new(at, at + 1)).chars().next();
        let Some(next) = next.filter(|next| !next.is_whitespace()) else { return false };
        let Some(last) = before.next() else { return true };
        let follows_mark = !is_in_word(last) && before.any(char::is_alphanumeric);
        last.is_lowercase() && next.is_uppercase()
            || follows_mark && next.is_alphanumeric()
            || self.setting.likely_cuts.iter().any(|cut| cut.at == at)
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '\'' | '’')
}

/// Words, and marks each on their own.
fn count_tokens(text: &str) -> usize {
    let words = text.split(|character| !is_in_word(character)).filter(|word| !word.is_empty());
    words.count() + text.chars().filter(|&c| !is_in_word(c) && !c.is_whitespace()).count()
}
