//! The commands that check a project, back it up, and bring it back.

use std::path::PathBuf;

use clap::Args;
use clausa_app::{Backup, Code, Diagnosis, Error, Home, Occasion, Project};

use crate::terminal::{Terminal, counted};

#[derive(Args)]
pub struct Doctor {
    project: PathBuf,
}

#[derive(Args)]
pub struct Repair {
    project: PathBuf,
    /// The new project file
    out: PathBuf,
}

#[derive(Args)]
pub struct List {
    /// It may be damaged or gone; with none, every project's backups are listed
    project: Option<PathBuf>,
    /// Make a backup first
    #[arg(long, requires = "project")]
    now: bool,
    /// Read each backup whole, and fail if any is unsound
    #[arg(long)]
    verify: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Restore {
    /// A backup's file; or a project's path, for its newest sound backup
    source: PathBuf,
    /// The new project file
    out: PathBuf,
}

pub fn doctor(args: &Doctor, terminal: &Terminal) -> Result<(), Error> {
    let diagnosis = clausa_app::doctor(&args.project)?;
    let path = args.project.display();
    if !diagnosis.problems.is_empty() {
        diagnosis.problems.iter().try_for_each(|problem| terminal.print(problem)).ok();
        let problems = counted(diagnosis.problems.len(), "problem");
        return Err(Error::new(
            Code::Storage,
            format!(
                "{path} has {problems}; keep this file, and make a sound one from it with `clausa repair` (copy a project that is in use only with `clausa copy`)"
            ),
        ));
    }
    if diagnosis.unfinished_import {
        terminal.warn("the counts include an unfinished import; if it was stopped, the next command takes it back");
    }
    if Home::find().backups().hold_lost_work(&args.project).unwrap_or(false) {
        terminal.warn("a backup holds work that this packet lacks; it comes back when the packet is next opened");
    }
    if diagnosis.unknown_events > 0 {
        terminal.warn(format_args!(
            "kept {} that only a newer Clausa understands",
            counted(diagnosis.unknown_events, "event")
        ));
    }
    terminal.print(format_args!("{path} is sound: {}.", contents(&diagnosis)))
}

pub fn repair(args: &Repair, terminal: &Terminal) -> Result<(), Error> {
    let (repaired, diagnosis) = Home::find().repair(&args.project, &args.out)?;
    let (path, out) = (args.project.display(), args.out.display());
    repaired.dropped.iter().for_each(|what| terminal.warn(format_args!("could not read {what}")));
    if !repaired.is_whole {
        let help = repaired.backup.map_or("there is no backup of it".into(), |(backup, added)| {
            let added = counted(added, "event");
            format!("the backup of {} gave {added}, but has nothing later", backup.when())
        });
        terminal.warn(format_args!(
            "part of the log could not be read, and {help}; keep {path}, and merge any packets or copies again, or sync, to bring back what they hold"
        ));
    }
    let log = if repaired.is_whole { "the whole log" } else { "what could be read" };
    terminal.print(format_args!(
        "Wrote {out} from {log}: {}. {path} was left as it is.",
        contents(&diagnosis)
    ))
}

pub fn list(args: &List, terminal: &Terminal) -> Result<(), Error> {
    let backups = Home::find().backups();
    if let Some(project) = args.project.as_ref().filter(|_| args.now) {
        Home::find().back_up(&Project::open(project)?)?;
    }
    let found = args.project.as_ref().map_or_else(|| backups.all(), |path| backups.of(path))?;
    let printed = if args.json {
        terminal.print_json(&found)
    } else {
        found.iter().try_for_each(|backup| terminal.print(describe(backup)))
    };
    if found.is_empty() {
        terminal.note(format_args!(
            "No backups were found in {}; `clausa backups PROJECT --now` makes one.",
            backups.folder().display()
        ));
    }
    let checked = found.iter().filter(|_| args.verify);
    let mut failures: Vec<_> = checked.filter_map(|backup| backup.verify().err()).collect();
    let last = failures.pop();
    failures.iter().for_each(|failure| terminal.note(format_args!("error: {failure}")));
    last.map_or(printed, |failure| Err(failure.into()))
}

pub fn restore(args: &Restore, terminal: &Terminal) -> Result<(), Error> {
    let found = Home::find().restore_from(&args.source, &args.out, |fault| terminal.warn(fault))?;
    let which = found.map_or(args.source.display().to_string(), |backup| {
        format!("the backup of {} as of {}", backup.project, backup.when())
    });
    terminal.print(format_args!("Wrote {} from {which}.", args.out.display()))
}

fn contents(diagnosis: &Diagnosis) -> String {
    let Diagnosis { events, reviews, rounds, .. } = *diagnosis;
    [counted(events, "event"), counted(reviews, "review"), counted(rounds, "round")].join(", ")
}

fn describe(backup: &Backup) -> String {
    let occasion = match backup.occasion {
        Occasion::Routine => "routine",
        Occasion::Merge => "before a merge",
        Occasion::Migration => "before a migration",
        Occasion::Request => "on request",
    };
    format!(
        "{}, {occasion}: {} with {} and {}\n  {}",
        backup.when(),
        backup.project,
        counted(backup.reviews as usize, "review"),
        counted(backup.events as usize, "event"),
        backup.file.display()
    )
}
