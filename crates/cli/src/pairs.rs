//! The commands that train and use DPGNN on pairs of texts.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use clausa_app::Error;
use clausa_experiments::Estimate;
use clausa_experiments::pairs::{PairModel, PairTraining, Probe, Settings, Tuning, Variant};
use serde_json::json;

use crate::choice::named;
use crate::encoder::DeviceArgs;
use crate::terminal::{Terminal, counted};

#[derive(Subcommand)]
pub enum Pairs {
    /// Train DPGNN on typed pairs. Interrupted, the same command resumes
    #[command(
        after_help = "Example:\n  clausa pairs train train.jsonl --dev dev.jsonl --out model"
    )]
    Train(Box<Train>),
    /// Print each pair with its predicted type and confidence
    #[command(after_help = "Example:\n  clausa pairs score model pairs.jsonl")]
    Score(Use),
    /// Score a model against a file's own types, with 95% intervals
    #[command(after_help = "Example:\n  clausa pairs evaluate model test.jsonl")]
    Evaluate {
        #[command(flatten)]
        model: Use,
        /// Print the scores as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct Train {
    /// Pairs as JSON Lines, or a corpus with links
    train: PathBuf,
    /// Pairs that choose the best epoch, and stop training early
    #[arg(long)]
    dev: Option<PathBuf>,
    /// The folder for the model, which replaces any that is there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A BERT or RoBERTa encoder, by Hugging Face name or folder [default: all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME", env = "CLAUSA_ENCODER")]
    encoder: Option<String>,
    /// Print the model's card as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    device: DeviceArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Settings")]
struct Changes {
    /// Start from the paper's settings, not a laptop's
    #[arg(long)]
    paper: bool,
    /// What is trained of the encoder: frozen, adapters:RANK, top:LAYERS or whole [default: every layer]
    #[arg(long, value_parser = tuning)]
    tune: Option<Tuning>,
    /// What shares one mix of the encoder's layers
    #[arg(long, value_parser = named::<Probe>(&["pair", "component", "word"]))]
    probe: Option<Probe>,
    /// An ablation, or the plain baseline
    #[arg(long, value_parser = named::<Variant>(&[
        "full", "no-dependency-graph", "no-trees", "no-probing-graph", "no-probed-states", "plain",
    ]))]
    variant: Option<Variant>,
    /// [default: 4]
    #[arg(long)]
    epochs: Option<usize>,
    /// [default: 32]
    #[arg(long)]
    batch_size: Option<usize>,
    /// The peak rate of the head, and of adapters
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f64>,
    /// The peak rate of the encoder's own weights
    #[arg(long, value_name = "RATE")]
    encoder_learning_rate: Option<f64>,
    /// From 0, where every pair weighs the same, to 1, where every type does [default: 1]
    #[arg(long)]
    balance: Option<f32>,
    /// The width that states are projected to, or 0 for the encoder's own
    #[arg(long)]
    width: Option<usize>,
    /// Longer pairs are cut [default: 128]
    #[arg(long)]
    max_tokens: Option<usize>,
    /// [default: 0]
    #[arg(long)]
    seed: Option<u64>,
}

#[derive(Args)]
pub struct Use {
    /// The folder that `pairs train` wrote
    dir: PathBuf,
    /// Pairs as JSON Lines, or a corpus with links
    file: PathBuf,
    /// Where the model's encoder is now, if it has moved
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
    #[command(flatten)]
    device: DeviceArgs,
    /// Run the encoder in half precision, which is faster on a GPU and slower on a CPU
    #[arg(long)]
    half: bool,
}

impl Use {
    fn open(&self, terminal: &Terminal) -> Result<PairModel, Error> {
        let mut model =
            PairModel::open(self.device.choice, &self.dir, self.encoder.as_deref(), &terminal.job)?;
        model.fallback().inspect(|warning| terminal.warn(warning));
        if self.half {
            model.halve()?;
        }
        Ok(model)
    }
}

fn tuning(text: &str) -> Result<Tuning, &'static str> {
    let (name, count) = text.split_once(':').unwrap_or((text, ""));
    match (name, count.parse()) {
        ("frozen", _) if count.is_empty() => Ok(Tuning::Frozen),
        ("whole", _) if count.is_empty() => Ok(Tuning::Whole),
        ("adapters", Ok(rank)) => Ok(Tuning::Adapters(rank)),
        ("top", Ok(layers)) => Ok(Tuning::TopLayers(layers)),
        _ => Err("write frozen, whole, or something like adapters:8 or top:2"),
    }
}

impl Changes {
    fn apply(&self, settings: &mut Settings) {
        fn set<T>(field: &mut T, value: Option<T>) {
            if let Some(value) = value {
                *field = value;
            }
        }
        set(settings, self.paper.then(Settings::paper));
        set(&mut settings.tuning, self.tune);
        set(&mut settings.shape.probe, self.probe);
        set(&mut settings.shape.variant, self.variant);
        set(&mut settings.shape.width, self.width.map(|width| (width > 0).then_some(width)));
        set(&mut settings.shape.max_tokens, self.max_tokens);
        set(&mut settings.epochs, self.epochs);
        set(&mut settings.batch_size, self.batch_size);
        set(&mut settings.learning_rate, self.learning_rate);
        set(&mut settings.encoder_learning_rate, self.encoder_learning_rate);
        set(&mut settings.balance, self.balance);
        set(&mut settings.seed, self.seed);
    }
}

pub fn run(command: &Pairs, terminal: &Terminal) -> Result<(), Error> {
    match command {
        Pairs::Train(args) => train(args, terminal),
        Pairs::Score(args) => score(args, terminal),
        Pairs::Evaluate { model, json } => evaluate(model, *json, terminal),
    }
}

fn train(args: &Train, terminal: &Terminal) -> Result<(), Error> {
    let encoder = args.encoder.as_deref().filter(|name| !name.is_empty());
    let mut training = PairTraining::new(
        args.device.choice,
        &args.train,
        args.dev.as_deref(),
        encoder,
        &terminal.job,
    )?;
    training.fallback().inspect(|warning| terminal.warn(warning));
    args.changes.apply(&mut training.settings);
    let card = training.train(&args.out, &terminal.job, |warning| terminal.warn(warning))?;
    if args.json {
        return terminal.print_json(&card);
    }
    for (score, epoch) in card.dev_macro_f1.iter().zip(1..) {
        terminal.print(format_args!("Epoch {epoch}: dev macro-F1 {score:.3}"))?;
    }
    let (pairs, out) = (counted(card.train_pairs, "pair"), args.out.display());
    let kept = if card.dev_pairs == 0 { "last" } else { "best" };
    terminal
        .print(format_args!("Learned from {pairs}, and wrote the {kept} epoch's model to {out}."))
}

fn score(args: &Use, terminal: &Terminal) -> Result<(), Error> {
    let model = args.open(terminal)?;
    let warning = model.score(&args.file, &terminal.job, |pair, kind, confidence| {
        let confidence = (f64::from(confidence) * 1e6).round() / 1e6;
        let mut line = json!({"source": pair.source, "target": pair.target, "type": kind, "confidence": confidence});
        for (key, value) in pair.rest.iter().filter(|(key, _)| *key != "confidence") {
            line[key] = value.clone();
        }
        terminal.print_json(&line)
    })?;
    warning.iter().for_each(|warning| terminal.warn(warning));
    Ok(())
}

fn evaluate(args: &Use, json: bool, terminal: &Terminal) -> Result<(), Error> {
    let model = args.open(terminal)?;
    let scores = model.evaluate(&args.file, &terminal.job)?;
    scores.warning.iter().for_each(|warning| terminal.warn(warning));
    if json {
        return terminal.print_json(&scores);
    }
    let row = |name: &str, estimate: Option<Estimate>| match estimate {
        Some(Estimate { value, low, high }) => {
            terminal.print(format_args!("{name:<16}{value:.3} ({low:.3} to {high:.3})"))
        }
        None => terminal.print(format_args!("{name:<16}undefined")),
    };
    terminal.print(format_args!("{:<16}{}", "pairs", scores.pairs))?;
    row("accuracy", scores.accuracy)?;
    row("macro-F1", scores.macro_f1)?;
    scores.f1.iter().try_for_each(|(kind, f1)| row(&format!("{kind} F1"), *f1))
}
