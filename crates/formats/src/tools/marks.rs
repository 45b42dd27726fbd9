//! Makes a review of another tool's spans and relations, and reports what can't be held.

use std::collections::{BTreeMap, HashMap, HashSet};

use clausa_corpus::{Annotation, AnnotationKind, Link, Meta, Note, Review, Span, best_overlap};

use super::{
    envelope::{Envelope, Round, UNLABELLED, labels_digest},
    units::{Ruler, Unit},
};
use crate::{
    Error,
    error::excerpt,
    limits,
    read::intake::{Among, Intake, NO_TEXT},
};

/// One annotator's work on one text, as the tool has it.
#[derive(Default)]
pub struct Marks {
    pub spans: Vec<Mark>,
    pub relations: Vec<Relation>,
    /// Remarks, each with the key of its span.
    pub notes: Vec<(String, String)>,
}

pub struct Mark {
    /// What relations call it.
    pub key: String,
    /// Starts and ends, in a unit yet to be found. Only brat has more than one piece.
    pub pieces: Vec<(usize, usize)>,
    pub label: Option<String>,
    /// What the file says the text there is.
    pub quote: Option<String>,
}

pub struct Relation {
    pub source: String,
    pub target: String,
    pub kind: Option<String>,
}

pub struct Layer {
    pub marks: Marks,
    pub round: Round,
    /// Whether `round` came from an envelope, so that it stands even with no marks.
    pub carried: bool,
}

/// A text with everything that a tool's file or files say about it.
pub struct Document {
    pub id: String,
    pub text: String,
    pub meta: Meta,
    pub envelope: Option<Envelope>,
    pub layers: Vec<Layer>,
    /// What the offsets may count, likeliest first.
    pub units: &'static [Unit],
}

impl Mark {
    pub fn new(
        key: String,
        start: Option<usize>,
        end: Option<usize>,
        label: Option<String>,
    ) -> Self {
        Self { key, pieces: Vec::from_iter(start.zip(end)), label, quote: None }
    }
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty() && self.relations.is_empty()
    }
}

impl Layer {
    pub fn new(marks: Marks, carried: Option<Round>, otherwise: impl FnOnce() -> Round) -> Self {
        Self { marks, carried: carried.is_some(), round: carried.unwrap_or_else(otherwise) }
    }
}

impl Document {
    pub fn submit(mut self, place: &str, among: Among, intake: &mut Intake) -> Result<(), Error> {
        if self.text.trim().is_empty() {
            intake.skip(NO_TEXT, place);
            return Ok(());
        }
        let mut review = Review { id: self.id, meta: self.meta, ..Review::default() };
        let mut renamed = Vec::new();
        match self.envelope {
            Some(envelope) if envelope.fits(&self.text) => {
                (review.id, review.meta, review.clauses) =
                    (envelope.id, envelope.meta, envelope.clauses);
                renamed = envelope.renamed;
            }
            Some(envelope) => {
                intake
                    .problem("the text was changed after its export, so it is a new review", place);
                (review.id, review.meta, renamed) =
                    (String::new(), envelope.meta, envelope.renamed);
                for Layer { round, .. } in &mut self.layers {
                    *round =
                        Round { round: round.round, ..Round::by(&round.annotator, round.kind) };
                }
            }
            None => {}
        }
        // A text past the limit is refused by the intake, with no work spent on it.
        if self.text.chars().count() <= limits::REVIEW_LENGTH {
            let ruler = Ruler::new(&self.text);
            let mut settler = Settler { ruler, units: self.units, renamed, place, intake };
            for layer in self.layers.into_iter().filter(|l| l.carried || !l.marks.is_empty()) {
                settler.add(layer, &mut review)?;
            }
        }
        adopt_clauses(&mut review);
        review.text = self.text;
        intake.take(review, place, among)
    }
}

/// A review that came without clauses takes those of its first person's annotation.
fn adopt_clauses(review: &mut Review) {
    if review.clauses.is_empty() {
        let by_people = review.annotations.iter().filter(|a| a.kind != AnnotationKind::Prediction);
        let mut cuts = by_people.filter_map(|a| a.clauses.clone());
        review.clauses = cuts.find(|clauses| !clauses.is_empty()).unwrap_or_default();
    }
    for annotation in &mut review.annotations {
        annotation.clauses.take_if(|own| !own.is_empty() && *own == review.clauses);
    }
}

struct Settler<'a, 'b> {
    ruler: Ruler<'a>,
    units: &'a [Unit],
    renamed: Vec<(String, String)>,
    place: &'a str,
    intake: &'a mut Intake<'b>,
}

impl Settler<'_, '_> {
    fn report(&mut self, reason: &str, round: &Round, what: &str) {
        let by = Some(format!("by {}", excerpt(&round.annotator)))
            .filter(|_| !round.annotator.is_empty());
        let parts = [self.place, by.as_deref().unwrap_or_default(), what];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        self.intake.problem(reason, &parts.join(", "));
    }

    fn real_name(&self, written: &str) -> String {
        let renamed = self.renamed.iter().find(|(name, _)| name == written);
        renamed.map_or(written, |(_, real)| real).to_owned()
    }

    fn add(
        &mut self,
        Layer { marks, mut round, carried }: Layer,
        review: &mut Review,
    ) -> Result<(), Error> {
        let most = limits::MARKS;
        if marks.spans.len().max(marks.relations.len()).max(review.annotations.len()) > most {
            let cause = format!(
                "it is over the limit of {most} spans, links or annotations; divide the text"
            );
            return Err(Error::limit(self.intake.in_file(self.place), cause));
        }
        let known = round.clauses.take().unwrap_or_else(|| review.clauses.clone());
        let (mut labelled, span_of_key) = self.place_marks(&marks, &known, &round);
        for &clause in &known {
            if !overlaps(&labelled, clause) {
                labelled.insert(clause, None);
            }
        }
        let (clauses, labels): (Vec<Span>, Vec<_>) = labelled.into_iter().unzip();
        let clause_of = |key: &str| clauses.binary_search(span_of_key.get(key)?).ok();
        let links = self.links(&marks.relations, &round, clause_of);
        if clauses.is_empty() && !carried {
            return Ok(());
        }
        let mut notes = round.notes;
        for note in &mut notes {
            note.clause =
                note.clause.and_then(|clause| best_overlap(*known.get(clause)?, &clauses));
        }
        let remark = |(key, text): &(String, String)| Note {
            clause: clause_of(key),
            flagged: false,
            text: text.clone(),
        };
        notes.extend(marks.notes.iter().map(remark));
        let unchanged =
            |(digest, _): &(String, _)| clauses == known && *digest == labels_digest(&labels);
        let provenance = round.provenance.filter(unchanged).map(|(_, entries)| entries);
        // Someone's second annotation of a text is their second round.
        let own = review
            .annotations
            .iter()
            .filter(|a| a.annotator == round.annotator && a.kind == round.kind);
        let taken: Vec<_> = own.map(|a| a.round).collect();
        let next = taken.iter().max().map_or(1, |last| last.saturating_add(1));
        review.annotations.push(Annotation {
            round: if taken.contains(&round.round) { next } else { round.round },
            kind: round.kind,
            status: round.status,
            clauses: Some(clauses),
            provenance: provenance.unwrap_or_default(),
            notes,
            override_reason: round.override_reason,
            conditions: round.conditions,
            ..Annotation::new(&round.annotator, labels, links)
        });
        Ok(())
    }

    /// Where spans overlap, a linked one is kept before an unlinked one, and then the longer.
    fn place_marks<'m>(
        &mut self,
        marks: &'m Marks,
        known: &[Span],
        round: &Round,
    ) -> (BTreeMap<Span, Option<String>>, HashMap<&'m str, Span>) {
        let (unit, in_doubt) = self.ruler.choose(&marks.spans, self.units);
        if in_doubt {
            self.report(
                "offsets may count code points or UTF-16 units; check the spans after emoji",
                round,
                "",
            );
        }
        let ends = marks.relations.iter().flat_map(|relation| [&relation.source, &relation.target]);
        let linked: HashSet<_> = ends.collect();
        let located =
            marks.spans.iter().filter_map(|mark| Some((self.locate(mark, unit, round)?, mark)));
        let mut located: Vec<_> = located.collect();
        located.sort_by_key(|(span, mark)| {
            (mark.label.is_none(), !linked.contains(&mark.key), std::cmp::Reverse(span.len()))
        });
        let (mut labelled, mut span_of_key) = (BTreeMap::new(), HashMap::new());
        for (span, mark) in located {
            // A tool may have trimmed a clause's white space.
            let clause = best_overlap(span, known).map(|index| known[index]);
            let span = clause
                .filter(|&clause| self.ruler.trim(clause) == self.ruler.trim(span))
                .unwrap_or(span);
            let is_unchecked = mark.quote.is_none() && clause != Some(span);
            let label = mark.label.as_deref().filter(|&name| name != UNLABELLED);
            let label = label.map(|name| self.real_name(name));
            let what = format!("{:?}", excerpt(self.ruler.index.slice(span)));
            if is_unchecked && self.ruler.looks_shifted(span) {
                let reason =
                    "a span starts on a space or cuts a word; check that its offsets fit the text";
                self.report(reason, round, &what);
            }
            match labelled.get(&span) {
                Some(kept) if *kept == label || label.is_none() => {
                    self.report("a span is marked twice, and was kept once", round, &what);
                }
                Some(_) => self.report("a span has several labels; one was kept", round, &what),
                None if overlaps(&labelled, span) => {
                    self.report("a span overlaps another, and was left out", round, &what);
                    continue;
                }
                None => drop(labelled.insert(span, label)),
            }
            span_of_key.entry(mark.key.as_str()).or_insert(span);
        }
        (labelled, span_of_key)
    }

    fn locate(&mut self, mark: &Mark, unit: Unit, round: &Round) -> Option<Span> {
        let what = format!("span {}", excerpt(&mark.key));
        let says = |pieces: &Vec<Span>| {
            mark.quote.as_ref().is_none_or(|quote| self.ruler.says(pieces, quote))
        };
        let Some(mut pieces) = self.ruler.pieces(mark, unit).filter(says) else {
            let start = mark.pieces.first().map_or(0, |piece| piece.0);
            let found = mark.quote.as_ref().and_then(|quote| self.ruler.find(quote, start));
            let reason = match found {
                Some(_) => "a span's offsets miss the text that it quotes, so it was moved there",
                None => "a span's offsets don't fit the text, so it was left out",
            };
            self.report(reason, round, &what);
            return found;
        };
        pieces.sort();
        let gap = |pair: &[Span]| self.ruler.trim(Span::new(pair[0].end, pair[1].start));
        if pieces.windows(2).any(|pair| !gap(pair).is_empty()) {
            self.report("a span has gaps, which were filled", round, &what);
        }
        Some(Span::new(pieces.first()?.start, pieces.iter().map(|piece| piece.end).max()?))
    }

    fn links(
        &mut self,
        relations: &[Relation],
        round: &Round,
        clause_of: impl Fn(&str) -> Option<usize>,
    ) -> Vec<Link> {
        let (mut links, mut seen) = (Vec::new(), HashSet::new());
        for relation in relations {
            let what =
                format!("from {} to {}", excerpt(&relation.source), excerpt(&relation.target));
            let Some((source, target)) =
                clause_of(&relation.source).zip(clause_of(&relation.target))
            else {
                self.report(
                    "a link's span is missing or was left out, and so was the link",
                    round,
                    &what,
                );
                continue;
            };
            if relation.kind.is_none() {
                self.report("a link has no type, and was read as support", round, &what);
            }
            let link = Link {
                source,
                target,
                kind: self.real_name(relation.kind.as_deref().unwrap_or("support")),
            };
            if seen.insert(link.clone()) {
                links.push(link);
            } else {
                self.report("a link is given twice, and was kept once", round, &what);
            }
        }
        links
    }
}

fn overlaps(spans: &BTreeMap<Span, Option<String>>, span: Span) -> bool {
    let last_before_end = spans.range(..Span::new(span.end, 0)).next_back();
    last_before_end.is_some_and(|(other, _)| other.end > span.start)
}
