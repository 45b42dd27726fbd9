//! The clauses on which annotators are compared, whatever spans each of them marked.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::{Annotation, Review, Span, TextIndex};

impl Review {
    /// The review's own clauses, and one for each span outside them that someone labelled.
    pub fn units(&self) -> Cow<'_, [Span]> {
        // Gold's spans give way to the annotators', so that gold moves no figure.
        let rounds = self.finished_rounds().map(|round| (round, 1));
        let rounds = rounds.chain(self.latest_gold().map(|gold| (gold, 0)));
        let recut = rounds.filter(|(round, _)| round.clauses.is_some());
        let marks = recut
            .flat_map(|(round, weight)| round.marks(&self.clauses).map(move |span| (span, weight)));
        covering(&self.text, &self.clauses, marks)
    }
}

impl Annotation {
    /// The spans that have a label.
    pub fn marks<'a>(&'a self, review_clauses: &'a [Span]) -> impl Iterator<Item = Span> {
        let clauses = self.argument(review_clauses).clauses.iter().zip(&self.labels);
        clauses.filter_map(|(&span, label)| label.as_ref().map(|_| span))
    }
}

/// `own`, with clauses added so that each of the weighted `marks` overlaps one.
///
/// A mark that lies mostly in one gap of `own` proposes that part of itself. Of proposals that
/// overlap, the heaviest is taken, then the shortest, then the earliest, so their order is no matter.
pub fn covering<'a>(
    text: &str,
    own: &'a [Span],
    marks: impl IntoIterator<Item = (Span, usize)>,
) -> Cow<'a, [Span]> {
    let (mut proposed, mut index) = (BTreeMap::<Span, usize>::new(), None);
    for (mark, weight) in marks {
        let mut part = longest_part_outside(mark, own);
        if 2 * part.len() <= mark.len() {
            continue;
        } else if part != mark {
            part = index.get_or_insert_with(|| TextIndex::new(text)).trim(part);
        }
        if !part.is_empty() {
            *proposed.entry(part).or_default() += weight;
        }
    }
    if proposed.is_empty() {
        return Cow::Borrowed(own);
    }
    let mut proposed = Vec::from_iter(proposed);
    proposed.sort_by_key(|&(span, weight)| (Reverse(weight), span.len()));
    let mut clauses: BTreeSet<Span> = own.iter().copied().collect();
    for (span, _) in proposed {
        let before = clauses.range(..Span::new(span.end, 0)).next_back();
        if before.is_none_or(|before| before.end <= span.start) {
            clauses.insert(span);
        }
    }
    clauses.into_iter().collect()
}

fn longest_part_outside(mark: Span, clauses: &[Span]) -> Span {
    let first = clauses.partition_point(|clause| clause.end <= mark.start);
    let met = clauses[first..].iter().take_while(|clause| clause.start < mark.end);
    let starts = [mark.start].into_iter().chain(met.clone().map(|clause| clause.end));
    let ends = met.map(|clause| clause.start).chain([mark.end]);
    let parts = starts.zip(ends).map(|(start, end)| Span::new(start, end));
    parts.max_by_key(|part| part.len()).unwrap_or(mark)
}
