//! The surface level's animated map: a few dozen small frames, spread evenly over the run.

mod pictures;
mod player;

use halocline::{Motion, Surface, SurfaceGrid};

/// The run is cut into this many stretches, with a frame at each end of each.
const STRETCHES: usize = 48;
const MOST_PIXELS: f64 = 110_000.0;
const MOST_PIXELS_ALONG: f64 = 720.0;
const MOST_BODIES: usize = 64;

/// The most memory that a film takes, in bytes, as frames and then as text.
pub(crate) fn film_bytes(grid: &SurfaceGrid) -> u64 {
    let [columns, rows] = picture_size(grid.counts(), MOST_PIXELS);
    (8 * (STRETCHES + 2) * columns * rows) as u64
}

pub(crate) struct Film {
    frames: Vec<Frame>,
    /// The time between frames.
    interval: f64,
    /// The number of intervals after which the next frame is due.
    due: f64,
}

struct Frame {
    time: f64,
    grid: SurfaceGrid,
    /// The z of the surface less the water's level, from north to south. NaN is dry.
    elevations: Vec<f32>,
    /// From 0 to 255.
    foam: Vec<u8>,
    poses: Vec<Motion>,
}

impl Film {
    pub fn new(duration: f64) -> Self {
        Self {
            frames: Vec::new(),
            interval: duration / STRETCHES as f64,
            due: 0.0,
        }
    }

    pub fn is_due(&self, time: f64) -> bool {
        time / self.interval + 1e-9 >= self.due
    }

    /// Adds a frame, unless there is one of this time. `level` is that of the water at rest.
    pub fn shoot(
        &mut self,
        time: f64,
        level: f64,
        surface: &Surface,
        poses: impl Iterator<Item = Motion>,
    ) {
        if self.frames.last().is_some_and(|last| last.time == time) {
            return;
        }
        self.due = (time / self.interval + 1e-9).floor() + 1.0;
        let grid = surface.grid();
        let cells: Vec<_> = pictured_cells(&grid).collect();
        let elevation = |(height, &cell): (f64, _)| match height > surface.bed(cell) {
            true => (height - level) as f32,
            false => f32::NAN,
        };
        self.frames.push(Frame {
            time,
            grid,
            elevations: surface
                .heights(&cells)
                .into_iter()
                .zip(&cells)
                .map(elevation)
                .collect(),
            foam: cells
                .iter()
                .map(|&cell| (255.0 * surface.foam(cell)) as u8)
                .collect(),
            poses: poses.take(MOST_BODIES).collect(),
        });
    }
}

/// A pixel for each cell, or fewer where that would be too many.
fn picture_size(counts: [usize; 2], most_pixels: f64) -> [usize; 2] {
    let counts = counts.map(|count| (count as f64).min(MOST_PIXELS_ALONG * 8.0));
    let shrink = (most_pixels / (counts[0] * counts[1])).sqrt().min(1.0);
    counts.map(|count| (count * shrink).clamp(1.0, MOST_PIXELS_ALONG) as usize)
}

/// The cell under each pixel, from north to south.
fn pictured_cells(grid: &SurfaceGrid) -> impl Iterator<Item = [usize; 2]> + use<> {
    let counts = grid.counts();
    let size = picture_size(counts, MOST_PIXELS);
    let along = move |axis: usize| {
        (0..size[axis]).map(move |pixel| (2 * pixel + 1) * counts[axis] / (2 * size[axis]))
    };
    let columns: Vec<_> = along(0).collect();
    along(1)
        .rev()
        .flat_map(move |j| columns.clone().into_iter().map(move |i| [i, j]))
}
