//! The log's entries. `docs/project-file.md` describes each kind.

use std::collections::BTreeSet;
use std::fmt;

use clausa_agreement::Method;
use clausa_corpus::{Annotation, AnnotationKind, Meta, Scheme, Span, digest};
use serde::{Deserialize, Serialize};

use crate::team::Terms;
use crate::{Answer, Assignment, Edit, GoldRuling, Guidelines, OperationKind, Stage, Windows};

/// One decision, as it is stored and as it travels between copies of a project.
///
/// The body stays the text that its author wrote, so that a kind or version that this release
/// does not know is kept and passed on whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub id: String,
    pub kind: String,
    pub version: u32,
    /// Greater than the clock of every event that the author's copy held.
    pub clock: i64,
    pub author: PersonId,
    pub device: String,
    /// Milliseconds since 1970. Nothing is ordered by it.
    pub time: i64,
    /// An [`Audience`], as text.
    pub audience: String,
    /// The key of the review that it is about.
    pub review: Option<String>,
    pub body: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PersonId(pub String);

impl PersonId {
    /// Derived from the name, so that two copies that each meet a person agree on who it is.
    /// Someone who is "ann" today and "Ann" tomorrow is one person. Someone who was renamed keeps
    /// their id, so look a name up with [`crate::Setup::id_of`].
    pub fn named(name: &str) -> Self {
        Self(digest(&["person", &name.trim().to_lowercase()]))
    }
}

/// Who makes a decision, and where.
#[derive(Clone, Debug)]
pub struct Actor {
    pub person: PersonId,
    pub device: String,
}

/// Whose eyes a read is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// Sees everything.
    Lead,
    /// Sees their own rounds and no one else's.
    Annotator(PersonId),
}

impl Viewer {
    /// `None` for the lead.
    pub fn person(&self) -> Option<&PersonId> {
        match self {
            Self::Lead => None,
            Self::Annotator(person) => Some(person),
        }
    }
}

/// Who may see an event, besides the lead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Audience {
    Everyone,
    /// Whoever works on the event's review.
    Review,
    Person(PersonId),
    Lead,
}

impl fmt::Display for Audience {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Everyone => out.write_str("everyone"),
            Self::Review => out.write_str("review"),
            Self::Person(person) => write!(out, "person:{}", person.0),
            Self::Lead => out.write_str("lead"),
        }
    }
}

/// Which round an event is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct RoundRef {
    pub person: PersonId,
    pub kind: AnnotationKind,
    pub number: u32,
}

impl RoundRef {
    /// The same in every copy, so that a round begun on two devices is still one round.
    pub fn id(&self, review: &str) -> String {
        digest(&["round", review, &self.person.0, self.kind.as_str(), &self.number.to_string()])
    }

    pub fn audience(&self) -> Audience {
        match self.kind {
            AnnotationKind::Annotation => Audience::Person(self.person.clone()),
            AnnotationKind::Gold | AnnotationKind::Prediction => Audience::Lead,
        }
    }
}

pub(crate) const BODY_VERSION: u32 = 1;

/// The kinds of event that this release understands.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    ProjectCreated {
        project: String,
    },
    LeadKeySet {
        key: String,
    },
    /// The last event of an operation.
    OperationDone {
        kind: OperationKind,
        description: String,
    },
    TakenBack {
        operation: String,
    },
    ReviewsErased {
        reviews: BTreeSet<String>,
        /// By [`clausa_corpus::text_hash`].
        texts: BTreeSet<u64>,
    },
    SchemeSet {
        scheme: Scheme,
        /// The scheme that the author saw, from which a replay tells what they changed.
        replaces: Option<Box<Scheme>>,
    },
    PersonAdded {
        person: PersonId,
        name: String,
    },
    PersonRenamed {
        person: PersonId,
        name: String,
    },
    PersonExcluded {
        person: PersonId,
        excluded: bool,
    },
    GuidelinesSet {
        guidelines: Guidelines,
    },
    StageSet {
        stage: Stage,
    },
    WindowsSet {
        windows: Windows,
    },
    ReviewExcluded {
        excluded: bool,
    },
    /// The person's assignment to the review is a hidden check.
    CheckSet {
        person: PersonId,
    },
    /// Replaces the person's assignment to the review.
    Assigned {
        assignment: Assignment,
    },
    FlagAnswered {
        round: RoundRef,
        answer: Answer,
    },
    /// From now on the review's gold follows its votes.
    GoldSettled {
        method: Method,
    },
    /// As [`Body::GoldSettled`], with what the votes made of the review at the time. It is no
    /// longer written.
    VotesCounted {
        annotation: Option<Annotation>,
        scheme_version: String,
    },
    ClauseRuled {
        clause: Span,
        /// `None` leaves the clause to the votes again.
        ruling: Option<GoldRuling>,
        /// The ids of the earlier rulings on it that the author's copy held.
        replaces: Vec<String>,
        scheme_version: String,
    },
    GoldExplained {
        text: String,
        replaces: Vec<String>,
    },
    ReviewAdded {
        id: String,
        text: String,
        meta: Meta,
        clauses: Vec<Span>,
    },
    /// The annotation carries its clauses, which tie its positions to spans.
    RoundImported {
        round: RoundRef,
        annotation: Annotation,
        scheme_version: String,
    },
    RoundEdited {
        round: RoundRef,
        edits: Vec<Edit>,
        active_ms: u32,
        /// The id of the event that set the scheme.
        scheme_version: String,
        #[serde(default)]
        terms: Terms,
        /// The conflicts that the author saw and decided, by the id of the event behind each.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        settles: Vec<String>,
    },
    Undone {
        action: String,
    },
    Redone {
        action: String,
    },
}

impl Body {
    /// The kind, and the JSON of the fields.
    pub fn encode(&self) -> Result<(String, String), serde_json::Error> {
        let tagged = serde_json::to_string(self)?;
        let inner = tagged.strip_prefix("{\"").and_then(|rest| rest.strip_suffix('}'));
        let (kind, fields) = inner
            .and_then(|inner| inner.split_once("\":"))
            .expect("serde writes one key a variant");
        let is_edit = matches!(self, Self::RoundEdited { .. });
        let fields =
            if is_edit { fields.replace(BULK, BULK_AS_WRITTEN) } else { fields.to_owned() };
        Ok((kind.to_owned(), fields))
    }
}

/// A colleague's older copy would ignore a whole event for one unknown value, but ignores only an
/// unknown field. Neither text can occur inside a JSON string, where quotes are escaped.
const BULK: &str = r#""via":"bulk""#;
const BULK_AS_WRITTEN: &str = r#""via":"accepted","bulk":true"#;

impl Event {
    /// `None` for an event that this release does not understand. It then has no effect.
    pub(crate) fn decode(&self) -> Option<Body> {
        let is_plain = self.kind.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        if self.version != BODY_VERSION || !is_plain {
            return None;
        }
        let mut tagged = format!("{{\"{}\":{}}}", self.kind, self.body);
        if self.kind == "round_edited" && tagged.contains(BULK_AS_WRITTEN) {
            tagged = tagged.replace(BULK_AS_WRITTEN, BULK);
        }
        serde_json::from_str(&tagged).ok()
    }
}

/// An id that no other copy will ever draw.
pub(crate) fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}
