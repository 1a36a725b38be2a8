//! Contacts between a scene's bodies and with the bed.
//!
//! Only bodies whose bounding boxes meet are handed to Rapier, and its result is kept only for
//! those that it finds touching. Its `f32` world follows them, so distance costs no precision.

use glam::{DMat3, DQuat, DVec3};
use halocline::{Water, World};
use rapier3d::prelude::{
    ColliderHandle, MassProperties, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, Vector,
};

use super::body::{Body, BodyMotion, Course, Outcome};
use super::colliders;
use crate::Sets;
use crate::coupling::{Coupling, State, is_pressed};
use crate::spatial::{angular, from_rows, from_wrench, linear};

/// How far a body may stray from Rapier's origin before the origin follows it, in metres.
const LEASH: f64 = 64.0;
/// The clearance below which a body is handed to Rapier, as a fraction of its half diagonal.
const CLEARANCE: f64 = 0.04;

/// A body's bounding box and its double in Rapier.
struct Proxy {
    center: DVec3,
    half_size: DVec3,
    /// The world's box around the body over the coming step.
    swept: [DVec3; 2],
    near: bool,
    /// False over the surface level's bed, which takes the place of the flat one.
    meets_bed: bool,
    /// Made when first needed, since a concave mesh takes a while.
    handle: Option<RigidBodyHandle>,
}

pub(super) struct Collisions {
    physics: PhysicsWorld,
    coupling: Coupling,
    origin: DVec3,
    bed: Option<(f64, ColliderHandle)>,
    proxies: Vec<Proxy>,
    /// Indices of `proxies`, by the low x of their swept boxes.
    order: Vec<usize>,
}

impl Collisions {
    pub fn new(water: &Water) -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vector::NEG_Z * water.gravity() as f32;
        physics
            .integration_parameters
            .normalized_max_linear_velocity = f32::MAX;
        let bed = water.depth().is_finite().then(|| {
            let height = water.level() - water.depth();
            let bed = colliders::bed().translation(Vector::Z * height as f32);
            (height, physics.colliders.insert(bed))
        });
        Self {
            physics,
            coupling: Coupling::default(),
            origin: DVec3::ZERO,
            bed,
            proxies: Vec::new(),
            order: Vec::new(),
        }
    }

    pub fn add(&mut self, body: &Body) {
        let [low, high] = body.solid.bounds().map(DVec3::from);
        // Rapier's tolerances suit bodies of a metre, and must shrink for smaller ones.
        let unit = &mut self.physics.integration_parameters.length_unit;
        *unit = unit.min(3.0 * low.distance(high) as f32);
        self.order.push(self.proxies.len());
        self.proxies.push(Proxy {
            center: low.midpoint(high),
            half_size: 0.5 * (high - low),
            swept: [DVec3::ZERO; 2],
            near: false,
            meets_bed: true,
            handle: None,
        });
    }

    /// Replaces the planned step of each body that touches something.
    pub fn step(&mut self, bodies: &mut [Body], world: &World, dt: f64) {
        if !self.find_near(bodies, world) {
            return;
        }
        self.follow(bodies);
        for (body, proxy) in bodies.iter().zip(&mut self.proxies) {
            proxy.copy_into(&mut self.physics, body, self.origin);
        }
        self.predict(bodies, world, dt);
        self.coupling.hand_over(&mut Sets::of(&mut self.physics));
        self.physics.step();
        let sets = &mut Sets::of(&mut self.physics);
        self.coupling.take_back(sets);
        for (body, proxy) in bodies.iter_mut().zip(&self.proxies) {
            let Some(handle) = proxy.handle.filter(|_| proxy.near) else {
                continue;
            };
            if body.motion != BodyMotion::Free {
                continue;
            }
            let found = self.coupling.state(sets, handle);
            let shift = found.center_of_mass - in_rapier(body, &body.now.state, self.origin);
            // Rapier stops a fast body short of what it would pass through, with no impulse yet.
            let planned = body.next.state.center_of_mass - body.now.state.center_of_mass;
            let stopped =
                sets.bodies[handle].is_ccd_active() && shift.length() < 0.99 * planned.length();
            if stopped || is_pressed(sets, handle) {
                body.next = Outcome {
                    state: body.displaced(shift, found.rotation, found.velocity),
                    course: Course::Touching,
                };
                body.acceleration = (found.velocity - body.now.state.velocity) / dt;
            }
        }
    }

    /// Corrects the acceleration of each body that is resting on something.
    pub fn foresee(&mut self, bodies: &mut [Body], world: &World, dt: f64) {
        if bodies
            .iter()
            .all(|body| body.now.course != Course::Touching)
        {
            return;
        }
        self.predict(bodies, world, dt);
        for (body, proxy) in bodies.iter_mut().zip(&self.proxies) {
            if let Some(handle) = proxy.handle.filter(|_| body.now.course == Course::Touching) {
                body.acceleration = self.coupling.acceleration(handle, dt);
            }
        }
    }

    fn predict(&mut self, bodies: &[Body], world: &World, dt: f64) {
        self.physics.integration_parameters.dt = dt as f32;
        let sets = &Sets::of(&mut self.physics);
        self.coupling.begin(sets);
        for (body, proxy) in bodies.iter().zip(&self.proxies) {
            let load = world.load(body.id);
            if let Some(handle) = proxy.handle.filter(|_| proxy.near)
                && body.motion == BodyMotion::Free
                && load.is_wet()
            {
                let (wrench, mass) = (from_wrench(load.wrench()), from_rows(&load.implicit_mass()));
                self.coupling.add_load(sets, handle, wrench, mass);
            }
        }
        self.coupling.predict(sets);
    }

    /// Marks the bodies that may touch something in this step, by sweep and prune along x.
    fn find_near(&mut self, bodies: &[Body], world: &World) -> bool {
        let floor = self.bed.map_or(f64::NEG_INFINITY, |(height, _)| height);
        let is_free = |index: usize| bodies[index].motion == BodyMotion::Free;
        let proxies = &mut self.proxies;
        for (index, (body, proxy)) in bodies.iter().zip(proxies.iter_mut()).enumerate() {
            let (before, after) = (
                proxy.bounds(&body.now.state),
                proxy.bounds(&body.next.state),
            );
            proxy.swept = [before[0].min(after[0]), before[1].max(after[1])];
            proxy.meets_bed = is_free(index) && !world.load(body.id).includes_bed();
            proxy.near = body.now.course == Course::Touching
                || (proxy.meets_bed && proxy.swept[0].z < floor);
        }
        self.order.sort_unstable_by(|&one, &other| {
            proxies[one].swept[0]
                .x
                .total_cmp(&proxies[other].swept[0].x)
        });
        for (place, &one) in self.order.iter().enumerate() {
            let [low, high] = proxies[one].swept;
            for &other in &self.order[place + 1..] {
                let [other_low, other_high] = proxies[other].swept;
                if other_low.x > high.x {
                    break;
                }
                let meet = low.cmple(other_high).all() && other_low.cmple(high).all();
                if meet && (is_free(one) || is_free(other)) {
                    proxies[one].near = true;
                    proxies[other].near = true;
                }
            }
        }
        proxies.iter().any(|proxy| proxy.near)
    }

    /// Moves Rapier's origin to the smallest free body that is near something, if that has strayed.
    fn follow(&mut self, bodies: &[Body]) {
        let smallest = (bodies.iter().zip(&self.proxies))
            .filter(|(body, proxy)| proxy.near && body.motion == BodyMotion::Free)
            .min_by(|(_, one), (_, other)| {
                one.half_size.length().total_cmp(&other.half_size.length())
            });
        let Some(center) = smallest.map(|(body, _)| body.now.state.center_of_mass) else {
            return;
        };
        if center.distance(self.origin) > LEASH {
            self.origin = center.round();
            if let Some((height, bed)) = self.bed {
                let height = (height - self.origin.z) as f32;
                self.physics.colliders[bed].set_translation(Vector::Z * height);
            }
        }
    }
}

impl Proxy {
    fn bounds(&self, state: &State) -> [DVec3; 2] {
        let center = state.position + state.rotation * self.center;
        let reach = DMat3::from_quat(state.rotation).abs() * self.half_size
            + CLEARANCE * self.half_size.length();
        [center - reach, center + reach]
    }

    fn copy_into(&mut self, physics: &mut PhysicsWorld, body: &Body, origin: DVec3) {
        let state = &body.now.state;
        let pose = Pose::from_parts(
            (state.position - origin).as_vec3(),
            state.rotation.as_quat(),
        );
        if self.near && self.handle.is_none() {
            self.handle = Some(insert(physics, body, pose));
        }
        let Some(handle) = self.handle else {
            return;
        };
        for &collider in physics.bodies[handle].colliders() {
            colliders::set_meets_bed(&mut physics.colliders, collider, self.meets_bed);
        }
        if self.near || physics.bodies[handle].is_enabled() {
            let double = &mut physics.bodies[handle];
            double.set_enabled(self.near);
            double.set_position(pose, true);
            double.set_linvel(linear(&state.velocity).as_vec3(), true);
            double.set_angvel(angular(&state.velocity).as_vec3(), true);
        }
    }
}

/// Where Rapier has the centre of mass of a body in this state, with its rounding.
fn in_rapier(body: &Body, state: &State, origin: DVec3) -> DVec3 {
    let rounded = |vector: DVec3| vector.as_vec3().as_dvec3();
    let rotation = state.rotation.as_quat().as_dquat().normalize();
    rounded(state.position - origin) + rotation * rounded(body.local_center)
}

fn insert(physics: &mut PhysicsWorld, body: &Body, pose: Pose) -> RigidBodyHandle {
    let builder = match body.motion {
        BodyMotion::Free => RigidBodyBuilder::dynamic(),
        BodyMotion::Fixed => RigidBodyBuilder::fixed(),
        BodyMotion::Driven => RigidBodyBuilder::kinematic_velocity_based(),
    };
    let builder = builder
        .pose(pose)
        .can_sleep(false)
        .allow_fast_rotation(true)
        .additional_mass_properties(mass_properties(body));
    let handle = physics.insert_body(builder);
    for collider in colliders::of_solid(&body.solid, body.motion) {
        physics.insert_collider(collider, Some(handle));
    }
    physics.bodies[handle].recompute_mass_properties_from_colliders(&physics.colliders);
    handle
}

fn mass_properties(body: &Body) -> MassProperties {
    let principal = nalgebra::Matrix3::from(body.inertia.to_cols_array_2d()).symmetric_eigen();
    let mut axes = DMat3::from_cols_slice(principal.eigenvectors.as_slice());
    axes.z_axis = axes.x_axis.cross(axes.y_axis);
    MassProperties::with_principal_inertia_frame(
        body.local_center.as_vec3(),
        body.mass as f32,
        DVec3::from_slice(principal.eigenvalues.as_slice()).as_vec3(),
        DQuat::from_mat3(&axes).normalize().as_quat(),
    )
}
