//! Finds the finished work, and the latest of it.

use std::cmp::Reverse;

use rusqlite::params;

use crate::{Error, PersonId, Project};

/// A label can't be saved during a read, and one read of every round takes seconds on a cold disk.
const REVIEWS_A_READ: u32 = 64;

/// A review that has a finished round.
struct Finished {
    position: String,
    key: String,
    rounds: u32,
    /// Of the review's last event.
    clock: i64,
}

impl Project {
    /// The keys of the `most` reviews that were last worked on, in the order of import. Each has a
    /// finished round: by `person`, if one is given.
    pub fn recently_finished(
        &self,
        person: Option<&PersonId>,
        most: usize,
    ) -> Result<Vec<String>, Error> {
        let mut finished = self.finished(person)?;
        finished.sort_by_key(|review| Reverse(review.clock));
        finished.truncate(most);
        finished.sort_by(|a, b| a.position.cmp(&b.position));
        Ok(finished.into_iter().map(|review| review.key).collect())
    }

    /// Everybody's, and gold.
    pub fn count_finished_rounds(&self) -> Result<usize, Error> {
        Ok(self.finished(None)?.iter().map(|review| review.rounds as usize).sum())
    }

    fn finished(&self, person: Option<&PersonId>) -> Result<Vec<Finished>, Error> {
        let mut statement = self.connection.prepare_cached(
            "SELECT position, key,
                 (SELECT count(*) FROM rounds
                  WHERE review = key AND handed_in AND kind != 'prediction'
                    AND (?1 IS NULL OR person = ?1)),
                 coalesce((SELECT max(clock) FROM events WHERE review = key), 0)
             FROM reviews WHERE position > ?2 ORDER BY position LIMIT ?3",
        )?;
        let (mut finished, mut after) = (Vec::new(), String::new());
        loop {
            let values = params![person.map(|person| &person.0), after, REVIEWS_A_READ];
            let page = statement.query_map(values, |row| {
                let (position, key, rounds, clock) = row.try_into()?;
                Ok(Finished { position, key, rounds, clock })
            })?;
            let page: Vec<_> = page.collect::<Result<_, _>>()?;
            let Some(last) = page.last() else { return Ok(finished) };
            after.clone_from(&last.position);
            finished.extend(page.into_iter().filter(|review| review.rounds > 0));
        }
    }
}
