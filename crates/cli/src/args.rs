//! The command line's grammar.

use clap::{Parser, Subcommand};

use crate::{corpus, models};

/// Builds argument corpora from hotel reviews.
#[derive(Parser)]
#[command(name = "clausa", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a project
    #[command(after_help = "Example:\n  clausa init hotels.clausa")]
    Init(corpus::Init),
    /// Read reviews and annotations from a file or folder, all or nothing
    #[command(after_help = "Examples:\n  clausa import hotels.clausa reviews.csv --preview\n  \
        clausa import hotels.clausa reviews.csv --text-column title --text-column body")]
    Import(corpus::Import),
    /// Write the corpus: every review, annotator and round
    #[command(after_help = "Example:\n  clausa export hotels.clausa corpus.jsonl")]
    Export(corpus::Export),
    /// Train the project's models on its finished annotations
    #[command(after_help = "Example:\n  clausa train hotels.clausa")]
    Train(models::Train),
    /// Print a file's reviews with predicted labels and links
    #[command(
        after_help = "Example:\n  clausa predict reviews.csv --project hotels.clausa > predicted.jsonl"
    )]
    Predict(models::Predict),
    /// Score the models against an annotated file
    #[command(after_help = "Example:\n  clausa evaluate dev.jsonl --project hotels.clausa")]
    Evaluate(models::Evaluate),
    /// Check a project file, changing nothing; exits 0 when it is sound
    #[command(after_help = "Example:\n  clausa doctor hotels.clausa")]
    Doctor(corpus::Doctor),
    /// Train the starter models that ship with Clausa
    #[command(
        after_help = "Example:\n  clausa train-starter assets/starter/invented-reviews.jsonl --out assets/models/starter"
    )]
    TrainStarter(models::TrainStarter),
}
