//! A dense layer and an LSTM, each with its backward pass.

use super::matrix::{Matrix, add, sigmoid, tanh};

/// A row of weights for each input, and a last row of biases.
pub type Dense = Matrix;

pub fn apply(layer: &Dense, input: &[f32], output: &mut [f32]) {
    output.copy_from_slice(layer.row(input.len()));
    layer.add_rows(input, output);
}

pub fn apply_to_rows(layer: &Dense, inputs: &Matrix) -> Matrix {
    let mut outputs = Matrix::zeros(inputs.height(), layer.width);
    for row in 0..inputs.height() {
        apply(layer, inputs.row(row), outputs.row_mut(row));
    }
    outputs
}

/// The layer's gradient, from its inputs and the gradient of its outputs.
fn gradient(inputs: &Matrix, errors: &Matrix) -> Dense {
    let mut gradient = Matrix::zeros(inputs.width + 1, errors.width);
    gradient.add_product(inputs, errors);
    (0..errors.height()).for_each(|row| add(gradient.row_mut(inputs.width), errors.row(row)));
    gradient
}

/// The matrix that takes the gradient of a layer's outputs back to its inputs.
fn backwards(layer: &Dense) -> Matrix {
    let weights = layer.values[..layer.values.len() - layer.width].to_vec();
    Matrix { width: layer.width, values: weights }.transposed()
}

/// The gradients of the layer and of its inputs.
pub fn back(layer: &Dense, inputs: &Matrix, errors: &Matrix) -> (Dense, Matrix) {
    let (backwards, mut of_inputs) =
        (backwards(layer), Matrix::zeros(inputs.height(), inputs.width));
    (0..errors.height())
        .for_each(|row| backwards.add_rows(errors.row(row), of_inputs.row_mut(row)));
    (gradient(inputs, errors), of_inputs)
}

/// An LSTM's pass over a sequence. Each matrix has a row for each token.
pub struct Pass {
    order: Vec<usize>,
    /// The token's input, then the output before it.
    inputs: Matrix,
    /// The input, forget and output gates, then what is offered to the cell.
    gates: Matrix,
    cells_before: Matrix,
    /// The cell after its tanh.
    squashed: Matrix,
    pub outputs: Matrix,
}

impl Pass {
    pub fn new(layer: &Dense, tokens: &Matrix, reversed: bool) -> Self {
        let (length, size) = (tokens.height(), layer.width / 4);
        let zeros = |width| Matrix::zeros(length, width);
        let mut pass = Self {
            order: if reversed { (0..length).rev().collect() } else { (0..length).collect() },
            inputs: zeros(tokens.width + size),
            gates: zeros(4 * size),
            cells_before: zeros(size),
            squashed: zeros(size),
            outputs: zeros(size),
        };
        let (mut cell, mut output) = (vec![0.0; size], vec![0.0; size]);
        for &at in &pass.order {
            let (input, gates) = (pass.inputs.row_mut(at), pass.gates.row_mut(at));
            input[..tokens.width].copy_from_slice(tokens.row(at));
            input[tokens.width..].copy_from_slice(&output);
            apply(layer, input, gates);
            gates[..3 * size].iter_mut().for_each(|gate| *gate = sigmoid(*gate));
            gates[3 * size..].iter_mut().for_each(|offer| *offer = tanh(*offer));
            pass.cells_before.row_mut(at).copy_from_slice(&cell);
            let [take, keep, give, offer] = [0, 1, 2, 3].map(|part| &gates[part * size..][..size]);
            let squashed = pass.squashed.row_mut(at);
            for unit in 0..size {
                cell[unit] = keep[unit] * cell[unit] + take[unit] * offer[unit];
                squashed[unit] = tanh(cell[unit]);
                output[unit] = give[unit] * squashed[unit];
            }
            pass.outputs.row_mut(at).copy_from_slice(&output);
        }
        pass
    }

    /// The layer's gradient. That of the outputs is in `errors` from the column `first`, and that
    /// of the inputs is added to `of_tokens`.
    pub fn back(
        &self,
        layer: &Dense,
        errors: &Matrix,
        first: usize,
        of_tokens: &mut Matrix,
    ) -> Dense {
        let (size, backwards) = (layer.width / 4, backwards(layer));
        let mut of_gates = Matrix::zeros(self.order.len(), layer.width);
        let (mut of_cell, mut of_input) = (vec![0.0; size], vec![0.0; self.inputs.width]);
        for &at in self.order.iter().rev() {
            let gates = self.gates.row(at);
            let [take, keep, give, offer] = [0, 1, 2, 3].map(|part| &gates[part * size..][..size]);
            let (before, squashed) = (self.cells_before.row(at), self.squashed.row(at));
            let of_output = &mut of_input[of_tokens.width..];
            add(of_output, &errors.row(at)[first..]);
            let row = of_gates.row_mut(at);
            for unit in 0..size {
                let slope = |gate: &[f32]| gate[unit] * (1.0 - gate[unit]);
                let through = give[unit] * (1.0 - squashed[unit] * squashed[unit]);
                let error = of_cell[unit] + of_output[unit] * through;
                row[unit] = error * offer[unit] * slope(take);
                row[size + unit] = error * before[unit] * slope(keep);
                row[2 * size + unit] = of_output[unit] * squashed[unit] * slope(give);
                row[3 * size + unit] = error * take[unit] * (1.0 - offer[unit] * offer[unit]);
                of_cell[unit] = error * keep[unit];
            }
            of_input.fill(0.0);
            backwards.add_rows(row, &mut of_input);
            add(of_tokens.row_mut(at), &of_input);
        }
        gradient(&self.inputs, &of_gates)
    }
}
