//! The thread that reads the review in hand, then the next ones, and then candidates for the
//! informative order.

use std::collections::VecDeque;
use std::sync::Arc;

use clausa_corpus::{Argument, Span};
use clausa_store::{PersonId, Project, Viewer};
use clausa_suggest::{Advisor, Candidate, ModelRegistry, Pool};

use super::assistant::{Choice, Shared, State};
use super::background;
use crate::{EncoderStatus, Error};

/// Few enough that a change of review waits only a moment for DPGNN to let go.
const PAIRS_AT_ONCE: usize = 16;

/// The review in hand, those that may come next, and one to step back to.
const MOST_ENTRIES: usize = 6;

/// One review, as one annotator has split it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Subject {
    pub review: String,
    /// Decides which models may be used.
    pub person: PersonId,
    pub text: String,
    pub clauses: Vec<Span>,
}

#[derive(Default)]
pub(super) struct Queue {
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

enum Task {
    LoadEncoder(Choice),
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

    fn is_focused(&self, subject: &Subject) -> bool {
        self.entries.first().is_some_and(|entry| entry.subject == *subject)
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

    fn next_task(&mut self, registry: &Arc<ModelRegistry>) -> Option<Task> {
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

pub(super) fn run(shared: &Arc<Shared>, project: Project) {
    let next = |state: &mut State| match &state.registry {
        None => Some(Task::LoadEncoder(state.choice.clone())),
        Some(registry) => state.queue.next_task(registry),
    };
    let after_a_rest = || {
        background::release_memory();
        shared.wait_for(next)
    };
    while let Some(task) =
        shared.wait_for(|state| Some(next(state))).and_then(|ready| ready.or_else(after_a_rest))
    {
        let (subject, outcome) = match task {
            Task::LoadEncoder(choice) => {
                load_encoder(shared, &choice);
                continue;
            }
            Task::Read(registry, subject) => {
                let outcome = Error::catching(|| read(shared, &project, &registry, &subject));
                (subject, outcome)
            }
            Task::Score(advisor, subject, pairs) => {
                (subject, Error::catching(|| advisor.score(&pairs)))
            }
            Task::Scout(registry, subject) => {
                let outcome = Error::catching(|| scout(shared, &project, &registry, &subject));
                (subject, outcome)
            }
        };
        if let Err(error) = outcome {
            // Asking again would only fail again, so this review goes without.
            shared
                .change(|state| state.queue.find(&subject).map(|entry| entry.advisor = Some(None)));
            shared.report(error);
        }
        if shared.state.lock().queue.is_focused(&subject) {
            shared.refresh_window();
        }
    }
}

fn load_encoder(shared: &Shared, choice: &Choice) {
    shared.announce(|status| status.encoder = EncoderStatus::Loading);
    let load = |name: &String| {
        Some((
            name.clone(),
            Error::catching(|| shared.loader.load(name, choice.device)).transpose()?,
        ))
    };
    let (encoder, status) = match choice.names.iter().find_map(load) {
        Some((name, Ok(encoder))) => {
            let device = encoder.device().to_owned();
            (Some(encoder), EncoderStatus::Ready { name, device })
        }
        Some((name, Err(error))) => (None, EncoderStatus::Failed { name, message: error.message }),
        None => (None, EncoderStatus::Missing { name: choice.names[0].clone() }),
    };
    let problem =
        encoder.as_ref().and_then(|encoder| choice.device.fallback_warning(encoder.device()));
    let is_wanted = shared.change(|state| {
        // Another may have been chosen, or downloaded, meanwhile.
        let is_wanted = state.choice == *choice;
        if is_wanted {
            state.registry = Some(Arc::new(ModelRegistry::new(encoder)));
            state.queue.reread();
            state.hear_news();
        }
        is_wanted
    });
    if is_wanted {
        shared.announce(|models| (models.encoder, models.problem) = (status, problem));
    }
}

fn advisor(
    project: &Project,
    registry: &ModelRegistry,
    Subject { person, text, clauses, .. }: &Subject,
) -> Result<Option<Advisor>, Error> {
    registry.window_advisor(project, &Viewer::Annotator(person.clone()), text, clauses)
}

fn read(
    shared: &Shared,
    project: &Project,
    registry: &ModelRegistry,
    subject: &Subject,
) -> Result<(), Error> {
    let (advisor, scheme, clauses) =
        (advisor(project, registry, subject)?, project.scheme()?, &subject.clauses);
    // The pairs that the review will need if the annotator agrees with every suggestion.
    let blank = Argument { clauses, labels: &vec![None; clauses.len()], links: &[] };
    let unscored = advisor.as_ref().map(|advisor| advisor.advise(&scheme, blank, None).unscored);
    shared.change(|state| {
        if let Some(entry) = state.queue.find(subject) {
            entry.advisor = Some(advisor.map(Arc::new));
            entry.unscored = unscored.unwrap_or_default();
        }
    });
    Ok(())
}

fn scout(
    shared: &Shared,
    project: &Project,
    registry: &ModelRegistry,
    subject: &Subject,
) -> Result<(), Error> {
    if let Some(advisor) = advisor(project, registry, subject)? {
        let candidate = Candidate::new(subject.review.clone(), &advisor, &project.scheme()?);
        shared.change(|state| state.queue.pool.add(candidate));
    }
    Ok(())
}
