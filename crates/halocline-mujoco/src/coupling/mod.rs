//! One MuJoCo model in one world of water.
//!
//! Between MuJoCo's velocity stage and its acceleration stage, each wet link's load joins the
//! passive forces and its implicit mass joins the mass matrix. MuJoCo works both out afresh each
//! step, so nothing is left behind and the user's applied forces are never in the way.

mod controls;
mod focus;
mod renew;
mod resolve;
mod save;
mod sense;
mod stages;

use std::sync::Arc;

use glam::DVec3;
use halocline::{BodyId, BodySettings, Level, Motion, World};
use halocline_scene::internal::Itinerary;
use nalgebra::{Matrix6, Vector6};

use crate::ballast::Cargo;
use crate::chain::{Chain, acting_at, vector};
use crate::links::{Links, find};
use crate::mocap::Mocap;
use crate::{BallastTank, Data, Error, Host, Link, Model, Options, Stage};
use focus::Focus;
use resolve::Scratch;
use stages::{keep_awake, push_loads, solve};

pub use sense::{Observation, Reading, Sensor};

#[derive(Clone)]
struct Coupled {
    id: BodyId,
    chain: Chain,
    /// No part of it is further from its centre of mass.
    radius: f64,
    /// Whether it is a whole tree, on a free joint.
    is_lone: bool,
    /// As it was last followed.
    motion: Motion,
    implicit_mass: Matrix6<f64>,
    /// What its ballast tanks have gained or lost, if anything.
    cargo: Option<Cargo>,
    /// The user's `xfrc_applied`, while ours stands in its place.
    displaced: Option<[f64; 6]>,
}

/// Water around every link of a MuJoCo model. The sea's clock follows MuJoCo's.
#[derive(Clone)]
pub struct Coupling {
    links: Arc<Links>,
    world: World,
    coupled: Vec<Coupled>,
    /// How many of those can move. They come first.
    moving: usize,
    mocaps: Vec<Mocap>,
    tanks: Vec<BallastTank>,
    focus: Option<Focus>,
    itinerary: Itinerary,
    /// MuJoCo's clock when the world's was last set or advanced.
    clock: f64,
    /// The length of a step that has been evaluated there, but not committed.
    pending: Option<f64>,
    /// Whether a step has been committed since the last restart.
    has_stepped: bool,
    /// For how long some motor has turned in air.
    racing_time: f64,
    scratch: Scratch,
    warnings: Vec<String>,
}

impl Coupling {
    /// Couples every link that can move, from its geoms and from what `links` say of it.
    /// With a particle or grid solver in the world, those that cannot move are obstacles too.
    pub(crate) fn new(model: Model, world: World, links: Vec<Link>) -> Result<Self, Error> {
        let mocaps = (0..model.body_mocapid.len())
            .filter(|&body| model.body_mocapid[body] >= 0)
            .map(Mocap::new)
            .collect();
        let (links, mut warnings) = (Arc::new(Links::new(model, links)?), Vec::new());
        let density = world.ocean().water().density();
        let moving = links.moving(density, &mut warnings)?;
        if world.smoke().is_none() || world.enclosure().is_none() {
            warnings.extend(links.buoyancy_warnings(&moving, density));
        }
        let is_resolved = world.resolving_level().is_some();
        if moving.is_empty() && !is_resolved {
            warnings
                .push("no body has both a joint and a geom, so the water moves nothing".to_owned());
        }
        let mut coupling = Self {
            links,
            world,
            coupled: Vec::new(),
            moving: moving.len(),
            mocaps,
            tanks: Vec::new(),
            focus: None,
            itinerary: Itinerary::default(),
            clock: 0.0,
            pending: None,
            has_stepped: false,
            racing_time: 0.0,
            scratch: Scratch::default(),
            warnings,
        };
        for (leader, settings) in moving {
            coupling.add(leader, settings)?;
        }
        coupling.add_tanks()?;
        if is_resolved {
            coupling.add_fixtures()?;
        }
        Ok(coupling)
    }

    fn add(&mut self, leader: usize, settings: BodySettings) -> Result<(), Error> {
        let chain = Chain::new(&self.links.model, leader, settings.center_of_mass().into());
        let [low, high] = (settings.solid().bounds())
            .map(|corner| (DVec3::from(corner) - DVec3::from(settings.center_of_mass())).abs());
        let id = self.world.add_body(settings)?;
        self.world.set_jointed(id, !self.links.is_free(leader))?;
        self.coupled.push(Coupled {
            id,
            radius: low.max(high).length(),
            is_lone: self.links.is_lone(leader),
            chain,
            motion: Motion::default(),
            implicit_mass: Matrix6::zeros(),
            cargo: None,
            displaced: None,
        });
        Ok(())
    }

    /// The water.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The water, for switching and resizing its levels and for setting their budget. `time` is
    /// MuJoCo's clock. Its bodies, its focus and its own clock are the coupling's to change.
    pub fn world_mut(&mut self, time: f64) -> Result<&mut World, Error> {
        self.catch_up(time)?;
        Ok(&mut self.world)
    }

    /// The water at MuJoCo's clock. Unlike [`world`](Self::world), it takes in a step that MuJoCo
    /// has made since [`apply`](Self::apply), and any reset.
    pub fn present_world<H: Host>(&mut self, host: &mut H) -> Result<&World, H::Error> {
        self.catch_up(host.time())?;
        let is_unplaced = self.focus.as_ref().is_some_and(|focus| !focus.is_placed);
        if self.has_stepped || self.pending.is_some() {
            if is_unplaced {
                self.aim(&host.data())?;
            }
            return Ok(&self.world);
        }
        if is_unplaced {
            host.run(Stage::Position)?;
        }
        let dt = host.options().timestep;
        self.follow(&host.data(), dt, false);
        self.aim(&host.data())?;
        if self.world.resolving_level().is_some() {
            // This shows the links in the fluid. They have no poses until MuJoCo has run.
            self.world.evaluate(dt).ok();
        }
        Ok(&self.world)
    }

    /// Adds to its [`warnings`](Self::warnings).
    pub fn warn(&mut self, warnings: Vec<String>) {
        self.warnings.extend(warnings);
    }

    /// What the user should know of the model and the sea.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.world.warnings().iter().chain(&self.warnings)
    }

    /// Each link that the water knows of, as a body of the [`world`](Self::world).
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyId> {
        self.coupled.iter().map(|link| link.id)
    }

    /// The settings of the link that the named body is part of.
    pub fn settings(&mut self, body: &str) -> Result<&BodySettings, Error> {
        let index = self.index_of(body)?;
        Ok(self.world.settings_of(self.coupled[index].id))
    }

    /// Forgets all past motion and restores thrusters and ballast, with the sea's clock at `time`.
    ///
    /// This happens by itself whenever MuJoCo's clock is found to have been set.
    pub fn restart_at(&mut self, time: f64) {
        self.world.restart_at(time);
        (self.focus.iter_mut()).for_each(|focus| focus.is_placed = false);
        self.mocaps
            .iter_mut()
            .for_each(|mocap| *mocap = Mocap::new(mocap.body));
        self.tanks.iter_mut().for_each(BallastTank::reset);
        self.racing_time = 0.0;
        (self.clock, self.pending, self.has_stepped) = (time, None, false);
        // Whatever fails here does so again in the step, which can say so.
        self.keep_to_itinerary().ok();
    }

    /// Takes one step, in place of `mj_step`.
    pub fn step<H: Host>(&mut self, host: &mut H) -> Result<(), H::Error> {
        let (start, options) = (host.time(), host.options());
        controls::require_finite_controls(&host.data())?;
        let mark = ResetMark::leave(host, start, options.timestep);
        host.run(Stage::Step1)?;
        let is_wet = self.couple(host, start, options, true)?;
        let senses_forces = is_wet && self.links.model.senses_forces;
        if senses_forces {
            solve(host)?;
            self.show_to_sensors(&mut host.data());
        }
        // `mj_step2` has no RK4, which a dry model is owed.
        let outcome = host.run(if options.runge_kutta && !is_wet {
            Stage::Step
        } else {
            Stage::Step2
        });
        if senses_forces {
            self.restore_applied_forces(&mut host.data());
        }
        let is_wiped = mark.is_some_and(|mark| mark.is_wiped(host));
        outcome?;
        let end = host.time();
        if is_wiped || !is_step(start, end, options.timestep) {
            return Err(Error::Diverged(start).into());
        }
        Ok(self.catch_up(end)?)
    }

    /// Adds the water to the step in hand. Call it once, after MuJoCo's velocity stage and the
    /// setting of controls and applied forces: just before `mj_step2`, or in a control callback.
    pub fn apply<H: Host>(&mut self, host: &mut H) -> Result<(), H::Error> {
        self.couple(host, host.time(), host.options(), true)
            .map(drop)
    }

    /// Finds a body's link. One that cannot move is coupled only now, when it is asked about.
    fn index_of(&mut self, name: &str) -> Result<usize, Error> {
        let leader = self
            .links
            .leader(find("body", name, &self.links.model.body_names)?);
        if let Some(index) = self
            .coupled
            .iter()
            .position(|link| link.chain.leader == leader)
        {
            return Ok(index);
        }
        let density = self.world.ocean().water().density();
        let fixed = if leader != 0 && self.links.is_fixed(leader) {
            self.links.fixed(leader, density)?
        } else {
            None
        };
        let missing = || {
            Error::Model(format!(
                "the water does not act on body {name:?}: it has no geom in the open"
            ))
        };
        self.add(leader, fixed.ok_or_else(missing)?)?;
        Ok(self.coupled.len() - 1)
    }

    /// Brings the world to MuJoCo's clock: by committing the step that led there, or afresh.
    fn catch_up(&mut self, time: f64) -> Result<(), Error> {
        match self.pending {
            _ if time == self.clock => {}
            Some(dt) if is_step(self.clock, time, dt) => {
                self.world.advance(dt)?;
                self.pump(dt);
                self.mocaps.iter_mut().for_each(Mocap::advance);
                (self.clock, self.pending, self.has_stepped) = (time, None, true);
                self.carry_focus(dt)?;
                self.keep_to_itinerary()?;
            }
            _ => self.restart_at(time),
        }
        Ok(())
    }

    /// Returns whether the water acts on any joint or motor.
    fn couple<H: Host>(
        &mut self,
        host: &mut H,
        time: f64,
        options: Options,
        stepping: bool,
    ) -> Result<bool, H::Error> {
        self.catch_up(time)?;
        let mut data = host.data();
        self.follow(&data, options.timestep, stepping);
        self.weigh_tanks(&data);
        // An observer shares the cells, and would have to copy them to move the zone.
        if stepping || !self.has_stepped {
            self.aim(&data)?;
        }
        self.world.evaluate(options.timestep).map_err(Error::from)?;
        self.pending = Some(options.timestep);
        let is_ventilated = self.ventilate_motors(&mut data, options.timestep);

        if stepping && self.world.resolving_level().is_some() {
            self.resolve(host, options)?;
        }

        let (model, world) = (&self.links.model, &self.world);
        let mut data = host.data();
        for link in self.coupled.iter().filter(|link| link.is_pushed(world)) {
            keep_awake(&mut data, link.tree(model), link.chain.dofs[0]);
        }
        Ok(push_loads(host, options, (model, world), &mut self.coupled)? || is_ventilated)
    }

    fn follow(&mut self, data: &Data, dt: f64, stepping: bool) {
        self.mocaps
            .iter_mut()
            .for_each(|mocap| mocap.follow(data, dt, stepping));
        for link in &mut self.coupled {
            let (mut motion, chain) = (link.chain.follow(data), &link.chain);
            if let Some(mocap) = self.mocaps.iter().find(|mocap| mocap.body == chain.root) {
                let level = self.world.resolving_level();
                // A solver would take a leap for a blow at hundreds of metres a second.
                if level.is_none() || !mocap.has_leapt(chain.center, link.radius, dt) {
                    mocap.carry(&mut motion, chain.center);
                    if level == Some(Level::Particles) {
                        mocap.take_back(&mut motion);
                    }
                }
            }
            (self.focus.iter_mut()).for_each(|focus| focus.ride(data, chain, &motion));
            (self.world.set_motion(link.id, motion)).expect("a link stays in its world");
            link.motion = motion;
        }
    }

    /// Force and torque sensors see applied forces but not passive ones, so each link's whole load
    /// moves from the one to the other. The accelerations, which must be ready, stay as they are.
    fn show_to_sensors(&mut self, data: &mut Data) {
        for link in self
            .coupled
            .iter_mut()
            .filter(|link| link.is_pushed(&self.world))
        {
            let (chain, leader) = (&link.chain, link.chain.leader);
            let acceleration = chain.acceleration(data);
            let mut total = vector(self.world.load_of(link.id).total(acceleration));
            if let Some(cargo) = &link.cargo {
                total += cargo.wrench - cargo.mass * Vector6::from(acceleration);
            }
            chain.push(data, &-total);
            let users = data.xfrc_applied[leader];
            let ours = acting_at(&total, chain.center - DVec3::from(data.xipos[leader]));
            (link.displaced, data.xfrc_applied[leader]) =
                (Some(users), (Vector6::from(users) + ours).into());
        }
    }

    fn restore_applied_forces(&mut self, data: &mut Data) {
        for link in &mut self.coupled {
            if let Some(users) = link.displaced.take() {
                data.xfrc_applied[link.chain.leader] = users;
            }
        }
    }
}

impl Coupled {
    fn is_pushed(&self, world: &World) -> bool {
        !self.chain.dofs.is_empty() && (world.load_of(self.id).is_wet() || self.cargo.is_some())
    }

    /// Only for a link that has joints.
    fn tree(&self, model: &Model) -> usize {
        model.body_treeid[self.chain.leader] as usize
    }
}

fn is_step(from: f64, to: f64, dt: f64) -> bool {
    (to - from - dt).abs() <= 1e-3 * dt
}

/// MuJoCo resets a state that has blown up, which the clock shows in every step but the first. That
/// one gets a mark for a reset to wipe: a negative zero in the force on the world, which moves nothing.
struct ResetMark {
    displaced: f64,
}

impl ResetMark {
    fn leave(host: &mut impl Host, start: f64, dt: f64) -> Option<Self> {
        is_step(start, dt, dt).then(|| Self {
            displaced: std::mem::replace(&mut host.data().xfrc_applied[0][0], -0.0),
        })
    }

    fn is_wiped(&self, host: &mut impl Host) -> bool {
        std::mem::replace(&mut host.data().xfrc_applied[0][0], self.displaced).is_sign_positive()
    }
}
