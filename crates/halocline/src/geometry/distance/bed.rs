//! A bed made of the top of a solid.

use rayon::prelude::*;

use super::DistanceField;
use crate::error::{Error, Result};
use crate::{Raster, SurfaceGrid};

/// Sheets thinner than this share of a cell may be missed.
const RESOLUTION: f64 = 0.125;

impl DistanceField {
    /// The top of the solid over each of a grid's cells, standing on a level floor at z = `floor`
    /// metres, which may be −∞. A column with no top is solid land.
    ///
    /// Fails if a column has neither solid nor floor under it.
    pub fn bed(&self, grid: &SurfaceGrid, floor: f64) -> Result<Raster> {
        let (columns, cell) = (grid.counts()[0], grid.cell());
        let center = |index: usize| grid.center([index % columns, index / columns]);
        let height = |index| match self.top(center(index), RESOLUTION * cell[0].min(cell[1])) {
            f64::INFINITY => f32::NAN,
            top => top.max(floor) as f32,
        };
        let heights: Vec<f32> = (0..grid.size()).into_par_iter().map(height).collect();
        if let Some(index) = heights.iter().position(|&z| z == f32::NEG_INFINITY) {
            let [x, y] = center(index).map(|at| at as f32);
            let remedy = "give the water a depth, or put a half-space under the shapes";
            return Err(Error::invalid(
                "bed",
                format_args!("bottomless at ({x}, {y})"),
                remedy,
            ));
        }
        Raster::new(center(0), cell, grid.counts(), heights)
    }
}
