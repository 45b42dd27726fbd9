//! Keeps the models off the key press: they run on threads of their own, and the window reads the results.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clausa_corpus::{Argument, Scheme};
use clausa_encoder::{
    DeviceChoice, Encoder, EncoderLoader, LIGHT_ENCODER, STANDARD_ENCODER, full_encoder_name,
};
use clausa_store::Project;
use clausa_suggest::{ModelRegistry, ModelRole, starter_knows};
use parking_lot::{Condvar, Mutex};

use super::background::{self, Urgency};
use super::suggester::{self, Queue, Subject};
use super::{Notify, trainer};
use crate::{EncoderStatus, Error, Home, Job, ModelStatus, Notice, Suggestions};

/// How long nobody must have been labelling before the heavy training runs.
const IDLE: Duration = Duration::from_secs(20);

/// Dropping it stops the threads, without waiting for them.
pub(super) struct Assistant(Arc<Shared>);

/// What the window and the threads share. No model runs while `state` is locked.
pub(super) struct Shared {
    pub state: Mutex<State>,
    pub changed: Condvar,
    pub loader: Arc<dyn EncoderLoader>,
    pub notify: Notify,
    /// Cancelled when the project closes.
    pub job: Job,
}

pub(super) struct State {
    pub is_closed: bool,
    /// `None` while the encoder is loading.
    pub registry: Option<Arc<ModelRegistry>>,
    pub status: ModelStatus,
    pub queue: Queue,
    pub choice: Choice,
    /// The models that may have something new to learn, and those that are learning.
    pub news: HashSet<ModelRole>,
    training: HashSet<ModelRole>,
    last_activity: Instant,
}

/// Which encoder to load, and where.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Choice {
    /// The first that is on this computer is used. Never empty.
    pub names: Vec<String>,
    pub device: DeviceChoice,
    /// Counts the changes, so that a load that was overtaken is known.
    serial: u32,
}

impl State {
    pub fn hear_news(&mut self) {
        self.news.extend([ModelRole::Policy, ModelRole::Neural]);
    }

    /// Whether heavy training may run. Beside the light one, it would read the same reviews twice.
    fn is_idle(&self) -> bool {
        self.last_activity.elapsed() >= IDLE && !self.training.contains(&ModelRole::Policy)
    }
}

impl Assistant {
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
            news: HashSet::new(),
            training: HashSet::new(),
            last_activity: Instant::now(),
        };
        let (state, changed, job) = (Mutex::new(state), Condvar::new(), Job::quiet());
        let assistant = Self(Arc::new(Shared { state, changed, loader, notify, job }));
        assistant.spawn("suggester", Urgency::Soon, project.path(), suggester::run)?;
        assistant.spawn("trainer", Urgency::Whenever, project.path(), |shared, project| {
            trainer::run(shared, project, ModelRole::Policy)
        })?;
        assistant.spawn("tuner", Urgency::Whenever, project.path(), |shared, project| {
            trainer::run(shared, project, ModelRole::Neural)
        })?;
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

    /// Tells the trainer that the finished annotations may have changed.
    pub fn learn(&self) {
        self.0.change(State::hear_news);
    }

    /// [`Assistant::learn`], for another thread.
    pub fn learner(&self) -> impl Fn() + Send + use<> {
        let shared = self.0.clone();
        move || shared.change(State::hear_news)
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
        urgency: Urgency,
        project: &Path,
        run: fn(&Arc<Shared>, Project),
    ) -> Result<(), Error> {
        let (shared, project) = (self.0.clone(), Project::open(project)?);
        background::spawn(name, urgency, move || run(&shared, project))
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

    pub fn is_idle(&self) -> bool {
        self.state.lock().is_idle()
    }

    /// Sleeps until nobody has been at work for a while. False if the project closes first, or
    /// another registry takes this one's place.
    pub fn wait_until_idle(&self, registry: &Arc<ModelRegistry>) -> bool {
        let mut state = self.state.lock();
        while !state.is_closed
            && state.registry.as_ref().is_some_and(|own| Arc::ptr_eq(own, registry))
        {
            let idle_at = state.last_activity + IDLE;
            if state.is_idle() {
                return true;
            } else if idle_at > Instant::now() {
                self.changed.wait_until(&mut state, idle_at);
            } else {
                self.changed.wait(&mut state);
            }
        }
        false
    }

    pub fn set_training(&self, role: ModelRole, is_training: bool) {
        let mut state = self.state.lock();
        if is_training {
            state.training.insert(role)
        } else {
            state.training.remove(&role)
        };
        state.status.training = !state.training.is_empty();
        drop(state);
        self.changed.notify_all();
        self.announce(|_| {});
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
