//! The loads of the water that a body carries along, other than the reaction to its acceleration.
//!
//! Kirchhoff's equations (Lamb 1932, §124) give the load as minus the rate of change of the
//! water's momentum (P, L) = A·ν, less v × P on the torque, which is the Munk moment.

use glam::{DQuat, DVec3};

use super::spatial::{Spatial, Tensor, cross_matrix};

/// The Coriolis and Munk terms, for a body that spins at `spin` and moves at `relative` through
/// the water. All is about the centre of mass.
///
/// The Coriolis term is the momentum that the water had one step ago, less what it has now at the
/// same velocity. Unlike −ω × P, that keeps the total momentum exactly, so a light plate that
/// tumbles gains no speed from the integrator.
#[inline(always)]
pub(super) fn turning(added_mass: &Tensor, relative: Spatial, spin: DVec3, dt: f64) -> Spatial {
    let half = spin * (0.5 * dt);
    let turn = DQuat::from_xyzw(half.x, half.y, half.z, 1.0).normalize();
    let momentum = added_mass * relative;
    let earlier = (added_mass * relative.turned(turn)).turned(turn.conjugate());
    (earlier - momentum) * dt.recip() + munk(momentum, relative)
}

/// The same terms for the further momentum that a body carries in slow motion along the surface.
#[inline(always)]
pub(super) fn turning_afloat(
    momentum: Spatial,
    up: DVec3,
    relative: Spatial,
    spin: DVec3,
) -> Spatial {
    let level = Spatial::new(
        momentum.linear.reject_from_normalized(up),
        momentum.angular.project_onto_normalized(up),
    );
    munk(level, relative) - Spatial::new(spin.cross(level.linear), spin.cross(level.angular))
}

#[inline(always)]
fn munk(momentum: Spatial, relative: Spatial) -> Spatial {
    Spatial::new(DVec3::ZERO, momentum.linear.cross(relative.linear))
}

/// Four times a bound on the Munk moment's stiffness, which a short, fast fin needs to be stable.
#[inline(always)]
pub(super) fn munk_stiffness(added_mass: &Tensor, relative: Spatial) -> Tensor {
    let cross = cross_matrix(2.0 * relative.linear);
    Tensor {
        angular: cross.transpose() * added_mass.linear * cross,
        ..Tensor::ZERO
    }
}

/// How deep a body has gone, for telling how much water it has just struck.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub heave_added_mass: f64,
    pub wetted_area: f64,
}

impl Entry {
    /// The share of the present added mass that was gained since `before`.
    ///
    /// That water is brought up to the body's speed as in an inelastic collision (von Kármán
    /// 1929). On the way out it is left behind, and gives nothing back.
    #[inline(always)]
    pub fn gained_since(self, before: Self) -> f64 {
        let by_mass = 1.0 - before.heave_added_mass / (self.heave_added_mass + f64::MIN_POSITIVE);
        // Added mass also changes with attitude and with depth, but that strikes nothing.
        let by_area = 3.0 * (1.0 - before.wetted_area / self.wetted_area);
        by_mass.min(by_area).max(0.0)
    }
}
