//! Explains one clause's suggestions.

use clausa_corpus::{Argument, Scheme, TextIndex};
use clausa_lspi::Question;

use super::likeness::{Wording, cosine};
use super::second_look::Places;
use super::{Advisor, Curriculum, Library};
use crate::{Alignment, Error, Reasons, Similar, Why};

const SIMILAR: usize = 3;
/// Only the reviews that have the best matches by words are compared by the reader's states.
const COMPARED: usize = 40;

/// The round in hand, and the clause that is asked about.
#[derive(Clone, Copy)]
pub(crate) struct Asked<'a> {
    pub current: Argument<'a>,
    pub last_round: Option<&'a [Option<String>]>,
    pub clause: usize,
}

impl Advisor {
    /// `own` is the asker's own work on other reviews. `None` where the clause has one label or none to
    /// choose from.
    pub fn why(
        &self,
        library: &Library,
        scheme: &Scheme,
        asked: Asked,
        own: (&Curriculum, &Places),
    ) -> Result<Option<Why>, Error> {
        let Asked { current, last_round, clause } = asked;
        let advice = self.advise(scheme, current, last_round).clauses;
        let Some((advice, rival)) =
            advice.get(clause).and_then(|advice| Some((advice, advice.runner_up.as_ref()?)))
        else {
            return Ok(None);
        };
        let labeller = &self.models.labeller;
        let pair = labeller.indices(&[&advice.label, rival].map(|shown| Some(shown.value.clone())));
        let [Some(label), Some(other)] = pair[..] else { return Ok(None) };
        let last = last_round.map(|labels| labeller.indices(labels));
        let question = Question {
            clause,
            label,
            rival: other,
            current: &labeller.indices(current.labels),
            last_round: last.as_deref(),
        };
        let second = self.second.as_ref().map(|(guesses, say)| (guesses, *say));
        let Some(parts) = labeller.policy.reasons(&self.reading.features, second, question)? else {
            return Ok(None);
        };
        let proposed = advice
            .links
            .first()
            .and_then(|link| current.clauses.iter().position(|&span| Some(span) == link.target));
        let target = current.link_from(clause).map(|link| link.target).or(proposed);
        Ok(Some(Why {
            label: advice.label.value.clone(),
            rival: rival.value.clone(),
            reasons: Reasons {
                words: parts.words,
                position: parts.position,
                last_round: last_round.map(|_| parts.last_round),
                this_round: parts.this_round,
            },
            similar: self.similar(library, clause, own)?,
            alignment: target
                .map_or(Ok(None), |target| self.alignment(library, (clause, target)))?,
        }))
    }

    fn alignment(
        &self,
        library: &Library,
        pair: (usize, usize),
    ) -> Result<Option<Alignment>, Error> {
        let (models, parse) = (&self.models, &self.reading.parse);
        let weights = match (&models.linker, models.best_reader().zip(library.encoder.as_ref())) {
            (Some(linker), _) => linker.alignment(parse, pair)?,
            (None, Some((reader, encoder))) => encoder.align(reader, parse.passage(), pair)?,
            (None, None) => None,
        };
        Ok(weights.map(|weights| Alignment {
            target: parse.clauses[pair.1],
            source_words: parse.words(pair.0),
            target_words: parse.words(pair.1),
            weights,
        }))
    }

    fn similar(
        &self,
        library: &Library,
        clause: usize,
        (own, places): (&Curriculum, &Places),
    ) -> Result<Vec<Similar>, Error> {
        let wording = Wording::new(&self.reading.parse.texts[clause]);
        let mut reviews = Vec::new();
        for (entry, (review, number)) in places.iter().enumerate() {
            let (text, argument) = (TextIndex::new(own.text(entry)), own.argument(entry));
            let similar = |at: usize| {
                let text = text.slice(argument.clauses[at]);
                let (label, likeness) =
                    (argument.label(at)?.to_owned(), wording.likeness(&Wording::new(text)));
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
            if let Some(mine) = &self.reading.impression
                && let Some(theirs) = library
                    .read(self.models.labeller.sight, own.text(entry), own.argument(entry).clauses)?
                    .impression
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
