use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use clausa_app::{Access, App, Code, Home, HubState, HubStatus, Notice};
use clausa_store::Guidelines;
use serde_json::json;
use tempfile::TempDir;

use crate::server::{LEAD_PASSWORD, Server};
use crate::{NoEncoder, Window, invented, label, unlabelled};

impl Window {
    fn wait_for_hub(&self, state: HubState, waiting: usize) -> HubStatus {
        let is_wanted = |status: &HubStatus| (status.state, status.waiting) == (state, waiting);
        self.wait_for(|| self.app.hub_status().unwrap().filter(is_wanted))
    }

    /// Waits without asking, which would count as someone at the window.
    fn overhear(&self, state: HubState) {
        let hear = || self.notices.recv_timeout(Duration::from_secs(300)).unwrap();
        while !matches!(hear(), Notice::Hub { status } if status.state == state) {}
    }

    fn share_out(&self, limit: usize) {
        let plan = json!({
            "annotators": ["Bo"], "per_review": 1, "limit": limit,
            "checks": 0, "practice": 0, "blind_share": 1.0, "seed": 0
        });
        self.app.as_lead(|lead| lead.assign(serde_json::from_value(plan).unwrap())).unwrap();
    }

    /// The reviews of the next arrival.
    fn arrival(&self) -> Vec<String> {
        loop {
            let notice = self.notices.recv_timeout(Duration::from_secs(300)).unwrap();
            if let Notice::Arrived { reviews, .. } = notice {
                return reviews;
            }
        }
    }
}

/// The lead's window, and that of Bo, who has one review of three. With Bo's invitation.
fn team(server: &Server) -> (Window, Window, String) {
    let lead = Window::new("hotel", &unlabelled(&invented(3)));
    lead.share_out(1);
    lead.app.connect_hub(server.url("lead"), LEAD_PASSWORD.into()).unwrap();
    let url = lead.app.invite("bo".into()).unwrap().url;
    lead.wait_for_hub(HubState::Online, 0);

    let bo = Window::launch(Arc::new(TempDir::new().unwrap()), Arc::new(NoEncoder));
    let project = bo.app.hub_projects(url.clone(), String::new()).unwrap().remove(0);
    assert_eq!((project.name.as_str(), project.is_lead), ("p", false));
    let view = bo.app.join_hub("job".into(), url.clone(), String::new(), project.id, bo.path("p"));
    let view = view.unwrap();
    assert_eq!((view.annotator.as_deref(), view.counts.all), (Some("Bo"), 1));
    (lead, bo, url)
}

#[test]
fn work_and_assignments_travel_by_themselves_and_wait_while_the_hub_is_down() {
    let server = Server::new();
    let (lead, bo, _) = team(&server);
    let desk = bo.open(0);
    bo.edit(&desk, vec![label(&desk, 0, "claim")]);
    assert_eq!(lead.arrival(), std::slice::from_ref(&desk.review));

    lead.share_out(2);
    let guidelines = Guidelines { text: "Be kind.".into(), examples: Vec::new() };
    lead.app.as_lead(|lead| lead.set_guidelines(guidelines)).unwrap();
    bo.wait_for(|| {
        let view = bo.app.project().unwrap();
        (view.counts.all == 3 && view.guidelines.len() == 1).then_some(())
    });

    server.stop("fast");
    bo.edit(&desk, vec![label(&desk, 0, "other")]);
    assert_eq!(bo.wait_for_hub(HubState::Offline, 1).problem.unwrap().code, Code::Offline);
    server.start();
    assert_eq!(bo.wait_for_hub(HubState::Online, 0).problem, None);
    assert_eq!(lead.arrival(), [desk.review]);

    lead.app.revoke("Bo".into()).unwrap();
    assert!(bo.wait_for_hub(HubState::Stopped, 0).problem.unwrap().message.contains("revoked"));
    let access: Vec<_> =
        lead.app.hub_members().unwrap().iter().map(|member| member.access).collect();
    assert_eq!(access, [Access::Uninvited, Access::Revoked]);
}

#[test]
fn with_no_keychain_a_password_lasts_until_the_program_ends() {
    let server = Server::new();
    let (lead, bo, url) = team(&server);
    bo.app.close_project().unwrap();
    bo.app.open_project(bo.path("p.clausa")).unwrap();
    assert!(bo.wait_for_hub(HubState::Online, 0).forgets_password);

    // The last decision goes out as the project closes.
    let desk = bo.open(0);
    bo.edit(&desk, vec![label(&desk, 0, "claim")]);
    let bo = bo.relaunch();
    assert_eq!(lead.arrival(), [desk.review]);

    bo.app.start().unwrap();
    assert_eq!(bo.wait_for_hub(HubState::Stopped, 0).problem.unwrap().code, Code::Password);
    bo.app.connect_hub(url, String::new()).unwrap();
    bo.wait_for_hub(HubState::Online, 0);
}

#[test]
fn a_file_syncs_only_where_and_while_its_user_chose_so() {
    let server = Server::new();
    let (lead, bo, _) = team(&server);
    let clean = lead.path("clean.clausa");
    lead.app.as_lead(|lead| lead.write_clean_copy(clean.clone(), Vec::new())).unwrap();
    for (path, syncs) in
        [(clean, false), (bo.path("p.clausa"), false), (lead.path("p.clausa"), true)]
    {
        lead.app.open_project(path).unwrap();
        assert_eq!(lead.app.hub_status().unwrap().is_some(), syncs);
    }
    lead.app.disconnect_hub().unwrap();
    lead.app.open_project(lead.path("p.clausa")).unwrap();
    assert_eq!(lead.app.hub_status().unwrap(), None);
}

#[test]
fn a_restored_backup_is_connected_if_its_original_was() {
    let server = Server::new();
    let (lead, bo, _) = team(&server);
    let clean = lead.path("clean.clausa");
    lead.app.back_up().unwrap();
    lead.app.as_lead(|lead| lead.write_clean_copy(clean.clone(), Vec::new())).unwrap();
    lead.app.open_project(clean).unwrap();
    lead.app.back_up().unwrap();
    let desk = bo.open(0);
    bo.edit(&desk, vec![label(&desk, 0, "claim")]);

    let backups = lead.app.backups().unwrap();
    let restore = |name: &str| {
        let backup = backups.iter().find(|backup| backup.project.ends_with(name)).unwrap();
        lead.app.restore_backup(backup.file.clone(), lead.path(&format!("new-{name}"))).unwrap();
        lead.app.hub_status().unwrap()
    };
    assert_eq!(restore("clean.clausa"), None);
    std::fs::remove_file(lead.path("p.clausa")).unwrap();
    assert!(restore("p.clausa").is_some());
    assert_eq!(lead.arrival(), [desk.review]);
}

#[test]
fn work_shows_as_waiting_while_the_hub_does_not_answer() {
    let server = Server::with("fsync = off");
    let (_lead, bo, _) = team(&server);
    bo.wait_for_hub(HubState::Online, 0);
    // Each of Bo's exchanges begins by reading this table.
    let schema = server.admin("SELECT nspname FROM pg_namespace WHERE nspname ~ '^clausa_'");
    let mut psql = server.psql_command(&server.admin_url("team"));
    let mut psql = psql.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(psql.stdin.as_ref().unwrap(), "BEGIN; LOCK {schema}.migrations; SELECT 1;").unwrap();
    BufReader::new(psql.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    server.wait_for("SELECT count(*) FROM pg_locks WHERE NOT granted", "2");

    let desk = bo.open(0);
    bo.edit(&desk, vec![label(&desk, 0, "claim")]);
    let status = bo.wait_for(|| bo.app.hub_status().unwrap().filter(|status| status.waiting > 0));
    // So it was told before the exchange gave up.
    assert_eq!(status.problem, None);
    psql.wait().unwrap();
    bo.wait_for_hub(HubState::Online, 0);
}

#[test]
fn an_idle_window_leaves_the_hub_alone_until_someone_comes_back() {
    let server = Server::new();
    let (lead, bo, url) = team(&server);
    bo.app.quit();
    let (folder, (sender, notices)) = (bo.folder, channel());
    let home = Home::at(folder.path()).with_hub_idle_limit(Duration::from_secs(3));
    let app = App::new(home, Arc::new(NoEncoder), None, move |notice| drop(sender.send(notice)));
    let bo = Window { app, notices, folder };
    bo.app.start().unwrap();
    bo.app.connect_hub(url, String::new()).unwrap();
    bo.overhear(HubState::Paused);
    server.wait_for("SELECT count(*) FROM pg_stat_activity WHERE usename ~ '^clausa_'", "0");

    lead.share_out(2);
    bo.wait_for_hub(HubState::Online, 0);
    bo.wait_for(|| {
        bo.app.hub_status().unwrap();
        (bo.app.project().unwrap().counts.all == 3).then_some(())
    });
    bo.overhear(HubState::Paused);
    let desk = bo.open(0);
    bo.edit(&desk, vec![label(&desk, 0, "claim")]);
    assert_eq!(lead.arrival(), [desk.review]);
}

#[test]
fn inviting_someone_new_never_replaces_an_invitation() {
    let server = Server::new();
    let (lead, bo, url) = team(&server);
    for name in ["BO", "Bo", " bo "] {
        let refusal = lead.app.invite(name.into()).err().unwrap();
        assert!(refusal.message.starts_with("Bo is already invited"), "{}", refusal.message);
    }
    assert_eq!(bo.app.hub_projects(url, String::new()).unwrap().len(), 1);
    lead.app.revoke("Bo".into()).unwrap();
    bo.app.connect_hub(lead.app.invite("Bo".into()).unwrap().url, String::new()).unwrap();
    bo.wait_for_hub(HubState::Online, 0);
}
