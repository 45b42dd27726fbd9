//! A PostgreSQL of a test's own, on loopback, in a temporary folder.

use std::net::TcpListener;
#[cfg(unix)]
use std::os::unix::{fs::MetadataExt, fs::chown, process::CommandExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
#[cfg(unix)]
const NOBODY: u32 = 65534;

pub const LEAD_PASSWORD: &str = "s3cret-of-the-lead";

/// Has the database `team` and the login `lead`, who may create schemas and roles and is no
/// superuser. Over TCP it asks for passwords, and it logs every statement.
pub struct Server {
    pub port: u16,
    folder: TempDir,
    #[cfg(unix)]
    user: Option<u32>,
}

impl Server {
    pub fn new() -> Self {
        Self::with("fsync = off\nlog_statement = all\nlog_parameter_max_length = 0")
    }

    pub fn with(settings: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("clausa-pg-").tempdir().unwrap();
        #[cfg(unix)]
        let user = (folder.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        #[cfg(unix)]
        chown(&folder, user, user).unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = Self {
            port,
            folder,
            #[cfg(unix)]
            user,
        };
        let flags = "-D data -U admin -E UTF8 --locale C --no-sync --auth-local trust --auth-host scram-sha-256";
        server.run("initdb", &flags.split(' ').collect::<Vec<_>>());
        server.configure(&format!(
            "port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = '{}'\n{settings}",
            server.folder.path().display()
        ));
        server.start();
        let role = format!("CREATE ROLE lead LOGIN CREATEROLE PASSWORD '{LEAD_PASSWORD}'");
        let setup = ["SET log_statement = none", &role, "CREATE DATABASE team"];
        server.psql(&server.admin_url("postgres"), &setup).unwrap();
        server.admin("GRANT CREATE ON DATABASE team TO lead");
        server
    }

    pub fn lead_url(&self) -> String {
        self.url(&format!("lead:{LEAD_PASSWORD}"))
    }

    pub fn url(&self, credentials: &str) -> String {
        format!("postgres://{credentials}@127.0.0.1:{}/team", self.port)
    }

    /// A superuser's, through the socket.
    pub fn admin_url(&self, database: &str) -> String {
        format!("postgres://admin@:{}/{database}?host={}", self.port, self.folder.path().display())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path("log")).unwrap()).into_owned()
    }

    /// Takes effect at the next start.
    pub fn configure(&self, settings: &str) {
        let file = self.path("data/postgresql.conf");
        let known = std::fs::read_to_string(&file).unwrap();
        std::fs::write(file, format!("{known}\n{settings}\n")).unwrap();
    }

    pub fn start(&self) {
        self.run("pg_ctl", &["start", "-w", "-t", "300", "-D", "data", "-l", "log"]);
    }

    /// `fast` is an orderly shutdown, and `immediate` as good as a crash.
    pub fn stop(&self, mode: &str) {
        self.run("pg_ctl", &["stop", "-w", "-t", "300", "-D", "data", "-m", mode]);
    }

    #[track_caller]
    pub fn admin(&self, sql: &str) -> String {
        self.psql(&self.admin_url("team"), &[sql]).unwrap()
    }

    /// Waits until a query gives these rows.
    #[track_caller]
    pub fn wait_for(&self, sql: &str, rows: &str) {
        let start = Instant::now();
        while self.admin(sql) != rows {
            assert!(start.elapsed() < Duration::from_secs(300), "{sql} never gave {rows}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The rows that the statements give, or the first error.
    pub fn psql(&self, url: &str, statements: &[&str]) -> Result<String, String> {
        let mut psql = self.psql_command(url);
        let output = psql.args(statements.iter().flat_map(|sql| ["-c", sql])).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    pub fn psql_command(&self, url: &str) -> Command {
        let mut psql = self.command("psql");
        psql.args(["-XAtqw", "-v", "ON_ERROR_STOP=1", url]);
        psql
    }

    /// Runs a program in the server's folder, as the server's user.
    #[track_caller]
    pub fn run(&self, program: &str, args: &[&str]) {
        let output = self.command(program).args(args).output().unwrap_or_else(|cause| {
            panic!("{program} did not run ({cause}); scripts/test installs PostgreSQL")
        });
        let log = std::fs::read_to_string(self.path("log")).unwrap_or_default();
        let last_words = log.lines().rev().take(5).collect::<Vec<_>>();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{program}: {errors} {last_words:?}");
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(find(program));
        let path = std::env::var_os("PATH").unwrap_or_default();
        command.current_dir(&self.folder).env_clear().env("PATH", path).stdin(Stdio::null());
        command.env("HOME", self.folder.path()).env("LC_ALL", "C").env("PGCLIENTENCODING", "UTF8");
        #[cfg(unix)]
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.command("pg_ctl").args(["stop", "-w", "-D", "data", "-m", "immediate"]).output().ok();
    }
}

/// In the folder that `CLAUSA_POSTGRES` names, else among Debian's, else on the path.
fn find(program: &str) -> PathBuf {
    let debian = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let debian = debian.map(|version| version.path().join("bin"));
    let newest = debian.filter(|folder| folder.join("initdb").exists()).max();
    let folder = std::env::var_os("CLAUSA_POSTGRES").map(PathBuf::from).or(newest);
    let folders = folder.into_iter().chain(["/usr/sbin".into()]);
    let found = folders.map(|folder| folder.join(program)).find(|path| path.exists());
    found.unwrap_or_else(|| Path::new(program).to_owned())
}
