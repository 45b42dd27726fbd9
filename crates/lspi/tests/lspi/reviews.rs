//! Invented reviews, put together from stock clauses and read by the real parser.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use clausa_corpus::Span;
use clausa_lspi::{Error, Example, FeatureInput, Features, Policy, Settings, Suggestion};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const BACKGROUND: usize = 0;
pub const CLAIM: usize = 1;
pub const PREMISE: usize = 2;
pub const RECOMMENDATION: usize = 3;

pub fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

pub fn ids() -> Vec<String> {
    names(&["background", "claim", "premise", "recommendation"])
}

#[derive(Clone)]
pub struct Review {
    pub features: Features,
    pub labels: Vec<Option<usize>>,
}

impl Review {
    pub fn new(clauses: &[(impl AsRef<str>, usize)], states: Option<&[Vec<f32>]>) -> Self {
        let (mut text, mut spans, mut parses) = (String::new(), Vec::new(), Vec::new());
        for (clause, _) in clauses {
            let start = text.chars().count();
            spans.push(Span::new(start, start + clause.as_ref().chars().count()));
            parses.push(clausa_syntax::parse(clause.as_ref()));
            text = text + clause.as_ref() + " ";
        }
        let features =
            Features::new(&FeatureInput { text: &text, clauses: &spans, parses: &parses, states });
        Self { features, labels: clauses.iter().map(|&(_, label)| Some(label)).collect() }
    }

    pub fn example(&self) -> Example<'_> {
        Example { features: &self.features, labels: self.labels.clone() }
    }

    pub fn unaided(&self, policy: &Policy) -> Vec<Suggestion> {
        policy.prepare(&self.features).unwrap().suggest(&[], None)
    }
}

/// Reviews in which each clause's words tell its label.
pub fn plain(seeds: std::ops::Range<u64>) -> Vec<Review> {
    let review = |seed| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let clause = |_| {
            let label = random.random_range(0..4);
            let number = random.random_range(2..40);
            let mut pick = |words: &[&'static str]| *words.choose(&mut random).unwrap();
            let place = pick(&["lobby", "garden", "sauna", "terrace", "library"]);
            let text = match label {
                BACKGROUND => format!("We arrived by {} on day {number}.", pick(&["ferry", "bus"])),
                CLAIM => format!("The {place} is {}.", pick(&["lovely", "dreadful", "superb"])),
                PREMISE => {
                    format!("There were {number} {} in the {place}.", pick(&["lamps", "ferns"]))
                }
                _ => format!("You should {} this hotel!", pick(&["book", "avoid", "try"])),
            };
            (text, label)
        };
        Review::new(&(0..8).map(clause).collect::<Vec<_>>(), None)
    };
    seeds.map(review).collect()
}

/// Reviews whose words tell nothing, and whose labels come from `label(review, clause)`.
pub fn opaque(seeds: std::ops::Range<u64>, label: impl Fn(u64, usize) -> usize) -> Vec<Review> {
    let review = |seed| {
        let clause = |clause| (format!("Room {seed} has a door."), label(seed, clause));
        Review::new(&(0..8).map(clause).collect::<Vec<_>>(), None)
    };
    seeds.map(review).collect()
}

pub fn try_train(
    ids: &[String],
    reviews: &[Review],
    prior: Option<&Policy>,
    settings: &Settings,
) -> Result<Policy, Error> {
    let examples: Vec<Example> = reviews.iter().map(Review::example).collect();
    Policy::train(ids, &examples, prior, settings, &mut |_| ControlFlow::Continue(()))
}

pub fn train(reviews: &[Review], prior: Option<&Policy>) -> Policy {
    try_train(&ids(), reviews, prior, &Settings::default()).unwrap()
}

/// Trained on `plain(0..30)`.
pub static TRAINED: LazyLock<Policy> = LazyLock::new(|| train(&plain(0..30), None));

pub fn labels(suggestions: &[Suggestion]) -> Vec<Option<usize>> {
    suggestions.iter().map(|suggestion| Some(suggestion.label)).collect()
}

pub fn accuracy(reviews: &[Review], suggest: impl Fn(&Review) -> Vec<Suggestion>) -> f32 {
    let pairs = reviews.iter().flat_map(|r| labels(&suggest(r)).into_iter().zip(&r.labels));
    let right: Vec<f32> = pairs.map(|(said, &right)| f32::from(said == right)).collect();
    right.iter().sum::<f32>() / right.len() as f32
}
