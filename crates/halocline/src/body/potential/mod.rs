//! Potential flow about a rigid body, by the boundary-element method.
//!
//! Each of the six rigid modes has a potential φ with ∂φ/∂n = (n, r × n) on the wetted surface.
//! Green's identity, written so that an element needs no integral of its own dipoles, is
//!
//! ```text
//! 4π·φ(x) = ∫ (φ(y) − φ(x))·∂G/∂n − G·∂φ/∂n dS
//! ```
//!
//! over the body and its mirror image in the free surface, and the added mass per unit density is
//! −∫ φⱼ·nᵢ dS. The image's potential is −φ for motion too quick for gravity to act, and +φ for
//! motion so slow that the surface stays flat. In between, G gains the wave term of [`green`] and
//! the added mass an imaginary part, the damping over ω (Newman 1977, chapters 4 and 6).
//!
//! Valid for small motions in deep water, with no forward speed.

mod elements;
mod green;
mod polygon;
mod system;

use std::f64::consts::PI;

use glam::{DVec3, Vec4Swizzles};

use self::elements::{Element, Grid};
pub(super) use self::elements::{Facet, extents, span};
use self::green::WaveTable;
pub(super) use self::polygon::Polygon;
use self::system::System;
use super::spatial::{Dense, Spatial};

/// About how many elements a body gets far from the surface, where one solve serves for good.
const DEEP_ELEMENTS: usize = 500;
/// About how many it gets at each draft, where each takes a dozen solves.
const SURFACE_ELEMENTS: usize = 170;

/// The plane `up`·x = `height`, with water below it.
#[derive(Clone, Copy, Debug)]
pub(super) struct WaterPlane {
    pub up: DVec3,
    pub height: f64,
}

impl WaterPlane {
    pub fn depth(&self, point: DVec3) -> f64 {
        self.height - self.up.dot(point)
    }
}

/// The added mass per unit density, about `pivot`, of a closed surface in unbounded water.
pub(super) fn deep_added_mass(facets: &[Facet], pivot: DVec3) -> Dense {
    let elements = Grid::new(facets, DEEP_ELEMENTS).elements(facets, pivot);
    integrate(&elements, direct_system(&elements, pivot))[0]
}

/// The equations for the body without its image.
fn direct_system(elements: &[Element], pivot: DVec3) -> System<1> {
    let mut system = System::zeros(elements.len());
    for (i, here) in elements.iter().enumerate() {
        let (coefficients, sides) = system.row_mut(i, 0);
        let (mut diagonal, mut sources) = (4.0 * PI, Spatial::ZERO);
        for (j, element) in elements.iter().enumerate() {
            let influence = element.influence(here.point, pivot);
            sources += influence.sources;
            if j != i {
                coefficients[j] = -influence.dipole as f32;
                diagonal += influence.dipole;
            }
        }
        coefficients[i] = diagonal as f32;
        add(sides, sources, -1.0);
    }
    system
}

fn add(sides: &mut [f32], sources: Spatial, factor: f64) {
    for (side, source) in sides.iter_mut().zip(sources.to_array()) {
        *side += (factor * source) as f32;
    }
}

/// Solves for the potentials, and returns the symmetric part of −∫ φⱼ·nᵢ dS in its parts.
fn integrate<const PARTS: usize>(elements: &[Element], system: System<PARTS>) -> [Dense; PARTS] {
    let potentials = system.solve();
    std::array::from_fn(|part| {
        let mut sum = Dense::zeros();
        for (element, potential) in elements.iter().zip(&potentials) {
            let modes = element.modes.to_array();
            sum -= Dense::from_fn(|i, j| {
                modes[i] * f64::from([potential[j].re, potential[j].im][part])
            });
        }
        (sum + sum.transpose()) * 0.5
    })
}

/// What the wave term needs to know of one element as seen from another.
struct Pair {
    root_distance: f32,
    root_depth: f32,
    /// The element's area vector along the horizontal line away from the viewpoint.
    outward_area: f32,
    /// ∫ n·up / r′ dS, the singular part of the wave term's vertical derivative.
    image_source: f32,
}

/// The flow about a body at or near the free surface.
pub(super) struct SurfaceFlow {
    elements: Vec<Element>,
    up: DVec3,
    /// The equations with the image's potential equal to the body's, and opposite to it.
    slow: System<1>,
    quick: System<1>,
    pairs: Vec<Pair>,
    highest_wavenumber: f64,
}

impl SurfaceFlow {
    pub fn new(facets: &[Facet], pivot: DVec3, plane: WaterPlane) -> Self {
        let grid = Grid::new(facets, SURFACE_ELEMENTS);
        let elements = grid.elements(facets, pivot);
        let mut slow = direct_system(&elements, pivot);
        let mut quick = slow.clone();
        let mut pairs = Vec::with_capacity(elements.len().pow(2));
        for (i, here) in elements.iter().enumerate() {
            let mirrored = here.point + plane.up * (2.0 * plane.depth(here.point));
            let (slow, quick) = (slow.row_mut(i, 0), quick.row_mut(i, 0));
            let (mut dipoles, mut sources) = (0.0, Spatial::ZERO);
            for (j, element) in elements.iter().enumerate() {
                let image = element.influence(mirrored, pivot);
                slow.0[j] -= image.dipole as f32;
                quick.0[j] += image.dipole as f32;
                dipoles += image.dipole;
                sources += image.sources;

                let offset = (element.centroid - here.point).reject_from_normalized(plane.up);
                let level_area = element.modes.linear.dot(plane.up).abs();
                // Over a level square of side s, the mean of ln R is ln(0.346·s).
                let distance = if i == j {
                    0.346 * level_area.sqrt()
                } else {
                    offset.length()
                };
                let outward = if i == j {
                    DVec3::ZERO
                } else {
                    offset.normalize_or_zero()
                };
                pairs.push(Pair {
                    root_distance: distance.sqrt() as f32,
                    root_depth: (plane.depth(here.point) + plane.depth(element.centroid))
                        .max(0.0)
                        .sqrt() as f32,
                    outward_area: element.modes.linear.dot(outward) as f32,
                    image_source: image.sources.linear.dot(plane.up) as f32,
                });
            }
            slow.0[i] += dipoles as f32;
            quick.0[i] += dipoles as f32;
            add(slow.1, sources, -1.0);
            add(quick.1, sources, 1.0);
        }
        let widest =
            (grid.widest * (1.0 - plane.up * plane.up).max(DVec3::ZERO).powf(0.5)).max_element();
        let highest_wavenumber =
            (2.0 / widest).min(0.85 * first_irregular_wavenumber(facets, plane));
        Self {
            elements,
            up: plane.up,
            slow,
            quick,
            pairs,
            highest_wavenumber,
        }
    }

    /// The largest ω²/g at which [`Self::added_mass_at`] can be trusted.
    pub fn highest_wavenumber(&self) -> f64 {
        self.highest_wavenumber
    }

    /// The added mass per unit density at zero frequency.
    pub fn slow_added_mass(&self) -> Dense {
        integrate(&self.elements, self.slow.clone())[0]
    }

    /// The added mass per unit density at infinite frequency.
    pub fn quick_added_mass(&self) -> Dense {
        integrate(&self.elements, self.quick.clone())[0]
    }

    /// The added mass, and the damping over ω, per unit density where ω²/g is `wavenumber`.
    pub fn added_mass_at(&self, wavenumber: f64) -> [Dense; 2] {
        let count = self.elements.len();
        let (k, root_k) = (wavenumber as f32, wavenumber.sqrt() as f32);
        let modes: Vec<_> = self
            .elements
            .iter()
            .map(|e| e.modes.to_array().map(|mode| mode as f32))
            .collect();
        let level_areas: Vec<_> = self
            .elements
            .iter()
            .map(|e| e.modes.linear.dot(self.up) as f32)
            .collect();

        let (table, mut system) = (WaveTable::shared(), System::<2>::zeros(count));
        let mut imaginary = vec![0.0; count];
        for (i, pairs) in self.pairs.chunks_exact(count).enumerate() {
            let ((slow, slow_sides), (real, real_sides)) =
                (self.slow.row(i, 0), system.row_mut(i, 0));
            let mut sources = [[0.0; 6]; 2];
            for (j, pair) in pairs.iter().enumerate() {
                let term =
                    table.term(root_k * pair.root_distance, root_k * pair.root_depth) * (2.0 * k);
                let dipole = (term.xy() * level_areas[j] + term.zw() * pair.outward_area) * k;
                (real[j], imaginary[j]) =
                    (slow[j] - dipole.x - 2.0 * k * pair.image_source, -dipole.y);
                for (mode, &area) in modes[j].iter().enumerate() {
                    sources[0][mode] -= term.x * area;
                    sources[1][mode] -= term.y * area;
                }
            }
            for (mode, side) in real_sides.iter_mut().enumerate() {
                *side = slow_sides[mode] + sources[0][mode];
            }
            let (coefficients, sides) = system.row_mut(i, 1);
            coefficients.copy_from_slice(&imaginary);
            sides.copy_from_slice(&sources[1]);
        }
        integrate(&self.elements, system)
    }
}

/// A lower bound on the first ω²/g at which the water that the body displaces could slosh, where
/// the integral equation is singular: that of a box around it (John 1950).
fn first_irregular_wavenumber(facets: &[Facet], plane: WaterPlane) -> f64 {
    let [keel, top] = span(facets, plane.up);
    if top < plane.height - 1e-6 * (top - keel) {
        return f64::INFINITY;
    }
    let flattest = DVec3::AXES[plane.up.abs().min_position()];
    let along = flattest.reject_from_normalized(plane.up).normalize();
    let [length, beam] = [along, plane.up.cross(along)]
        .map(|axis| span(facets, axis))
        .map(|[low, high]| high - low);
    let lateral = PI * length.recip().hypot(beam.recip());
    lateral / (lateral * (top - keel)).tanh()
}
