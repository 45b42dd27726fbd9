//! Trained weights, kept outside the log, with a record of whose labels each model learned.

use std::collections::BTreeSet;

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

use crate::erasure::added_text;
use crate::log::events_where;
use crate::{Error, PersonId, Project, Serial, Viewer};

/// Older models of a part serve annotators who may not see what the newest has learned.
const MODELS_KEPT: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelRecord {
    pub id: String,
    /// Which job the model does. A newer model of the same part supersedes it.
    pub part: String,
    /// JSON that describes it.
    pub card: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Teacher {
    Person(PersonId),
    Gold,
}

/// A model learned this teacher's labels for the text with this hash.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lesson {
    pub text_hash: u64,
    pub teacher: Teacher,
}

/// What is set aside now: the review's key, whose work on it (null for anyone's), and the serial
/// of the event that did it.
const SET_ASIDE: &str = "
    SELECT key, NULL, (SELECT max(serial) FROM events WHERE review = key AND kind = 'review_excluded')
    FROM reviews WHERE excluded
    UNION ALL
    SELECT review, person, serial FROM rounds JOIN
        (SELECT people.id AS whose, max(serial) AS serial FROM people JOIN events
         ON review IS NULL AND kind = 'person_excluded' AND body ->> 'person' = people.id
         WHERE excluded GROUP BY people.id) ON person = whose
    WHERE is_last AND kind = 'annotation'
    UNION ALL
    SELECT DISTINCT own.review, NULL, undo.serial FROM events AS undo JOIN events AS own
    ON own.id > undo.body ->> 'operation' AND own.id < (undo.body ->> 'operation') || 'g'
    WHERE undo.review IS NULL AND undo.kind = 'taken_back' AND own.kind = 'round_imported'";

impl Project {
    /// `seen` is the newest event that there was when its lessons were read.
    pub fn save_model(
        &mut self,
        record: &ModelRecord,
        weights: &[u8],
        lessons: &[Lesson],
        seen: Serial,
    ) -> Result<(), Error> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute(
            "DELETE FROM models WHERE id = ?1 OR serial IN
                (SELECT serial FROM models WHERE part = ?2 ORDER BY serial DESC LIMIT -1 OFFSET ?3)",
            params![record.id, record.part, MODELS_KEPT - 1],
        )?;
        transaction.execute(
            "INSERT INTO models (id, part, card, weights, seen) VALUES (?, ?, ?, ?, ?)",
            params![record.id, record.part, record.card, weights, seen.0],
        )?;
        for Lesson { text_hash, teacher } in lessons {
            let teacher = match teacher {
                Teacher::Person(person) => &person.0,
                Teacher::Gold => "gold",
            };
            transaction
                .prepare_cached("INSERT OR IGNORE INTO model_lessons VALUES (?, ?, ?)")?
                .execute(params![record.id, text_hash.cast_signed(), teacher])?;
        }
        // Some of them may have been set aside while it was training.
        erase(&transaction)?;
        mark_withdrawn(&transaction)?;
        Ok(transaction.commit()?)
    }

    /// The newest model of a part that learned nothing which has been set aside since. For an
    /// annotator with a text in hand, it also learned neither a colleague's labels nor gold for that.
    pub fn newest_model(
        &self,
        part: &str,
        viewer: &Viewer,
        text_hash: Option<u64>,
    ) -> Result<Option<ModelRecord>, Error> {
        let person = viewer.person().map(|person| &person.0);
        // A null person or hash matches no lesson.
        let mut statement = self.connection.prepare_cached(
            "SELECT id, part, card FROM models WHERE part = ? AND NOT withdrawn AND NOT EXISTS
                (SELECT 1 FROM model_lessons WHERE model = models.id AND text_hash = ? AND teacher <> ?)
             ORDER BY serial DESC LIMIT 1",
        )?;
        let record = statement
            .query_row(params![part, text_hash.map(u64::cast_signed), person], record_from);
        Ok(record.optional()?)
    }

    /// Every model that may be used, the newest first.
    pub fn models(&self) -> Result<Vec<ModelRecord>, Error> {
        self.models_where("NOT withdrawn")
    }

    /// The others: each learned work that has been excluded, undone or erased since.
    pub fn withdrawn_models(&self) -> Result<Vec<ModelRecord>, Error> {
        self.models_where("withdrawn")
    }

    fn models_where(&self, condition: &str) -> Result<Vec<ModelRecord>, Error> {
        let sql =
            format!("SELECT id, part, card FROM models WHERE {condition} ORDER BY serial DESC");
        let mut statement = self.connection.prepare_cached(&sql)?;
        Ok(statement.query_map([], record_from)?.collect::<Result<_, _>>()?)
    }

    /// `None` where a newer model has since displaced it.
    pub fn model_weights(&self, id: &str) -> Result<Option<Vec<u8>>, Error> {
        let sql = "SELECT weights FROM models WHERE id = ?";
        Ok(self.connection.query_row(sql, [id], |row| row.get(0)).optional()?)
    }

    /// The hashes of the texts that a model learned.
    pub fn model_texts(&self, id: &str) -> Result<Vec<u64>, Error> {
        let mut statement = self
            .connection
            .prepare("SELECT DISTINCT text_hash FROM model_lessons WHERE model = ?")?;
        let hashes = statement.query_map([id], |row| row.get(0).map(i64::cast_unsigned))?;
        Ok(hashes.collect::<Result<_, _>>()?)
    }

    pub fn model_learned(&self, id: &str, text_hash: u64) -> Result<bool, Error> {
        let sql = "SELECT 1 FROM model_lessons WHERE model = ? AND text_hash = ?";
        Ok(self.connection.prepare_cached(sql)?.exists(params![id, text_hash.cast_signed()])?)
    }
}

/// Works out which models are withdrawn. Gold on a text counts as the work of all who voted on it.
pub(crate) fn mark_withdrawn(connection: &Connection) -> Result<(), Error> {
    if !connection.prepare_cached("SELECT 1 FROM models")?.exists([])? {
        return Ok(());
    }
    let mut lessons = connection.prepare(
        "SELECT id FROM models WHERE seen < ?3 AND EXISTS (SELECT 1 FROM model_lessons
         WHERE model = models.id AND text_hash = ?1 AND (?2 IS NULL OR teacher IN (?2, 'gold')))",
    )?;
    let mut withdrawn = BTreeSet::<String>::new();
    for row in connection.prepare(SET_ASIDE)?.query_map([], |row| row.try_into())? {
        let (key, person, serial): (String, Option<String>, i64) = row?;
        let added = events_where(connection, "review = ? AND kind = 'review_added'", [&key])?;
        let Some((_, text)) = added.iter().find_map(added_text) else { continue };
        for id in
            lessons.query_map(params![text.cast_signed(), person, serial], |row| row.get(0))?
        {
            withdrawn.insert(id?);
        }
    }
    connection.execute(
        "UPDATE models SET withdrawn = NOT withdrawn
         WHERE withdrawn <> (length(weights) = 0 OR id IN (SELECT value FROM json_each(?)))",
        [serde_json::to_string(&withdrawn)?],
    )?;
    Ok(())
}

/// Empties the models that learned an erased text, whose cards still say which encoder the project
/// uses. Returns whether there were any.
pub(crate) fn erase(connection: &Connection) -> Result<bool, Error> {
    let sql = "UPDATE models SET weights = x'', withdrawn = true WHERE length(weights) > 0
               AND id IN (SELECT model FROM model_lessons WHERE text_hash IN erased_texts)";
    Ok(connection.execute(sql, [])? > 0)
}

fn record_from(row: &rusqlite::Row<'_>) -> rusqlite::Result<ModelRecord> {
    Ok(ModelRecord { id: row.get(0)?, part: row.get(1)?, card: row.get(2)? })
}
