//! What the models see of a word's spelling.

use crate::weights::{hash, mix};

/// Hashes of a word's spelling. The default stands for a position outside the sentence.
#[derive(Clone, Copy, Default)]
pub struct Form {
    /// The normal spelling: see [`normalise`].
    pub word: u64,
    /// Capitals, small letters, digits and marks, with repeats dropped: `Xx-d`.
    pub shape: u64,
    pub prefixes: [u64; 3],
    pub suffixes: [u64; 5],
}

impl Form {
    pub fn new(written: &str) -> Self {
        Self::read_as(written, &normalise(written))
    }

    pub fn read_as(written: &str, normal: &str) -> Self {
        let letters = || normal.chars().map(|c| if c.is_ascii_digit() { '0' } else { c });
        let (mut shape, mut previous) = (1, ' ');
        for character in written.chars().map(plain) {
            let class = match character {
                c if c.is_uppercase() => 'X',
                c if c.is_alphabetic() => 'x',
                c if c.is_numeric() => 'd',
                c if c.is_ascii() => c,
                _ => '*',
            };
            if class != previous {
                shape = mix(shape, class.into());
            }
            previous = class;
        }
        Self {
            word: hash(letters()),
            shape,
            prefixes: std::array::from_fn(|length| hash(letters().take(length + 1))),
            suffixes: std::array::from_fn(|length| hash(letters().rev().take(length + 1))),
        }
    }
}

/// Lower case, with typographic marks replaced by those that the treebank mostly has.
pub fn normalise(written: &str) -> String {
    match written {
        "…" => "...".to_owned(),
        _ => written.chars().map(plain).flat_map(char::to_lowercase).collect(),
    }
}

fn plain(character: char) -> char {
    match character {
        '’' | '‘' | '`' | '´' => '\'',
        '“' | '”' | '„' | '«' | '»' => '"',
        '–' | '—' | '‐' | '‑' => '-',
        '£' | '€' | '¥' | '₹' => '$',
        '。' | '।' | '۔' => '.',
        '！' => '!',
        '？' | '؟' => '?',
        '，' | '、' | '،' => ',',
        '；' => ';',
        '（' => '(',
        '）' => ')',
        other => other,
    }
}

/// The item `offset` places from `index`, or the default outside the slice.
pub fn near<T: Copy + Default>(items: &[T], index: usize, offset: isize) -> T {
    index.checked_add_signed(offset).and_then(|at| items.get(at)).copied().unwrap_or_default()
}
