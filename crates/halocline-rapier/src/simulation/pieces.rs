//! Splits a concave mesh into nearly convex pieces, for collisions.
//!
//! The piece whose convex hull holds the most empty space is cut by a plane across a coordinate
//! axis, again and again. The cut chosen leaves the least sum of squares of empty space, which
//! halves a hollow when no one cut can shrink it. Parry's V-HACD is not used because it slices an
//! open boat into rings, whose hulls deck it over.

use glam::DVec3;
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::Vector;

const MOST_PIECES: usize = 32;
/// Empty space in one piece that is not worth a cut, as a fraction of the whole mesh's hull.
const NEGLIGIBLE: f64 = 0.003;
/// Cuts tried on each axis: evenly spaced ones, and those along the largest faces.
const EVEN_CUTS: usize = 3;
const FACE_CUTS: usize = 3;

/// The points and triangles of a convex hull.
pub(super) type Hull = (Vec<Vector>, Vec<[u32; 3]>);

#[derive(Clone, Copy)]
struct Face {
    corners: [DVec3; 3],
    /// False for what a cut has flattened onto its plane, which serves only to close the volume.
    is_surface: bool,
}

impl Face {
    fn area(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        0.5 * (b - a).cross(c - a)
    }
}

struct Piece<'a> {
    /// The whole mesh, and the box that the cuts so far have left of space.
    whole: &'a [Face],
    cell: [DVec3; 2],
    faces: Vec<Face>,
    hull: Hull,
    volume: f64,
    empty: f64,
}

/// `triangles` must form a closed, outward surface.
pub(super) fn convex_pieces(points: &[Vector], triangles: &[[u32; 3]]) -> Option<Vec<Hull>> {
    let faces = triangles.iter().map(|triangle| Face {
        corners: triangle.map(|index| points[index as usize].as_dvec3()),
        is_surface: true,
    });
    let faces: Vec<_> = faces.collect();
    let whole = Piece::new(
        &faces,
        [DVec3::NEG_INFINITY, DVec3::INFINITY],
        faces.clone(),
    )?;
    let negligible = NEGLIGIBLE * (whole.volume + whole.empty);
    let mut pieces = vec![whole];
    while pieces.len() < MOST_PIECES {
        let worst = pieces
            .iter_mut()
            .max_by(|a, b| a.empty.total_cmp(&b.empty))?;
        if worst.empty <= negligible {
            break;
        }
        match worst.best_halves() {
            Some([low, high]) => {
                *worst = low;
                pieces.push(high);
            }
            None => worst.empty = 0.0,
        }
    }
    Some(pieces.into_iter().map(|piece| piece.hull).collect())
}

impl<'a> Piece<'a> {
    /// `None` if it is flat.
    fn new(whole: &'a [Face], cell: [DVec3; 2], faces: Vec<Face>) -> Option<Self> {
        let surface = faces.iter().filter(|face| face.is_surface);
        let mut points: Vec<_> = surface
            .flat_map(|face| face.corners.map(|corner| corner.as_vec3()))
            .collect();
        let buried = (0..8)
            .map(|bits: usize| {
                DVec3::new(cell[bits & 1].x, cell[bits >> 1 & 1].y, cell[bits >> 2].z)
            })
            .filter(|&corner| corner.is_finite() && contains(whole, corner));
        points.extend(buried.map(|corner| corner.as_vec3()));
        points.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
        points.dedup();
        let hull = try_convex_hull(&points).ok()?;
        let corners = |triangle: &[u32; 3]| triangle.map(|index| hull.0[index as usize].as_dvec3());
        let hull_volume = enclosed(hull.1.iter().map(corners));
        let volume = enclosed(faces.iter().map(|face| face.corners));
        (volume > 0.0 && hull_volume > 0.8 * volume).then(|| Self {
            empty: (hull_volume - volume).max(0.0),
            whole,
            cell,
            faces,
            hull,
            volume,
        })
    }

    fn best_halves(&self) -> Option<[Self; 2]> {
        let cost = |[low, high]: &[Self; 2]| low.empty.powi(2) + high.empty.powi(2);
        (0..3)
            .flat_map(|axis| {
                let (cuts, tolerance) = self.cuts(axis);
                cuts.into_iter().filter_map(move |at| {
                    let half = |side| self.half(axis, at, side, tolerance);
                    Some([half(1.0)?, half(-1.0)?])
                })
            })
            .min_by(|one, other| cost(one).total_cmp(&cost(other)))
    }

    /// The places to try along an axis, and the distance within which a point is on such a plane.
    fn cuts(&self, axis: usize) -> (Vec<f64>, f64) {
        let along = self.hull.0.iter().map(|point| f64::from(point[axis]));
        let low = along.clone().fold(f64::INFINITY, f64::min);
        let length = along.fold(f64::NEG_INFINITY, f64::max) - low;
        let tolerance = 1e-4 * length;
        let mut flats: Vec<(f64, f64)> = Vec::new();
        for face in self.faces.iter().filter(|face| face.is_surface) {
            let [at, second, third] = face.corners.map(|corner| corner[axis]);
            let is_flat = (second - at).abs().max((third - at).abs()) <= tolerance;
            if is_flat && (tolerance..length - tolerance).contains(&(at - low)) {
                match flats
                    .iter_mut()
                    .find(|flat| (flat.0 - at).abs() <= tolerance)
                {
                    Some(flat) => flat.1 += face.area().length(),
                    None => flats.push((at, face.area().length())),
                }
            }
        }
        flats.sort_by(|one, other| other.1.total_cmp(&one.1));
        let even = (1..=EVEN_CUTS).map(|cut| low + length * cut as f64 / (EVEN_CUTS + 1) as f64);
        let flats = flats.iter().take(FACE_CUTS).map(|flat| flat.0);
        (flats.chain(even).collect(), tolerance)
    }

    /// The part behind the plane at `at`, whose outward normal is `side` along the axis.
    fn half(&self, axis: usize, at: f64, side: f64, tolerance: f64) -> Option<Self> {
        let mut faces = Vec::new();
        let mut keep = |polygon: &[DVec3], is_surface| {
            for fan in 2..polygon.len() {
                let corners = [polygon[0], polygon[fan - 1], polygon[fan]];
                let face = Face {
                    corners,
                    is_surface,
                };
                if face.area() != DVec3::ZERO {
                    faces.push(face);
                }
            }
        };
        let (mut behind, mut beyond) = (Vec::new(), Vec::new());
        for face in &self.faces {
            let heights = face.corners.map(|corner| side * (corner[axis] - at));
            if heights.iter().all(|height| height.abs() <= tolerance) {
                keep(
                    &face.corners,
                    face.is_surface && side * face.area()[axis] > 0.0,
                );
                continue;
            }
            behind.clear();
            beyond.clear();
            for (this, next) in [(0, 1), (1, 2), (2, 0)] {
                let is_behind = heights[this] < 0.0;
                let polygon = if is_behind { &mut behind } else { &mut beyond };
                polygon.push(face.corners[this]);
                if is_behind != (heights[next] < 0.0) {
                    let fraction = heights[this] / (heights[this] - heights[next]);
                    let crossing = face.corners[this].lerp(face.corners[next], fraction);
                    behind.push(crossing);
                    beyond.push(crossing);
                }
            }
            beyond.iter_mut().for_each(|point| point[axis] = at);
            keep(
                &behind,
                face.is_surface && heights.iter().any(|&height| height < -tolerance),
            );
            keep(&beyond, false);
        }
        let mut cell = self.cell;
        cell[usize::from(side > 0.0)][axis] = at;
        Self::new(self.whole, cell, faces)
    }
}

/// By the solid angle of the surface (Van Oosterom and Strackee 1983).
fn contains(surface: &[Face], point: DVec3) -> bool {
    let half_angles = surface.iter().map(|face| {
        let [a, b, c] = face
            .corners
            .map(|corner| (corner - point).normalize_or_zero());
        a.dot(b.cross(c))
            .atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    });
    half_angles.sum::<f64>() > 1.5 * std::f64::consts::PI
}

fn enclosed(triangles: impl Iterator<Item = [DVec3; 3]>) -> f64 {
    triangles.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0
}
