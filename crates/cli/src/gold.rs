//! The commands that settle and check gold. Clauses are counted from 0, as in the corpus format.

use clap::Args;
use clausa_agreement::{Method, Ruling};
use clausa_app::{Error, Lead};
use clausa_corpus::TextIndex;

use crate::encoder::EncoderChoice;
use crate::team::Desk;
use crate::terminal::{Terminal, counted};

#[derive(Args)]
pub struct Gold {
    #[command(flatten)]
    desk: Desk,
    /// majority or dawid-skene. `gold` takes majority by default, and the others what `gold` took
    #[arg(long)]
    method: Option<Method>,
}

impl Gold {
    fn open(&self) -> Result<(Lead, Method), Error> {
        let lead = self.desk.open()?;
        let method = match self.method {
            Some(method) => method,
            None => lead.settled_by()?.unwrap_or_default(),
        };
        Ok((lead, method))
    }
}

#[derive(Args)]
pub struct Disputes {
    #[command(flatten)]
    gold: Gold,
    /// Hide who gave each answer
    #[arg(long)]
    anonymous: bool,
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Rule {
    #[command(flatten)]
    gold: Gold,
    /// The review's id
    review: String,
    /// The clause, counted from 0
    clause: usize,
    #[arg(required_unless_present = "reopen")]
    label: Option<String>,
    /// The clause that it links to
    #[arg(long, value_name = "N")]
    target: Option<usize>,
    /// The link's type
    #[arg(long = "type", value_name = "TYPE", default_value = "support")]
    kind: String,
    #[arg(long, value_name = "TEXT", default_value = "")]
    reason: String,
    /// Take the ruling back, and leave the clause to the votes
    #[arg(long, conflicts_with_all = ["label", "target"])]
    reopen: bool,
}

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    desk: Desk,
    /// The review's id
    review: String,
    text: String,
}

#[derive(Args)]
pub struct Doubts {
    #[command(flatten)]
    desk: Desk,
    #[command(flatten)]
    encoder: EncoderChoice,
    #[arg(long)]
    json: bool,
}

pub fn gold(args: &Gold, terminal: &Terminal) -> Result<(), Error> {
    let settled = args.desk.open()?.settle(args.method.unwrap_or_default())?;
    terminal.print(format_args!(
        "Gold now covers {}, {} of them new or changed. `clausa disputes` lists the {} left to rule on.",
        counted(settled.with_gold, "review"), settled.changed, counted(settled.disputes, "clause"),
    ))
}

pub fn disputes(args: &Disputes, terminal: &Terminal) -> Result<(), Error> {
    let (mut lead, method) = args.gold.open()?;
    let disputes = lead.disputes(method, args.anonymous, args.limit)?;
    if args.json {
        return terminal.print_json(&disputes);
    }
    terminal.say(format_args!(
        "Showing {} of {}. A star marks what gold takes unless you rule.",
        disputes.cases.len(),
        counted(disputes.total, "dispute")
    ));
    for case in &disputes.cases {
        let clause = case.dispute.clause;
        terminal.print(format_args!(
            "{}, clause {clause}: {:?}",
            case.id,
            TextIndex::new(&case.text).slice(case.clauses[clause])
        ))?;
        for option in &case.dispute.options {
            let link = option
                .link
                .as_ref()
                .map_or(String::new(), |link| format!(", {} of clause {}", link.kind, link.target));
            let star = if option.decoded { '*' } else { ' ' };
            terminal.print(format_args!(
                "  {star} {:.2} {}{link} ({})",
                option.probability,
                option.label,
                option.annotators.join(", ")
            ))?;
        }
    }
    Ok(())
}

pub fn rule(args: Rule, terminal: &Terminal) -> Result<(), Error> {
    let (mut lead, method) = args.gold.open()?;
    let (review, clause) = (lead.key_of(&args.review)?, args.clause);
    match args.label {
        Some(label) => lead.rule(
            review,
            method,
            Ruling { clause, label, link: args.target.map(|target| (target, args.kind)) },
            args.reason,
        )?,
        None => lead.reopen(review, method, clause)?,
    }
    terminal.print(format_args!("Saved the gold of {}.", args.review))
}

pub fn explain(args: Explain, terminal: &Terminal) -> Result<(), Error> {
    let mut lead = args.desk.open()?;
    lead.explain(lead.key_of(&args.review)?, args.text)?;
    terminal.print("Saved the explanation.")
}

pub fn doubts(args: &Doubts, terminal: &Terminal) -> Result<(), Error> {
    let mut lead = args.desk.open()?;
    let doubts = lead.doubts(args.encoder.load(Some(lead.project()), terminal)?, &terminal.job)?;
    if args.json {
        return terminal.print_json(&doubts);
    }
    doubts.iter().try_for_each(|doubt| {
        let clausa_app::Doubt { margin, id, clause, gold, suggested, text, .. } = doubt;
        terminal.print(format_args!(
            "{margin:.2} {id}, clause {clause}: gold has {gold}, the model {suggested}: {text:?}"
        ))
    })
}
