//! Chooses the encoder and its device, and downloads it if it is missing.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use clausa_app::neural::{Encoder, Neural};
use clausa_app::{Candle, Code, Device, Error, Home, LIGHT_ENCODER, full_encoder_name};
use clausa_store::Project;

use crate::terminal::Terminal;

#[derive(Args)]
pub struct EncoderChoice {
    /// A BERT or RoBERTa encoder, by hub name or folder, or `light` for all-MiniLM-L6-v2 [default: the one chosen in the window, or the project's, else roberta-base; for `study`, light]
    #[arg(long, value_name = "NAME", env = "CLAUSA_ENCODER")]
    encoder: Option<String>,
    /// Use hand-built features alone, and no DPGNN
    #[arg(long)]
    pub no_encoder: bool,
    #[command(flatten)]
    device: DeviceChoice,
}

#[derive(Args, Clone, Copy)]
pub struct DeviceChoice {
    /// Where the neural models run. A GPU that is missing gives way to the CPU
    #[arg(long, value_enum, default_value_t = DeviceName::Auto, env = "CLAUSA_DEVICE")]
    device: DeviceName,
}

#[derive(Clone, Copy, ValueEnum)]
enum DeviceName {
    Auto,
    Cpu,
    Cuda,
    Metal,
}

impl DeviceChoice {
    pub fn get(self) -> Device {
        match self.device {
            DeviceName::Auto => Device::Auto,
            DeviceName::Cpu => Device::Cpu,
            DeviceName::Cuda => Device::Cuda,
            DeviceName::Metal => Device::Metal,
        }
    }

    /// Warns if the device in use is not the one that was asked for.
    pub fn check(self, in_use: &str, terminal: &Terminal) {
        self.get().shortfall(in_use).inspect(|message| terminal.warn(message));
    }
}

impl EncoderChoice {
    /// An encoder that was asked for by name must load. Otherwise work goes on with the light
    /// one, if that is on this computer, or with none.
    pub fn load(
        &self,
        project: Option<&Project>,
        terminal: &Terminal,
    ) -> Result<Option<Arc<dyn Encoder>>, Error> {
        let usual = Home::find().encoder_to_use(project)?;
        self.load_or(usual.as_deref().unwrap_or(Candle.default_encoder()), terminal)
    }

    pub fn load_to_train(
        &self,
        project: &Project,
        terminal: &Terminal,
    ) -> Result<Option<Arc<dyn Encoder>>, Error> {
        let usual = Home::find().encoder_to_train(Some(project))?;
        self.load_or(usual.as_deref().unwrap_or(Candle.default_encoder()), terminal)
    }

    /// Never gives another encoder in this one's place.
    pub fn load_exactly(&self, terminal: &Terminal) -> Result<Option<Arc<dyn Encoder>>, Error> {
        let encoder = self.encoder.clone().filter(|name| !name.is_empty());
        let encoder = encoder.or_else(|| Some(Candle.default_encoder().to_owned()));
        Self { encoder, ..*self }.load(None, terminal)
    }

    /// [`EncoderChoice::load`], with this default.
    pub fn load_or(
        &self,
        usual: &str,
        terminal: &Terminal,
    ) -> Result<Option<Arc<dyn Encoder>>, Error> {
        if self.no_encoder {
            return Ok(None);
        }
        let asked = self.encoder.as_deref().filter(|name| !name.is_empty());
        let name = full_encoder_name(asked.unwrap_or(usual));
        let encoder = match Candle.fetch_on(name, self.device.get(), &terminal.job) {
            Err(error) if asked.is_none() && error.code != Code::Cancelled => {
                let light = (name == Candle.default_encoder())
                    .then(|| Candle.load_on(LIGHT_ENCODER, self.device.get()));
                let light = light.and_then(Result::ok).flatten();
                let instead = if light.is_some() {
                    "the light encoder"
                } else {
                    "hand-built features and no DPGNN"
                };
                terminal.warn(format_args!(
                    "{error}\nGoing on with {instead}, which is less accurate."
                ));
                light
            }
            outcome => Some(outcome?),
        };
        Ok(encoder.inspect(|encoder| self.device.check(encoder.device(), terminal)))
    }
}
