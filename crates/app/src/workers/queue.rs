//! The reviews that wait for the suggester, and the suggestions that are ready.

use std::collections::VecDeque;
use std::sync::Arc;

use clausa_corpus::Span;
use clausa_store::PersonId;
use clausa_suggest::{Advisor, ModelRegistry, Pool};

/// Few enough that a change of review waits only a moment for DPGNN to let go.
const PAIRS_AT_ONCE: usize = 16;

/// The review in hand, those that may come next, and one to step back to.
const MOST_ENTRIES: usize = 6;

/// One review, as one annotator has split it.
#[derive(Clone, PartialEq, Eq)]
pub struct Subject {
    pub review: String,
    /// Decides which models may be used.
    pub person: PersonId,
    pub text: String,
    pub clauses: Vec<Span>,
}

#[derive(Default)]
pub struct Queue {
    /// The review in hand and the ones that may come next, in that order.
    entries: Vec<Entry>,
    /// To be read for the pool, when there is nothing else to do.
    pub scouting: VecDeque<Subject>,
    pub pool: Pool,
}

struct Entry {
    subject: Subject,
    /// `None` until it is read, and `Some(None)` where no model has anything to say.
    advisor: Option<Option<Arc<Advisor>>>,
    /// There are newer models. It keeps its advice until they have read it.
    is_stale: bool,
    unscored: Vec<(usize, usize)>,
}

pub enum Task {
    Read(Arc<ModelRegistry>, Subject),
    Score(Arc<Advisor>, Subject, Vec<(usize, usize)>),
    Scout(Arc<ModelRegistry>, Subject),
}

impl Queue {
    /// Makes `subject` the review in hand, and returns its advisor once it is read.
    pub fn focus(&mut self, subject: Subject) -> Option<Option<Arc<Advisor>>> {
        self.pool.chosen(&subject.review);
        let entry = self.take(subject);
        // Keeping one that is not the next, for a step back or an undo, costs little.
        self.entries.truncate(3);
        self.entries.insert(0, entry);
        self.entries[0].advisor.clone()
    }

    pub fn read_ahead(&mut self, mut subjects: Vec<Subject>) {
        subjects.dedup();
        for subject in subjects.into_iter().rev() {
            let entry = self.take(subject);
            self.entries.insert(self.entries.len().min(1), entry);
        }
        self.entries.truncate(MOST_ENTRIES);
    }

    pub fn want_scores(&mut self, subject: &Subject, pairs: Vec<(usize, usize)>) {
        if let Some(entry) = self.find(subject) {
            entry.unscored = pairs;
        }
    }

    /// Has the reviews read again by newer models.
    pub fn reread(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.is_stale = true);
    }

    /// For when the models that gave it may no longer be used.
    pub fn forget_advice(&mut self) {
        self.entries.clear();
        self.pool = Pool::default();
    }

    pub fn focused_review(&self) -> Option<String> {
        self.entries.first().map(|entry| entry.subject.review.clone())
    }

    pub fn is_focused(&self, subject: &Subject) -> bool {
        self.entries.first().is_some_and(|entry| entry.subject == *subject)
    }

    /// With `None`, the review goes without suggestions.
    pub fn set_advisor(
        &mut self,
        subject: &Subject,
        advisor: Option<Advisor>,
        unscored: Vec<(usize, usize)>,
    ) {
        if let Some(entry) = self.find(subject) {
            (entry.advisor, entry.unscored) = (Some(advisor.map(Arc::new)), unscored);
        }
    }

    fn find(&mut self, subject: &Subject) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.subject == *subject)
    }

    fn take(&mut self, subject: Subject) -> Entry {
        match self.entries.iter().position(|entry| entry.subject == subject) {
            Some(index) => self.entries.remove(index),
            None => Entry { subject, advisor: None, is_stale: true, unscored: Vec::new() },
        }
    }

    pub fn next_task(&mut self, registry: &Arc<ModelRegistry>) -> Option<Task> {
        let urgent =
            self.entries.iter_mut().find_map(|Entry { subject, advisor, is_stale, unscored }| {
                if std::mem::take(is_stale) {
                    return Some(Task::Read(registry.clone(), subject.clone()));
                }
                let advisor = advisor.clone().flatten().filter(|_| !unscored.is_empty())?;
                let pairs = unscored.drain(..unscored.len().min(PAIRS_AT_ONCE)).collect();
                Some(Task::Score(advisor, subject.clone(), pairs))
            });
        urgent.or_else(|| Some(Task::Scout(registry.clone(), self.scouting.pop_front()?)))
    }
}
