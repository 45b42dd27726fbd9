//! The window's commands for backups, and the moments at which it has one made.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clausa_store::{Backup, Project};

use super::App;
use super::backup_worker::BackupWorker;
use crate::project::with_extension;
use crate::{Code, Error, Notice, ProjectView};

const PACKET_BACKUP_WITHIN: Duration = Duration::from_secs(30);

impl App {
    pub fn backups(&self) -> Result<Vec<Backup>, Error> {
        Ok(self.home.backups().all()?)
    }

    pub fn back_up(&self) -> Result<(), Error> {
        self.home.back_up(&self.own_connection()?)?;
        (self.notify)(Notice::Backup { problem: None });
        Ok(())
    }

    pub fn restore_backup(&self, backup: PathBuf, path: PathBuf) -> Result<ProjectView, Error> {
        let path = with_extension(path);
        self.home.restore(&backup, &path)?;
        self.open_project(path)
    }

    pub(super) fn start_backup_worker(&self, path: &Path) -> Result<BackupWorker, Error> {
        let (backups, every) = (self.home.backups(), self.home.backup_interval());
        BackupWorker::start(Project::open(path)?, backups, every, self.notify.clone())
    }

    /// The project that was open gets its last backup.
    pub(super) fn replace_backup_worker(&self, next: Option<BackupWorker>) {
        let last = std::mem::replace(&mut *self.backup_worker.lock(), next);
        last.into_iter().for_each(BackupWorker::finish);
    }

    /// A file that takes no more labels may be gone, with its last ones in no backup yet. And a
    /// newer packet may be saved over this one at any time.
    pub(super) fn back_up_after_edit(&self, failure: Option<&Error>) {
        let within = match failure {
            Some(failure) if failure.code == Code::Storage => Duration::ZERO,
            None if self.session().is_ok_and(|session| session.is_packet) => PACKET_BACKUP_WITHIN,
            _ => return,
        };
        self.backup_worker.lock().iter().for_each(|worker| worker.hurry(within));
    }
}
