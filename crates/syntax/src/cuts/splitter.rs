//! Cuts a text by the trained model, and learns how a project departs from it.

use std::io;

use clausa_corpus::{Error, Job, Span};
use serde::{Deserialize, Serialize};

use super::linear::{Case, Linear};
use super::reading::Reading;
use crate::model::Model;
use crate::network::{Network, sigmoid};
use crate::weights::{pack, unpack};

/// How much of a project's text is learned, in bytes, which bounds the time.
const MOST_LEARNED: usize = 250_000;
const EPOCHS: u64 = 4;
const RATE: f32 = 0.03;
/// With so many places, about ten reviews' worth, the rate is half of that. So a few change little.
const FEW_PLACES: f32 = 1000.0;
/// Cuts that agree with the model's at a lower F1 than this are in another style. People who follow
/// the guide reach about .93, earlier splitters .89, and whole sentences .75.
const SAME_STYLE: f32 = 0.83;

/// The two err in different places, and each has half the say.
#[derive(Serialize, Deserialize)]
pub struct CutModel {
    pub(crate) network: Network,
    pub(crate) linear: Linear,
}

impl CutModel {
    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        unpack(bytes)
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        pack(self)
    }

    /// Gives `take` each place that no rule decides, with its cues and the log-odds of a cut.
    fn score(&self, reading: &Reading, mut take: impl FnMut(usize, Vec<u32>, f32)) {
        for (places, passage) in reading.passages(&reading.open_places()) {
            for (&place, score) in places.iter().zip(self.network.scores(&passage)) {
                let cues = reading.cues(place);
                let mean = (score + self.linear.score(&cues)) / 2.0;
                take(place, cues, mean);
            }
        }
    }
}

/// A place where a clause could start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// The code point at which that clause would start.
    pub at: usize,
    /// Over a half where the text is cut. It is 0 or 1 where a rule decides.
    pub probability: f32,
}

/// A text with the clauses that a person finished it with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub text: String,
    pub clauses: Vec<Span>,
    /// Whether they changed any of the cuts that they were given.
    pub is_mended: bool,
}

pub struct Splitter<'a> {
    parser: &'a Model,
    model: &'a CutModel,
    /// What a project's examples add to the model's scores.
    learned: Linear,
    examples: usize,
}

impl<'a> Splitter<'a> {
    #[doc(hidden)]
    pub fn new(parser: &'a Model, model: &'a CutModel) -> Self {
        Self { parser, model, learned: Linear::default(), examples: 0 }
    }

    /// A splitter that cuts more as the examples do. Of many, it takes the first, mended ones
    /// before the others.
    pub fn taught(self, examples: &[Example], job: &Job) -> Result<Self, Error> {
        let mut room = MOST_LEARNED;
        let (mut cases, mended) =
            self.cases(examples.iter().filter(|e| e.is_mended), &mut room, job)?;
        let (mut left, unchanged) =
            self.cases(examples.iter().filter(|e| !e.is_mended), &mut room, job)?;
        // Cuts that nobody changed may hold an earlier splitter's mistakes, which were merely put
        // up with. Short of another style, they only confirm the model, against odd mends.
        if !is_another_style(&left) {
            if mended == 0 {
                return Ok(self);
            }
            left.retain(|case| case.is_cut == (case.prior > 0.0));
        }
        cases.append(&mut left);
        let rate = RATE * cases.len() as f32 / (cases.len() as f32 + FEW_PLACES);
        Ok(Self {
            learned: Linear::learn(&cases, EPOCHS, rate),
            examples: mended + unchanged,
            ..self
        })
    }

    /// The places of the examples that there is room for, and how many examples had any.
    fn cases<'e>(
        &self,
        examples: impl Iterator<Item = &'e Example>,
        room: &mut usize,
        job: &Job,
    ) -> Result<(Vec<Case>, usize), Error> {
        let (mut cases, mut count) = (Vec::new(), 0);
        for Example { text, clauses, .. } in examples {
            let Some(left) = room.checked_sub(text.len()) else { continue };
            job.report("Learning the project's cuts", None)?;
            let (reading, before) = (Reading::new(self.parser, text), cases.len());
            self.model.score(&reading, |place, cues, prior| {
                cases.extend(reading.is_cut(place, clauses).map(|is_cut| Case {
                    cues,
                    prior,
                    is_cut,
                }));
            });
            (*room, count) = (left, count + usize::from(cases.len() > before));
        }
        Ok((cases, count))
    }

    /// How many examples it learned from.
    pub fn examples(&self) -> usize {
        self.examples
    }

    /// A review's clauses: in order, trimmed and never empty. Only white space lies between them.
    pub fn split(&self, text: &str) -> Vec<Span> {
        let reading = Reading::new(self.parser, text);
        let cuts = self.cuts(&reading);
        reading.clauses((0..cuts.len()).filter(|&at| cuts[at].probability > 0.5))
    }

    /// Every place where a clause other than the first could start, in order.
    pub fn cut_probabilities(&self, text: &str) -> Vec<Cut> {
        self.cuts(&Reading::new(self.parser, text))
    }

    fn cuts(&self, reading: &Reading) -> Vec<Cut> {
        let ruled = |at| Cut {
            at: reading.start(at),
            probability: reading.places[at].ruled.map_or(0.0, f32::from),
        };
        let mut cuts: Vec<_> = (0..reading.places.len()).map(ruled).collect();
        self.model.score(reading, |place, cues, score| {
            cuts[place].probability = sigmoid(score + self.learned.score(&cues));
        });
        cuts
    }
}

fn is_another_style(cases: &[Case]) -> bool {
    let count = |test: fn(&Case) -> bool| cases.iter().filter(|case| test(case)).count() as f32;
    let shared = count(|case| case.is_cut && case.prior > 0.0);
    2.0 * shared < SAME_STYLE * (count(|case| case.is_cut) + count(|case| case.prior > 0.0))
}
