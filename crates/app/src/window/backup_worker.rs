//! The thread that backs the open project up, whenever it has changed.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use clausa_store::{Backups, Occasion, Project};

use super::Notify;
use crate::{Error, Notice};

/// The first backup comes sooner than the rest, but after the models have loaded.
const FIRST_WITHIN: Duration = Duration::from_secs(60);
/// How long closing a project waits for its last backup. The thread goes on if the program does.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(10);

/// Dropping it stops the thread, with no last backup.
pub(super) struct BackupWorker {
    /// Each is a time by which a backup is wanted.
    deadlines: Sender<Instant>,
    /// Disconnects when the thread ends.
    ended: Receiver<()>,
}

impl BackupWorker {
    /// Its own connection to `project` can still read the file after it is moved or deleted.
    pub fn start(
        project: Project,
        backups: Backups,
        every: Duration,
        notify: Notify,
    ) -> Result<Self, Error> {
        let ((deadlines, asked), (running, ended)) = (channel(), channel());
        let run = move || {
            let mut due = Instant::now() + every.min(FIRST_WITHIN);
            loop {
                match asked.recv_timeout(due.saturating_duration_since(Instant::now())) {
                    Ok(deadline) => due = due.min(deadline),
                    Err(RecvTimeoutError::Disconnected) if due > Instant::now() => break,
                    Err(_) => {
                        let taken =
                            Error::catching(|| Ok(backups.take(&project, Occasion::Routine)?));
                        notify(Notice::Backup { problem: taken.err() });
                        due = Instant::now() + every;
                    }
                }
            }
            drop((project, running));
        };
        std::thread::Builder::new().name("backups".into()).spawn(run).map_err(Error::internal)?;
        Ok(Self { deadlines, ended })
    }

    pub fn hurry(&self, within: Duration) {
        self.deadlines.send(Instant::now() + within).ok();
    }

    /// Has a last backup made, and waits a while for it.
    pub fn finish(self) {
        self.hurry(Duration::ZERO);
        drop(self.deadlines);
        self.ended.recv_timeout(CLOSE_TIMEOUT).ok();
    }
}
