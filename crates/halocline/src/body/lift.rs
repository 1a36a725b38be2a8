//! Lift: on the fins and plates found in a shape, and at the stern of a slender hull.
//!
//! A fin has Helmbold's lift slope 2πA/(2 + √(A² + 4)) at aspect ratio A, with its induced drag,
//! until it stalls; then the normal force of a separated plate (Hoerner 1965, chapter 3). The force
//! acts at or behind the fin's centroid, since the Munk moment of its added mass already moves the
//! centre of pressure forward. Each side carries half, so a plate that planes gets half the
//! lift of one under water, as Wagner (1932) found. The flow is taken as steady.

use std::f64::consts::PI;

use glam::DVec3;

use super::potential::{Facet, extents, span};
use super::sheet::{Inflow, Sheet};
use super::spatial::{Spatial, Tensor, smoothstep};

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

impl Sheet {
    fn wing(&self, spanwise: DVec3, span: f64, wetness: f64) -> Wing {
        // The hull mirrors a fin that stands on it, which doubles its span.
        let mirrored = 1.0 + self.root.dot(spanwise).powi(2);
        Wing::new(span * span / self.planform * mirrored * wetness)
    }

    pub fn add_lift(&self, lift: &mut Lift, inflow: &Inflow, density: f64) {
        let &Inflow {
            center,
            velocity,
            wetness,
        } = inflow;
        let Some(heading) = velocity.velocity_at(center).try_normalize() else {
            return;
        };

        let spanwise = self.normal.cross(heading).normalize_or_zero();
        let span = self.width(spanwise).max(1e-3 * self.planform.sqrt());
        let wing = self.wing(spanwise, span, wetness);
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

        // A plate that pitches sheds circulation for that too, at any angle (Theodorsen 1935;
        // Andersen, Pesavento and Wang 2005). The setback has already given part of it.
        let mut circulation = DVec3::ZERO;
        for extent in self.extents {
            let (span, axis) = (extent.length(), extent.normalize());
            let wing = self.wing(axis, span, wetness);
            let lever =
                (wing.pressure_center - attached * wing.setback).max(0.0) * self.planform / span;
            circulation += velocity.angular.project_onto_normalized(axis) * (wing.slope * lever);
        }
        let turning = circulation.cross(velocity.velocity_at(center))
            * (0.25 * density * self.planform * wetness);
        lift.load += Spatial::force_at(turning, center);

        // These forces turn the velocity without doing work, and partly along the plate, where it
        // may weigh next to nothing. Resisting any change as strongly keeps a step from overshooting.
        let sideways = resistance * coefficient.reject_from_normalized(self.normal).length();
        let firmness = sideways + 0.25 * density * self.planform * wetness * circulation.length();
        lift.damping +=
            Tensor::diagonal(Spatial::new(DVec3::splat(firmness), DVec3::ZERO)).acting_at(center);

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
    /// How far ahead of the middle the lift of steady flow acts. By the reverse-flow theorem, that
    /// of pitching follows the flow as far behind it.
    pressure_center: f64,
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
            pressure_center,
            setback: munk / slope - pressure_center,
        }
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
