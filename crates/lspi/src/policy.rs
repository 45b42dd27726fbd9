//! A trained policy: what it holds, how it is saved, and how it serves as another's prior.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::calibration::DEFAULT_TEMPERATURE;
use crate::first_look::{FirstLook, StateScaling, dense_rows, dense_width};
use crate::hashing::BUCKETS;
use crate::hashing::{mix, of_bytes};
use crate::ridge::add_scaled;
use crate::scan::QFunction;
use crate::settings::LIMIT;
use crate::state::{CHANCE_SCALE, CONSTANT, Context, Outline, SWAY_SLOTS, Slot, Windows};
use crate::{Error, Features, Guesses, Prepared, Settings};

const MAGIC: &[u8] = b"clausa-lspi";
/// Raise it with any change to the saved fields, the features or the slots.
const VERSION: u8 = 2;

pub(crate) const FOLDS: usize = 5;

/// Mixed again, so that folds are unrelated to a caller's own split by the same hash.
pub(crate) fn fold_of(text_hash: u64) -> usize {
    (mix(text_hash) % FOLDS as u64) as usize
}

/// Suggests labels. It is self-contained, and cheap to clone.
#[derive(Clone)]
pub struct Policy(pub(crate) Arc<Model>);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Model {
    pub labels: Vec<String>,
    pub windows: Windows,
    pub max_scans: usize,
    pub scaling: Option<StateScaling>,
    pub temperature: f32,
    /// The sorted hashes of the texts whose labels it learned, itself or through its prior.
    pub learned: Vec<u64>,
    /// One that never saw each fold, and then one that saw them all.
    pub heads: Vec<Head>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Head {
    pub first_look: FirstLook,
    /// Each label's share of the clauses.
    pub shares: Vec<f32>,
    /// What a right choice of each label earns.
    pub rewards: Vec<f32>,
    /// Q's weights, less the [`baseline`].
    pub corrections: Vec<f32>,
}

impl Head {
    pub fn q(&self, windows: Windows) -> QFunction {
        let mut weights = baseline(windows, &self.rewards);
        add_scaled(&mut weights, &self.corrections, 1.0);
        QFunction::new(windows, &weights, self.rewards.len())
    }
}

/// The weights that expect the reward which the first look promises, and ignore the rest.
pub(crate) fn baseline(windows: Windows, rewards: &[f32]) -> Vec<f32> {
    let labels = rewards.len();
    let mut weights = vec![-1.0 / (labels as f32 * CONSTANT); labels];
    for slot in windows.slots() {
        for (own, reward) in rewards.iter().enumerate() {
            let counts = |action| slot == Slot::Chance && action == own;
            weights.extend((0..labels).map(|a| f32::from(counts(a)) * reward / CHANCE_SCALE));
        }
    }
    weights
}

impl Policy {
    /// The ids of its labels, in the order that every label index refers to.
    pub fn labels(&self) -> &[String] {
        &self.0.labels
    }

    /// Whether a review's [`Features`] must have been made with encoder states.
    pub fn needs_states(&self) -> bool {
        self.0.scaling.is_some()
    }

    /// Scores a review's clauses. A text that it learned gets the weights that never saw it.
    pub fn prepare(&self, features: &Features) -> Result<Prepared, Error> {
        self.prepare_with(features, None)
    }

    /// [`Policy::prepare`], where a second opinion has its share, from 0 to 1, of the first look.
    pub fn prepare_with(
        &self,
        features: &Features,
        second: Option<(&Guesses, f32)>,
    ) -> Result<Prepared, Error> {
        Ok(self.0.prepare(features, &dense_rows(features, self.0.scaling.as_ref())?, second))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_stdvec(&*self.0).expect("plain fields always serialise");
        [MAGIC, &[VERSION], &of_bytes(&body).to_le_bytes(), &body].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let rest = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first);
        let (&found, rest) = rest.ok_or(Error::Damaged)?;
        if !(1..=VERSION).contains(&found) {
            return Err(Error::Version { found, supported: VERSION });
        }
        let (checksum, body) = rest.split_first_chunk().ok_or(Error::Damaged)?;
        if u64::from_le_bytes(*checksum) != of_bytes(body) {
            return Err(Error::Damaged);
        }
        let mut model: Model = postcard::from_bytes(body).map_err(|_| Error::Damaged)?;
        for head in model.heads.iter_mut().filter(|_| found == 1) {
            head.corrections.extend(vec![0.0; SWAY_SLOTS.len() * model.labels.len().pow(2)]);
        }
        model.is_sound().then(|| Self(Arc::new(model))).ok_or(Error::Damaged)
    }
}

impl std::fmt::Debug for Policy {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Policy");
        fields.field("labels", &self.0.labels).field("windows", &self.0.windows);
        fields.field("needs_states", &self.needs_states()).finish_non_exhaustive()
    }
}

impl Model {
    pub fn prepare(
        &self,
        review: &Features,
        rows: &[f32],
        second: Option<(&Guesses, f32)>,
    ) -> Prepared {
        let head = self.head_for(review);
        let mut scores = self.first_scores(head, review, rows);
        if let Some((guesses, share)) = second {
            scores.iter_mut().for_each(|score| *score *= 1.0 - share);
            guesses.add_to(&mut scores, &self.labels, share);
        }
        let outline = Outline::new(review, scores, &self.labels);
        Prepared::new(outline, head.q(self.windows), self.temperature, self.max_scans)
    }

    /// A head's first look at a review, whose [`dense_rows`] are `rows`.
    pub fn first_scores(&self, head: &Head, review: &Features, rows: &[f32]) -> Vec<f32> {
        review.guided(head.first_look.scores(review, rows, self.labels.len()), &self.labels)
    }

    pub fn head_for(&self, review: &Features) -> &Head {
        let learned = self.learned.binary_search(&review.hash).is_ok();
        &self.heads[if learned { fold_of(review.hash) } else { FOLDS }]
    }

    /// Where training starts: what `prior` knows of these labels and windows, and else nothing.
    pub fn starting_point(
        prior: Option<&Model>,
        labels: &[String],
        scaling: Option<StateScaling>,
        settings: &Settings,
    ) -> Self {
        let windows = Windows {
            type_l: settings.type_l,
            type_c: settings.type_c,
            context: Context::default(),
        };
        let count = labels.len();
        let blank = Head {
            first_look: FirstLook(vec![0; (BUCKETS + dense_width(scaling.as_ref())) * count]),
            shares: vec![1.0 / count as f32; count],
            rewards: vec![1.0; count],
            corrections: vec![0.0; (1 + windows.slots().len() * count) * count],
        };
        let mut model = Self {
            labels: labels.to_vec(),
            windows,
            max_scans: settings.max_scans,
            scaling,
            temperature: DEFAULT_TEMPERATURE,
            learned: Vec::new(),
            heads: vec![blank; FOLDS + 1],
        };
        if let Some(prior) = prior {
            model.inherit(prior);
        }
        model
    }

    fn inherit(&mut self, prior: &Model) {
        self.temperature = prior.temperature;
        self.learned.clone_from(&prior.learned);
        let (count, old_count) = (self.labels.len(), prior.labels.len());
        let old_label = |id| prior.labels.iter().position(|old| old == id);
        let old_labels: Vec<Option<usize>> = self.labels.iter().map(old_label).collect();
        let old_slots = prior.windows.slots();
        let mut old_features = vec![Some(0)];
        for slot in self.windows.slots() {
            let old_slot = old_slots.iter().position(|&old| old == slot);
            old_features.extend(old_labels.iter().map(|&l| Some(1 + old_slot? * old_count + l?)));
        }
        for (head, old) in self.heads.iter_mut().zip(&prior.heads) {
            // The encoder's features come last, so a prior without them simply ends sooner.
            let rows = head.first_look.0.chunks_mut(count).zip(old.first_look.0.chunks(old_count));
            for (row, old_row) in rows {
                row.iter_mut().zip(&old_labels).for_each(|(w, l)| *w = l.map_or(0, |l| old_row[l]));
            }
            for (share, label) in head.shares.iter_mut().zip(&old_labels) {
                *share = label.map_or(*share, |label| old.shares[label]);
            }
            for (row, feature) in head.corrections.chunks_mut(count).zip(&old_features) {
                let Some(feature) = feature else { continue };
                let old_row = &old.corrections[feature * old_count..][..old_count];
                // The mean holds the discounted future, which a new label shares with the others.
                let mean = old_row.iter().sum::<f32>() / old_count as f32;
                row.iter_mut()
                    .zip(&old_labels)
                    .for_each(|(w, l)| *w = l.map_or(mean, |l| old_row[l]));
            }
        }
    }

    /// Whether every table has the size that the rest of the code indexes it by.
    fn is_sound(&self) -> bool {
        let count = self.labels.len();
        let finite = |values: &[f32]| values.iter().all(|value| value.is_finite());
        let has_rows = |length: usize, rows: usize| rows.checked_mul(count) == Some(length);
        let sound = |head: &Head| {
            has_rows(head.first_look.0.len(), BUCKETS + dense_width(self.scaling.as_ref()))
                && has_rows(head.corrections.len(), 1 + self.windows.slots().len() * count)
                && [&head.shares, &head.rewards].iter().all(|row| row.len() == count && finite(row))
                && finite(&head.corrections)
        };
        count > 0
            && self.windows.type_l.max(self.windows.type_c).max(self.max_scans) <= LIMIT
            && self.temperature.is_normal()
            && self.temperature > 0.0
            && self.scaling.iter().all(|scaling| finite(&scaling.mean) && scaling.scale.is_finite())
            && self.heads.len() == FOLDS + 1
            && self.heads.iter().all(sound)
    }
}
