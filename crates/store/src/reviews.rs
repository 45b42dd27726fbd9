//! Gives callers a project's reviews, with their gold counted.

use std::collections::VecDeque;
use std::sync::Arc;

use clausa_agreement::{Method, Voters};
use clausa_corpus::Scheme;
use rusqlite::{Connection, OptionalExtension};

use crate::event::operation_of;
use crate::read::review;
use crate::rows::{column, last_serial};
use crate::{Error, Project, Setup, StoredReview, Viewer, interrupt};

impl Project {
    pub fn review(&self, viewer: &Viewer, key: &str) -> Result<StoredReview, Error> {
        self.review_under(None, viewer, key)
    }

    /// The review as it would read under another scheme, if one is given.
    pub fn review_under(
        &self,
        scheme: Option<&Scheme>,
        viewer: &Viewer,
        key: &str,
    ) -> Result<StoredReview, Error> {
        let snapshot = self.connection.unchecked_transaction()?;
        let mut setup = Setup::read(&snapshot)?;
        setup.scheme = scheme.cloned().unwrap_or(setup.scheme);
        let mut stored = review(&snapshot, &setup, viewer, key)?;
        drop(snapshot);
        stored.count(&setup.scheme, |method| self.voters(method))?;
        Ok(stored)
    }

    /// The key of the review that files call `id`.
    pub fn key_of(&self, id: &str) -> Result<Option<String>, Error> {
        let sql = "SELECT key FROM reviews WHERE id = ? ORDER BY position";
        Ok(self.connection.query_row(sql, [id], |row| row.get(0)).optional()?)
    }

    /// Every review, in the order of import.
    pub fn reviews(&self, viewer: &Viewer) -> Reviews<'_> {
        Reviews::new(self, viewer, "true")
    }

    /// The reviews that have a round of any kind, in the order of import.
    pub fn annotated_reviews(&self, viewer: &Viewer) -> Reviews<'_> {
        Reviews::new(self, viewer, "EXISTS (SELECT 1 FROM rounds WHERE review = key)")
    }

    /// The keys of all the reviews that ever had one of these ids, by id. The log still holds the
    /// text of one whose import was taken back.
    pub fn keys_in_log(&self, ids: &[String]) -> Result<Vec<(String, String)>, Error> {
        let sql = "SELECT body ->> 'id' AS given, review FROM events
                   WHERE kind = 'review_added' AND given IN (SELECT value FROM json_each(?))";
        let mut statement = self.connection.prepare(sql)?;
        let rows = statement.query_map([serde_json::to_string(ids)?], |row| row.try_into())?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The keys of the reviews that were erased.
    pub fn erased_reviews(&self) -> Result<Vec<String>, Error> {
        column(&self.connection, "SELECT key FROM erased_reviews", [])
    }

    /// How the votes count, by all the work that is not excluded.
    pub fn voters(&self, method: Method) -> Result<Arc<Voters>, Error> {
        let mut weights = self.weights.borrow_mut();
        weights.follow(&self.connection)?;
        weights.voters(&self.connection, method)
    }
}

/// Reads a few reviews at a time, since one long read would hold up another program's commit. An
/// import that ends meanwhile is left out whole.
pub struct Reviews<'a> {
    project: &'a Project,
    viewer: Viewer,
    condition: &'static str,
    /// The position of the last review read; `None` at the end.
    after: Option<String>,
    ready: VecDeque<StoredReview>,
    /// The serial of the newest event at the first read.
    horizon: Option<i64>,
}

impl<'a> Reviews<'a> {
    fn new(project: &'a Project, viewer: &Viewer, condition: &'static str) -> Self {
        let viewer = viewer.clone();
        let (after, ready) = (Some(String::new()), VecDeque::new());
        Self { project, viewer, condition, after, ready, horizon: None }
    }

    fn read_more(&mut self, after: &str) -> Result<(), Error> {
        interrupt::check()?;
        let connection = &self.project.connection;
        let snapshot = connection.unchecked_transaction()?;
        let mut statement = connection.prepare_cached(&format!(
            "SELECT position, key FROM reviews WHERE position > ? AND {} ORDER BY position LIMIT 64",
            self.condition
        ))?;
        let page = statement.query_map([after], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let mut page: Vec<(String, String)> = page.collect::<Result<_, _>>()?;
        let mut setup = Setup::read(&snapshot)?;
        let horizon = *self.horizon.get_or_insert(last_serial(&snapshot)?);
        setup.unfinished.extend(finished_since(&snapshot, horizon)?);
        let is_whole = |(position, _): &&(String, String)| {
            !setup.unfinished.contains(operation_of(position.get(19..).unwrap_or_default()))
        };
        let reviews = page
            .iter()
            .filter(is_whole)
            .map(|(_, key)| review(&snapshot, &setup, &self.viewer, key));
        let mut reviews: VecDeque<_> = reviews.collect::<Result<_, _>>()?;
        drop(snapshot);
        for stored in &mut reviews {
            stored.count(&setup.scheme, |method| self.project.voters(method))?;
        }
        self.ready = reviews;
        self.after = page.pop().map(|(position, _)| position);
        Ok(())
    }
}

impl Iterator for Reviews<'_> {
    type Item = Result<StoredReview, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let after = self.after.take()?;
            if let Err(error) = self.read_more(&after) {
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

/// The operations that were finished after the event with this serial.
fn finished_since(connection: &Connection, serial: i64) -> Result<Vec<String>, Error> {
    let sql = "SELECT substr(id, 1, 12) FROM events
               WHERE review IS NULL AND +serial > ? AND kind = 'operation_done'";
    column(connection, sql, [serial])
}
