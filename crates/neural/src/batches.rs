//! Groups sequences of like length, so that little is padding.

/// The positions of `lengths`, shortest first, in batches of at most `cap` tokens once padded.
/// A sequence longer than `cap` is a batch alone.
pub(crate) fn by_length(lengths: impl Iterator<Item = usize>, cap: usize) -> Vec<Vec<usize>> {
    let mut sorted: Vec<(usize, usize)> = lengths.zip(0..).collect();
    sorted.sort_unstable();
    let mut batches: Vec<Vec<usize>> = Vec::new();
    for (length, index) in sorted {
        match batches.last_mut() {
            Some(batch) if (batch.len() + 1) * length <= cap => batch.push(index),
            _ => batches.push(vec![index]),
        }
    }
    batches
}
