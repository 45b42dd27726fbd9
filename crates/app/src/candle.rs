//! Fits `clausa-neural` to the app's traits.

mod readers;
mod readings;

use std::ops::ControlFlow;
use std::sync::Arc;

use clausa_neural::{Component, DeviceChoice, Dpgnn, Node};

use self::readings::Readings;
use crate::models::Memo;
use crate::neural::{
    Encoder, Impression, Neural, Pair, PairScorer, Parsed, Passage, Reader, Syllabus,
};
use crate::{Code, Device, Error, Job};

/// The real encoder and DPGNN, on a GPU where this build and this computer have one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Candle;

impl Candle {
    /// Loads an encoder, downloading it first if it is missing.
    pub fn fetch(self, name: &str, job: &Job) -> Result<Arc<dyn Encoder>, Error> {
        self.fetch_on(name, Device::Auto, job)
    }

    /// [`Candle::fetch`] on a device, or on the CPU where that one is missing.
    pub fn fetch_on(
        self,
        name: &str,
        device: Device,
        job: &Job,
    ) -> Result<Arc<dyn Encoder>, Error> {
        Ok(Arc::new(fetch(name, device, job)?))
    }
}

pub(crate) struct Loaded {
    pub name: String,
    pub encoder: Arc<clausa_neural::Encoder>,
    networks: Memo<String, Arc<clausa_neural::reader::Reader>>,
    readings: Readings,
}

struct Scorer {
    encoder: Arc<clausa_neural::Encoder>,
    dpgnn: Dpgnn,
}

impl From<clausa_neural::Error> for Error {
    fn from(error: clausa_neural::Error) -> Self {
        match error {
            clausa_neural::Error::Cancelled => Self::cancelled(),
            _ => Self::new(Code::Model, error),
        }
    }
}

impl Neural for Candle {
    fn default_encoder(&self) -> &str {
        clausa_neural::BASE_ENCODER
    }

    fn load(&self, name: &str) -> Result<Option<Arc<dyn Encoder>>, Error> {
        self.load_on(name, Device::Auto)
    }

    fn load_on(&self, name: &str, device: Device) -> Result<Option<Arc<dyn Encoder>>, Error> {
        Ok(load(name, device)?.map(|loaded| Arc::new(loaded) as _))
    }

    fn devices(&self) -> Vec<Device> {
        let all = [Device::Auto, Device::Cpu, Device::Cuda, Device::Metal];
        all.into_iter().filter(|&device| choice(device).is_built()).collect()
    }

    fn download(&self, name: &str, job: &Job) -> Result<(), Error> {
        clausa_neural::download_encoder(name, &mut |done, total| {
            let share = total.map(|total| done as f32 / total.max(1) as f32);
            job.report("Downloading the encoder", share)
                .map_or(ControlFlow::Break(()), ControlFlow::Continue)
        })?;
        Ok(())
    }
}

impl Encoder for Loaded {
    fn name(&self) -> &str {
        &self.name
    }

    fn fingerprint(&self) -> &str {
        self.encoder.fingerprint()
    }

    fn device(&self) -> &str {
        self.encoder.device_name()
    }

    fn quantised(&self) -> Result<Option<Arc<dyn Encoder>>, Error> {
        let (encoder, readings) = (Arc::new(self.encoder.quantised()?), Readings::new("int8"));
        Ok(Some(Arc::new(Self {
            name: self.name.clone(),
            encoder,
            networks: Memo::new(6),
            readings,
        })))
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        Ok(self.encoder.embed(texts)?)
    }

    fn train_pairs(
        &self,
        classes: &[String],
        examples: &[(Pair<'_>, usize)],
        start: Option<&[u8]>,
        job: &Job,
    ) -> Result<Vec<u8>, Error> {
        let start = start.map(|weights| Dpgnn::from_bytes(weights, &self.encoder)).transpose()?;
        let components: Vec<_> = examples.iter().map(|(pair, _)| components(pair)).collect();
        let examples: Vec<_> = components
            .iter()
            .zip(examples)
            .map(|(ends, (_, class))| (pair(ends), *class))
            .collect();
        let settings = clausa_neural::Settings::default();
        let mut progress = job.stage("Training DPGNN");
        let trained = Dpgnn::train(
            &self.encoder,
            classes,
            &examples,
            &[],
            start.as_ref(),
            &settings,
            &mut progress,
        )?;
        Ok(trained.to_bytes()?)
    }

    fn load_pairs(&self, weights: &[u8]) -> Result<Box<dyn PairScorer>, Error> {
        let dpgnn = Dpgnn::from_bytes(weights, &self.encoder)?;
        Ok(Box::new(Scorer { encoder: self.encoder.clone(), dpgnn }))
    }

    fn read(&self, readers: &[&Reader], passage: Passage<'_>) -> Result<Vec<Impression>, Error> {
        self.impressions(readers, passage)
    }

    fn align(
        &self,
        reader: &Reader,
        passage: Passage<'_>,
        pair: (usize, usize),
    ) -> Result<Option<Vec<Vec<f32>>>, Error> {
        self.alignment(reader, passage, pair)
    }

    fn train_reader(
        &self,
        syllabus: &Syllabus<'_>,
        start: Option<&Reader>,
        job: &Job,
    ) -> Result<Vec<u8>, Error> {
        self.teach(syllabus, start, job)
    }
}

impl PairScorer for Scorer {
    fn classes(&self) -> &[String] {
        self.dpgnn.classes()
    }

    fn score(&self, pairs: &[Pair<'_>]) -> Result<Vec<Vec<f32>>, Error> {
        let components: Vec<_> = pairs.iter().map(components).collect();
        Ok(self.dpgnn.score(&self.encoder, &components.iter().map(pair).collect::<Vec<_>>())?)
    }

    fn align(&self, ends: Pair<'_>) -> Result<Option<Vec<Vec<f32>>>, Error> {
        Ok(Some(self.dpgnn.alignment(&self.encoder, pair(&components(&ends)))?))
    }
}

/// Does `work` on a device, or on the CPU where that one is missing.
pub(crate) fn on_device<T>(
    device: Device,
    work: impl Fn(DeviceChoice) -> clausa_neural::Result<T>,
) -> Result<T, Error> {
    match work(choice(device)) {
        Err(clausa_neural::Error::Device { .. }) => Ok(work(DeviceChoice::Cpu)?),
        outcome => Ok(outcome?),
    }
}

fn choice(device: Device) -> DeviceChoice {
    match device {
        Device::Auto => DeviceChoice::Auto,
        Device::Cpu => DeviceChoice::Cpu,
        Device::Cuda => DeviceChoice::Cuda,
        Device::Metal => DeviceChoice::Metal,
    }
}

fn load(name: &str, device: Device) -> Result<Option<Loaded>, Error> {
    let Some(folder) = clausa_neural::find_encoder(name) else { return Ok(None) };
    let encoder =
        Arc::new(on_device(device, |device| clausa_neural::Encoder::load(&folder, device))?);
    // A project remembers its encoder, and may next be opened from another folder.
    let name =
        std::fs::canonicalize(name).map_or(name.to_owned(), |path| path.display().to_string());
    let readings = Readings::new("f32");
    Ok(Some(Loaded { name, encoder, networks: Memo::new(6), readings }))
}

pub(crate) fn fetch(name: &str, device: Device, job: &Job) -> Result<Loaded, Error> {
    let is_pinned = [clausa_neural::DEFAULT_ENCODER, clausa_neural::BASE_ENCODER].contains(&name);
    match load(name, device) {
        Ok(Some(loaded)) => return Ok(loaded),
        // A pinned encoder's files have known checksums, so a download mends them.
        Err(error) if !is_pinned => return Err(error),
        _ => Candle.download(name, job)?,
    }
    load(name, device)?
        .ok_or_else(|| Error::internal(format!("{name} is missing after its download")))
}

pub(crate) fn component(Parsed { text, words }: Parsed<'_>) -> Component {
    Component { text: text.to_owned(), words: nodes(words) }
}

fn nodes(words: &[clausa_syntax::Word]) -> Vec<Node> {
    words.iter().map(|word| Node { span: word.span, head: word.head }).collect()
}

fn components(pair: &Pair<'_>) -> [Component; 2] {
    [pair.source, pair.target].map(component)
}

pub(crate) fn pair([source, target]: &[Component; 2]) -> clausa_neural::Pair<'_> {
    clausa_neural::Pair { source, target }
}
