//! The finished rounds of a corpus, as numbered labels on each review's units.

use std::borrow::Cow;
use std::collections::BTreeSet;

use clausa_corpus::{
    Annotation, AnnotationKind, Link, Review, Scheme, Span, best_overlap, text_hash,
};

use crate::Scope;

/// The labels that figures are given for: those on offer, and any other that someone used.
pub struct LabelSet<'a> {
    scheme: &'a Scheme,
    pub ids: Vec<&'a str>,
}

impl<'a> LabelSet<'a> {
    pub fn new(scheme: &'a Scheme, annotations: impl Iterator<Item = &'a Annotation>) -> Self {
        let offered = scheme.labels.iter().filter(|l| !l.retired && l.merged_into.is_none());
        let mut set = Self { scheme, ids: offered.map(|label| label.id.as_str()).collect() };
        set.extend(annotations);
        set
    }

    fn extend(&mut self, annotations: impl Iterator<Item = &'a Annotation>) {
        annotations.flat_map(|a| a.labels.iter().flatten()).for_each(|id| self.add(id));
    }

    pub fn add(&mut self, id: &'a str) {
        if self.index(id).is_none() {
            self.ids.push(self.scheme.current_label(id));
            self.ids.sort_by_key(|&id| (self.scheme.label_index(id).unwrap_or(usize::MAX), id));
        }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// A merged label has the number of the one that it went into.
    pub fn index(&self, id: &str) -> Option<usize> {
        let position = |id: &str| self.ids.iter().position(|known| *known == id);
        position(id).or_else(|| position(self.scheme.current_label(id)))
    }

    /// As [`clausa_corpus::Argument::labels_on`], without copying the ids.
    pub fn on(
        &self,
        annotation: &Annotation,
        review: &Review,
        clauses: &[Span],
    ) -> Vec<Option<usize>> {
        let argument = annotation.argument(&review.clauses);
        let same_cuts = argument.clauses == clauses;
        let label = |(index, &span)| {
            let own = if same_cuts { index } else { best_overlap(span, argument.clauses)? };
            self.index(argument.label(own)?)
        };
        clauses.iter().enumerate().map(label).collect()
    }
}

/// The link that leaves each of `clauses`.
pub fn outgoing_links(
    scheme: &Scheme,
    annotation: &Annotation,
    review: &Review,
    clauses: &[Span],
) -> Vec<Option<Link>> {
    let mut outgoing = vec![None; clauses.len()];
    for mut link in annotation.argument(&review.clauses).links_on(clauses) {
        let current = scheme.current_link_type(&link.kind);
        if current != link.kind {
            link.kind = current.to_owned();
        }
        let source = link.source;
        outgoing[source] = Some(link);
    }
    outgoing
}

/// Each annotator's last finished round, by name. A round that a file repeats counts once.
pub fn last_rounds(review: &Review) -> Vec<&Annotation> {
    let mut rounds = review.last_finished_rounds();
    rounds.sort_by_key(|round| &round.annotator);
    rounds.dedup_by_key(|round| &round.annotator);
    rounds
}

/// An annotator's own work, finished or not.
pub fn own_work(review: &Review) -> impl Iterator<Item = &Annotation> {
    let counts = |a: &&Annotation| a.kind == AnnotationKind::Annotation && !a.conditions.practice;
    review.annotations.iter().filter(counts)
}

pub struct Ratings<'a> {
    pub labels: LabelSet<'a>,
    /// In order of name.
    pub annotators: Vec<&'a str>,
    /// Only those with a finished round. The bootstrap draws from these, so their order follows
    /// what they hold, and not the order in which they came.
    pub reviews: Vec<Rated<'a>>,
}

pub struct Rated<'a> {
    /// Its place among the reviews that were passed in.
    pub index: usize,
    pub review: &'a Review,
    pub units: Cow<'a, [Span]>,
    /// What is settled of its gold.
    pub gold: Option<Cow<'a, Annotation>>,
    /// By annotator, and then by round.
    pub rounds: Vec<Round<'a>>,
}

pub struct Round<'a> {
    pub annotation: &'a Annotation,
    pub annotator: usize,
    /// One entry for each of the review's units.
    pub labels: Vec<Option<usize>>,
}

/// The rounds of one review that are compared: at most one an annotator, in order of name.
pub type Panel<'a> = Vec<&'a Round<'a>>;

impl<'a> Ratings<'a> {
    pub fn new(scheme: &'a Scheme, reviews: &'a [Review]) -> Self {
        let mut names = BTreeSet::new();
        names
            .extend(reviews.iter().flat_map(Review::finished_rounds).map(|a| a.annotator.as_str()));
        let annotators: Vec<&str> = names.into_iter().collect();
        let mut labels = LabelSet::new(scheme, std::iter::empty());
        // Reading the labels is most of the cost. A second pass is needed only where one that is
        // not on offer turns up, and renumbers the others.
        loop {
            let known = labels.len();
            let rated = |(index, review): (usize, &'a Review)| {
                labels.extend(review.finished_rounds().chain(review.gold()));
                let units = review.units();
                let round = |annotation: &'a Annotation| Round {
                    annotation,
                    annotator: annotators.partition_point(|&name| name < &*annotation.annotator),
                    labels: labels.on(annotation, review, &units),
                };
                let mut rounds: Vec<Round> = review.finished_rounds().map(round).collect();
                rounds.sort_by_key(|round| (round.annotator, round.annotation.round));
                rounds.dedup_by_key(|round| (round.annotator, round.annotation.round));
                let gold = review.gold().map(Annotation::settled_part);
                (!rounds.is_empty()).then_some(Rated { index, review, units, gold, rounds })
            };
            let mut reviews: Vec<_> = reviews.iter().enumerate().filter_map(rated).collect();
            if labels.len() == known {
                reviews.sort_by_cached_key(|rated| (rated.fingerprint(), rated.review.id.clone()));
                return Self { labels, annotators, reviews };
            }
        }
    }

    /// Whether anyone finished a review twice.
    pub fn has_later_rounds(&self) -> bool {
        self.reviews.iter().flat_map(Rated::histories).any(|rounds| rounds.len() > 1)
    }

    /// One panel for each of `self.reviews`.
    pub fn panels<'s>(&'s self, choose: impl Fn(&'s Rated<'a>) -> Panel<'s>) -> Vec<Panel<'s>> {
        self.reviews.iter().map(choose).collect()
    }
}

impl Rated<'_> {
    /// Of the text and the labels, whoever gave them.
    fn fingerprint(&self) -> u64 {
        let rounds = self.rounds.iter().map(|Round { annotation, labels, .. }| {
            let labels = labels.iter().map(|label| label.map_or(u64::MAX, |label| label as u64));
            fingerprint(labels.chain([annotation.round.into()]))
        });
        rounds.fold(text_hash(&self.review.text), u64::wrapping_add)
    }

    /// Each annotator's rounds.
    pub fn histories(&self) -> impl Iterator<Item = &[Round<'_>]> {
        self.rounds.chunk_by(|first, second| first.annotator == second.annotator)
    }

    pub fn first(&self) -> Panel<'_> {
        self.first_where(|_| true)
    }

    pub fn first_where(&self, keep: impl Fn(&Annotation) -> bool) -> Panel<'_> {
        let first = self.histories().filter_map(<[Round]>::first);
        first.filter(|round| keep(round.annotation)).collect()
    }

    pub fn last(&self) -> Panel<'_> {
        self.last_where(|_| true)
    }

    pub fn last_where(&self, keep: impl Fn(&Annotation) -> bool) -> Panel<'_> {
        let histories = self.histories();
        histories.filter_map(|rounds| rounds.iter().rfind(|round| keep(round.annotation))).collect()
    }

    pub fn in_scope(&self, scope: &Scope) -> Panel<'_> {
        let keep = |annotation: &Annotation| {
            scope.round.is_none_or(|round| annotation.round == round)
                && (scope.stage.is_none() || annotation.conditions.stage == scope.stage)
        };
        if scope.independent && scope.round.is_none() {
            self.first_where(keep)
        } else {
            self.last_where(keep)
        }
    }
}

impl Round<'_> {
    /// The two labels of each clause that both rounds labelled.
    pub fn beside(&self, other: &Round) -> impl Iterator<Item = (usize, usize)> {
        self.labels.iter().zip(&other.labels).filter_map(|(&own, &theirs)| own.zip(theirs))
    }
}

/// How many rounds of a panel gave each label to one clause.
pub fn count_labels(panel: &[&Round], clause: usize, counts: &mut [usize]) {
    counts.fill(0);
    panel.iter().filter_map(|round| round.labels[clause]).for_each(|label| counts[label] += 1);
}

/// A quick hash that is the same on every platform and in every release.
pub fn fingerprint(values: impl IntoIterator<Item = u64>) -> u64 {
    let mix = |hash: u64, value: u64| {
        let hash = (hash ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^ (hash >> 29)
    };
    values.into_iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// The number of ordered pairs that are equal.
pub fn alike<T: Ord>(items: &mut [T]) -> usize {
    items.sort_unstable();
    items.chunk_by(T::eq).map(|same| same.len() * (same.len() - 1)).sum()
}

/// Each unordered pair, once.
pub fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    let after = move |(index, first)| items[index + 1..].iter().map(move |second| (first, second));
    items.iter().enumerate().flat_map(after)
}
