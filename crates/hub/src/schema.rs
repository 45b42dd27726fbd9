//! Each project's own schema: finding it, making it, and checking who may use it.

use clausa_store::PersonId;
use sqlx::query;

use crate::Error;
use crate::address::PREFIX;
use crate::connection::{Connection, literal, quoted};

/// Frozen once released: a change to the tables is a new file at the end.
const MIGRATIONS: [&str; 2] = [
    include_str!("../../../migrations/hub/001_streams.sql"),
    include_str!("../../../migrations/hub/002_erasure.sql"),
];

const VERSION: i32 = MIGRATIONS.len() as i32;

/// The first with `gen_random_uuid`.
const OLDEST_SERVER: i32 = 13;

/// A project that a login can fetch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub id: String,
    /// What the lead's file was called when they first connected it.
    pub name: String,
    /// Whether the login is the lead's, and not an annotator's.
    pub is_lead: bool,
}

/// A project's schema, which the connection looks in.
#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub project: String,
    /// The annotator whose login this is; `None` for the lead's.
    pub member: Option<PersonId>,
}

/// Reads only the catalogue, so nothing that another schema's owner wrote is run.
pub(crate) fn list(connection: &mut Connection) -> Result<Vec<Listing>, Error> {
    let rows: Vec<(String, String, bool)> = connection.ask(
        "SELECT right(nspname, 32), coalesce(obj_description(n.oid, 'pg_namespace'), ''),
                nspowner = r.oid
         FROM pg_namespace n, pg_roles r
         WHERE rolname = current_user AND nspname ~ '^clausa_[0-9a-f]{32}$'
           AND (nspowner = r.oid OR r.oid IN (SELECT grantee FROM aclexplode(nspacl)))
         ORDER BY 2, 1",
    )?;
    Ok(rows.into_iter().map(|(id, name, is_lead)| Listing { id, name, is_lead }).collect())
}

impl Schema {
    /// Makes the project's schema, unless the database has it.
    pub fn create(connection: &mut Connection, project: &str) -> Result<(), Error> {
        let name = name(project)?;
        if owner(connection, &name)?.is_some() {
            return Ok(());
        }
        check_database(connection)?;
        connection.transaction(|connection| {
            // Another device may be making it too.
            connection
                .row::<()>(query("SELECT pg_advisory_xact_lock(hashtext($1))").bind(&name))?;
            if owner(connection, &name)?.is_some() {
                return Ok(());
            }
            let name = quoted(&name);
            connection.script(&format!(
                "CREATE SCHEMA {name}; REVOKE ALL ON SCHEMA {name} FROM PUBLIC;
                 SET LOCAL search_path = {name}, pg_temp"
            ))?;
            migrate(connection, 0)
        })
    }

    /// For the lead's login, this also migrates what an older release made. An annotator need not
    /// wait for that, since their statements fit every version.
    pub fn enter(connection: &mut Connection, project: &str) -> Result<Self, Error> {
        let name = name(project)?;
        let Some(listing) = list(connection)?.into_iter().find(|known| known.id == project) else {
            return Err(Error::Refused(match owner(connection, &name)? {
                Some(owner) => format!(
                    "on this hub the project belongs to the login {owner:?}, and {:?} has no invitation to it; use that login, or ask the lead for an invitation",
                    connection.address.login()
                ),
                None => NOT_THERE.into(),
            }));
        };
        connection.schema = quoted(&name);
        if version(connection)? < VERSION && listing.is_lead {
            connection.transaction(|connection| {
                connection.script("LOCK migrations IN EXCLUSIVE MODE")?;
                let found = version(connection)?;
                migrate(connection, found)
            })?;
        }
        let member = if listing.is_lead { None } else { Some(member(connection)?) };
        Ok(Self { project: project.to_owned(), member })
    }

    /// A newer release may migrate the schema, or the lead revoke the login, at any time.
    pub fn check(&self, connection: &mut Connection) -> Result<(), Error> {
        version(connection)?;
        if self.member.is_some() { member(connection).map(drop) } else { Ok(()) }
    }

    /// The first title stays, whatever later copies of the file are called.
    pub fn set_title(&self, connection: &mut Connection, title: &str) -> Result<(), Error> {
        if list(connection)?.iter().any(|known| known.id == self.project && !known.name.is_empty())
        {
            return Ok(());
        }
        connection.script(&format!("COMMENT ON SCHEMA {} IS {}", connection.schema, literal(title)))
    }
}

const NOT_THERE: &str =
    "the project is not on this hub; check the address, and that the lead has connected it";

fn name(project: &str) -> Result<String, Error> {
    let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    if project.len() == 32 && project.bytes().all(is_digit) {
        Ok(format!("{PREFIX}{project}"))
    } else {
        Err(clausa_store::Error::Damaged("its id is not one of Clausa's".into()).into())
    }
}

fn owner(connection: &mut Connection, schema: &str) -> Result<Option<String>, Error> {
    let sql = "SELECT pg_get_userbyid(nspowner)::text FROM pg_namespace WHERE nspname = $1";
    Ok(connection.row(query(sql).bind(schema))?.map(|(owner,)| owner))
}

fn version(connection: &mut Connection) -> Result<i32, Error> {
    match connection.ask("SELECT coalesce(max(version), 0) FROM migrations")?.pop() {
        Some((found,)) if found > VERSION => Err(Error::NewerSchema { found, supported: VERSION }),
        found => Ok(found.map_or(0, |(found,)| found)),
    }
}

fn member(connection: &mut Connection) -> Result<PersonId, Error> {
    let sql = "SELECT person FROM members WHERE login = current_user AND NOT revoked";
    connection.ask(sql)?.pop().map(|(person,)| PersonId(person)).ok_or(Error::Revoked)
}

fn migrate(connection: &mut Connection, found: i32) -> Result<(), Error> {
    for (migration, version) in MIGRATIONS.iter().zip(1..).filter(|(_, next)| *next > found) {
        connection.script(&format!("{migration}\nINSERT INTO migrations VALUES ({version})"))?;
    }
    Ok(())
}

fn check_database(connection: &mut Connection) -> Result<(), Error> {
    let mut facts: Vec<(i32, String, bool, String, String)> = connection.ask(
        "SELECT current_setting('server_version_num')::int / 10000,
                current_setting('server_encoding'),
                has_database_privilege(current_database(), 'CREATE'),
                current_database()::text, current_user::text",
    )?;
    let (server, encoding, may_create, database, login) = facts.pop().unwrap_or_default();
    Err(Error::Refused(if !may_create && login.starts_with(PREFIX) {
        NOT_THERE.into()
    } else if !may_create {
        format!(
            "the project is not on this hub yet, and the login {login:?} may not create its schema; ask the database's administrator to run: GRANT CREATE ON DATABASE {} TO {}",
            quoted(&database),
            quoted(&login)
        )
    } else if server < OLDEST_SERVER {
        format!("a hub needs PostgreSQL {OLDEST_SERVER} or later, and this server is {server}")
    } else if !matches!(encoding.as_str(), "UTF8" | "SQL_ASCII") {
        format!(
            "the database's encoding is {encoding}, which can't hold every review; use one that was made with ENCODING 'UTF8'"
        )
    } else {
        return Ok(());
    }))
}
