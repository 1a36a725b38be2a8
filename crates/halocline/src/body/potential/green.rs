//! The wave part of the deep-water Green function (Wehausen and Laitone 1960, §13).
//!
//! With K = ω²/g, X = K·(horizontal distance) and Y = K·(sum of the two depths), a pulsating
//! source has the potential 1/r + 1/r′ + 2K·W(X, Y), where r′ is the distance to its image and
//!
//! ```text
//! W = π·e^(−Y)·(i·J₀(X) − Y₀(X)) − ∫₀^∞ e^(−u) / √(X² + (u − Y)²) du.
//! ```

use std::f64::consts::PI;
use std::sync::LazyLock;

/// The table reaches this X and this Y; beyond, waves are too short to matter.
const REACH: f64 = 36.0;
const COLUMNS: usize = 256;
const ROWS: usize = 128;

/// The real and imaginary parts of W, then those of ∂W/∂X.
type Entry = glam::Vec4;

/// Nodes are evenly spaced in √X and √Y, to follow the logarithm at the origin.
pub(super) struct WaveTable(Vec<Entry>);

fn node(index: usize, count: usize) -> f64 {
    REACH * (index as f64 / (count - 1) as f64).powi(2)
}

fn column(index: usize) -> Vec<Entry> {
    let x = node(index, COLUMNS).max(0.25 * node(1, COLUMNS));
    let (j0, j1, y0, y1) = (libm::j0(x), libm::j1(x), libm::y0(x), libm::y1(x));
    // With t = Y − u, the integral runs from −∞ to Y, so each row adds to the last.
    let (mut reached, mut integrals) = (-30.0, [0.0; 2]);
    let entry = |row| {
        let y = node(row, ROWS);
        let stretch = integrate(x, reached, y);
        integrals = [0, 1].map(|i| integrals[i] * (reached - y).exp() + stretch[i]);
        reached = y;
        let wave = PI * (-y).exp();
        [
            -wave * y0 - integrals[0],
            wave * j0,
            wave * y1 + integrals[1],
            -wave * j1,
        ]
        .map(|v| v as f32)
        .into()
    };
    (0..ROWS).map(entry).collect()
}

/// ∫ e^(t − to) / √(x² + t²) dt and minus its derivative in x, made smooth by t = x·sinh s.
fn integrate(x: f64, from: f64, to: f64) -> [f64; 2] {
    const GAUSS: [(f64, f64); 3] = [
        (0.112_701_665_379_258, 5.0 / 18.0),
        (0.5, 8.0 / 18.0),
        (0.887_298_334_620_742, 5.0 / 18.0),
    ];
    let (start, end) = ((from / x).asinh(), (to / x).asinh());
    let pieces = (5.0 * (end - start)).max(to - from).ceil().max(1.0);
    let width = (end - start) / pieces;
    let mut sums = [0.0; 2];
    for piece in 0..pieces as usize {
        for (at, weight) in GAUSS {
            let sinh = (start + width * (piece as f64 + at)).sinh();
            let term = weight * width * (x * sinh - to).exp();
            sums = [sums[0] + term, sums[1] + term / (x * (1.0 + sinh * sinh))];
        }
    }
    sums
}

impl WaveTable {
    pub fn shared() -> &'static Self {
        static TABLE: LazyLock<WaveTable> =
            LazyLock::new(|| WaveTable((0..COLUMNS).flat_map(column).collect()));
        &TABLE
    }

    /// W and ∂W/∂X, given √X and √Y.
    #[inline(always)]
    pub fn term(&self, root_x: f32, root_y: f32) -> Entry {
        let per_root = REACH.sqrt().recip() as f32;
        let (u, v) = (
            root_x * per_root * (COLUMNS - 1) as f32,
            root_y * per_root * (ROWS - 1) as f32,
        );
        let (i, j) = (u as u32, v as u32);
        if i as usize >= COLUMNS - 1 || j as usize >= ROWS - 1 {
            let (x, y) = (root_x * root_x, root_y * root_y);
            let inverse = x.hypot(y).recip();
            return Entry::new(-inverse, 0.0, x * inverse.powi(3), 0.0);
        }
        let corners = &self.0[i as usize * ROWS + j as usize..][..ROWS + 2];
        let (s, t) = (u - i as f32, v - j as f32);
        corners[0]
            .lerp(corners[1], t)
            .lerp(corners[ROWS].lerp(corners[ROWS + 1], t), s)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The defining principal value, ⨍ e^(−tY)·J₀(tX) / (t − 1) dt, by pairing points about the pole.
    fn principal_value(x: f64, y: f64) -> f64 {
        let step = 1e-3;
        let at = |i: i32| (f64::from(i) + 0.5) * step;
        (0..80_000)
            .map(at)
            .map(|t| (-t * y).exp() * libm::j0(t * x) / (t - 1.0) * step)
            .sum()
    }

    #[test]
    fn the_table_matches_the_defining_integral() {
        for (x, y) in [
            (0.05_f64, 0.3_f64),
            (1.0, 0.5),
            (4.0, 0.2),
            (12.0, 2.0),
            (0.3, 6.0),
        ] {
            let [value, _, slope, _] = WaveTable::shared()
                .term(x.sqrt() as f32, y.sqrt() as f32)
                .to_array()
                .map(f64::from);
            let exact_slope = (principal_value(x + 1e-3, y) - principal_value(x - 1e-3, y)) / 2e-3;
            assert!(
                (value - principal_value(x, y)).abs() < 4e-3,
                "W({x}, {y}) = {value}"
            );
            assert!(
                (slope - exact_slope).abs() < 4e-3 + 0.02 * exact_slope.abs(),
                "W'({x}, {y}) = {slope}, not {exact_slope}"
            );
        }
    }
}
