//! The network as it is stored: a byte for each weight, and a scale for each row.

use serde::{Deserialize, Serialize};

use super::Network;
use super::matrix::Matrix;

#[derive(Serialize, Deserialize)]
struct Rounded {
    width: usize,
    scales: Vec<f32>,
    values: Vec<i8>,
}

impl Rounded {
    fn new(matrix: &Matrix, steps: f32) -> Self {
        let mut rounded = Self { width: matrix.width, scales: Vec::new(), values: Vec::new() };
        for row in matrix.values.chunks_exact(matrix.width) {
            let scale = row.iter().fold(f32::MIN_POSITIVE, |most, v| v.abs().max(most)) / steps;
            rounded.scales.push(scale);
            rounded.values.extend(row.iter().map(|value| (value / scale).round() as i8));
        }
        rounded
    }

    fn matrix(&self) -> Matrix {
        let rows = self.values.chunks_exact(self.width).zip(&self.scales);
        let values = rows.flat_map(|(row, scale)| row.iter().map(move |&v| f32::from(v) * scale));
        Matrix { width: self.width, values: values.collect() }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Stored {
    features: Vec<u32>,
    embeddings: Rounded,
    layers: [Rounded; 4],
}

impl From<Network> for Stored {
    fn from(Network { features, embeddings, layers }: Network) -> Self {
        // The embeddings are most of the file, and fewer values compress better.
        let embeddings = Rounded::new(&embeddings, 15.0);
        Self { features, embeddings, layers: layers.map(|layer| Rounded::new(&layer, 127.0)) }
    }
}

impl From<Stored> for Network {
    fn from(Stored { features, embeddings, layers }: Stored) -> Self {
        Self { features, embeddings: embeddings.matrix(), layers: layers.map(|l| l.matrix()) }
    }
}
