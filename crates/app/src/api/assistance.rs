//! What the window is told about the models: their reasons, their doubts and their record.

use clausa_corpus::{Shown, Span};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How far a suggested label can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Sureness {
    /// Wrong about as often as right.
    Unsure,
    Likely,
    /// Sure enough to be taken in bulk.
    Confident,
}

/// Why one clause has its suggestions.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Why {
    pub label: String,
    /// The label that it is weighed against: the runner-up.
    pub rival: String,
    pub reasons: Reasons,
    /// The annotator's own labelled clauses in other reviews, the most alike first.
    pub similar: Vec<Similar>,
    /// For the clause's link, else its likeliest one. Null without DPGNN.
    pub alignment: Option<Alignment>,
}

/// The parts of Q(label) - Q(rival), which they add up to. A negative one speaks for the rival.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Reasons {
    pub words: f32,
    /// The clause's place and shape, and what the clauses around it seem to be.
    pub position: f32,
    /// Null in a first round.
    pub last_round: Option<f32>,
    /// The labels entered in this round.
    pub this_round: f32,
}

/// A clause that the annotator has labelled.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Similar {
    pub review: String,
    pub number: usize,
    pub text: String,
    pub label: String,
    /// From 0 to 1.
    pub likeness: f32,
}

/// How DPGNN matched the words of a link's two clauses.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Alignment {
    pub target: Span,
    pub source_words: Vec<String>,
    pub target_words: Vec<String>,
    /// A row for each source word, with its attention to each target word. A row sums to 1.
    pub weights: Vec<Vec<f32>>,
}

/// One of the annotator's own labels that is worth a second look.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SecondLook {
    pub review: String,
    pub number: usize,
    /// In the cuts of the annotator's last round.
    pub clause: Span,
    pub text: String,
    pub given: String,
    /// What the model says, seeing the labels around but not this one. Null where it agrees.
    pub suggested: Option<String>,
    /// The same, as an edit hands it back.
    pub shown: Option<Shown>,
    /// A nearly identical clause that the annotator labelled otherwise.
    pub twin: Option<Similar>,
}

/// Which review follows the one that is finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Listed,
    /// The models' least sure and least familiar first, with a random share kept apart.
    Informative,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Device {
    /// A GPU where one works, else the CPU.
    #[default]
    Auto,
    Cpu,
    Cuda,
    Metal,
}

impl Device {
    /// What to tell someone who chose this, and got the device of that name.
    pub fn shortfall(self, in_use: &str) -> Option<String> {
        let name = match self {
            Self::Auto | Self::Cpu => return None,
            Self::Cuda => "cuda",
            Self::Metal => "metal",
        };
        (name != in_use).then(|| format!("no {name} GPU can be used, so the models run on the CPU; it takes one that works, and a build of Clausa with the `{name}` feature"))
    }
}

/// What can be chosen about the models. It comes at once.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ModelChoices {
    /// The name of the encoder in use.
    pub encoder: String,
    /// Those that have starter models.
    pub encoders: Vec<EncoderOffer>,
    pub device: Device,
    /// Those that this build can use.
    pub devices: Vec<Device>,
    pub order: Order,
    pub type_l: usize,
    pub type_c: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct EncoderOffer {
    pub name: String,
    pub title: String,
    /// Whom it suits, in a sentence.
    pub summary: String,
    pub download_megabytes: u32,
}

/// How the models do. In a packet it rests on its annotator's own work.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ModelReport {
    /// The scores are on these. With none, `curve` and `by_label` are empty.
    pub held_out_reviews: usize,
    /// The label model after more and more of the other reviews; 0 is the starter.
    pub curve: Vec<CurvePoint>,
    /// For the model of the curve's last point.
    pub by_label: Vec<LabelScore>,
    pub acceptance: Acceptance,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct CurvePoint {
    pub reviews: usize,
    pub accuracy: f64,
    pub macro_f1: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LabelScore {
    pub label: String,
    pub clauses: usize,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
}

/// Counts of the labels in finished rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Acceptance {
    /// Given with a suggestion on screen.
    pub shown: usize,
    /// Of those, the same as the suggestion.
    pub agreed: usize,
    /// Of those, taken in bulk.
    pub in_bulk: usize,
}
