//! A clause's structural, syntactic, indicator and contextual numbers, each of about unit size.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use clausa_syntax::{Penn, Relation, Tag};

use super::clause::Clause;
use super::indicators::{self, CONNECTIVES};

const STRUCTURAL: usize = 24;
const SYNTACTIC: usize = 11;
const CONTEXTUAL: usize = 8;
pub(super) const COUNT: usize =
    STRUCTURAL + SYNTACTIC + CONTEXTUAL + indicators::COUNT + 4 * CONNECTIVES;

/// What is worked out once for a whole review.
pub(super) struct Review<'a> {
    clauses: &'a [Clause<'a>],
    paragraphs: Vec<Paragraph>,
    /// Each clause's content words, cut short so that inflected forms meet.
    stems: Vec<HashSet<String>>,
    /// How many clauses have each stem.
    spread: HashMap<String, usize>,
}

struct Paragraph {
    clauses: Range<usize>,
    stems: HashSet<String>,
    /// The first and last clause with each kind of connective.
    connectives: [Option<(usize, usize)>; CONNECTIVES],
}

impl<'a> Review<'a> {
    pub fn new(clauses: &'a [Clause<'a>]) -> Self {
        let stems: Vec<_> = clauses.iter().map(stems_of).collect();
        let mut spread = HashMap::new();
        stems.iter().flatten().for_each(|stem| *spread.entry(stem.clone()).or_default() += 1);
        let mut start = 0;
        let summarise = |members: &[Clause]| {
            let range = start..start + members.len();
            start = range.end;
            let connectives = std::array::from_fn(|kind| {
                let has = |&index: &usize| clauses[index].indicators[kind];
                range.clone().find(has).zip(range.clone().rfind(has))
            });
            let stems = stems[range.clone()].iter().flatten().cloned().collect();
            Paragraph { clauses: range, stems, connectives }
        };
        let paragraphs =
            clauses.chunk_by(|a, b| a.paragraph == b.paragraph).map(summarise).collect();
        Self { clauses, paragraphs, stems, spread }
    }

    pub fn measure(&self, index: usize) -> [f32; COUNT] {
        let clause = &self.clauses[index];
        let mut measures = Vec::with_capacity(COUNT);
        // A measure's scale is its say in the kernel, where structure and connectives matter most.
        measures.extend(self.structural(index).map(|value| 1.1 * value));
        measures.extend(syntactic(clause).map(|value| 0.5 * value));
        measures.extend(self.contextual(index).map(|value| 0.5 * value));
        let scale = |kind| if kind < CONNECTIVES { 0.7 } else { 0.35 };
        let indicators = clause.indicators.iter().enumerate();
        measures.extend(indicators.map(|(kind, &has)| scale(kind) * f32::from(has)));
        for kind in 0..CONNECTIVES {
            let has = |other| self.clauses.get(other).is_some_and(|c: &Clause| c.indicators[kind]);
            let extent = self.paragraphs[clause.paragraph].connectives[kind];
            let around = [
                has(index.wrapping_sub(1)),
                has(index + 1),
                extent.is_some_and(|(first, _)| first < index),
                extent.is_some_and(|(_, last)| last > index),
            ];
            measures.extend(around.map(|has| 0.4 * f32::from(has)));
        }
        std::array::from_fn(|i| measures[i])
    }

    fn structural(&self, index: usize) -> [f32; STRUCTURAL] {
        let clause = &self.clauses[index];
        let (count, paragraphs) = (self.clauses.len(), self.paragraphs.len());
        let members = &self.paragraphs[clause.paragraph].clauses;
        // In a review of one paragraph these would only repeat the place in the review.
        let divided = |value: f32| if paragraphs > 1 { value } else { 0.0 };
        let letters = clause.text.chars().filter(|c| c.is_alphabetic()).count();
        let capitals = clause.text.chars().filter(|c| c.is_uppercase()).count();
        [
            f32::from(index == 0),
            f32::from(index == 1),
            f32::from(index + 2 == count),
            f32::from(index + 1 == count),
            2.0 * share(index, count),
            0.5 * (logarithm(count) - 2.5),
            logarithm(clause.words.len()) - 2.5,
            divided(f32::from(clause.paragraph == 0)),
            divided(f32::from(clause.paragraph == 1)),
            divided(0.5 * f32::from(clause.paragraph + 2 == paragraphs)),
            divided(f32::from(clause.paragraph + 1 == paragraphs)),
            divided(f32::from(index == members.start)),
            divided(0.5 * f32::from(index == members.start + 1)),
            divided(0.5 * f32::from(index + 2 == members.end)),
            divided(f32::from(index + 1 == members.end)),
            divided(2.0 * share(index - members.start, members.len())),
            divided(logarithm(members.len()) - 1.5),
            f32::from(!clause.ends_sentence()),
            f32::from(index > members.start && !self.clauses[index - 1].ends_sentence()),
            0.7 * f32::from(clause.text.contains('!')),
            f32::from(clause.text.contains('?')),
            0.5 * f32::from(clause.text.starts_with(char::is_lowercase)),
            0.3 * logarithm(clause.text.matches([',', ';', ':']).count()),
            share(capitals, letters).min(1.0),
        ]
    }

    fn contextual(&self, index: usize) -> [f32; CONTEXTUAL] {
        let own = &self.stems[index];
        let shared =
            |with: &HashSet<String>| 2.0 * share(own.intersection(with).count(), own.len());
        let with_clause =
            |other: usize| self.stems.get(other).filter(|_| other != index).map_or(0.0, shared);
        let with_paragraph = |other: usize| {
            let elsewhere = other != self.clauses[index].paragraph;
            self.paragraphs.get(other).filter(|_| elsewhere).map_or(0.0, |p| shared(&p.stems))
        };
        let length = |other: usize| {
            self.clauses.get(other).map_or(0.0, |c| 0.3 * (logarithm(c.words.len()) - 2.5))
        };
        let repeated = own.iter().filter(|&stem| self.spread[stem] > 1).count();
        [
            with_clause(0),
            with_clause(index.wrapping_sub(1)),
            with_clause(index + 1),
            with_paragraph(1),
            with_paragraph(self.paragraphs.len() - 1),
            1.5 * share(repeated, own.len()),
            length(index.wrapping_sub(1)),
            length(index + 1),
        ]
    }
}

fn syntactic(clause: &Clause) -> [f32; SYNTACTIC] {
    use Relation::{Acl, Advcl, Ccomp, Cop, Csubj, Nsubj, Xcomp};
    let words = clause.words;
    let has = |tags: &[Penn]| 0.6 * f32::from(words.iter().any(|word| tags.contains(&word.penn)));
    let tagged = |tag| share(words.iter().filter(|word| word.tag == tag).count(), words.len());
    let related = |kinds: &[Relation]| words.iter().filter(|w| kinds.contains(&w.relation)).count();
    // A parse from elsewhere could hold a cycle, so the climb is bounded.
    let depth =
        |start: usize| std::iter::successors(Some(start), |&i| words.get(i)?.head).take(20).count();
    [
        has(&[Penn::Vbd]),
        has(&[Penn::Vbz, Penn::Vbp]),
        has(&[Penn::Md]),
        has(&[Penn::Jjr, Penn::Jjs, Penn::Rbr, Penn::Rbs]),
        has(&[Penn::Cd]),
        3.0 * tagged(Tag::Adj),
        2.0 * tagged(Tag::Propn),
        0.5 * f32::from(related(&[Cop]) > 0),
        0.5 * f32::from(related(&[Nsubj, Csubj]) == 0),
        0.5 * logarithm(related(&[Acl, Advcl, Ccomp, Csubj, Xcomp])),
        0.5 * (logarithm((0..words.len()).map(depth).max().unwrap_or(0)) - 1.5),
    ]
}

fn stems_of(clause: &Clause) -> HashSet<String> {
    let words = clause.words.iter().zip(&clause.forms);
    words
        .filter(|(word, _)| matches!(word.tag, Tag::Noun | Tag::Propn | Tag::Verb | Tag::Adj))
        .map(|(_, form)| form.trim_end_matches('s').chars().take(5).collect())
        .collect()
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

fn logarithm(count: usize) -> f32 {
    (count as f32).ln_1p()
}
