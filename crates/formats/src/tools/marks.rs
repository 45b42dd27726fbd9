//! Another tool's spans and relations, as its reader found them.

use clausa_corpus::{Meta, Review, Status};
use serde::{Deserialize, Serialize};

use super::{
    envelope::{Envelope, Round},
    features::Values,
    units::Unit,
};
use crate::{
    Error,
    error::excerpt,
    limits,
    read::{
        held::Item,
        intake::{Among, Intake},
    },
};

/// One annotator's work on one text.
#[derive(Default, Serialize, Deserialize)]
pub struct Marks {
    pub spans: Vec<Mark>,
    pub relations: Vec<Relation>,
    /// Remarks, each with the key of its span.
    pub notes: Vec<(String, String)>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Mark {
    /// What relations call it.
    pub key: String,
    /// Starts and ends, in a unit yet to be found. Only brat has more than one piece.
    pub pieces: Vec<(usize, usize)>,
    pub label: Option<String>,
    /// In place of `label`, where the tool has several places for one.
    pub values: Values,
    /// What the file says the text there is.
    pub quote: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Relation {
    pub source: String,
    pub target: String,
    pub kind: Option<String>,
    /// In place of `kind`.
    pub values: Values,
}

#[derive(Serialize, Deserialize)]
pub struct Layer {
    pub marks: Marks,
    pub round: Round,
    /// Whether `round` came from an envelope, so that it stands even with no marks.
    pub carried: bool,
    /// When it was made, as text that sorts. Empty where only the order of the records tells.
    pub time: String,
    /// It adds to its annotator's other parts, and does not replace them.
    pub is_part: bool,
}

/// A text with what one record or file says about it.
pub struct Document {
    pub id: String,
    pub text: String,
    pub meta: Meta,
    pub envelope: Option<Envelope>,
    pub layers: Vec<Layer>,
    /// What the offsets may count, likeliest first.
    pub units: &'static [Unit],
}

/// A document's layers, while they wait for the end of the input.
#[derive(Serialize, Deserialize)]
pub struct Marked {
    pub layers: Vec<Layer>,
    pub units: Vec<Unit>,
    /// See [`Envelope::renamed`].
    pub renamed: Vec<(String, String)>,
}

impl Mark {
    pub fn new(
        key: String,
        start: Option<usize>,
        end: Option<usize>,
        label: Option<String>,
    ) -> Self {
        Self { key, pieces: Vec::from_iter(start.zip(end)), label, ..Self::default() }
    }

    /// How a person would find it.
    pub fn description(&self) -> String {
        match (&self.quote, self.pieces.first()) {
            (Some(quote), _) => format!("{:?}", excerpt(quote)),
            (None, Some((start, end))) => format!("{start}–{end}"),
            (None, None) => "a span with no offsets".to_owned(),
        }
    }
}

impl Relation {
    pub fn new(source: String, target: String, kind: Option<String>) -> Self {
        Self { source, target, kind, values: Values::default() }
    }
}

impl Layer {
    pub fn new(marks: Marks, carried: Option<Round>, otherwise: impl FnOnce() -> Round) -> Self {
        let (is_carried, round) = (carried.is_some(), carried.unwrap_or_else(otherwise));
        Self { marks, round, carried: is_carried, time: String::new(), is_part: false }
    }

    fn is_empty(&self) -> bool {
        !self.carried && self.marks.spans.is_empty() && self.marks.relations.is_empty()
    }
}

impl Marked {
    /// About how many bytes of memory it takes.
    pub fn weight(&self) -> usize {
        let values = |all: &Values| all.values.iter().map(|(_, v)| 150 + v.len()).sum::<usize>();
        let layer = |Layer { marks, round, .. }: &Layer| {
            let quoted = |mark: &Mark| mark.quote.as_ref().map_or(0, String::len) + mark.key.len();
            let spans = marks.spans.iter().map(|mark| 300 + quoted(mark) + values(&mark.values));
            let links = marks.relations.iter().map(|relation| 250 + values(&relation.values));
            let notes = marks.notes.iter().map(|(_, text)| 100 + text.len());
            let provenance = round.provenance.as_ref().map_or(0, |(_, all)| all.len() * 200);
            400 + provenance + spans.chain(links).chain(notes).sum::<usize>()
        };
        self.layers.iter().map(layer).sum()
    }
}

impl Document {
    pub fn new(units: &'static [Unit]) -> Self {
        let (id, text, meta, envelope, layers) = Default::default();
        Self { id, text, meta, envelope, layers, units }
    }

    /// A text that comes again is the same review, unless the tool has it as another `task`, or
    /// it is only a list of texts.
    pub fn among<'a>(&self, scope: &'a str, task: &'a str) -> Among<'a> {
        let is_listed = task.is_empty() && self.layers.iter().all(Layer::is_empty);
        if is_listed { Among::File(scope) } else { Among::Tasks { scope, task } }
    }

    pub fn check_limits(&self, place: &str, intake: &Intake) -> Result<(), Error> {
        let counts = self.layers.iter().map(|l| l.marks.spans.len().max(l.marks.relations.len()));
        let most = limits::MARKS;
        if counts.chain([self.layers.len()]).any(|count| count > most) {
            let cause = format!(
                "it is over the limit of {most} spans, links or annotations; divide the text"
            );
            return Err(Error::limit(intake.in_file(place), cause));
        }
        Ok(())
    }

    pub fn submit(self, place: &str, among: Among, intake: &mut Intake) -> Result<(), Error> {
        self.check_limits(place, intake)?;
        let Self { id, text, meta, envelope, mut layers, units } = self;
        let mut review = Review { id, text, meta, ..Review::default() };
        let mut renamed = Vec::new();
        match envelope {
            Some(envelope) if envelope.fits(&review.text) => {
                (review.id, review.meta, review.clauses) =
                    (envelope.id, envelope.meta, envelope.clauses);
                renamed = envelope.renamed;
            }
            Some(envelope) => {
                intake
                    .problem("the text was changed after its export, so it is a new review", place);
                (review.id, review.meta, renamed) =
                    (String::new(), envelope.meta, envelope.renamed);
                for Layer { round, .. } in &mut layers {
                    *round =
                        Round { round: round.round, ..Round::by(&round.annotator, round.kind) };
                }
            }
            None => {}
        }
        for layer in layers.extract_if(.., |layer| layer.is_empty()) {
            if layer.round.status == Some(Status::Finished) {
                intake.problem("an annotation marks no span, and was left out", place);
            }
        }
        for Layer { marks, .. } in &layers {
            marks.spans.iter().for_each(|mark| intake.features.see(&mark.values, false));
            marks.relations.iter().for_each(|link| intake.features.see(&link.values, true));
        }
        let marked =
            (!layers.is_empty()).then(|| Marked { layers, units: units.to_vec(), renamed });
        intake.take(Item { review, marked, ..Item::default() }, place, among)
    }
}
