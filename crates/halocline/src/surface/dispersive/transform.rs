//! The Fourier transform of a real field, of which only some rows may matter.
//!
//! A field has x varying fastest. Its spectrum has one line for each wavenumber along x from zero
//! up to, but without, the grid's shortest wave. Rows go through the FFT in fixed pairs, as the
//! real and imaginary parts of one, so a row's round-off does not depend on which others are wanted.

use std::sync::Arc;

use rayon::prelude::*;
use rustfft::algorithm::Radix4;
use rustfft::algorithm::butterflies::{Butterfly12, Butterfly16, Butterfly24, Butterfly32};
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftDirection, Length};

const BASES: [usize; 4] = [12, 16, 24, 32];
/// Below this many modes, waking the thread pool costs more than it saves.
const PARALLEL_MODES: usize = 30_000;
const LINES_PER_TASK: usize = 16;

/// The base, and the power of four, of the shortest transform with at least `count` points.
fn factors(count: usize) -> (usize, u32) {
    let lengths = (0..usize::BITS / 2 - 3).flat_map(|power| BASES.map(|base| (base, power)));
    let mut suitable = lengths.filter(|&(base, power)| base << (2 * power) >= count);
    suitable.next().unwrap_or((32, usize::BITS / 2 - 4))
}

/// The shortest transform with at least `count` points, which is under half as long again.
pub(super) fn suitable_length(count: usize) -> usize {
    let (base, power) = factors(count);
    base << (2 * power)
}

/// The planner would compile every algorithm for every instruction set.
fn plan(len: usize, direction: FftDirection) -> Arc<Radix4<f32>> {
    let (base, power) = factors(len);
    let base: Arc<dyn Fft<f32>> = match base {
        12 => Arc::new(Butterfly12::new(direction)),
        16 => Arc::new(Butterfly16::new(direction)),
        24 => Arc::new(Butterfly24::new(direction)),
        _ => Arc::new(Butterfly32::new(direction)),
    };
    Arc::new(Radix4::new_with_base(power, base))
}

#[derive(Clone)]
pub(super) struct Transform {
    /// Out of `forward` and into `inverse`, as amplitudes.
    pub spectrum: Vec<Complex32>,
    size: [usize; 2],
    forwards: [Arc<Radix4<f32>>; 2],
    inverses: [Arc<Radix4<f32>>; 2],
    row: Vec<Complex32>,
    scratch: Vec<Complex32>,
    is_parallel: bool,
}

impl Transform {
    pub fn new(size: [usize; 2]) -> Self {
        let [width, height] = size;
        let tasks = (width / 2).div_ceil(LINES_PER_TASK);
        Self {
            spectrum: vec![Complex32::ZERO; width / 2 * height],
            size,
            forwards: size.map(|len| plan(len, FftDirection::Forward)),
            inverses: size.map(|len| plan(len, FftDirection::Inverse)),
            row: vec![Complex32::ZERO; width],
            scratch: vec![Complex32::ZERO; width.max(tasks * height)],
            is_parallel: width / 2 * height >= PARALLEL_MODES,
        }
    }

    /// The same, kept off the thread pool.
    pub fn serial(self) -> Self {
        Self {
            is_parallel: false,
            ..self
        }
    }

    /// Transforms `field`, taking as zero each pair of rows that `wanted` leaves out.
    pub fn forward(&mut self, field: &[f32], wanted: impl Fn(usize) -> bool) {
        let [width, height] = self.size;
        let scale = 0.5 / (width * height) as f32;
        self.spectrum.fill(Complex32::ZERO);
        let pairs = field.chunks_exact(2 * width).enumerate();
        for (pair, rows) in pairs.filter(|&(pair, _)| wanted(pair)) {
            let (even, odd) = rows.split_at(width);
            for (value, (&even, &odd)) in self.row.iter_mut().zip(even.iter().zip(odd)) {
                *value = Complex32::new(even, odd) * scale;
            }
            self.forwards[0].process_with_scratch(&mut self.row, &mut self.scratch);
            for (mode, line) in self.spectrum.chunks_exact_mut(height).enumerate() {
                let opposite = self.row[if mode == 0 { 0 } else { width - mode }].conj();
                let (sum, difference) = (self.row[mode] + opposite, self.row[mode] - opposite);
                line[2 * pair] = sum;
                line[2 * pair + 1] = Complex32::new(difference.im, -difference.re);
            }
        }
        self.along_lines(FftDirection::Forward);
        // The shortest wave has no direction, so it cannot travel.
        for line in self.spectrum.chunks_exact_mut(height) {
            line[height / 2] = Complex32::ZERO;
        }
    }

    /// Fills in the `wanted` pairs of rows of `field`, and spoils the spectrum.
    pub fn inverse(&mut self, field: &mut [f32], wanted: impl Fn(usize) -> bool) {
        let [width, height] = self.size;
        self.along_lines(FftDirection::Inverse);
        let pairs = field.chunks_exact_mut(2 * width).enumerate();
        for (pair, rows) in pairs.filter(|&(pair, _)| wanted(pair)) {
            self.row[width / 2] = Complex32::ZERO;
            for (mode, line) in self.spectrum.chunks_exact(height).enumerate() {
                let (even, odd) = (line[2 * pair], line[2 * pair + 1]);
                if mode == 0 {
                    self.row[0] = Complex32::new(even.re, odd.re);
                } else {
                    self.row[mode] = Complex32::new(even.re - odd.im, even.im + odd.re);
                    self.row[width - mode] = Complex32::new(even.re + odd.im, odd.re - even.im);
                }
            }
            self.inverses[0].process_with_scratch(&mut self.row, &mut self.scratch);
            let (even, odd) = rows.split_at_mut(width);
            for (value, (even, odd)) in self.row.iter().zip(even.iter_mut().zip(odd)) {
                (*even, *odd) = (value.re, value.im);
            }
        }
    }

    fn along_lines(&mut self, direction: FftDirection) {
        let fft = match direction {
            FftDirection::Forward => &self.forwards[1],
            FftDirection::Inverse => &self.inverses[1],
        };
        if !self.is_parallel || rayon::current_num_threads() == 1 {
            return fft.process_with_scratch(&mut self.spectrum, &mut self.scratch);
        }
        (self.spectrum.par_chunks_mut(LINES_PER_TASK * fft.len()))
            .zip(self.scratch.par_chunks_mut(fft.len()))
            .for_each(|(lines, scratch)| fft.process_with_scratch(lines, scratch));
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;

    #[test]
    fn a_wave_is_one_mode_and_comes_back() {
        for size @ [width, height] in [[12, 32], [48, 24], [64, 96]] {
            let phase = |cell: usize| {
                let (x, y) = ((cell % width) as f32, (cell / width) as f32);
                TAU * (3.0 * x / width as f32 - 2.0 * y / height as f32) + 0.4
            };
            let field: Vec<_> = (0..width * height).map(|cell| phase(cell).cos()).collect();
            let mut transform = Transform::new(size);
            transform.forward(&field, |_| true);
            for (mode, value) in transform.spectrum.iter().enumerate() {
                let amplitude = if mode == 4 * height - 2 { 0.5 } else { 0.0 };
                assert!((value - Complex32::from_polar(amplitude, 0.4)).norm() < 1e-5);
            }
            let mut back = vec![0.0; field.len()];
            transform.inverse(&mut back, |_| true);
            assert!(back.iter().zip(&field).all(|(a, b)| (a - b).abs() < 1e-5));
        }
    }
}
