//! Finding triangles that pass through each other.

use glam::DVec3;

use super::{
    surface::{Surface, bounds_of, vector_area},
    tree::Tree,
};

/// Whether an edge of either triangle pierces the other, reaching over `tolerance` metres to both
/// sides of it. Triangles that only touch or share corners do not cross.
pub(super) fn cross(a: [DVec3; 3], b: [DVec3; 3], tolerance: f64) -> bool {
    pierces(a, b, tolerance) || pierces(b, a, tolerance)
}

fn pierces(edges: [DVec3; 3], face: [DVec3; 3], tolerance: f64) -> bool {
    let area = vector_area(face);
    let heights = edges.map(|corner| area.dot(corner - face[0]));
    [(0, 1), (1, 2), (2, 0)].into_iter().any(|(i, j)| {
        let (from, to) = (heights[i], heights[j]);
        if from * to >= 0.0 || from.abs().min(to.abs()) <= tolerance * area.length() {
            return false;
        }
        if face.contains(&edges[i]) || face.contains(&edges[j]) {
            return false;
        }
        let hit = edges[i].lerp(edges[j], from / (from - to));
        (0..3).all(|k| vector_area([face[k], face[(k + 1) % 3], hit]).dot(area) >= 0.0)
    })
}

/// For each of `faces`, how many of the surface's triangles it crosses.
pub(super) fn crossing_counts(
    surface: &Surface,
    faces: impl Iterator<Item = [DVec3; 3]>,
    tolerance: f64,
) -> impl Iterator<Item = usize> {
    let tree = Tree::new(surface.faces().map(bounds_of));
    faces.map(move |face| {
        let near = tree.touching(bounds_of(face)).into_iter();
        near.filter(|&other| cross(face, surface.corners(surface.triangles[other]), tolerance))
            .count()
    })
}
