//! The commands that share out the work and take it back.

use std::path::PathBuf;

use clap::Args;
use clausa_app::{Allotment, Condition, Error, Home, Lead, OpenConflict, Plan, Project, Sampling};

use crate::terminal::{Terminal, counted, read_text};

/// The lead's file, which each of the lead's commands names first.
#[derive(Args)]
pub struct LeadArgs {
    project: PathBuf,
}

impl LeadArgs {
    pub fn open(&self) -> Result<Lead, Error> {
        Lead::open(&self.project, Home::find().command_line())
    }
}

pub fn keys(lead: &Lead, ids: &[String]) -> Result<Vec<String>, Error> {
    ids.iter().map(|id| lead.key_of(id)).collect()
}

#[derive(Args)]
pub struct Assign {
    #[command(flatten)]
    lead: LeadArgs,
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    annotators: Vec<String>,
    /// Top each review up to this many annotators, counting what the team has finished
    #[arg(long, value_name = "N")]
    per_review: usize,
    /// The stage that this work belongs to; a new name makes one
    #[arg(long, value_name = "NAME")]
    stage: Option<String>,
    /// Share out only N reviews, drawn at random
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Only reviews whose metadata meets this, by = != < <= > or >=. Several = on one field mean any of them
    #[arg(long = "where", value_name = "FIELD=VALUE")]
    conditions: Vec<Condition>,
    #[arg(long, value_name = "N")]
    min_words: Option<usize>,
    #[arg(long, value_name = "N")]
    max_words: Option<usize>,
    /// Draw from each combination of these fields' values, in proportion to its size
    #[arg(long, value_name = "FIELD,FIELD", value_delimiter = ',', requires = "limit")]
    stratify: Vec<String>,
    /// Draw equally many from each, as far as their sizes allow
    #[arg(long, requires = "stratify")]
    equal: bool,
    /// Only the reviews with these ids
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    ids: Option<Vec<String>>,
    /// The same, from a file with an id on each line
    #[arg(long, value_name = "FILE", conflicts_with = "ids")]
    ids_file: Option<PathBuf>,
    /// The ids are this metadata field's values, and not the reviews' own
    #[arg(long, value_name = "FIELD")]
    id_field: Option<String>,
    /// Pass over the reviews that were begun or shared out before, which otherwise come first
    #[arg(long)]
    only_new: bool,
    /// Hidden gold checks for each annotator
    #[arg(long, value_name = "N", default_value_t = 0)]
    checks: usize,
    /// Practice reviews for each annotator
    #[arg(long, value_name = "N", default_value_t = 0)]
    practice: usize,
    /// The share of reviews to show with no suggestions
    #[arg(long, value_name = "SHARE", default_value_t = 0.1)]
    blind_share: f64,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

#[derive(Args)]
pub struct Reassign {
    #[command(flatten)]
    lead: LeadArgs,
    #[arg(long, value_name = "NAME")]
    from: String,
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    to: Vec<String>,
}

#[derive(Args)]
pub struct Rename {
    #[command(flatten)]
    lead: LeadArgs,
    annotator: String,
    /// The right name
    name: String,
}

#[derive(Args)]
pub struct Return {
    #[command(flatten)]
    lead: LeadArgs,
    /// The reviews' ids
    #[arg(required_unless_present = "below")]
    reviews: Vec<String>,
    /// Also every review where less than this share of pairs of ratings agree
    #[arg(long, value_name = "SHARE")]
    below: Option<f64>,
    /// Whom to ask [default: everyone who finished or skipped it]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    annotators: Vec<String>,
    #[arg(long, value_name = "TEXT", default_value = "")]
    comment: String,
    /// The stage of the new round [default: the old round's]
    #[arg(long, value_name = "NAME")]
    stage: Option<String>,
}

#[derive(Args)]
pub struct Exclude {
    #[command(flatten)]
    lead: LeadArgs,
    /// The reviews' ids
    #[arg(required_unless_present = "annotator", conflicts_with = "annotator")]
    reviews: Vec<String>,
    /// All of this annotator's work
    #[arg(long, value_name = "NAME")]
    annotator: Option<String>,
    /// Bring it back
    #[arg(long)]
    restore: bool,
}

#[derive(Args)]
pub struct Packet {
    #[command(flatten)]
    lead: LeadArgs,
    /// The packet; with --all, a folder
    out: PathBuf,
    #[arg(long, value_name = "NAME", required_unless_present = "all")]
    annotator: Option<String>,
    /// One packet for everyone who has a share
    #[arg(long, conflicts_with = "annotator")]
    all: bool,
}

#[derive(Args)]
pub struct Merge {
    project: PathBuf,
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Vouch that the files are copies of your own, where a merge says that it can't tell
    #[arg(long)]
    own_copy: bool,
}

#[derive(Args)]
pub struct Inbox {
    #[command(flatten)]
    lead: LeadArgs,
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Answer {
    #[command(flatten)]
    lead: LeadArgs,
    /// The review's id
    review: String,
    text: String,
    #[arg(long, value_name = "NAME")]
    annotator: String,
    /// The flagged clause, as the inbox numbers it [default: the flag on the whole review]
    #[arg(long, value_name = "N")]
    clause: Option<usize>,
}

pub fn assign(args: Assign, terminal: &Terminal) -> Result<(), Error> {
    let Assign {
        annotators, per_review, stage, limit, checks, practice, blind_share, seed, ..
    } = args;
    let Assign { conditions, min_words, max_words, stratify: strata, equal, only_new, .. } = args;
    let lines = |text: String| {
        text.lines().map(str::trim).filter(|id| !id.is_empty()).map(str::to_owned).collect()
    };
    let plan = Plan {
        sampling: Sampling { conditions, min_words, max_words, strata, equal },
        ids: args.ids_file.as_deref().map(read_text).transpose()?.map(lines).or(args.ids),
        id_field: args.id_field,
        annotators,
        per_review,
        stage,
        limit,
        only_new,
        checks,
        practice,
        blind_share,
        seed,
    };
    show_allotment(&args.lead.open()?.assign(plan)?, terminal)
}

pub fn reassign(args: Reassign, terminal: &Terminal) -> Result<(), Error> {
    show_allotment(&args.lead.open()?.reassign(args.from, args.to)?, terminal)
}

pub fn undo(lead: &LeadArgs, terminal: &Terminal) -> Result<(), Error> {
    terminal.print(format_args!("Undid {}.", lead.open()?.undo_operation(None)?.description))
}

pub fn rename(args: Rename, terminal: &Terminal) -> Result<(), Error> {
    args.lead.open()?.rename_annotator(args.annotator.clone(), args.name.clone())?;
    terminal.print(format_args!("{} is now {}.", args.annotator, args.name.trim()))
}

fn show_allotment(allotment: &Allotment, terminal: &Terminal) -> Result<(), Error> {
    allotment.messages.iter().for_each(|message| terminal.warn(message));
    allotment.draw.iter().for_each(|draw| terminal.note(draw));
    allotment
        .groups
        .iter()
        .for_each(|(name, count)| terminal.note(format_args!("  {name}: {count}")));
    terminal.print(format_args!(
        "Shared out {}, {} of them with no suggestions.",
        counted(allotment.reviews, "review"),
        allotment.blind
    ))?;
    allotment
        .shares
        .iter()
        .try_for_each(|(name, count)| terminal.print(format_args!("{name}: {count} new")))
}

pub fn send_back(args: Return, terminal: &Terminal) -> Result<(), Error> {
    let mut lead = args.lead.open()?;
    let mut reviews = keys(&lead, &args.reviews)?;
    reviews.extend(args.below.map_or(Ok(Vec::new()), |share| lead.agreeing_below(share))?);
    let rounds = lead.return_reviews(reviews, args.annotators, args.comment, args.stage)?;
    terminal.print(format_args!(
        "Asked for {}. Send new packets to pass this on.",
        counted(rounds, "more round")
    ))
}

pub fn exclude(args: Exclude, terminal: &Terminal) -> Result<(), Error> {
    let mut lead = args.lead.open()?;
    let what = match args.annotator {
        Some(name) => lead
            .exclude_annotator(name.clone(), !args.restore)
            .map(|()| format!("the work of {name}"))?,
        None => lead
            .exclude_reviews(keys(&lead, &args.reviews)?, !args.restore)
            .map(|()| counted(args.reviews.len(), "review"))?,
    };
    terminal.print(format_args!("{} {what}.", if args.restore { "Restored" } else { "Excluded" }))
}

pub fn packet(args: Packet, terminal: &Terminal) -> Result<(), Error> {
    let mut lead = args.lead.open()?;
    let packets = match args.annotator {
        Some(name) => vec![lead.write_packet(name, args.out)?],
        None => lead.write_packets(args.out)?,
    };
    packets.iter().try_for_each(|packet| {
        terminal.print(format_args!(
            "Wrote {}: {} for {}.",
            packet.path.display(),
            counted(packet.reviews, "review"),
            packet.annotator
        ))
    })
}

pub fn merge(args: Merge, terminal: &Terminal) -> Result<(), Error> {
    let (mut failures, mut printed) = (Vec::new(), Ok(()));
    let mut project = Project::open(&args.project)?;
    Home::find().back_up_before_merge(&project).inspect(|failure| terminal.warn(failure));
    for arrival in clausa_app::merge_as(&mut project, args.files, args.own_copy) {
        match arrival.failure {
            Some(failure) => failures.push(failure),
            None => {
                let line = format!("{}: {}", arrival.path.display(), arrival.summary);
                printed = printed.and_then(|()| terminal.print(line));
            }
        }
    }
    let last = failures.pop();
    failures.iter().for_each(|failure| terminal.note(format_args!("error: {failure}")));
    last.map_or(printed, Err)
}

pub fn inbox(args: &Inbox, terminal: &Terminal) -> Result<(), Error> {
    let flags = args.lead.open()?.inbox()?;
    if args.json {
        return terminal.print_json(&flags);
    }
    if flags.is_empty() {
        terminal.note("Nobody has flagged anything.");
    }
    for flag in flags {
        let place = flag.clause.map_or(String::new(), |clause| format!(", clause {clause}"));
        let answer = flag.answer.map_or("none yet".into(), |answer| format!("{answer:?}"));
        terminal.print(format_args!(
            "{}{place}, by {}: {:?}\n  note: {:?}\n  answer: {answer}",
            flag.id, flag.annotator, flag.text, flag.note
        ))?;
    }
    Ok(())
}

pub fn conflicts(args: &Inbox, terminal: &Terminal) -> Result<(), Error> {
    let open = args.lead.open()?.conflicts()?;
    if args.json {
        return terminal.print_json(&open);
    }
    terminal.note(if open.is_empty() {
        "No conflict is open."
    } else {
        "The later decision stands. To settle one, return the review, or rule on its gold again."
    });
    open.iter().try_for_each(|OpenConflict { id, annotator, round, conflict, .. }| {
        let place = conflict.clause.map_or(String::new(), |clause| format!(", clause {clause}"));
        terminal
            .print(format_args!("{id}{place}, round {round} by {annotator}: {}", conflict.message))
    })
}

pub fn answer(args: Answer, terminal: &Terminal) -> Result<(), Error> {
    let mut lead = args.lead.open()?;
    lead.answer(lead.key_of(&args.review)?, args.annotator, args.clause, args.text)?;
    terminal.print("Answered. It reaches the annotator with their next packet or sync.")
}
