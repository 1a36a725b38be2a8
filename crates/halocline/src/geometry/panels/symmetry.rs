//! Finding a solid's mirror planes, and the sector between them that repeats.

use std::collections::HashMap;

use glam::DVec3;

use super::probe::{Slicer, directions};
use crate::geometry::{
    clip::{Tip, mostly_below},
    frame::vertex_mirror,
    surface::{Surface, undirected},
};

/// Two sides count as alike if, under any plane, they differ by less than these shares of the whole
/// volume and area. That leaves room for a hull whose sides were triangulated differently.
const VOLUME_MISMATCH: f64 = 8e-4;
const AREA_MISMATCH: f64 = 5e-3;
/// Where the vertices mirror each other exactly, symmetry was plainly meant, and a coarse mesh's
/// diagonals alone can make its sides differ by this many times more.
const ALLOWANCE_FOR_DIAGONALS: f64 = 12.0;

/// Unless the vertices mirror each other, [`skew`] must also be under this share of the area.
const SKEW: f64 = 1e-4;

/// The part of a closed surface on the positive side of each coordinate plane that mirrors it, and
/// which planes those are. `radii` are its radii of gyration along the axes.
pub(super) fn sector(full: &Surface, radii: DVec3) -> (Surface, [bool; 3]) {
    let slicer = Slicer::new(full);
    let (whole, size) = (full.moments(), full.extents().length());
    let mut sector = full.clone();
    let mirrors = [0, 1, 2].map(|axis| {
        let plane = vertex_mirror(full, DVec3::AXES[axis]);
        let allowance = plane.map_or(1.0, |_| ALLOWANCE_FOR_DIAGONALS);
        let alike = directions(12).all(|direction| {
            let normal = (direction / radii).normalize();
            let levels = [-1.4, -0.7, 0.0, 0.7, 1.4].map(|k| k * (normal * radii).length());
            let sides =
                [normal, normal.reflect(DVec3::AXES[axis])].map(|n| slicer.below(n, &levels));
            sides[0].iter().zip(&sides[1]).all(|(a, b)| {
                (a.volume - b.volume).abs() < allowance * VOLUME_MISMATCH * whole.volume
                    && (a.area - b.area).abs() < allowance * AREA_MISMATCH * whole.area
            })
        });
        let alike = alike && (plane.is_some() || skew(full, radii, axis) < SKEW * whole.area);
        let half = alike.then(|| positive_half(&sector, axis, plane.unwrap_or(0.0), 3e-7 * size));
        // A thin fin may lie mostly to one side of the plane, and would be thinned or thickened.
        let fair = |half: &Surface| {
            let [(volume, moment), (half_volume, half_moment)] =
                [&sector, half].map(cone_integrals);
            let mut shift = (2.0 * half_moment - moment) / radii;
            shift[axis] = 0.0;
            let mismatch = (2.0 * half_volume - volume).abs().max(shift.length());
            (plane.is_some() || mismatch < VOLUME_MISMATCH * volume)
                && (2.0 * half.area() / sector.area() - 1.0).abs() < 2.0 * allowance * AREA_MISMATCH
        };
        half.filter(fair).map(|half| sector = half).is_some()
    });
    (sector, mirrors)
}

/// The largest of the integrals ∫ nᵢnⱼ·(1 or xₖ/radiusₖ) dS that a mirror across `axis` makes zero.
///
/// A rudder that is put over hardly changes volumes or areas, but it does change these.
fn skew(surface: &Surface, radii: DVec3, axis: usize) -> f64 {
    let mut integrals = [[DVec3::ZERO; 3]; 4];
    for [a, b, c] in surface.faces() {
        let facing = 0.5 * (b - a).cross(c - a);
        let weights = ((a + b + c) / (3.0 * radii)).extend(1.0).to_array();
        for (rows, weight) in integrals.iter_mut().zip(weights) {
            for (i, row) in rows.iter_mut().enumerate() {
                *row += facing.normalize_or_zero() * (facing[i] * weight);
            }
        }
    }
    let indices = (0..36).map(|index| [index / 9, index / 3 % 3, index % 3]);
    let odd =
        indices.filter(|indices| indices.iter().filter(|&&index| index == axis).count() % 2 == 1);
    odd.map(|[k, i, j]| integrals[k][i][j].abs())
        .fold(0.0, f64::max)
}

/// The volume and its moment for a surface that the coordinate planes close.
fn cone_integrals(surface: &Surface) -> (f64, DVec3) {
    surface
        .faces()
        .fold((0.0, DVec3::ZERO), |(volume, moment), [a, b, c]| {
            let piece = a.dot(b.cross(c)) / 6.0;
            (volume + piece, moment + (a + b + c) * (piece / 4.0))
        })
}

/// The open surface beyond `offset` along an axis, moved so that its rim lies exactly at zero.
fn positive_half(surface: &Surface, axis: usize, offset: f64, snap: f64) -> Surface {
    let mut cut = surface.clone().mapped(|mut vertex| {
        vertex[axis] -= offset;
        if vertex[axis].abs() < snap {
            vertex[axis] = 0.0;
        }
        vertex
    });
    let (mut rim, mut kept) = (HashMap::new(), Vec::new());
    for &triangle in &surface.triangles {
        let heights = cut.corners(triangle).map(|corner| -corner[axis]);
        let Some(tip) = Tip::of(heights) else {
            kept.extend(mostly_below(heights).then_some(triangle));
            continue;
        };
        let [a, b, c] = tip.order.map(|corner| triangle[corner]);
        let [ab, ac] = [[a, b], [a, c]].map(|edge| {
            let [from, to] = edge.map(|index| cut.vertices[index as usize]);
            match (from[axis], to[axis]) {
                (0.0, _) => edge[0],
                (_, 0.0) => edge[1],
                (near, far) => *rim.entry(undirected(edge)).or_insert_with(|| {
                    let mut point = from.lerp(to, near / (near - far));
                    point[axis] = 0.0;
                    cut.add_vertex(point)
                }),
            }
        });
        if tip.sign > 0.0 {
            kept.push([a, ab, ac]);
        } else {
            kept.extend([[ab, b, c], [ab, c, ac]]);
        }
    }
    cut.select(
        kept.into_iter()
            .filter(|[a, b, c]| a != b && b != c && c != a),
    )
}
