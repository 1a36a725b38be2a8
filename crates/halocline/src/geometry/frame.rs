//! The canonical frame of a solid, found from its geometry alone.
//!
//! The axes are the principal axes of the volume, longest extent first. Where principal moments
//! tie, as for a cube or a square raft, the largest flat faces decide, and where there are none the
//! given axes do. Each axis points towards the solid's longer tail.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};

use super::surface::{Moments, Surface, outer, vector_area};

/// Principal moments closer than this, relatively, cannot be trusted to fix the axes.
const TIE: f64 = 1e-3;
/// The least share of the area that parallel faces need in order to break a tie.
const DOMINANT_SHARE: f64 = 0.02;

pub(super) fn canonical_axes(surface: &Surface, moments: &Moments) -> DMat3 {
    let (values, principal) = principal_axes(moments.spread);
    let tied = |index: usize| values[index] - values[index + 1] < TIE * values[index];

    let axes = match (tied(0), tied(1)) {
        (false, false) => principal,
        (upper, lower) => {
            let normals = dominant_normals(surface, moments.area);
            let first = match (upper, lower) {
                (true, true) => normals.first().copied().unwrap_or(DVec3::X),
                (true, false) => principal[2],
                _ => principal[0],
            };
            let across = |direction: &DVec3| direction.reject_from_normalized(first);
            let second = (normals.iter().chain(&DVec3::AXES).map(across))
                .find(|direction| direction.length() > 0.5)
                .map_or(first.any_orthonormal_vector(), DVec3::normalize);
            [first, second, first.cross(second)]
        }
    };

    let axes = squared_to_mirror(surface, axes);

    let extents = axes.map(|axis| {
        let along = surface.vertices.iter().map(|vertex| vertex.dot(axis));
        along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)
    });
    let mut axes = longest_first(extents.into()).map(|index| axes[index]);
    let skews = axes.map(|axis| skewness(surface, moments, axis));
    for (axis, skew) in axes.iter_mut().zip(skews) {
        let symmetric = skew.abs() < 1e-3;
        let sign = if symmetric {
            axis[axis.abs().max_position()]
        } else {
            skew
        };
        *axis *= sign.signum();
    }
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        let least = (1..3).fold(0, |least, index| {
            if skews[index].abs() < skews[least].abs().max(1e-3) {
                index
            } else {
                least
            }
        });
        axes[least] = -axes[least];
    }
    DMat3::from_cols(axes[0], axes[1], axes[2])
}

/// Turns the axes a little so that one is exactly normal to a plane that mirrors the vertices, if
/// there is one. Two sides triangulated differently tilt the volume's axes off that plane.
fn squared_to_mirror(surface: &Surface, axes: [DVec3; 3]) -> [DVec3; 3] {
    let mean = vertex_mean(surface);
    let spread: DMat3 = surface
        .vertices
        .iter()
        .map(|v| outer(v - mean, v - mean))
        .sum();
    let (values, normals) = principal_axes(spread);
    for (index, normal) in normals.into_iter().enumerate() {
        let distinct = (0..3)
            .all(|other| other == index || (values[other] / values[index] - 1.0).abs() > 0.05);
        if let Some(&near) = axes.iter().find(|axis| axis.dot(normal).abs() > 0.999)
            && distinct
            && vertex_mirror(surface, normal).is_some()
        {
            let normal = normal * near.dot(normal).signum();
            // Two reflections make the least rotation that takes one onto the other.
            let halfway = (near + normal).normalize();
            return axes.map(|axis| axis.reflect(halfway).reflect(normal));
        }
    }
    axes
}

fn vertex_mean(surface: &Surface) -> DVec3 {
    surface.vertices.iter().sum::<DVec3>() / surface.vertices.len() as f64
}

/// Where along `normal` a plane mirrors the vertices, if one does.
pub(super) fn vertex_mirror(surface: &Surface, normal: DVec3) -> Option<f64> {
    let (mean, tolerance) = (vertex_mean(surface), 1e-5 * surface.extents().length());
    // A vertex and its image lie side by side when sorted along any direction in the plane.
    let (first, second) = normal.any_orthonormal_pair();
    let place = |vertex: &DVec3| vertex.dot(0.5403 * first + 0.8415 * second);
    let mut sorted = surface.vertices.clone();
    sorted.sort_unstable_by(|a, b| place(a).total_cmp(&place(b)));
    let has_image = |vertex: &DVec3| {
        let image = mean + (vertex - mean).reflect(normal);
        let start = sorted.partition_point(|other| place(other) < place(vertex) - 2.0 * tolerance);
        let mut near = sorted[start..]
            .iter()
            .take_while(|other| place(other) <= place(vertex) + 2.0 * tolerance);
        near.any(|other| other.abs_diff_eq(image, tolerance))
    };
    sorted.iter().all(has_image).then(|| mean.dot(normal))
}

/// The eigenvalues of a symmetric matrix in falling order, relative to their sum, and their vectors.
fn principal_axes(spread: DMat3) -> ([f64; 3], [DVec3; 3]) {
    let spread = spread / spread.diagonal().element_sum();
    let eigen = nalgebra::Matrix3::from(spread.to_cols_array_2d()).symmetric_eigen();
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let vector = |index| DVec3::from_slice(eigen.eigenvectors.column(index).as_slice());
    (
        order.map(|index| eigen.eigenvalues[index]),
        order.map(vector),
    )
}

/// The axes in falling order of extent. Near ties keep their given order.
pub(super) fn longest_first(extents: DVec3) -> [usize; 3] {
    let mut order = [0, 1, 2];
    for index in [0, 1, 0] {
        if extents[order[index + 1]] > extents[order[index]] * (1.0 + 1e-5) {
            order.swap(index, index + 1);
        }
    }
    order
}

/// The directions shared by a good part of the area, largest part first.
fn dominant_normals(surface: &Surface, area: f64) -> Vec<DVec3> {
    let mut bins: BTreeMap<[i32; 3], DVec3> = BTreeMap::new();
    for face in surface.faces().map(vector_area) {
        if let Some(normal) = face.try_normalize() {
            // Opposite faces count together. The odd direction is one that no real face is square to.
            let sign = normal.dot(DVec3::new(0.8191, 0.4637, 0.3377)).signum();
            let bin = (normal * sign * 201.3).round().as_ivec3().to_array();
            *bins.entry(bin).or_default() += face * sign;
        }
    }
    let mut normals: Vec<DVec3> = (bins.into_values())
        .filter(|sum| sum.length() > DOMINANT_SHARE * area)
        .collect();
    normals.sort_by_key(|sum| {
        let share = (sum.length() / area * 1e4).round() as i64;
        let nearest_given = sum.abs().max_position();
        (
            -share,
            nearest_given,
            -(sum.normalize().abs().max_element() * 1e4) as i64,
        )
    });
    normals.into_iter().map(DVec3::normalize).collect()
}

/// The volume's third moment along `axis`, over the cube of its standard deviation.
fn skewness(surface: &Surface, moments: &Moments, axis: DVec3) -> f64 {
    let third: f64 = surface
        .faces()
        .map(|face| {
            let corners = face.map(|corner| corner - moments.centroid);
            let volume = corners[0].dot(corners[1].cross(corners[2])) / 6.0;
            let [a, b, c] = corners.map(|corner| corner.dot(axis));
            volume * ((a + b + c) * (a * a + b * b + c * c) + a * b * c) / 20.0
        })
        .sum();
    let variance = axis.dot(moments.spread * axis) / moments.volume;
    third / moments.volume / variance.powf(1.5)
}
