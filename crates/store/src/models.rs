//! Trained weights, kept outside the log, with a record of whose labels each model learned.

use rusqlite::{OptionalExtension, TransactionBehavior, params};

use crate::derive::mark_withdrawn;
use crate::erasure::erase_models;
use crate::rows::column;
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
pub struct TrainedOn {
    pub text_hash: u64,
    pub teacher: Teacher,
}

impl Project {
    /// `seen` is the newest event that there was when its training data was read.
    pub fn save_model(
        &mut self,
        record: &ModelRecord,
        weights: &[u8],
        trained_on: &[TrainedOn],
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
        for TrainedOn { text_hash, teacher } in trained_on {
            let teacher = match teacher {
                Teacher::Person(person) => &person.0,
                Teacher::Gold => "gold",
            };
            transaction
                .prepare_cached("INSERT OR IGNORE INTO model_lessons VALUES (?, ?, ?)")?
                .execute(params![record.id, text_hash.cast_signed(), teacher])?;
        }
        // Some of them may have been set aside while it was training.
        erase_models(&transaction)?;
        mark_withdrawn(&transaction)?;
        Ok(transaction.commit()?)
    }

    pub fn delete_models(&mut self, part: &str) -> Result<(), Error> {
        Ok(self.connection.execute("DELETE FROM models WHERE part = ?", [part]).map(drop)?)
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
        // A null person or hash matches no row.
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
        let sql = "SELECT DISTINCT text_hash FROM model_lessons WHERE model = ?";
        let hashes: Vec<i64> = column(&self.connection, sql, [id])?;
        Ok(hashes.into_iter().map(i64::cast_unsigned).collect())
    }

    pub fn model_learned(&self, id: &str, text_hash: u64) -> Result<bool, Error> {
        let sql = "SELECT 1 FROM model_lessons WHERE model = ? AND text_hash = ?";
        Ok(self.connection.prepare_cached(sql)?.exists(params![id, text_hash.cast_signed()])?)
    }
}

fn record_from(row: &rusqlite::Row<'_>) -> rusqlite::Result<ModelRecord> {
    Ok(ModelRecord { id: row.get(0)?, part: row.get(1)?, card: row.get(2)? })
}
