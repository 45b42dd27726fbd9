//! What the frozen layers make of each training pair, computed once and kept in half precision.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use candle_core::Tensor;
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::graph::Graph;
use super::model::encode;
use super::network::Stack;
use crate::dropout::Dropout;
use crate::encoder::Transformer;
use crate::error::Fallible;
use crate::{Error, Result, batches};

/// Where a pair's numbers are: for each layer its states, and then for each layer its attention.
#[derive(Clone)]
enum Place {
    Memory(Vec<f16>),
    File { offset: u64, count: usize },
}

pub(super) struct States<'a> {
    transformer: &'a Transformer,
    graphs: &'a [Graph],
    layers: usize,
    places: Vec<Place>,
    /// Takes what the memory can't. It has no name, so it goes when the process does.
    file: Option<File>,
}

impl<'a> States<'a> {
    /// Runs the lowest `layers` layers on every graph. `report` gets the share done.
    pub fn compute(
        transformer: &'a Transformer,
        graphs: &'a [Graph],
        layers: usize,
        mut memory: usize,
        report: &mut dyn FnMut(f32) -> Result<()>,
    ) -> Fallible<Self> {
        let places = vec![Place::Memory(Vec::new()); graphs.len()];
        let mut states = Self { transformer, graphs, layers, places, file: None };
        if layers == 0 {
            return Ok(states);
        }
        let batches = batches::by_length(graphs.iter().map(Graph::len), transformer.batch_tokens());
        for (done, batch) in batches.iter().enumerate() {
            report(done as f32 / batches.len() as f32)?;
            let members: Vec<_> = batch.iter().map(|&index| &graphs[index]).collect();
            let stack = encode(transformer, &members, None, layers, &mut Dropout::off())?;
            for (row, &index) in batch.iter().enumerate() {
                let numbers = unpadded(&stack, row, graphs[index].len())?;
                states.places[index] = match memory.checked_sub(size_of_val(&numbers[..])) {
                    Some(left) => {
                        memory = left;
                        Place::Memory(numbers)
                    }
                    None => states.write(&numbers).map_err(Error::Scratch)?,
                };
            }
        }
        Ok(states)
    }

    /// The frozen layers for these graphs, padded with zeros. `None` where no layer is frozen.
    pub fn stack(&self, batch: &[usize]) -> Fallible<Option<Stack>> {
        if self.layers == 0 {
            return Ok(None);
        }
        let (layers, width) = (self.layers, self.transformer.config.width);
        let longest = batch.iter().map(|&index| self.graphs[index].len()).max().unwrap_or(0);
        let mut states = vec![0f32; batch.len() * layers * longest * width];
        let mut attention = vec![0f32; batch.len() * layers * longest * longest];
        let mut state_layers = states.chunks_mut(longest * width);
        let mut attention_layers = attention.chunks_mut(longest * longest);
        for &index in batch {
            let numbers = match &self.places[index] {
                Place::Memory(numbers) => numbers,
                &Place::File { offset, count } => {
                    &self.read(offset, count).map_err(Error::Scratch)?
                }
            };
            let length = self.graphs[index].len();
            let (own_states, own_attention) = numbers.split_at(layers * length * width);
            for (layer, padded) in own_states.chunks(length * width).zip(&mut state_layers) {
                layer.convert_to_f32_slice(&mut padded[..layer.len()]);
            }
            for (layer, padded) in own_attention.chunks(length * length).zip(&mut attention_layers)
            {
                for (row, padded) in layer.chunks(length).zip(padded.chunks_mut(longest)) {
                    row.convert_to_f32_slice(&mut padded[..length]);
                }
            }
        }
        let device = &self.transformer.device;
        Ok(Some(Stack {
            states: Tensor::from_vec(states, (batch.len(), layers, longest, width), device)?,
            attention: Tensor::from_vec(
                attention,
                (batch.len(), layers, longest, longest),
                device,
            )?,
        }))
    }

    fn write(&mut self, numbers: &[f16]) -> io::Result<Place> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let offset = file.stream_position()?;
        let bytes: Vec<[u8; 2]> = numbers.iter().map(|number| number.to_ne_bytes()).collect();
        file.write_all(bytes.as_flattened())?;
        Ok(Place::File { offset, count: numbers.len() })
    }

    fn read(&self, offset: u64, count: usize) -> io::Result<Vec<f16>> {
        let mut file = self.file.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let mut bytes = vec![[0u8; 2]; count];
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(bytes.as_flattened_mut())?;
        Ok(bytes.into_iter().map(f16::from_ne_bytes).collect())
    }
}

fn unpadded(stack: &Stack, row: usize, length: usize) -> candle_core::Result<Vec<f16>> {
    let states = stack.states.get(row)?.narrow(1, 0, length)?;
    let attention = stack.attention.get(row)?.narrow(1, 0, length)?.narrow(2, 0, length)?;
    let numbers: Vec<f32> =
        Tensor::cat(&[states.flatten_all()?, attention.flatten_all()?], 0)?.to_vec1()?;
    let mut halves = vec![f16::ZERO; numbers.len()];
    halves.convert_from_f32_slice(&numbers);
    Ok(halves)
}
