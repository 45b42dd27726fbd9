//! Where a hub is, and who logs in.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::Error;

/// Starts the name of every schema and login that Clausa makes.
pub(crate) const PREFIX: &str = "clausa_";

/// Encrypts, and takes any certificate. It is what libpq's `require` does, under the name that
/// node-postgres gives it.
pub(crate) const NO_VERIFY: &str = "no-verify";

/// As `sslrootcert`, it stands for the system's authorities.
pub(crate) const SYSTEM: &str = "system";

/// The parameters that are kept. The rest of libpq's have no effect here.
const PARAMETERS: [&str; 11] = [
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
    "channel_binding",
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
        pairs.retain(|(key, _)| PARAMETERS.contains(&key.as_str()));
        let knows_mode = pairs.iter().all(|(key, mode)| key != "sslmode" || is_mode(mode));
        set_parameters(&mut url, pairs.into_iter().map(with_full_path));
        if !knows_mode || read_by_sqlx(&url).is_err() {
            return Err(Error::Address("has a port, hostaddr or sslmode that is not valid"));
        }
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
    /// Another host's name with a `hostaddr` of this machine is a tunnel to that host.
    pub fn is_local(&self) -> bool {
        let options = self.plain_options();
        let host = options.get_host();
        let is_named_so = options.get_socket().is_some()
            || host.starts_with('/')
            || host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse().is_ok_and(is_loopback);
        is_named_so && self.hostaddr().is_none_or(is_loopback)
    }

    pub(crate) fn is_socket(&self) -> bool {
        let options = self.plain_options();
        let is_folder = options.get_socket().is_some() || options.get_host().starts_with('/');
        is_folder && self.hostaddr().is_none()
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
    pub(crate) fn invitation(
        &self,
        (login, password): (&str, &str),
        database: &str,
        sslmode: &str,
        authorities: &str,
    ) -> String {
        let options = self.plain_options();
        let host =
            options.get_socket().map_or(options.get_host().into(), |at| at.to_string_lossy());
        let host = match host.parse::<IpAddr>() {
            Ok(IpAddr::V6(ip)) => format!("[{ip}]"),
            _ if host.starts_with('/') => encoded(&host),
            _ => host.into_owned(),
        };
        let hostaddr = self.hostaddr().filter(|ip| !is_loopback(*ip)).map(|ip| ip.to_string());
        // A host's proxy may find the database by these. A role that they take on is the lead's.
        let routing = self.setting("options", "PGOPTIONS").filter(|all| !all.contains("role="));
        let query = query([
            ("hostaddr", hostaddr.as_deref().unwrap_or_default()),
            ("options", routing.as_deref().unwrap_or_default()),
            ("sslmode", sslmode),
            ("sslrootcert", authorities),
        ]);
        let query = query.map(|query| format!("?{query}")).unwrap_or_default();
        // A pooler may know the database by another name than the server does.
        let database = encoded(options.get_database().unwrap_or(database));
        let (login, port) = (encoded(login), options.get_port());
        format!("postgres://{login}:{password}@{host}:{port}/{database}{query}")
    }

    pub(crate) fn parameter(&self, key: &str) -> Option<String> {
        let given = self.url.query_pairs().filter(|(name, _)| name == key).last();
        given.map(|(_, value)| value.into_owned())
    }

    pub(crate) fn setting(&self, key: &str, variable: &str) -> Option<String> {
        self.parameter(key).or_else(|| std::env::var(variable).ok().filter(|set| !set.is_empty()))
    }

    fn hostaddr(&self) -> Option<IpAddr> {
        self.setting("hostaddr", "PGHOSTADDR")?.parse().ok()
    }

    pub(crate) fn plain_options(&self) -> PgConnectOptions {
        read_by_sqlx(&self.url).expect("it was read when the address was made")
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

/// The address is remembered, and may next be used from another folder.
fn with_full_path((key, value): (String, String)) -> (String, String) {
    let is_path = ["sslrootcert", "sslcert", "sslkey"].contains(&&*key) && names_file(&value);
    let full = std::path::absolute(&value).ok().filter(|_| is_path);
    (key, full.map_or(value, |path| path.to_string_lossy().into_owned()))
}

fn is_mode(mode: &str) -> bool {
    mode.eq_ignore_ascii_case(NO_VERIFY) || mode.parse::<PgSslMode>().is_ok()
}

/// Whether the value of `sslrootcert`, `sslcert` or `sslkey` is a path.
pub(crate) fn names_file(value: &str) -> bool {
    !value.is_empty() && value != SYSTEM && !value.contains("-----BEGIN")
}

/// The mode is left to `tls`, which knows one more than sqlx.
fn read_by_sqlx(url: &Url) -> Result<PgConnectOptions, sqlx::Error> {
    let mut rest = url.clone();
    set_parameters(&mut rest, url.query_pairs().into_owned().filter(|(key, _)| key != "sslmode"));
    PgConnectOptions::from_url(&rest)
}

fn is_loopback(ip: IpAddr) -> bool {
    ip.to_canonical().is_loopback()
}

fn set_parameters(url: &mut Url, pairs: impl Iterator<Item = (String, String)>) {
    url.set_query(query(pairs).as_deref());
}

/// A parameter with no value is left out.
fn query<T: AsRef<str>>(pairs: impl IntoIterator<Item = (T, T)>) -> Option<String> {
    let given = pairs.into_iter().filter(|(_, value)| !value.as_ref().is_empty());
    let pairs = given.map(|(key, value)| format!("{}={}", key.as_ref(), encoded(value.as_ref())));
    Some(pairs.collect::<Vec<_>>().join("&")).filter(|query| !query.is_empty())
}

fn encoded(text: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'*').remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, ESCAPED).to_string()
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
