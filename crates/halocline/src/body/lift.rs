//! Lift: on the fins and plates found in a shape, and at the stern of a slender hull.
//!
//! A fin has Helmbold's lift slope 2πA/(2 + √(A² + 4)) at aspect ratio A, with its induced drag,
//! until it stalls; then the normal force of a separated plate (Hoerner 1965, chapter 3). The force
//! acts at or behind the fin's centroid, since the Munk moment of its added mass already moves the
//! centre of pressure forward. Each side carries half, so a plate that planes gets half the
//! lift of one under water, as Wagner (1932) found. The flow is taken as steady.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use glam::{DVec2, DVec3, Vec3};

use super::lanes::{LANES, get_lane};
use super::potential::{Facet, extents, span};
use super::spatial::{Spatial, Tensor, smoothstep};
use super::wetting::{FlowBlock, WetBlock};

/// A fin is no thicker, on average, than this share of its narrower side.
const THINNEST_BLUFF: f64 = 0.22;
/// The cosine of the largest angle between a fin's panels.
const FLATNESS: f64 = 0.85;

/// A load with the damping that goes with it.
#[derive(Default)]
pub(super) struct Lift {
    pub load: Spatial,
    pub damping: Tensor,
}

impl Lift {
    fn add(&mut self, force: DVec3, arm: DVec3, normal: DVec3, resistance: f64) {
        self.load += Spatial::force_at(force, arm);
        self.damping += Tensor::along(normal, arm) * resistance;
    }
}

/// One side of a fin or plate.
pub(super) struct Sheet {
    panels: Vec<usize>,
    normal: DVec3,
    /// Its principal directions, each times its extent that way.
    extents: [DVec3; 2],
    area: f64,
    planform: f64,
    /// Points to where it stands on the hull, with length 1 if all of one edge does.
    root: DVec3,
}

impl Sheet {
    /// Grows patches of like slope and thickness from the largest panels, and keeps the thin ones.
    pub fn find(facets: &[Facet], triangles: &[[u32; 3]]) -> Vec<Self> {
        let edges = |panel: usize| {
            (0..3).map(move |i| (triangles[panel][i], triangles[panel][(i + 1) % 3]))
        };
        let owners: BTreeMap<_, _> = (0..facets.len())
            .flat_map(|panel| edges(panel).map(move |edge| (edge, panel)))
            .collect();
        let neighbours: Vec<Vec<_>> = (0..facets.len())
            .map(|panel| {
                edges(panel)
                    .map(|(a, b)| owners.get(&(b, a)).copied())
                    .collect()
            })
            .collect();
        let thicknesses: Vec<_> = facets
            .iter()
            .map(|facet| thickness(facet, facets))
            .collect();

        let mut seeds: Vec<_> = (0..facets.len())
            .filter(|&panel| thicknesses[panel].is_finite())
            .collect();
        seeds.sort_by(|&a, &b| facets[b].area.total_cmp(&facets[a].area));
        let mut taken = vec![false; facets.len()];
        let mut sheets = Vec::new();
        for seed in seeds {
            if std::mem::replace(&mut taken[seed], true) {
                continue;
            }
            let (mut panels, mut next) = (vec![seed], 0);
            while let Some(&panel) = panels.get(next) {
                for &other in neighbours[panel].iter().flatten() {
                    let alike = facets[other].normal.dot(facets[seed].normal) > FLATNESS
                        && (0.2..5.0).contains(&(thicknesses[other] / thicknesses[panel]));
                    if alike && !std::mem::replace(&mut taken[other], true) {
                        panels.push(other);
                    }
                }
                next += 1;
            }
            let volume: f64 = panels
                .iter()
                .map(|&panel| facets[panel].area * thicknesses[panel])
                .sum();
            let sheet = Self::new(panels, facets, &neighbours);
            let longer = sheet.extents[0].length().max(sheet.extents[1].length());
            if volume / sheet.area < THINNEST_BLUFF * sheet.planform / longer {
                sheets.push(sheet);
            }
        }
        sheets
    }

    fn new(mut panels: Vec<usize>, facets: &[Facet], neighbours: &[Vec<Option<usize>>]) -> Self {
        panels.sort_unstable();
        let own = || panels.iter().map(|&panel| &facets[panel]);
        let area: f64 = own().map(|facet| facet.area).sum();
        let facing: DVec3 = own().map(|facet| facet.normal * facet.area).sum();
        let normal = facing.normalize();

        // The principal directions are those of the smallest rectangle around it.
        let first = DVec3::AXES[normal.abs().min_position()]
            .reject_from_normalized(normal)
            .normalize();
        let rectangle = |step: u8| {
            let turn = DVec2::from_angle(f64::from(step) * PI / 24.0);
            let along = first * turn.x + normal.cross(first) * turn.y;
            [along, normal.cross(along)].map(|axis| {
                let [low, high] = span(own(), axis);
                axis * (high - low)
            })
        };
        let covers = |sides: &[DVec3; 2]| sides[0].length() * sides[1].length();
        let smaller = |best: [DVec3; 2], other| {
            if covers(&other) < 0.98 * covers(&best) {
                other
            } else {
                best
            }
        };
        let extents = (1..12).map(rectangle).fold(rectangle(0), smaller);

        // The root is the part of its rim from which the hull rises.
        let mut root = DVec3::ZERO;
        for &panel in &panels {
            for ((from, to), other) in facets[panel].polygon.edges().zip(&neighbours[panel]) {
                let Some(other) = other.filter(|other| panels.binary_search(other).is_err()) else {
                    continue;
                };
                let outward = (to - from).cross(normal);
                if facets[other].normal.dot(outward.normalize_or_zero()) < -0.5 {
                    root += outward;
                }
            }
        }
        let across = normal.cross(root).normalize_or_zero();
        let root = (root / width(&extents, across).max(f64::MIN_POSITIVE)).clamp_length_max(1.0);
        Self {
            panels,
            normal,
            extents,
            area,
            planform: facing.length(),
            root,
        }
    }

    pub fn panels(&self) -> &[usize] {
        &self.panels
    }

    /// Adds the load on this sheet of a hull that moves at `velocity` about `pivot`.
    pub fn add_lift(
        &self,
        lift: &mut Lift,
        wet: &[WetBlock],
        flow: &[FlowBlock],
        motion: (DVec3, Spatial),
        density: f64,
    ) {
        let (mut area, mut moment, mut water) = (0.0, Vec3::ZERO, Vec3::ZERO);
        for (block, lane) in self
            .panels
            .iter()
            .map(|panel| (panel / LANES, panel % LANES))
        {
            let piece = wet[block].area[lane];
            area += piece;
            moment += get_lane(&wet[block].centroid, lane) * piece;
            water += flow
                .get(block)
                .map_or(Vec3::ZERO, |flow| get_lane(&flow.velocity, lane) * piece);
        }
        let (pivot, velocity) = motion;
        let center = (moment / area).as_dvec3() - pivot;
        let velocity = Spatial::new(
            velocity.linear - (water / area).as_dvec3(),
            velocity.angular,
        );
        let inflow = velocity.velocity_at(center);
        // Neither a dry sheet nor one at rest has a heading.
        let Some(heading) = inflow.try_normalize() else {
            return;
        };

        let wetness = f64::from(area) / self.area;
        let spanwise = self.normal.cross(heading).normalize_or_zero();
        let span = width(&self.extents, spanwise).max(1e-3 * self.planform.sqrt());
        // The hull mirrors a fin that stands on it, which doubles its span.
        let mirrored = 1.0 + self.root.dot(spanwise).powi(2);
        let wing = Wing::new(span * span / self.planform * mirrored * wetness);
        let chord = spanwise.cross(self.normal) * (self.planform / span);
        let attached = smoothstep(1.6 * wing.stall, wing.stall, heading.dot(self.normal).abs());

        let arm = center - chord * (attached * wing.setback);
        let through = velocity.velocity_at(arm);
        let (speed, heading) = (through.length(), through.normalize_or_zero());
        let sine = heading.dot(self.normal);
        // The panels' drag already gives the part of a stalled plate's force that goes as sin².
        let stalled_slope = 1.17 / (0.56 + 0.44 * sine.abs());
        let separated = (1.0 - attached) * (stalled_slope - 1.17 * sine.abs());
        let lifting = attached * wing.slope * sine;
        let induced = lifting * lifting * (1.0 - sine * sine) / (0.9 * PI * wing.aspect);
        let coefficient = (self.normal - heading * sine) * lifting
            + heading * induced
            + self.normal * (separated * sine);
        let resistance = 0.25 * density * self.planform * wetness * speed;
        lift.add(
            coefficient * (-resistance * speed),
            arm,
            self.normal,
            resistance * (attached * wing.slope + separated),
        );

        // A stalled plate's centre of pressure is a fifth of the chord ahead of its middle at most,
        // so most of the Munk moment is taken back; less so in a spin, which this could feed.
        let steady = speed * speed
            / (speed * speed
                + velocity.angular.length_squared() * chord.length_squared()
                + f64::MIN_POSITIVE);
        let excess = (wing.munk - 0.2 * stalled_slope).max(0.0) * (1.0 - attached) * steady;
        lift.load.angular +=
            through.cross(self.normal) * (excess * sine * resistance * self.planform / span);
    }
}

/// A flat wing's coefficients, per radian and per chord.
struct Wing {
    aspect: f64,
    slope: f64,
    /// The sine of the angle at which it starts to stall.
    stall: f64,
    /// The Munk moment.
    munk: f64,
    /// How far behind the middle the lift must act for the centre of pressure to be right.
    setback: f64,
}

impl Wing {
    fn new(aspect: f64) -> Self {
        let aspect = aspect.max(1e-3);
        let slope = 2.0 * PI * aspect / (2.0 + (aspect * aspect + 4.0).sqrt());
        // From Pabst's added mass of a rectangular plate.
        let spread = 1.0 + aspect * aspect;
        let munk = 0.5 * PI * aspect / spread.sqrt() * (1.0 - 0.425 * aspect / spread);
        // From the quarter chord of a long wing to the leading edge of a slender one.
        let pressure_center = 0.25 + 0.25 / (1.0 + 2.0 * aspect);
        // Plates reach a lift coefficient near 1 whatever their span, so short ones stall late.
        Self {
            aspect,
            slope,
            stall: (0.95 / slope).clamp(0.2, 0.55),
            munk,
            setback: munk / slope - pressure_center,
        }
    }
}

/// The width along `direction` of the ellipse with these diameters.
fn width(extents: &[DVec3; 2], direction: DVec3) -> f64 {
    DVec2::from(extents.map(|extent| extent.dot(direction))).length()
}

/// The distance through the body behind a panel, or infinity if the far side is not parallel to it.
fn thickness(facet: &Facet, facets: &[Facet]) -> f64 {
    let exits = facets.iter().filter_map(|other| {
        let opposition = -other.normal.dot(facet.normal);
        let distance = other.normal.dot(other.centroid - facet.centroid) / opposition;
        (opposition > 0.0
            && distance > 0.0
            && other.holds(facet.centroid - facet.normal * distance))
        .then_some((distance, opposition))
    });
    match exits.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((distance, opposition)) if opposition > FLATNESS => distance,
        _ => f64::INFINITY,
    }
}

/// The side force on a slender hull at an angle to the flow: the water leaves its stern with the
/// sideways momentum of the last section that it followed (Jones 1946). This is what gives a hull
/// its linear damping in sway and yaw, and a transom its lift.
#[derive(Clone, Copy, Default)]
pub(super) struct Tails {
    /// That section's added mass per unit length and density, going forwards and backwards.
    masses: [DVec3; 2],
    /// Where along the hull each acts, for each direction across it.
    arms: [DVec3; 2],
}

impl Tails {
    /// `afloat` is 1 along the level axes of a hull that pierces the surface.
    pub fn new(facets: &[Facet], pivot: DVec3, added_mass: DVec3, afloat: DVec3) -> Self {
        const SLABS: u8 = 10;
        let (size, [back, front]) = (extents(facets), span(facets, DVec3::X));
        let slender = smoothstep(1.5, 3.0, size.x / size.y.max(size.z));
        let mut tails = Self::default();
        if slender == 0.0 {
            return tails;
        }
        let slab = |from: f64, to: f64| -> Vec<Facet> {
            let piece = |facet: &Facet| {
                facet
                    .below(DVec3::X, from.max(to))?
                    .below(DVec3::NEG_X, -from.min(to))
            };
            facets.iter().filter_map(piece).collect()
        };
        let cut = |index: u8| back + size.x * f64::from(index) / f64::from(SLABS);
        let slabs: Vec<_> = (0..SLABS)
            .map(|index| slab(cut(index), cut(index + 1)))
            .collect();

        for (axis, spanwise) in [(1, DVec3::Z), (2, DVec3::Y)] {
            let span_squared = |facets: &[Facet]| {
                let [low, high] = span(facets.iter().filter(|facet| !facet.thin), spanwise);
                (high - low).max(0.0).powi(2)
            };
            let all_spans: f64 = slabs
                .iter()
                .map(|slab| span(slab, spanwise))
                .map(|[a, b]| (b - a).max(0.0).powi(2))
                .sum();
            let per_span = added_mass[axis] / size.x / (all_spans / f64::from(SLABS));
            // Cross-flow leaves a keel where it starts to rise, but follows a round body almost to its end.
            let run = size.x * (0.08 + 0.22 * afloat[axis]);
            for (end, (tip, inward)) in [(back, run), (front, -run)].into_iter().enumerate() {
                let stern = slab(tip, tip + inward);
                let facing = |facet: &Facet| facet.area * facet.normal[axis].powi(2);
                // Fins have a lift of their own.
                let bare: f64 = stern.iter().filter(|facet| !facet.thin).map(facing).sum();
                let bare_share = bare / (stern.iter().map(facing).sum::<f64>() + f64::MIN_POSITIVE);
                tails.masses[end][axis] = slender * per_span * span_squared(&stern) * bare_share;
                tails.arms[end][axis] = tip + 0.5 * inward - pivot.x;
            }
        }
        tails
    }

    /// Adds a share of those of a hull `size` times as long as `other`'s.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, weight: f64, size: f64) {
        for end in 0..2 {
            self.masses[end] += other.masses[end] * (weight * size * size);
            self.arms[end] += other.arms[end] * (weight * size);
        }
    }

    /// Adds the load on a hull that moves at `velocity` through the water, about its wetted centroid.
    #[inline(always)]
    pub fn add_lift(&self, lift: &mut Lift, velocity: Spatial, density: f64) {
        let end = usize::from(velocity.linear.x < 0.0);
        for axis in (1..3).filter(|&axis| self.masses[end][axis] > 0.0) {
            let (arm, across) = (DVec3::X * self.arms[end][axis], DVec3::AXES[axis]);
            let resistance = density * self.masses[end][axis] * velocity.linear.x.abs();
            lift.add(
                across * (-resistance * velocity.velocity_at(arm)[axis]),
                arm,
                across,
                resistance,
            );
        }
    }
}
