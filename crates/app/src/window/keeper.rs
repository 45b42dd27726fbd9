//! The thread that backs the open project up, whenever it has changed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use clausa_store::{Backups, Occasion, Project};
use parking_lot::{Condvar, Mutex};

use super::Notify;
use crate::{Error, Notice};

/// The first backup comes sooner than the rest, but after the models have loaded.
const FIRST_WITHIN: Duration = Duration::from_secs(60);
/// How long closing a project waits for its last backup. The thread goes on if the program does.
const FAREWELL: Duration = Duration::from_secs(10);

/// Dropping it stops the thread, with no last backup.
pub(super) struct Keeper(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// When a backup that was asked for is due.
    due: Option<Instant>,
    is_closed: bool,
    has_ended: bool,
}

impl Keeper {
    /// Its own connection to `project` can still read the file after it is moved or deleted.
    pub fn start(
        project: Project,
        backups: Backups,
        every: Duration,
        notify: Notify,
    ) -> Result<Self, Error> {
        let keeper = Self(Arc::default());
        let shared = keeper.0.clone();
        let rounds = move || {
            let mut pause = every.min(FIRST_WITHIN);
            while shared.wait(pause) {
                let taken = Error::catching(|| Ok(backups.take(&project, Occasion::Routine)?));
                notify(Notice::Backup { problem: taken.err() });
                pause = every;
            }
            drop(project);
            shared.change(|state| state.has_ended = true);
        };
        std::thread::Builder::new().name("keeper".into()).spawn(rounds).map_err(Error::internal)?;
        Ok(keeper)
    }

    pub fn hurry(&self, within: Duration) {
        let due = Instant::now() + within;
        self.0.change(|state| state.due = Some(state.due.map_or(due, |sooner| sooner.min(due))));
    }

    /// Has a last backup made, and waits a while for it.
    pub fn finish(self) {
        let shared = &self.0;
        shared.change(|state| (state.due, state.is_closed) = (Some(Instant::now()), true));
        shared.changed.wait_while_for(&mut shared.state.lock(), |state| !state.has_ended, FAREWELL);
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.0.change(|state| state.is_closed = true);
    }
}

impl Shared {
    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock());
        self.changed.notify_all();
    }

    /// Returns whether to make a backup, or else to stop.
    fn wait(&self, pause: Duration) -> bool {
        let mut state = self.state.lock();
        let routine = Instant::now() + pause;
        loop {
            let due = state.due.map_or(routine, |due| due.min(routine));
            if due <= Instant::now() {
                state.due = None;
                return true;
            } else if state.is_closed {
                return false;
            }
            self.changed.wait_until(&mut state, due);
        }
    }
}
