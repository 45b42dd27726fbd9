//! Backs projects up, and makes new ones from backups or damaged files.

use std::path::Path;

use clausa_store::{Backup, Backups, Diagnosis, Occasion, Project, Repaired, doctor};

use crate::{Error, Home};

impl Home {
    /// Backs up a project now.
    pub fn back_up(&self, project: &Project) -> Result<(), Error> {
        Ok(self.backups().take(project, Occasion::Request).map(drop)?)
    }

    /// Returns the failure, if any. A merge is all or nothing, so it goes on without a backup.
    pub fn back_up_before_merge(&self, project: &Project) -> Option<Error> {
        self.backups().take(project, Occasion::Merge).err().map(Error::from)
    }

    /// A packet's work comes back from its backups if a newer packet is saved over it.
    pub fn back_up_if_packet(&self, project: &Project) -> Result<(), Error> {
        if project.setup()?.packet_owner.is_some() {
            self.backups().take(project, Occasion::Routine)?;
        }
        Ok(())
    }

    /// Makes a project from a backup. It is connected to the hub that its original was.
    pub fn restore(&self, backup: &Path, out: &Path) -> Result<(), Error> {
        let restored = Backups::restore(backup, out)?;
        let mut known = self.backups().all().unwrap_or_default().into_iter();
        match known.find(|known| known.file.file_name() == backup.file_name()) {
            Some(known) => self.pass_hub_on(Path::new(&known.project), &restored),
            None => self.count_as_connected(&restored),
        }
    }

    /// `source` is a backup, or a project, whose newest sound backup is then used and returned.
    pub fn restore_from(
        &self,
        source: &Path,
        out: &Path,
        warn: impl Fn(Error),
    ) -> Result<Option<Backup>, Error> {
        if Backups::recognises(source) {
            return self.restore(source, out).map(|()| None);
        }
        let is_sound =
            |backup: &Backup| backup.verify().map_err(|fault| warn(fault.into())).is_ok();
        let newest = self.backups().of(source)?.into_iter().find(is_sound).ok_or_else(|| {
            Error::bad_input(format!(
                "{} is not a backup, and has no sound one; `clausa backups` lists every project's",
                source.display()
            ))
        })?;
        self.restore(&newest.file, out).map(|()| Some(newest))
    }

    /// Writes a sound project from a damaged one, and checks it.
    pub fn repair(&self, damaged: &Path, out: &Path) -> Result<(Repaired, Diagnosis), Error> {
        let repaired = clausa_store::repair(damaged, out, &self.backups())?;
        let diagnosis = doctor(out)?;
        if let Some(problem) = diagnosis.problems.first() {
            return Err(Error::internal(format_args!("in {}, {problem}", out.display())));
        }
        self.pass_hub_on(damaged, &Project::open(out)?)?;
        Ok((repaired, diagnosis))
    }
}
