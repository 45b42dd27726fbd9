//! Checks clause cuts against the discourse units of the GUM corpus.

use std::env;
use std::error::Error;
use std::process::ExitCode;

use clausa_syntax::training::{read_treebank, score_clauses};

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let [path] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: syntax-gum GUM.conllu".into());
    };
    let treebank = read_treebank(path.as_ref())?;
    for (layout, gap) in [("One line a document", " "), ("Paragraphs kept", "\n\n")] {
        let scores = score_clauses(&clausa_syntax::splitter(), &treebank, gap);
        if scores.recall.total == 0 {
            return Err(format!("{path} has no Discourse= marks. Give a file from GUM.").into());
        }
        println!(
            "{layout}: precision {} of {} cuts, recall {} of {} unit starts",
            scores.precision, scores.precision.total, scores.recall, scores.recall.total
        );
    }
    Ok(())
}
