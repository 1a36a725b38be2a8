//! Boundary elements: the wetted surface, cut by a grid and gathered by cell and facing.
//!
//! An element keeps the exact facets that fall in it and carries one value of the potential. Cut
//! this way, the elements do not depend on how the hull was triangulated, and those on the two
//! sides of a thin fin face each other, without which the integral equation breaks down there.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use glam::DVec3;

use super::polygon::{FAR, Polygon};
use crate::body::spatial::Spatial;

/// A flat piece of the wetted surface.
#[derive(Clone, Copy)]
pub(in crate::body) struct Facet {
    pub polygon: Polygon,
    pub normal: DVec3,
    pub area: f64,
    pub centroid: DVec3,
    /// Whether it belongs to a fin or plate.
    pub thin: bool,
    radius: f64,
}

impl Facet {
    pub fn new(polygon: Polygon, normal: DVec3, thin: bool) -> Self {
        let (area, centroid) = polygon.area_and_centroid();
        let radius = reach(polygon.corners().iter(), centroid);
        Self {
            polygon,
            normal,
            area,
            centroid,
            thin,
            radius,
        }
    }

    /// Whether a point of its plane lies within its edges.
    pub fn holds(&self, point: DVec3) -> bool {
        let within = |(from, to): (DVec3, DVec3)| {
            (to - from).cross(point - from).dot(self.normal) >= -1e-9 * self.area
        };
        point.distance_squared(self.centroid) <= 1.01 * self.radius * self.radius
            && self.polygon.edges().all(within)
    }

    /// The part where `direction`·x ≤ `offset`, if that has any area.
    pub fn below(&self, direction: DVec3, offset: f64) -> Option<Self> {
        let part = Self::new(
            self.polygon.below(direction, offset)?,
            self.normal,
            self.thin,
        );
        (part.area > 1e-9 * self.area).then_some(part)
    }
}

fn reach<'a>(corners: impl Iterator<Item = &'a DVec3>, from: DVec3) -> f64 {
    corners
        .map(|corner| corner.distance(from))
        .fold(0.0, f64::max)
}

/// The least and greatest of `direction`·x over some facets.
pub(in crate::body) fn span<'a>(
    facets: impl IntoIterator<Item = &'a Facet>,
    direction: DVec3,
) -> [f64; 2] {
    facets
        .into_iter()
        .flat_map(|facet| facet.polygon.corners())
        .map(|corner| corner.dot(direction))
        .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], at| {
            [low.min(at), high.max(at)]
        })
}

/// The size of the facets' bounding box.
pub(in crate::body) fn extents(facets: &[Facet]) -> DVec3 {
    DVec3::from(
        DVec3::AXES
            .map(|axis| span(facets, axis))
            .map(|[low, high]| high - low),
    )
}

pub(super) struct Element {
    facets: Vec<Facet>,
    pub centroid: DVec3,
    /// ∫ (n, r × n) dS, with r from the point that the modes turn about.
    pub modes: Spatial,
    /// Where the integral equation is met: on the surface, over the centroid.
    pub point: DVec3,
    radius: f64,
}

/// What an element induces at a point, before division by 4π.
pub(super) struct Influence {
    /// ∫ (n, r × n) / r dS.
    pub sources: Spatial,
    /// ∫ ∂(1/r)/∂n dS.
    pub dipole: f64,
}

impl Element {
    fn new(facets: Vec<Facet>, pivot: DVec3) -> Self {
        let area: f64 = facets.iter().map(|facet| facet.area).sum();
        let centroid = facets
            .iter()
            .map(|facet| facet.centroid * facet.area)
            .sum::<DVec3>()
            / area;
        let modes = facets.iter().fold(Spatial::ZERO, |sum, facet| {
            sum + Spatial::force_at(facet.normal * facet.area, facet.centroid - pivot)
        });
        let point = point_over(&facets, centroid, modes.linear.normalize());
        let radius = reach(
            facets.iter().flat_map(|facet| facet.polygon.corners()),
            centroid,
        );
        Self {
            facets,
            centroid,
            modes,
            point,
            radius,
        }
    }

    pub fn influence(&self, point: DVec3, pivot: DVec3) -> Influence {
        let offset = point - self.centroid;
        let distance = offset.length();
        if distance > FAR * self.radius {
            let inverse = distance.recip();
            return Influence {
                sources: self.modes * inverse,
                dipole: self.modes.linear.dot(offset) * inverse.powi(3),
            };
        }
        let mut sum = Influence {
            sources: Spatial::ZERO,
            dipole: 0.0,
        };
        for facet in &self.facets {
            let offset = point - facet.centroid;
            let distance = offset.length();
            let (source, dipole) = if distance > FAR * facet.radius {
                let source = facet.area / distance;
                (
                    source,
                    source * facet.normal.dot(offset) / (distance * distance),
                )
            } else {
                facet.polygon.potentials(facet.normal, point)
            };
            sum.sources += Spatial::force_at(facet.normal * source, facet.centroid - pivot);
            sum.dipole += dipole;
        }
        sum
    }
}

/// Where the line through `centroid` along `normal` meets the facets, or else the nearest centre.
fn point_over(facets: &[Facet], centroid: DVec3, normal: DVec3) -> DVec3 {
    let nearer = |a: &DVec3, b: &DVec3| a.distance(centroid).total_cmp(&b.distance(centroid));
    let crossings = facets.iter().filter_map(|facet| {
        let along = facet.normal.dot(facet.centroid - centroid) / facet.normal.dot(normal);
        let point = centroid + normal * along;
        facet.holds(point).then_some(point)
    });
    crossings
        .min_by(nearer)
        .or_else(|| facets.iter().map(|facet| facet.centroid).min_by(nearer))
        .unwrap_or(centroid)
}

/// The planes that cut the surface into elements.
pub(super) struct Grid {
    cuts: [Vec<f64>; 3],
    /// The largest cell's size along each axis.
    pub widest: DVec3,
}

impl Grid {
    /// A grid that cuts `facets` into about `target` elements.
    pub fn new(facets: &[Facet], target: usize) -> Self {
        let extents = extents(facets);
        let extents = extents.max(DVec3::splat(1e-6 * extents.max_element()));
        // Flow changes slowly along a slender body, so its long side gets long cells.
        let shares = (extents / extents.max_element()).powf(0.6);
        let density = shares / extents;
        let per_area = DVec3::new(
            density.y * density.z,
            density.z * density.x,
            density.x * density.y,
        );
        let cells: f64 = facets
            .iter()
            .map(|facet| facet.area * facet.normal.abs().dot(per_area))
            .sum();
        let counts =
            (shares * (target as f64 / cells).sqrt()).clamp(DVec3::ONE, DVec3::splat(64.0));

        let mut widest = DVec3::ZERO;
        let cuts = std::array::from_fn(|axis| {
            let low = span(facets, DVec3::AXES[axis])[0];
            // The offset keeps round-off from deciding between two counts.
            let count = (counts[axis] + 0.513).floor();
            let at = |cut: usize| low + extents[axis] * graded(cut as f64 / count);
            widest[axis] = at(count as usize / 2 + 1) - at(count as usize / 2);
            (1..count as usize).map(at).collect()
        });
        Self { cuts, widest }
    }

    pub fn elements(&self, facets: &[Facet], pivot: DVec3) -> Vec<Element> {
        let mut pieces: Vec<_> = facets.iter().map(|&facet| ([0; 3], facet)).collect();
        for (axis, cuts) in self.cuts.iter().enumerate() {
            pieces = pieces
                .iter()
                .flat_map(|&(cell, facet)| slices(facet, cell, axis, cuts))
                .collect();
        }
        let mut groups = BTreeMap::<_, Vec<Facet>>::new();
        for (cell, facet) in pieces {
            // The weights settle ties at 45° the same way on both sides of a mirror plane.
            let axis = (facet.normal.abs() * DVec3::new(1.0, 1.001, 1.002)).max_position();
            groups
                .entry((cell, axis, facet.normal[axis] > 0.0))
                .or_default()
                .push(facet);
        }
        groups
            .into_values()
            .map(|facets| Element::new(facets, pivot))
            .collect()
    }
}

/// Crowds the cuts towards both ends, where a plate's potential goes as a square root.
fn graded(fraction: f64) -> f64 {
    const CROWDING: f64 = 0.8;
    CROWDING * 0.5 * (1.0 - (PI * fraction).cos()) + (1.0 - CROWDING) * fraction
}

fn slices(facet: Facet, cell: [usize; 3], axis: usize, cuts: &[f64]) -> Vec<([usize; 3], Facet)> {
    let direction = DVec3::AXES[axis];
    let [low, high] = span([&facet], direction);
    let slack = 1e-9 * facet.radius;
    let first = cuts.partition_point(|&cut| cut < low + slack);
    let last = cuts.partition_point(|&cut| cut < high - slack).max(first);
    (first..=last)
        .filter_map(|slab| {
            let piece = if slab < last {
                facet.below(direction, cuts[slab])?
            } else {
                facet
            };
            let piece = if slab > first {
                piece.below(-direction, -cuts[slab - 1])?
            } else {
                piece
            };
            let mut cell = cell;
            cell[axis] = slab;
            Some((cell, piece))
        })
        .collect()
}
