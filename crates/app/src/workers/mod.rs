//! Runs the models on threads of their own, so that a key press only reads their results.

mod pauses;
mod pool;
mod queue;
mod shared;
mod suggester;
mod trainer;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use clausa_corpus::{Argument, Scheme};
use clausa_encoder::{Encoder, EncoderLoader, LIGHT_ENCODER, STANDARD_ENCODER, full_encoder_name};
use clausa_store::Project;
use clausa_suggest::{ModelRegistry, ModelRole, starter_knows};
use parking_lot::{Condvar, Mutex};

use self::pauses::Pauses;
pub use self::queue::{Queue, Subject};
use self::shared::{Choice, Shared, State};
use crate::views::Notify;
use crate::{EncoderStatus, Error, Home, Job, ModelStatus, Suggestions};

/// Dropping it stops the threads, without waiting for them.
pub struct ModelWorkers(Arc<Shared>);

impl ModelWorkers {
    pub fn start(
        project: &Project,
        home: &Home,
        loader: Arc<dyn EncoderLoader>,
        notify: Notify,
    ) -> Result<Self, Error> {
        let chosen = std::env::var("CLAUSA_ENCODER").ok().filter(|name| !name.is_empty());
        let names = match chosen.or(home.encoder_to_train(Some(project))?) {
            Some(name) => vec![full_encoder_name(&name).to_owned()],
            None => vec![STANDARD_ENCODER.to_owned(), LIGHT_ENCODER.to_owned()],
        };
        let has_starter = starter_knows(&project.scheme()?);
        let status = ModelStatus {
            encoder: EncoderStatus::Loading,
            learned_reviews: None,
            has_starter,
            learning: !has_starter,
            training: false,
            problem: None,
        };
        let state = State {
            is_closed: false,
            registry: None,
            status,
            queue: Queue::default(),
            choice: Choice { names, device: home.settings().model_device, serial: 0 },
            new_data: HashSet::new(),
            training: HashSet::new(),
            last_activity: Instant::now(),
        };
        let (state, changed, job) = (Mutex::new(state), Condvar::new(), Job::quiet());
        let workers = Self(Arc::new(Shared { state, changed, loader, notify, job }));
        workers.spawn("suggester", project.path(), suggester::run)?;
        workers.spawn("trainer", project.path(), |shared, project| {
            trainer::run(shared, project, ModelRole::Policy)
        })?;
        workers.spawn("tuner", project.path(), |shared, project| {
            trainer::run(shared, project, ModelRole::Neural)
        })?;
        Ok(workers)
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
            return Suggestions { clauses: Vec::new(), pending: true, source: None };
        };
        let Some(advisor) = advisor else { return Suggestions::default() };
        match Error::catching(|| Ok(advisor.advise(scheme, current, last_round))) {
            Ok(advice) => {
                let pending = !advice.unscored.is_empty();
                self.0.change(|state| state.queue.want_scores(&subject, advice.unscored));
                Suggestions { clauses: advice.clauses, pending, source: None }
            }
            Err(error) => {
                self.0.report(error);
                Suggestions::default()
            }
        }
    }

    pub fn with_queue<T>(&self, work: impl FnOnce(&mut Queue) -> T) -> T {
        self.0.change(|state| work(&mut state.queue))
    }

    /// Says that somebody is at work, so that heavy training waits.
    pub fn note_activity(&self) {
        self.0.state.lock().last_activity = Instant::now();
    }

    /// A function that waits for the encoder to load. It gives `None` once the project is closed.
    pub fn registry_waiter(&self) -> impl FnOnce() -> Option<Arc<ModelRegistry>> + use<> {
        let shared = self.0.clone();
        move || shared.wait_for(|state| state.registry.clone())
    }

    pub fn pauses(&self) -> Pauses {
        Pauses(self.0.clone())
    }

    /// Tells the trainer that the finished annotations may have changed.
    pub fn learn(&self) {
        self.0.change(State::mark_new_data);
    }

    /// [`ModelWorkers::learn`], for another thread.
    pub fn learner(&self) -> impl Fn() + Send + use<> {
        let shared = self.0.clone();
        move || shared.change(State::mark_new_data)
    }

    pub fn encoder(&self) -> Option<Arc<dyn Encoder>> {
        self.0.state.lock().registry.as_ref()?.analyser.encoder.clone()
    }

    /// The one in use, else the one that is wanted.
    pub fn encoder_name(&self) -> String {
        let state = self.0.state.lock();
        match (&state.registry, &state.status.encoder) {
            (Some(_), EncoderStatus::Ready { name, .. } | EncoderStatus::Failed { name, .. })
                if state.choice.names.contains(name) =>
            {
                name.clone()
            }
            _ => state.choice.names[0].clone(),
        }
    }

    /// Changes the choice, or leaves it, and loads the encoder again.
    pub fn choose(&self, change: impl FnOnce(&mut Choice)) {
        self.0.change(|state| {
            change(&mut state.choice);
            state.choice.serial += 1;
            state.registry = None;
        });
    }

    pub fn status(&self) -> ModelStatus {
        self.0.state.lock().status.clone()
    }

    fn spawn(
        &self,
        name: &'static str,
        project: &Path,
        run: fn(&Arc<Shared>, Project),
    ) -> Result<(), Error> {
        let (shared, project) = (self.0.clone(), Project::open(project)?);
        let thread = std::thread::Builder::new().name(name.into());
        thread.spawn(move || run(&shared, project)).map(drop).map_err(Error::internal)
    }
}

impl Drop for ModelWorkers {
    fn drop(&mut self) {
        self.0.job.cancel();
        self.0.change(|state| state.is_closed = true);
    }
}
