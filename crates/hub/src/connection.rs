//! One blocking connection, on which no call waits for ever.

use std::time::Duration;

use sqlx::postgres::{PgArguments, PgConnectOptions, PgRow};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Connection as _, FromRow, PgConnection, Postgres};
use tokio::runtime::Runtime;

use crate::{Address, Error, Keychain};

/// For a call that moves next to no data. A network that drops packets in silence shows only so.
pub(crate) const BRIEF: Duration = Duration::from_secs(15);
/// For a batch of events, on a slow line.
pub(crate) const LONG: Duration = Duration::from_secs(120);

/// With stale statistics, a bitmap scan would read a whole stream to find its next row.
const SETTINGS: &str = "SET lock_timeout = '10s'; SET idle_in_transaction_session_timeout = '60s';
    SET tcp_keepalives_idle = 60; SET jit = off; SET enable_bitmapscan = off; SET standard_conforming_strings = on;
    SET default_transaction_isolation = 'read committed'; SET search_path = pg_catalog, pg_temp";

/// After any error, drop it: it may be in the middle of a message or a transaction.
pub(crate) struct Connection {
    postgres: PgConnection,
    runtime: Runtime,
    pub address: Address,
}

impl Connection {
    /// Tries the address's own password, else those of `PGPASSWORD`, the keychain and `.pgpass`.
    pub fn open(address: &Address, keychain: &dyn Keychain) -> Result<Self, Error> {
        address.check_certificate_files()?;
        let with = |password: Option<String>| {
            let options = address.options();
            let options = match password {
                Some(password) => options.password(&password),
                None => options,
            };
            Self::open_with(address, &options)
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

    fn open_with(address: &Address, options: &PgConnectOptions) -> Result<Self, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|cause| Error::from_sqlx(cause.into(), address))?;
        let postgres = match wait(&runtime, address, BRIEF, PgConnection::connect_with(options)) {
            Ok(postgres) => postgres,
            Err(error) => {
                // An ordinary drop would wait for a name lookup that has hung.
                runtime.shutdown_background();
                return Err(error);
            }
        };
        let mut connection = Self { postgres, runtime, address: address.clone() };
        connection.script(SETTINGS)?;
        Ok(connection)
    }

    pub fn rows<T: for<'r> FromRow<'r, PgRow>>(
        &mut self,
        patience: Duration,
        query: Query<'_, Postgres, PgArguments>,
    ) -> Result<Vec<T>, Error> {
        let Self { postgres, runtime, address } = self;
        let fetch = async { query.fetch_all(postgres).await?.iter().map(T::from_row).collect() };
        wait(runtime, address, patience, fetch)
    }

    pub fn row<T: for<'r> FromRow<'r, PgRow>>(
        &mut self,
        query: Query<'_, Postgres, PgArguments>,
    ) -> Result<Option<T>, Error> {
        Ok(self.rows(BRIEF, query)?.pop())
    }

    /// Runs statements that take no parameters. Each name in them must have been [`quoted`].
    pub fn script(&mut self, sql: &str) -> Result<(), Error> {
        let Self { postgres, runtime, address } = self;
        let run = sqlx::raw_sql(AssertSqlSafe(sql.to_owned())).execute(postgres);
        wait(runtime, address, BRIEF, run).map(drop)
    }
}

fn wait<T>(
    runtime: &Runtime,
    address: &Address,
    patience: Duration,
    call: impl Future<Output = Result<T, sqlx::Error>>,
) -> Result<T, Error> {
    match runtime.block_on(async { tokio::time::timeout(patience, call).await }) {
        Ok(outcome) => outcome.map_err(|error| Error::from_sqlx(error, address)),
        Err(_) => Err(Error::Offline {
            hub: address.place(),
            cause: format!("no answer in {} seconds", patience.as_secs()),
        }),
    }
}

/// A name, for SQL that can't take it as a parameter.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A string, for SQL that can't take it as a parameter.
pub(crate) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\0', "").replace('\'', "''"))
}
