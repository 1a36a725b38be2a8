//! The surface over a whole grid.

use super::Ocean;
use super::queries::CHUNK;
use super::tile::Tile;
use crate::math::simd;

/// What a knot of the FFT's lattice and a look-up in it cost, in components of a direct sum.
const KNOT_COST: usize = 24;
const LOOKUP_COST: usize = 128;

impl Ocean {
    /// The z of the surface at `counts` nodes in x and y, `spacing` metres apart, from `origin`.
    /// Node (i, j) is written to `out[i + j * counts[0]]`.
    ///
    /// This is the surface that bodies feel. A [tiled](super::Waves::with_tile) sea is evaluated by
    /// FFT, for a grid of any position and spacing, unless summing it directly is quicker.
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
        let tile = self.tile_for(time, out.len());
        self.in_chunks(out, |start, out| {
            let mut nodes = [[0.0; 2]; CHUNK];
            let nodes = &mut nodes[..out.len()];
            let (mut i, mut j) = (start % counts[0], start / counts[0]);
            for node in nodes.iter_mut() {
                *node = [
                    origin[0] + i as f64 * spacing[0],
                    origin[1] + j as f64 * spacing[1],
                ];
                (i, j) = if i + 1 < counts[0] {
                    (i + 1, j)
                } else {
                    (0, j + 1)
                };
            }
            match &tile {
                Some(tile) => self.look_up(tile, time, nodes, out),
                None => self.heights_on(simd::level(), time, nodes, out),
            }
        });
    }

    /// The sea's tile at this time, if it has one that is worth making for so many nodes.
    pub(super) fn tile_for(&self, time: f64, nodes: usize) -> Option<Tile> {
        let sea = self.sea.as_ref()?;
        let size = sea.tile?;
        let side = Tile::side(sea, size)?;
        // With no sway to invert, the direct sum gains three times as much as the look-up does.
        let direct_cost = sea.components.len() / if sea.field.choppiness > 0.0 { 1 } else { 3 };
        let saving = nodes.saturating_mul(direct_cost.saturating_sub(LOOKUP_COST));
        (saving > KNOT_COST * side * side)
            .then(|| Tile::new(sea, size, side, self.water.depth(), time))
    }

    fn look_up(&self, tile: &Tile, time: f64, nodes: &[[f64; 2]], out: &mut [f64]) {
        for (&node, out) in nodes.iter().zip(out) {
            let [x, y, _] = self.drifting(time, [node[0], node[1], 0.0]);
            *out = match tile.elevation([x, y]) {
                Some(elevation) => self.water.level() + f64::from(elevation),
                None => self.height(time, node),
            };
        }
    }
}
