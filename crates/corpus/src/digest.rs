//! Hashes that are the same on every machine and in every release.

use sha2::{Digest, Sha256};

/// An id of 24 hex digits for a sequence of strings.
pub fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        // The length keeps ("ab", "c") apart from ("a", "bc").
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex(&hasher.finalize())
}

/// An id of 24 hex digits for some bytes.
pub fn digest_bytes(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

fn hex(hash: &[u8]) -> String {
    hash[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Assigns a text to a fold, so that identical texts always fall on one side of a split.
pub fn text_hash(text: &str) -> u64 {
    Sha256::digest(text.trim())[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}
