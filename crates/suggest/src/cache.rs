//! Looks a batch up in a cache, so that a network runs once on all that is missing.

use std::hash::Hash;

use clausa_corpus::Error;
use quick_cache::sync::Cache;

/// A value for each key. `compute` is given the positions of the keys that have none yet.
pub fn get_or_compute<K: Hash + Eq + Copy>(
    cache: &Cache<K, Vec<f32>>,
    keys: &[K],
    compute: impl FnOnce(&[usize]) -> Result<Vec<Vec<f32>>, Error>,
) -> Result<Vec<Vec<f32>>, Error> {
    let mut values: Vec<_> = keys.iter().map(|key| cache.get(key)).collect();
    let missing: Vec<_> = (0..keys.len()).filter(|&at| values[at].is_none()).collect();
    if !missing.is_empty() {
        for (value, at) in compute(&missing)?.into_iter().zip(missing) {
            cache.insert(keys[at], value.clone());
            values[at] = Some(value);
        }
    }
    Ok(values.into_iter().flatten().collect())
}
