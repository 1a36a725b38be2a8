//! Rows for the contacts that pressed in Rapier's last step, with Coulomb friction.

use glam::DVec3;
use rapier3d::geometry::{ContactManifold, NEW_CONTACT_BIT, SolverContact};
use rapier3d::prelude::RigidBodyHandle;

use super::gauge::{Gauge, Side};
use super::group::{Groups, Stage};
use super::solver::{Bounds, Law};
use crate::Sets;

/// The normal, then two tangents.
pub(super) const ROWS_PER_POINT: usize = 3;
/// The most that a load left to a contact may accelerate the lighter body by, in m/s².
const GREATEST_ACCELERATION: f64 = 1000.0;
/// The most that it may move that body in one step should the contact vanish, in metres.
const GREATEST_JUMP: f64 = 0.05;
/// A contact slower than this is sticking or resting, in m/s.
const RESTING: f64 = 0.02;

pub(super) fn pressing_on<'a>(
    sets: &'a Sets,
    handle: RigidBodyHandle,
) -> impl Iterator<Item = &'a ContactManifold> {
    let is_solid = |collider| {
        let collider = sets.colliders.get(collider);
        collider.is_some_and(|collider| collider.is_enabled() && !collider.is_sensor())
    };
    (sets.bodies[handle].colliders().iter())
        .flat_map(|&collider| sets.narrow_phase.contact_pairs_with(collider))
        .filter(move |pair| is_solid(pair.collider1) && is_solid(pair.collider2))
        .flat_map(|pair| pair.solver_manifolds())
        .filter(|contact| normal_impulse(contact) > 0.0)
}

fn normal_impulse(contact: &ContactManifold) -> f64 {
    (contact.data.solver_contacts.iter())
        .filter_map(|point| {
            contact
                .points
                .get((point.contact_id[0] & !NEW_CONTACT_BIT) as usize)
        })
        .map(|point| f64::from(point.data.impulse))
        .sum()
}

/// The other body in a contact, if neither dominates.
pub(super) fn peer(contact: &ContactManifold, handle: RigidBodyHandle) -> Option<RigidBodyHandle> {
    let data = &contact.data;
    let other = if data.rigid_body1 == Some(handle) {
        data.rigid_body2
    } else {
        data.rigid_body1
    };
    other.filter(|_| data.relative_dominance == 0)
}

impl Groups {
    pub fn add_contacts(&mut self, sets: &Sets, handle: RigidBodyHandle) {
        for contact in pressing_on(sets, handle) {
            let handles = [contact.data.rigid_body1, contact.data.rigid_body2];
            if !handles.iter().flatten().all(|&h| self.is_sound(sets, h)) {
                continue;
            }
            let mut sides = handles.map(|h| h.map_or_else(Side::default, |h| self.side(sets, h)));
            if contact.data.relative_dominance != 0 {
                sides[usize::from(contact.data.relative_dominance < 0)].handle = None;
            }
            // Each contact is added once, by the first side that it can move.
            if sides[0].handle.or(sides[1].handle) != Some(handle) {
                continue;
            }
            let first_row = self.solver.row_count();
            for point in &contact.data.solver_contacts {
                self.add_point(sets, contact, point, &sides);
            }
            let lightest = (sides.iter().filter_map(|side| side.handle))
                .map(|handle| f64::from(sets.bodies[handle].mass()))
                .fold(f64::INFINITY, f64::min);
            let dt = sets.dt();
            let capacity = lightest * (GREATEST_ACCELERATION * dt).min(GREATEST_JUMP / dt);
            self.patches
                .push((first_row..self.solver.row_count(), capacity));
        }
    }

    fn add_point(
        &mut self,
        sets: &Sets,
        contact: &ContactManifold,
        point: &SolverContact,
        sides: &[Side; 2],
    ) {
        let (data, dt) = (&contact.data, sets.dt());
        let (first, second) = data.solver_contact_world_points(point, sets.bodies);
        let (first, second) = (first.as_dvec3(), second.as_dvec3());
        let (at, normal) = (first.midpoint(second), data.normal.as_dvec3());
        let relative = sides[1].state.velocity_at(at) - sides[0].state.velocity_at(at);
        let belt = point.tangent_velocity.as_dvec3();
        let slip = (relative + belt).reject_from_normalized(normal);

        // The two points part sideways only by sliding, unless the user has moved a body.
        let drift = (second - first).reject_from_normalized(normal).length();
        let slack = f64::from(sets.integration_parameters.contact_recycle_distance())
            + f64::from(sets.integration_parameters.prediction_distance());
        if self.stage == Stage::Predict && drift > slack + 2.0 * dt * relative.length() {
            return;
        }

        let mut target = -(second - first).dot(normal).max(0.0) / dt;
        let mut pressed = 0.0;
        if self.stage == Stage::TakeBack {
            // Restitution sets a ratio of speeds, whatever the masses, so a bounce stands.
            if data.restitution > 0.0 && relative.dot(normal) > RESTING && -target < RESTING {
                target = relative.dot(normal);
            }
            if slip.length() < RESTING {
                pressed = normal_impulse(contact) / data.solver_contacts.len() as f64;
            }
        }
        let gauge = Gauge::sliding(sides, at, normal);
        let friction = Bounds::Friction {
            normal: self.add_row(&gauge, Law::rigid(target, Bounds::PUSH)),
            coefficient: data.friction.into(),
            pressed,
        };
        // With one tangent along the slip, two bounded rows act as a friction cone.
        let along = if slip.length() > 1e-3 * RESTING {
            slip.normalize()
        } else {
            normal.normalize_or(DVec3::Z).any_orthonormal_vector()
        };
        for tangent in [along, normal.cross(along)] {
            let gauge = Gauge::sliding(sides, at, tangent);
            self.add_row(&gauge, Law::rigid(-belt.dot(tangent), friction));
        }
    }
}
