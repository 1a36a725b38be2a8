//! Shares a step out among threads as bands of rows, and cuts each into spans of wet tiles.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::scheme::Step;
use super::state::{Flow, Layout, MARGIN, TILE_WIDTH, Tile};
use super::sweep::{Rings, SPAN, Span};

/// What a band reads.
#[derive(Clone, Copy)]
pub(super) struct Before<'a> {
    pub step: Step,
    pub layout: Layout,
    pub flow: &'a Flow,
    pub bed: &'a [f32],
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

impl Band<'_> {
    /// Steps these bands, halving them until each is a task of its own.
    pub fn share_out(mut self, level: Level, before: &Before, parallel: bool) {
        let (layout, bands) = (before.layout, self.inflow.len() / 2);
        if bands == 0 {
            return self.advance_on(level, before);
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

    /// Never inlined, so that the rings are on the stack once and not at each level of the halving.
    #[inline(never)]
    fn advance_on(&mut self, level: Level, before: &Before) {
        dispatch!(level, simd => self.advance(simd, before));
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, before: &Before) {
        let mut rings = Rings::EMPTY;
        self.inflow[0] = 0.0;
        let mut tile = 0;
        while tile < self.tiles.len() {
            let ahead = self.tiles[tile..].iter().take(SPAN / TILE_WIDTH);
            let awake = ahead.take_while(|tile| tile.awake).count();
            let end = tile + awake.max(1);
            let columns = tile * TILE_WIDTH..(end * TILE_WIDTH).min(before.layout.counts[0]);
            if awake > 0 {
                Span::new(simd, before, &columns).sweep(&mut rings, self);
                let paces = rings.paces(columns.len()).chunks(TILE_WIDTH);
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
