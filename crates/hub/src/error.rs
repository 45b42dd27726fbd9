//! What can go wrong with a hub. No message holds a password, or a URL as it was typed.

use std::io::ErrorKind;

use crate::Address;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the hub's address {0}; it looks like postgres://USER@HOST:5432/DATABASE")]
    Address(&'static str),
    /// Trying again later may well work.
    #[error(
        "the hub at {hub} can't be reached ({cause}); all work is safe in the project file, so check the address and the network, and try again"
    )]
    Offline { hub: String, cause: String },
    #[error(
        "there is no secure connection to the hub at {hub} ({cause}); if its certificate comes from your own or your host's authority, add ?sslrootcert=FILE to the address or set PGSSLROOTCERT, and only on a network that you trust, put sslmode=no-verify or, with no TLS, sslmode=disable"
    )]
    Insecure { hub: String, cause: String },
    #[error(
        "the hub at {hub} needs the right password for {login:?}; give it with the address, or set PGPASSWORD"
    )]
    Password { hub: String, login: String },
    #[error(
        "the lead has revoked your access to the hub, or sent you a newer invitation; your work is safe in the project file, which you can still send to them"
    )]
    Revoked,
    #[error(
        "the hub was set up by a newer Clausa (schema version {found}; this one knows up to {}), and was left as it is; update Clausa to sync",
        crate::schema::VERSION
    )]
    NewerSchema { found: i32 },
    /// The login lacks a right, or the database is not fit. The message says which.
    #[error("{0}")]
    Refused(String),
    /// A new file was asked for, and it is not clear of which project.
    #[error("no one project on the hub has that name; it holds {}", .0.join(", "))]
    WhichProject(Vec<String>),
    #[error("the hub at {hub} answered: {cause}")]
    Database { hub: String, code: String, cause: String },
    #[error(
        "the hub's copy of this project holds another project's events, so no more was taken from it; the lead should run DROP SCHEMA {schema} CASCADE, connect their file again, and invite everyone again"
    )]
    Mixed { schema: String },
    #[error("cancelled; what was exchanged so far is kept")]
    Cancelled,
    #[error(transparent)]
    Store(#[from] clausa_store::Error),
}

impl Error {
    /// The codes are those of PostgreSQL's manual, appendix A.
    pub(crate) fn from_sqlx(error: sqlx::Error, address: &Address) -> Self {
        let hub = address.place();
        match error {
            sqlx::Error::Database(error) => {
                let code = error.code().unwrap_or_default().into_owned();
                let cause = error.message().to_owned();
                match code.as_str() {
                    "28P01" => Self::Password { hub, login: address.login() },
                    // A pooler gives every failure of its own the code of a broken connection.
                    "08P01" if cause.contains("authentication failed") => {
                        Self::Password { hub, login: address.login() }
                    }
                    "08P01" if cause.contains("no such user") => Self::Refused(format!(
                        "the pooler at {hub} does not know the login {:?}; if that is an invitation, the lead has revoked or replaced it, or the pooler has yet to be told of it",
                        address.login()
                    )),
                    "28000" | "08P01"
                        if address.login().starts_with(crate::schema::PREFIX)
                            && cause.contains("not permitted to log in") =>
                    {
                        Self::Revoked
                    }
                    // Too many connections, and a lock that was not to be had.
                    "53300" | "55P03" => Self::Offline { hub, cause },
                    // A broken connection, a deadlock, and a shutdown.
                    _ if ["08", "40", "57"].iter().any(|class| code.starts_with(class)) => {
                        Self::Offline { hub, cause }
                    }
                    _ => Self::Database { hub, code, cause },
                }
            }
            sqlx::Error::Tls(cause) => Self::Insecure { hub, cause: cause.to_string() },
            // How rustls reports a certificate that it does not accept.
            sqlx::Error::Io(cause) if cause.kind() == ErrorKind::InvalidData => {
                Self::Insecure { hub, cause: cause.to_string() }
            }
            sqlx::Error::Io(cause) => Self::Offline { hub, cause: cause.to_string() },
            // Its own message may quote a character of the password.
            sqlx::Error::Configuration(_) => Self::Address(
                "has a name or a password that can't be sent, or a client certificate without its key",
            ),
            other => Self::Offline { hub, cause: other.to_string() },
        }
    }

    pub(crate) fn has_code(&self, wanted: &str) -> bool {
        matches!(self, Self::Database { code, .. } if code == wanted)
    }
}

impl From<Error> for clausa_corpus::Error {
    fn from(error: Error) -> Self {
        use clausa_corpus::Code;
        let code = match error {
            Error::Store(error) => return error.into(),
            Error::Cancelled => Code::Cancelled,
            Error::Offline { .. } => Code::Offline,
            Error::Password { .. } => Code::Password,
            Error::NewerSchema { .. } => Code::NewerVersion,
            Error::WhichProject(_) => {
                return Self::bad_input(format!("{error}; choose one with `--name`"));
            }
            _ => Code::BadInput,
        };
        Self::new(code, error)
    }
}
