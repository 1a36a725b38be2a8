//! One tile of a periodic sea at one time, by FFT.
//!
//! The FFT gives the displacement on a lattice of labels, but a choppy surface is wanted between
//! them. So each mode is first divided by the transform of the cubic B-spline, sinc⁴(πm / n), and
//! the FFT then gives the coefficients of a spline that has exactly the sea's modes. Its only error
//! is their aliases, smaller by (m / (n − m))⁴, and the lattice is made fine enough for those.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use glam::{Vec2, Vec3A, Vec4};
use rustfft::algorithm::Radix4;
use rustfft::num_complex::{Complex32, Complex64};
use rustfft::{Fft, FftDirection};

use super::Sea;

/// The root-mean-square error that is allowed, as a share of the significant height.
const ERROR: f64 = 2e-5;
/// The lattice then takes 64 MiB.
const LARGEST_SIDE: usize = 2048;
const MOST_PASSES: usize = 8;

/// The displacement of the surface's particles, as a periodic spline.
pub(super) struct Tile {
    /// Sway in x and y, in cells, and elevation in metres. y varies fastest.
    knots: Vec<Vec3A>,
    side: usize,
    cells_per_metre: f64,
    /// The length of Newton's last step, in cells.
    tolerance: f32,
    rise: f32,
}

impl Tile {
    /// The number of knots along a side that a sea tiled over `size` needs, unless that is too many.
    pub fn side(sea: &Sea, size: f64) -> Option<usize> {
        let modes: Vec<_> = sea
            .components
            .iter()
            .map(|wave| (wave.variance(), wave.mode(size)))
            .collect();
        let is_fine_enough = |&side: &usize| {
            let alias = |index: i64| {
                let index = index.unsigned_abs() as f64;
                if 2.0 * index < side as f64 {
                    (index / (side as f64 - index)).powi(8)
                } else {
                    f64::INFINITY
                }
            };
            let error: f64 = modes
                .iter()
                .map(|&(variance, [x, y])| variance * (alias(x) + alias(y)))
                .sum();
            error.sqrt() <= ERROR * sea.state.significant_height
        };
        (4..=LARGEST_SIDE.ilog2())
            .map(|power| 1 << power)
            .find(is_fine_enough)
    }

    /// The tile of a sea in water of this depth, in the axes that drift with the current.
    pub fn new(sea: &Sea, size: f64, side: usize, depth: f64, time: f64) -> Self {
        let cells_per_metre = side as f64 / size;
        let wrap = |index: i64| index.rem_euclid(side as i64) as usize;
        let spline_gain = |index: i64| {
            let angle = PI * index as f64 / side as f64;
            if index == 0 {
                1.0
            } else {
                (angle.sin() / angle).powi(4)
            }
        };

        // Few rows hold any mode. Each has a line for the sway, as x + iy, and one for the elevation.
        let mut rows: BTreeMap<usize, Vec<Complex32>> = BTreeMap::new();
        let mut add = |[x, y]: [i64; 2], line: usize, value: Complex64| {
            let row = rows
                .entry(wrap(y))
                .or_insert_with(|| vec![Complex32::ZERO; 2 * side]);
            row[line * side + wrap(x)] += Complex32::new(value.re as f32, value.im as f32);
        };
        for wave in &sea.components {
            let [x, y] = wave.mode(size);
            let phase = wave.phase - TAU * (wave.frequency * time).fract();
            let lift =
                Complex64::from_polar(wave.amplitude / (spline_gain(x) * spline_gain(y)), phase);
            let gain = f64::from(sea.field.choppiness) * cells_per_metre
                / (wave.wavenumber * depth).tanh();
            // −sin θ = (i / 2) (exp(iθ) − exp(−iθ)).
            let sway = Complex64::from_polar(0.5 * gain, wave.direction) * Complex64::I;
            add([x, y], 0, sway * lift);
            add([-x, -y], 0, -sway * lift.conj());
            add([x, y], 1, lift);
        }

        // The planner would compile every algorithm for every instruction set, to save little here.
        let fft = Radix4::new(side, FftDirection::Inverse);
        let mut scratch = vec![Complex32::ZERO; fft.get_inplace_scratch_len()];
        for row in rows.values_mut() {
            fft.process_with_scratch(row, &mut scratch);
        }
        let mut knots = Vec::with_capacity(side * side);
        let mut column = vec![Complex32::ZERO; 2 * side];
        for x in 0..side {
            column.fill(Complex32::ZERO);
            for (&y, row) in &rows {
                (column[y], column[side + y]) = (row[x], row[side + x]);
            }
            fft.process_with_scratch(&mut column, &mut scratch);
            let (sway, lift) = column.split_at(side);
            knots.extend(
                sway.iter()
                    .zip(lift)
                    .map(|(sway, lift)| Vec3A::new(sway.re, sway.im, lift.re)),
            );
        }
        let tolerance = super::queries::HEIGHT_TOLERANCE * sea.field.scale * cells_per_metre as f32;
        Self {
            knots,
            side,
            cells_per_metre,
            tolerance,
            rise: sea.field.rise,
        }
    }

    /// The elevation at a place, by Newton's method; `None` where a crest is too sharp for that.
    pub fn elevation(&self, at: [f64; 2]) -> Option<f32> {
        let place = at.map(|part| part * self.cells_per_metre);
        let cell = place.map(|part| part as i64);
        let within = Vec2::new(
            (place[0] - cell[0] as f64) as f32,
            (place[1] - cell[1] as f64) as f32,
        );
        let mut shift = Vec2::ZERO;
        for _ in 0..MOST_PASSES {
            let [value, along_x, along_y] = self.spline(cell, within + shift);
            let (first, second) = (along_x.truncate() + Vec2::X, along_y.truncate() + Vec2::Y);
            let miss = shift + value.truncate();
            let step =
                Vec2::new(second.perp_dot(miss), miss.perp_dot(first)) / first.perp_dot(second);
            if step.length_squared() <= self.tolerance * self.tolerance {
                return Some(value.z + along_x.z * step.x + along_y.z * step.y + self.rise);
            }
            shift += step;
        }
        None
    }

    /// The spline and its two derivatives at `offset` cells from the knot `cell`.
    #[inline(always)]
    fn spline(&self, cell: [i64; 2], offset: Vec2) -> [Vec3A; 3] {
        let (first_x, weights_x, slopes_x) = basis(cell[0], offset.x);
        let (first_y, weights_y, slopes_y) = basis(cell[1], offset.y);
        let wrap = |first: usize, step: usize| first.wrapping_add(step) & (self.side - 1);
        let [mut value, mut along_x, mut along_y] = [Vec3A::ZERO; 3];
        for i in 0..4 {
            let line = &self.knots[wrap(first_x, i) * self.side..][..self.side];
            let [mut sum, mut slope] = [Vec3A::ZERO; 2];
            for j in 0..4 {
                let knot = line[wrap(first_y, j)];
                sum += knot * weights_y[j];
                slope += knot * slopes_y[j];
            }
            value += sum * weights_x[i];
            along_x += sum * slopes_x[i];
            along_y += slope * weights_x[i];
        }
        [value, along_x, along_y]
    }
}

/// The first of the four knots that reach a place, and their B-splines' values and slopes there.
#[inline(always)]
fn basis(cell: i64, offset: f32) -> (usize, [f32; 4], [f32; 4]) {
    const CUBIC: Vec4 = Vec4::new(-1.0 / 6.0, 0.5, -0.5, 1.0 / 6.0);
    const SQUARE: Vec4 = Vec4::new(0.5, -1.0, 0.5, 0.0);
    const LINEAR: Vec4 = Vec4::new(-0.5, 0.0, 0.5, 0.0);
    const CONSTANT: Vec4 = Vec4::new(1.0 / 6.0, 2.0 / 3.0, 1.0 / 6.0, 0.0);
    // Without SSE4, `floor` is a call into the maths library.
    let whole = i64::from(offset as i32) - i64::from(offset < 0.0);
    let t = offset - whole as f32;
    let weights = ((CUBIC * t + SQUARE) * t + LINEAR) * t + CONSTANT;
    let slopes = (3.0 * CUBIC * t + 2.0 * SQUARE) * t + LINEAR;
    (
        cell.wrapping_add(whole - 1) as usize,
        weights.into(),
        slopes.into(),
    )
}
