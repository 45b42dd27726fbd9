//! The forms in which a CPU keeps the linear layers that are not being trained.

use std::ops::Range;
use std::sync::Arc;

use candle_core::{Result, Tensor};
use rayon::prelude::*;

use super::kernels::{Adapted, Packed, Quantised};
use super::operations::Path;
use super::word_table::{WORD_TABLE, WordTable};
use super::{Precision, Transformer};

/// In 8-bit integers the light encoder, at half this width, loses a point or two of link F1.
const LEAST_INT8_WIDTH: usize = 768;

const LINEAR_LAYERS: [&str; 6] = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
];

impl Transformer {
    /// Where `precision` allows, it keeps the linear layers in 8-bit integers alone, and leaves the
    /// `words` in their file. Otherwise it is [`Self::packed`].
    pub fn frozen(mut self, precision: Precision, words: WordTable) -> Result<Self> {
        let is_wide = self.config.width >= LEAST_INT8_WIDTH;
        let in_int8 = precision == Precision::Int8 || precision == Precision::Usual && is_wide;
        if !(in_int8 && self.path == Path::Cpu && Quantised::is_fast()) {
            return self.packed();
        }
        self.weights.remove(WORD_TABLE);
        self.words = Some(Arc::new(words));
        let quantised = self.take_layers(Quantised::new)?;
        self.quantised.extend(quantised);
        Ok(self)
    }

    /// On the CPU's path, packs each linear layer, and lets go of its plain weight.
    pub fn packed(mut self) -> Result<Self> {
        if self.path != Path::Cpu {
            return Ok(self);
        }
        let packed = self.take_layers(Packed::new)?;
        self.packed.extend(packed);
        Ok(self)
    }

    /// Gives up each linear layer's plain weight for what `convert` makes of it and its bias.
    fn take_layers<T: Send + Sync>(
        &mut self,
        convert: fn(&Tensor, &Tensor) -> Result<T>,
    ) -> Result<Vec<(String, Arc<T>)>> {
        let mut plain = Vec::new();
        for name in linear_layers(0..self.config.layers) {
            if let Some(weight) = self.weights.remove(&format!("{name}.weight")) {
                plain.push((self.weight(&name, "bias")?, weight, name));
            }
        }
        let convert = |(bias, weight, name)| Ok((name, Arc::new(convert(&weight, &bias)?)));
        plain.into_par_iter().map(convert).collect()
    }

    /// A copy with the plain weights of `layers` too, which a backward pass needs at every step.
    pub fn unpacked(&self, layers: Range<usize>) -> Result<Self> {
        let mut copy = self.clone();
        for name in linear_layers(layers) {
            copy.weights.insert(format!("{name}.weight"), self.weight(&name, "weight")?);
        }
        Ok(copy)
    }

    /// On the CPU's path, a copy whose linear layers run in 8-bit integers. Adapters can be trained
    /// on the `adapted` layers at that speed too.
    pub fn quantised(&self, adapted: Range<usize>) -> Result<Self> {
        let mut copy = self.clone();
        for layer in (0..self.config.layers).filter(|_| self.path == Path::Cpu) {
            for name in linear_layers(layer..layer + 1) {
                let forward = match self.quantised.get(&name) {
                    Some(known) => known.clone(),
                    None => Arc::new(Quantised::new(
                        &self.weight(&name, "weight")?,
                        &self.weight(&name, "bias")?,
                    )?),
                };
                if adapted.contains(&layer) {
                    let (forward, backward) = (forward.clone(), Arc::new(forward.transposed()?));
                    copy.adapted.insert(name.clone(), Adapted { forward, backward });
                }
                copy.quantised.insert(name, forward);
            }
        }
        Ok(copy)
    }
}

fn linear_layers(layers: Range<usize>) -> impl Iterator<Item = String> {
    layers.flat_map(|layer| LINEAR_LAYERS.map(|part| format!("encoder.layer.{layer}.{part}")))
}
