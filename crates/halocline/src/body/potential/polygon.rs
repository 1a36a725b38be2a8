//! Flat convex polygons, and the potentials of uniform sources and dipoles spread over them
//! (Hess and Smith 1964; the solid angle after Van Oosterom and Strackee 1983).

use glam::DVec3;

/// A triangle cut by the water plane and the six sides of a cell has at most this many corners.
const MOST_CORNERS: usize = 10;

/// Beyond this many radii, a polygon acts as a point to about 1 %.
pub(super) const FAR: f64 = 4.0;

#[derive(Clone, Copy)]
pub(in crate::body) struct Polygon {
    corners: [DVec3; MOST_CORNERS],
    count: usize,
}

impl Polygon {
    const EMPTY: Self = Self {
        corners: [DVec3::ZERO; MOST_CORNERS],
        count: 0,
    };

    pub fn triangle(corners: [DVec3; 3]) -> Self {
        let mut polygon = Self::EMPTY;
        corners.into_iter().for_each(|corner| polygon.push(corner));
        polygon
    }

    fn push(&mut self, corner: DVec3) {
        if self.count < MOST_CORNERS {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    pub fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    pub fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        (0..self.count).map(|i| (self.corners[i], self.corners[(i + 1) % self.count]))
    }

    /// The triangles that fan out from the first corner.
    pub fn fan(&self) -> impl Iterator<Item = [DVec3; 3]> {
        (2..self.count).map(|i| [self.corners[0], self.corners[i - 1], self.corners[i]])
    }

    /// The part where `direction`·x ≤ `offset`.
    pub fn below(&self, direction: DVec3, offset: f64) -> Option<Self> {
        let mut kept = Self::EMPTY;
        for (from, to) in self.edges() {
            let (start, end) = (direction.dot(from) - offset, direction.dot(to) - offset);
            if start <= 0.0 {
                kept.push(from);
            }
            if start * end < 0.0 {
                kept.push(from.lerp(to, start / (start - end)));
            }
        }
        (kept.count >= 3).then_some(kept)
    }

    pub fn area_and_centroid(&self) -> (f64, DVec3) {
        let (area, moment) = self
            .fan()
            .fold((0.0, DVec3::ZERO), |(area, moment), [a, b, c]| {
                let piece = 0.5 * (b - a).cross(c - a).length();
                (area + piece, moment + (a + b + c) * (piece / 3.0))
            });
        (
            area,
            if area > 0.0 {
                moment / area
            } else {
                self.corners[0]
            },
        )
    }

    /// ∫ 1/r dS and ∫ ∂(1/r)/∂n dS, seen from `point`.
    pub fn potentials(&self, normal: DVec3, point: DVec3) -> (f64, f64) {
        let mut distances = [0.0; MOST_CORNERS];
        for (distance, corner) in distances.iter_mut().zip(self.corners()) {
            *distance = corner.distance(point);
        }
        let mut solid_angle = 0.0;
        for (i, corners) in self.fan().enumerate() {
            let [a, b, c] = corners.map(|corner| corner - point);
            let (la, lb, lc) = (distances[0], distances[i + 1], distances[i + 2]);
            let base = la * lb * lc + a.dot(b) * lc + a.dot(c) * lb + b.dot(c) * la;
            solid_angle -= 2.0 * a.dot(b.cross(c)).atan2(base);
        }
        let mut source = -normal.dot(point - self.corners[0]) * solid_angle;
        for (i, (from, to)) in self.edges().enumerate() {
            let length = from.distance(to);
            let reach = distances[i] + distances[(i + 1) % self.count];
            // An edge that passes through the point adds nothing.
            if length > 1e-12 * reach && reach - length > 1e-12 * reach {
                let inside = (to - from).cross(normal).dot(from - point) / length;
                source += inside * ((reach + length) / (reach - length)).ln();
            }
        }
        (source, solid_angle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn potentials_match_quadrature() {
        let corners = [DVec3::ZERO, DVec3::X * 2.0, DVec3::new(0.5, 1.0, 0.0)];
        for point in [DVec3::new(0.7, 0.3, 0.4), DVec3::new(-1.0, 2.0, -0.5)] {
            let (mut source, mut dipole, n) = (0.0, 0.0, 400);
            for (i, j) in (0..n).flat_map(|i| (0..n).map(move |j| (i, j))) {
                let (s, t) = (
                    (f64::from(i) + 0.5) / f64::from(n),
                    (f64::from(j) + 0.5) / f64::from(n),
                );
                let offset = point - corners[1].lerp(corners[2], t) * s;
                let area = 2.0 * s / f64::from(n * n);
                source += area / offset.length();
                dipole += area * offset.z / offset.length().powi(3);
            }
            let exact = Polygon::triangle(corners).potentials(DVec3::Z, point);
            assert!((exact.0 / source - 1.0).abs() < 1e-4, "{exact:?} {source}");
            assert!((exact.1 / dipole - 1.0).abs() < 1e-4, "{exact:?} {dipole}");
        }
    }
}
