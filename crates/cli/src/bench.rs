//! `clausa bench`.

use clap::Args;
use clausa_app::Error;
use clausa_experiments::bench::{Parity, Speed, benchmark};

use crate::encoder::DeviceArgs;
use crate::terminal::Terminal;

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    device: DeviceArgs,
    /// How many pairs to time each encoder on; 0 only checks [default: 64 on a CPU, 4096 on a GPU]
    #[arg(long, value_name = "N")]
    pairs: Option<usize>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Bench, terminal: &Terminal) -> Result<(), Error> {
    let benchmark = benchmark(args.device.choice, args.pairs, &terminal.job)?;
    let Parity { device, outputs, gradients, outputs_in_half } = benchmark.parity;
    if args.json {
        return terminal.print_json(&benchmark);
    }
    terminal.print(format_args!(
        "On {device}, candle's own operations differ from the CPU's fused ones by {outputs:.1e} in outputs and {gradients:.1e} in gradients, and in half precision by {outputs_in_half:.1e}."
    ))?;
    for Speed { size, scoring, scoring_in_half, training } in &benchmark.speeds {
        let half =
            scoring_in_half.map_or(String::new(), |rate| format!(" ({rate:.1} in half precision)"));
        terminal.print(format_args!(
            "{size:?}: scores {scoring:.1} pairs a second{half}, and trains on {training:.1}."
        ))?;
    }
    Ok(())
}
