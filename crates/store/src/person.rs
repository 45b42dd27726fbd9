//! Who makes a decision, and who may see it.

use std::fmt;

use clausa_corpus::digest;
use serde::{Deserialize, Serialize};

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

/// Whom a read is for.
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
