//! Hashed features, and the sparse linear classifier that each part of the parser is.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::io::{self, Read, Write};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The bytes of a weights file.
pub fn pack(weights: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&postcard::to_stdvec(weights).map_err(io::Error::other)?)?;
    encoder.finish()
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    let mut plain = Vec::new();
    DeflateDecoder::new(bytes).read_to_end(&mut plain)?;
    postcard::from_bytes(&plain).map_err(io::Error::other)
}

/// One step of a hash that is the same on every platform, as shipped weights need.
pub fn mix(state: u64, value: u64) -> u64 {
    let mixed = (state ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 29)).wrapping_add(0x632b_e59b_d9b4_e019)
}

pub fn hash(characters: impl Iterator<Item = char>) -> u64 {
    characters.fold(1, |state, character| mix(state, character.into()))
}

pub type ByFeature<T> = HashMap<u32, T, BuildHasherDefault<Spread>>;

/// Features are hashes already, so spreading their bits is enough.
#[derive(Default)]
pub struct Spread(u64);

impl Hasher for Spread {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |state, &byte| mix(state, byte.into()));
    }

    fn write_u32(&mut self, feature: u32) {
        self.0 = mix(0, feature.into());
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Appends one feature for each template. A template's position is part of its hash.
pub fn extend(features: &mut Vec<u32>, templates: &[&[u64]]) {
    for values in templates {
        let seed = mix(7, features.len() as u64);
        let state = values.iter().fold(seed, |state, &value| mix(state, value));
        features.push((mix(state, 0) >> 32) as u32);
    }
}

/// The allowed class with the highest score, the first on a tie.
pub fn best(scores: &[i32], allowed: impl Fn(usize) -> bool) -> Option<usize> {
    (0..scores.len()).rev().filter(|&class| allowed(class)).max_by_key(|&class| scores[class])
}

/// Weights as they are stored: small numbers in columns, which compress well.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Columns {
    /// The differences between successive features, in rising order.
    pub steps: Vec<u32>,
    /// How many classes each feature has a weight for.
    pub lengths: Vec<u8>,
    pub classes: Vec<u8>,
    pub weights: Vec<i16>,
}

const BUCKET_SHIFT: u32 = 14;
const BATCH: usize = 64;

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Columns", into = "Columns")]
pub struct Weights {
    /// Where the rows that share their top bits start.
    buckets: Vec<u32>,
    /// Each feature, with the start of its entries; then a row that only marks the end.
    rows: Vec<(u32, u32)>,
    entries: Vec<(u8, i16)>,
}

impl Weights {
    pub fn score(&self, features: &[u32], scores: &mut [i32]) {
        scores.fill(0);
        // One table at a time, so that the cache misses of many features overlap.
        for features in features.chunks(BATCH) {
            let mut found = [(0, 0); BATCH];
            let found = &mut found[..features.len()];
            for (found, &feature) in found.iter_mut().zip(features) {
                let bucket = (feature >> BUCKET_SHIFT) as usize;
                *found = (self.buckets[bucket] as usize, self.buckets[bucket + 1] as usize);
            }
            for (found, &feature) in found.iter_mut().zip(features) {
                let row = (found.0..found.1).find(|&row| self.rows[row].0 == feature);
                *found = row.map_or((0, 0), |row| {
                    (self.rows[row].1 as usize, self.rows[row + 1].1 as usize)
                });
            }
            for &(start, end) in found.iter() {
                for &(class, weight) in &self.entries[start..end] {
                    scores[usize::from(class)] += i32::from(weight);
                }
            }
        }
    }
}

impl From<Columns> for Weights {
    fn from(columns: Columns) -> Self {
        let mut buckets = Vec::new();
        let mut rows = Vec::with_capacity(columns.steps.len() + 1);
        let (mut feature, mut start) = (0, 0);
        for (step, length) in columns.steps.into_iter().zip(columns.lengths) {
            feature += step;
            buckets.resize((feature >> BUCKET_SHIFT) as usize + 1, rows.len() as u32);
            rows.push((feature, start));
            start += u32::from(length);
        }
        buckets.resize((u32::MAX >> BUCKET_SHIFT) as usize + 2, rows.len() as u32);
        rows.push((u32::MAX, start));
        Self { buckets, rows, entries: columns.classes.into_iter().zip(columns.weights).collect() }
    }
}

impl From<Weights> for Columns {
    fn from(weights: Weights) -> Self {
        let mut columns = Columns::default();
        let mut previous = 0;
        for pair in weights.rows.windows(2) {
            columns.steps.push(pair[0].0 - previous);
            columns.lengths.push((pair[1].1 - pair[0].1) as u8);
            previous = pair[0].0;
        }
        (columns.classes, columns.weights) = weights.entries.into_iter().unzip();
        columns
    }
}
