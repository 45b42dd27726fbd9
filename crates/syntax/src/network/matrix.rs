//! The arithmetic of the cut network. Every sum has a fixed order, and nothing calls the platform's
//! maths library, so all computers get the same bits.

/// How many outputs are summed at once. They fit in the registers of any 64-bit processor.
const LANES: usize = 32;

#[derive(Clone)]
pub struct Matrix {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(height: usize, width: usize) -> Self {
        Self { width, values: vec![0.0; height * width] }
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.width..][..self.width]
    }

    pub fn transposed(&self) -> Self {
        let mut turned = Self::zeros(self.width, self.height());
        for (index, row) in self.values.chunks_exact(self.width).enumerate() {
            let column = turned.values.iter_mut().skip(index).step_by(turned.width);
            column.zip(row).for_each(|(to, from)| *to = *from);
        }
        turned
    }

    /// Adds each row, times its factor, to `sums`.
    pub fn add_rows(&self, factors: &[f32], sums: &mut [f32]) {
        let rows = || factors.iter().zip(self.values.chunks_exact(self.width));
        let (blocks, rest) = sums.as_chunks_mut::<LANES>();
        for (index, block) in blocks.iter_mut().enumerate() {
            let mut lanes = *block;
            for (factor, row) in rows() {
                let row = &row.as_chunks::<LANES>().0[index];
                for lane in 0..LANES {
                    lanes[lane] += factor * row[lane];
                }
            }
            *block = lanes;
        }
        for (sum, column) in rest.iter_mut().rev().zip((0..self.width).rev()) {
            *sum += rows().map(|(factor, row)| factor * row[column]).sum::<f32>();
        }
    }

    /// Adds the product of `left`, transposed, and `right`.
    pub fn add_product(&mut self, left: &Self, right: &Self) {
        let left = left.transposed();
        for index in 0..left.height() {
            right.add_rows(left.row(index), self.row_mut(index));
        }
    }
}

pub fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

/// Lambert's continued fraction, which is within 0.0002 of it, and stays short of 1.
#[inline]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.9, 4.9);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

#[inline]
pub fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}
