//! The working form of a triangle mesh, and its integrals.
//!
//! Volume integrals are sums over the signed tetrahedra that join each triangle to one point.
//! They are exact for any closed surface.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3};

#[derive(Clone, Debug, Default)]
pub(super) struct Surface {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// The integrals of a solid up to second order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moments {
    pub volume: f64,
    pub area: f64,
    pub centroid: DVec3,
    /// ∫ r rᵀ dV, with r measured from the centroid.
    pub spread: DMat3,
}

impl Moments {
    /// The moments after a rigid motion.
    pub fn placed(self, placement: DAffine3) -> Self {
        Self {
            centroid: placement.transform_point3(self.centroid),
            spread: placement.matrix3 * self.spread * placement.matrix3.transpose(),
            ..self
        }
    }
}

pub(super) fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// The outward normal times the area.
pub(super) fn vector_area([a, b, c]: [DVec3; 3]) -> DVec3 {
    0.5 * (b - a).cross(c - a)
}

pub(super) fn edges_of([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

pub(super) fn undirected([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

pub(super) fn bounds_of(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    let nothing = [DVec3::INFINITY, DVec3::NEG_INFINITY];
    let grow = |[low, high]: [DVec3; 2], point| [low.min(point), high.max(point)];
    points.into_iter().fold(nothing, grow)
}

impl Surface {
    pub fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }

    pub fn faces(&self) -> impl Iterator<Item = [DVec3; 3]> + '_ {
        self.triangles.iter().map(|&t| self.corners(t))
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        bounds_of(self.vertices.iter().copied())
    }

    pub fn extents(&self) -> DVec3 {
        let [low, high] = self.bounds();
        high - low
    }

    pub fn area(&self) -> f64 {
        self.faces().map(|face| vector_area(face).length()).sum()
    }

    /// Whether a closed surface is, on average, no thicker than single-precision rounding.
    pub fn is_flat(&self) -> bool {
        let moments = self.moments();
        moments.volume.abs() <= 3e-7 * moments.area * self.extents().length()
    }

    pub fn moments(&self) -> Moments {
        // An apex inside the bounds keeps the digits of a mesh that lies far from its origin.
        let [low, high] = self.bounds();
        let apex = 0.5 * (low + high);
        let (mut volume, mut area) = (0.0, 0.0);
        let (mut first, mut second) = (DVec3::ZERO, DMat3::ZERO);
        for face in self.faces() {
            let [a, b, c] = face.map(|corner| corner - apex);
            let (piece, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
            volume += piece;
            area += vector_area(face).length();
            first += sum * (piece / 4.0);
            second += (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum)) * (piece / 20.0);
        }
        let offset = first / volume;
        Moments {
            volume,
            area,
            centroid: apex + offset,
            spread: second - outer(offset, first),
        }
    }

    /// The surface with every vertex moved by a map that does not mirror it.
    pub fn mapped(mut self, map: impl Fn(DVec3) -> DVec3) -> Self {
        for vertex in &mut self.vertices {
            *vertex = map(*vertex);
        }
        self
    }

    pub fn placed(self, placement: DAffine3) -> Self {
        self.mapped(|vertex| placement.transform_point3(vertex))
    }

    pub fn add_vertex(&mut self, vertex: DVec3) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    pub fn joined(pieces: &[Self]) -> Self {
        let mut all = Self::default();
        for piece in pieces {
            let base = all.vertices.len() as u32;
            all.vertices.extend(&piece.vertices);
            all.triangles
                .extend(piece.triangles.iter().map(|t| t.map(|index| base + index)));
        }
        all
    }

    /// Separate triangles joined wherever their corners are equal.
    pub fn from_faces(faces: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        let mut surface = Self::default();
        let mut known = HashMap::new();
        for face in faces {
            let triangle = face.map(|corner| {
                // Adding zero turns −0 into +0.
                let key = corner.to_array().map(|value| (value + 0.0).to_bits());
                *known
                    .entry(key)
                    .or_insert_with(|| surface.add_vertex(corner))
            });
            surface.triangles.push(triangle);
        }
        surface
    }

    /// The surface joined to its reflections in the chosen coordinate planes, along the vertices
    /// that lie exactly on them. The original vertices keep their indices.
    pub fn mirrored(mut self, mirrors: [bool; 3]) -> Self {
        for axis in (0..3).filter(|&axis| mirrors[axis]) {
            let images: Vec<u32> = (0..self.vertices.len())
                .map(|index| {
                    let mut image = self.vertices[index];
                    if image[axis] == 0.0 {
                        return index as u32;
                    }
                    image[axis] = -image[axis];
                    self.add_vertex(image)
                })
                .collect();
            for index in 0..self.triangles.len() {
                let [a, b, c] = self.triangles[index].map(|vertex| images[vertex as usize]);
                self.triangles.push([a, c, b]);
            }
        }
        self
    }
}
