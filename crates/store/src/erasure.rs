//! Erases reviews for good. An erasure stays in the log, and names texts by their hashes, so every
//! file that takes it in deletes those reviews' events and never takes one again.

use rusqlite::Connection;

use crate::replay::ProjectState;
use crate::rows::{EVENT_COLUMNS, event_from};
use crate::{Error, Event, derive};

/// What one transaction has erased.
#[derive(Default)]
pub(crate) struct Erasure {
    /// Whether any event or model was deleted.
    pub has_deleted: bool,
    pub reviews: usize,
    /// The file is known to have no erasure, which spares a query for each event.
    pub has_none: bool,
}

impl Erasure {
    /// Whether the event is about an erased review. One that brings an erased text under a new id
    /// has that review erased too.
    pub fn covers(&mut self, connection: &Connection, event: &Event) -> Result<bool, Error> {
        let Some(key) = event.review.as_ref().filter(|_| !self.has_none) else { return Ok(false) };
        let sql = "SELECT EXISTS (SELECT 1 FROM erased_reviews WHERE key = ?),
                          EXISTS (SELECT 1 FROM erased_reviews) OR EXISTS (SELECT 1 FROM erased_texts)";
        let (is_named, has_erasures): (bool, bool) =
            connection.prepare_cached(sql)?.query_row([key], |row| row.try_into())?;
        self.has_none = !has_erasures;
        if is_named || !has_erasures {
            return Ok(is_named);
        }
        match event.added_text() {
            Some((_, text)) if is_erased_text(connection, text)? => {
                self.erase(connection, key).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Carries out the erasures that this file has not carried out yet.
    pub fn carry_out(
        &mut self,
        connection: &Connection,
        state: &ProjectState,
    ) -> Result<(), Error> {
        self.has_none = false;
        let mut has_new_text = false;
        for text in &state.erased_texts {
            let sql = "INSERT OR IGNORE INTO erased_texts VALUES (?)";
            has_new_text |= connection.prepare_cached(sql)?.execute([text.cast_signed()])? > 0;
        }
        let mut keys = state.erased_reviews.clone();
        if has_new_text {
            let sql = format!("SELECT {EVENT_COLUMNS} FROM events WHERE kind = 'review_added'");
            for event in connection.prepare(&sql)?.query_map([], event_from)? {
                let event = event?;
                let added =
                    event.added_text().filter(|(_, text)| state.erased_texts.contains(text));
                keys.extend(added.map(|(key, _)| key.to_owned()));
            }
            self.has_deleted |= erase_models(connection)?;
        }
        keys.iter().try_for_each(|key| self.erase(connection, key))
    }

    fn erase(&mut self, connection: &Connection, key: &str) -> Result<(), Error> {
        let sql = "INSERT OR IGNORE INTO erased_reviews VALUES (?)";
        if connection.prepare_cached(sql)?.execute([key])? > 0 {
            connection.pragma_update(None, "secure_delete", true)?;
            self.reviews += usize::from(derive::forget(connection, key)?);
            let sql = "DELETE FROM events WHERE review = ?";
            self.has_deleted |= connection.prepare_cached(sql)?.execute([key])? > 0;
        }
        Ok(())
    }
}

pub(crate) fn is_erased_text(connection: &Connection, text_hash: u64) -> Result<bool, Error> {
    let sql = "SELECT 1 FROM erased_texts WHERE text_hash = ?";
    Ok(connection.prepare_cached(sql)?.exists([text_hash.cast_signed()])?)
}

/// Empties the models that learned an erased text, whose cards still say which encoder the project
/// uses. Returns whether there were any.
pub(crate) fn erase_models(connection: &Connection) -> Result<bool, Error> {
    let sql = "UPDATE models SET weights = x'', withdrawn = true WHERE length(weights) > 0
               AND id IN (SELECT model FROM model_lessons WHERE text_hash IN erased_texts)";
    Ok(connection.execute(sql, [])? > 0)
}
