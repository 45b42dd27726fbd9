//! Another model's view of a review, which a policy starts from.

/// Keeps a swayed weight within what single precision holds.
const MOST_MOVE: f32 = 40.0;

/// Another model's probability of each label, for each clause of a review.
#[derive(Clone, Debug, PartialEq)]
pub struct Guesses {
    /// Matched to a policy's labels by id. One that is not here has no chance.
    pub labels: Vec<String>,
    pub chances: Vec<Vec<f32>>,
    /// For each clause, how the other clauses' labels bear on its own. It may be empty.
    pub sways: Vec<Vec<Sway>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sway {
    pub from: usize,
    /// For each label of this clause, and then each of `from`: what that one's having it adds to
    /// this one's log-probability.
    pub shifts: Vec<f32>,
}

impl Guesses {
    /// Adds `share` of each chance to `scores`, which has one number a label for each clause in turn.
    pub(crate) fn add_to(&self, scores: &mut [f32], labels: &[String], share: f32) {
        for (own, id) in self.labels.iter().enumerate() {
            let Some(label) = labels.iter().position(|label| label == id) else { continue };
            for (scores, chances) in scores.chunks_mut(labels.len()).zip(&self.chances) {
                scores[label] += share * chances.get(own).filter(|c| c.is_finite()).unwrap_or(&0.0);
            }
        }
    }

    /// Writes how far a clause's chance of each of a policy's labels moves, once the labels that
    /// `known` gives for other clauses are taken in. `places` has each one's place among `labels`.
    pub(crate) fn write_swayed(
        &self,
        clause: usize,
        places: &[Option<usize>],
        known: impl Fn(usize) -> Option<usize>,
        changes: &mut [f32],
    ) {
        let (chances, mut moves) = (&self.chances[clause], None);
        for Sway { from, shifts } in self.sways.get(clause).into_iter().flatten() {
            let Some(label) = known(*from).and_then(|label| places[label]) else { continue };
            let moves = moves.get_or_insert_with(|| vec![0f32; chances.len()]);
            // The guesses already allow for the label that they expected there.
            for (moved, row) in moves.iter_mut().zip(shifts.chunks(chances.len())) {
                let expected = row.iter().zip(&self.chances[*from]).map(|(shift, p)| shift * p);
                *moved += row[label] - expected.sum::<f32>();
            }
        }
        let Some(moves) = moves else { return };
        let weight = |at: usize| chances[at] * moves[at].clamp(-MOST_MOVE, MOST_MOVE).exp();
        let sum: f32 = (0..chances.len()).map(weight).sum();
        for (change, place) in changes.iter_mut().zip(places) {
            *change = place.map_or(0.0, |place| weight(place) / sum - chances[place]);
        }
    }
}
