//! Completions for shells, from the command line's own grammar.

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clausa_app::Error;

use crate::args::Cli;
use crate::terminal::Terminal;

#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

pub fn print(args: &Completions, terminal: &Terminal) -> Result<(), Error> {
    // Given standard output itself, the generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "clausa", &mut script);
    terminal.print(String::from_utf8_lossy(&script).trim_end())
}
