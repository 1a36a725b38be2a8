//! Sources of volume at any point, and the water that they feel.
//!
//! Both are spread over the nearest cells by a cubic B-spline times each cell's depth, so the
//! coupling is reciprocal, banks take no part in it, and no cell gives more than it has.

use super::ShallowWater;

/// The water round a point.
#[derive(Clone, Copy)]
pub(crate) struct Neighborhood {
    /// The surface above the water's level, or the bed where there is no water.
    pub height: f64,
    pub depth: f64,
    pub discharge: [f64; 2],
}

impl ShallowWater {
    /// The sixteen cells round a point and their weights. Those beyond an edge fold back in.
    fn spline(&self, at: [f64; 2]) -> impl Iterator<Item = ([usize; 2], f64)> + Clone + use<> {
        let (place, counts) = (self.state.grid.place(at), self.state.layout.counts);
        let [x, y] = [0, 1].map(|axis| {
            let last = counts[axis] as f64 - 1.0;
            let place = place[axis].clamp(-0.5, last + 0.5);
            let (whole, t) = (place.floor(), place - place.floor());
            let middle = |t: f64| (0.5 * t - 1.0) * t * t + 2.0 / 3.0;
            let weights = [
                (1.0 - t).powi(3) / 6.0,
                middle(t),
                middle(1.0 - t),
                t.powi(3) / 6.0,
            ];
            [0, 1, 2, 3].map(|tap| {
                let cell = whole + tap as f64 - 1.0;
                (
                    cell.max(-1.0 - cell).min(2.0 * last + 1.0 - cell).min(last) as usize,
                    weights[tap],
                )
            })
        });
        (0..16).map(move |tap| ([x[tap % 4].0, y[tap / 4].0], x[tap % 4].1 * y[tap / 4].1))
    }

    pub(crate) fn neighborhood(&self, at: [f64; 2]) -> Neighborhood {
        let (state, flow) = (&self.state, &self.state.flow);
        let (mut bed, mut height, mut depth, mut discharge) = (0.0, 0.0, 0.0, [0.0; 2]);
        for (cell, weight) in self.spline(at) {
            let index = state.layout.index(cell);
            let (ground, own) = (f64::from(state.bed[index]), f64::from(flow.depth[index]));
            bed += weight * ground;
            height += weight * own * (ground + own);
            depth += weight * own;
            for (sum, field) in discharge.iter_mut().zip(&flow.discharge) {
                *sum += weight * f64::from(field[index]);
            }
        }
        let height = if depth > 0.0 { height / depth } else { bed };
        Neighborhood {
            height,
            depth,
            discharge,
        }
    }

    /// Adds `volume` m³ round a point, moving with the water there, and books it. Thin water
    /// takes or gives only as much as half of what it has.
    pub(crate) fn displace(&mut self, at: [f64; 2], volume: f64) {
        let (cells, state) = (self.spline(at), &mut self.state);
        let depth_of =
            |(cell, weight)| weight * f64::from(state.flow.depth[state.layout.index(cell)]);
        let (depth, area): (f64, _) = (cells.clone().map(depth_of).sum(), state.grid.cell_area());
        if depth == 0.0 || !volume.is_finite() {
            return;
        }
        let growth = (volume / (area * depth)).clamp(-0.5, 0.5);
        for (cell, weight) in cells {
            let index = state.layout.index(cell);
            let added = growth * weight * f64::from(state.flow.depth[index]);
            if added != 0.0 {
                state.put(
                    cell,
                    state.exact_depth(index) + added,
                    state.flow.velocity(index),
                );
                self.volume_in += added * area;
            }
        }
    }
}
