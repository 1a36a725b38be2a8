//! Reducing a surface by collapsing its cheapest edges.
//!
//! Each edge merges into the point of least quadric error (Garland and Heckbert, 1997) among those
//! that keep the enclosed volume (Lindstrom and Turk, 1998) and lie in the flat faces and mirror
//! planes that its ends lay in. A collapse is refused if it would change the topology, fold a
//! triangle over, make too long an edge or push one part of the surface through another.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::DVec3;

use super::{quadric::Quadric, sector::Sector};
use crate::geometry::{
    crossing::cross,
    flats::Plane,
    surface::{bounds_of, edges_of, vector_area},
    topology::Edges,
    tree::{Bounds, overlap},
};

/// Crossings are looked for at this many triangles and fewer. Above it, vertices barely move.
const CHECKED_TRIANGLES: usize = 6000;
/// A collapse may make triangles thinner than this only where there were such already.
const LEAST_QUALITY: f64 = 0.03;

/// What a collapse must respect, besides the topology and the planes.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub longest_edge: f64,
    pub uncrossed: bool,
}

pub(super) struct Reducer {
    sector: Sector,
    rules: Rules,
    quadrics: Vec<Quadric>,
    /// The live triangles around each vertex.
    stars: Vec<Vec<u32>>,
    /// Each triangle's box; None once it has gone.
    boxes: Vec<Option<Bounds>>,
    live: usize,
}

/// One for an equilateral triangle, and zero for a flat one.
fn quality([a, b, c]: [DVec3; 3]) -> f64 {
    let squares = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
    4.0 * 3f64.sqrt() * vector_area([a, b, c]).length() / squares.max(f64::MIN_POSITIVE)
}

impl Reducer {
    pub fn new(sector: Sector, rules: Rules) -> Self {
        Self::with_quadrics(Quadric::of_vertices(&sector), sector, rules)
    }

    fn with_quadrics(quadrics: Vec<Quadric>, sector: Sector, rules: Rules) -> Self {
        Self {
            rules,
            quadrics,
            stars: sector.stars(),
            boxes: sector
                .surface
                .faces()
                .map(|face| Some(bounds_of(face)))
                .collect(),
            live: sector.flats.len(),
            sector,
        }
    }

    pub fn sector(&self) -> &Sector {
        &self.sector
    }

    /// Collapses edges until the whole surface has at most `panels` triangles, or none can go.
    pub fn reduce_to(&mut self, panels: usize) {
        let target = panels / self.sector.copies();
        while self.live > target {
            // Short rounds give refused edges another chance before dear ones are taken.
            let before = self.live;
            let share = if before > CHECKED_TRIANGLES {
                0.6
            } else {
                0.88
            };
            self.collapse_round(target.max((before as f64 * share) as usize));
            self.compact();
            let flips = self.flip_flat_edges();
            if self.live == before || (flips == 0 && before - self.live < before / 200) {
                return;
            }
        }
    }

    fn collapse_round(&mut self, target: usize) {
        let mut versions = vec![0u32; self.stars.len()];
        let entry = |reducer: &Self, versions: &[u32], edge: [u32; 2]| {
            let (cost, _) = reducer.plan(edge)?;
            Some(Reverse((
                cost.to_bits(),
                edge,
                edge.map(|end| versions[end as usize]),
            )))
        };
        let mut queue: BinaryHeap<_> = (Edges::of(&self.sector.surface.triangles).iter())
            .filter_map(|sides| entry(self, &versions, sides[0].edge))
            .collect();
        while self.live > target
            && let Some(Reverse((queued, edge, seen))) = queue.pop()
        {
            if seen != edge.map(|end| versions[end as usize]) {
                continue;
            }
            // Collapses nearby change the volume to be kept, and with it the cost.
            let Some((cost, point)) = self.plan(edge) else {
                continue;
            };
            if cost > 1.2 * f64::from_bits(queued) {
                queue.push(Reverse((cost.to_bits(), edge, seen)));
            } else if self.keeps_topology(edge) && self.keeps_shape(edge, point) {
                self.collapse(edge, point);
                edge.iter().for_each(|&end| versions[end as usize] += 1);
                let ring = self.ring(edge[0]);
                queue.extend(
                    ring.iter()
                        .filter_map(|&other| entry(self, &versions, [edge[0], other])),
                );
            }
        }
    }

    fn point(&self, vertex: u32) -> DVec3 {
        self.sector.surface.vertices[vertex as usize]
    }

    fn triangle(&self, face: u32) -> [u32; 3] {
        self.sector.surface.triangles[face as usize]
    }

    fn corners(&self, face: u32) -> [DVec3; 3] {
        self.sector.surface.corners(self.triangle(face))
    }

    fn mirrors_at(&self, vertex: u32) -> u32 {
        self.sector.mirrors_at(self.point(vertex))
    }

    /// The triangles at either end of an edge, once each.
    fn around(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = u32> {
        let only_b = self.stars[b as usize]
            .iter()
            .filter(move |&&face| !self.triangle(face).contains(&a));
        self.stars[a as usize].iter().chain(only_b).copied()
    }

    fn borders(&self, face: u32, edge: [u32; 2]) -> bool {
        edge.iter().all(|end| self.triangle(face).contains(end))
    }

    /// A vertex's neighbours, in rising order.
    fn ring(&self, vertex: u32) -> Vec<u32> {
        let corners = self.stars[vertex as usize]
            .iter()
            .flat_map(|&face| self.triangle(face));
        let mut ring: Vec<u32> = corners.filter(|&other| other != vertex).collect();
        ring.sort_unstable();
        ring.dedup();
        ring
    }

    /// The cost of collapsing an edge, and the point that it would become.
    fn plan(&self, edge: [u32; 2]) -> Option<(f64, DVec3)> {
        let [a, b] = edge;
        let on = self.mirrors_at(a) | self.mirrors_at(b);
        let middle = self.point(a).midpoint(self.point(b));
        let mut freedom = self.sector.freedom(middle, on, self.around(edge))?;
        let (mut normal, mut offset, mut area) = (DVec3::ZERO, 0.0, 0.0);
        for corners in self.around(edge).map(|face| self.corners(face)) {
            let own = vector_area(corners);
            normal += own;
            offset += own.dot(corners[0]);
            area += own.length();
        }
        if area > 0.0 {
            freedom.hold(
                Plane {
                    normal: normal / area,
                    offset: offset / area,
                },
                0.01,
            );
        }
        let quadric = self.quadrics[a as usize] + self.quadrics[b as usize];
        let point = quadric.least_within(freedom);
        // The short edge goes first where rounding hides the difference in cost.
        let tie_break = 1e-9 * self.point(a).distance_squared(self.point(b)) * area;
        (point.is_finite() && self.sector.admits(point, on))
            .then(|| (quadric.at(point) + tie_break, point))
    }

    /// The link condition, applied to the surface as it will be once mirrored.
    fn keeps_topology(&self, edge: [u32; 2]) -> bool {
        let rings = edge.map(|end| self.ring(end));
        let on = edge.map(|end| self.mirrors_at(end));
        let shared = self
            .around(edge)
            .filter(|&face| self.borders(face, edge))
            .count();
        let common = rings[0]
            .iter()
            .filter(|v| rings[1].binary_search(v).is_ok())
            .count();
        let merged = on[0] | on[1];
        let pinches = match shared {
            1 => !on.contains(&merged),
            2 => !on.contains(&0),
            _ => true,
        };
        let makes_chord = |side: usize| {
            let gained = merged & !on[side];
            (rings[side].iter().filter(|&&other| other != edge[1 - side])).any(|other| {
                self.mirrors_at(*other) & gained != 0 && !rings[1 - side].contains(other)
            })
        };
        let left = (self.around(edge).count() - shared) << merged.count_ones();
        common == shared && !pinches && left >= 3 && !makes_chord(0) && !makes_chord(1)
    }

    fn keeps_shape(&self, edge: [u32; 2], point: DVec3) -> bool {
        let old = || self.around(edge).map(|face| self.corners(face));
        let least_quality = old()
            .map(|face| 0.7 * quality(face))
            .fold(LEAST_QUALITY, f64::min);
        let mean_normal: DVec3 = old().map(vector_area).sum();
        let mut moved = Vec::new();
        for face in self.around(edge).filter(|&face| !self.borders(face, edge)) {
            let before = self.corners(face);
            let after = self.triangle(face).map(|v| {
                if edge.contains(&v) {
                    point
                } else {
                    self.point(v)
                }
            });
            let facing = match self.sector.flats[face as usize] {
                Some(flat) => self.sector.planes[flat as usize].normal,
                None if quality(before) > 1e-5 => vector_area(before),
                None => mean_normal,
            };
            let turn = vector_area(after)
                .normalize_or_zero()
                .dot(facing.normalize_or_zero());
            // A sliver may be passed along as a sliver, or nothing near it could ever collapse.
            let folds = turn < 0.2 && quality(after).max(quality(before)) > 1e-5;
            let too_long = after
                .iter()
                .any(|corner| corner.distance(point) > self.rules.longest_edge);
            if folds || too_long || quality(after) < least_quality {
                return false;
            }
            moved.push(after);
        }
        !(self.rules.uncrossed && self.live <= CHECKED_TRIANGLES && self.would_cross(edge, &moved))
    }

    fn would_cross(&self, edge: [u32; 2], moved: &[[DVec3; 3]]) -> bool {
        let reach = bounds_of(moved.iter().flatten().copied());
        let near = (self.boxes.iter().zip(0..))
            .filter(|(bounds, _)| {
                bounds
                    .as_ref()
                    .is_some_and(|bounds| overlap(bounds, &reach))
            })
            .filter(|&(_, face)| {
                !self
                    .triangle(face)
                    .iter()
                    .any(|vertex| edge.contains(vertex))
            })
            .map(|(_, face)| self.corners(face));
        let tolerance = 1e-7 * self.sector.size;
        (moved.iter().copied().chain(near))
            .any(|other| moved.iter().any(|&face| cross(face, other, tolerance)))
    }

    fn collapse(&mut self, [kept, gone]: [u32; 2], point: DVec3) {
        for face in std::mem::take(&mut self.stars[gone as usize]) {
            let triangle = &mut self.sector.surface.triangles[face as usize];
            if triangle.contains(&kept) {
                for vertex in *triangle {
                    self.stars[vertex as usize].retain(|&other| other != face);
                }
                self.boxes[face as usize] = None;
                self.live -= 1;
            } else {
                *triangle = triangle.map(|vertex| if vertex == gone { kept } else { vertex });
                self.stars[kept as usize].push(face);
            }
        }
        self.sector.surface.vertices[kept as usize] = point;
        self.quadrics[kept as usize] = self.quadrics[kept as usize] + self.quadrics[gone as usize];
        for &face in &self.stars[kept as usize] {
            self.boxes[face as usize] = Some(bounds_of(self.corners(face)));
        }
    }

    /// Forgets the triangles and vertices that have gone.
    fn compact(&mut self) {
        let mut sector = self.sector.clone();
        sector.surface = Default::default();
        sector.flats.clear();
        let (mut quadrics, mut renamed) = (Vec::new(), vec![0; self.stars.len()]);
        for vertex in (0..self.stars.len()).filter(|&vertex| !self.stars[vertex].is_empty()) {
            renamed[vertex] = sector
                .surface
                .add_vertex(self.sector.surface.vertices[vertex]);
            quadrics.push(self.quadrics[vertex]);
        }
        for face in (0..self.boxes.len()).filter(|&face| self.boxes[face].is_some()) {
            sector
                .surface
                .triangles
                .push(self.triangle(face as u32).map(|v| renamed[v as usize]));
            sector.flats.push(self.sector.flats[face]);
        }
        *self = Self::with_quadrics(quadrics, sector, self.rules);
    }

    /// Swaps the diagonals of flat quadrilaterals where that gives rounder triangles.
    fn flip_flat_edges(&mut self) -> usize {
        let mut flips = 0;
        for face in 0..self.live as u32 {
            for slot in 0..3 {
                flips += usize::from(self.try_flip(face, slot));
            }
        }
        flips
    }

    fn try_flip(&mut self, face: u32, slot: usize) -> bool {
        let ([a, b], c) = (
            edges_of(self.triangle(face))[slot],
            self.triangle(face)[(slot + 2) % 3],
        );
        let across = |&&other: &&u32| other != face && self.borders(other, [a, b]);
        let Some(&other) = self.stars[a as usize].iter().find(across) else {
            return false;
        };
        let Some(&d) = self.triangle(other).iter().find(|&&v| v != a && v != b) else {
            return false;
        };
        let [pa, pb, pc, pd] = [a, b, c, d].map(|vertex| self.point(vertex));
        let (before, after) = ([[pa, pb, pc], [pb, pa, pd]], [[pa, pd, pc], [pd, pb, pc]]);
        let area = vector_area(before[0]) + vector_area(before[1]);
        let swept = vector_area(before[0]).dot(pd - pa).abs();
        let worst = |pair: [[DVec3; 3]; 2]| quality(pair[0]).min(quality(pair[1]));
        let flats = [face, other].map(|face| self.sector.flats[face as usize]);
        let tolerance = if flats[0].is_some() { 1e-6 } else { 1e-9 } * self.sector.size;
        if flats[0] != flats[1]
            || swept > tolerance * area.length()
            || worst(after) <= 1.01 * worst(before)
            || after.iter().any(|&face| vector_area(face).dot(area) <= 0.0)
            || pc.distance(pd) > self.rules.longest_edge
            || self.mirrors_at(c) & self.mirrors_at(d) != 0
            || self.stars[c as usize]
                .iter()
                .any(|&face| self.triangle(face).contains(&d))
        {
            return false;
        }
        for (face, triangle, corners, lost, gained) in [
            (face, [a, d, c], after[0], b, d),
            (other, [d, b, c], after[1], a, c),
        ] {
            self.sector.surface.triangles[face as usize] = triangle;
            self.boxes[face as usize] = Some(bounds_of(corners));
            self.stars[lost as usize].retain(|&other| other != face);
            self.stars[gained as usize].push(face);
        }
        true
    }
}
