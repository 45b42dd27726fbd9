//! A reader as a safetensors file.

use candle_core::DType;
use serde::{Deserialize, Serialize};

use super::plan::{NORMS, plan};
use super::{Design, Reader};
use crate::encoder::Weights;
use crate::error::Fallible;
use crate::{Encoder, Error, Result, model_file};

const KEY: &str = "clausa.reader";

#[derive(Serialize, Deserialize)]
struct Header {
    version: u64,
    design: Design,
    encoder: String,
}

pub(super) fn write(reader: &Reader) -> Fallible<Vec<u8>> {
    let Reader { design, encoder, mut weights } = reader.clone();
    // A centre can be large beside the spread around it, so the norms keep their precision.
    for (_, weight) in weights.iter_mut().filter(|(name, _)| !name.starts_with("norm.")) {
        *weight = weight.to_dtype(DType::F16)?;
    }
    Ok(model_file::write(KEY, &Header { version: model_file::VERSION, design, encoder }, weights)?)
}

pub(super) fn read(bytes: &[u8], encoder: &Encoder) -> Result<Reader> {
    let Header { design, encoder: trained_on, .. } =
        model_file::header(KEY, bytes).map_err(Error::Reader)?;
    let mut reader = Reader { design, encoder: trained_on, weights: Weights::new() };
    reader.check(encoder)?;
    reader.design.check(encoder)?;
    let transformer = &encoder.transformer;
    let trained =
        plan(&reader.design, &transformer.config).into_iter().map(|plan| (plan.name, plan.dims));
    let norms = NORMS.as_flattened().iter().map(|&name| (name.to_owned(), vec![encoder.width()]));
    reader.weights = model_file::weights(bytes, trained.chain(norms), &transformer.device)
        .map_err(Error::Reader)?;
    Ok(reader)
}
