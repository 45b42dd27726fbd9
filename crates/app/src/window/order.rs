//! The informative order of an annotator's open reviews.

use clausa_store::{Filter, ReviewQuery, Step};

use super::session::Session;
use crate::{Error, Order};

impl Session {
    pub fn set_order(&mut self, order: Order) -> Result<(), Error> {
        self.order = order;
        if self.actor().is_ok() { self.scout() } else { Ok(()) }
    }

    /// The best of the reviews that the models have read, else the next in the list.
    pub fn most_informative(&self, from: Option<&str>) -> Result<Option<String>, Error> {
        if let Some(practice) =
            self.next(Filter::Practice, None)?.filter(|key| Some(&**key) != from)
        {
            return Ok(Some(practice));
        }
        while let Some(best) = self.workers.with_queue(|queue| queue.pool.best().map(str::to_owned))
        {
            // It may have been done, or taken away, since it was read.
            let is_open = self.stored(&best).is_ok_and(|stored| stored.is_open());
            if is_open && Some(&*best) != from {
                return Ok(Some(best));
            }
            self.workers.with_queue(|queue| queue.pool.remove(&best));
        }
        let next = self
            .next(Filter::Open, from)?
            .map_or_else(|| self.next(Filter::Open, None), |key| Ok(Some(key)))?;
        Ok(next.filter(|key| Some(&**key) != from))
    }

    /// Has the models read a few more of the open reviews, going round the list.
    pub(super) fn scout(&mut self) -> Result<(), Error> {
        if self.order != Order::Informative {
            return Ok(());
        }
        let (wanted, waiting) =
            self.workers.with_queue(|queue| (queue.pool.wanted(), queue.scouting.len()));
        for _ in waiting..wanted {
            self.scouted = self.next(Filter::Open, self.scouted.as_deref())?;
            let Some(key) = &self.scouted else { break };
            let subject = self.subject(&self.stored(key)?)?;
            self.workers.with_queue(|queue| {
                let is_new = !queue.pool.has(key) && queue.focused_review().as_ref() != Some(key);
                queue.scouting.extend(is_new.then_some(subject));
            });
        }
        Ok(())
    }

    pub(super) fn next(&self, filter: Filter, from: Option<&str>) -> Result<Option<String>, Error> {
        let query = ReviewQuery { filter, ..ReviewQuery::default() };
        Ok(self.project.step(&self.actor()?.person, &query, from, Step::Next)?)
    }
}
