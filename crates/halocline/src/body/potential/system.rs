//! A dense linear system, real or complex, with one right-hand side for each of the six rigid modes.
//!
//! A hull's table takes hundreds of these solves, some in mid-run, so the elimination is in `f32`
//! and vectorised.

use fearless_simd::{Simd, dispatch, f32x16, prelude::*};
use rustfft::num_complex::Complex32;

use crate::body::lanes::{LANES, Row, load};
use crate::math::simd;

/// Pivots are eliminated this many at a time, so that each pass over the matrix does more work.
const BLOCK: usize = 8;

/// The augmented matrix, by rows. A row has one part if it is real, and two if it is complex.
#[derive(Clone)]
pub(super) struct System<const PARTS: usize> {
    size: usize,
    /// Of one part of one row, in vectors.
    stride: usize,
    entries: Vec<Row>,
}

impl<const PARTS: usize> System<PARTS> {
    pub fn zeros(size: usize) -> Self {
        let stride = (size + BLOCK).div_ceil(LANES);
        Self {
            size,
            stride,
            entries: vec![[0.0; LANES]; size * PARTS * stride],
        }
    }

    /// One part of a row's coefficients and right-hand sides.
    pub fn row(&self, row: usize, part: usize) -> (&[f32], &[f32]) {
        self.entries[(row * PARTS + part) * self.stride..].as_flattened()[..self.size + 6]
            .split_at(self.size)
    }

    pub fn row_mut(&mut self, row: usize, part: usize) -> (&mut [f32], &mut [f32]) {
        let size = self.size;
        self.entries[(row * PARTS + part) * self.stride..].as_flattened_mut()[..size + 6]
            .split_at_mut(size)
    }

    #[inline(always)]
    fn entry(&self, row: usize, column: usize) -> Complex32 {
        let part = |part: usize| {
            self.entries[(row * PARTS + part) * self.stride + column / LANES][column % LANES]
        };
        Complex32::new(part(0), if PARTS == 2 { part(1) } else { 0.0 })
    }

    /// The six solutions at each unknown.
    pub fn solve(mut self) -> Vec<[Complex32; 6]> {
        dispatch!(simd::level(), simd => {
            self.eliminate(simd);
            self.substitute()
        })
    }

    #[inline(always)]
    fn substitute(&self) -> Vec<[Complex32; 6]> {
        let mut solution = vec![[Complex32::ZERO; 6]; self.size];
        for row in (0..self.size).rev() {
            let mut rest: [_; 6] = std::array::from_fn(|mode| self.entry(row, self.size + mode));
            for (column, known) in solution.iter().enumerate().skip(row + 1) {
                let coefficient = self.entry(row, column);
                rest.iter_mut()
                    .zip(known)
                    .for_each(|(rest, known)| *rest -= coefficient * known);
            }
            solution[row] = rest.map(|value| value / self.entry(row, row));
        }
        solution
    }

    /// Gaussian elimination with partial pivoting.
    #[inline(always)]
    fn eliminate<S: Simd>(&mut self, simd: S) {
        // The block's own columns, each row's entries turning into its multipliers.
        let mut strip = vec![[Complex32::ZERO; BLOCK]; self.size];
        for first in (0..self.size).step_by(BLOCK) {
            let width = BLOCK.min(self.size - first);
            for (row, entries) in strip.iter_mut().enumerate().skip(first) {
                *entries = std::array::from_fn(|column| self.entry(row, first + column));
            }
            for column in 0..width {
                self.pivot(&mut strip, first + column, column);
            }
            for (row, multipliers) in strip.iter().enumerate().skip(first + 1) {
                // With the whole block's length known, its loop unrolls.
                match row - first {
                    BLOCK.. => self.subtract(simd, row, first, multipliers),
                    known => self.subtract(simd, row, first, &multipliers[..known]),
                }
            }
        }
    }

    /// Takes these multiples of the rows from `first` on from `row`.
    #[inline(always)]
    fn subtract<S: Simd>(&mut self, simd: S, row: usize, first: usize, multipliers: &[Complex32]) {
        let stride = self.stride;
        let (above, below) = self.entries.split_at_mut(row * PARTS * stride);
        let (sources, target) = (
            &above[first * PARTS * stride..],
            &mut below[..PARTS * stride],
        );
        for chunk in first / LANES..stride {
            let mut sums = [f32x16::splat(simd, 0.0); 4];
            for (index, multiplier) in multipliers.iter().enumerate() {
                for part in 0..PARTS {
                    let source = load(simd, &sources[(index * PARTS + part) * stride + chunk]);
                    sums[2 * part] = source.mul_add(multiplier.re, sums[2 * part]);
                    if PARTS == 2 {
                        sums[2 * part + 1] = source.mul_add(multiplier.im, sums[2 * part + 1]);
                    }
                }
            }
            for (part, product) in [sums[0] - sums[3], sums[1] + sums[2]]
                .into_iter()
                .enumerate()
                .take(PARTS)
            {
                let entries = &mut target[part * stride + chunk];
                *entries = (load(simd, entries) - product).to_array();
            }
        }
        // What should now be zero would otherwise overflow, or sink into slow subnormal numbers.
        for part in target.chunks_exact_mut(stride) {
            part.as_flattened_mut()[first..first + multipliers.len()].fill(0.0);
        }
    }

    /// Brings the largest entry of the strip's `column` to `row`, and eliminates it below there.
    #[inline(always)]
    fn pivot(&mut self, strip: &mut [[Complex32; BLOCK]], row: usize, column: usize) {
        let sizes = strip
            .iter()
            .enumerate()
            .skip(row)
            .map(|(row, entries)| (row, entries[column].l1_norm()));
        let (best, _) = sizes.fold(
            (row, 0.0),
            |best, other| if other.1 > best.1 { other } else { best },
        );
        if best != row {
            strip.swap(row, best);
            let length = PARTS * self.stride;
            let (above, below) = self.entries.split_at_mut(best * length);
            above[row * length..][..length].swap_with_slice(&mut below[..length]);
        }
        let (mut later, inverse) = (strip[row], strip[row][column].inv());
        later[..=column].fill(Complex32::ZERO);
        for entries in &mut strip[row + 1..] {
            let multiplier = entries[column] * inverse;
            entries
                .iter_mut()
                .zip(later)
                .for_each(|(entry, pivot)| *entry -= multiplier * pivot);
            entries[column] = multiplier;
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn agrees_with_a_library_solver<const PARTS: usize>() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for size in [1, 3, 8, 10, 37] {
            let mut system = System::<PARTS>::zeros(size);
            for (row, part) in (0..size).flat_map(|row| (0..PARTS).map(move |part| (row, part))) {
                let (coefficients, sides) = system.row_mut(row, part);
                coefficients
                    .iter_mut()
                    .chain(sides)
                    .for_each(|entry| *entry = random.random_range(-1.0..1.0));
            }
            let whole = DMatrix::from_fn(size, size + 6, |row, column| system.entry(row, column));
            let exact = whole
                .columns(0, size)
                .lu()
                .solve(&whole.columns(size, 6))
                .unwrap();
            let solution = system.solve();
            let ours = DMatrix::from_fn(size, 6, |row, mode| solution[row][mode]);
            assert!((ours - &exact).norm() < 1e-3 * exact.norm(), "size {size}");
        }
    }

    #[test]
    fn real_and_complex_systems_are_solved() {
        agrees_with_a_library_solver::<1>();
        agrees_with_a_library_solver::<2>();
    }
}
