//! The labels of one annotator's that are worth a second look.

use std::collections::HashMap;

use clausa_corpus::{Shown, TextIndex};

use super::doubt::{Doubted, judge_labels};
use super::likeness::Wording;
use super::{Curriculum, Library};
use crate::{Error, Job, SecondLook, Similar};

/// The least share of words that twins have in common.
const TWINS: f32 = 0.8;
/// What having a twin adds to a label's surprise.
const TWIN_SURPRISE: f32 = 1.0;
/// How many of the clauses with one word are looked at, which keeps the search linear.
const COMMON: usize = 200;

/// A review's key and number, for each of a curriculum's entries.
pub(crate) type Places = [(String, usize)];

/// The most doubtful first: labels that the model would not give, and labels whose twin has another.
pub(crate) fn second_looks(
    curriculum: &Curriculum,
    places: &Places,
    library: &Library,
    job: &Job,
) -> Result<Vec<SecondLook>, Error> {
    if curriculum.is_empty() {
        return Ok(Vec::new());
    }
    let judged = judge_labels(curriculum, library, job)?;
    let mut texts = Vec::with_capacity(judged.len());
    for labels in judged.chunk_by(|a, b| a.entry == b.entry) {
        let text = TextIndex::new(curriculum.text(labels[0].entry));
        texts.extend(labels.iter().map(|label| text.slice(label.clause).to_owned()));
    }
    let mut looks = Vec::new();
    for ((label, text), twin) in judged.iter().zip(&texts).zip(twins(&judged, &texts)) {
        let disagrees = label.suggested != label.given;
        if !disagrees && twin.is_none() {
            continue;
        }
        let (review, number) = places[label.entry].clone();
        let shown = disagrees.then(|| Shown {
            value: label.suggested.clone(),
            target: None,
            confidence: label.confidence,
            model: label.model.clone(),
        });
        let look = SecondLook {
            review,
            number,
            clause: label.clause,
            text: text.clone(),
            given: label.given.clone(),
            suggested: shown.as_ref().map(|shown| shown.value.clone()),
            shown,
            twin: twin.map(|(twin, likeness)| {
                let (review, number) = places[judged[twin].entry].clone();
                Similar {
                    review,
                    number,
                    text: texts[twin].clone(),
                    label: judged[twin].given.clone(),
                    likeness,
                }
            }),
        };
        looks.push((label.surprise + twin.map_or(0.0, |_| TWIN_SURPRISE), look));
    }
    looks.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(looks.into_iter().map(|(_, look)| look).collect())
}

/// For each clause, the most alike of its twins that has another label.
fn twins(judged: &[Doubted], texts: &[String]) -> Vec<Option<(usize, f32)>> {
    let wordings: Vec<_> = texts.iter().map(|text| Wording::new(text)).collect();
    let mut users: HashMap<&str, Vec<usize>> = HashMap::new();
    for (clause, wording) in wordings.iter().enumerate() {
        wording.0.iter().for_each(|word| users.entry(word).or_default().push(clause));
    }
    let twin = |(clause, wording): (usize, &Wording)| {
        let mut lists: Vec<_> = wording.0.iter().map(|word| &users[&**word]).collect();
        lists.sort_by_key(|list| list.len());
        // A twin lacks at most a fifth of the words, so it has one of the rarest fifth and one.
        let others =
            lists.iter().take(1 + lists.len() / 5).flat_map(|list| list.iter().take(COMMON));
        let others = others.filter(|&&other| judged[other].given != judged[clause].given);
        let alike = others.map(|&other| (other, wording.likeness(&wordings[other])));
        alike.filter(|&(_, likeness)| likeness >= TWINS).max_by(|a, b| a.1.total_cmp(&b.1))
    };
    wordings.iter().enumerate().map(twin).collect()
}
