//! Shifting vertices along their normals until the panels float as the solid does.
//!
//! Moving a vertex by s along d changes the volume below a plane by s ∫ φ d·n dA, and its moment by
//! s ∫ φ x d·n dA, over the wet surface, where φ is the vertex's hat function. The shifts that best
//! cancel the errors on all the probing planes come from damped least squares.

use glam::DVec3;
use nalgebra::{DMatrix, DVector};

use super::{
    probe::{Probes, wet_hats},
    sector::Sector,
};
use crate::geometry::{crossing::crossing_counts, surface::vector_area};

/// Shifting every vertex by this share of its edges' length is as bad as missing by the tolerance
/// on every plane.
const RESTRAINT: f64 = 0.2;

pub(super) fn fit(sector: &mut Sector, probes: &Probes, longest_edge: f64) {
    let mut shifts = allowed_shifts(sector);
    if shifts.iter().all(|&shift| shift == DVec3::ZERO) {
        return;
    }
    let jacobian = jacobian(sector, probes, &shifts);
    let mut normal_matrix = &jacobian * jacobian.transpose();
    let damping = (jacobian.ncols() / 4) as f64 / shifts.len() as f64;
    normal_matrix.set_diagonal(&normal_matrix.diagonal().add_scalar(damping));
    // The second step takes up what the first left, for the vertices that are still free to move.
    for _ in 0..2 {
        let errors = probes.errors(&sector.whole());
        let weights = probes
            .stacks
            .iter()
            .flat_map(|stack| stack.levels.iter().map(|_| stack.weight));
        let weighted = errors
            .iter()
            .zip(weights)
            .flat_map(|(e, weight)| e.map(|e| e * weight));
        let mut gradient = &jacobian * DVector::from_iterator(jacobian.ncols(), weighted);
        for held in (0..shifts.len()).filter(|&vertex| shifts[vertex] == DVec3::ZERO) {
            normal_matrix.fill_row(held, 0.0);
            normal_matrix.fill_column(held, 0.0);
            (normal_matrix[(held, held)], gradient[held]) = (1.0, 0.0);
        }
        let Some(factors) = normal_matrix.clone().cholesky() else {
            return;
        };
        let steps = factors.solve(&gradient);
        let before = sector.clone();
        for (index, vertex) in sector.surface.vertices.iter_mut().enumerate() {
            *vertex -= shifts[index] * steps[index].clamp(-1.0, 1.0);
        }
        while let Some(culprits) = spoilers(sector, &before, longest_edge) {
            for vertex in culprits {
                sector.surface.vertices[vertex] = before.surface.vertices[vertex];
                shifts[vertex] = DVec3::ZERO;
            }
        }
    }
}

/// Each vertex's unit of movement: along its normal, as far as its planes let it.
fn allowed_shifts(sector: &Sector) -> Vec<DVec3> {
    let surface = &sector.surface;
    (sector.stars().iter().zip(&surface.vertices))
        .map(|(star, &point)| {
            let areas = star
                .iter()
                .map(|&f| vector_area(surface.corners(surface.triangles[f as usize])));
            let (normal, area) = areas.fold((DVec3::ZERO, 0.0), |(n, a), own| {
                (n + own, a + own.length())
            });
            let freedom = sector.freedom(point, sector.mirrors_at(point), star.iter().copied());
            match freedom.map(|freedom| freedom.free * normal) {
                Some(free) if free.length() > 0.02 * area => {
                    free.normalize() * RESTRAINT * (area / star.len() as f64).sqrt()
                }
                _ => DVec3::ZERO,
            }
        })
        .collect()
}

/// A row for each vertex, and four columns for each plane.
fn jacobian(sector: &Sector, probes: &Probes, shifts: &[DVec3]) -> DMatrix<f64> {
    let whole = sector.whole();
    // Mirroring repeats the triangles in order, with two corners swapped in each reflection.
    let count = sector.surface.triangles.len();
    let faces: Vec<_> = (whole.faces().enumerate())
        .map(|(index, mut corners)| {
            if (index / count).count_ones() % 2 == 1 {
                corners.swap(1, 2);
            }
            let triangle = sector.surface.triangles[index % count];
            let area = vector_area(sector.surface.corners(triangle));
            (
                corners,
                triangle,
                triangle.map(|vertex| shifts[vertex as usize].dot(area)),
            )
        })
        .collect();
    let mut entries = Vec::new();
    for stack in &probes.stacks {
        let along: Vec<_> = faces
            .iter()
            .map(|face| face.0.map(|c| c.dot(stack.normal)))
            .collect();
        for (level, target) in stack.levels.iter().zip(&stack.targets) {
            let mut changes = vec![(0.0, DVec3::ZERO); shifts.len()];
            for ((corners, triangle, sweeps), along) in faces.iter().zip(&along) {
                if along.iter().any(|height| height < level) {
                    let hats = wet_hats(*corners, along.map(|height| height - level));
                    for corner in 0..3 {
                        let change = &mut changes[triangle[corner] as usize];
                        change.0 += sweeps[corner] * hats[corner].0;
                        change.1 += sweeps[corner] * hats[corner].1;
                    }
                }
            }
            let scale = probes.scale(target);
            let scaled: Vec<[f64; 4]> = changes.iter().map(|&(v, m)| scale(v, m)).collect();
            for column in 0..4 {
                entries.extend(scaled.iter().map(|change| change[column] * stack.weight));
            }
        }
    }
    DMatrix::from_vec(shifts.len(), entries.len() / shifts.len(), entries)
}

/// The moved vertices of triangles that now fold, cross or have grown too long; None if none do.
fn spoilers(sector: &Sector, before: &Sector, longest_edge: f64) -> Option<Vec<usize>> {
    let (now, then) = (&sector.surface, &before.surface);
    let misshapen =
        (now.faces().zip(then.faces()).enumerate()).filter_map(|(index, (now, then))| {
            let turned = vector_area(now).dot(vector_area(then).normalize_or_zero())
                < 0.7 * vector_area(now).length();
            let astray = (0..3).any(|corner| {
                now[corner].distance(now[(corner + 1) % 3]) > longest_edge
                    || !sector.admits(now[corner], sector.mirrors_at(then[corner]))
            });
            (turned || astray).then_some(index)
        });
    let crossings = crossing_counts(now, now.faces(), 1e-7 * sector.size).enumerate();
    let culprits: Vec<usize> = (misshapen.chain(
        crossings
            .filter(|&(_, count)| count > 0)
            .map(|(face, _)| face),
    ))
    .flat_map(|face| now.triangles[face].map(|vertex| vertex as usize))
    .filter(|&vertex| now.vertices[vertex] != then.vertices[vertex])
    .collect();
    (!culprits.is_empty()).then_some(culprits)
}
