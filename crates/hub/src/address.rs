//! Where a hub is, and how to connect to it safely.

use std::fmt;
use std::net::IpAddr;
use std::path::Path;
use std::str::FromStr;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::Error;

/// The parameters that are kept. The rest of libpq's have no effect here.
const PARAMETERS: [&str; 10] = [
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "options",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
];

/// A PostgreSQL URL. It shows itself without its password, so it is safe to print and to save.
#[derive(Clone, PartialEq, Eq)]
pub struct Address {
    url: Url,
    pub(crate) password: Option<String>,
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        const UNESCAPED: Error = Error::Address(
            "can't be read: in a password, write each of / ? # @ as %2F %3F %23 %40",
        );
        let (scheme, rest) = text.trim().split_once("://").unwrap_or_default();
        if !matches!(scheme, "postgres" | "postgresql") {
            return Err(Error::Address("is not a PostgreSQL URL"));
        }
        let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (credentials, server) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
        // libpq allows a user or a port with no host, which a URL proper does not.
        let has_host = !server.is_empty() && !server.starts_with(':');
        let mut url =
            Url::parse(&format!("postgres://{}{tail}", if has_host { server } else { "" }))
                .map_err(|_| UNESCAPED)?;
        let mut pairs: Vec<(String, String)> = url.query_pairs().into_owned().collect();
        // A password with one of those signs would spill into the parts that get shown.
        let spills = |(key, _): &(String, String)| key.contains('@');
        if url.path().contains('@') || url.fragment().is_some() || pairs.iter().any(spills) {
            return Err(UNESCAPED);
        }
        if has_host {
            url.set_username(user).map_err(|()| UNESCAPED)?;
        } else {
            let given = [("user", user), ("port", server.trim_start_matches(':'))];
            let given = given.into_iter().filter(|(_, value)| !value.is_empty());
            pairs.splice(..0, given.map(|(key, value)| (key.to_owned(), decoded(value))));
        }
        pairs.extend(from_variables(&url, &pairs));
        let parameter = pairs.iter().rfind(|(key, _)| key == "password");
        let password = parameter.map_or(decoded(password), |(_, value)| value.clone());
        set_parameters(&mut url, pairs.into_iter().filter(|(key, _)| PARAMETERS.contains(&&**key)));
        PgConnectOptions::from_url(&url)
            .map_err(|_| Error::Address("has a port, hostaddr or sslmode that is not valid"))?;
        Ok(Self { url, password: None }.with_password(&password))
    }
}

impl Address {
    /// An empty password changes nothing.
    #[must_use]
    pub fn with_password(mut self, password: &str) -> Self {
        if !password.is_empty() {
            self.password = Some(password.to_owned());
        }
        self
    }

    #[must_use]
    pub fn without_password(&self) -> Self {
        Self { url: self.url.clone(), password: None }
    }

    /// Whether the server is on this machine, where no other could reach it by this address.
    pub fn is_local(&self) -> bool {
        let options = self.plain_options();
        let numeric =
            self.setting("hostaddr", "PGHOSTADDR").filter(|ip| ip.parse::<IpAddr>().is_ok());
        let host = numeric.as_deref().unwrap_or(options.get_host());
        let ip = host.trim_matches(['[', ']']).parse::<IpAddr>();
        numeric.is_none() && options.get_socket().is_some()
            || host.starts_with('/')
            || host.eq_ignore_ascii_case("localhost")
            || ip.is_ok_and(|ip| ip.to_canonical().is_loopback())
    }

    /// Whether a connection must use TLS, with the certificate and its host's name checked.
    pub fn verifies_tls(&self) -> bool {
        matches!(self.options().get_ssl_mode(), PgSslMode::VerifyFull)
    }

    /// With the password of `PGPASSWORD` or `.pgpass`, if any.
    pub(crate) fn options(&self) -> PgConnectOptions {
        let options = self.plain_options().application_name("clausa").disable_statement_logging();
        match self.setting("sslmode", "PGSSLMODE").and_then(|mode| mode.parse().ok()) {
            Some(chosen) => options.ssl_mode(chosen),
            None if self.is_local() => options.ssl_mode(PgSslMode::Prefer),
            None => options.ssl_mode(PgSslMode::VerifyFull),
        }
    }

    /// sqlx would report a missing one as it does a missing server.
    pub(crate) fn check_certificate_files(&self) -> Result<(), Error> {
        for (key, variable) in
            [("sslrootcert", "PGSSLROOTCERT"), ("sslcert", "PGSSLCERT"), ("sslkey", "PGSSLKEY")]
        {
            let path = self.setting(key, variable).filter(|value| !value.contains("-----BEGIN"));
            if let Some(path) =
                path.filter(|path| self.verifies_tls() && !Path::new(path).is_file())
            {
                return Err(Error::Refused(format!(
                    "there is no file {path:?}, which {key} names"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn login(&self) -> String {
        self.plain_options().get_username().to_owned()
    }

    /// The server and the database, for messages.
    pub(crate) fn place(&self) -> String {
        let options = self.plain_options();
        let host =
            options.get_socket().map_or(options.get_host().into(), |at| at.to_string_lossy());
        let database = options.get_database().unwrap_or(options.get_username());
        format!("{host}:{}/{database}", options.get_port())
    }

    /// The URL, password and all, by which another login reaches the same database from another
    /// machine. So it spells out what `PG*` variables gave, and names none of this one's files.
    pub(crate) fn invitation(&self, login: &str, password: &str, database: &str) -> String {
        let options = self.plain_options();
        let host =
            options.get_socket().map_or(options.get_host().into(), |at| at.to_string_lossy());
        let host = match host.parse::<IpAddr>() {
            Ok(IpAddr::V6(ip)) => format!("[{ip}]"),
            _ if host.starts_with('/') => encoded(&host),
            _ => host.into_owned(),
        };
        let mode = self.setting("sslmode", "PGSSLMODE");
        let query = mode.map(|mode| format!("?sslmode={}", encoded(&mode))).unwrap_or_default();
        let (port, database) = (options.get_port(), encoded(database));
        format!("postgres://{login}:{password}@{host}:{port}/{database}{query}")
    }

    fn plain_options(&self) -> PgConnectOptions {
        PgConnectOptions::from_url(&self.url).expect("it was read when the address was made")
    }

    fn setting(&self, key: &str, variable: &str) -> Option<String> {
        let given = self.url.query_pairs().filter(|(name, _)| name == key).last();
        given.map(|(_, value)| value.into_owned()).or_else(|| std::env::var(variable).ok())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.url, out)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// What `PG*` variables say of the server and the login, where the URL is silent. It becomes part
/// of the address, which would otherwise name another server when it is next used without them.
fn from_variables(url: &Url, pairs: &[(String, String)]) -> Vec<(String, String)> {
    let parts = [
        ("host", "PGHOST", url.host_str().is_some_and(|host| !host.is_empty())),
        ("hostaddr", "PGHOSTADDR", false),
        ("port", "PGPORT", url.port().is_some()),
        ("user", "PGUSER", !url.username().is_empty()),
        ("dbname", "PGDATABASE", url.path().len() > 1),
    ];
    let is_parameter = |key: &str| pairs.iter().any(|(name, _)| name == key);
    let missing = parts.into_iter().filter(|(key, _, given)| !given && !is_parameter(key));
    missing
        .filter_map(|(key, variable, _)| Some((key.to_owned(), std::env::var(variable).ok()?)))
        .filter(|(_, value)| !value.is_empty())
        .collect()
}

fn set_parameters(url: &mut Url, pairs: impl Iterator<Item = (String, String)>) {
    let query: Vec<_> = pairs.map(|(key, value)| format!("{key}={}", encoded(&value))).collect();
    url.set_query(Some(query.join("&")).filter(|query| !query.is_empty()).as_deref());
}

/// `url` offers only a form's encoding, in which a plus stands for a space.
fn encoded(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}

fn decoded(text: &str) -> String {
    let field = format!("={}", text.replace('+', "%2B").replace('&', "%26"));
    url::form_urlencoded::parse(field.as_bytes()).map(|(_, value)| value).collect()
}
