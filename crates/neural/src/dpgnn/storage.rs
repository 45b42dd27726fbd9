//! A model as a safetensors file.

use std::collections::{BTreeMap, HashMap};

use candle_core::{DType, Tensor};
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};

use super::{Dpgnn, Shape, Tuning, network};
use crate::{Encoder, Error, Result};

/// The metadata's only key: safetensors writes several in a random order.
const KEY: &str = "clausa.dpgnn";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    version: u64,
    classes: Vec<String>,
    shape: Shape,
    tuning: Tuning,
    encoder: String,
}

pub(super) fn write(dpgnn: &Dpgnn) -> Result<Vec<u8>> {
    let Dpgnn { classes, shape, tuning, encoder, weights } = dpgnn.clone();
    let header = Header { version: VERSION, classes, shape, tuning, encoder };
    let header =
        serde_json::to_string(&header).map_err(|cause| Error::Compute(cause.to_string()))?;
    safetensors::serialize(weights, Some(HashMap::from([(KEY.to_owned(), header)])))
        .map_err(|cause| Error::Compute(cause.to_string()))
}

pub(super) fn read(bytes: &[u8], encoder: &Encoder) -> Result<Dpgnn> {
    let Header { classes, shape, tuning, encoder: trained_on, .. } = header(bytes)?;
    shape.check().and(tuning.check()).map_err(broken)?;
    super::training::check_classes(&classes).map_err(broken)?;
    let mut dpgnn = Dpgnn { classes, shape, tuning, encoder: trained_on, weights: BTreeMap::new() };
    dpgnn.check(encoder)?;

    let transformer = &encoder.transformer;
    let head = network::plan(&shape, encoder.width(), &dpgnn.classes);
    let head = head
        .into_iter()
        .chain(tuning.adapters(&transformer.config))
        .map(|plan| (plan.name, plan.dims));
    let tuned =
        transformer.weights.iter().filter(|(name, _)| tuning.trains(name, &transformer.config));
    let tuned = tuned.map(|(name, weight)| (name.clone(), weight.dims().to_vec()));
    let mut stored =
        candle_core::safetensors::load_buffer(bytes, &transformer.device).map_err(broken)?;
    for (name, dims) in head.chain(tuned) {
        let sound = |w: &Tensor| w.dims() == dims && w.dtype() == DType::F32 && is_finite(w);
        let weight = stored.remove(&name).filter(sound);
        let weight =
            weight.ok_or_else(|| broken(format!("its weight {name} is missing or damaged")))?;
        dpgnn.weights.insert(name, weight);
    }
    Ok(dpgnn)
}

fn header(bytes: &[u8]) -> Result<Header> {
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(broken)?;
    let header = metadata.metadata().as_ref().and_then(|entries| entries.get(KEY));
    let header = header.ok_or_else(|| broken("it holds the weights of something else"))?;
    let header: serde_json::Value = serde_json::from_str(header).map_err(broken)?;
    if header["version"].as_u64() > Some(VERSION) {
        return Err(broken("it is from a newer version of Clausa"));
    }
    Header::deserialize(header).map_err(broken)
}

pub(super) fn is_finite(weight: &Tensor) -> bool {
    weight.sum_all().and_then(|sum| sum.to_scalar::<f32>()).is_ok_and(f32::is_finite)
}

fn broken(cause: impl ToString) -> Error {
    Error::BrokenModel(cause.to_string())
}
