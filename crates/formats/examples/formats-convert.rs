//! Converts between formats without a project, and without splitting texts into clauses.
//!
//!     formats-convert IN [OUT] [--format F] [--text-column NAME]...
//!
//! `OUT` may be `-` for standard output. Without it, the input is only read and summed up.

use std::{error::Error, ops::ControlFlow, path::Path, process::ExitCode};

use clausa_corpus::Scheme;
use clausa_formats::{Format, ReadOptions};

fn main() -> ExitCode {
    match convert() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn convert() -> Result<(), Box<dyn Error>> {
    let (mut paths, mut format, mut options) = (Vec::new(), Format::Jsonl, ReadOptions::default());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
        match argument.as_str() {
            "--format" => format = value()?.parse()?,
            "--text-column" => options.text_columns.push(value()?),
            _ => paths.push(argument),
        }
    }
    let input = paths
        .first()
        .ok_or("usage: formats-convert IN [OUT] [--format F] [--text-column NAME]...")?;
    let out = paths.get(1).map(String::as_str);
    let mut reviews = Vec::new();
    let summary = clausa_formats::read(Path::new(input), &options, &mut |incoming| {
        reviews.extend(out.map(|_| incoming.review));
        ControlFlow::Continue(())
    })?;
    eprintln!("{summary}");
    let mut scheme =
        Scheme { name: "converted".to_owned(), labels: Vec::new(), link_types: Vec::new() };
    for annotation in reviews.iter().flat_map(|review| &review.annotations) {
        annotation.labels.iter().flatten().for_each(|label| scheme.add_label(label));
        annotation.links.iter().for_each(|link| scheme.add_link_type(&link.kind));
    }
    match out {
        None => {}
        Some("-") => {
            let mut stdout = std::io::stdout().lock();
            reviews
                .iter()
                .try_for_each(|review| clausa_formats::write_line(&scheme, review, &mut stdout))?;
        }
        Some(out) => {
            let written = clausa_formats::write(
                format,
                &scheme,
                &mut reviews.into_iter().map(Ok),
                Path::new(out),
                false,
            )?;
            written.losses.iter().for_each(|loss| eprintln!("{loss}"));
            eprintln!("{written}");
        }
    }
    Ok(())
}
