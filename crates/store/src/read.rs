//! Reads the scheme, the people, and whole reviews with the rounds that a viewer may see.

use std::collections::VecDeque;

use clausa_corpus::{Annotation, Meta, Review, Scheme, Span};
use rusqlite::{Connection, OptionalExtension, params};

use crate::{Error, PersonId, Project, Round, Viewer, derive};

/// A review, with the rounds that one viewer may see.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredReview {
    pub key: String,
    pub id: String,
    pub text: String,
    pub meta: Meta,
    /// The import's cuts.
    pub clauses: Vec<Span>,
    /// By kind, annotator and number.
    pub rounds: Vec<Round>,
}

impl From<StoredReview> for Review {
    fn from(stored: StoredReview) -> Self {
        let StoredReview { id, text, meta, clauses, rounds, .. } = stored;
        let annotation = |round: Round| Annotation {
            clauses: (round.clauses != clauses).then_some(round.clauses),
            ..round.annotation
        };
        let annotations = rounds.into_iter().map(annotation).collect();
        Review { id, text, meta, clauses, annotations }
    }
}

impl Project {
    pub fn scheme(&self) -> Result<Scheme, Error> {
        scheme(&self.connection).map(|(scheme, _)| scheme)
    }

    /// Everyone's id and name, by name.
    pub fn people(&self) -> Result<Vec<(PersonId, String)>, Error> {
        let mut statement =
            self.connection.prepare_cached("SELECT id, name FROM people ORDER BY name")?;
        let people = statement.query_map([], |row| Ok((PersonId(row.get(0)?), row.get(1)?)))?;
        Ok(people.collect::<Result<_, _>>()?)
    }

    pub fn review(&self, viewer: &Viewer, key: &str) -> Result<StoredReview, Error> {
        let snapshot = self.connection.unchecked_transaction()?;
        review(&snapshot, viewer, key)
    }

    /// Every review, in the order of import.
    pub fn reviews(&self, viewer: &Viewer) -> Reviews<'_> {
        Reviews::new(self, viewer, "true")
    }

    /// The reviews that have a round of any kind, in the order of import.
    pub fn annotated_reviews(&self, viewer: &Viewer) -> Reviews<'_> {
        Reviews::new(self, viewer, "EXISTS (SELECT 1 FROM rounds WHERE review = key)")
    }
}

/// Reads a few reviews at a time, since one long read would hold up another program's commit.
pub struct Reviews<'a> {
    project: &'a Project,
    viewer: Viewer,
    condition: &'static str,
    /// The position of the last review read; `None` at the end.
    after: Option<String>,
    ready: VecDeque<StoredReview>,
}

impl<'a> Reviews<'a> {
    fn new(project: &'a Project, viewer: &Viewer, condition: &'static str) -> Self {
        let viewer = viewer.clone();
        Self { project, viewer, condition, after: Some(String::new()), ready: VecDeque::new() }
    }

    fn read_more(&mut self, after: &str) -> Result<(), Error> {
        let snapshot = self.project.connection.unchecked_transaction()?;
        let mut statement = snapshot.prepare_cached(&format!(
            "SELECT position, key FROM reviews WHERE position > ? AND {} ORDER BY position LIMIT 64",
            self.condition
        ))?;
        let page = statement.query_map([after], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let mut page: Vec<(String, String)> = page.collect::<Result<_, _>>()?;
        let reviews = page.iter().map(|(_, key)| review(&snapshot, &self.viewer, key));
        self.ready = reviews.collect::<Result<_, _>>()?;
        self.after = page.pop().map(|(position, _)| position);
        Ok(())
    }
}

impl Iterator for Reviews<'_> {
    type Item = Result<StoredReview, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() {
            let after = self.after.take()?;
            if let Err(error) = self.read_more(&after) {
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

/// The scheme and its version.
pub(crate) fn scheme(connection: &Connection) -> Result<(Scheme, String), Error> {
    let scheme = derive::scheme(connection)?.zip(derive::setting(connection, "scheme_version")?);
    scheme.ok_or_else(|| Error::Damaged("it has no scheme".into()))
}

pub(crate) fn review(
    connection: &Connection,
    viewer: &Viewer,
    key: &str,
) -> Result<StoredReview, Error> {
    let (id, text, meta, clauses): (String, String, String, String) = connection
        .prepare_cached("SELECT id, text, meta, clauses FROM reviews WHERE key = ?")?
        .query_row([key], |row| row.try_into())
        .optional()?
        .ok_or(Error::NoSuchReview)?;
    let only = match viewer {
        Viewer::Lead => None,
        Viewer::Annotator(person) => Some(&person.0),
    };
    let mut statement = connection.prepare_cached(
        "SELECT coalesce(people.name, person) AS name, state
         FROM rounds LEFT JOIN people ON people.id = person
         WHERE review = ?1 AND (?2 IS NULL OR person = ?2 AND kind = 'annotation')
         ORDER BY kind, name, number",
    )?;
    let rounds = statement.query_and_then(params![key, only], |row| {
        let mut round: Round = serde_json::from_str(&row.get::<_, String>(1)?)?;
        round.annotation.annotator = row.get(0)?;
        Ok::<_, Error>(round)
    })?;
    Ok(StoredReview {
        key: key.to_owned(),
        id,
        text,
        meta: serde_json::from_str(&meta)?,
        clauses: serde_json::from_str(&clauses)?,
        rounds: rounds.collect::<Result<_, _>>()?,
    })
}
