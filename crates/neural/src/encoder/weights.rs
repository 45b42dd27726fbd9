//! Reads an encoder's `model.safetensors`, a tensor at a time, so that it is in memory only once.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use candle_core::{DType, Device, Error, Result, Tensor, bail};
use rand::Rng;
use safetensors::tensor::Metadata;
use sha2::{Digest, Sha256};

use super::Config;
use super::word_table::{WORD_TABLE, WordTable};

pub(crate) type Weights = BTreeMap<String, Tensor>;

pub(crate) struct WeightPlan {
    pub name: String,
    pub dims: Vec<usize>,
    /// The weight starts uniform between minus and plus this.
    pub bound: f32,
}

impl WeightPlan {
    pub fn draw(&self, generator: &mut impl Rng, device: &Device) -> Result<Tensor> {
        let count = self.dims.iter().product();
        let draws = (0..count).map(|_| self.bound * generator.random_range(-1f32..1.0)).collect();
        Tensor::from_vec(draws, &self.dims[..], device)
    }
}

/// The format's own limit.
const LONGEST_HEADER: u64 = 100_000_000;

pub(super) struct WeightsFile {
    /// Under the names that Hugging Face's `BertModel` gives them. They are on the CPU, so that any
    /// error is the file's.
    pub weights: Weights,
    pub words: WordTable,
    /// The start of its SHA-256.
    pub fingerprint: String,
}

pub(super) fn read(path: &Path, config: &Config) -> Result<WeightsFile> {
    let mut file = File::open(path)?;
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length).min(LONGEST_HEADER);
    let mut header = Vec::new();
    (&mut file).take(length).read_to_end(&mut header)?;
    let header: Metadata = serde_json::from_slice(&header).map_err(Error::wrap)?;
    let start = 8 + length;
    if file.metadata()?.len().checked_sub(start) != Some(header.data_len() as u64) {
        bail!("it is not as long as its header says")
    }
    let stored: BTreeMap<_, _> =
        header.tensors().into_iter().map(|(name, info)| (plain_name(&name), info)).collect();
    let mut weights = Weights::new();
    for (name, shape) in shapes(config) {
        let Some(info) = stored.get(&name) else { bail!("it lacks the weight {name}") };
        if info.shape != shape {
            bail!("{name} has the shape {:?}, but config.json says {shape:?}", info.shape)
        }
        let (from, to) = info.data_offsets;
        let mut bytes = vec![0; to - from];
        file.seek(SeekFrom::Start(start + from as u64))?;
        file.read_exact(&mut bytes)?;
        let weight = Tensor::from_raw_buffer(&bytes, info.dtype.try_into()?, &shape, &Device::Cpu)?;
        weights.insert(name, weight.to_dtype(DType::F32)?);
    }
    let mut digest = Sha256::new();
    file.rewind()?;
    std::io::copy(&mut std::io::BufReader::with_capacity(1 << 18, &file), &mut digest)?;
    let table = stored[WORD_TABLE];
    let first_row = start + table.data_offsets.0 as u64;
    let words = WordTable::new(file, first_row, table.dtype.try_into()?, config.width);
    Ok(WeightsFile { weights, words, fingerprint: format!("{:x}", digest.finalize())[..16].into() })
}

/// Checkpoints with a task's head prefix the encoder's weights, and old ones have TensorFlow's
/// names for a layer norm's.
fn plain_name(name: &str) -> String {
    let name = name.strip_prefix("bert.").or(name.strip_prefix("roberta.")).unwrap_or(name);
    name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
}

pub(crate) fn shapes(config: &Config) -> Vec<(String, Vec<usize>)> {
    let Config { width, inner_width, .. } = *config;
    let tables = [
        ("word", config.vocabulary),
        ("position", config.positions),
        ("token_type", config.segments),
    ];
    let mut shapes =
        Vec::from(tables.map(|(table, rows)| {
            (format!("embeddings.{table}_embeddings.weight"), vec![rows, width])
        }));
    let mut add = |name: String, shape: &[usize]| {
        shapes.push((format!("{name}.weight"), shape.to_vec()));
        shapes.push((format!("{name}.bias"), vec![shape[0]]));
    };
    add("embeddings.LayerNorm".into(), &[width]);
    for layer in 0..config.layers {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        for part in ["self.query", "self.key", "self.value", "output.dense"] {
            add(name(&format!("attention.{part}")), &[width, width]);
        }
        add(name("attention.output.LayerNorm"), &[width]);
        add(name("intermediate.dense"), &[inner_width, width]);
        add(name("output.dense"), &[width, inner_width]);
        add(name("output.LayerNorm"), &[width]);
    }
    shapes
}
