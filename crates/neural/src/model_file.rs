//! A trained model as a safetensors file, with a header of JSON. An `Err` of text is a cause.

use std::collections::HashMap;

use candle_core::{D, DType, Device, Tensor};
use safetensors::SafeTensors;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::encoder::Weights;
use crate::{Error, Result};

pub(crate) const VERSION: u64 = 1;

/// `key` is the metadata's only one: safetensors writes several in a random order.
pub(crate) fn write(key: &str, header: &impl Serialize, weights: Weights) -> Result<Vec<u8>> {
    let header =
        serde_json::to_string(header).map_err(|cause| Error::Compute(cause.to_string()))?;
    safetensors::serialize(weights, Some(HashMap::from([(key.to_owned(), header)])))
        .map_err(|cause| Error::Compute(cause.to_string()))
}

pub(crate) fn header<T: DeserializeOwned>(key: &str, bytes: &[u8]) -> Result<T, String> {
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|cause| cause.to_string())?;
    let header = metadata.metadata().as_ref().and_then(|entries| entries.get(key));
    let header = header.ok_or("it holds the weights of something else")?;
    let header: serde_json::Value =
        serde_json::from_str(header).map_err(|cause| cause.to_string())?;
    if header["version"].as_u64() > Some(VERSION) {
        return Err("it is from a newer version of Clausa".into());
    }
    T::deserialize(header).map_err(|cause| cause.to_string())
}

/// The weights of these names and shapes, in single precision.
pub(crate) fn weights(
    bytes: &[u8],
    expected: impl Iterator<Item = (String, Vec<usize>)>,
    device: &Device,
) -> Result<Weights, String> {
    let mut stored =
        candle_core::safetensors::load_buffer(bytes, device).map_err(|cause| cause.to_string())?;
    let take = |(name, dims): (String, Vec<usize>)| {
        let weight = stored
            .remove(&name)
            .filter(|weight| weight.dims() == dims && weight.dtype().is_float());
        match weight.and_then(|weight| weight.to_dtype(DType::F32).ok()).filter(is_finite) {
            Some(weight) => Ok((name, weight)),
            None => Err(format!("its weight {name} is missing or damaged")),
        }
    };
    expected.map(take).collect()
}

pub(crate) fn is_finite(weight: &Tensor) -> bool {
    // By rows first, since a GPU gives each sum to one block of threads.
    let sum = weight.sum(D::Minus1).and_then(|rows| rows.sum_all()?.to_scalar::<f32>());
    sum.is_ok_and(f32::is_finite)
}
