//! Kills real processes at seeded moments. Whatever they acknowledged must survive, and whatever
//! they did not must be there whole or not at all.
//!
//! `CLAUSA_KILLS` is the number of kills, and `CLAUSA_KILL_SEED` the seed.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clausa_corpus::Via;
use clausa_store::{Actor, Backups, Edit, Event, Occasion, PersonId, Project, Viewer, doctor};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::{Shell, invented, team};

/// No command labels or migrates, so this test runs itself again to do either, as this names it.
const ROLE: &str = "CLAUSA_KILL_ROLE";
const TEST: &str = "kills::every_acknowledged_decision_survives";
const READY: &str = "ready to be killed";
const SAVED: &str = "decision saved";

const DECISIONS: u32 = 24;
const IMPORTED: usize = 1000;
const PADDING: u32 = 4000;

/// A future release's, with enough to write that a kill can land inside it.
fn migration() -> String {
    format!(
        "CREATE TABLE padding (n INTEGER PRIMARY KEY, filler BLOB) STRICT;
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {PADDING})
         INSERT INTO padding SELECT i, zeroblob(900) FROM n;
         ALTER TABLE rounds ADD COLUMN size INTEGER; UPDATE rounds SET size = length(state);"
    )
}

#[derive(Clone, Copy, Debug)]
enum Work {
    Label,
    Import,
    Merge,
    Migrate,
}

#[test]
fn every_acknowledged_decision_survives() {
    match std::env::var(ROLE).as_deref() {
        Ok("Label") => return label(),
        Ok("Migrate") => return migrate(),
        _ => {}
    }
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let kills: u64 = setting("CLAUSA_KILLS", 24);
    let mut random = ChaCha8Rng::seed_from_u64(setting("CLAUSA_KILL_SEED", 8));
    let bench = Bench::new();
    for work in [Work::Label, Work::Import, Work::Merge, Work::Migrate] {
        let mut span = bench.trial(work, None).took;
        let (mut killed, mut in_a_write) = (0, 0);
        while killed < kills.div_ceil(4) {
            let trial = bench.trial(work, Some(span.mul_f64(random.random())));
            killed += u64::from(trial.was_killed);
            in_a_write += u32::from(trial.left_a_journal);
            // One that ended first is no kill, and shows that the machine has become quicker.
            if !trial.was_killed {
                span = span.mul_f64(0.98);
            }
        }
        println!("{work:?}: {killed} kills, {in_a_write} of them inside a transaction");
    }
}

fn annotator() -> Actor {
    Actor { person: PersonId::named("a"), device: "desk".into() }
}

/// As the window does, with backups being made on another thread.
fn label() {
    let path = Path::new("work.clausa");
    let (mut project, other) = (Project::open(path).unwrap(), Project::open(path).unwrap());
    let review = project.reviews(&Viewer::Lead).next().unwrap().unwrap();
    println!("{READY}");
    std::thread::spawn(move || {
        loop {
            Backups::under(Path::new("home")).take(&other, Occasion::Request).unwrap();
        }
    });
    for number in 0..DECISIONS {
        let clause = review.clauses[number as usize % review.clauses.len()];
        let label = Some(["claim", "premise", "other"][number as usize % 3].into());
        let edit = Edit::Label { clause, label, via: Via::Chosen, shown: None, replaces: None };
        project.edit(&annotator(), &review.key, 1, vec![edit], number).unwrap();
        println!("{SAVED}");
    }
}

fn migrate() {
    println!("{READY}");
    let backups = Backups::under(Path::new("home"));
    Project::open_with(Path::new("work.clausa"), &backups, &[&migration()]).unwrap();
    println!("{SAVED}");
}

/// A lead's file, with two finished packets and a long file to import.
struct Bench {
    shell: Shell,
    start: Vec<Event>,
    /// What each packet adds.
    packets: [Vec<Event>; 2],
}

struct Trial {
    took: Duration,
    was_killed: bool,
    left_a_journal: bool,
}

impl Bench {
    fn new() -> Self {
        let shell = Shell::new();
        shell.write("in.jsonl", &invented(0..6));
        shell.ok("import p.clausa in.jsonl");
        shell.ok("assign p.clausa --annotators a,b --per-review 2");
        let clauses = json!([{"start": 0, "end": 9}]);
        let line = |id| format!("{}\n", json!({"id": id, "text": "Soft bed.", "clauses": clauses}));
        shell.write("long.jsonl", &(0..IMPORTED).map(line).collect::<String>());
        let log = |name: &str| events(&Project::open(&shell.0.path().join(name)).unwrap());
        let start = log("p.clausa");
        let packets = ["a", "b"].map(|name| {
            shell.ok(&format!("packet p.clausa {name}.clausa --annotator {name}"));
            team::annotate(&shell, name, 1);
            let mut own = log(&format!("{name}.clausa"));
            own.retain(|event| !start.contains(event));
            own
        });
        Self { shell, start, packets }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.shell.0.path().join(name)
    }

    fn backups(&self) -> Backups {
        Backups::under(&self.path("home"))
    }

    /// Does the work on a fresh copy, kills it after `delay`, and checks what is left.
    fn trial(&self, work: Work, delay: Option<Duration>) -> Trial {
        fs::remove_dir_all(self.backups().folder()).ok();
        fs::remove_file(self.path("work.clausa-journal")).ok();
        fs::copy(self.path("p.clausa"), self.path("work.clausa")).unwrap();
        let mut command = match work {
            Work::Import => self.shell.command("import work.clausa long.jsonl"),
            Work::Merge => self.shell.command("merge work.clausa a.clausa b.clausa"),
            Work::Label | Work::Migrate => {
                let mut command = Command::new(std::env::current_exe().unwrap());
                command.args([TEST, "--exact", "--nocapture"]).current_dir(&self.shell.0);
                command.env(ROLE, format!("{work:?}"));
                command
            }
        };
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        if matches!(work, Work::Label | Work::Migrate) {
            assert!(output.by_ref().lines().any(|line| line.unwrap().contains(READY)));
        }
        let began = Instant::now();
        if let Some(delay) = delay {
            std::thread::sleep(delay);
            child.kill().unwrap();
        }
        let ended = child.wait_with_output().unwrap();
        let (took, was_killed) = (began.elapsed(), !ended.status.success());
        let complaints = String::from_utf8_lossy(&ended.stderr);
        let has_complained =
            ["error", "warning", "panicked"].iter().any(|word| complaints.contains(word));
        assert!(!has_complained && (delay.is_some() || !was_killed), "{work:?}: {complaints}");
        let said = std::io::read_to_string(output).unwrap();
        let left_a_journal = self.path("work.clausa-journal").exists();
        self.check(work, &said, was_killed);
        Trial { took, was_killed, left_a_journal }
    }

    fn check(&self, work: Work, said: &str, was_killed: bool) {
        let path = self.path("work.clausa");
        let backups = self.backups().all().unwrap();
        backups.iter().for_each(|backup| backup.verify().unwrap());
        let is_backed_up = backups.iter().any(|backup| backup.events as usize == self.start.len());
        let saved = said.matches(SAVED).count();
        if let Work::Migrate = work {
            return self.check_migration(saved == 1, is_backed_up);
        }
        let mut new = events(&Project::open(&path).unwrap());
        assert!(self.start.iter().all(|event| new.contains(event)));
        new.retain(|event| !self.start.contains(event));
        let diagnosis = doctor(&path).unwrap();
        assert_eq!((diagnosis.problems, diagnosis.unfinished_import), (vec![], false));
        match work {
            Work::Label => {
                assert!((saved..=saved + 1).contains(&new.len()), "{saved}: {}", new.len());
                for (number, event) in new.iter().enumerate() {
                    assert!(event.body.contains(&format!("\"active_ms\":{number},")));
                }
            }
            Work::Import => {
                // One more event records the import itself.
                let may_be_absent = was_killed && said.is_empty();
                assert!(
                    new.len() == IMPORTED + 1 || new.is_empty() && may_be_absent,
                    "{}",
                    new.len()
                );
            }
            _ => {
                let arrived = |packet: &&Vec<Event>| packet.iter().all(|event| new.contains(event));
                let whole: Vec<_> = self.packets.iter().take_while(arrived).collect();
                assert_eq!(new.len(), whole.iter().map(|packet| packet.len()).sum::<usize>());
                assert!(whole.len() >= if was_killed { said.lines().count() } else { 2 });
                assert!(whole.is_empty() || is_backed_up);
            }
        }
    }

    fn check_migration(&self, was_acknowledged: bool, is_backed_up: bool) {
        let path = self.path("work.clausa");
        // This release opens the file if none of the migration is in it, and else finds it newer.
        match doctor(&path) {
            Ok(diagnosis) => assert!(diagnosis.problems.is_empty() && !was_acknowledged),
            Err(clausa_store::Error::NewerVersion { .. }) => assert!(is_backed_up),
            Err(error) => panic!("{error}"),
        }
        let project = Project::open_with(&path, &self.backups(), &[&migration()]).unwrap();
        assert_eq!(events(&project), self.start);
        let sql =
            "SELECT integrity_check, (SELECT count(*) FROM padding) FROM pragma_integrity_check";
        let found =
            rusqlite::Connection::open(&path).unwrap().query_row(sql, [], |row| row.try_into());
        assert_eq!(found, Ok(("ok".to_owned(), PADDING)));
    }
}

fn events(project: &Project) -> Vec<Event> {
    project.events(&Viewer::Lead).unwrap()
}
