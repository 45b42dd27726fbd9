//! Times a backup and a restore, and labels that are saved while the backup is made.
//!
//! Usage: store-backup [REVIEWS]

use std::time::{Duration, Instant};

use clausa_corpus::{Annotation, Review, Scheme, Span, Via};
use clausa_store::{Actor, Backups, Edit, Occasion, PersonId, Project};

const SENTENCE: &str = "The room was quiet and the bed was soft. ";
const CLAUSES: usize = 12;

/// Far quicker than anyone labels.
const BETWEEN_KEYS: Duration = Duration::from_millis(10);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let reviews: usize = std::env::args().nth(1).map_or(Ok(20_000), |count| count.parse())?;
    let folder = tempfile::tempdir()?;
    let actor = Actor { person: PersonId::named("a"), device: "desk".into() };
    let mut project = Project::create(&folder.path().join("p.clausa"), &Scheme::hotel(), &actor)?;
    project.add_person(&actor, "a")?;
    let span = |n: usize| Span::new(n * SENTENCE.len(), (n + 1) * SENTENCE.len() - 1);
    project.import(&actor, "a file", |importer| {
        (0..reviews).try_for_each(|id| {
            importer.add(Review {
                id: id.to_string(),
                text: SENTENCE.repeat(CLAUSES),
                clauses: (0..CLAUSES).map(span).collect(),
                annotations: vec![Annotation::new(
                    "b",
                    vec![Some("claim".into()); CLAUSES],
                    vec![],
                )],
                ..Review::default()
            })
        })
    })?;
    let (backups, other) = (Backups::under(folder.path()), Project::open(project.path())?);

    let mut next = 0;
    let mut label_until = |title: &str, is_over: &dyn Fn(usize) -> bool| {
        let mut times = Vec::new();
        while times.is_empty() || !is_over(times.len()) {
            next += 1;
            let key = project.key_of(&(next % reviews).to_string())?.ok_or("no such review")?;
            let (clause, label) = (span(0), Some("claim".into()));
            let edit = Edit::Label { clause, label, via: Via::Chosen, shown: None, replaces: None };
            let began = Instant::now();
            project.edit(&actor, &key, 1, vec![edit], 0)?;
            times.push(began.elapsed());
            std::thread::sleep(BETWEEN_KEYS);
        }
        times.sort();
        let [median, p99, worst] = [50, 99, 100].map(|rank| times[(times.len() - 1) * rank / 100]);
        let count = times.len();
        println!("{count} labels {title}: median {median:.1?}, p99 {p99:.1?}, worst {worst:.1?}");
        Ok::<_, Box<dyn std::error::Error>>(())
    };
    label_until("with no backup", &|count| count == 200)?;
    let began = Instant::now();
    let taking = std::thread::spawn(move || backups.take(&other, Occasion::Request));
    label_until("during a backup", &|_| taking.is_finished())?;
    let backup = taking.join().map_err(|_| "the backup panicked")??.ok_or("no backup was made")?;
    let megabytes = |path: &std::path::Path| path.metadata().map(|file| file.len() / 1_000_000);
    println!(
        "backup of {} events: {:.1?}, {} MB of the project's {} MB",
        backup.events,
        began.elapsed(),
        megabytes(&backup.file)?,
        megabytes(project.path())?
    );
    let began = Instant::now();
    Backups::restore(&backup.file, &folder.path().join("restored.clausa"))?;
    println!("restore: {:.1?}", began.elapsed());
    Ok(())
}
