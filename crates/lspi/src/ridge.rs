//! Many ridge regressions over one set of rows, solved together by conjugate gradients.
//!
//! Each regression is a column. Columns share every pass over the rows and nothing else, so one
//! column's targets can't affect another's weights.

use faer::linalg::matmul::matmul;
use faer::linalg::solvers::DenseSolveCore;
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};

use crate::Error;
use crate::hashing::BUCKETS;

/// A column is done when its preconditioned residual has shrunk to this share.
const TOLERANCE: f32 = 5e-3;
/// Keeps the time linear in the rows.
const MOST_STEPS: usize = 60;

/// Rows of `BUCKETS` sparse features, followed by `width` dense ones.
pub(crate) struct Rows<'a> {
    pub sparse: Vec<&'a [(u16, f32)]>,
    pub dense: Vec<f32>,
    pub width: usize,
}

/// Every table here is row-major, with `columns` numbers a row or feature.
pub(crate) struct Regressions<'a> {
    pub rows: &'a Rows<'a>,
    pub columns: usize,
    pub targets: Vec<f32>,
    /// How much each row counts in each column; 0 leaves it out.
    pub importance: Vec<f32>,
    /// The ridge penalty of each column.
    pub shrinkage: Vec<f32>,
}

impl Regressions<'_> {
    pub fn solve(
        mut self,
        progress: &mut dyn FnMut(f32) -> Result<(), Error>,
    ) -> Result<Vec<f32>, Error> {
        let columns = self.columns;
        let mut weights = vec![0.0; (BUCKETS + self.rows.width) * columns];
        if self.rows.sparse.is_empty() {
            return Ok(weights);
        }
        let preconditioner = self.preconditioner()?;
        let mut fitted = std::mem::take(&mut self.targets);
        let mut residual = weights.clone();
        self.gather(&mut fitted, &mut residual);
        let (mut direction, mut scratch) = (weights.clone(), weights.clone());
        preconditioner.apply(&residual, &mut direction, columns);
        let mut size = dots(&residual, &direction, columns);
        let enough: Vec<f32> = size.iter().map(|size| size * TOLERANCE.powi(2)).collect();
        for step in 0..MOST_STEPS {
            progress(step as f32 / MOST_STEPS as f32)?;
            let open: Vec<bool> = size.iter().zip(&enough).map(|(a, b)| a > b).collect();
            if !open.contains(&true) {
                break;
            }
            let ratios = |above: &[f32], below: &[f32]| -> Vec<f32> {
                let ratio =
                    |c: usize| if open[c] && below[c] > 0.0 { above[c] / below[c] } else { 0.0 };
                (0..columns).map(ratio).collect()
            };
            self.predict(&direction, &mut fitted);
            update(&mut scratch, &direction, &self.shrinkage, |_, by, penalty| penalty * by);
            self.gather(&mut fitted, &mut scratch);
            let length = ratios(&size, &dots(&direction, &scratch, columns));
            update(&mut weights, &direction, &length, |old, by, length| old + length * by);
            update(&mut residual, &scratch, &length, |old, by, length| old - length * by);
            preconditioner.apply(&residual, &mut scratch, columns);
            let next = dots(&residual, &scratch, columns);
            update(&mut direction, &scratch, &ratios(&next, &size), |old, by, keep| {
                keep * old + by
            });
            size = next;
        }
        Ok(weights)
    }

    fn dense(&self) -> MatRef<'_, f32> {
        MatRef::from_row_major_slice(&self.rows.dense, self.rows.sparse.len(), self.rows.width)
    }

    fn predict(&self, weights: &[f32], fitted: &mut [f32]) {
        let columns = self.columns;
        let dense = table(&weights[BUCKETS * columns..], columns);
        matmul(table_mut(fitted, columns), Accum::Replace, self.dense(), dense, 1.0, Par::Seq);
        for (fitted, terms) in fitted.chunks_mut(columns).zip(&self.rows.sparse) {
            for &(bucket, value) in *terms {
                add_scaled(fitted, &weights[usize::from(bucket) * columns..], value);
            }
        }
    }

    /// Adds every row to `sums`, times its importance and its number in `values`.
    fn gather(&self, values: &mut [f32], sums: &mut [f32]) {
        let columns = self.columns;
        values.iter_mut().zip(&self.importance).for_each(|(value, by)| *value *= by);
        let (sparse, dense) = sums.split_at_mut(BUCKETS * columns);
        let rows = self.dense().transpose();
        matmul(table_mut(dense, columns), Accum::Add, rows, table(values, columns), 1.0, Par::Seq);
        for (values, terms) in values.chunks(columns).zip(&self.rows.sparse) {
            for &(bucket, value) in *terms {
                add_scaled(&mut sparse[usize::from(bucket) * columns..], values, value);
            }
        }
    }

    fn preconditioner(&self) -> Result<Preconditioner, Error> {
        let shrinkage = self.shrinkage.iter().sum::<f32>() / self.columns as f32;
        let mut diagonal = vec![shrinkage; BUCKETS];
        for &(bucket, value) in self.rows.sparse.iter().copied().flatten() {
            diagonal[usize::from(bucket)] += value * value;
        }
        let gram = self.dense().transpose() * self.dense();
        let width = self.rows.width;
        // The second term covers the rounding in `gram`, which grows with the rows.
        let penalty = f64::from(shrinkage) + 1e-5 * self.rows.sparse.len() as f64;
        let entry = |i, j| f64::from(gram[(i, j)]) + if i == j { penalty } else { 0.0 };
        let factor = Mat::from_fn(width, width, entry).llt(Side::Lower);
        let inverse = factor.map_err(|_| Error::Unstable)?.inverse();
        let dense = Mat::from_fn(width, width, |i, j| inverse[(i, j)] as f32);
        Ok(Preconditioner { diagonal, dense })
    }
}

/// The inverse of the dense features' block of the normal equations, and the rest's diagonal.
struct Preconditioner {
    diagonal: Vec<f32>,
    dense: Mat<f32>,
}

impl Preconditioner {
    fn apply(&self, from: &[f32], to: &mut [f32], columns: usize) {
        let (sparse, dense) = to.split_at_mut(BUCKETS * columns);
        let rows = sparse.chunks_mut(columns).zip(from.chunks(columns));
        for ((to, from), diagonal) in rows.zip(&self.diagonal) {
            let inverse = diagonal.recip();
            to.iter_mut().zip(from).for_each(|(to, from)| *to = from * inverse);
        }
        let from = table(&from[BUCKETS * columns..], columns);
        matmul(table_mut(dense, columns), Accum::Replace, &self.dense, from, 1.0, Par::Seq);
    }
}

/// Adds `scale` times `from` to `to`, as far as the shorter one goes.
pub(crate) fn add_scaled(to: &mut [f32], from: &[f32], scale: f32) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += scale * from);
}

/// Summed in lanes, which the compiler may not do on its own for floats.
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        lanes = std::array::from_fn(|lane| lanes[lane] + left[lane] * right[lane]);
    }
    lanes.into_iter().chain(left_rest.iter().zip(right_rest).map(|(a, b)| a * b)).sum()
}

/// The dot product of each column.
fn dots(left: &[f32], right: &[f32], columns: usize) -> Vec<f32> {
    let mut sums = vec![0.0; columns];
    for (left, right) in left.chunks(columns).zip(right.chunks(columns)) {
        sums.iter_mut().zip(left.iter().zip(right)).for_each(|(sum, (a, b))| *sum += a * b);
    }
    sums
}

fn update(table: &mut [f32], by: &[f32], factors: &[f32], rule: impl Fn(f32, f32, f32) -> f32) {
    for (row, by) in table.chunks_mut(factors.len()).zip(by.chunks(factors.len())) {
        for ((value, &by), &factor) in row.iter_mut().zip(by).zip(factors) {
            *value = rule(*value, by, factor);
        }
    }
}

fn table(values: &[f32], columns: usize) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(values, values.len() / columns, columns)
}

fn table_mut(values: &mut [f32], columns: usize) -> MatMut<'_, f32> {
    let rows = values.len() / columns;
    MatMut::from_column_major_slice_mut(values, columns, rows).transpose_mut()
}
