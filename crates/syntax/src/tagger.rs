//! A greedy tagger that picks a universal tag and a Penn tag together.

use serde::{Deserialize, Serialize};

use crate::form::{Form, near};
use crate::weights::{Weights, best, extend, mix};
use crate::word::{Penn, Tag};

/// The universal tags that each frequent word takes, as bits, sorted by the word's hash.
#[derive(Serialize, Deserialize)]
pub struct Lexicon(pub Vec<(u32, u32)>);

impl Lexicon {
    pub fn tags(&self, form: &Form) -> u32 {
        let found = self.0.binary_search_by_key(&(form.word as u32), |entry| entry.0);
        found.map_or(0, |index| self.0[index].1)
    }

    pub fn allows(&self, form: &Form, tag: Tag) -> bool {
        self.tags(form) & (1 << tag as u32) != 0
    }

    pub fn knows(&self, form: &Form) -> bool {
        self.tags(form) != 0
    }
}

/// A tagged word as the later models see it. The default stands for no word.
#[derive(Clone, Copy, Default)]
pub struct Tagged {
    pub word: u64,
    pub suffix: u64,
    pub coarse: u64,
    /// Both tags, and which mark it is for punctuation.
    pub fine: u64,
}

impl Tagged {
    pub fn all(forms: &[Form], tags: &[(Tag, Penn)]) -> Vec<Self> {
        let tagged = forms.iter().zip(tags).map(|(form, &(tag, penn))| {
            let coarse = tag as u64 + 1;
            let detail = if tag == Tag::Punct { form.prefixes[0] } else { penn as u64 };
            let fine = mix(mix(3, coarse), detail);
            Self { word: form.word, suffix: form.suffixes[2], coarse, fine }
        });
        tagged.collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Tagger {
    pub classes: Vec<(Tag, Penn)>,
    pub lexicon: Lexicon,
    pub weights: Weights,
}

impl Tagger {
    pub fn tag(&self, forms: &[Form]) -> Vec<(Tag, Penn)> {
        let mut scores = vec![0; self.classes.len()];
        let classes = walk(forms, &self.lexicon, |_, features| {
            self.weights.score(features, &mut scores);
            best(&scores, |_| true).unwrap_or(0)
        });
        classes.into_iter().map(|class| self.classes[class]).collect()
    }
}

/// Has `decide` pick each word's class from its features, left to right.
pub fn walk(
    forms: &[Form],
    lexicon: &Lexicon,
    mut decide: impl FnMut(usize, &[u32]) -> usize,
) -> Vec<usize> {
    let possible: Vec<u64> = forms.iter().map(|form| u64::from(lexicon.tags(form)) + 1).collect();
    let mut classes = Vec::with_capacity(forms.len());
    let mut features = Vec::new();
    let (mut last, mut before_last) = (0, 0);
    for (index, form) in forms.iter().enumerate() {
        let [back2, back, next, next2] = [-2, -1, 1, 2].map(|by| near(forms, index, by));
        let [may, next_may, next2_may] = [0, 1, 2].map(|by| near(&possible, index, by));
        features.clear();
        #[rustfmt::skip]
        extend(&mut features, &[
            &[], &[form.word], &[form.word, form.shape], &[form.shape, may],
            &[form.prefixes[0]], &[form.prefixes[1]], &[form.prefixes[2]],
            &[form.suffixes[0]], &[form.suffixes[1]], &[form.suffixes[2]],
            &[form.suffixes[3]], &[form.suffixes[4]], &[form.suffixes[1], form.shape, may],
            &[last], &[last, before_last], &[last, form.word], &[last, form.suffixes[1]],
            &[last, may, next_may], &[last, form.shape],
            &[back.word], &[back2.word], &[next.word], &[next2.word],
            &[back.suffixes[2]], &[next.suffixes[2]],
            &[back.word, form.word], &[form.word, next.word],
            &[next_may], &[next_may, next2_may], &[form.word, next_may],
            &[form.word, next_may, next2_may], &[back.shape, form.shape, next.shape],
        ]);
        let class = decide(index, &features);
        (before_last, last) = (last, class as u64 + 1);
        classes.push(class);
    }
    classes
}
