use std::sync::Arc;

use clausa_app::{Access, Code, HubState, HubStatus, Notice};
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
            let notice = self.notices.recv_timeout(std::time::Duration::from_secs(300)).unwrap();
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
