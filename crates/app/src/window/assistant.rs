//! Keeps the models off the key press: they run on two threads, and the window reads the results.

use std::path::Path;
use std::sync::Arc;

use clausa_corpus::{Argument, Scheme};
use clausa_store::Project;
use parking_lot::{Condvar, Mutex};

use super::suggester::{self, Queue, Subject};
use super::{Notify, trainer};
use crate::models::Library;
use crate::neural::{Encoder, Neural};
use crate::{EncoderStatus, Error, Job, ModelStatus, Notice, Suggestions, project_encoder};

/// Dropping it stops the threads, without waiting for them.
pub(super) struct Assistant(Arc<Shared>);

/// What the window and the two threads share. No model runs while `state` is locked.
pub(super) struct Shared {
    pub state: Mutex<State>,
    pub changed: Condvar,
    pub neural: Arc<dyn Neural>,
    pub encoder_name: String,
    pub notify: Notify,
    /// Cancelled when the project closes.
    pub job: Job,
}

pub(super) struct State {
    pub is_closed: bool,
    /// `None` while the encoder is loading.
    pub library: Option<Arc<Library>>,
    pub status: ModelStatus,
    pub queue: Queue,
    /// There may be something new to learn.
    pub has_news: bool,
}

impl Assistant {
    pub fn start(
        project: &Project,
        neural: Arc<dyn Neural>,
        notify: Notify,
    ) -> Result<Self, Error> {
        let chosen = std::env::var("CLAUSA_ENCODER").ok().filter(|name| !name.is_empty());
        let encoder_name = chosen
            .or(project_encoder(project)?)
            .unwrap_or_else(|| neural.default_encoder().to_owned());
        let status = ModelStatus {
            encoder: EncoderStatus::Loading,
            learned_reviews: None,
            has_starter: Library::has_starter(&project.scheme()?),
            training: false,
            problem: None,
        };
        let state = State {
            is_closed: false,
            library: None,
            status,
            queue: Queue::default(),
            has_news: true,
        };
        let (state, changed, job) = (Mutex::new(state), Condvar::new(), Job::quiet());
        let assistant =
            Self(Arc::new(Shared { state, changed, neural, encoder_name, notify, job }));
        assistant.spawn("suggester", project.path(), suggester::run)?;
        assistant.spawn("trainer", project.path(), trainer::run)?;
        Ok(assistant)
    }

    /// What is ready for this review. Whatever is not, the suggester starts on.
    pub fn suggest(
        &self,
        subject: Subject,
        scheme: &Scheme,
        current: Argument<'_>,
        last_round: Option<&[Option<String>]>,
    ) -> Suggestions {
        let Some(advisor) = self.0.change(|state| state.queue.focus(subject.clone())) else {
            return Suggestions { clauses: Vec::new(), pending: true };
        };
        let Some(advisor) = advisor else { return Suggestions::default() };
        match Error::catching(|| Ok(advisor.advise(scheme, current, last_round))) {
            Ok(advice) => {
                let pending = !advice.unscored.is_empty();
                self.0.change(|state| state.queue.want_scores(&subject, advice.unscored));
                Suggestions { clauses: advice.clauses, pending }
            }
            Err(error) => {
                self.0.report(error);
                Suggestions::default()
            }
        }
    }

    pub fn read_ahead(&self, subjects: Vec<Subject>) {
        self.0.change(|state| state.queue.read_ahead(subjects));
    }

    /// Tells the trainer that the finished annotations may have changed.
    pub fn learn(&self) {
        self.0.change(|state| state.has_news = true);
    }

    /// [`Assistant::learn`], for another thread.
    pub fn learner(&self) -> impl Fn() + Send + use<> {
        let shared = self.0.clone();
        move || shared.change(|state| state.has_news = true)
    }

    pub fn encoder(&self) -> Option<Arc<dyn Encoder>> {
        self.0.state.lock().library.as_ref()?.encoder.clone()
    }

    pub fn encoder_name(&self) -> &str {
        &self.0.encoder_name
    }

    pub fn reload_encoder(&self) {
        self.0.change(|state| state.library = None);
    }

    pub fn status(&self) -> ModelStatus {
        self.0.state.lock().status.clone()
    }

    fn spawn(&self, name: &str, project: &Path, run: fn(&Shared, Project)) -> Result<(), Error> {
        let (shared, project) = (self.0.clone(), Project::open(project)?);
        let thread = std::thread::Builder::new().name(name.to_owned());
        thread.spawn(move || run(&shared, project)).map(drop).map_err(Error::internal)
    }
}

impl Drop for Assistant {
    fn drop(&mut self) {
        self.0.job.cancel();
        self.0.change(|state| state.is_closed = true);
    }
}

impl Shared {
    /// Changes the state, and wakes the threads to look at it.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut self.state.lock());
        self.changed.notify_all();
        outcome
    }

    /// Sleeps until `find` has work. `None` once the project is closed.
    pub fn wait_for<T>(&self, mut find: impl FnMut(&mut State) -> Option<T>) -> Option<T> {
        let mut state = self.state.lock();
        while !state.is_closed {
            if let Some(work) = find(&mut state) {
                return Some(work);
            }
            self.changed.wait(&mut state);
        }
        None
    }

    /// Changes the status, and tells the window.
    pub fn announce(&self, change: impl FnOnce(&mut ModelStatus)) {
        // Sent under the lock, so that two threads' notices can't cross.
        let mut state = self.state.lock();
        change(&mut state.status);
        if !state.is_closed {
            (self.notify)(Notice::Models { status: state.status.clone() });
        }
    }

    pub fn report(&self, error: Error) {
        self.announce(|status| status.problem = Some(error.message));
    }

    /// Tells the window to ask again for the suggestions on the review in hand.
    pub fn refresh_window(&self) {
        let review = self.state.lock().queue.focused_review();
        if let Some(review) = review {
            (self.notify)(Notice::Suggestions { review });
        }
    }
}
