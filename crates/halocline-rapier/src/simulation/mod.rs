//! The embedded host, which runs bodies in the water without showing any of Rapier's types.

mod body;
mod colliders;
mod collisions;
mod pieces;

use std::time::{Duration, Instant};

use glam::DVec3;
use halocline::{BodyId, Error, Motion, Result, World, Wrench};

use crate::axes::Axes;
use body::Body;
pub use body::{BodyMotion, SceneBody};
use collisions::Collisions;

/// Rigid bodies in a [`World`], with gravity from its water and a bed where its depth is finite.
///
/// Bodies move in `f64` and never sleep. Rapier takes over for those that touch something.
///
/// ```
/// use halocline::{BodySettings, Ocean, Shape, Solid, Water, World};
/// use halocline_rapier::{SceneBody, Simulation};
///
/// let mut simulation = Simulation::new(World::new(Ocean::calm(Water::default())?));
/// let solid = Solid::new(&Shape::cuboid([2.0, 1.0, 0.5]))?;
/// let barge = simulation.add_body(SceneBody::new(BodySettings::new("barge", solid, 400.0)))?;
/// for _ in 0..100 {
///     simulation.step(0.01)?;
/// }
/// println!("{:?}", simulation.motion(barge).position);
/// # Ok::<(), halocline::Error>(())
/// ```
pub struct Simulation {
    world: World,
    bodies: Vec<Body>,
    collisions: Collisions,
    /// The step that the loads and the bodies' plans hold for, while they are up to date.
    planned: Option<f64>,
    in_water: Duration,
    advancing: Duration,
}

impl Simulation {
    /// A simulation with no bodies yet.
    pub fn new(world: World) -> Self {
        Self {
            collisions: Collisions::new(world.ocean().water()),
            world,
            bodies: Vec::new(),
            planned: None,
            in_water: Duration::ZERO,
            advancing: Duration::ZERO,
        }
    }

    /// Adds a body to the simulation and to its world.
    pub fn add_body(&mut self, body: SceneBody) -> Result<BodyId> {
        body.validate()?;
        let id = self.world.add_body(body.settings.clone())?;
        let body = Body::new(id, &body);
        self.collisions.add(&body);
        self.bodies.push(body);
        self.planned = None;
        Ok(id)
    }

    /// Advances by `dt` seconds. After an error the bodies are where they were before the call.
    pub fn step(&mut self, dt: f64) -> Result<()> {
        self.plan(dt)?;
        self.planned = None;
        self.collisions.step(&mut self.bodies, &self.world, dt);
        self.require_finite()?;
        for body in &mut self.bodies {
            body.now = body.next;
        }
        let started = Instant::now();
        let advanced = self.world.advance(dt);
        self.advancing += started.elapsed();
        advanced
    }

    /// Brings the loads up to the present time, for a coming step of `dt` seconds, without changing
    /// the run's course. After [`step`](Self::step) alone, they are those of that step's start.
    pub fn observe(&mut self, dt: f64) -> Result<()> {
        self.plan(dt)?;
        self.collisions.foresee(&mut self.bodies, &self.world, dt);
        Ok(())
    }

    /// The water.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The water, for setting thrusters. Add bodies with [`add_body`](Self::add_body) instead.
    pub fn world_mut(&mut self) -> &mut World {
        self.planned = None;
        &mut self.world
    }

    /// A body's present pose and velocity.
    ///
    /// # Panics
    /// If [`add_body`](Self::add_body) did not give this `id`.
    pub fn motion(&self, id: BodyId) -> Motion {
        Axes::Z_UP.motion(&self.body(id).now.state)
    }

    /// The water's whole load on a body, with the added mass's reaction and without the ground's.
    ///
    /// # Panics
    /// If [`add_body`](Self::add_body) did not give this `id`.
    pub fn fluid_load(&self, id: BodyId) -> Wrench {
        self.world.load(id).fluid(self.body(id).acceleration.into())
    }

    /// The wall time spent so far in working out the water's loads, in seconds.
    pub fn water_seconds(&self) -> f64 {
        (self.in_water + self.advancing).as_secs_f64()
    }

    /// The part of that time spent in moving the water on, which is nearly all the surface level's.
    pub fn advancing_seconds(&self) -> f64 {
        self.advancing.as_secs_f64()
    }

    fn body(&self, id: BodyId) -> &Body {
        let found = self.bodies.binary_search_by_key(&id, |body| body.id);
        &self.bodies[found.expect("the body belongs to this simulation")]
    }

    fn plan(&mut self, dt: f64) -> Result<()> {
        if self.planned == Some(dt) {
            return Ok(());
        }
        if !(dt > 0.0 && dt.is_finite()) {
            return Err(Error::invalid(
                "step",
                dt,
                "give a finite number above zero",
            ));
        }
        self.planned = None;
        let started = Instant::now();
        for body in &self.bodies {
            self.world
                .set_motion(body.id, Axes::Z_UP.motion(&body.now.state));
        }
        let evaluated = self.world.evaluate(dt);
        self.in_water += started.elapsed();
        evaluated?;
        let gravity = DVec3::NEG_Z * self.world.ocean().water().gravity();
        for body in &mut self.bodies {
            body.plan(self.world.load(body.id), gravity, dt);
        }
        self.require_finite()?;
        self.planned = Some(dt);
        Ok(())
    }

    fn require_finite(&self) -> Result<()> {
        match self.bodies.iter().find(|body| !body.next.state.is_finite()) {
            None => Ok(()),
            Some(body) => Err(Error::NonFinite {
                body: body.name.clone(),
                quantity: "motion",
                time: self.world.time(),
            }),
        }
    }
}
