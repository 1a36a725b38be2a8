//! The part of a surface that is being reduced, and the planes that its vertices must stay in.

use std::collections::{BinaryHeap, HashMap};

use glam::{DMat3, DVec3};

use crate::geometry::{
    flats::{Plane, flats},
    surface::{Surface, edges_of, outer, undirected},
    topology::Edges,
};

/// A flat is kept exactly if it has this share of the area and sharp edges nearly all round, or
/// the larger share whatever its edges. The rest are taken for facets of a curve.
const FACE_SHARE: f64 = 2e-3;
const FACET_SHARE: f64 = 0.04;

/// A surface that is closed but for its rims on the mirror planes.
#[derive(Clone)]
pub(super) struct Sector {
    pub surface: Surface,
    pub mirrors: [bool; 3],
    /// For each triangle, the flat face that it is part of.
    pub flats: Vec<Option<u32>>,
    pub planes: Vec<Plane>,
    /// The whole solid's diagonal.
    pub size: f64,
}

/// The points that satisfy some planes: `point`, plus anything that `free` projects onto.
#[derive(Clone, Copy)]
pub(super) struct Freedom {
    pub point: DVec3,
    pub free: DMat3,
}

impl Freedom {
    /// Adds a plane, unless the directions that are still free barely cross it.
    pub fn hold(&mut self, plane: Plane, least_slope: f64) -> bool {
        let across = self.free * plane.normal;
        let slope = across.length_squared();
        if slope <= least_slope * least_slope {
            return false;
        }
        self.point -= across * (plane.height(self.point) / slope);
        self.free -= outer(across, across / slope);
        true
    }
}

impl Sector {
    pub fn new(surface: Surface, mirrors: [bool; 3], size: f64) -> Self {
        let neighbors = Edges::of(&surface.triangles).neighbors();
        let (mut tags, mut planes) = (vec![None; neighbors.len()], Vec::new());
        let area = surface.area();
        for flat in flats(&surface, &neighbors, 1e-6 * size, FACE_SHARE) {
            if flat.sharpness > 0.75 || flat.area > FACET_SHARE * area {
                flat.faces
                    .iter()
                    .for_each(|&face| tags[face] = Some(planes.len() as u32));
                planes.push(flat.plane);
            }
        }
        Self {
            surface,
            mirrors,
            flats: tags,
            planes,
            size,
        }
    }

    /// How many triangles the whole surface has for each of these.
    pub fn copies(&self) -> usize {
        1 << self.mirrors.iter().filter(|&&mirror| mirror).count()
    }

    pub fn panel_count(&self) -> usize {
        self.copies() * self.surface.triangles.len()
    }

    pub fn whole(&self) -> Surface {
        self.surface.clone().mirrored(self.mirrors)
    }

    /// A bit for each mirror plane that a point lies on.
    pub fn mirrors_at(&self, point: DVec3) -> u32 {
        point.cmpeq(DVec3::ZERO).bitmask() & glam::BVec3::from(self.mirrors).bitmask()
    }

    /// Whether a point lies on the given mirrors, and clear of the others on their positive side.
    pub fn admits(&self, point: DVec3, on: u32) -> bool {
        (0..3).all(|axis| {
            !self.mirrors[axis] || on >> axis & 1 == 1 || point[axis] > 1e-9 * self.size
        })
    }

    /// Where a vertex near `point` may go if it lies on the mirrors `on` and belongs to `faces`.
    /// None if their planes do not meet.
    pub fn freedom(
        &self,
        point: DVec3,
        on: u32,
        faces: impl Iterator<Item = u32>,
    ) -> Option<Freedom> {
        let free = DVec3::from([0, 1, 2].map(|axis| f64::from(!on >> axis & 1)));
        let mut freedom = Freedom {
            point: point * free,
            free: DMat3::from_diagonal(free),
        };
        for flat in faces.filter_map(|face| self.flats[face as usize]) {
            let plane = self.planes[flat as usize];
            if !freedom.hold(plane, 5e-3) && plane.height(freedom.point).abs() > 4e-6 * self.size {
                return None;
            }
        }
        Some(freedom)
    }

    /// The triangles around each vertex.
    pub fn stars(&self) -> Vec<Vec<u32>> {
        let mut stars = vec![Vec::new(); self.surface.vertices.len()];
        for (triangle, face) in self.surface.triangles.iter().zip(0..) {
            triangle
                .iter()
                .for_each(|&vertex| stars[vertex as usize].push(face));
        }
        stars
    }

    /// Halves edges, longest first, until none is over `limit`.
    pub fn split_long_edges(&mut self, limit: f64) {
        let mut users: HashMap<[u32; 2], Vec<usize>> = HashMap::new();
        let mut queue = BinaryHeap::new();
        let mut changed: Vec<usize> = (0..self.flats.len()).collect();
        loop {
            for face in changed.drain(..) {
                for edge in edges_of(self.surface.triangles[face]).map(undirected) {
                    let [a, b] = edge.map(|index| self.surface.vertices[index as usize]);
                    if a.distance(b) > limit {
                        let faces = users.entry(edge).or_default();
                        if faces.is_empty() {
                            queue.push((a.distance(b).to_bits(), edge));
                        }
                        faces.push(face);
                    }
                }
            }
            let Some((_, edge)) = queue.pop() else { return };
            let [a, b] = edge.map(|index| self.surface.vertices[index as usize]);
            let middle = self.surface.add_vertex(a.midpoint(b));
            for face in users.remove(&edge).unwrap_or_default() {
                let triangle = self.surface.triangles[face];
                // An earlier split may have passed the edge on to a new triangle.
                if edge.iter().all(|end| triangle.contains(end)) {
                    let half =
                        |end| triangle.map(|vertex| if vertex == end { middle } else { vertex });
                    changed.extend([face, self.flats.len()]);
                    self.surface.triangles[face] = half(edge[0]);
                    self.surface.triangles.push(half(edge[1]));
                    self.flats.push(self.flats[face]);
                }
            }
        }
    }
}
