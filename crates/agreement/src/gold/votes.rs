//! One review's votes, as the input of Dawid and Skene's model and of the label counts.

use clausa_corpus::{Annotation, Review, Scheme, text_hash};

use crate::ratings::{LabelSet, fingerprint, last_rounds};

/// All that [`crate::Voters`] learn from one review, small enough to keep for a whole corpus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Votes {
    pub(super) text: u64,
    /// Each annotator's last finished round. Labels are numbered by their places in the scheme.
    pub(super) rounds: Vec<(String, Vec<Option<u32>>)>,
}

impl Votes {
    /// `None` where nobody has finished the review.
    pub fn new(scheme: &Scheme, review: &Review) -> Option<Self> {
        let (rounds, units) = (last_rounds(review), review.units());
        let labels = LabelSet::new(scheme, rounds.iter().copied());
        let places: Vec<_> = labels.ids.iter().map(|id| scheme.label_index(id)).collect();
        let numbered = |round: &&Annotation| {
            let given = labels.on(round, review, &units).into_iter();
            (round.annotator.clone(), given.map(|label| Some(places[label?]? as u32)).collect())
        };
        let rounds: Vec<_> = rounds.iter().map(numbered).collect();
        (!rounds.is_empty()).then(|| Self { text: text_hash(&review.text), rounds })
    }

    /// One for each round, from the text and the votes on it, and not from a name.
    pub(super) fn fingerprints(&self) -> impl Iterator<Item = u64> {
        let own = self.rounds.iter().map(|(_, labels)| {
            fingerprint(labels.iter().map(|label| label.map_or(u64::MAX, u64::from)))
        });
        let all = own.clone().fold(self.text, u64::wrapping_add);
        own.map(move |own| fingerprint([all, own]))
    }
}
