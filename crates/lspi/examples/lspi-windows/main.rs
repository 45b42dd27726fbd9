//! Measures what each kind of history adds to LSPI.

mod corpus;

use std::error::Error;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use clausa_corpus::score::Classes;
use clausa_lspi::{Policy, Settings, Suggestion};
use corpus::Labelled;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// Compares LSPI with no history, its own, and an annotator's.
#[derive(Parser)]
struct Arguments {
    /// Labelled reviews to learn from, in the corpus format.
    train: PathBuf,
    /// Labelled reviews to score. Without it, TRAIN is cross-validated in five folds.
    dev: Option<PathBuf>,
    /// Labelled reviews to train a prior on.
    #[arg(long)]
    prior: Option<PathBuf>,
    /// A folder that holds the output of neural-embed for each corpus, under the corpus's name.
    #[arg(long)]
    states: Option<PathBuf>,
    /// How much the rewards of later clauses count.
    #[arg(long, default_value_t = Settings::default().discount)]
    discount: f32,
    /// How much rare labels are favoured.
    #[arg(long, default_value_t = Settings::default().balance)]
    balance: f32,
    /// Also score DEV after this many reviews of TRAIN, over five orders.
    #[arg(long, value_delimiter = ',', requires = "dev")]
    curve: Vec<usize>,
}

const FOLDS: u64 = 5;
const ORDERS: u64 = 5;
const HISTORIES: [&str; 4] =
    ["no history", "its own history", "true earlier labels", "true last round"];

/// Suggestions compared with the right labels.
#[derive(Default)]
struct Tally {
    classes: Classes,
    /// In each tenth of confidence, the confidences less the right suggestions.
    excess: [f32; 10],
    count: usize,
}

impl Tally {
    fn add(&mut self, ids: &[String], review: &Labelled, suggestions: &[Suggestion]) {
        for (right, suggestion) in review.labels.iter().zip(suggestions) {
            let Some(right) = *right else { continue };
            let confidence = suggestion.probabilities[suggestion.label];
            self.classes.add(&ids[right], Some(&ids[suggestion.label]));
            self.excess[((confidence * 10.0) as usize).min(9)] +=
                confidence - f32::from(suggestion.label == right);
            self.count += 1;
        }
    }

    fn calibration_error(&self) -> Option<f64> {
        let sum: f32 = self.excess.iter().map(|excess| excess.abs()).sum();
        (self.count > 0).then(|| f64::from(sum) / self.count as f64)
    }
}

fn train(
    ids: &[String],
    reviews: &[&Labelled],
    prior: Option<&Policy>,
    settings: &Settings,
) -> Result<Policy, clausa_lspi::Error> {
    let examples: Vec<_> = reviews.iter().map(|review| review.example()).collect();
    Policy::train(ids, &examples, prior, settings, &mut |_| ControlFlow::Continue(()))
}

fn figure(score: Option<f64>) -> String {
    score.map_or("undefined".to_owned(), |score| format!("{score:.3}"))
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let mut ids = Vec::new();
    let mut read = |path: &PathBuf| corpus::read(path, arguments.states.as_deref(), &mut ids);
    let all = read(&arguments.train)?;
    let dev = arguments.dev.as_ref().map(&mut read).transpose()?;
    let starter = arguments.prior.as_ref().map(&mut read).transpose()?;
    let (discount, balance) = (arguments.discount, arguments.balance);
    let settings = Settings { discount, balance, ..Settings::default() };
    let no_windows = Settings { type_l: 0, type_c: 0, ..settings.clone() };
    let prior_for = |settings: &Settings| {
        let prior = starter.as_ref().map(|all| train(&ids, &Vec::from_iter(all), None, settings));
        prior.transpose()
    };
    let (prior, plain_prior) = (prior_for(&settings)?, prior_for(&no_windows)?);
    let splits: Vec<(Vec<&Labelled>, Vec<&Labelled>)> = match &dev {
        Some(dev) => vec![(all.iter().collect(), dev.iter().collect())],
        None => (0..FOLDS).map(|fold| all.iter().partition(|r| r.hash % FOLDS != fold)).collect(),
    };

    let mut tallies: [Tally; 4] = Default::default();
    let (mut scans, mut clauses, mut bytes) = (Vec::new(), 0, 0);
    let (mut training, mut suggesting) = (Duration::ZERO, Duration::ZERO);
    for (seen, unseen) in &splits {
        let start = Instant::now();
        let policy = train(&ids, seen, prior.as_ref(), &settings)?;
        training += start.elapsed();
        bytes = policy.to_bytes().len();
        let plain = train(&ids, seen, plain_prior.as_ref(), &no_windows)?;
        for review in unseen {
            let prepared = policy.prepare(&review.features)?;
            let start = Instant::now();
            let later_round = prepared.suggest(&[], Some(&review.labels));
            suggesting += start.elapsed();
            clauses += review.labels.len();
            scans.push(prepared.scans());
            tallies[0].add(&ids, review, &plain.prepare(&review.features)?.suggest(&[], None));
            tallies[1].add(&ids, review, &prepared.suggest(&[], None));
            tallies[2].add(&ids, review, &prepared.on_arrival(&review.labels, None));
            tallies[3].add(&ids, review, &later_round);
        }
    }
    println!("| history | macro-F1 | accuracy | calibration error |\n| --- | --- | --- | --- |");
    for (name, tally) in HISTORIES.iter().zip(&tallies) {
        let scores =
            [tally.classes.macro_f1(), tally.classes.accuracy(), tally.calibration_error()];
        println!("| {name} | {} |", scores.map(figure).join(" | "));
    }
    let by_label = tallies[1].classes.0.iter().map(|(id, c)| format!("{id} {}", figure(c.f1())));
    println!("\nF1 with its own history: {}", by_label.collect::<Vec<_>>().join(", "));
    let mean = scans.iter().sum::<usize>() as f64 / scans.len().max(1) as f64;
    println!("scans: {mean:.2} on average, {} at most", scans.iter().max().unwrap_or(&0));
    println!(
        "training: {:.1} s; policy: {} kB; suggest: {:.2} ms for 500 clauses",
        training.as_secs_f64() / splits.len() as f64,
        bytes / 1000,
        suggesting.as_secs_f64() * 500_000.0 / clauses.max(1) as f64,
    );

    for &size in &arguments.curve {
        let mut scores = Vec::new();
        for order in 0..ORDERS {
            let mut seen = Vec::from_iter(&all);
            seen.shuffle(&mut ChaCha8Rng::seed_from_u64(order));
            seen.truncate(size);
            let policy = train(&ids, &seen, prior.as_ref(), &settings)?;
            let mut tally = Tally::default();
            for review in dev.iter().flatten() {
                tally.add(&ids, review, &policy.prepare(&review.features)?.suggest(&[], None));
            }
            scores.push(figure(tally.classes.macro_f1()));
        }
        println!("macro-F1 after {size} reviews: {}", scores.join(", "));
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}
