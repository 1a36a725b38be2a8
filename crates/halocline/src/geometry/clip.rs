//! Cutting a triangle by a level surface.
//!
//! A plane cuts one corner off a triangle. The part below it is either that tip, or the whole
//! triangle less the tip, so every integral needs only whole triangles, taken with a sign.

use glam::DVec3;

/// The corner that a plane cuts off a triangle.
#[derive(Clone, Copy)]
pub(super) struct Tip {
    /// The triangle's corners in their winding order, starting with the one that is cut off.
    pub order: [usize; 3],
    /// How far along its two edges the cut lies.
    pub fractions: [f64; 2],
    /// 1 if the tip is the part below, −1 if it is the part above.
    pub sign: f64,
}

impl Tip {
    /// From the corners' heights above the plane. None if the plane misses the triangle.
    pub fn of(heights: [f64; 3]) -> Option<Self> {
        let below = heights.map(|height| height < 0.0);
        let order = match (below[0] == below[1], below[0] == below[2]) {
            (true, true) => return None,
            (false, false) => [0, 1, 2],
            (false, true) => [1, 2, 0],
            (true, false) => [2, 0, 1],
        };
        let [a, b, c] = order.map(|corner| heights[corner]);
        Some(Self {
            order,
            fractions: [a / (a - b), a / (a - c)],
            sign: if a < 0.0 { 1.0 } else { -1.0 },
        })
    }

    /// The cut-off corner, then the two ends of the cut.
    pub fn corners(self, face: [DVec3; 3]) -> [DVec3; 3] {
        let [a, b, c] = self.order.map(|corner| face[corner]);
        [
            a,
            a.lerp(b, self.fractions[0]),
            a.lerp(c, self.fractions[1]),
        ]
    }
}

/// Whether the part below starts from the whole triangle.
pub(super) fn mostly_below(heights: [f64; 3]) -> bool {
    heights.iter().filter(|&&height| height < 0.0).count() >= 2
}
