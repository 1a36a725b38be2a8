//! Sums of squared distances to planes (Garland and Heckbert, 1997).

use std::ops::{Add, AddAssign};

use glam::{DMat3, DVec3};

use super::sector::{Freedom, Sector};
use crate::geometry::{
    surface::{edges_of, outer, vector_area},
    topology::Edges,
};

/// A faint pull towards the points themselves, which spaces vertices evenly over flat faces.
const ANCHOR: f64 = 1e-5;
/// A firmer one on faces that are held flat anyway, so that a keel keeps more than two triangles.
const FLAT_ANCHOR: f64 = 3e-4;
/// A convex edge counts as a fillet of this radius, as a share of the solid's diagonal. Without
/// it nothing would hold the outline of a thin fin.
const FILLET: f64 = 0.01;

/// xᵀ A x − 2 bᵀ x + c.
#[derive(Clone, Copy)]
pub(super) struct Quadric {
    a: DMat3,
    b: DVec3,
    c: f64,
}

impl Quadric {
    const ZERO: Self = Self {
        a: DMat3::ZERO,
        b: DVec3::ZERO,
        c: 0.0,
    };

    fn about(point: DVec3, normal: DVec3, weight: f64) -> Self {
        let a = (outer(normal, normal) + DMat3::IDENTITY * ANCHOR) * weight;
        Self {
            a,
            b: a * point,
            c: point.dot(a * point),
        }
    }

    /// One for each vertex, from the surface around it.
    pub fn of_vertices(sector: &Sector) -> Vec<Self> {
        let surface = &sector.surface;
        let neighbors = Edges::of(&surface.triangles).neighbors();
        // A sliver's normal is only rounding error.
        let normals: Vec<Option<DVec3>> = (surface.faces())
            .map(|[a, b, c]| {
                let (area, perimeter) = (
                    vector_area([a, b, c]),
                    a.distance(b) + b.distance(c) + c.distance(a),
                );
                (area.length() > 1e-7 * sector.size * perimeter).then(|| area.normalize())
            })
            .collect();
        let among_flats: Vec<bool> = (sector.stars().iter())
            .map(|star| {
                star.iter()
                    .all(|&face| sector.flats[face as usize].is_some())
            })
            .collect();
        let mut quadrics = vec![Self::ZERO; surface.vertices.len()];
        let mut add = |vertices: &[u32], normal: DVec3, weight: f64| {
            for &vertex in vertices {
                let point = surface.vertices[vertex as usize];
                quadrics[vertex as usize] +=
                    Self::about(point, normal, weight / vertices.len() as f64);
            }
        };
        for (face, &triangle) in surface.triangles.iter().enumerate() {
            let Some(normal) = normals[face] else {
                add(&triangle, DVec3::ZERO, (1e-6 * sector.size).powi(2));
                continue;
            };
            let area = vector_area(surface.corners(triangle)).length();
            add(&triangle, normal, area);
            for &vertex in triangle
                .iter()
                .filter(|&&vertex| among_flats[vertex as usize])
            {
                add(&[vertex], DVec3::ZERO, area / 3.0 * FLAT_ANCHOR / ANCHOR);
            }
            for (edge, other) in edges_of(triangle).into_iter().zip(neighbors[face]) {
                let [from, to] = edge.map(|index| surface.vertices[index as usize]);
                let mirror = (sector.mirrors_at(from) & sector.mirrors_at(to)).trailing_zeros();
                let beyond = match other {
                    Some(other) => normals[other as usize],
                    None => DVec3::AXES
                        .get(mirror as usize)
                        .map(|&axis| normal.reflect(axis)),
                };
                if let Some(beyond) = beyond
                    && normal.cross(beyond).dot(to - from) > 0.0
                    && let Some(outward) = (normal + beyond).try_normalize()
                {
                    let strip = 0.5 * normal.distance(beyond) * FILLET * sector.size;
                    add(&edge, outward, strip * from.distance(to));
                }
            }
        }
        quadrics
    }

    pub fn at(&self, point: DVec3) -> f64 {
        (point.dot(self.a * point - 2.0 * self.b) + self.c).max(0.0)
    }

    /// The allowed point where it is least.
    pub fn least_within(&self, Freedom { point, free }: Freedom) -> DVec3 {
        let scale = self.a.diagonal().element_sum().recip();
        let system = free * (self.a * scale) * free + (DMat3::IDENTITY - free);
        point + free * (system.inverse() * (free * (self.b - self.a * point) * scale))
    }
}

impl Add for Quadric {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            a: self.a + other.a,
            b: self.b + other.b,
            c: self.c + other.c,
        }
    }
}

impl AddAssign for Quadric {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
