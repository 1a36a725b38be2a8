//! Filling a loop of vertices with triangles.
//!
//! A warped loop gets the triangulation of least area (Barequet and Sharir, 1995), which spans an
//! open deck from gunwale to gunwale. A flat or very long one is clipped ear by ear in its plane.

use glam::DVec3;
use manifold_rust::{linalg::Vec2, polygon::triangulate};

use super::surface::{bounds_of, vector_area};

/// The search for least area takes the cube of this many steps.
const LONGEST_SEARCHED_LOOP: usize = 400;

/// Triangles, wound as the loop is, that index `points`.
pub(super) fn fill(points: &[DVec3]) -> Vec<[usize; 3]> {
    let fan = || (2..points.len()).map(|i| [0, i - 1, i]).collect::<Vec<_>>();
    if points.len() <= 3 {
        return fan();
    }
    let areas: Vec<DVec3> = (fan().iter().map(|t| vector_area(t.map(|i| points[i])))).collect();
    let normal = areas.iter().sum::<DVec3>().normalize_or(DVec3::Z);
    if points.len() == 4 {
        let convex = areas.iter().all(|area| area.dot(normal) > 0.0);
        return if convex {
            fan()
        } else {
            vec![[1, 2, 3], [1, 3, 0]]
        };
    }
    let [low, high] = bounds_of(points.iter().copied());
    let off_plane =
        |point: &DVec3| (point - points[0]).dot(normal).abs() > 1e-5 * low.distance(high);
    if points.len() <= LONGEST_SEARCHED_LOOP && points.iter().any(off_plane) {
        return least_area(points);
    }
    let (u, v) = normal.any_orthonormal_pair();
    let flat = |point: &DVec3| Vec2::new((point - points[0]).dot(u), (point - points[0]).dot(v));
    let ears = triangulate(&vec![points.iter().map(flat).collect()], -1.0, false);
    if ears.len() + 2 != points.len() {
        return fan();
    }
    ears.iter()
        .map(|t| [t.x, t.y, t.z].map(|i| i as usize))
        .collect()
}

fn least_area(points: &[DVec3]) -> Vec<[usize; 3]> {
    let count = points.len();
    // For the stretch from i to k: its least cost, and the vertex that its closing triangle uses.
    let mut best = vec![(0.0, 0); count * count];
    for span in 2..count {
        for i in 0..count - span {
            let k = i + span;
            let through = |j: usize| {
                let area = vector_area([points[i], points[j], points[k]]).length();
                (best[i * count + j].0 + best[j * count + k].0 + area, j)
            };
            let least = (i + 1..k).map(through).min_by(|a, b| a.0.total_cmp(&b.0));
            let (cost, j) = least.unwrap_or_default();
            // Among equal areas, short diagonals win.
            best[i * count + k] = (cost + 1e-3 * points[i].distance_squared(points[k]), j);
        }
    }
    let mut triangles = Vec::new();
    let mut stretches = vec![(0, count - 1)];
    while let Some((i, k)) = stretches.pop() {
        if k > i + 1 {
            let j = best[i * count + k].1;
            triangles.push([i, j, k]);
            stretches.extend([(i, j), (j, k)]);
        }
    }
    triangles
}
