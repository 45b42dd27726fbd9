use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use clausa_app::{App, Code, Error, Home, Notice};
use clausa_store::Occasion;
use tempfile::TempDir;

use crate::{NoEncoder, Window, invented, label, unlabelled};

impl Window {
    /// With one review, and no suggestions to wait for.
    fn backing_up(every: Duration) -> Self {
        let (folder, (sender, notices)) = (Arc::new(TempDir::new().unwrap()), channel());
        let home = Home::at(folder.path()).with_backups_every(every);
        let app =
            App::new(home, Arc::new(NoEncoder), None, move |notice| drop(sender.send(notice)));
        let window = Self { app, notices, folder }.with_project("hotel", &unlabelled(&invented(1)));
        window.app.set_suggestions(false).unwrap();
        window
    }

    fn label_clause(&self, clause: usize) -> Result<(), Error> {
        let desk = self.app.open_review(self.key(0))?;
        self.app.edit(desk.review.clone(), 1, vec![label(&desk, clause, "claim")], 0).map(drop)
    }

    /// What the next notice about backups says.
    fn backup_problem(&self) -> Option<Error> {
        loop {
            let notice = self.notices.recv_timeout(Duration::from_secs(300)).unwrap();
            if let Notice::Backup { problem } = notice {
                return problem;
            }
        }
    }

    fn backed_up(&self) -> Vec<(Occasion, u32)> {
        self.app.backups().unwrap().iter().map(|backup| (backup.occasion, backup.edits)).collect()
    }
}

const NEVER: Duration = Duration::from_secs(3600);

#[test]
fn the_timer_backs_up_a_change_once() {
    let window = Window::backing_up(Duration::from_millis(20));
    window.label_clause(0).unwrap();
    window.wait_for(|| window.backed_up().contains(&(Occasion::Routine, 1)).then_some(()));
    window.app.quit();
    assert_eq!(window.backed_up().iter().filter(|(_, edits)| *edits == 1).count(), 1);
}

#[test]
fn merging_and_closing_each_leave_a_backup_that_restores_into_a_new_file() {
    let window = Window::backing_up(NEVER);
    std::fs::copy(window.path("p.clausa"), window.path("copy.clausa")).unwrap();
    window.label_clause(0).unwrap();
    window.app.merge(vec![window.path("copy.clausa")]).unwrap();
    window.label_clause(1).unwrap();
    window.app.close_project().unwrap();
    assert_eq!(window.backed_up(), [(Occasion::Routine, 2), (Occasion::Merge, 1)]);

    let file = window.app.backups().unwrap().remove(1).file;
    let refusal = window.app.restore_backup(file.clone(), window.path("p")).unwrap_err();
    assert_eq!(refusal.code, Code::Exists);
    let project = window.app.restore_backup(file, window.path("new")).unwrap();
    assert_eq!((project.name.as_str(), project.annotator.as_deref()), ("new", Some("Ann")));
    assert_eq!(window.open(0).rounds[0].labels[..2], [Some("claim".into()), None]);
}

#[test]
fn a_backup_that_fails_is_announced_and_stops_no_work() {
    let window = Window::backing_up(NEVER);
    std::fs::copy(window.path("p.clausa"), window.path("copy.clausa")).unwrap();
    std::fs::write(window.path("backups"), "in the way").unwrap();
    assert_eq!(window.app.merge(vec![window.path("copy.clausa")]).unwrap()[0].failure, None);
    assert!(window.backup_problem().unwrap().message.contains("no backup could be made"));
    window.label_clause(0).unwrap();
    assert_eq!(window.app.back_up().unwrap_err().code, Code::Storage);
    window.app.close_project().unwrap();
    assert_eq!(window.backup_problem().unwrap().code, Code::Storage);
}

#[cfg(unix)]
#[test]
fn a_project_that_is_deleted_while_open_is_rescued_with_its_last_label() {
    let window = Window::backing_up(NEVER);
    window.label_clause(0).unwrap();
    std::fs::remove_file(window.path("p.clausa")).unwrap();
    assert!(window.label_clause(1).unwrap_err().message.contains("deleted while it was open"));
    assert_eq!((window.backup_problem(), window.backed_up()), (None, vec![(Occasion::Routine, 1)]));
}
