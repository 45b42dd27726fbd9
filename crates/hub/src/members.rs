//! Invitations: one login an annotator, which the lead can revoke.

use clausa_store::{Person, PersonId};
use postgres_protocol::password::scram_sha_256;
use sqlx::query;
use uuid::Uuid;

use crate::Error;
use crate::address::PREFIX;
use crate::connection::{Connection, literal, quoted};

/// Room for a few devices, and none for using up the server's connections.
const CONNECTIONS_A_LOGIN: u32 = 8;

/// As many as an invitation carries. A host's whole bundle would not fit on a command line.
const MOST_AUTHORITIES: usize = 4;

/// How Neon, which keeps passwords outside PostgreSQL, refuses a hashed one.
const WANTS_PLAIN_TEXT: &str = "only supports being given plaintext passwords";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub person: PersonId,
    /// As it was when they were invited.
    pub name: String,
    pub revoked: bool,
}

pub(crate) fn list(connection: &mut Connection) -> Result<Vec<Member>, Error> {
    let rows = connection.ask("SELECT person, name, revoked FROM members ORDER BY name")?;
    let member = |(person, name, revoked)| Member { person: PersonId(person), name, revoked };
    Ok(rows.into_iter().map(member).collect())
}

/// Returns the URL to hand over. Any earlier invitation to the same person stops working.
///
/// Each has a login of its own. A new password would not do, since whoever has logged in to a
/// pooler with the old one stays logged in.
pub(crate) fn invite(connection: &mut Connection, person: &Person) -> Result<String, Error> {
    let lead = Lead::read(connection)?;
    if !lead.may_invite {
        return Err(Error::Refused(format!(
            "an invitation makes a login, which {:?} may not do; ask the database's administrator to run: ALTER ROLE {} CREATEROLE",
            lead.role,
            quoted(&lead.role)
        )));
    }
    let authorities = needed_authorities(connection)?;
    let earlier = existing_login(connection, &person.id)?;
    let (login, password) = (new_login(&person.name), Uuid::new_v4().simple().to_string());
    let address = connection.address.clone();
    // The password itself would show in the server's log of statements.
    match admit(connection, &lead, person, (&login, &scram_sha_256(password.as_bytes()))) {
        Err(Error::Database { cause, .. }) if cause.contains(WANTS_PLAIN_TEXT) => {
            if !address.verifies_tls() && !address.is_local() {
                return Err(Error::Refused(
                    "this server takes a new password only as plain text, which Clausa sends only to a server whose certificate it has checked; connect again without sslmode".into(),
                ));
            }
            admit(connection, &lead, person, (&login, &password))?;
        }
        outcome => outcome?,
    }
    if let Some(earlier) = earlier {
        shut_out(connection, &lead, &earlier)?;
    }
    // A pooler that serves many databases, as Supabase's does, finds ours by what follows the role.
    let login = login + address.login().strip_prefix(&lead.login).unwrap_or_default();
    let sslmode = address.mode_for_others().unwrap_or_default();
    Ok(address.invitation((&login, &password), &lead.database, sslmode, &authorities))
}

/// Returns whether the person had been invited. What they have sent stays.
pub(crate) fn revoke(connection: &mut Connection, person: &PersonId) -> Result<bool, Error> {
    // The policies read this row, so it alone shuts them out, even of a session that is open.
    let sql = "UPDATE members SET revoked = true WHERE person = $1 RETURNING true";
    let was_invited = connection.row::<(bool,)>(query(sql).bind(&person.0))?.is_some();
    if let Some(login) = existing_login(connection, person)? {
        let lead = Lead::read(connection)?;
        shut_out(connection, &lead, &login)?;
    }
    Ok(was_invited)
}

/// A pooler can be set to run every login as one role, under which no policy keeps anyone blind.
pub(crate) fn check_own_role(connection: &mut Connection) -> Result<(), Error> {
    let login = connection.address.login();
    match connection.ask::<(String,)>("SELECT session_user::text")?.pop() {
        Some((role,)) if login.starts_with(PREFIX) && !login.starts_with(&role) => {
            Err(Error::Refused(format!(
                "the hub's pooler runs this invitation as {role:?}, which would show colleagues' work; ask the lead for an address at which each login keeps its own role"
            )))
        }
        _ => Ok(()),
    }
}

/// What the server knows of the connection.
struct Lead {
    login: String,
    /// The login, unless it has taken on another role.
    role: String,
    database: String,
    may_invite: bool,
}

impl Lead {
    fn read(connection: &mut Connection) -> Result<Self, Error> {
        let mut facts = connection.ask(
            "SELECT session_user::text, rolname::text, current_database()::text,
                    rolsuper OR rolcreaterole
             FROM pg_roles WHERE rolname = current_user",
        )?;
        let (login, role, database, may_invite) = facts.pop().unwrap_or_default();
        Ok(Self { login, role, database, may_invite })
    }
}

/// Makes the login, and makes it the person's only one.
fn admit(
    connection: &mut Connection,
    lead: &Lead,
    person: &Person,
    (login, secret): (&str, &str),
) -> Result<(), Error> {
    let script = format!(
        "CREATE ROLE {role} LOGIN CONNECTION LIMIT {CONNECTIONS_A_LOGIN} PASSWORD {secret};
         GRANT USAGE ON SCHEMA {schema} TO {role};
         GRANT SELECT ON migrations, members, events TO {role};
         GRANT INSERT (stream, event) ON events TO {role};
         INSERT INTO members VALUES ({id}, {name}, {login}) ON CONFLICT (person)
         DO UPDATE SET name = excluded.name, login = excluded.login, revoked = false",
        role = quoted(login),
        secret = literal(secret),
        schema = connection.schema,
        id = literal(&person.id.0),
        name = literal(&person.name),
        login = literal(login),
    );
    connection.transaction(|connection| {
        connection.script(&script)?;
        let_connect(connection, lead, login)
    })
}

/// The lead's own authorities, halved until few are left, one of which vouches for the server.
fn needed_authorities(connection: &Connection) -> Result<String, Error> {
    let mut needed = connection.address.authorities()?;
    while needed.len() > MOST_AUTHORITIES {
        let second = needed.split_off(needed.len() / 2);
        if !connection.is_vouched_for_by(&needed.concat())? {
            needed = second;
        }
    }
    Ok(needed.concat())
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

/// Some databases let in only the roles that they name.
fn let_connect(connection: &mut Connection, lead: &Lead, login: &str) -> Result<(), Error> {
    let facts: Option<(bool, bool)> = connection.row(
        query(
            "SELECT has_database_privilege($1, current_database(), 'CONNECT'),
                    has_database_privilege(current_database(), 'CONNECT WITH GRANT OPTION')",
        )
        .bind(login),
    )?;
    let grant = format!("GRANT CONNECT ON DATABASE {} TO", quoted(&lead.database));
    match facts.unwrap_or_default() {
        (true, _) => Ok(()),
        (false, true) => connection.script(&format!("{grant} {}", quoted(login))),
        (false, false) => Err(Error::Refused(format!(
            "a new login could not connect to this database; ask its administrator to run: {grant} {} WITH GRANT OPTION",
            quoted(&lead.role)
        ))),
    }
}

/// Ends a login's sessions, and lets it begin no more.
fn shut_out(connection: &mut Connection, lead: &Lead, login: &str) -> Result<(), Error> {
    // Ending a session takes the rights of its role, which the lead borrows for the moment. The
    // lead is named, since CURRENT_USER in a grant crashes some of Supabase's servers.
    let (role, lead, login) = (quoted(login), quoted(&lead.role), literal(login));
    let end_sessions = format!(
        "GRANT {role} TO {lead};
         SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = {login};
         REVOKE {role} FROM {lead}"
    );
    // Sessions end first too, in case one of them holds a lock on the role.
    [&end_sessions, &format!("ALTER ROLE {role} NOLOGIN"), &end_sessions]
        .into_iter()
        .try_for_each(|sql| where_allowed(connection.script(sql)))
}

fn where_allowed(outcome: Result<(), Error>) -> Result<(), Error> {
    const INSUFFICIENT_PRIVILEGE: &str = "42501";
    outcome
        .or_else(|error| if error.has_code(INSUFFICIENT_PRIVILEGE) { Ok(()) } else { Err(error) })
}
