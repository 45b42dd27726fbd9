//! Times loading, parsing and splitting on one thread, on real reviews and on awkward texts.

use std::env;
use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use clausa_syntax::{parse, split};

const AWKWARD: [(&str, &str); 8] = [
    ("no punctuation", "the room was clean and we slept well "),
    ("only commas", "bed soft, we slept, but "),
    ("one token", "a"),
    ("one dotted token", "a.1-"),
    ("emoji", "👍🏽"),
    ("flags", "🇩🇪"),
    ("brackets", "(\"a "),
    ("short lines", "1.\n- "),
];

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// This thread's CPU time, where Linux tells it.
fn cpu_seconds() -> Option<f64> {
    let fields = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    let nanoseconds: f64 = fields.split(' ').next()?.parse().ok()?;
    (nanoseconds > 0.0).then_some(nanoseconds / 1e9)
}

/// CPU time if it can, since other programs inflate the time on the clock.
fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let (start, cpu_start) = (Instant::now(), cpu_seconds());
    black_box(work());
    cpu_seconds().zip(cpu_start).map_or(start.elapsed().as_secs_f64(), |(now, then)| now - then)
}

fn read_column(path: &str, column: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let mut reader = csv::Reader::from_path(path)?;
    let at = reader.headers()?.iter().position(|name| name == column);
    let at = at.ok_or_else(|| format!("it has no column named {column}"))?;
    reader.records().map(|record| Ok(record?[at].to_owned())).collect()
}

fn run() -> Result<(), Box<dyn Error>> {
    let [path, column] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: syntax-speed REVIEWS.csv TEXT_COLUMN".into());
    };
    let texts =
        read_column(path, column).map_err(|error| format!("cannot read {path}: {error}"))?;
    println!("Timed by {}", if cpu_seconds().is_some() { "CPU time" } else { "the clock" });
    println!("Loading: {:.0} ms", 1000.0 * seconds(|| parse("Hello")));
    let mut words = 0;
    let parsing = seconds(|| words = texts.iter().map(|text| parse(text).len()).sum());
    let splitting = seconds(|| texts.iter().map(|text| split(text).len()).sum::<usize>());
    println!("parse: {:.0} words a second, over {words} words", words as f64 / parsing);
    println!("split: {:.0} words a second", words as f64 / splitting);
    for (name, unit) in AWKWARD {
        let [small, large] = [100_000, 400_000].map(|bytes| {
            let text = unit.repeat(bytes / unit.len());
            seconds(|| split(&text))
        });
        println!("{name}: 100 kB in {small:.3} s, 400 kB in {large:.3} s");
    }
    Ok(())
}
