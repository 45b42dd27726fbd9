//! Chooses the encoder, and downloads it if it is missing.

use std::sync::Arc;

use clap::Args;
use clausa_app::neural::{Encoder, Neural};
use clausa_app::{Candle, Code, Error, project_encoder};
use clausa_store::Project;

use crate::terminal::Terminal;

#[derive(Args)]
pub struct EncoderChoice {
    /// A BERT or RoBERTa encoder, by hub name or folder [default: the project's, else all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME", env = "CLAUSA_ENCODER")]
    encoder: Option<String>,
    /// Use hand-built features alone, and no DPGNN
    #[arg(long)]
    no_encoder: bool,
}

impl EncoderChoice {
    /// An encoder that was asked for by name must load. Otherwise work goes on without one.
    pub fn load(
        &self,
        project: Option<&Project>,
        terminal: &Terminal,
    ) -> Result<Option<Arc<dyn Encoder>>, Error> {
        if self.no_encoder {
            return Ok(None);
        }
        if let Some(name) = self.encoder.as_ref().filter(|name| !name.is_empty()) {
            return Candle.fetch(name, &terminal.job).map(Some);
        }
        let remembered = project.map(project_encoder).transpose()?.flatten();
        let name = remembered.as_deref().unwrap_or(Candle.default_encoder());
        match Candle.fetch(name, &terminal.job) {
            Err(error) if error.code != Code::Cancelled => {
                terminal.warn(format_args!("{error}\nGoing on with hand-built features and no DPGNN, which is less accurate."));
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}
