//! One step of a band of rows, in a single pass over memory.
//!
//! The band is cut into spans narrow enough for all that lies between the old state and the new to
//! stay in the first-level cache. Each span is swept row by row, with the stages of the scheme
//! following one another a row apart. A cell's result does not depend on where the cuts fall.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::{Band, Before};
use super::scheme::{self, Flux, Lanes, Side, Stencil};
use super::state::{DRY, GHOSTS, MARGIN};
use crate::math::simd::prefetch;

pub(super) const SPAN: usize = 256;
/// A row of a span, with its margins.
const WINDOW: usize = SPAN + 2 * MARGIN;

/// Vectors start this far before a span, so as to cover its ghosts.
const OVERHANG: usize = MARGIN / 2;

type Row = [f32; WINDOW];

/// The last few rows of each stage, in rings indexed by the row.
#[repr(C, align(64))]
pub(super) struct Rings {
    /// Puts the vectors that cover the ghosts on whole cache lines, where stores are quickest.
    _shift: [f32; OVERHANG],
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

impl Rings {
    const ROW: Row = [0.0; WINDOW];
    pub const EMPTY: Self = Self {
        _shift: [0.0; OVERHANG],
        velocity: [[Self::ROW; 2]; 3],
        x_sides: [[Self::ROW; 4]; 2],
        y_sides: [Self::ROW; 4],
        flux: [[[Self::ROW; 4]; 3]; 2],
        impulse: [[Self::ROW; 2]; 3],
        reach: [Self::ROW; 4],
        supply: [Self::ROW; 3],
        pace: Self::ROW,
    };

    /// The highest pace in each column of the span that was last swept.
    pub fn paces(&self, width: usize) -> &[f32] {
        &self.pace[MARGIN..][..width]
    }
}

/// Rows are counted from the first ghost row, and columns from the start of the window.
pub(super) struct Span<'a, S: Simd> {
    simd: S,
    before: Before<'a>,
    first: usize,
    width: usize,
}

impl<'a, S: Simd> Span<'a, S> {
    const LANES: usize = Lanes::<S>::LEN;

    #[inline(always)]
    pub fn new(simd: S, before: &Before<'a>, columns: &Range<usize>) -> Self {
        Self {
            simd,
            before: *before,
            first: columns.start,
            width: columns.len().min(SPAN),
        }
    }

    #[inline(always)]
    pub fn sweep(&self, rings: &mut Rings, band: &mut Band) {
        let rows = band.rows.start + GHOSTS..band.rows.end + GHOSTS;
        rings.pace.fill(0.0);
        for row in rows.start - GHOSTS..rows.end + GHOSTS {
            self.velocities(rings, row);
            if row + 1 >= rows.start {
                self.predict(rings, row - 1, self.coming(band, row));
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

    /// The rows that will soon be read and written. A span's rows are too short for the processor
    /// to see that for itself.
    #[inline(always)]
    fn coming(&self, band: &Band, newest: usize) -> [*const f32; 8] {
        let Before {
            layout, flow, bed, ..
        } = self.before;
        let read = (newest + 2) * layout.stride + self.first;
        let written =
            (newest.saturating_sub(band.rows.start + GHOSTS + 2)) * layout.stride + self.first;
        let fields: [&[f32]; 8] = [
            &flow.depth,
            &flow.discharge[0],
            &flow.discharge[1],
            bed,
            band.depth,
            band.discharge[0],
            band.discharge[1],
            band.remainder,
        ];
        std::array::from_fn(|field| {
            fields[field]
                .as_ptr()
                .wrapping_add([read, written][field / 4])
        })
    }

    /// The columns at which vectors start, so as to cover the span and its ghosts.
    #[inline(always)]
    fn with_ghosts(&self) -> impl Iterator<Item = usize> + use<S> {
        let vectors = (self.width + OVERHANG + GHOSTS).div_ceil(Self::LANES);
        (0..vectors).map(move |vector| MARGIN - OVERHANG + vector * Self::LANES)
    }

    #[inline(always)]
    fn window(&self, field: &'a [f32], row: usize) -> &'a [f32] {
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
    fn predict(&self, rings: &mut Rings, row: usize, coming: [*const f32; 8]) {
        let Before {
            step, flow, bed, ..
        } = self.before;
        let rows = [row - 1, row, row + 1];
        let depth = rows.map(|row| self.window(&flow.depth, row));
        let bed = rows.map(|row| self.window(bed, row));
        let u = rows.map(|row| &rings.velocity[row % 3][0][..]);
        let v = rows.map(|row| &rings.velocity[row % 3][1][..]);
        for at in self.with_ghosts() {
            coming.iter().for_each(|row| prefetch(row.wrapping_add(at)));
            let along_x = Stencil {
                depth: self.along_x(depth[1], at),
                bed: self.along_x(bed[1], at),
                along: self.along_x(u[1], at),
                across: self.along_x(v[1], at),
            };
            let along_y = Stencil {
                depth: self.along_y(depth, at),
                bed: self.along_y(bed, at),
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
            let bed_step = along_y.bed[1] - along_y.bed[0];
            let flux = scheme::flux(&step, 1, &below, &y[0], bed_step);
            self.store_flux(&mut rings.flux[1][row % 3], at, &flux);
        }
    }

    #[inline(always)]
    fn cross_columns(&self, rings: &mut Rings, row: usize) {
        let bed = self.window(self.before.bed, row);
        for at in self.with_ghosts() {
            let lower = self.load_side(&rings.x_sides[1], at - 1);
            let upper = self.load_side(&rings.x_sides[0], at);
            let bed_step = self.load(bed, at) - self.load(bed, at - 1);
            let flux = scheme::flux(&self.before.step, 0, &lower, &upper, bed_step);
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
