//! What another tool's format has no place for, carried along so that an export comes back whole.
//!
//! Labels and links are never in here. They are read from the tool's own fields, so that whatever
//! someone changed in that tool is what comes back.

use clausa_corpus::{
    Annotation, AnnotationKind, Conditions, Meta, Note, Provenance, Review, Span, Status, digest,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The key under which a record carries its envelope.
pub const KEY: &str = "clausa";

/// The file in which a folder carries its envelopes, one a line.
pub const MANIFEST: &str = "clausa-manifest.jsonl";

/// Stands in for the label of a clause that has a link but no label, where a tool demands one.
pub const UNLABELLED: &str = "Unlabelled-clause";

#[derive(Clone, Serialize, Deserialize)]
pub struct Envelope {
    pub id: String,
    /// In a folder, the name of the review's files.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    text_digest: String,
    pub meta: Meta,
    pub clauses: Vec<Span>,
    pub rounds: Vec<Round>,
    /// Names that the tool forbids, as written and as they really are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub renamed: Vec<(String, String)>,
}

/// An annotation without its labels and links.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    pub annotator: String,
    pub round: u32,
    pub kind: AnnotationKind,
    /// In a folder, the subfolder that has this round's file.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub folder: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clauses: Option<Vec<Span>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub override_reason: Option<String>,
    #[serde(skip_serializing_if = "Conditions::is_empty")]
    pub conditions: Conditions,
    /// Holds only while the labels are those that this digest was made of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<(String, Vec<Option<Provenance>>)>,
}

impl Envelope {
    pub fn of(review: &Review, annotations: &[Annotation]) -> Self {
        Self {
            id: review.id.clone(),
            file: String::new(),
            text_digest: digest(&[&review.text]),
            meta: review.meta.clone(),
            clauses: review.clauses.clone(),
            rounds: annotations.iter().map(Round::of).collect(),
            renamed: Vec::new(),
        }
    }

    /// Takes the envelope out of a record's fields, if it has a sound one.
    pub fn take(fields: &mut Meta) -> Option<Self> {
        let envelope = Self::deserialize(fields.get(KEY)?).ok()?;
        fields.shift_remove(KEY);
        Some(envelope)
    }

    pub fn fits(&self, text: &str) -> bool {
        self.text_digest == digest(&[text])
    }

    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl Round {
    /// A first round, for a file that says no more than whose it is.
    pub fn by(annotator: &str, kind: AnnotationKind) -> Self {
        Self { annotator: annotator.to_owned(), round: 1, kind, ..Self::default() }
    }

    fn of(annotation: &Annotation) -> Self {
        let provenance = Some(&annotation.provenance).filter(|entries| !entries.is_empty());
        Self {
            annotator: annotation.annotator.clone(),
            round: annotation.round,
            kind: annotation.kind,
            folder: String::new(),
            status: annotation.status,
            clauses: annotation.clauses.clone(),
            notes: annotation.notes.clone(),
            override_reason: annotation.override_reason.clone(),
            conditions: annotation.conditions.clone(),
            provenance: provenance.map(|all| (labels_digest(&annotation.labels), all.clone())),
        }
    }
}

pub fn labels_digest(labels: &[Option<String>]) -> String {
    digest(&labels.iter().map(|label| label.as_deref().unwrap_or_default()).collect::<Vec<_>>())
}

/// The clauses that go out as a tool's spans, with their numbers: those labelled or linked.
pub fn spans_of<'a>(
    annotation: &'a Annotation,
    review: &'a Review,
) -> impl Iterator<Item = (usize, Span, Option<&'a str>)> {
    let argument = annotation.argument(&review.clauses);
    let mut linked = vec![false; argument.clauses.len()];
    for link in argument.links {
        (linked[link.source], linked[link.target]) = (true, true);
    }
    let all = argument.clauses.iter().enumerate();
    let all = all.map(move |(index, &span)| (index, span, argument.label(index)));
    all.filter(move |(index, _, label)| label.is_some() || linked[*index])
}
