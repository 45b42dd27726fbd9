//! Quick hashes that saved policies depend on. A library's could change between its releases.

/// How many sparse features the terms of a clause are hashed into.
pub(crate) const BUCKETS: usize = 1 << 14;

/// The finaliser of SplitMix64: every bit of the result depends on every bit of `value`.
pub(crate) fn mix(value: u64) -> u64 {
    let mut value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// A hash of a sequence of numbers.
pub(crate) fn combine(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, |hash, part| mix(hash ^ part))
}

pub(crate) fn of_bytes(bytes: impl AsRef<[u8]>) -> u64 {
    combine(bytes.as_ref().iter().map(|&byte| u64::from(byte)))
}

/// A number strictly between 0 and 1.
pub(crate) fn to_unit(hash: u64) -> f64 {
    ((hash >> 12) as f64 + 0.5) / (1u64 << 52) as f64
}
