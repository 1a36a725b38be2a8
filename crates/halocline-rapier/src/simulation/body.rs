//! A scene's bodies, and their motion in `f64` while nothing touches them.
//!
//! A wet body takes a step of semi-implicit Euler with the water's implicit mass. A dry one follows
//! its parabola exactly. Euler's equations, I·ω̇ = −ω × I·ω, are taken by the implicit midpoint rule,
//! which keeps both the energy and the size of the angular momentum.

use glam::{DMat3, DQuat, DVec3};
use halocline::{BodyId, BodySettings, Error, Load, Motion, Result, Solid};

use crate::coupling::State;
use crate::spatial::{
    Vector6, angular, from_rows, from_wrench, from_wxyz, join, linear, rigid_mass,
};

/// The most that a body turns in one pass through Euler's equations, in radians.
const GREATEST_TURN: f64 = 0.1;
const MOST_PASSES: f64 = 1000.0;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyMotion {
    /// Gravity, the water and contacts.
    #[default]
    Free,
    /// Nothing: it stays where it starts.
    Fixed,
    /// It keeps the linear and angular velocity that it starts with.
    Driven,
}

/// A body for a [`Simulation`](crate::Simulation): free, and at rest at the origin, by default.
#[derive(Clone)]
pub struct SceneBody {
    pub(super) settings: BodySettings,
    inertia: Option<[[f64; 3]; 3]>,
    motion: BodyMotion,
    start: Motion,
}

impl SceneBody {
    /// A body whose inertia is that of its solid at uniform density.
    pub fn new(settings: BodySettings) -> Self {
        Self {
            settings,
            inertia: None,
            motion: BodyMotion::Free,
            start: Motion::default(),
        }
    }

    /// Sets the inertia tensor about the centre of mass, in the body's axes, in kg·m².
    pub fn with_inertia(mut self, inertia: [[f64; 3]; 3]) -> Self {
        self.inertia = Some(inertia);
        self
    }

    /// Sets what moves the body.
    pub fn with_motion(mut self, motion: BodyMotion) -> Self {
        self.motion = motion;
        self
    }

    /// Sets the pose and velocity at the start. A fixed body takes only the pose.
    pub fn with_start(mut self, start: Motion) -> Self {
        self.start = start;
        self
    }

    pub(super) fn validate(&self) -> Result<()> {
        let start = &self.start;
        for (setting, value) in [
            ("position", start.position),
            ("velocity", start.velocity),
            ("angular_velocity", start.angular_velocity),
        ] {
            if !DVec3::from(value).is_finite() {
                return Err(Error::invalid(setting, value, "give finite numbers"));
            }
        }
        if !from_wxyz(start.orientation).length().is_normal() {
            let remedy = "give a finite quaternion [w, x, y, z] that is not all zeros";
            return Err(Error::invalid("rotation", start.orientation, remedy));
        }
        match self.inertia {
            Some(inertia) if !is_inertia(&inertia) => {
                let remedy =
                    "give three moments above zero, or a symmetric positive-definite matrix";
                Err(Error::invalid("inertia", inertia, remedy))
            }
            _ => Ok(()),
        }
    }
}

fn is_inertia(rows: &[[f64; 3]; 3]) -> bool {
    let matrix = nalgebra::Matrix3::from(*rows);
    matrix.iter().all(|entry| entry.is_finite())
        && (matrix - matrix.transpose()).amax() <= 1e-6 * matrix.amax()
        && matrix.cholesky().is_some()
        && matrix.determinant().is_normal()
}

/// How a body took a step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Course {
    Unmoved,
    Flying,
    Swimming,
    Touching,
}

/// Where a step leaves a body.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub state: State,
    pub course: Course,
}

pub(super) struct Body {
    pub id: BodyId,
    pub name: String,
    pub solid: Solid,
    pub motion: BodyMotion,
    pub mass: f64,
    pub local_center: DVec3,
    pub inertia: DMat3,
    pub now: Outcome,
    /// The coming step's outcome, once the loads are known.
    pub next: Outcome,
    /// What the water's load is reported with.
    pub acceleration: Vector6,
}

impl Body {
    pub fn new(id: BodyId, body: &SceneBody) -> Self {
        let (settings, start) = (&body.settings, &body.start);
        let solid = settings.solid().clone();
        let uniform =
            DMat3::from_cols_array_2d(&solid.inertia()) * (settings.mass() / solid.volume());
        let inertia = body
            .inertia
            .as_ref()
            .map_or(uniform, DMat3::from_cols_array_2d);
        let local_center = DVec3::from(settings.center_of_mass());
        let (position, rotation) = (
            start.position.into(),
            from_wxyz(start.orientation).normalize(),
        );
        let now = Outcome {
            state: State {
                position,
                rotation,
                center_of_mass: position + rotation * local_center,
                velocity: match body.motion {
                    BodyMotion::Fixed => Vector6::zeros(),
                    _ => join(start.velocity.into(), start.angular_velocity.into()),
                },
            },
            course: Course::Unmoved,
        };
        Self {
            id,
            name: settings.name().to_owned(),
            solid,
            motion: body.motion,
            mass: settings.mass(),
            local_center,
            inertia,
            now,
            next: now,
            acceleration: Vector6::zeros(),
        }
    }

    /// Works out the coming step as if nothing will touch the body.
    pub fn plan(&mut self, load: &Load, gravity: DVec3, dt: f64) {
        let start = self.now.state.velocity;
        self.next = match self.motion {
            BodyMotion::Fixed => self.now,
            BodyMotion::Driven => Outcome {
                state: self.moved(start, dt),
                course: Course::Unmoved,
            },
            BodyMotion::Free if load.is_wet() => self.swim(load, gravity, dt),
            BodyMotion::Free => self.fly(gravity, dt),
        };
        self.acceleration = (self.next.state.velocity - start) / dt;
    }

    /// The state after a displacement of the centre of mass and a new rotation.
    pub fn displaced(&self, shift: DVec3, rotation: DQuat, velocity: Vector6) -> State {
        let state = &self.now.state;
        let swing = rotation * self.local_center - state.rotation * self.local_center;
        let position = state.position + (shift - swing);
        State {
            position,
            rotation,
            center_of_mass: position + rotation * self.local_center,
            velocity,
        }
    }

    // Semi-implicit Euler's velocity is that of half a step ago, and the parabola's is the present
    // one. Half a step of gravity converts one to the other, lest each crossing add energy.

    fn swim(&self, load: &Load, gravity: DVec3, dt: f64) -> Outcome {
        let state = &self.now.state;
        let falling = if self.now.course == Course::Flying {
            0.5 * dt
        } else {
            dt
        };
        let (spin, _) = self.tumble(dt);
        let gyroscopic =
            self.inertia * (spin - state.rotation.inverse() * angular(&state.velocity));
        let impulse = from_wrench(load.wrench()) * dt
            + join(gravity * (self.mass * falling), state.rotation * gyroscopic);
        let mass =
            rigid_mass(self.mass, self.inertia, state.rotation) + from_rows(&load.implicit_mass());
        let change = mass.cholesky().map(|factor| factor.solve(&impulse));
        let velocity = state.velocity + change.unwrap_or(Vector6::repeat(f64::NAN));
        Outcome {
            state: self.moved(velocity, dt),
            course: Course::Swimming,
        }
    }

    fn fly(&self, gravity: DVec3, dt: f64) -> Outcome {
        let state = &self.now.state;
        let lag = if self.now.course == Course::Swimming {
            0.5 * dt
        } else {
            0.0
        };
        let start = linear(&state.velocity) + gravity * lag;
        let (spin, turn) = self.tumble(dt);
        let rotation = (state.rotation * turn).normalize();
        let velocity = join(start + gravity * dt, rotation * spin);
        Outcome {
            state: self.displaced((start + gravity * (0.5 * dt)) * dt, rotation, velocity),
            course: Course::Flying,
        }
    }

    fn moved(&self, velocity: Vector6, dt: f64) -> State {
        let turn = DQuat::from_scaled_axis(angular(&velocity) * dt);
        let rotation = (turn * self.now.state.rotation).normalize();
        self.displaced(linear(&velocity) * dt, rotation, velocity)
    }

    /// The angular velocity after `dt` with no torque, and the turn made, in the body's axes.
    fn tumble(&self, dt: f64) -> (DVec3, DQuat) {
        let state = &self.now.state;
        let mut spin = state.rotation.inverse() * angular(&state.velocity);
        let passes = (spin.length() * dt / GREATEST_TURN)
            .ceil()
            .clamp(1.0, MOST_PASSES);
        let (step, inverse) = (dt / passes, self.inertia.inverse());
        let mut turn = DQuat::IDENTITY;
        for _ in 0..passes as usize {
            let mut middle = spin;
            for _ in 0..5 {
                middle = spin - inverse * middle.cross(self.inertia * middle) * (0.5 * step);
            }
            turn *= DQuat::from_scaled_axis(middle * step);
            spin = 2.0 * middle - spin;
        }
        (spin, turn)
    }
}
