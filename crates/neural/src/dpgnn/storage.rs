//! A model as a safetensors file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Dpgnn, Shape, Tuning, network};
use crate::encoder::shapes;
use crate::{Encoder, Error, Result, model_file};

const KEY: &str = "clausa.dpgnn";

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
    let header = Header { version: model_file::VERSION, classes, shape, tuning, encoder };
    model_file::write(KEY, &header, weights)
}

pub(super) fn read(bytes: &[u8], encoder: &Encoder) -> Result<Dpgnn> {
    let Header { classes, shape, tuning, encoder: trained_on, .. } =
        model_file::header(KEY, bytes).map_err(broken)?;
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
    let all = shapes(&transformer.config).into_iter();
    let tuned = all.filter(|(name, _)| tuning.trains(name, &transformer.config));
    dpgnn.weights =
        model_file::weights(bytes, head.chain(tuned), &transformer.device).map_err(broken)?;
    Ok(dpgnn)
}

fn broken(cause: impl ToString) -> Error {
    Error::BrokenModel(cause.to_string())
}
