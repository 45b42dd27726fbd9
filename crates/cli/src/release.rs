//! The command that keeps the card, and makes releases.

use std::path::PathBuf;

use clap::Args;
use clausa_app::{Contact, Error, Publication, ReleasePlan, ReleasePreview, ReleaseSummary};

use crate::export::shares;
use crate::team::LeadArgs;
use crate::terminal::{Terminal, counted, read_text};

#[derive(Args)]
pub struct Release {
    #[command(flatten)]
    lead: LeadArgs,
    /// Such as 1.0. Without it, list the releases, and show what a new one would hold
    name: Option<String>,
    /// Print the card's title, authors, licence, source, citation and description, as JSON
    #[arg(long, conflicts_with_all = ["name", "set_card"])]
    card: bool,
    /// Save an edited copy of what --card prints
    #[arg(long, value_name = "FILE", conflicts_with = "name")]
    set_card: Option<PathBuf>,
    /// Only gold, without the annotators' rounds [default: as the last release, else false]
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    gold: Option<bool>,
    /// Keep annotators' names and notes, in place of pseudonyms [default: as the last release, else false]
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    named: Option<bool>,
    /// The shares for reviews that have no side yet [default: as the last release, else 80,10,10]
    #[arg(long, value_name = "TRAIN,DEV,TEST", value_parser = shares)]
    split: Option<[f64; 3]>,
    /// Keep the reviews that share this metadata field in one split; '' for none [default: as the last release]
    #[arg(long, value_name = "FIELD")]
    split_by: Option<String>,
    /// The seed of the splits [default: as the last release, else 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Metadata to leave out; '' for none [default: as the last release]
    #[arg(long, value_name = "FIELD,FIELD", value_delimiter = ',')]
    without_fields: Option<Vec<String>>,
    /// Release these reviews although they seem to hold an e-mail address or a phone number
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    keep: Vec<String>,
    /// Make the release although some work is unfinished
    #[arg(long, requires = "name")]
    unfinished: bool,
    /// Print the releases and what a new one would hold as JSON
    #[arg(long, conflicts_with = "name")]
    json: bool,
}

pub fn run(args: Release, terminal: &Terminal) -> Result<(), Error> {
    let mut lead = args.lead.open()?.watched_by(&terminal.job);
    if let Some(file) = &args.set_card {
        let card = clausa_app::read_card(&read_text(file)?);
        lead.set_card(card.map_err(|error| error.at(&file.display().to_string()))?)?;
        return terminal.print("Saved the card.");
    }
    let Publication { card, releases, mut settings, .. } = lead.publication()?;
    if args.card {
        return terminal.print_pretty(&card);
    }
    settings.gold_only = args.gold.unwrap_or(settings.gold_only);
    settings.named = args.named.unwrap_or(settings.named);
    settings.splits.shares = args.split.unwrap_or(settings.splits.shares);
    settings.splits.by = args.split_by.or(settings.splits.by).filter(|field| !field.is_empty());
    settings.splits.seed = args.seed.unwrap_or(settings.splits.seed);
    settings.without_fields = args.without_fields.unwrap_or(settings.without_fields);
    settings.without_fields.retain(|field| !field.is_empty());
    let plan = ReleasePlan { settings, keep: args.keep };
    let Some(name) = args.name else {
        let next = lead.preview_release(plan)?;
        if args.json {
            return terminal.print_json(&serde_json::json!({"releases": releases, "next": next}));
        }
        releases.iter().try_for_each(|release| terminal.print(line(release)))?;
        next.notes.iter().chain(&next.messages).for_each(|note| terminal.note(note));
        terminal.print(format_args!("A new release would hold {}", contents(&next)))?;
        return remarks(&next).try_for_each(|remark| terminal.print(remark));
    };
    let made = lead.release_if(&name, plan, |next| {
        next.notes.iter().chain(&next.messages).for_each(|note| terminal.note(note));
        remarks(next).for_each(|remark| terminal.note(remark));
        match next.unfinished.is_empty() || args.unfinished {
            true => Ok(()),
            false => Err(Error::bad_input(
                "nothing was released, since a release can't be changed later; finish the work above, or add --unfinished",
            )),
        }
    })?;
    terminal.print(format_args!("Released {} with {}", name.trim(), contents(&made)))
}

fn sides(sides @ [train, dev, test]: [usize; 3]) -> String {
    format!("{} (train {train}, dev {dev}, test {test})", counted(sides.iter().sum(), "review"))
}

fn line(ReleaseSummary { name, date, sides: own, changes, erased }: &ReleaseSummary) -> String {
    let erased = (*erased > 0).then(|| format!("Erased since: {}.", counted(*erased, "review")));
    let parts = [Some(format!("{name}, of {date}: {}.", sides(*own))), changes.clone(), erased];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn contents(ReleasePreview { sides: own, with_gold, changes, .. }: &ReleasePreview) -> String {
    let changes = changes.as_deref().unwrap_or_default();
    format!("{}, {with_gold} with gold. {changes}", sides(*own)).trim_end().to_owned()
}

fn remarks(preview: &ReleasePreview) -> impl Iterator<Item = String> {
    let contacts =
        preview.contacts.iter().map(|Contact { id, found, is_kept, is_published, .. }| {
            let fate = match (is_published, is_kept) {
                (true, _) => "Kept, as in the last release",
                (_, true) => "Kept",
                _ => "Left out, unless you --keep it",
            };
            format!("{fate}: {id}, which holds {}", found.join(", "))
        });
    preview.unfinished.iter().map(|sentence| format!("Unfinished: {sentence}")).chain(contacts)
}
