//! The surface over a whole grid.

use super::Ocean;
use super::queries::CHUNK;
use crate::math::simd;

impl Ocean {
    /// The z of the surface at `counts` nodes in x and y, `spacing` metres apart, from `origin`.
    /// Node (i, j) is written to `out[i + j * counts[0]]`.
    ///
    /// # Panics
    /// If `out` does not hold exactly one height for each node.
    pub fn height_grid(
        &self,
        time: f64,
        origin: [f64; 2],
        spacing: [f64; 2],
        counts: [usize; 2],
        out: &mut [f64],
    ) {
        assert_eq!(
            counts[0].checked_mul(counts[1]),
            Some(out.len()),
            "one height is written for each node"
        );
        let node = |index: usize| {
            let (i, j) = (index % counts[0], index / counts[0]);
            [
                origin[0] + i as f64 * spacing[0],
                origin[1] + j as f64 * spacing[1],
            ]
        };
        self.in_chunks(out, |start, out| {
            let nodes: [[f64; 2]; CHUNK] = std::array::from_fn(|index| node(start + index));
            self.heights_on(simd::level(), time, &nodes[..out.len()], out);
        });
    }
}
