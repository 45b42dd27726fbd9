//! A bounded cache of what the neural models have already worked out.

use std::collections::HashMap;
use std::hash::Hash;

use parking_lot::Mutex;

/// Keeps two generations, and forgets the older when the newer fills up.
pub(crate) struct Memo<K, V> {
    generation_size: usize,
    generations: Mutex<[HashMap<K, V>; 2]>,
}

impl<K: Hash + Eq + Clone, V: Clone> Memo<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { generation_size: capacity / 2, generations: Mutex::default() }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let [newer, older] = &*self.generations.lock();
        newer.get(key).or_else(|| older.get(key)).cloned()
    }

    /// A value for each key. `compute` is given the positions of the keys that have none yet,
    /// and runs with no lock held.
    pub fn get_or_compute<E>(
        &self,
        keys: &[K],
        compute: impl FnOnce(&[usize]) -> Result<Vec<V>, E>,
    ) -> Result<Vec<V>, E> {
        let mut values: Vec<_> = keys.iter().map(|key| self.get(key)).collect();
        let missing: Vec<_> = (0..keys.len()).filter(|&index| values[index].is_none()).collect();
        if !missing.is_empty() {
            let computed = compute(&missing)?;
            let [newer, older] = &mut *self.generations.lock();
            if newer.len() >= self.generation_size {
                *older = std::mem::take(newer);
            }
            for (index, value) in missing.into_iter().zip(computed) {
                newer.insert(keys[index].clone(), value.clone());
                values[index] = Some(value);
            }
        }
        Ok(values.into_iter().flatten().collect())
    }
}
