//! The thread that keeps the open project in step with its hub.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clausa_hub::{Address, Backlog, Hub, Synced};
use clausa_store::Project;
use parking_lot::{Condvar, Mutex};

use super::Notify;
use crate::{Code, Error, HubState, HubStatus, Notice};

/// Work waits for one of these at each end, on its way to the lead's dashboard.
const TICK: Duration = Duration::from_millis(750);
const RETRY_OFFLINE: Duration = Duration::from_secs(2);
const RETRY_STOPPED: Duration = Duration::from_secs(30);
/// How long the last decisions may take to go out, once the project is closed.
const FAREWELL: Duration = Duration::from_secs(3);

/// Dropping it stops the thread, without waiting for its last exchange.
pub(super) struct Courier {
    pub address: Address,
    shared: Arc<Shared>,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    notify: Notify,
}

struct State {
    status: HubStatus,
    closed: Option<Instant>,
    has_ended: bool,
}

impl Courier {
    /// `learn` is called when finished rounds have arrived.
    pub fn start(
        hub: Hub,
        project: Project,
        forgets_password: bool,
        notify: Notify,
        learn: impl Fn() + Send + 'static,
    ) -> Result<Self, Error> {
        let address = hub.address().clone();
        let status = HubStatus {
            address: address.to_string(),
            state: HubState::Connecting,
            waiting: 0,
            problem: None,
            left_out: 0,
            forgets_password,
        };
        let state = Mutex::new(State { status, closed: None, has_ended: false });
        let shared = Arc::new(Shared { state, changed: Condvar::new(), notify });
        let rounds = Rounds { shared: shared.clone(), hub, project, backlog: Backlog::default() };
        let thread = std::thread::Builder::new().name("courier".into());
        thread.spawn(move || rounds.run(learn)).map_err(Error::internal)?;
        Ok(Self { address, shared })
    }

    pub fn status(&self) -> HubStatus {
        self.shared.state.lock().status.clone()
    }

    /// Waits a moment for the last exchange, which the program's end would cut off.
    pub fn finish(self) {
        let shared = self.shared.clone();
        drop(self);
        let is_sending =
            |state: &mut State| !state.has_ended && state.status.state == HubState::Online;
        shared.changed.wait_while_for(&mut shared.state.lock(), is_sending, FAREWELL);
    }
}

impl Drop for Courier {
    fn drop(&mut self) {
        self.shared.state.lock().closed = Some(Instant::now());
        self.shared.changed.notify_all();
    }
}

impl Shared {
    /// Changes the status, and tells the window if that made a difference.
    fn announce(&self, change: impl FnOnce(&mut HubStatus)) {
        let mut state = self.state.lock();
        let before = state.status.clone();
        change(&mut state.status);
        if state.closed.is_none() && state.status != before {
            (self.notify)(Notice::Hub { status: state.status.clone() });
        }
    }

    /// Returns whether the project is still open.
    fn sleep(&self) -> bool {
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |state| state.closed.is_none(), TICK);
        state.closed.is_none()
    }
}

struct Rounds {
    shared: Arc<Shared>,
    hub: Hub,
    project: Project,
    backlog: Backlog,
}

impl Rounds {
    fn run(mut self, learn: impl Fn()) {
        // `None` after a wrong password: trying it over and over could lock an account.
        let mut due = Some(Instant::now());
        loop {
            let waiting = self.waiting();
            self.shared.announce(|status| status.waiting = waiting.unwrap_or(status.waiting));
            if due.is_some_and(|due| due <= Instant::now()) {
                due = self.exchange(&learn).map(|pause| Instant::now() + pause);
            }
            if !self.shared.sleep() {
                break;
            }
        }
        let is_online = self.shared.state.lock().status.state == HubState::Online;
        if is_online && self.waiting().is_some_and(|waiting| waiting > 0) {
            self.exchange(&learn);
        }
        drop(self.project);
        self.shared.state.lock().has_ended = true;
        self.shared.changed.notify_all();
    }

    /// A file that can't be read fails the next exchange too, which says why.
    fn waiting(&mut self) -> Option<usize> {
        self.backlog.count(&self.project).ok()
    }

    /// Returns how long to wait before the next.
    fn exchange(&mut self, learn: &impl Fn()) -> Option<Duration> {
        let Self { shared, hub, project, .. } = self;
        let watcher = |_| match shared.state.lock().closed {
            Some(closed) if closed.elapsed() > FAREWELL => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let mut synced = Synced::default();
        let problem = Error::catching(|| Ok(hub.sync(project, &mut synced, &watcher)?)).err();
        let (state, pause) = match problem.as_ref().map(|problem| problem.code) {
            None => (HubState::Online, Some(Duration::ZERO)),
            Some(Code::Offline) => (HubState::Offline, Some(RETRY_OFFLINE)),
            Some(Code::Password) => (HubState::Stopped, None),
            Some(_) => (HubState::Stopped, Some(RETRY_STOPPED)),
        };
        if synced.refilled {
            self.backlog = Backlog::default();
        }
        if synced.received.finished_rounds > 0 {
            learn();
        }
        if synced.received.events > 0 && self.shared.state.lock().closed.is_none() {
            (self.shared.notify)(Notice::Arrived {
                setup: synced.changed.contains(&None),
                reviews: synced.changed.into_iter().flatten().collect(),
                new_reviews: synced.received.new_reviews,
            });
        }
        let waiting = self.waiting();
        self.shared.announce(|status| {
            (status.state, status.problem) = (state, problem);
            status.waiting = waiting.unwrap_or(status.waiting);
            status.left_out += synced.received.left_out;
        });
        pause
    }
}
