//! The commands that use a team's PostgreSQL.

use std::path::PathBuf;

use clap::Args;
use clausa_app::{Access, Connected, Error, Home, SyncReport, Wanted};

use crate::terminal::{Terminal, counted};

/// A project file and its hub.
#[derive(Args)]
pub struct Link {
    project: PathBuf,
    /// postgres://USER@HOST/DATABASE, or an invitation [default: the one last used here]
    #[arg(long, value_name = "URL")]
    hub: Option<String>,
    /// A URL without its flag. clap would repeat it, password and all, in its own message.
    #[arg(hide = true)]
    stray: Vec<String>,
}

impl Link {
    fn open(&self, wanted: &Wanted, terminal: &Terminal) -> Result<Connected, Error> {
        if !self.stray.is_empty() || self.project.to_string_lossy().contains("://") {
            return Err(Error::bad_input("give one project file, and then --hub URL"));
        }
        Connected::open(&Home::find(), &self.project, self.hub.as_deref(), wanted, &terminal.job)
    }

    /// For the lead's commands, to which a missing file is a mistake.
    fn open_existing(&self, terminal: &Terminal) -> Result<Connected, Error> {
        if !self.project.to_string_lossy().contains("://") {
            clausa_app::Project::open(&self.project)?;
        }
        self.open(&Wanted::default(), terminal)
    }
}

#[derive(Args)]
pub struct SyncArgs {
    #[command(flatten)]
    link: Link,
    /// If PROJECT is to be made and the hub has several: the name or id of the one wanted
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// If PROJECT is to be made, with the lead's URL: make this annotator's packet
    #[arg(long, value_name = "NAME")]
    annotator: Option<String>,
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Member {
    #[command(flatten)]
    link: Link,
    #[arg(long, value_name = "NAME")]
    annotator: String,
}

pub fn sync(args: SyncArgs, terminal: &Terminal) -> Result<(), Error> {
    let wanted = Wanted { project: args.name, annotator: args.annotator };
    let report = args.link.open(&wanted, terminal)?.sync(&terminal.job)?;
    warn_of(&report, terminal);
    if args.json {
        return terminal.print_json(&report);
    }
    if report.created {
        let whose =
            report.annotator.map_or("the lead's file".into(), |name| format!("{name}'s share"));
        terminal.print(format_args!("Made {}: {whose}.", args.link.project.display()))?;
    }
    if report.erased_reviews > 0 {
        let reviews = counted(report.erased_reviews, "review");
        terminal.print(format_args!("Deleted {reviews} that the lead has erased."))?;
    }
    if report.erased > 0 {
        terminal.print(format_args!("Erased {} from the hub.", counted(report.erased, "event")))?;
    }
    let details = [(report.new_reviews, "new review"), (report.finished_rounds, "finished round")];
    let details = details.iter().filter(|(count, _)| *count > 0);
    let details: Vec<_> = details.map(|(count, noun)| counted(*count, noun)).collect();
    terminal.print(format_args!(
        "Sent {} and received {}{}.",
        counted(report.sent, "event"),
        report.received,
        if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) }
    ))
}

pub fn invite(args: &Member, terminal: &Terminal) -> Result<(), Error> {
    let mut connected = args.link.open_existing(terminal)?;
    let invitation = connected.invite(&Home::find().command_line(), &args.annotator, true)?;
    terminal.print(&invitation.url)?;
    warn_of(&connected.sync(&terminal.job)?, terminal);
    terminal.note(format_args!(
        "Send this to {} alone: it holds their password, and is not shown again.",
        invitation.annotator
    ));
    if invitation.is_local {
        terminal.warn("it names this machine; for use on another, put in this one's host name");
    }
    Ok(())
}

pub fn revoke(args: &Member, terminal: &Terminal) -> Result<(), Error> {
    args.link.open_existing(terminal)?.revoke(&args.annotator)?;
    terminal.print(format_args!("Revoked the access of {}. Their work is kept.", args.annotator))
}

pub fn members(link: &Link, terminal: &Terminal) -> Result<(), Error> {
    link.open_existing(terminal)?.members()?.iter().try_for_each(|member| {
        let access = match member.access {
            Access::Uninvited => "not invited",
            Access::Invited => "invited",
            Access::Revoked => "revoked",
        };
        terminal.print(format_args!("{}: {access}", member.name))
    })
}

fn warn_of(report: &SyncReport, terminal: &Terminal) {
    if report.refilled {
        terminal.warn("the hub lacked events that this file had seen there, as after a restore; they were sent again");
    }
    if report.left_out > 0 {
        terminal.warn(format_args!(
            "left out {} from the hub, as malformed or not the sender's own work",
            counted(report.left_out, "event")
        ));
    }
    if report.waiting > 0 {
        terminal.warn(format_args!(
            "{} did not go out; sync again, and if that does not help, hand the file over as a packet",
            counted(report.waiting, "event")
        ));
    }
}
