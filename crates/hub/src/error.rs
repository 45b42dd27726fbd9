//! What can go wrong with a hub. No message holds a password, or a URL as it was typed.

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
        "the hub was set up by a newer Clausa (schema version {found}; this one knows up to {supported}), and was left as it is; update Clausa to sync"
    )]
    NewerSchema { found: i32, supported: i32 },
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
