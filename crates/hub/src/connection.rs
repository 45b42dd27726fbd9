//! One blocking connection, on which no call waits for ever.
//!
//! A pooler may give each transaction another of the server's sessions. So nothing here outlasts
//! its transaction: each brings its own settings, and no statement is prepared under a name.

use std::io::ErrorKind;
use std::time::Duration;

use sqlx::postgres::{PgArguments, PgConnectOptions, PgRow};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Connection as _, FromRow, PgConnection, Postgres};
use tokio::runtime::Runtime;

use crate::address::PREFIX;
use crate::{Address, Error, Keychain};

/// For a call that moves next to no data. A network that drops packets in silence shows only so.
pub(crate) const BRIEF: Duration = Duration::from_secs(15);
/// For a batch of events, on a slow line.
pub(crate) const LONG: Duration = Duration::from_secs(120);

/// With stale statistics, a bitmap scan would read a whole stream to find its next row.
const SETTINGS: &str = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '10s'; SET LOCAL idle_in_transaction_session_timeout = '120s';
    SET LOCAL jit = off; SET LOCAL enable_bitmapscan = off;
    SET LOCAL standard_conforming_strings = on";

/// After an error that the server did not send, drop it: it may be in the middle of a message.
pub(crate) struct Connection {
    postgres: PgConnection,
    runtime: Runtime,
    options: PgConnectOptions,
    is_in_transaction: bool,
    pub address: Address,
    /// The quoted name of the schema in which each transaction looks for tables.
    pub schema: String,
}

impl Connection {
    /// Tries the address's own password, else those of `PGPASSWORD`, the keychain and `.pgpass`.
    pub fn open(address: &Address, keychain: &dyn Keychain) -> Result<Self, Error> {
        let with = |password: Option<String>| {
            let options = address.options()?;
            let options = match password {
                Some(password) => options.password(&password),
                None => options,
            };
            Self::open_with(address, options)
        };
        if address.password.is_some() {
            return with(address.password.clone());
        }
        let from_variable = std::env::var_os("PGPASSWORD").is_some();
        let kept = if from_variable { None } else { keychain.recall(address) };
        match with(kept.clone()) {
            Err(Error::Password { .. }) if kept.is_some() => with(None),
            Err(wrong @ Error::Password { .. }) if from_variable => {
                keychain.recall(address).map_or(Err(wrong), |kept| with(Some(kept)))
            }
            outcome => outcome,
        }
    }

    fn open_with(address: &Address, options: PgConnectOptions) -> Result<Self, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|cause| explain(cause.into(), address))?;
        let postgres = match wait(&runtime, address, BRIEF, PgConnection::connect_with(&options)) {
            Ok(postgres) => postgres,
            Err(error) => {
                // An ordinary drop would wait for a name lookup that has hung.
                runtime.shutdown_background();
                return Err(error);
            }
        };
        let (address, schema) = (address.clone(), quoted("pg_catalog"));
        let mut connection =
            Self { postgres, runtime, options, is_in_transaction: false, address, schema };
        // Frees the login's place when a laptop vanishes. A pooler sees to that itself.
        connection.script("SET tcp_keepalives_idle = 60")?;
        Ok(connection)
    }

    /// Whether the server's certificate also passes with these authorities in place of ours.
    pub fn is_vouched_for_by(&self, authorities: &str) -> Result<bool, Error> {
        let options = self.options.clone().ssl_root_cert_from_pem(authorities.into());
        match Self::open_with(&self.address, options) {
            Err(Error::Insecure { .. }) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    /// Commits all of `work` or none. Within another transaction, it is part of that one.
    pub fn transaction<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.is_in_transaction {
            return work(self);
        }
        self.send::<()>(format!("BEGIN; {}", self.settings()))?;
        self.is_in_transaction = true;
        let outcome = work(self);
        self.is_in_transaction = false;
        match outcome {
            Ok(_) => self.send::<()>("COMMIT".into())?,
            Err(Error::Database { .. }) => self.send("ROLLBACK".into())?,
            Err(_) => Vec::new(),
        };
        outcome
    }

    /// For a query with parameters. sqlx prepares and runs it in two steps, which only a
    /// transaction keeps on one session.
    pub fn rows<T: for<'r> FromRow<'r, PgRow>>(
        &mut self,
        patience: Duration,
        query: Query<'_, Postgres, PgArguments>,
    ) -> Result<Vec<T>, Error> {
        self.transaction(|Self { postgres, runtime, address, .. }| {
            let rows = query.persistent(false).fetch_all(postgres);
            let fetch = async { rows.await?.iter().map(T::from_row).collect() };
            wait(runtime, address, patience, fetch)
        })
    }

    pub fn row<T: for<'r> FromRow<'r, PgRow>>(
        &mut self,
        query: Query<'_, Postgres, PgArguments>,
    ) -> Result<Option<T>, Error> {
        Ok(self.rows(BRIEF, query)?.pop())
    }

    /// For statements with no parameters, which take one trip to the server and not four. Each
    /// name in them must have been [`quoted`].
    pub fn ask<T: for<'r> FromRow<'r, PgRow>>(&mut self, sql: &str) -> Result<Vec<T>, Error> {
        // The statements of one message are one transaction.
        let settings = if self.is_in_transaction { String::new() } else { self.settings() };
        self.send(settings + sql)
    }

    pub fn script(&mut self, sql: &str) -> Result<(), Error> {
        self.ask::<()>(sql).map(drop)
    }

    fn settings(&self) -> String {
        format!("{SETTINGS}; SET LOCAL search_path = {}, pg_temp;\n", self.schema)
    }

    fn send<T: for<'r> FromRow<'r, PgRow>>(&mut self, sql: String) -> Result<Vec<T>, Error> {
        let Self { postgres, runtime, address, .. } = self;
        let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(postgres);
        wait(runtime, address, BRIEF, async { rows.await?.iter().map(T::from_row).collect() })
    }
}

fn wait<T>(
    runtime: &Runtime,
    address: &Address,
    patience: Duration,
    call: impl Future<Output = Result<T, sqlx::Error>>,
) -> Result<T, Error> {
    match runtime.block_on(async { tokio::time::timeout(patience, call).await }) {
        Ok(outcome) => outcome.map_err(|error| explain(error, address)),
        Err(_) => Err(Error::Offline {
            hub: address.place(),
            cause: format!("no answer in {} seconds", patience.as_secs()),
        }),
    }
}

/// The codes are those of PostgreSQL's manual, appendix A.
fn explain(error: sqlx::Error, address: &Address) -> Error {
    let hub = address.place();
    match error {
        sqlx::Error::Database(error) => {
            let code = error.code().unwrap_or_default().into_owned();
            let cause = error.message().to_owned();
            match code.as_str() {
                "28P01" => Error::Password { hub, login: address.login() },
                // A pooler gives every failure of its own the code of a broken connection.
                "08P01" if cause.contains("authentication failed") => {
                    Error::Password { hub, login: address.login() }
                }
                "08P01" if cause.contains("no such user") => Error::Refused(format!(
                    "the pooler at {hub} does not know the login {:?}; if that is an invitation, the lead has revoked or replaced it, or the pooler has yet to be told of it",
                    address.login()
                )),
                "28000" | "08P01"
                    if address.login().starts_with(PREFIX)
                        && cause.contains("not permitted to log in") =>
                {
                    Error::Revoked
                }
                // Too many connections, and a lock that was not to be had.
                "53300" | "55P03" => Error::Offline { hub, cause },
                // A broken connection, a deadlock, and a shutdown.
                _ if ["08", "40", "57"].iter().any(|class| code.starts_with(class)) => {
                    Error::Offline { hub, cause }
                }
                _ => Error::Database { hub, code, cause },
            }
        }
        sqlx::Error::Tls(cause) => Error::Insecure { hub, cause: cause.to_string() },
        // How rustls reports a certificate that it does not accept.
        sqlx::Error::Io(cause) if cause.kind() == ErrorKind::InvalidData => {
            Error::Insecure { hub, cause: cause.to_string() }
        }
        sqlx::Error::Io(cause) => Error::Offline { hub, cause: cause.to_string() },
        // Its own message may quote a character of the password.
        sqlx::Error::Configuration(_) => Error::Address(
            "has a name or a password that can't be sent, or a client certificate without its key",
        ),
        other => Error::Offline { hub, cause: other.to_string() },
    }
}

/// A name, for SQL that can't take it as a parameter.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A string, for SQL that can't take it as a parameter. The server reads a message before it
/// applies the settings in it, and this form means the same under any.
pub(crate) fn literal(text: &str) -> String {
    format!("E'{}'", text.replace('\0', "").replace('\\', "\\\\").replace('\'', "''"))
}
