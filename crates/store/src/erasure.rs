//! Erases reviews for good. An erasure stays in the log, and names texts by their hashes, so every
//! file that takes it in deletes those reviews' events and never takes one again.

use std::collections::BTreeSet;
use std::path::Path;

use clausa_corpus::text_hash;
use rusqlite::Connection;

use crate::event::Body;
use crate::log::{EVENT_COLUMNS, Log, event_from, events_where};
use crate::replay::ProjectState;
use crate::slices::IS_FINISHED;
use crate::{Actor, Audience, Error, Event, Project, derive, models};

impl Project {
    /// Writes a copy with no trace of the given reviews' texts, under any id, or of their history.
    /// It has no model, since a model may have learned them. Returns how many reviews it left out.
    pub fn write_clean_copy(
        &self,
        actor: &Actor,
        out: &Path,
        without: &BTreeSet<String>,
    ) -> Result<usize, Error> {
        self.setup()?.require_lead("clean copies are made")?;
        let mut events = events_where(&self.connection, IS_FINISHED, [])?;
        let added: Vec<_> = events.iter().filter_map(added_text).collect();
        let named = added.iter().filter(|(key, _)| without.contains(*key));
        let texts: BTreeSet<_> = named.map(|(_, text)| *text).collect();
        let alike = added.iter().filter(|(_, text)| texts.contains(text));
        let reviews: BTreeSet<_> = alike.map(|(key, _)| (*key).to_owned()).collect();
        events.retain(|event| event.review.as_ref().is_none_or(|key| !reviews.contains(key)));
        let count = reviews.len();
        Project::create_with(out, |copy| {
            copy.absorb(events)?;
            let erasure = Body::ReviewsErased { reviews, texts };
            copy.transact(|log| match count {
                0 => Ok(()),
                _ => log.append(actor, Audience::Everyone, None, &erasure),
            })
        })?;
        Ok(count)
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
        let mut statement = self.connection.prepare_cached("SELECT key FROM erased_reviews")?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}

impl Log<'_> {
    /// Whether the event is about an erased review. One that brings an erased text under a new id
    /// has that review erased too.
    pub fn is_erased(&mut self, event: &Event) -> Result<bool, Error> {
        let Some(key) = &event.review else { return Ok(false) };
        let sql = "SELECT EXISTS (SELECT 1 FROM erased_reviews WHERE key = ?),
                          EXISTS (SELECT 1 FROM erased_texts)";
        let (is_named, has_erasures): (bool, bool) =
            self.transaction.prepare_cached(sql)?.query_row([key], |row| row.try_into())?;
        if is_named || !has_erasures {
            return Ok(is_named);
        }
        match added_text(event) {
            Some((_, text)) if is_erased_text(&self.transaction, text)? => {
                self.erase(key).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Carries out the erasures that this file has not carried out yet.
    pub fn carry_out_erasures(&mut self, state: &ProjectState) -> Result<(), Error> {
        let mut has_new_text = false;
        for text in &state.erased_texts {
            let sql = "INSERT OR IGNORE INTO erased_texts VALUES (?)";
            has_new_text |=
                self.transaction.prepare_cached(sql)?.execute([text.cast_signed()])? > 0;
        }
        let mut keys = state.erased_reviews.clone();
        if has_new_text {
            let sql = format!("SELECT {EVENT_COLUMNS} FROM events WHERE kind = 'review_added'");
            for event in self.transaction.prepare(&sql)?.query_map([], event_from)? {
                let event = event?;
                let added =
                    added_text(&event).filter(|(_, text)| state.erased_texts.contains(text));
                keys.extend(added.map(|(key, _)| key.to_owned()));
            }
            self.has_erased |= models::erase(&self.transaction)?;
        }
        keys.iter().try_for_each(|key| self.erase(key))
    }

    fn erase(&mut self, key: &str) -> Result<(), Error> {
        let sql = "INSERT OR IGNORE INTO erased_reviews VALUES (?)";
        if self.transaction.prepare_cached(sql)?.execute([key])? > 0 {
            self.transaction.pragma_update(None, "secure_delete", true)?;
            self.erased_reviews += usize::from(derive::forget(&self.transaction, key)?);
            let sql = "DELETE FROM events WHERE review = ?";
            self.has_erased |= self.transaction.prepare_cached(sql)?.execute([key])? > 0;
        }
        Ok(())
    }
}

pub(crate) fn is_erased_text(connection: &Connection, text_hash: u64) -> Result<bool, Error> {
    let sql = "SELECT 1 FROM erased_texts WHERE text_hash = ?";
    Ok(connection.prepare_cached(sql)?.exists([text_hash.cast_signed()])?)
}

/// The key of the review that the event adds, and the hash of its text.
pub(crate) fn added_text(event: &Event) -> Option<(&str, u64)> {
    match (event.kind == "review_added").then(|| event.decode())?? {
        Body::ReviewAdded { text, .. } => Some((event.review.as_deref()?, text_hash(&text))),
        _ => None,
    }
}
