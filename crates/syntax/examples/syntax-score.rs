//! Scores tags, trees and sentence starts on a treebank, as written and as reviews are typed.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use clausa_syntax::training::{Model, Style, read_treebank, score_sentences, score_trees, shipped};

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (treebank, own) = match &arguments[..] {
        [treebank] => (treebank, None),
        [treebank, weights] => {
            let model = fs::read(weights).and_then(|bytes| Model::from_bytes(&bytes));
            (treebank, Some(model.map_err(|error| format!("cannot load {weights}: {error}"))?))
        }
        _ => return Err("usage: syntax-score TEST.conllu [WEIGHTS]".into()),
    };
    let model = own.as_ref().unwrap_or_else(|| shipped());
    let written = read_treebank(treebank.as_ref())?;
    let rough =
        written.iter().map(|sentence| sentence.clone().without_punctuation().in_lower_case());
    let rough: Vec<_> = rough.collect();
    for (name, sentences) in [("As written", &written), ("Lower case, no punctuation", &rough)] {
        let scores = score_trees(model, sentences);
        println!(
            "{name}: {} words, UPOS {}, Penn {}, UAS {}, LAS {}",
            scores.tags.total, scores.tags, scores.penn_tags, scores.unlabelled, scores.labelled
        );
    }
    for style in Style::ALL {
        let scores = score_sentences(model, &written, style);
        println!(
            "Sentence starts, {style:?}: precision {}, recall {}",
            scores.precision, scores.recall
        );
    }
    Ok(())
}
