//! A dense linear system with one right-hand side for each of the six rigid modes.
//!
//! A hull's table takes hundreds of these solves, some in mid-run, so the elimination is in `f32`
//! and vectorised, which is several times faster than a general library's.

use fearless_simd::{Simd, dispatch, prelude::*};

use crate::math::simd;

/// Pivots are eliminated this many at a time, so that each pass over the matrix does more work.
const BLOCK: usize = 4;
const PADDING: usize = 16;

/// The augmented matrix, by rows.
#[derive(Clone)]
pub(super) struct System {
    size: usize,
    stride: usize,
    entries: Vec<f32>,
}

impl System {
    pub fn zeros(size: usize) -> Self {
        let stride = (size + 6).next_multiple_of(PADDING);
        Self {
            size,
            stride,
            entries: vec![0.0; size * stride],
        }
    }

    /// A row's coefficients and its right-hand sides.
    pub fn row(&self, row: usize) -> (&[f32], &[f32]) {
        self.entries[row * self.stride..][..self.size + 6].split_at(self.size)
    }

    pub fn row_mut(&mut self, row: usize) -> (&mut [f32], &mut [f32]) {
        self.entries[row * self.stride..][..self.size + 6].split_at_mut(self.size)
    }

    /// The six solutions at each unknown.
    pub fn solve(mut self) -> Vec<[f32; 6]> {
        dispatch!(simd::level(), simd => self.eliminate(simd));
        let mut solution = vec![[0.0; 6]; self.size];
        for i in (0..self.size).rev() {
            let (coefficients, sides) = self.row(i);
            let mut rest: [f32; 6] = std::array::from_fn(|mode| sides[mode]);
            for (coefficient, known) in coefficients.iter().zip(&solution).skip(i + 1) {
                rest = std::array::from_fn(|mode| rest[mode] - coefficient * known[mode]);
            }
            solution[i] = rest.map(|value| value / coefficients[i]);
        }
        solution
    }

    /// Gaussian elimination with partial pivoting. Entries left of the diagonal end as rubbish.
    #[inline(always)]
    fn eliminate<S: Simd>(&mut self, simd: S) {
        let stride = self.stride;
        // The block's own columns, each row's entries turning into its multipliers.
        let mut strip = vec![[0.0_f32; BLOCK]; self.size];
        for first in (0..self.size).step_by(BLOCK) {
            let width = BLOCK.min(self.size - first);
            for (row, entries) in strip.iter_mut().enumerate().skip(first) {
                entries.copy_from_slice(&self.entries[row * stride + first..][..BLOCK]);
            }
            for column in 0..width {
                self.pivot(&mut strip, first + column, column);
            }
            let start = first / PADDING * PADDING;
            for row in first + 1..self.size {
                let (above, below) = self.entries.split_at_mut(row * stride);
                let known = width.min(row - first);
                let sources: [_; BLOCK] = std::array::from_fn(|k| {
                    &above[(first + k.min(known - 1)) * stride..][start..stride]
                });
                let factors: [_; BLOCK] =
                    std::array::from_fn(|k| if k < known { -strip[row][k] } else { 0.0 });
                for (chunk, target) in below[start..stride]
                    .chunks_exact_mut(S::f32s::LEN)
                    .enumerate()
                {
                    let mut sum = S::f32s::from_slice(simd, target);
                    for k in 0..BLOCK {
                        let source = &sources[k][chunk * S::f32s::LEN..][..S::f32s::LEN];
                        sum = S::f32s::from_slice(simd, source).mul_add(factors[k], sum);
                    }
                    sum.store_slice(target);
                }
                // Left to itself, the rubbish would overflow or sink into slow subnormal numbers.
                below[start..first + known].fill(0.0);
            }
        }
    }

    /// Brings the largest entry of the strip's `column` to `row`, and eliminates it below there.
    #[inline(always)]
    fn pivot(&mut self, strip: &mut [[f32; BLOCK]], row: usize, column: usize) {
        let size = |row: usize| strip[row][column].abs();
        let best = (row..self.size).fold(row, |best, other| {
            if size(other) > size(best) {
                other
            } else {
                best
            }
        });
        if best != row {
            strip.swap(row, best);
            let (above, below) = self.entries.split_at_mut(best * self.stride);
            above[row * self.stride..][..self.stride].swap_with_slice(&mut below[..self.stride]);
        }
        let pivot = strip[row];
        for entries in &mut strip[row + 1..] {
            entries[column] /= pivot[column];
            for later in column + 1..BLOCK {
                entries[later] -= entries[column] * pivot[later];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn agrees_with_a_library_solver() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for size in [1, 3, 4, 10, 37] {
            let whole =
                DMatrix::<f64>::from_fn(size, size + 6, |_, _| random.random_range(-1.0..1.0));
            let mut system = System::zeros(size);
            for i in 0..size {
                let (coefficients, sides) = system.row_mut(i);
                for (j, entry) in coefficients.iter_mut().chain(sides).enumerate() {
                    *entry = whole[(i, j)] as f32;
                }
            }
            let exact = whole
                .columns(0, size)
                .lu()
                .solve(&whole.columns(size, 6))
                .unwrap();
            let solution = system.solve();
            let ours = DMatrix::from_fn(size, 6, |i, mode| f64::from(solution[i][mode]));
            assert!((ours - &exact).amax() < 1e-3 * exact.amax(), "size {size}");
        }
    }
}
