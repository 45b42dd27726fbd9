//! What an annotator can and can't do with `psql`.

use clausa_corpus::{Annotation, AnnotationKind};
use clausa_hub::{Error, Wanted};
use clausa_store::{Directive, Event, Viewer, doctor};
use serde_json::{Value, json};

use crate::server::Server;
use crate::team::{Client, new_id, review};
use crate::{Session, assert_refused, insert, json, own_stream};

struct Office {
    server: Server,
    lead: Client,
    ann: Client,
    bo: Client,
}

/// Ann and Bo have labelled `r0`, which has gold and is a hidden check. `r2` is Bo's alone.
fn office() -> Office {
    let server = Server::new();
    let mut lead = Client::lead(&server.lead_url(), 3);
    let (mut ann, mut bo) = (lead.hire("Ann", [0, 1]), lead.hire("Bo", [0, 2]));
    let mut with_gold = review(0);
    with_gold.annotations.push(Annotation {
        kind: AnnotationKind::Gold,
        ..Annotation::new("Lena", vec![Some("other".into()); 4], Vec::new())
    });
    lead.project.import(&lead.actor, "a file", |importer| importer.add(with_gold)).unwrap();
    lead.direct([Directive::Check { review: lead.key(0), person: ann.actor.person.clone() }]);
    ann.label(0, 0, "claim");
    bo.label(0, 0, "premise");
    for client in [&mut ann, &mut bo, &mut lead] {
        client.sync();
    }
    Office { server, lead, ann, bo }
}

impl Office {
    fn as_ann(&self, sql: &str) -> Result<String, String> {
        let path = format!("SET search_path = {}", self.lead.schema());
        self.server.psql(&self.ann.url, &[&path, sql])
    }

    /// A copy of Ann's last decision, under a new id.
    fn honest(&self) -> Event {
        Event { id: new_id(), ..self.ann.events().pop().unwrap() }
    }

    fn add(&self, event: &Value) -> Result<String, String> {
        self.as_ann(&insert(&self.ann, &own_stream(&self.ann), event))
    }
}

#[test]
fn she_reads_her_share_and_nothing_else() {
    let office = office();
    let Office { lead, ann, bo, .. } = &office;
    let seen = office.as_ann("SELECT event ->> 'id' FROM events").unwrap();
    assert_eq!(
        seen.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>(),
        ann.ids()
    );
    assert_eq!(ann.events(), lead.share(ann));
    let all = office.as_ann("COPY events TO STDOUT").unwrap();
    for secret in [&bo.actor.person.0, &lead.key(2), "check_set", "gold"] {
        assert!(!all.contains(secret), "{secret}");
    }
    assert_eq!(office.as_ann("SELECT name FROM members").unwrap(), "Ann");
    assert_refused(office.as_ann("SET row_security = off; SELECT * FROM events"), "row-level");
    assert_refused(office.as_ann("SET ROLE lead"), "permission denied");
    office.server.admin("ANALYZE");
    let statistics = "SELECT count(*) FROM pg_stats WHERE schemaname = current_schema";
    assert_eq!(office.as_ann(statistics).unwrap(), "0");
}

#[test]
fn neither_a_plan_nor_an_error_tells_her_of_hidden_rows() {
    let office = office();
    let Office { lead, ann, bo, .. } = &office;
    let plan = |review: usize| {
        let key = lead.key(review);
        let sql = format!(
            "EXPLAIN (ANALYZE, TIMING off, SUMMARY off) SELECT * FROM events
             WHERE event ->> 'kind' = 'check_set' AND event ->> 'review' = '{key}'"
        );
        office.as_ann(&sql).unwrap().replace(&key, "KEY")
    };
    assert_eq!(plan(0), plan(1));
    let division =
        "SELECT count(*) FROM events WHERE 1 / (event ->> 'kind' <> 'check_set')::int = 0";
    assert_eq!(office.as_ann(division).unwrap(), "0");

    // A review that a colleague has too would be likelier to be a check.
    let answers = [0, 1].map(|review| {
        let is_wanted = |event: &Event| event.review == Some(lead.key(review));
        let added = json(&ann.events().into_iter().find(is_wanted).unwrap());
        let sql = insert(ann, &format!("to:{}", bo.actor.person.0), &added);
        office.as_ann(&format!("{sql} ON CONFLICT DO NOTHING")).unwrap_err()
    });
    assert_eq!(answers[0], answers[1]);
}

#[test]
fn nobody_changes_history() {
    let office = office();
    let changes = ["UPDATE events SET event = '{}'", "DELETE FROM events", "TRUNCATE events"];
    for sql in changes.into_iter().chain([
        "UPDATE members SET person = 'x'",
        "INSERT INTO members VALUES ('x', 'x', 'x')",
        "INSERT INTO migrations VALUES (9)",
        "INSERT INTO events VALUES ('x', 9, gen_random_uuid(), '{}')",
        "CREATE TABLE mine ()",
        "BEGIN; LOCK events",
        "SET session_replication_role = replica",
    ]) {
        assert_refused(office.as_ann(sql), "permission denied");
    }
    for sql in ["DROP TABLE events", "ALTER TABLE events DISABLE ROW LEVEL SECURITY"] {
        assert_refused(office.as_ann(sql), "must be owner");
    }
    let path = format!("SET search_path = {}", office.lead.schema());
    for sql in changes {
        assert_refused(office.server.psql(&office.lead.url, &[&path, sql]), "never changed");
    }
}

#[test]
fn she_writes_only_her_own_work() {
    let mut office = office();
    let (ann, bo) = (office.ann.actor.person.0.clone(), office.bo.actor.person.0.clone());
    let honest = office.honest();
    for stream in ["lead".into(), format!("to:{ann}"), format!("from:{bo}"), "other".into()] {
        assert_refused(office.as_ann(&insert(&office.ann, &stream, &json(&honest))), "row-level");
    }
    let leads = office.lead.events().into_iter().filter(|event| !event.kind.starts_with("round_"));
    let mut changes: Vec<_> =
        leads.map(|event| json!({"kind": event.kind, "body": event.body})).collect();
    changes.extend([
        json!({"author": bo}),
        json!({"author": "command-line"}),
        json!({"audience": "everyone"}),
        json!({"audience": format!("person:{bo}")}),
        json!({"body": honest.body.replace(&ann, &bo)}),
        json!({"kind": "round_imported", "body": honest.body.replace("annotation", "gold")}),
        json!({"body": "{"}),
        json!({"body": {}}),
        json!({"clock": i64::MAX}),
        json!({"clock": 1u64 << 53}),
        json!({"clock": -1}),
        json!({"clock": "7"}),
        json!({"version": 1.5}),
        json!({"id": null}),
        json!({"device": 7}),
        json!({"review": ["x"]}),
        json!({"extra": 1}),
    ]);
    for change in changes {
        let mut forged = json(&honest);
        forged.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        assert_refused(office.add(&forged), "row-level security");
    }
    assert_refused(office.add(&json!([1])), "row-level security");
    office.add(&json(&honest)).unwrap();
    assert_eq!(office.lead.sync().received.events, 1);
}

#[test]
fn she_cannot_squat_on_an_id() {
    let mut office = office();
    // A packet may tell her the id of an event that has not reached the hub yet.
    office.lead.assign("Ann", [2]);
    let assigned = office.lead.events().pop().unwrap();
    office.add(&json(&Event { id: assigned.id.clone(), ..office.honest() })).unwrap();

    let synced = office.lead.sync();
    assert_eq!((synced.received.left_out, synced.sent), (1, 1));
    let rebuilt = Client::fetch(&office.lead.url, "Lena", &Wanted::default()).unwrap();
    assert_eq!(rebuilt.events(), office.lead.events());
    office.ann.sync();
    assert!(office.ann.events().contains(&assigned));
}

#[test]
fn a_row_that_cannot_be_replayed_holds_up_nothing() {
    let mut office = office();
    // The first is kept, with no effect. The second would fail the batch that it is in.
    let mut senseless = office.honest();
    senseless.body = senseless.body.replace(r#""edits":["#, r#""edits":[7,"#);
    let clashing = Event { id: office.lead.events()[0].id.clone(), ..office.honest() };
    for event in [senseless, clashing] {
        office.add(&json(&event)).unwrap();
    }
    // Only the owner could add these, past the policy.
    let forged = Event {
        author: office.bo.actor.person.clone(),
        audience: "everyone".into(),
        ..office.honest()
    };
    for row in [json!({"id": 7}), json(&forged)] {
        office.server.admin(&insert(&office.ann, &own_stream(&office.ann), &row));
    }
    office.ann.label(1, 0, "claim");
    office.bo.label(2, 0, "claim");
    office.ann.sync();
    office.bo.sync();

    let received = office.lead.sync().received;
    assert_eq!((received.events, received.left_out), (3, 3));
    let held = office.lead.ids();
    assert!(office.bo.ids().is_subset(&held) && office.ann.ids().is_subset(&held));
    assert!(!held.contains(&forged.id));
    assert!(office.lead.project.reviews(&Viewer::Lead).all(|review| review.is_ok()));
    assert_eq!(doctor(office.lead.project.path()).unwrap().problems, [""; 0]);
    assert_eq!(office.lead.sync().received.left_out, 0);
}

#[test]
fn revoking_shuts_her_out_at_once_and_a_new_invitation_lets_her_back() {
    let mut office = office();
    let person = office.lead.project.setup().unwrap().person_named("Ann").unwrap().clone();
    let mut open = Session::open(&office.server, &office.ann.url);
    let late = insert(&office.ann, &own_stream(&office.ann), &json(&office.honest()));
    assert!(open.run(&format!("BEGIN; {late}")));
    office.lead.hub.revoke(&office.lead.project, &person).unwrap();

    let sessions = "SELECT count(*) FROM pg_stat_activity WHERE usename LIKE 'clausa_ann%'";
    office.server.wait_for(sessions, "0");
    assert!(!open.run("COMMIT"));
    assert_refused(office.as_ann("SELECT 1"), "not permitted to log in");
    office.ann.label(1, 0, "claim");
    office.ann.try_sync().unwrap_err();
    assert!(matches!(office.ann.try_sync(), Err(Error::Revoked)));
    assert!(office.lead.hub.members(&office.lead.project).unwrap()[0].revoked);

    // The policies hold even if the login is let in.
    let login =
        office.server.admin("SELECT rolname FROM pg_roles WHERE rolname LIKE 'clausa_ann%'");
    office.server.admin(&format!("ALTER ROLE {login} LOGIN"));
    assert_eq!(office.as_ann("SELECT count(*) FROM events").unwrap(), "0");
    assert_refused(office.as_ann(&late), "row-level security");
    assert!(matches!(office.ann.try_sync(), Err(Error::Revoked)));

    let url = office.lead.invitation("Ann").unwrap();
    assert!(matches!(office.ann.try_sync(), Err(Error::Revoked)));
    office.ann.hub = crate::team::hub(&url);
    office.ann.sync();
    assert_eq!(office.lead.sync().received.events, 1);
}

#[test]
fn her_open_transaction_holds_up_nobody() {
    let mut office = office();
    let mut open = Session::open(&office.server, &office.ann.url);
    let row = insert(&office.ann, &own_stream(&office.ann), &json(&office.honest()));
    let lock = format!(
        "DO $$ BEGIN PERFORM pg_advisory_lock(hashtext('{}')); END $$",
        office.lead.schema()
    );
    assert!(open.run(&format!("BEGIN; {row}; {lock}; ALTER ROLE CURRENT_USER PASSWORD 'x'")));

    office.bo.label(2, 0, "claim");
    assert_eq!(office.bo.try_sync().unwrap().sent, 1);
    office.lead.assign("Ann", [2]);
    office.lead.hub.connect(&office.lead.project).unwrap();
    let synced = office.lead.try_sync().unwrap();
    assert_eq!((synced.received.events, synced.shared), (1, 2));
    let person = office.lead.project.setup().unwrap().person_named("Ann").unwrap().clone();
    office.lead.hub.revoke(&office.lead.project, &person).unwrap();
}

#[test]
fn a_file_needs_its_own_persons_login() {
    let Office { lead, ann, bo, server: _server } = office();
    assert_refused(crate::team::hub(&ann.url).connect(&bo.project), "another annotator's");
    assert_refused(crate::team::hub(&ann.url).connect(&lead.project), "lead's own address");
    let wanted = Wanted { annotator: Some("Bo".into()), project: None };
    assert_refused(Client::fetch(&ann.url, "Bo", &wanted), "another annotator's");
}
