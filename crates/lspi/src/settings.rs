//! The choices that shape training.

use crate::Error;

/// The most that a window's size, K or J may be.
pub(crate) const LIMIT: usize = 100;

/// How a policy is trained. The defaults were chosen by cross-validation.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The size of the last round's window. It is centred on the clause, whose own place counts
    /// but is masked: 7 shows three clauses on each side.
    pub type_l: usize,
    /// How many earlier labels of the current round a state holds.
    pub type_c: usize,
    /// The paper's γ: how much the rewards of later clauses count.
    pub discount: f32,
    /// The paper's K: how many times each review is played in training.
    pub episodes: usize,
    /// The paper's J: the most scans that a review gets.
    pub max_scans: usize,
    /// The reward for a right label is its share of the clauses to the power of minus this:
    /// 0 aims at accuracy, and more favours rare labels.
    pub balance: f32,
    /// The share of people's labels that training replaces with random ones in the windows.
    pub noise: f32,
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            type_l: 7,
            type_c: 5,
            discount: 0.1,
            episodes: 6,
            max_scans: 10,
            balance: 0.3,
            noise: 0.05,
            seed: 0,
        }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let checks = [
            (self.type_l <= LIMIT, "type_l", "at most 100"),
            (self.type_c <= LIMIT, "type_c", "at most 100"),
            ((0.0..=1.0).contains(&self.discount), "discount", "from 0 to 1"),
            ((1..=LIMIT).contains(&self.episodes), "episodes", "from 1 to 100"),
            ((1..=LIMIT).contains(&self.max_scans), "max_scans", "from 1 to 100"),
            ((0.0..=1.0).contains(&self.balance), "balance", "from 0 to 1"),
            ((0.0..=1.0).contains(&self.noise), "noise", "from 0 to 1"),
        ];
        match checks.into_iter().find(|&(holds, ..)| !holds) {
            Some((_, name, range)) => Err(Error::Setting { name, range }),
            None => Ok(()),
        }
    }
}
