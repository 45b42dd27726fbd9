//! The commands that repeat the LSPI paper's experiments.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use clausa_app::Error;
use clausa_experiments::study::{PairedTest, Plan, Results, Row, Study, run_study, study_corpus};
use serde_json::json;

use crate::encoder::EncoderArgs;
use crate::terminal::{Terminal, figure};

#[derive(Subcommand)]
pub enum Studies {
    /// The paper's Table 2: a sequence tagger, and LSPI without and with history
    Table {
        #[command(flatten)]
        run: Run,
        /// Another program's predictions on the folds of `study features`, as one more row
        #[arg(long, value_name = "FILE")]
        rival: Vec<PathBuf>,
    },
    /// The paper's Figure 3: a grid of window sizes, with a heat map under --out
    Windows(Run),
    /// Ways to make the history count, one at a time
    History(Run),
    /// The effect of the discount
    Discount(Run),
    /// A linear basis, a kernel basis, and the encoder's states
    Basis {
        #[command(flatten)]
        run: Run,
        #[command(flatten)]
        encoder: EncoderArgs,
    },
    /// Print the hand-built features and the folds of `study table`, for another learner
    Features(Folds),
}

#[derive(Args)]
pub struct Folds {
    /// Labelled reviews, in any scheme
    corpus: PathBuf,
    /// [default: 10 for table and features, else 5]
    #[arg(long)]
    folds: Option<usize>,
    /// [default: 10 for table and features, else 1]
    #[arg(long)]
    repeats: Option<usize>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    folds: Folds,
    /// A folder to write the results to as JSON, too
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Folds {
    fn plan(&self, study: Study) -> Plan {
        let (folds, repeats) = if study == Study::Table { (10, 10) } else { (5, 1) };
        Plan {
            folds: self.folds.unwrap_or(folds),
            repeats: self.repeats.unwrap_or(repeats),
            seed: self.seed,
        }
    }
}

pub fn run(command: &Studies, terminal: &Terminal) -> Result<(), Error> {
    let (study, run, rivals, encoder) = match command {
        Studies::Features(folds) => return features(folds, terminal),
        Studies::Table { run, rival } => (Study::Table, run, &rival[..], None),
        Studies::Windows(run) => (Study::Windows, run, &[][..], None),
        Studies::History(run) => (Study::History, run, &[][..], None),
        Studies::Discount(run) => (Study::Discount, run, &[][..], None),
        Studies::Basis { run, encoder } => (
            Study::Basis,
            run,
            &[][..],
            encoder.load_or(Some(clausa_app::LIGHT_ENCODER), terminal)?,
        ),
    };
    let corpus = study_corpus(&run.folds.corpus, encoder, &terminal.job)?;
    let results = run_study(
        study,
        &corpus,
        run.folds.plan(study),
        rivals,
        run.out.as_deref(),
        &terminal.job,
    )?;
    if run.json {
        return terminal.print_json(&results);
    }
    let Results { documents, clauses, plan: Plan { folds, repeats, .. }, .. } = results;
    terminal.print(format_args!(
        "{documents} documents, {clauses} clauses. Means over {repeats} × {folds} folds."
    ))?;
    terminal.print(scores(&results))?;
    terminal.print(comparisons(&results))?;
    let mut confused = results.rows.iter().filter(|_| study == Study::Table);
    confused.try_for_each(|row| terminal.print(confusion(row, &results.labels)))
}

fn features(args: &Folds, terminal: &Terminal) -> Result<(), Error> {
    let (corpus, plan) =
        (study_corpus(&args.corpus, None, &terminal.job)?, args.plan(Study::Table));
    let repeats = corpus.folds(plan)?;
    terminal.print_json(&json!({"labels": corpus.labels, "digest": corpus.digest(plan)}))?;
    for (index, document) in corpus.documents.into_iter().enumerate() {
        let features = document.features.without_kernel();
        let clauses = features.vectors().zip(document.labels);
        let clauses = clauses.map(
            |(vector, label)| json!({"label": label, "terms": vector.terms, "dense": vector.dense}),
        );
        let folds: Vec<_> = repeats.iter().map(|folds| folds[index]).collect();
        terminal.print_json(&json!({"folds": folds, "clauses": clauses.collect::<Vec<_>>()}))?;
    }
    Ok(())
}

fn scores(results: &Results) -> String {
    let labels = results.labels.iter().map(String::as_str);
    let head =
        ["method", "accuracy", "macro-F1"].into_iter().chain(labels).chain(["scans", "unsettled"]);
    let row = |row: &Row| {
        let scores = [Some(row.accuracy), Some(row.macro_f1)].into_iter().chain(row.f1.clone());
        let scans =
            row.scans.map(|s| [format!("{:.2}", s.mean), format!("{:.1}%", 100.0 * s.unsettled)]);
        [row.name.clone()]
            .into_iter()
            .chain(scores.map(figure))
            .chain(scans.unwrap_or_default())
            .collect()
    };
    table(head, results.rows.iter().map(row))
}

fn comparisons(results: &Results) -> String {
    let head = ["paired t-test", "macro-F1", "p", "corrected p", "accuracy", "p", "corrected p"];
    let cells = |test: PairedTest| {
        [format!("{:+.3}", test.difference), figure(test.p), figure(test.corrected_p)]
    };
    let rows = results.comparisons.iter().map(|pair| {
        let name = format!("{} against {}", pair.second, pair.first);
        [name].into_iter().chain(cells(pair.macro_f1)).chain(cells(pair.accuracy)).collect()
    });
    table(head, rows)
}

fn confusion(row: &Row, labels: &[String]) -> String {
    let title = format!("{}: true by predicted", row.name);
    let counts = labels.iter().zip(&row.confusion).map(|(label, counts)| {
        [label.clone()].into_iter().chain(counts.iter().map(usize::to_string)).collect()
    });
    table([&title].into_iter().chain(labels).map(String::as_str), counts)
}

/// After a blank line. The first column is set to the left, and the rest to the right.
fn table<'a>(
    head: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let rows: Vec<Vec<String>> =
        [head.into_iter().map(str::to_owned).collect()].into_iter().chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let rest = row
            .iter()
            .enumerate()
            .skip(1)
            .map(|(column, cell)| format!("  {cell:>0$}", width(column)));
        format!("\n{:<1$}{2}", row[0], width(0), rest.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
