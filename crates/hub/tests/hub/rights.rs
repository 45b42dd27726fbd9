//! What a lead's login and database need, and what is said when they lack it.

use clausa_hub::Wanted;

use crate::server::Server;
use crate::team::Client;
use crate::{assert_refused, insert, json, own_stream};

#[test]
fn each_missing_right_is_named_with_the_statement_that_grants_it() {
    let server = Server::new();
    server.admin(
        "CREATE ROLE \"Lena\" LOGIN PASSWORD 'x'; REVOKE CONNECT ON DATABASE team FROM PUBLIC;
         GRANT CONNECT ON DATABASE team TO \"Lena\"",
    );
    let mut lead = Client::unconnected(&server.url("Lena:x"), "Hotels", 1);
    lead.assign("Ann", [0]);
    let follow_advice = |error: clausa_hub::Error, expected: &str| {
        let message = error.to_string();
        let (_, advice) = message.split_once("to run: ").expect(&message);
        assert_eq!(advice, expected);
        server.admin(advice);
    };
    let error = lead.hub.connect(&lead.project).unwrap_err();
    follow_advice(error, r#"GRANT CREATE ON DATABASE "team" TO "Lena""#);
    lead.hub.connect(&lead.project).unwrap();
    lead.sync();
    follow_advice(lead.invitation("Ann").unwrap_err(), r#"ALTER ROLE "Lena" CREATEROLE"#);
    let error = lead.invitation("Ann").unwrap_err();
    follow_advice(error, r#"GRANT CONNECT ON DATABASE "team" TO "Lena" WITH GRANT OPTION"#);

    let url = lead.invitation("Ann").unwrap();
    let ann = Client::fetch(&url, "Ann", &Wanted::default()).unwrap();
    assert_eq!(ann.events(), lead.share(&ann));
    assert_eq!(server.admin("SELECT count(*) FROM pg_roles WHERE rolname LIKE 'clausa%'"), "1");
}

#[test]
fn the_database_must_be_able_to_hold_any_text() {
    let server = Server::new();
    let url = |encoding: &str| {
        server.admin(&format!(
            "CREATE DATABASE {encoding} OWNER lead TEMPLATE template0 ENCODING {encoding}"
        ));
        server.lead_url().replace("/team", &format!("/{encoding}"))
    };
    let mut lead = Client::unconnected(&url("latin1"), "Hotels", 1);
    assert_refused(lead.hub.connect(&lead.project), "encoding is LATIN1");

    let mut lead = Client::lead(&url("sql_ascii"), 1);
    let mut ann = lead.hire("Zoë", [0]);
    assert_eq!(ann.events(), lead.share(&ann));
    ann.label(0, 0, "claim");
    let mut event = ann.events().pop().unwrap();
    event.device = "BROKEN".into();
    let sql = insert(&ann, &own_stream(&ann), &json(&event));
    let sql =
        sql.replace(", '{", ", replace('{").replace("}')", r"}', 'BROKEN', chr(255))::jsonb)");
    assert_refused(server.psql(&ann.url, &[&sql]), "row-level security");
    ann.sync();
    assert_eq!(lead.sync().received.events, 1);
}
