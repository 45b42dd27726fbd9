//! Makes annotations of a tool's spans and relations, and reports what can't be held.

use std::collections::{BTreeMap, HashMap, HashSet};

use clausa_corpus::{Link, Note, Review, Span, best_overlap};

use super::merge::Version;
use crate::{
    envelope::{Round, UNLABELLED},
    error::excerpt,
    intake::Intake,
    marks::{Layer, Mark, Marked, Marks, Relation, Unit, features::Choice, units::Ruler},
};

type Labelled = BTreeMap<Span, Option<String>>;

impl Marked {
    /// Adds each layer to the `versions` that the review's earlier records gave.
    pub fn settle(
        self,
        review: &Review,
        choice: &Choice,
        place: &str,
        intake: &mut Intake,
        versions: &mut Vec<Version>,
    ) {
        let Self { layers, units, renamed } = self;
        let mut settler =
            Settler { ruler: Ruler::new(&review.text), units, renamed, place, intake };
        for mut layer in layers {
            settler.choose_labels(&mut layer, choice);
            settler.add(layer, &review.clauses, versions);
        }
    }
}

struct Settler<'a, 'b> {
    ruler: Ruler<'a>,
    units: Vec<Unit>,
    renamed: Vec<(String, String)>,
    place: &'a str,
    intake: &'a mut Intake<'b>,
}

impl Settler<'_, '_> {
    fn report(&mut self, reason: &str, round: &Round, what: &str) {
        let by = format!("by {}", excerpt(&round.annotator));
        let parts: Vec<_> = [self.place, &by, what].into_iter().filter(|p| !p.is_empty()).collect();
        self.intake.problem(reason, &parts.join(", "));
    }

    fn real_name(&self, written: &str) -> String {
        let renamed = self.renamed.iter().find(|(name, _)| name == written);
        renamed.map_or(written, |(_, real)| real).to_owned()
    }

    fn quoted(&self, span: Span) -> String {
        format!("{:?}", excerpt(self.ruler.index.slice(span)))
    }

    fn choose_labels(&mut self, Layer { marks, round, .. }: &mut Layer, choice: &Choice) {
        marks.spans.retain_mut(|mark| {
            let Some(labels) = choice.labels(std::mem::take(&mut mark.values), false) else {
                return false;
            };
            if labels.len() > 1 {
                self.report("a span has several labels; one was kept", round, &mark.description());
            }
            mark.label = mark.label.take().or(labels.into_iter().next());
            true
        });
        marks.relations.retain_mut(|relation| {
            let Some(kinds) = choice.labels(std::mem::take(&mut relation.values), true) else {
                return false;
            };
            if kinds.len() > 1 {
                self.report(
                    "a link has several types; the first was kept",
                    round,
                    &excerpt(&kinds.join(" and ")),
                );
            }
            relation.kind = relation.kind.take().or(kinds.into_iter().next());
            true
        });
    }

    fn add(&mut self, layer: Layer, review_clauses: &[Span], versions: &mut Vec<Version>) {
        let Layer { marks, mut round, carried, time, is_part } = layer;
        let known = round.clauses.take().unwrap_or_else(|| review_clauses.to_vec());
        let mut labelled = Labelled::new();
        let is_earlier_part = |v: &Version| is_part && v.is_part && v.found_as == round.annotator;
        if let Some(Version { annotation: earlier, .. }) =
            versions.iter().find(|v| is_earlier_part(v))
        {
            labelled.extend(earlier.clauses.iter().flatten().copied().zip(earlier.labels.clone()));
        }
        let span_of_key = self.place_marks(&marks, &known, &round, &mut labelled);
        for &clause in &known {
            if !overlaps(&labelled, clause) {
                labelled.insert(clause, None);
            }
        }
        let (clauses, labels): (Vec<Span>, Vec<_>) = labelled.into_iter().unzip();
        let clause_of = |key: &str| clauses.binary_search(span_of_key.get(key)?).ok();
        let links = self.links(&marks, &round, clause_of);
        if clauses.is_empty() && !carried {
            return;
        } else if let Some(earlier) = versions.iter_mut().find(|version| is_earlier_part(version)) {
            (earlier.annotation.clauses, earlier.annotation.labels) = (Some(clauses), labels);
            return;
        }
        for note in &mut round.notes {
            note.clause =
                note.clause.and_then(|clause| best_overlap(*known.get(clause)?, &clauses));
        }
        let remark = |(key, text): &(String, String)| Note {
            clause: clause_of(key),
            flagged: false,
            text: text.clone(),
        };
        round.notes.extend(marks.notes.iter().map(remark));
        let found_as = round.annotator.clone();
        let (annotation, on_clash) = round.restore(&known, clauses, labels, links);
        versions.push(Version {
            annotation,
            on_clash,
            time: (!carried).then_some(time),
            found_as,
            is_part,
        });
    }

    /// Where spans overlap, a linked one is kept before an unlinked one, and then the longer.
    fn place_marks<'m>(
        &mut self,
        marks: &'m Marks,
        known: &[Span],
        round: &Round,
        labelled: &mut Labelled,
    ) -> HashMap<&'m str, Span> {
        let (unit, in_doubt) = self.ruler.choose(&marks.spans, &self.units);
        if in_doubt {
            let reason =
                "offsets fit the text in two ways; check the spans after emoji and line breaks";
            self.report(reason, round, "");
        }
        let ends = marks.relations.iter().flat_map(|relation| [&relation.source, &relation.target]);
        let linked: HashSet<_> = ends.collect();
        let located =
            marks.spans.iter().filter_map(|mark| Some((self.locate(mark, unit, round)?, mark)));
        let mut located: Vec<_> = located.collect();
        located.sort_by_key(|(span, mark)| {
            (mark.label.is_none(), !linked.contains(&mark.key), std::cmp::Reverse(span.len()))
        });
        let mut span_of_key = HashMap::new();
        for (span, mark) in located {
            // A tool may have trimmed a clause's white space.
            let clause = best_overlap(span, known).map(|index| known[index]);
            let span = clause
                .filter(|&clause| self.ruler.trim(clause) == self.ruler.trim(span))
                .unwrap_or(span);
            let is_unchecked = mark.quote.is_none() && clause != Some(span);
            let label = mark.label.as_deref().filter(|&name| name != UNLABELLED);
            let label = label.map(|name| self.real_name(name));
            if is_unchecked && self.ruler.looks_shifted(span) {
                let reason =
                    "a span starts on a space or cuts a word; check that its offsets fit the text";
                self.report(reason, round, &self.quoted(span));
            }
            match labelled.get(&span) {
                Some(kept) if *kept == label || label.is_none() => {
                    self.report(
                        "a span is marked twice, and was kept once",
                        round,
                        &self.quoted(span),
                    );
                }
                Some(_) => self.report(
                    "a span has several labels; one was kept",
                    round,
                    &self.quoted(span),
                ),
                None if overlaps(labelled, span) => {
                    self.report(
                        "a span overlaps another, and was left out",
                        round,
                        &self.quoted(span),
                    );
                    continue;
                }
                None => drop(labelled.insert(span, label)),
            }
            span_of_key.entry(mark.key.as_str()).or_insert(span);
        }
        span_of_key
    }

    fn locate(&mut self, mark: &Mark, unit: Unit, round: &Round) -> Option<Span> {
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
            self.report(reason, round, &mark.description());
            return found;
        };
        pieces.sort();
        let gap = |pair: &[Span]| self.ruler.trim(Span::new(pair[0].end, pair[1].start));
        if pieces.windows(2).any(|pair| !gap(pair).is_empty()) {
            self.report("a span has gaps, which were filled", round, &mark.description());
        }
        Some(Span::new(pieces.first()?.start, pieces.iter().map(|piece| piece.end).max()?))
    }

    fn links(
        &mut self,
        marks: &Marks,
        round: &Round,
        clause_of: impl Fn(&str) -> Option<usize>,
    ) -> Vec<Link> {
        let (mut links, mut seen) = (Vec::new(), HashSet::new());
        let report = |settler: &mut Self, reason, relation: &Relation| {
            let end = |key: &String| {
                let mark = marks.spans.iter().find(|mark| mark.key == *key);
                mark.map_or_else(|| "nothing".to_owned(), Mark::description)
            };
            settler.report(
                reason,
                round,
                &format!("from {} to {}", end(&relation.source), end(&relation.target)),
            );
        };
        for relation in &marks.relations {
            let Some((source, target)) =
                clause_of(&relation.source).zip(clause_of(&relation.target))
            else {
                report(
                    self,
                    "a link's span is missing or was left out, and so was the link",
                    relation,
                );
                continue;
            };
            if relation.kind.is_none() {
                report(self, "a link has no type, and was read as support", relation);
            }
            let kind = self.real_name(relation.kind.as_deref().unwrap_or("support"));
            let link = Link { source, target, kind };
            if seen.insert(link.clone()) {
                links.push(link);
            } else {
                report(self, "a link is given twice, and was kept once", relation);
            }
        }
        links
    }
}

fn overlaps(spans: &Labelled, span: Span) -> bool {
    let last_before_end = spans.range(..Span::new(span.end, 0)).next_back();
    last_before_end.is_some_and(|(other, _)| other.end > span.start)
}
