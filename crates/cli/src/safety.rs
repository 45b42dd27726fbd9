//! The commands that check a project, back it up, and bring it back.

use std::path::PathBuf;

use clap::Args;
use clausa_app::{Code, Error, Home};
use clausa_store::{Backup, Backups, Diagnosis, Occasion, Project};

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
    let diagnosis = clausa_store::doctor(&args.project)?;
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
    let repaired = clausa_store::repair(&args.project, &args.out, &Home::find().backups())?;
    let (path, out) = (args.project.display(), args.out.display());
    let diagnosis = clausa_store::doctor(&args.out)?;
    if let Some(problem) = diagnosis.problems.first() {
        return Err(Error::internal(format_args!("in {out}, {problem}")));
    }
    Home::find().pass_hub_on(&args.project, &Project::open(&args.out)?)?;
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
        backups.take(&Project::open(project)?, Occasion::Request)?;
    }
    let found = args.project.as_ref().map_or_else(|| backups.all(), |path| backups.of(path))?;
    let printed = if args.json {
        terminal.print_json(&found)
    } else {
        found.iter().try_for_each(|backup| terminal.print(describe(backup)))
    };
    if found.is_empty() {
        terminal.say(format_args!(
            "No backups were found in {}; `clausa backups PROJECT --now` makes one.",
            backups.folder().display()
        ));
    }
    let checked = found.iter().filter(|_| args.verify);
    let mut failures: Vec<_> = checked.filter_map(|backup| backup.verify().err()).collect();
    let last = failures.pop();
    failures.iter().for_each(|failure| terminal.say(format_args!("error: {failure}")));
    last.map_or(printed, |failure| Err(failure.into()))
}

pub fn restore(args: &Restore, terminal: &Terminal) -> Result<(), Error> {
    let (file, which) = if Backups::recognises(&args.source) {
        (args.source.clone(), args.source.display().to_string())
    } else {
        let is_sound =
            |backup: &Backup| backup.verify().map_err(|fault| terminal.warn(fault)).is_ok();
        let newest = Home::find().backups().of(&args.source)?.into_iter().find(is_sound);
        let newest = newest.ok_or_else(|| {
            Error::bad_input(format!(
                "{} is not a backup, and has no sound one; `clausa backups` lists every project's",
                args.source.display()
            ))
        })?;
        let which = format!("the backup of {} as of {}", newest.project, newest.when());
        (newest.file, which)
    };
    Home::find().restore(&file, &args.out)?;
    terminal.print(format_args!("Wrote {} from {which}.", args.out.display()))
}

/// A merge is whole or nothing, so a backup that fails is reported and does not stop it.
pub fn back_up_before_merge(project: &Project, terminal: &Terminal) {
    if let Err(failure) = Home::find().backups().take(project, Occasion::Merge) {
        terminal.warn(failure);
    }
}

/// From which its work comes back, if a newer packet is saved over it.
pub fn back_up_packet(project: &Project, terminal: &Terminal) -> Result<(), Error> {
    if project.setup()?.packet_owner.is_some()
        && let Err(failure) = Home::find().backups().take(project, Occasion::Routine)
    {
        terminal.warn(failure);
    }
    Ok(())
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
