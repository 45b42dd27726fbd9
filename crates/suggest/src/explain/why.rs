//! Explains one clause's suggestions.

use clausa_corpus::{Argument, Error, Scheme, Span, TextIndex};
use clausa_lspi::Question;
use clausa_syntax::Tag;
use serde::Serialize;
use ts_rs::TS;

use crate::analysis::Analyser;
use crate::decode::advisor::Advisor;
use crate::likeness::{WordSet, cosine};
use crate::training::set::TrainingSet;

const SIMILAR: usize = 3;
/// Only the reviews that have the best matches by words are compared by the reader's states.
const COMPARED: usize = 40;

/// Why one clause has its suggestions.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Why {
    pub label: String,
    /// The label that it is weighed against: the likeliest other one.
    pub rival: String,
    pub reasons: Reasons,
    /// The annotator's own labelled clauses in other reviews, the most alike first.
    pub similar: Vec<Similar>,
    /// For the clause's link, else its likeliest one. Null without DPGNN.
    pub alignment: Option<Alignment>,
}

/// The parts of Q(label) - Q(rival), which they add up to. A negative one speaks for the rival.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Reasons {
    pub words: f32,
    /// The clause's place and shape, and what the clauses around it seem to be.
    pub position: f32,
    /// Null in a first round.
    pub last_round: Option<f32>,
    /// The labels entered in this round.
    pub this_round: f32,
}

/// A clause that the annotator has labelled.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Similar {
    pub review: String,
    pub number: usize,
    pub text: String,
    pub label: String,
    /// From 0 to 1.
    pub likeness: f32,
}

/// How DPGNN matched the content words of a link's two clauses.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Alignment {
    pub target: Span,
    pub source_words: Vec<String>,
    pub target_words: Vec<String>,
    /// A row for each source word, with its attention to each target word. A row sums to at most 1.
    pub weights: Vec<Vec<f32>>,
}

/// A review's key and number, for each of a training set's entries.
pub type Places = [(String, usize)];

/// The round in hand, and the clause that is asked about.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub current: Argument<'a>,
    pub last_round: Option<&'a [Option<String>]>,
    pub clause: usize,
    /// The label to explain, which is the one on screen. With none, the one that would be suggested.
    pub label: Option<&'a str>,
}

impl Advisor {
    /// `own` is the asker's own work on other reviews. `None` where the clause has one label or none to
    /// choose from.
    pub fn why(
        &self,
        analyser: &Analyser,
        scheme: &Scheme,
        asked: Asked,
        own: (&TrainingSet, &Places),
    ) -> Result<Option<Why>, Error> {
        let Asked { current, last_round, clause, label } = asked;
        let advice = self.advise(scheme, current, last_round).clauses;
        let Some(advice) = advice.get(clause) else { return Ok(None) };
        let explained = label.unwrap_or(&advice.label.value).to_owned();
        let mut likeliest = std::iter::once(&advice.label).chain(&advice.runner_up);
        let Some(rival) = likeliest.find(|shown| shown.value != explained) else { return Ok(None) };
        let labeller = &self.models.labeller;
        let pair = labeller.indices(&[Some(explained.clone()), Some(rival.value.clone())]);
        let [Some(label), Some(other)] = pair[..] else { return Ok(None) };
        let last = last_round.map(|labels| labeller.indices(labels));
        let question = Question {
            clause,
            label,
            rival: other,
            current: &labeller.indices(current.labels),
            last_round: last.as_deref(),
        };
        let tuned = self.tuned_guesses();
        let Some(parts) = labeller.policy.reasons(&self.analysis.features, tuned, question)? else {
            return Ok(None);
        };
        let proposed = advice
            .links
            .first()
            .and_then(|link| current.clauses.iter().position(|&span| Some(span) == link.target));
        let target = current.link_from(clause).map(|link| link.target).or(proposed);
        Ok(Some(Why {
            label: explained,
            rival: rival.value.clone(),
            reasons: Reasons {
                words: parts.words,
                position: parts.position,
                last_round: last_round.map(|_| parts.last_round),
                this_round: parts.this_round,
            },
            similar: self.similar(analyser, clause, own)?,
            alignment: target
                .map_or(Ok(None), |target| self.alignment(analyser, (clause, target)))?,
        }))
    }

    fn alignment(
        &self,
        analyser: &Analyser,
        pair: (usize, usize),
    ) -> Result<Option<Alignment>, Error> {
        let (neural, analysis) = (&self.models.neural, &self.analysis);
        let weights = match (neural.linker(), neural.readers().pop().zip(analyser.encoder.as_ref()))
        {
            (Some(linker), _) => Some(linker.scorer.align(analysis.pair(pair))?),
            (None, Some((reader, encoder))) => encoder.align(reader, analysis.passage(), pair)?,
            (None, None) => None,
        };
        let [source, target] =
            [pair.0, pair.1].map(|clause| content_words(&analysis.components[clause].text));
        let Some(weights) = weights.filter(|_| !source.is_empty() && !target.is_empty()) else {
            return Ok(None);
        };
        let row =
            |row: &Vec<f32>| target.iter().filter_map(|(at, _)| row.get(*at).copied()).collect();
        Ok(Some(Alignment {
            target: analysis.clauses[pair.1],
            weights: source.iter().filter_map(|(at, _)| weights.get(*at)).map(row).collect(),
            source_words: source.into_iter().map(|(_, word)| word).collect(),
            target_words: target.into_iter().map(|(_, word)| word).collect(),
        }))
    }

    fn similar(
        &self,
        analyser: &Analyser,
        clause: usize,
        (own, places): (&TrainingSet, &Places),
    ) -> Result<Vec<Similar>, Error> {
        let word_set = WordSet::new(&self.analysis.components[clause].text);
        let mut reviews = Vec::new();
        for (entry, (review, number)) in places.iter().enumerate() {
            let (text, argument) = (TextIndex::new(own.text(entry)), own.argument(entry));
            let similar = |at: usize| {
                let text = text.slice(argument.clauses[at]);
                let (label, likeness) =
                    (argument.label(at)?.to_owned(), word_set.likeness(&WordSet::new(text)));
                Some((
                    at,
                    Similar {
                        review: review.clone(),
                        number: *number,
                        text: text.to_owned(),
                        label,
                        likeness,
                    },
                ))
            };
            let clauses: Vec<_> = (0..argument.clauses.len()).filter_map(similar).collect();
            reviews.push((
                clauses.iter().map(|(_, similar)| similar.likeness).fold(0.0, f32::max),
                entry,
                clauses,
            ));
        }
        reviews.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut all = Vec::new();
        for (_, entry, mut clauses) in reviews.into_iter().take(COMPARED) {
            if let Some(mine) = &self.analysis.reader_output
                && let Some(theirs) = analyser
                    .analyse(
                        self.models.labeller.feature_source,
                        own.text(entry),
                        own.argument(entry).clauses,
                    )?
                    .reader_output
            {
                for (at, similar) in &mut clauses {
                    similar.likeness =
                        cosine(&mine.states[clause], &theirs.states[*at]).clamp(0.0, 1.0);
                }
            }
            all.extend(
                clauses
                    .into_iter()
                    .map(|(_, similar)| similar)
                    .filter(|similar| similar.likeness > 0.0),
            );
        }
        all.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
        all.truncate(SIMILAR);
        Ok(all)
    }
}

/// Each with its place among all the words. Attention that has nowhere to go rests on marks and
/// little words, which says nothing about the link.
fn content_words(text: &str) -> Vec<(usize, String)> {
    let index = TextIndex::new(text);
    let words = clausa_syntax::parse(text).into_iter().enumerate();
    let content = words.filter(|(_, word)| {
        matches!(word.tag, Tag::Noun | Tag::Propn | Tag::Verb | Tag::Adj | Tag::Adv | Tag::Num)
    });
    content.map(|(at, word)| (at, index.slice(word.span).to_owned())).collect()
}
