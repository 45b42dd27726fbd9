//! The thread that reads the review in hand, scores its links, and then reads ahead.

use std::sync::Arc;

use clausa_corpus::{Argument, Span, text_hash};
use clausa_store::{PersonId, Project, Viewer};

use super::assistant::Shared;
use crate::models::{Advisor, Library};
use crate::{EncoderStatus, Error};

/// Few enough that a change of review waits only a moment for DPGNN to let go.
const PAIRS_AT_ONCE: usize = 16;

/// One review, as one annotator has split it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Subject {
    pub review: String,
    /// Decides which models may be used.
    pub person: PersonId,
    pub text: String,
    pub clauses: Vec<Span>,
}

/// The review in hand and the ones that may come next, in that order.
#[derive(Default)]
pub(super) struct Queue(Vec<Entry>);

struct Entry {
    subject: Subject,
    /// `None` until it is read, and `Some(None)` where no model could read it.
    advisor: Option<Option<Arc<Advisor>>>,
    unscored: Vec<(usize, usize)>,
}

enum Task {
    LoadEncoder,
    Read(Arc<Library>, Subject),
    Score(Arc<Advisor>, Subject, Vec<(usize, usize)>),
}

impl Queue {
    /// Makes `subject` the review in hand, and returns its advisor once it is read.
    pub fn focus(&mut self, subject: Subject) -> Option<Option<Arc<Advisor>>> {
        let entry = self.take(subject);
        // Keeping one that is not the next, for a step back or an undo, costs little.
        self.0.truncate(3);
        self.0.insert(0, entry);
        self.0[0].advisor.clone()
    }

    pub fn read_ahead(&mut self, mut subjects: Vec<Subject>) {
        subjects.dedup();
        for subject in subjects.into_iter().rev() {
            let entry = self.take(subject);
            self.0.insert(self.0.len().min(1), entry);
        }
    }

    pub fn want_scores(&mut self, subject: &Subject, pairs: Vec<(usize, usize)>) {
        if let Some(entry) = self.find(subject) {
            entry.unscored = pairs;
        }
    }

    /// Has the reviews read again by newer models. With `spare_focus`, the one in hand keeps
    /// the suggestions that it has, so that they don't shift while it is being labelled.
    pub fn reread(&mut self, spare_focus: bool) {
        let has_advice = self.0.first().is_some_and(|entry| matches!(entry.advisor, Some(Some(_))));
        for entry in self.0.iter_mut().skip(usize::from(spare_focus && has_advice)) {
            entry.advisor = None;
        }
    }

    pub fn focused_review(&self) -> Option<String> {
        self.0.first().map(|entry| entry.subject.review.clone())
    }

    fn is_focused(&self, subject: &Subject) -> bool {
        self.0.first().is_some_and(|entry| entry.subject == *subject)
    }

    fn find(&mut self, subject: &Subject) -> Option<&mut Entry> {
        self.0.iter_mut().find(|entry| entry.subject == *subject)
    }

    fn take(&mut self, subject: Subject) -> Entry {
        match self.0.iter().position(|entry| entry.subject == subject) {
            Some(index) => self.0.remove(index),
            None => Entry { subject, advisor: None, unscored: Vec::new() },
        }
    }

    fn next_task(&mut self, library: &Arc<Library>) -> Option<Task> {
        self.0.iter_mut().find_map(|Entry { subject, advisor, unscored }| match advisor {
            None => Some(Task::Read(library.clone(), subject.clone())),
            Some(Some(advisor)) if !unscored.is_empty() => {
                let pairs = unscored.drain(..unscored.len().min(PAIRS_AT_ONCE)).collect();
                Some(Task::Score(advisor.clone(), subject.clone(), pairs))
            }
            Some(_) => None,
        })
    }
}

pub(super) fn run(shared: &Shared, project: Project) {
    let next = |state: &mut super::assistant::State| match &state.library {
        None => Some(Task::LoadEncoder),
        Some(library) => state.queue.next_task(library),
    };
    while let Some(task) = shared.wait_for(next) {
        let (subject, outcome) = match task {
            Task::LoadEncoder => {
                load_encoder(shared);
                continue;
            }
            Task::Read(library, subject) => {
                let outcome = Error::catching(|| read(shared, &project, &library, &subject));
                (subject, outcome)
            }
            Task::Score(advisor, subject, pairs) => {
                (subject, Error::catching(|| advisor.score(&pairs)))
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

fn load_encoder(shared: &Shared) {
    shared.announce(|status| status.encoder = EncoderStatus::Loading);
    let name = shared.encoder_name.clone();
    let (encoder, status) = match Error::catching(|| shared.neural.load(&name)) {
        Ok(Some(encoder)) => {
            let device = encoder.device().to_owned();
            (Some(encoder), EncoderStatus::Ready { name, device })
        }
        Ok(None) => (None, EncoderStatus::Missing { name }),
        Err(error) => (None, EncoderStatus::Failed { name, message: error.message }),
    };
    shared.change(|state| {
        state.library = Some(Arc::new(Library::new(encoder)));
        state.queue.reread(false);
        state.has_news = true;
    });
    shared.announce(|models| models.encoder = status);
}

fn read(
    shared: &Shared,
    project: &Project,
    library: &Library,
    subject: &Subject,
) -> Result<(), Error> {
    let Subject { person, text, clauses, .. } = subject;
    let scheme = project.scheme()?;
    let models = library.models(
        Some(project),
        &scheme,
        &Viewer::Annotator(person.clone()),
        Some(text_hash(text)),
    )?;
    let advisor = models.map(|models| library.advisor(models, text, clauses)).transpose()?;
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
