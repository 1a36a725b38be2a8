//! One step of a band of rows, in a single pass over memory.
//!
//! The band is cut into spans narrow enough for all that lies between the old state and the new to
//! stay in the first-level cache. Each span is swept row by row, with the stages of the scheme
//! following one another a row apart. A cell's result does not depend on where the cuts fall.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::scheme::{self, Flux, Lanes, Side, Stencil, Step};
use super::state::{DRY, Flow, GHOSTS, Layout, MARGIN, TILE_WIDTH, Tile};

const SPAN: usize = 256;
/// A row of a span, with its margins.
const WINDOW: usize = SPAN + 2 * MARGIN;

type Row = [f32; WINDOW];

/// What a band reads.
#[derive(Clone, Copy)]
pub(super) struct Before<'a> {
    pub step: Step,
    pub layout: Layout,
    pub flow: &'a Flow,
    pub floor: &'a [f32],
}

/// What a band, or a run of bands, writes. Its slices start at its first row.
pub(super) struct Band<'a> {
    pub rows: Range<usize>,
    pub depth: &'a mut [f32],
    pub discharge: [&'a mut [f32]; 2],
    pub remainder: &'a mut [f32],
    pub tiles: &'a mut [Tile],
    /// The depth that came in through the domain's edges, summed over each band's cells.
    pub inflow: &'a mut [f64],
}

/// The last few rows of each stage, in rings indexed by the row.
#[repr(align(64))]
struct Rings {
    velocity: [[Row; 2]; 3],
    /// The lower and upper sides along x in the newest row.
    x_sides: [[Row; 4]; 2],
    /// The upper sides along y in the row before.
    y_sides: [Row; 4],
    /// Through each cell's lower face, along each axis.
    flux: [[[Row; 4]; 3]; 2],
    impulse: [[Row; 2]; 3],
    reach: [Row; 4],
    supply: [Row; 3],
    /// The highest in each column so far.
    pace: Row,
}

impl Band<'_> {
    /// Steps these bands, halving them until each is a task of its own.
    pub fn share_out(mut self, level: Level, before: &Before, parallel: bool) {
        let (layout, bands) = (before.layout, self.inflow.len() / 2);
        if bands == 0 {
            return dispatch!(level, simd => self.advance(simd, before));
        }
        let (row, cells) = (
            self.rows.start + bands * layout.band_rows,
            bands * layout.band_len(),
        );
        let [x, y] = self.discharge;
        let [depth, x, y, remainder] =
            [self.depth, x, y, self.remainder].map(|field| field.split_at_mut(cells));
        let tiles = self.tiles.split_at_mut(bands * layout.tiles[0]);
        let inflow = self.inflow.split_at_mut(bands);
        let lower = Band {
            rows: self.rows.start..row,
            depth: depth.0,
            discharge: [x.0, y.0],
            remainder: remainder.0,
            tiles: tiles.0,
            inflow: inflow.0,
        };
        let upper = Band {
            rows: row..self.rows.end,
            depth: depth.1,
            discharge: [x.1, y.1],
            remainder: remainder.1,
            tiles: tiles.1,
            inflow: inflow.1,
        };
        let step = |band: Band| band.share_out(level, before, parallel);
        if parallel {
            rayon::join(|| step(lower), || step(upper));
        } else {
            step(lower);
            step(upper);
        }
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, before: &Before) {
        const ROW: Row = [0.0; WINDOW];
        let mut rings = Rings {
            velocity: [[ROW; 2]; 3],
            x_sides: [[ROW; 4]; 2],
            y_sides: [ROW; 4],
            flux: [[[ROW; 4]; 3]; 2],
            impulse: [[ROW; 2]; 3],
            reach: [ROW; 4],
            supply: [ROW; 3],
            pace: ROW,
        };
        self.inflow[0] = 0.0;
        let mut tile = 0;
        while tile < self.tiles.len() {
            let ahead = self.tiles[tile..].iter().take(SPAN / TILE_WIDTH);
            let awake = ahead.take_while(|tile| tile.awake).count();
            let end = tile + awake.max(1);
            let columns = tile * TILE_WIDTH..(end * TILE_WIDTH).min(before.layout.counts[0]);
            if awake > 0 {
                let span = Span {
                    simd,
                    before: *before,
                    first: columns.start,
                    width: columns.len().min(SPAN),
                };
                span.sweep(&mut rings, self);
                let paces = rings.pace[MARGIN..][..columns.len()].chunks(TILE_WIDTH);
                for (tile, paces) in self.tiles[tile..end].iter_mut().zip(paces) {
                    tile.pace = paces.iter().fold(0.0, |most, &pace| pace.max(most));
                    tile.settled = false;
                }
            } else if !self.tiles[tile].settled {
                self.copy(before, columns);
                self.tiles[tile].settled = true;
            }
            tile = end;
        }
    }

    fn copy(&mut self, before: &Before, columns: Range<usize>) {
        let (layout, flow) = (before.layout, before.flow);
        for (offset, row) in self.rows.clone().enumerate() {
            let from = layout.index([columns.start, row])..layout.index([columns.end, row]);
            let start = offset * layout.stride + MARGIN;
            let to = start + columns.start..start + columns.end;
            self.depth[to.clone()].copy_from_slice(&flow.depth[from.clone()]);
            for axis in 0..2 {
                self.discharge[axis][to.clone()]
                    .copy_from_slice(&flow.discharge[axis][from.clone()]);
            }
        }
    }
}

/// Rows are counted from the first ghost row, and columns from the start of the window.
struct Span<'a, S: Simd> {
    simd: S,
    before: Before<'a>,
    first: usize,
    width: usize,
}

impl<S: Simd> Span<'_, S> {
    const LANES: usize = Lanes::<S>::LEN;

    #[inline(always)]
    fn sweep(&self, rings: &mut Rings, band: &mut Band) {
        let rows = band.rows.start + GHOSTS..band.rows.end + GHOSTS;
        rings.pace.fill(0.0);
        for row in rows.start - GHOSTS..rows.end + GHOSTS {
            self.velocities(rings, row);
            if row + 1 >= rows.start {
                self.predict(rings, row - 1);
            }
            if row >= rows.start && row <= rows.end + 1 {
                self.cross_columns(rings, row - 1);
            }
            if row > rows.start {
                self.supply(rings, row - 2);
            }
            if row >= rows.start + GHOSTS {
                self.update(rings, row - GHOSTS, band);
                band.inflow[0] += self.inflow(rings, row - GHOSTS);
            }
        }
    }

    /// The columns at which vectors start, so as to cover the span and its ghosts.
    #[inline(always)]
    fn with_ghosts(&self) -> impl Iterator<Item = usize> + use<S> {
        let overhang = (Self::LANES / 2).max(4);
        let vectors = (self.width + overhang + GHOSTS).div_ceil(Self::LANES);
        (0..vectors).map(move |vector| MARGIN - overhang + vector * Self::LANES)
    }

    #[inline(always)]
    fn window<'a>(&self, field: &'a [f32], row: usize) -> &'a [f32] {
        let start = row * self.before.layout.stride + self.first;
        &field[start..start + self.width.next_multiple_of(MARGIN) + 2 * MARGIN]
    }

    #[inline(always)]
    fn load(&self, row: &[f32], at: usize) -> Lanes<S> {
        Lanes::<S>::from_slice(self.simd, &row[at..at + Self::LANES])
    }

    #[inline(always)]
    fn store(&self, row: &mut [f32], at: usize, value: Lanes<S>) {
        value.store_slice(&mut row[at..at + Self::LANES]);
    }

    #[inline(always)]
    fn along_x(&self, row: &[f32], at: usize) -> [Lanes<S>; 3] {
        [
            self.load(row, at - 1),
            self.load(row, at),
            self.load(row, at + 1),
        ]
    }

    #[inline(always)]
    fn along_y(&self, rows: [&[f32]; 3], at: usize) -> [Lanes<S>; 3] {
        [
            self.load(rows[0], at),
            self.load(rows[1], at),
            self.load(rows[2], at),
        ]
    }

    #[inline(always)]
    fn load_side(&self, rows: &[Row; 4], at: usize) -> Side<S> {
        Side {
            depth: self.load(&rows[0], at),
            surface: self.load(&rows[1], at),
            along: self.load(&rows[2], at),
            across: self.load(&rows[3], at),
        }
    }

    #[inline(always)]
    fn store_side(&self, rows: &mut [Row; 4], at: usize, side: &Side<S>) {
        self.store(&mut rows[0], at, side.depth);
        self.store(&mut rows[1], at, side.surface);
        self.store(&mut rows[2], at, side.along);
        self.store(&mut rows[3], at, side.across);
    }

    #[inline(always)]
    fn load_flux(&self, rows: &[Row; 4], at: usize) -> Flux<S> {
        Flux {
            mass: self.load(&rows[0], at),
            along: [self.load(&rows[1], at), self.load(&rows[2], at)],
            across: self.load(&rows[3], at),
        }
    }

    #[inline(always)]
    fn store_flux(&self, rows: &mut [Row; 4], at: usize, flux: &Flux<S>) {
        self.store(&mut rows[0], at, flux.mass);
        self.store(&mut rows[1], at, flux.along[0]);
        self.store(&mut rows[2], at, flux.along[1]);
        self.store(&mut rows[3], at, flux.across);
    }

    #[inline(always)]
    fn velocities(&self, rings: &mut Rings, row: usize) {
        let flow = self.before.flow;
        let depth = self.window(&flow.depth, row);
        let x = self.window(&flow.discharge[0], row);
        let y = self.window(&flow.discharge[1], row);
        let [u, v] = &mut rings.velocity[row % 3];
        for at in self.with_ghosts() {
            // Dry cells have no discharge.
            let inverse = self.load(depth, at).max(DRY).recip();
            self.store(u, at, self.load(x, at) * inverse);
            self.store(v, at, self.load(y, at) * inverse);
        }
    }

    /// Takes a row half a step on, and finds the flux between it and the row before.
    #[inline(always)]
    fn predict(&self, rings: &mut Rings, row: usize) {
        let Before {
            step, flow, floor, ..
        } = self.before;
        let rows = [row - 1, row, row + 1];
        let depth = rows.map(|row| self.window(&flow.depth, row));
        let floor = rows.map(|row| self.window(floor, row));
        let u = rows.map(|row| &rings.velocity[row % 3][0][..]);
        let v = rows.map(|row| &rings.velocity[row % 3][1][..]);
        for at in self.with_ghosts() {
            let along_x = Stencil {
                depth: self.along_x(depth[1], at),
                floor: self.along_x(floor[1], at),
                along: self.along_x(u[1], at),
                across: self.along_x(v[1], at),
            };
            let along_y = Stencil {
                depth: self.along_y(depth, at),
                floor: self.along_y(floor, at),
                along: self.along_y(v, at),
                across: self.along_y(u, at),
            };
            let cell = scheme::predict(self.simd, &step, &along_x, &along_y);
            let [x, y] = &cell.sides;
            self.store_side(&mut rings.x_sides[0], at, &x[0]);
            self.store_side(&mut rings.x_sides[1], at, &x[1]);
            self.store(&mut rings.impulse[row % 3][0], at, cell.impulse[0]);
            self.store(&mut rings.impulse[row % 3][1], at, cell.impulse[1]);
            self.store(&mut rings.reach[row % 4], at, cell.reach);

            let below = self.load_side(&rings.y_sides, at);
            self.store_side(&mut rings.y_sides, at, &y[1]);
            let floor_step = along_y.floor[1] - along_y.floor[0];
            let flux = scheme::flux(&step, 1, &below, &y[0], floor_step);
            self.store_flux(&mut rings.flux[1][row % 3], at, &flux);
        }
    }

    #[inline(always)]
    fn cross_columns(&self, rings: &mut Rings, row: usize) {
        let floor = self.window(self.before.floor, row);
        for at in self.with_ghosts() {
            let lower = self.load_side(&rings.x_sides[1], at - 1);
            let upper = self.load_side(&rings.x_sides[0], at);
            let floor_step = self.load(floor, at) - self.load(floor, at - 1);
            let flux = scheme::flux(&self.before.step, 0, &lower, &upper, floor_step);
            self.store_flux(&mut rings.flux[0][row % 3], at, &flux);
        }
    }

    #[inline(always)]
    fn supply(&self, rings: &mut Rings, row: usize) {
        let depth = self.window(&self.before.flow.depth, row);
        let [x, y] = &rings.flux;
        let (x, below, above) = (&x[row % 3][0], &y[row % 3][0], &y[(row + 1) % 3][0]);
        for at in self.with_ghosts() {
            let mass = [
                [self.load(x, at), self.load(x, at + 1)],
                [self.load(below, at), self.load(above, at)],
            ];
            let supply = scheme::supply::<S>(self.load(depth, at), mass);
            self.store(&mut rings.supply[row % 3], at, supply);
        }
    }

    #[inline(always)]
    fn update(&self, rings: &mut Rings, row: usize, band: &mut Band) {
        let Before {
            step, layout, flow, ..
        } = self.before;
        let old_depth = self.window(&flow.depth, row);
        let old_x = self.window(&flow.discharge[0], row);
        let old_y = self.window(&flow.discharge[1], row);
        let start = (row - GHOSTS - band.rows.start) * layout.stride + self.first;
        let window = start..start + old_depth.len();
        let new_depth = &mut band.depth[window.clone()];
        let remainder = &mut band.remainder[window.clone()];
        let [new_x, new_y] = &mut band.discharge;
        let (new_x, new_y) = (&mut new_x[window.clone()], &mut new_y[window]);

        let rows = [row - 1, row, row + 1];
        let supply = rows.map(|row| &rings.supply[row % 3][..]);
        let reach = rows.map(|row| &rings.reach[row % 4][..]);
        let ([x, y], impulse) = (&rings.flux, &rings.impulse[row % 3]);
        let zero = Lanes::<S>::splat(self.simd, 0.0);
        let lane = Lanes::<S>::from_fn(self.simd, |lane| lane as f32);
        for vector in 0..self.width.div_ceil(Self::LANES) {
            let at = MARGIN + vector * Self::LANES;
            let (along_x, along_y) = (self.along_x(supply[1], at), self.along_y(supply, at));
            let west = self
                .load_flux(&x[row % 3], at)
                .supplied(along_x[0], along_x[1]);
            let east = self
                .load_flux(&x[row % 3], at + 1)
                .supplied(along_x[1], along_x[2]);
            let south = self
                .load_flux(&y[row % 3], at)
                .supplied(along_y[0], along_y[1]);
            let north = self
                .load_flux(&y[(row + 1) % 3], at)
                .supplied(along_y[1], along_y[2]);

            // The last vector of a row may run into the margin, which is kept dry.
            let inside = lane.simd_lt((self.width - vector * Self::LANES) as f32);
            let old = self.load(old_depth, at);
            let gain =
                (west.mass - east.mass) + (south.mass - north.mass) + self.load(remainder, at);
            let depth = inside.select((old + gain).max(0.0), zero);
            self.store(new_depth, at, depth);
            self.store(remainder, at, inside.select(gain - (depth - old), zero));

            let push_x = (west.along[1] - east.along[0]) + (south.across - north.across);
            let push_y = (south.along[1] - north.along[0]) + (west.across - east.across);
            let push = [
                push_x + self.load(&impulse[0], at),
                push_y + self.load(&impulse[1], at),
            ];
            let discharge = [
                scheme::pushed::<S>(
                    self.load(old_x, at),
                    push[0],
                    [west.mass, east.mass],
                    step.ratio[0],
                ),
                scheme::pushed::<S>(
                    self.load(old_y, at),
                    push[1],
                    [south.mass, north.mass],
                    step.ratio[1],
                ),
            ];
            let (along_x, along_y) = (self.along_x(reach[1], at), self.along_y(reach, at));
            let reach = (along_x[0].max(along_x[2]))
                .max(along_y[0].max(along_y[2]))
                .max(along_x[1]);
            let (settled, pace) = scheme::settle(self.simd, &step, depth, discharge, reach);
            self.store(new_x, at, settled[0]);
            self.store(new_y, at, settled[1]);

            // The bounds above would hide a number that is not finite, so it is passed on here.
            let sound = (gain + discharge[0] + discharge[1]).is_finite();
            let pace = sound.select(pace, Lanes::<S>::splat(self.simd, f32::INFINITY));
            let pace = pace.max(self.load(&rings.pace, at));
            self.store(&mut rings.pace, at, pace);
        }
    }

    /// The depth that this row of the span gained through the edges of the domain.
    #[inline(always)]
    fn inflow(&self, rings: &Rings, row: usize) -> f64 {
        let [columns, rows] = self.before.layout.counts;
        let through = |axis: usize, row: usize, at: usize| {
            let mass = rings.flux[axis][row % 3][0][at];
            let (row, at) = match (mass > 0.0, axis) {
                (true, 0) => (row, at - 1),
                (true, _) => (row - 1, at),
                (false, _) => (row, at),
            };
            f64::from(mass * rings.supply[row % 3][at])
        };
        let span = MARGIN..MARGIN + self.width;
        let mut inflow = 0.0;
        if self.first == 0 {
            inflow += through(0, row, span.start);
        }
        if self.first + self.width == columns {
            inflow -= through(0, row, span.end);
        }
        if row == GHOSTS {
            inflow += span.clone().map(|at| through(1, row, at)).sum::<f64>();
        }
        if row + 1 == GHOSTS + rows {
            inflow -= span.map(|at| through(1, row + 1, at)).sum::<f64>();
        }
        inflow
    }
}
