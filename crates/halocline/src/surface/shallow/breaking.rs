//! Breaking: water that outruns a given Froude number is slowed to it, and turns to foam.
//!
//! The depth is left alone, so mass is kept and energy can only fall. This is a device for games,
//! not a law: it holds back any flow that is rightly supercritical, such as a dam break's front.

use super::state::{DRY, State, TILE_WIDTH};

/// Foam fades to 1/e in this many seconds.
const FOAM_LIFE: f64 = 3.0;
/// Fainter foam is gone.
const FAINTEST: f32 = 1e-4;

#[derive(Clone)]
pub(super) struct Breaking {
    limit: f32,
    /// The share of each cell that foam covers.
    pub foam: Vec<f32>,
    /// Two rows of foam as they were before this step: the one below and the one in hand.
    rows: [Vec<f32>; 2],
    /// The kinetic energy taken so far, over the water's density, in m⁵/s².
    pub dissipated: f64,
}

impl Breaking {
    pub fn new(limit: f64, state: &State) -> Self {
        let stride = state.layout.stride;
        Self {
            limit: limit as f32,
            foam: vec![0.0; state.layout.len()],
            rows: [vec![0.0; stride], vec![0.0; stride]],
            dissipated: 0.0,
        }
    }

    /// Carries the foam upwind with the water, lets it fade, and breaks what is too fast.
    pub fn apply(&mut self, state: &mut State, dt: f64) {
        let layout = state.layout;
        let [columns, rows] = layout.counts;
        let ratio = state.grid.cell().map(|cell| (dt / cell) as f32);
        let fading = (-dt / FOAM_LIFE).exp() as f32;
        let bound = self.limit * self.limit * state.gravity;
        let mut dissipated = 0.0;
        self.rows[1].fill(0.0);
        for j in 0..rows {
            let start = layout.index([0, j]);
            self.rows.swap(0, 1);
            self.rows[1][..columns + 2].copy_from_slice(&self.foam[start - 1..][..columns + 2]);
            let [below, here] = &self.rows;
            for first in (0..columns).step_by(TILE_WIDTH) {
                let (tile, end) = (layout.tile([first, j]), columns.min(first + TILE_WIDTH));
                if state.tiles[tile].pace == 0.0 {
                    self.foam[start + first..start + end].fill(0.0);
                    continue;
                }
                for i in first..end {
                    let index = start + i;
                    let (depth, [u, v]) = (state.flow.depth[index], state.flow.velocity(index));
                    let old = here[i + 1];
                    let from_x = if u > 0.0 { here[i] } else { here[i + 2] };
                    let from_y = if v > 0.0 {
                        below[i + 1]
                    } else {
                        self.foam[index + layout.stride]
                    };
                    let mut foam = fading
                        * (old
                            + u.abs() * ratio[0] * (from_x - old)
                            + v.abs() * ratio[1] * (from_y - old));
                    let (square, most) = (u * u + v * v, bound * depth);
                    if square > most {
                        let kept = (most / square).sqrt();
                        state.flow.set(index, depth, [u * kept, v * kept]);
                        dissipated += f64::from(0.5 * depth * (square - most));
                        foam += 1.0 - most / square;
                    }
                    let shows = depth > DRY && foam > FAINTEST;
                    self.foam[index] = if shows { foam.min(1.0) } else { 0.0 };
                }
            }
        }
        self.dissipated += dissipated * state.grid.cell_area();
    }
}
