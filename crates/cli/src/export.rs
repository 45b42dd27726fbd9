//! The commands that write a corpus, a report or a copy out of a project.

use std::path::PathBuf;

use clap::Args;
use clausa_app::{
    Code, Error, ExportOptions, Format, Home, Lead, Project, Selection, Splits, Status, Tables,
    Whose,
};

use crate::choice::named;
use crate::encoder::EncoderArgs;
use crate::team::LeadArgs;
use crate::terminal::{Terminal, counted};

#[derive(Args)]
pub struct Export {
    project: PathBuf,
    out: PathBuf,
    /// The format to write [default: the one that OUT's extension names, else jsonl]
    #[arg(long, value_name = "F")]
    format: Option<Format>,
    /// Replace OUT if it exists
    #[arg(long)]
    overwrite: bool,
    /// Write this release, exactly as it was made
    #[arg(long, value_name = "NAME")]
    release: Option<String>,
    /// Only gold
    #[arg(long, conflicts_with = "annotator")]
    gold: bool,
    /// Only this annotator's last finished round, or else their last
    #[arg(long, value_name = "NAME")]
    annotator: Option<String>,
    /// Only this stage's rounds, and the gold of its reviews
    #[arg(long, value_name = "NAME")]
    stage: Option<String>,
    /// Only rounds that are draft, finished or skipped
    #[arg(long, value_parser = named::<Status>(&["draft", "finished", "skipped"]))]
    status: Option<Status>,
    /// Only reviews where at least this share of pairs of ratings agree, from 0 to 1
    #[arg(long, value_name = "SHARE")]
    min_agreement: Option<f64>,
    /// Write train, dev and test splits with these shares, such as 80,10,10
    #[arg(long, value_name = "TRAIN,DEV,TEST", value_parser = shares)]
    split: Option<[f64; 3]>,
    /// Keep the reviews that share this metadata field, such as hotel, in one split
    #[arg(long, value_name = "FIELD", requires = "split")]
    split_by: Option<String>,
    /// The seed of the splits
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Replace annotators' names with codes, and leave out notes and reasons
    #[arg(long)]
    pseudonyms: bool,
    /// Also write the reviews and annotators that the lead excluded
    #[arg(long)]
    include_excluded: bool,
    /// Write no dataset card
    #[arg(long)]
    no_card: bool,
    /// Say what would be written and lost, and write nothing
    #[arg(long)]
    preview: bool,
}

#[derive(Args)]
pub struct Report {
    #[command(flatten)]
    lead: LeadArgs,
    /// The file; with --tables, a folder
    out: PathBuf,
    /// Show annotators' names, not letters
    #[arg(long, conflicts_with = "tables")]
    named: bool,
    /// Write a release's tables as CSV and LaTeX, and its charts as SVG. This trains the baselines
    #[arg(long)]
    tables: bool,
    /// The release that the tables are of [default: the newest]
    #[arg(long, value_name = "NAME", requires = "tables")]
    release: Option<String>,
    #[command(flatten)]
    encoder: EncoderArgs,
    /// Replace OUT if it exists
    #[arg(long)]
    overwrite: bool,
}

#[derive(Args)]
pub struct Copy {
    project: PathBuf,
    out: PathBuf,
    /// The ids of the reviews to erase, with any other that has the same text
    #[arg(long, value_name = "ID", num_args = 1..)]
    without: Vec<String>,
    /// Also leave out every excluded review
    #[arg(long)]
    without_excluded: bool,
}

pub fn export(args: Export, terminal: &Terminal) -> Result<(), Error> {
    let (format, overwrite) =
        (args.format.unwrap_or_else(|| Format::to_write(&args.out)), args.overwrite);
    let whose = match args.annotator {
        Some(name) => Whose::Annotator { name },
        None if args.gold => Whose::Gold,
        None => Whose::Everyone,
    };
    let splits = args.split.map(|shares| Splits { shares, by: args.split_by, seed: args.seed });
    let selection = Selection {
        release: args.release,
        whose,
        stage: args.stage,
        status: args.status,
        min_agreement: args.min_agreement,
        splits,
        pseudonyms: args.pseudonyms,
        include_excluded: args.include_excluded,
        no_card: args.no_card,
    };
    let project = Project::open(&args.project)?;
    let options = ExportOptions { format, overwrite, selection: Some(selection) };
    let export = clausa_app::Export::gather(&project, &options, &terminal.job)?;
    let summary = export.summary();
    summary.notes.iter().for_each(|note| terminal.note(note));
    summary.messages.iter().for_each(|message| terminal.warn(message));
    let what = format!(
        "{} and {} as {format}",
        counted(summary.reviews, "review"),
        counted(summary.annotations, "annotation")
    );
    if args.preview {
        return terminal.print(format_args!("Would write {what}."));
    }
    let written = export.write(&args.out, &terminal.job).map_err(name_the_flag)?;
    let paths: Vec<_> = written.paths.iter().map(|path| path.display().to_string()).collect();
    terminal.print(format_args!("Wrote {what}: {}", paths.join(", ")))
}

pub fn report(args: Report, terminal: &Terminal) -> Result<(), Error> {
    let (mut lead, job) = (args.lead.open()?, &terminal.job);
    if args.tables {
        let release = args.release.as_deref();
        let tables = Tables::prepare(lead.project(), release, &args.out, args.overwrite, job);
        let tables = tables.map_err(name_the_flag)?;
        let usual = Home::find().encoder_to_train(Some(lead.project()))?;
        let encoder = args.encoder.load_or(usual.as_deref(), terminal)?;
        tables.write(encoder, job)?.iter().for_each(|message| terminal.warn(message));
    } else {
        lead.write_report(args.out.clone(), args.named, args.overwrite).map_err(name_the_flag)?;
    }
    terminal.print(format_args!("Wrote {}.", args.out.display()))
}

pub fn copy(args: Copy, terminal: &Terminal) -> Result<(), Error> {
    if args.without.is_empty() && !args.without_excluded {
        Project::open(&args.project)?.write_copy(&args.out)?;
        return terminal.print(format_args!("Wrote {}.", args.out.display()));
    }
    let mut lead = Lead::open(&args.project, Home::find().command_line())?;
    let without = lead.keys_to_erase(&args.without, args.without_excluded)?;
    let count = counted(lead.write_clean_copy(args.out.clone(), without)?, "review");
    terminal.print(format_args!(
        "Wrote {}, without {count} and without the trained models.",
        args.out.display()
    ))
}

fn name_the_flag(error: Error) -> Error {
    if error.code == Code::Exists {
        Error::new(error.code, format!("{error} with --overwrite"))
    } else {
        error
    }
}

pub fn shares(list: &str) -> Result<[f64; 3], &'static str> {
    let shares: Option<Vec<f64>> = list.split(',').map(|share| share.trim().parse().ok()).collect();
    shares.and_then(|shares| shares.try_into().ok()).ok_or("give three numbers, such as 80,10,10")
}
