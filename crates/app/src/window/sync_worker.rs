//! The thread that keeps the open project in step with its hub.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use clausa_hub::{Address, Backlog, Hub, Synced};
use clausa_store::{Project, Serial};
use parking_lot::Mutex;

use super::Notify;
use crate::{Code, Error, HubState, HubStatus, Notice};

/// Work waits for one of these at each end, on its way to the lead's dashboard.
const TICK: Duration = Duration::from_millis(750);
/// An exchange that takes longer has much to carry, or a hub that does not answer.
const SLOW: Duration = Duration::from_secs(2);
const RETRY_OFFLINE: Duration = Duration::from_secs(2);
const RETRY_STOPPED: Duration = Duration::from_secs(30);
/// How long the last decisions may take to go out, once the project is closed.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// Dropping it stops the thread, without waiting for its last exchange.
pub(super) struct SyncWorker {
    pub address: Address,
    shared: Arc<Shared>,
    stop: Sender<()>,
    /// Disconnects when the thread ends.
    ended: Receiver<()>,
}

struct Shared {
    state: Mutex<State>,
    notify: Notify,
}

struct State {
    status: HubStatus,
    /// When someone was last at the window, or the log last grew.
    last_activity: Instant,
    closed: Option<Instant>,
}

impl SyncWorker {
    /// `learn` is called when finished rounds have arrived. After `idle_limit` with no activity, the
    /// hub is left alone, since a serverless one bills for as long as anyone asks.
    pub fn start(
        hub: Hub,
        project: Project,
        forgets_password: bool,
        idle_limit: Duration,
        notify: Notify,
        learn: impl Fn() + Send + 'static,
    ) -> Result<Self, Error> {
        let address = hub.address().clone();
        let status = HubStatus {
            address: address.to_string(),
            state: HubState::Syncing,
            waiting: 0,
            problem: None,
            left_out: 0,
            forgets_password,
        };
        let state = Mutex::new(State { status, last_activity: Instant::now(), closed: None });
        let shared = Arc::new(Shared { state, notify });
        let outbox = Outbox {
            project: Project::open(project.path())?,
            backlog: Backlog::default(),
            newest: Serial::default(),
        };
        let sync_loop = SyncLoop { shared: shared.clone(), hub, project, outbox, idle_limit };
        let ((stop, stopped), (running, ended)) = (channel(), channel());
        let thread = std::thread::Builder::new().name("sync".into());
        thread.spawn(move || sync_loop.run(&stopped, running, learn)).map_err(Error::internal)?;
        Ok(Self { address, shared, stop, ended })
    }

    /// The status, for someone who is at the window. It ends a pause.
    pub fn attend(&self) -> HubStatus {
        let mut state = self.shared.state.lock();
        state.last_activity = Instant::now();
        state.status.clone()
    }

    /// Waits a moment for the last exchange, which the program's end would cut off.
    pub fn finish(self) {
        self.close();
        if self.shared.state.lock().status.problem.is_none() {
            self.ended.recv_timeout(CLOSE_TIMEOUT).ok();
        }
    }

    fn close(&self) {
        self.shared.state.lock().closed.get_or_insert_with(Instant::now);
        self.stop.send(()).ok();
    }
}

impl Drop for SyncWorker {
    fn drop(&mut self) {
        self.close();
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
}

/// What waits to be sent. It has its own connection, so that it can be counted during an exchange.
struct Outbox {
    project: Project,
    backlog: Backlog,
    newest: Serial,
}

impl Outbox {
    /// A file that can't be read fails the next exchange too, which says why.
    fn waiting(&mut self) -> Option<usize> {
        self.backlog.count(&self.project).ok()
    }

    /// Since the last time that this was asked.
    fn has_log_grown(&mut self) -> bool {
        let newest = self.project.newest_serial().unwrap_or(self.newest);
        std::mem::replace(&mut self.newest, newest) != newest
    }
}

struct SyncLoop {
    shared: Arc<Shared>,
    hub: Hub,
    project: Project,
    outbox: Outbox,
    idle_limit: Duration,
}

impl SyncLoop {
    fn run(mut self, stopped: &Receiver<()>, running: Sender<()>, learn: impl Fn()) {
        // `None` after a wrong password: trying it over and over could lock an account.
        let mut due = Some(Instant::now());
        loop {
            if self.refresh_status() {
                self.hub.hang_up();
            } else if due.is_some_and(|due| due <= Instant::now()) {
                due = self.exchange(&learn).map(|pause| Instant::now() + pause);
            }
            if stopped.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
                break;
            }
        }
        let is_reachable = self.shared.state.lock().status.problem.is_none();
        if is_reachable && self.outbox.waiting().is_some_and(|waiting| waiting > 0) {
            self.exchange(&learn);
        }
        drop((self.project, self.outbox, running));
    }

    /// Brings the status up to date, and returns whether to leave the hub alone. Work that a
    /// failure has held up is tried until it goes out.
    fn refresh_status(&mut self) -> bool {
        let (has_grown, waiting) = (self.outbox.has_log_grown(), self.outbox.waiting());
        let is_idle = {
            let mut state = self.shared.state.lock();
            if has_grown {
                state.last_activity = Instant::now();
            }
            let is_held_up = state.status.problem.is_some() && waiting != Some(0);
            !has_grown && !is_held_up && state.last_activity.elapsed() > self.idle_limit
        };
        self.shared.announce(|status| {
            status.waiting = waiting.unwrap_or(status.waiting);
            status.state = match status.state {
                HubState::Online if is_idle => HubState::Paused,
                HubState::Paused if !is_idle => HubState::Syncing,
                state => state,
            };
        });
        is_idle
    }

    /// Syncs on another thread, and meanwhile keeps the status true.
    fn sync(&mut self, synced: &mut Synced) -> Result<(), Error> {
        let Self { shared, hub, project, outbox, .. } = self;
        let (shared, start) = (&*shared, Instant::now());
        let watcher = |_| match shared.state.lock().closed {
            Some(closed) if closed.elapsed() > CLOSE_TIMEOUT => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let (report, outcome) = channel();
        let sync =
            move || report.send(Error::catching(|| Ok(hub.sync(project, synced, &watcher)?)));
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().name("exchange".into());
            thread.spawn_scoped(scope, sync).map_err(Error::internal)?;
            loop {
                match outcome.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) => {}
                    ended => return ended.map_err(Error::internal)?,
                }
                let waiting = outbox.waiting().unwrap_or_default();
                shared.announce(|status| {
                    // It falls only at the end, since a lead's shares go out after what is counted.
                    status.waiting = status.waiting.max(waiting);
                    if status.state == HubState::Online && start.elapsed() > SLOW {
                        status.state = HubState::Syncing;
                    }
                });
            }
        })
    }

    /// Returns how long to wait before the next.
    fn exchange(&mut self, learn: &impl Fn()) -> Option<Duration> {
        let mut synced = Synced::default();
        let problem = self.sync(&mut synced).err();
        let (state, pause) = match problem.as_ref().map(|problem| problem.code) {
            None => (HubState::Online, Some(Duration::ZERO)),
            Some(Code::Offline) => (HubState::Offline, Some(RETRY_OFFLINE)),
            Some(Code::Password) => (HubState::Stopped, None),
            Some(_) => (HubState::Stopped, Some(RETRY_STOPPED)),
        };
        if synced.refilled {
            self.outbox.backlog = Backlog::default();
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
        let waiting = self.outbox.waiting();
        self.shared.announce(|status| {
            (status.state, status.problem) = (state, problem);
            status.waiting = waiting.unwrap_or(status.waiting);
            status.left_out += synced.received.left_out;
        });
        pause
    }
}
