//! The state that the window and the model threads share.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clausa_encoder::{DeviceChoice, EncoderLoader};
use clausa_suggest::{ModelRegistry, ModelRole};
use parking_lot::{Condvar, Mutex};

use super::queue::Queue;
use crate::views::Notify;
use crate::{Error, Job, ModelStatus, Notice};

/// How long nobody must have been labelling before the heavy training runs.
const IDLE: Duration = Duration::from_secs(20);

/// No model runs while `state` is locked.
pub struct Shared {
    pub state: Mutex<State>,
    pub changed: Condvar,
    pub loader: Arc<dyn EncoderLoader>,
    pub notify: Notify,
    /// Cancelled when the project closes.
    pub job: Job,
}

pub struct State {
    pub is_closed: bool,
    /// `None` while the encoder is loading.
    pub registry: Option<Arc<ModelRegistry>>,
    pub status: ModelStatus,
    pub queue: Queue,
    pub choice: Choice,
    /// The models that may have something new to learn, and those that are learning.
    pub new_data: HashSet<ModelRole>,
    pub training: HashSet<ModelRole>,
    pub last_activity: Instant,
}

/// Which encoder to load, and where.
#[derive(Clone, PartialEq, Eq)]
pub struct Choice {
    /// The first that is on this computer is used. Never empty.
    pub names: Vec<String>,
    pub device: DeviceChoice,
    /// Counts the changes, so that a load that was overtaken is known.
    pub serial: u32,
}

impl State {
    pub fn mark_new_data(&mut self) {
        self.new_data.extend([ModelRole::Policy, ModelRole::Neural]);
    }

    /// Whether heavy training may run. Beside the light one, it would read the same reviews twice.
    fn is_idle(&self) -> bool {
        self.last_activity.elapsed() >= IDLE && !self.training.contains(&ModelRole::Policy)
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
