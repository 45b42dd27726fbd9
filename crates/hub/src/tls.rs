//! How far a connection checks who the server is. `docs/hub.md` has the rules as a table.

use std::path::Path;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use crate::address::{NO_VERIFY, SYSTEM, names_file};
use crate::{Address, Error};

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";

impl Address {
    /// Whether a connection must use TLS, with the certificate and its host's name checked.
    pub fn verifies_tls(&self) -> bool {
        matches!(self.tls_mode(), PgSslMode::VerifyFull)
    }

    /// Hosts hand out URLs with `sslmode=require`, under which anyone on the way can stand in for
    /// the server. `verify-ca` is no better, since sqlx adds the system's authorities to ours, and
    /// they sign for anybody's host. So for another machine, only an outright opt-out counts.
    fn tls_mode(&self) -> PgSslMode {
        let asked = self.setting("sslmode", "PGSSLMODE").unwrap_or_default().to_lowercase();
        let authority = self.setting("sslrootcert", "PGSSLROOTCERT");
        // sqlx can't bind a channel, which would also prove who the server is.
        let binding = self.setting("channel_binding", "PGCHANNELBINDING");
        let wants_proof =
            binding.as_deref() == Some("require") || authority.as_deref() == Some(SYSTEM);
        match asked.as_str() {
            _ if self.is_socket() => PgSslMode::Disable,
            "disable" => PgSslMode::Disable,
            NO_VERIFY => PgSslMode::Require,
            _ if wants_proof || !self.is_local() => PgSslMode::VerifyFull,
            "verify-full" => PgSslMode::VerifyFull,
            "verify-ca" => PgSslMode::VerifyCa,
            "require" if authority.is_some() => PgSslMode::VerifyCa,
            _ if self.parameter("sslrootcert").is_some() => PgSslMode::VerifyCa,
            "require" => PgSslMode::Require,
            _ => PgSslMode::Prefer,
        }
    }

    /// The `sslmode` that an invitation states, so that no annotator's `PGSSLMODE` weakens it.
    /// Leniency toward this machine is not passed on, since they will name it by another host.
    pub(crate) fn mode_for_others(&self) -> Option<&'static str> {
        match self.tls_mode() {
            PgSslMode::VerifyFull => Some("verify-full"),
            PgSslMode::VerifyCa => Some("verify-ca"),
            _ if self.is_local() => None,
            PgSslMode::Disable => Some("disable"),
            _ => Some(NO_VERIFY),
        }
    }

    /// With the password of `PGPASSWORD` or `.pgpass`, if any.
    pub(crate) fn options(&self) -> Result<PgConnectOptions, Error> {
        // sqlx would report a missing file as it does a missing server.
        for (key, variable) in [("sslcert", "PGSSLCERT"), ("sslkey", "PGSSLKEY")] {
            self.certificate_text(key, variable)?;
        }
        let authorities = self.authorities()?.concat();
        let options = self.plain_options().application_name("clausa").disable_statement_logging();
        // PgBouncer turns away a client that sets this, and we read no floats.
        let options = options.extra_float_digits(None);
        Ok(options.ssl_mode(self.tls_mode()).ssl_root_cert_from_pem(authorities.into()))
    }

    /// The certificates that count besides the system's, each as PEM. Whatever else their file
    /// holds, such as a private key, is left behind.
    pub(crate) fn authorities(&self) -> Result<Vec<String>, Error> {
        let Some(text) = self.certificate_text("sslrootcert", "PGSSLROOTCERT")? else {
            return Ok(Vec::new());
        };
        let bodies = text.split(BEGIN).skip(1).filter_map(|rest| rest.split_once(END));
        let found: Vec<_> = bodies.map(|(body, _)| format!("{BEGIN}{body}{END}\n")).collect();
        if found.is_empty() {
            return Err(Error::Refused(format!(
                "sslrootcert gives no certificate; it must hold, or name a file that holds, text from {BEGIN} to {END}"
            )));
        }
        Ok(found)
    }

    /// What a setting holds or names, where certificates are checked.
    fn certificate_text(&self, key: &str, variable: &str) -> Result<Option<String>, Error> {
        let is_checked = matches!(self.tls_mode(), PgSslMode::VerifyCa | PgSslMode::VerifyFull);
        match self.setting(key, variable).filter(|value| is_checked && value != SYSTEM) {
            Some(path) if names_file(&path) => match std::fs::read(&path) {
                Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
                Err(cause) => Err(Error::Refused(if Path::new(&path).is_file() {
                    format!("could not read {path:?}, which {key} names: {cause}")
                } else {
                    format!("there is no file {path:?}, which {key} names")
                })),
            },
            inline => Ok(inline),
        }
    }
}
