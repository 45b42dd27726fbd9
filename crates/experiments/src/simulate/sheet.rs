//! Which clauses the window has in view at its first size, 1280 by 800. Keys that take
//! suggestions reach no others. The measures are those of `ui/src/desk/Sheet.svelte`, in pixels.

use clausa_corpus::Span;

const HEIGHT: i64 = 592;
/// Above the first clause, and below the last.
const MARGINS: (i64, i64) = (4, 24);
/// What scrolling leaves free above the current clause, and below it.
const ROOM: (i64, i64) = (64, 112);
const LINE: i64 = 26;
/// Above a clause's lines, and again below them.
const PADDING: i64 = 5;
/// How much of a clause's first line may be cut off.
const SLACK: i64 = 2;
/// The window wraps by the letters' widths, so this is a mean.
const CHARACTERS_A_LINE: usize = 62;

pub(super) struct Sheet {
    /// Where each clause starts, and then where the last one ends.
    tops: Vec<i64>,
    scrolled: i64,
}

impl Sheet {
    pub fn new(clauses: &[Span]) -> Self {
        let mut tops = vec![MARGINS.0];
        for (index, clause) in clauses.iter().enumerate() {
            let lines = clause.len().div_ceil(CHARACTERS_A_LINE) as i64;
            tops.push(tops[index] + lines * LINE + 2 * PADDING);
        }
        Self { tops, scrolled: 0 }
    }

    /// Scrolls as little as shows the clause.
    pub fn reveal(&mut self, clause: usize) {
        let least = self.tops[clause + 1] + ROOM.1 - HEIGHT;
        let most = self.tops[clause] - ROOM.0;
        let end = self.tops[self.tops.len() - 1] + MARGINS.1 - HEIGHT;
        self.scrolled = self.scrolled.max(least).min(most).min(end).max(0);
    }

    pub fn shows(&self, clause: usize) -> bool {
        let top = self.tops[clause] + PADDING - self.scrolled;
        top >= -SLACK && top + LINE <= HEIGHT + SLACK
    }
}
