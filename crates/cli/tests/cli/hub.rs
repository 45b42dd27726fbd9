use std::process::Stdio;

use clausa_store::{PersonId, Project, ReviewQuery, Viewer};
use serde_json::{Value, json};

use crate::server::{LEAD_PASSWORD, Server};
use crate::team::annotate;
use crate::{Shell, invented, json_lines};

/// `p.clausa` with six reviews, each shared out to `a` and `b`.
fn shared_out() -> Shell {
    let shell = Shell::new();
    let bare = json_lines(&invented(0..6)).into_iter().map(|mut review| {
        review["annotations"] = json!([]);
        format!("{review}\n")
    });
    shell.write("in.jsonl", &bare.collect::<String>());
    shell.ok("import p.clausa in.jsonl");
    shell.ok("assign p.clausa --annotators a,b --per-review 2");
    shell
}

fn remembered(shell: &Shell) -> String {
    let saved = std::fs::read_dir(shell.0.path().join("home/hubs")).unwrap().next().unwrap();
    std::fs::read_to_string(saved.unwrap().path()).unwrap()
}

fn annotators(shell: &Shell, project: &str) -> Vec<Value> {
    let rounds = shell.export(project)[0]["annotations"].as_array().unwrap().clone();
    rounds.iter().map(|round| round["annotator"].clone()).collect()
}

#[test]
fn one_url_serves_the_lead_the_packets_and_a_lost_file() {
    let (server, shell) = (Server::new(), shared_out());
    let sync = |name: &str| shell.ok(&format!("sync {name}.clausa --hub {}", server.lead_url())).0;
    sync("p");
    for name in ["a", "b"] {
        shell.ok(&format!("packet p.clausa {name}.clausa --annotator {name}"));
        annotate(&shell, name, 0);
        assert_eq!(sync(name), "Sent 6 events and received 0.\n");
    }
    assert_eq!(sync("p"), "Sent 0 events and received 12 (12 finished rounds).\n");
    sync("a");
    assert_eq!(annotators(&shell, "a.clausa"), ["a"]);
    assert_eq!(annotators(&shell, "p.clausa"), ["a", "b"]);

    assert!(sync("rebuilt").starts_with("Made rebuilt.clausa: the lead's file."));
    assert_eq!(shell.export("rebuilt.clausa"), shell.export("p.clausa"));
    shell.ok("doctor rebuilt.clausa");
}

#[test]
fn a_restored_backup_catches_up_with_the_hub_and_sends_nothing_twice() {
    let (server, shell) = (Server::new(), shared_out());
    let sync = |name: &str| shell.ok(&format!("sync {name}.clausa --hub {}", server.lead_url())).0;
    sync("p");
    shell.ok("backups p.clausa --now");
    shell.ok("packet p.clausa a.clausa --annotator a");
    annotate(&shell, "a", 0);
    sync("a");
    sync("p");
    shell.ok("restore p.clausa restored.clausa");
    shell.ok("repair p.clausa repaired.clausa");
    for (name, received) in [("restored", "6 (6 finished rounds)"), ("repaired", "0")] {
        // With no address: it is connected as its original was.
        let mut sync = shell.command(&format!("sync {name}.clausa"));
        let said = sync.env("PGPASSWORD", LEAD_PASSWORD).output().unwrap().stdout;
        assert_eq!(
            String::from_utf8(said).unwrap(),
            format!("Sent 0 events and received {received}.\n")
        );
        assert_eq!(shell.export(&format!("{name}.clausa")), shell.export("p.clausa"));
    }
}

#[test]
fn an_annotator_is_invited_joins_and_is_revoked() {
    let (server, shell) = (Server::new(), shared_out());
    let as_lead = |line: &str| {
        let output = shell.command(line).env("PGPASSWORD", LEAD_PASSWORD).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    shell.fails("sync p.clausa", "give the hub's address");
    shell.fails(&format!("sync p.clausa --hub {}", server.url("lead")), "set PGPASSWORD");
    as_lead(&format!("sync p.clausa --hub {}", server.url("lead")));
    let invitation = as_lead("invite p.clausa --annotator A");
    let sync = format!("sync a.clausa --hub {}", invitation.trim());
    assert!(shell.ok(&sync).0.starts_with("Made a.clausa: a's share."));
    let again = format!("invite p.clausa --annotator A --hub {}", server.lead_url());
    shell.fails(&again, "a is already invited");
    annotate(&shell, "a", 0);
    shell.ok(&sync);
    let report: Value = serde_json::from_str(&as_lead("sync p.clausa --json")).unwrap();
    assert_eq!((&report["received"], &report["waiting"]), (&json!(6), &json!(0)));

    let renewed =
        format!("sync a.clausa --hub {}", as_lead("invite p.clausa --annotator a").trim());
    shell.fails(&sync, "sent you a newer invitation");
    shell.ok(&renewed);

    as_lead("revoke p.clausa --annotator a");
    assert_eq!(as_lead("members p.clausa"), "a: revoked\nb: not invited\n");
    shell.fails(&renewed, "the lead has revoked your access");
}

/// Runs a command with the lead's address, and returns what it printed.
fn as_lead(server: &Server, shell: &Shell, line: &str) -> String {
    shell.ok(&format!("{line} --hub {}", server.lead_url())).0
}

#[test]
fn an_undone_import_or_assignment_leaves_the_annotators_file_too() {
    let (server, shell) = (Server::new(), Shell::new());
    shell.write("in.jsonl", &invented(0..3));
    shell.ok("import p.clausa in.jsonl");
    shell.ok("assign p.clausa --annotators a --per-review 1");
    let invitation = as_lead(&server, &shell, "invite p.clausa --annotator a");
    let reviews_after_sync = || {
        as_lead(&server, &shell, "sync p.clausa");
        shell.ok(&format!("sync a.clausa --hub {}", invitation.trim()));
        let packet = Project::open(&shell.0.path().join("a.clausa")).unwrap();
        let list = packet.list(&PersonId::named("a"), &ReviewQuery::default(), 0, 9).unwrap();
        (list.rows.len(), packet.reviews(&Viewer::Lead).count())
    };
    assert_eq!(reviews_after_sync(), (3, 3));
    shell.ok("undo p.clausa");
    assert_eq!(reviews_after_sync().0, 0);
    shell.ok("assign p.clausa --annotators a --per-review 1 --limit 2");
    assert_eq!(reviews_after_sync().0, 2);
    shell.ok("undo p.clausa");
    shell.ok("undo p.clausa");
    assert_eq!(reviews_after_sync(), (0, 0));

    // The project no longer names her, but her invitation still works.
    assert_eq!(as_lead(&server, &shell, "members p.clausa"), "a: invited\n");
    as_lead(&server, &shell, "revoke p.clausa --annotator a");
    assert_eq!(as_lead(&server, &shell, "members p.clausa"), "a: revoked\n");
}

#[test]
fn someone_who_was_renamed_hears_of_it_and_keeps_their_place_on_the_hub() {
    let (server, shell) = (Server::new(), shared_out());
    let lead = |line: &str| as_lead(&server, &shell, line);
    let sync = |url: &str| format!("sync a.clausa --hub {}", url.trim());
    let first = sync(&lead("invite p.clausa --annotator a"));
    shell.ok(&first);
    annotate(&shell, "a", 0);
    shell.ok("rename p.clausa a Ada");
    lead("sync p.clausa");
    shell.ok(&first);
    lead("sync p.clausa");
    for file in ["a.clausa", "p.clausa"] {
        assert_eq!(annotators(&shell, file), ["Ada"]);
    }
    assert_eq!(lead("members p.clausa"), "Ada: invited\nb: not invited\n");
    assert!(lead("sync new.clausa --annotator ada").starts_with("Made new.clausa: Ada's share."));

    let second = sync(&lead("invite p.clausa --annotator Ada"));
    shell.fails(&first, "newer invitation");
    shell.ok(&second);
    lead("revoke p.clausa --annotator Ada");
    assert_eq!(lead("members p.clausa"), "Ada: revoked\nb: not invited\n");
    shell.fails(&second, "revoked");
}

#[test]
fn a_clean_copy_erases_from_the_hub_once_it_is_connected() {
    let (server, shell) = (Server::new(), shared_out());
    as_lead(&server, &shell, "sync p.clausa");
    shell.ok("copy p.clausa clean.clausa --without invented-0001");
    shell.fails("sync clean.clausa", "give the hub's address");
    // The review and its two assignments for the lead, and the review and one for each annotator.
    let said = as_lead(&server, &shell, "sync clean.clausa");
    assert_eq!(said, "Erased 7 events from the hub.\nSent 1 event and received 0.\n");
    let said = as_lead(&server, &shell, "sync p.clausa");
    assert!(said.starts_with("Deleted 1 review that the lead has erased."), "{said}");
}

#[test]
fn the_address_that_is_remembered_holds_what_variables_gave() {
    let (server, shell) = (Server::new(), Shell::new());
    let port = server.port.to_string();
    let mut command = shell.command("sync p.clausa --hub postgres://");
    command.envs([("PGHOST", "127.0.0.1"), ("PGPORT", &port), ("PGDATABASE", "team")]);
    command.envs([("PGUSER", "lead"), ("PGPASSWORD", LEAD_PASSWORD)]);
    assert!(command.output().unwrap().status.success());
    assert_eq!(
        remembered(&shell),
        format!("postgres://?host=127.0.0.1&port={port}&user=lead&dbname=team")
    );
    let mut again = shell.command("sync p.clausa");
    assert!(again.env("PGPASSWORD", LEAD_PASSWORD).output().unwrap().status.success());
}

#[test]
fn the_systems_authorities_can_be_asked_for_by_a_variable() {
    let (server, shell) = (Server::new(), Shell::new());
    let mut sync = shell.command(&format!("sync p.clausa --hub {}", server.lead_url()));
    let said = sync.env("PGSSLROOTCERT", "system").output().unwrap().stderr;
    assert!(String::from_utf8(said).unwrap().contains("there is no secure connection"));
}

#[test]
fn no_password_is_printed_or_saved() {
    let (server, shell) = (Server::new(), shared_out());
    let url = server.lead_url();
    let mut said = Vec::new();
    let mut run = |line: String, succeeds| {
        let output = shell.run(&line);
        assert_eq!(output.status.success(), succeeds, "{line}");
        said.extend([output.stdout, output.stderr].concat());
    };
    run(format!("sync new.clausa --hub {url}"), false);
    run(format!("sync p.clausa --hub {url}"), true);
    run(format!("sync p.clausa {url}"), false);
    run(format!("sync {url}"), false);
    run(format!("sync p.clausa --hub {url}_missing"), false);
    run(format!("sync p.clausa --hub {url}?sslmode=verify-full"), false);
    server.stop("fast");
    run(format!("sync p.clausa --hub {url}"), false);
    assert!(String::from_utf8_lossy(&said).contains("can't be reached"));
    assert!(!shell.0.path().join("new.clausa").exists());

    assert_eq!(remembered(&shell), server.url("lead"));
    for bytes in [said, shell.read("p.clausa"), shell.read("home/settings.json")] {
        assert!(!String::from_utf8_lossy(&bytes).contains(LEAD_PASSWORD));
    }
}

#[test]
fn a_killed_client_loses_and_doubles_nothing() {
    const REVIEWS: usize = 1800;
    // With the project's founding, its key, its scheme and the end of the import.
    const EVENTS: usize = REVIEWS + 4;
    let (server, shell) = (Server::new(), Shell::new());
    let sync = |name: &str| format!("sync {name}.clausa --hub {}", server.lead_url());
    shell.ok(&sync("p"));
    shell.ok(&sync("copy"));
    let review = |n| json!({"text": format!("Stay {n}."), "clauses": [{"start": 0, "end": 6}]});
    shell.write("in.jsonl", &(0..REVIEWS).map(|n| format!("{}\n", review(n))).collect::<String>());
    shell.ok("import p.clausa in.jsonl");
    let events = format!(
        "{}.events",
        server.admin("SELECT nspname FROM pg_namespace WHERE nspname ~ '^clausa_'")
    );
    let kill = |name: &str, when: &dyn Fn()| {
        let mut command = shell.command(&sync(name));
        let mut client = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        when();
        client.kill().unwrap();
        assert!(!client.wait().unwrap().success());
    };

    // The second batch sticks on the server, and the client dies without hearing of it.
    server.admin(&format!(
        "CREATE TABLE gate AS SELECT true AS shut; GRANT SELECT ON gate TO lead;
         CREATE FUNCTION stick() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             WHILE (SELECT shut FROM public.gate) LOOP PERFORM pg_sleep(0.02); END LOOP; RETURN NEW;
         END $$;
         CREATE TRIGGER stick AFTER INSERT ON {events}
         FOR EACH ROW WHEN (NEW.place = 700) EXECUTE FUNCTION stick()"
    ));
    let stuck = "SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    kill("p", &|| server.wait_for(stuck, "t"));
    server.admin("UPDATE gate SET shut = false");
    shell.ok(&sync("p"));
    let tally = format!("SELECT count(*), count(DISTINCT event ->> 'id') FROM {events}");
    assert_eq!(server.admin(&tally), format!("{EVENTS}|{EVENTS}"));

    // This one dies while it writes what it has received.
    let journal = shell.0.path().join("copy.clausa-journal");
    let size = shell.read("copy.clausa").len() as u64;
    kill("copy", &|| {
        let start = std::time::Instant::now();
        let has_grown = || shell.0.path().join("copy.clausa").metadata().unwrap().len() > size;
        while !(has_grown() && journal.exists()) {
            assert!(start.elapsed().as_secs() < 300, "the client wrote nothing");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    });
    shell.ok(&sync("copy"));
    assert_eq!(shell.export("copy.clausa"), shell.export("p.clausa"));
    assert_eq!(server.admin(&tally), format!("{EVENTS}|{EVENTS}"));
    shell.ok("doctor copy.clausa");
}
