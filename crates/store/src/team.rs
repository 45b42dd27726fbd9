//! How a team's work is set up: people, guidelines, stages and assignments.

use std::collections::BTreeSet;

use clausa_corpus::{Conditions, Link, Note, Scheme, Span};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, PersonId, Project, derive, read};

/// Everything about a project that is not about one review.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The same in every copy and packet of the project.
    pub project: String,
    pub scheme: Scheme,
    pub(crate) scheme_version: String,
    /// By name.
    pub people: Vec<Person>,
    /// The oldest first.
    pub guidelines: Vec<GuidelinesVersion>,
    /// The oldest first.
    pub stages: Vec<Stage>,
    /// `None` in a lead's file.
    pub packet_owner: Option<PersonId>,
    /// The imports that are saved in part, which no reader may see.
    pub(crate) unfinished: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Person {
    pub id: PersonId,
    pub name: String,
    /// The lead has set their work aside.
    pub excluded: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Guidelines {
    /// Plain text.
    pub text: String,
    pub examples: Vec<GuidelineExample>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct GuidelineExample {
    pub text: String,
    pub label: String,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct GuidelinesVersion {
    pub id: String,
    /// From 1.
    pub number: u32,
    pub guidelines: Guidelines,
}

/// A phase of the team's work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Stage {
    /// Empty asks for a new stage.
    pub id: String,
    pub name: String,
    /// The id of a version; `None` follows the newest.
    pub guidelines: Option<String>,
    /// Annotators can't split or merge clauses.
    pub cuts_locked: bool,
}

/// What is asked of one person on one review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assignment {
    pub person: PersonId,
    /// False once it has been withdrawn. The person's work on it is kept.
    pub active: bool,
    /// A stage's id.
    pub stage: Option<String>,
    /// To be shown with no suggestions.
    pub blind: bool,
    /// The round that is wanted: more than 1 once the review has been returned.
    pub round: u32,
    /// Why it was returned.
    pub comment: String,
    pub practice: Option<Practice>,
}

/// The gold answer to a practice review. Its notes explain it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Practice {
    pub clauses: Vec<Span>,
    pub labels: Vec<Option<String>>,
    pub links: Vec<Link>,
    pub notes: Vec<Note>,
}

/// The lead's answer to a flag.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Answer {
    /// `None` for a flag on the whole review.
    pub clause: Option<Span>,
    /// The flag's note when it was answered. A changed note is a new question.
    pub question: String,
    pub text: String,
}

/// The terms under which an edit was made, by id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Terms {
    pub stage: Option<String>,
    pub guidelines: Option<String>,
    pub blind: bool,
    pub practice: bool,
}

impl Project {
    pub fn setup(&self) -> Result<Setup, Error> {
        Setup::read(&*self.connection.unchecked_transaction()?)
    }
}

impl Setup {
    pub(crate) fn read(connection: &Connection) -> Result<Self, Error> {
        let (scheme, scheme_version) = read::scheme(connection)?;
        let list = |name| {
            Ok::<_, Error>(derive::setting(connection, name)?.unwrap_or_else(|| "[]".into()))
        };
        let mut people = connection.prepare_cached(
            "SELECT id, name, excluded FROM people
             WHERE NOT taken_back OR id IN packet
                OR EXISTS (SELECT 1 FROM assignments WHERE person = people.id)
                OR EXISTS (SELECT 1 FROM rounds
                           WHERE person = people.id AND is_last AND kind = 'annotation')
             ORDER BY name",
        )?;
        let mut unfinished =
            connection.prepare_cached("SELECT operation FROM unfinished_import")?;
        let people = people.query_map([], |row| {
            Ok(Person { id: PersonId(row.get(0)?), name: row.get(1)?, excluded: row.get(2)? })
        })?;
        let mut owner = connection.prepare_cached("SELECT owner FROM packet")?;
        Ok(Self {
            project: derive::setting(connection, "id")?.unwrap_or_default(),
            scheme,
            scheme_version,
            people: people.collect::<Result<_, _>>()?,
            guidelines: serde_json::from_str(&list("guidelines")?)?,
            stages: serde_json::from_str(&list("stages")?)?,
            packet_owner: owner.query_row([], |row| row.get(0)).optional()?.map(PersonId),
            unfinished: unfinished.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?,
        })
    }

    pub fn person(&self, id: &PersonId) -> Option<&Person> {
        self.people.iter().find(|person| person.id == *id)
    }

    /// In any case. Someone who was renamed is also found by the name that they first had, which
    /// files and packets that are out still use.
    pub fn person_named(&self, name: &str) -> Option<&Person> {
        let lower = name.trim().to_lowercase();
        let renamed = || self.people.iter().find(|person| person.name.to_lowercase() == lower);
        let first_named = self.person(&PersonId::named(name));
        first_named
            .filter(|person| person.name.to_lowercase() == lower)
            .or_else(renamed)
            .or(first_named)
    }

    /// The id of the person with this name, or the one that a newcomer would get.
    pub fn id_of(&self, name: &str) -> PersonId {
        self.person_named(name).map_or_else(|| PersonId::named(name), |person| person.id.clone())
    }

    pub fn stage_of(&self, assignment: Option<&Assignment>) -> Option<&Stage> {
        self.stage(assignment?.stage.as_ref()?)
    }

    /// The version that the assignment's stage names, else the newest.
    pub fn guidelines_for(&self, assignment: Option<&Assignment>) -> Option<&GuidelinesVersion> {
        let pinned =
            self.stage_of(assignment).and_then(|stage| self.version(stage.guidelines.as_ref()?));
        pinned.or(self.guidelines.last())
    }

    pub fn locks_cuts(&self, assignment: Option<&Assignment>) -> bool {
        self.stage_of(assignment).is_some_and(|stage| stage.cuts_locked)
    }

    /// Fails in a packet. `what` completes "… in the lead's file".
    pub fn require_lead(&self, what: &'static str) -> Result<(), Error> {
        if self.packet_owner.is_some() { Err(Error::InPacket(what)) } else { Ok(()) }
    }

    pub(crate) fn terms(&self, assignment: Option<&Assignment>) -> Terms {
        Terms {
            stage: assignment.and_then(|assignment| assignment.stage.clone()),
            guidelines: self.guidelines_for(assignment).map(|version| version.id.clone()),
            blind: assignment.is_some_and(|assignment| assignment.blind),
            practice: assignment.is_some_and(|assignment| assignment.practice.is_some()),
        }
    }

    /// An imported round has no terms, and keeps the conditions that its file gave.
    pub(crate) fn name_terms(&self, terms: &Terms, conditions: &mut Conditions) {
        if let Some(stage) = terms.stage.as_ref().and_then(|id| self.stage(id)) {
            conditions.stage = Some(stage.name.clone());
        }
        if let Some(version) = terms.guidelines.as_ref().and_then(|id| self.version(id)) {
            conditions.guidelines = Some(version.number);
        }
    }

    fn stage(&self, id: &str) -> Option<&Stage> {
        self.stages.iter().find(|stage| stage.id == id)
    }

    pub(crate) fn version(&self, id: &str) -> Option<&GuidelinesVersion> {
        self.guidelines.iter().find(|version| version.id == id)
    }
}
