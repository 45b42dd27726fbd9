//! Invitations: one login an annotator, which the lead can revoke.

use std::num::NonZeroU32;

use aws_lc_rs::{digest, hmac, pbkdf2};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use clausa_store::{Person, PersonId};
use sqlx::query;
use uuid::Uuid;

use crate::Error;
use crate::connection::{BRIEF, Connection, literal, quoted};
use crate::schema::{PREFIX, Schema};

/// Room for a few devices, and none for using up the server's connections.
const CONNECTIONS_A_LOGIN: u32 = 8;

/// PostgreSQL's own default.
const SCRAM_ITERATIONS: NonZeroU32 = NonZeroU32::new(4096).unwrap();

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub person: PersonId,
    pub name: String,
    pub login: String,
    pub revoked: bool,
}

pub(crate) fn list(connection: &mut Connection) -> Result<Vec<Member>, Error> {
    let sql = "SELECT person, name, login, revoked FROM members ORDER BY name";
    let rows = connection.rows(BRIEF, query(sql))?.into_iter();
    let member =
        |(person, name, login, revoked)| Member { person: PersonId(person), name, login, revoked };
    Ok(rows.map(member).collect())
}

/// Returns the URL to hand over. Any earlier invitation to the same person stops working.
pub(crate) fn invite(
    connection: &mut Connection,
    schema: &Schema,
    person: &Person,
) -> Result<String, Error> {
    let database = check_rights(connection)?;
    let known = existing_login(connection, &person.id)?;
    let login = known.clone().unwrap_or_else(|| new_login(&person.name));
    let password = Uuid::new_v4().simple().to_string();
    let (role, schema) = (quoted(&login), schema.quoted_name());
    connection.script(&format!(
        "BEGIN;
         {verb} ROLE {role} LOGIN CONNECTION LIMIT {CONNECTIONS_A_LOGIN} PASSWORD {verifier};
         GRANT USAGE ON SCHEMA {schema} TO {role};
         GRANT SELECT ON migrations, members, events TO {role};
         GRANT INSERT (stream, event) ON events TO {role};
         INSERT INTO members VALUES ({id}, {name}, {login})
         ON CONFLICT (person) DO UPDATE SET login = excluded.login, revoked = false",
        verb = if known.is_some() { "ALTER" } else { "CREATE" },
        verifier = literal(&scram_verifier(&password)),
        id = literal(&person.id.0),
        name = literal(&person.name),
        login = literal(&login),
    ))?;
    let_connect(connection, &login, &database)?;
    connection.script("COMMIT")?;
    if known.is_some() {
        end_sessions(connection, &login)?;
    }
    Ok(connection.address.invitation(&login, &password, &database))
}

/// Returns whether the person had been invited. What they have sent stays.
pub(crate) fn revoke(connection: &mut Connection, person: &PersonId) -> Result<bool, Error> {
    // The policies read this row, so it alone shuts them out, even of a session that is open.
    let sql = "UPDATE members SET revoked = true WHERE person = $1 RETURNING true";
    let was_invited = connection.row::<(bool,)>(query(sql).bind(&person.0))?.is_some();
    if let Some(login) = existing_login(connection, person)? {
        // First, in case one of them holds a lock on the role.
        end_sessions(connection, &login)?;
        where_allowed(connection.script(&format!("ALTER ROLE {} NOLOGIN", quoted(&login))))?;
        end_sessions(connection, &login)?;
    }
    Ok(was_invited)
}

/// Roles are not part of a database's dump, so a member's may be gone.
fn existing_login(connection: &mut Connection, person: &PersonId) -> Result<Option<String>, Error> {
    let sql = "SELECT login FROM members JOIN pg_roles ON rolname = login WHERE person = $1";
    Ok(connection.row(query(sql).bind(&person.0))?.map(|(login,)| login))
}

/// Roles are the whole server's, so the name must differ from any other project's.
fn new_login(name: &str) -> String {
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    let random = Uuid::new_v4().simple().to_string();
    format!("{PREFIX}{}_{}", letters.to_lowercase(), &random[..8])
}

/// Returns the database's name.
fn check_rights(connection: &mut Connection) -> Result<String, Error> {
    let facts: Option<(bool, String, String)> = connection.row(query(
        "SELECT rolsuper OR rolcreaterole, rolname::text, current_database()::text
         FROM pg_roles WHERE rolname = current_user",
    ))?;
    match facts.unwrap_or_default() {
        (true, _, database) => Ok(database),
        (false, lead, _) => Err(Error::Refused(format!(
            "an invitation makes a login, which {lead:?} may not do; ask the database's administrator to run: ALTER ROLE {} CREATEROLE",
            quoted(&lead)
        ))),
    }
}

/// Some databases let in only the roles that they name.
fn let_connect(connection: &mut Connection, login: &str, database: &str) -> Result<(), Error> {
    let facts: Option<(bool, bool, String)> = connection.row(
        query(
            "SELECT has_database_privilege($1, current_database(), 'CONNECT'),
                    has_database_privilege(current_database(), 'CONNECT WITH GRANT OPTION'),
                    current_user::text",
        )
        .bind(login),
    )?;
    let grant = format!("GRANT CONNECT ON DATABASE {} TO", quoted(database));
    match facts.unwrap_or_default() {
        (true, ..) => Ok(()),
        (false, true, _) => connection.script(&format!("{grant} {}", quoted(login))),
        (false, false, lead) => Err(Error::Refused(format!(
            "a new login could not connect to this database; ask its administrator to run: {grant} {} WITH GRANT OPTION",
            quoted(&lead)
        ))),
    }
}

/// Ending a session takes the rights of its role, which the lead borrows for the moment.
fn end_sessions(connection: &mut Connection, login: &str) -> Result<(), Error> {
    let (role, login) = (quoted(login), literal(login));
    where_allowed(connection.script(&format!(
        "GRANT {role} TO CURRENT_USER;
         SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = {login};
         REVOKE {role} FROM CURRENT_USER"
    )))
}

fn where_allowed(outcome: Result<(), Error>) -> Result<(), Error> {
    const INSUFFICIENT_PRIVILEGE: &str = "42501";
    outcome
        .or_else(|error| if error.has_code(INSUFFICIENT_PRIVILEGE) { Ok(()) } else { Err(error) })
}

/// The form in which PostgreSQL stores a password (RFC 5802). The password itself would show in
/// the server's log of statements.
fn scram_verifier(password: &str) -> String {
    let (salt, mut salted) = (Uuid::new_v4().into_bytes(), [0; digest::SHA256_OUTPUT_LEN]);
    let algorithm = pbkdf2::PBKDF2_HMAC_SHA256;
    pbkdf2::derive(algorithm, SCRAM_ITERATIONS, &salt, password.as_bytes(), &mut salted);
    let key = hmac::Key::new(hmac::HMAC_SHA256, &salted);
    let stored = digest::digest(&digest::SHA256, hmac::sign(&key, b"Client Key").as_ref());
    let server = hmac::sign(&key, b"Server Key");
    let [salt, stored, server] =
        [&salt[..], stored.as_ref(), server.as_ref()].map(|bytes| BASE64_STANDARD.encode(bytes));
    format!("SCRAM-SHA-256${SCRAM_ITERATIONS}:{salt}${stored}:{server}")
}
