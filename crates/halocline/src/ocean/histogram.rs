//! A density that is constant within cells, with its running total and the inverse of that.

/// A non-negative density over a line.
pub(super) struct Histogram {
    edges: Vec<f64>,
    /// The integral up to each edge.
    totals: Vec<f64>,
}

impl Histogram {
    /// `edges` rise, and number one more than `densities`.
    pub fn new(edges: Vec<f64>, densities: impl IntoIterator<Item = f64>) -> Self {
        let mut totals = vec![0.0];
        for (cell, density) in densities.into_iter().enumerate() {
            totals.push(totals[cell] + density * (edges[cell + 1] - edges[cell]));
        }
        Self { edges, totals }
    }

    /// Samples `density` at the middles of equal cells from `start` to `end`.
    pub fn tabulate(start: f64, end: f64, cells: usize, density: impl Fn(f64) -> f64) -> Self {
        let at = |cell: f64| start + (end - start) * cell / cells as f64;
        let edges = (0..=cells).map(|cell| at(cell as f64)).collect();
        Self::new(edges, (0..cells).map(|cell| density(at(cell as f64 + 0.5))))
    }

    /// The same cells, with each density passed through `change`.
    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        let cells = self.totals.windows(2).zip(self.edges.windows(2));
        let densities =
            cells.map(|(total, edge)| change((total[1] - total[0]) / (edge[1] - edge[0])));
        Self::new(self.edges.clone(), densities)
    }

    /// The cell that holds `x`, or the nearest one.
    pub fn cell(&self, x: f64) -> usize {
        self.edges
            .partition_point(|&edge| edge <= x)
            .clamp(1, self.edges.len() - 1)
            - 1
    }

    /// The share of the whole that lies below `x`.
    pub fn share_below(&self, x: f64) -> f64 {
        let cell = self.cell(x);
        interpolate(&self.edges[cell..], &self.totals[cell..], x) / self.total()
    }

    /// The place below which `share` of the whole lies. It is never inside an empty cell.
    pub fn quantile(&self, share: f64) -> f64 {
        let target = (share * self.total()).clamp(f64::MIN_POSITIVE, self.total());
        let cell = self.totals.partition_point(|&total| total < target) - 1;
        interpolate(&self.totals[cell..], &self.edges[cell..], target)
    }

    fn total(&self) -> f64 {
        self.totals[self.totals.len() - 1]
    }
}

fn interpolate(from: &[f64], to: &[f64], x: f64) -> f64 {
    to[0] + (to[1] - to[0]) * ((x - from[0]) / (from[1] - from[0]))
}
