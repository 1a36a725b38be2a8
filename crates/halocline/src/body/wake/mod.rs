//! A body's side of its coupling to the surface level.
//!
//! Each wet patch of the hull is a source of strength n·v, with v the body's velocity through the
//! undisturbed water, and feels the level's pressure through the same kernel W. The body's own
//! waves then resist it as ρg ∫ |W|² s/(s² + ω²) d²k, which can only take energy and vanishes at
//! infinite frequency, where the hull's added mass already stands. They replace as much of the
//! hull's wave memory as they radiate (see [`split`]).
//!
//! The plane that best fits the level under the hull is added to the water that the panels are
//! clipped against, so that a light body rides on it. What that leaves out acts on the patches.

mod patches;
mod split;

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DMat2, DMat3, DVec2, DVec3, Vec3, Vec3Swizzles};

use self::patches::Patch;
use self::split::Split;
use super::load::Terms;
use super::pose::Pose;
use super::radiation::Kept;
use super::spatial::{Spatial, outer};
use super::surroundings::{Immersion, Surroundings};
use super::wetting::VertexFlow;
use super::{Body, Model, Trace};
use crate::{Ocean, SurfaceGrid, Water};

/// A thin plate's added mass is many times its volume, which its two faces' sources cannot carry.
const MOST_BOOST: f64 = 2.0;
/// In shallow water a hull's sources drive water back under it, and more so the less room it
/// leaves. They count for no more than this share of the depth, so that the loop has a gain below one.
const MOST_BLOCKAGE: f64 = 0.6;
/// The sources' total may differ from the true displacement by this share of the body's volume.
const MOST_OWED: f64 = 0.25;

// A touch's sources: that of motion along the surface, at its true depth, and that of all else.
const LEVEL: usize = 0;
const SUNK: usize = 1;

#[derive(Clone, Copy, Default)]
pub(crate) struct PointSource {
    /// Under the surface.
    pub depth: f32,
    /// From the level: the pressure head that it adds there.
    pub head: f32,
    /// To the level: the volume given out in the step, in m³.
    pub volume: f32,
}

/// Where one patch meets the surface level.
#[derive(Clone, Copy, Default)]
pub(crate) struct Touch {
    /// In the world.
    pub at: [f64; 2],
    /// Its area seen from below.
    pub plan_area: f32,
    /// From the level: how far it holds here.
    pub presence: f32,
    pub sources: [PointSource; 2],
    /// The downward part of its normal.
    facing: f32,
}

/// How waves travel from a body.
#[derive(Clone, Copy)]
pub(crate) enum Medium {
    /// With the share of a source that reaches each wavenumber, in radians a cell.
    Dispersive {
        passband: fn(f64) -> f64,
    },
    Shallow {
        depth: f64,
    },
}

/// What the surface level is to a body.
#[derive(Clone, Copy, Default)]
pub(crate) enum Footing {
    /// Nothing: the body is in the ocean alone.
    #[default]
    Apart,
    /// There is no water here.
    Dry,
    /// It adds to the ocean, or takes the place of the share `replaces` of it with its own `flow`.
    Within {
        medium: Medium,
        replaces: f32,
        flow: [f32; 2],
    },
}

/// All that passes between a body and the surface level.
#[derive(Clone, Default)]
pub(crate) struct Contact {
    pub footing: Footing,
    pub touches: Vec<Touch>,
    /// Whether the touches hold this step's volumes.
    pub is_displacing: bool,
}

/// A wet patch. Its area vector is in the hull's axes.
#[derive(Clone, Copy)]
struct WetPatch {
    patch: usize,
    area: Vec3,
    /// Its share of the wetted area.
    share: f32,
}

/// How a body lay in the level when it was evaluated. Vectors are in the hull's frame.
#[derive(Clone, Copy)]
struct Wetting {
    medium: Medium,
    up: DVec3,
    area: f64,
    cover: f64,
    centroid: DVec3,
    center_of_mass: DVec3,
    /// Through the water, about the centre of mass.
    velocity: Spatial,
    /// What that is expected to be during the step.
    coming_velocity: Spatial,
    /// How far its centre moves along the surface in a second, in the world.
    drift: DVec2,
    /// The added mass over the displaced mass: a moving body is a dipole of both (Taylor 1928).
    boost: DMat3,
    /// From the velocity of the hull's origin to that which each kind of source sees.
    drives: [DMat3; 2],
    /// The share of its sources that is let out, and the level's mean presence under it.
    strength: f64,
    presence: f64,
}

/// What one step hands to the next.
#[derive(Clone, Copy, Default)]
struct Step {
    /// Whether the body got here by moving.
    follows: bool,
    volume: f64,
    wetting: Option<Wetting>,
    dt: f64,
}

#[derive(Clone)]
pub(super) struct Wake {
    patches: Arc<[Patch]>,
    cell: f64,
    contact: Contact,
    /// The level under the hull's origin, and its gradient in the hull's axes.
    plane: (f32, Vec3),
    wet: Vec<WetPatch>,
    split: Option<Split>,
    now: Step,
    past: Step,
    /// Displaced volume that the sources have missed, on its way out through two slow filters.
    owed: [f64; 2],
}

impl Body {
    /// Couples the body to a surface level with these cells.
    pub(crate) fn couple(&mut self, grid: &SurfaceGrid) {
        let (hull, cell) = (&self.model.hull, grid.cell()[0].max(grid.cell()[1]));
        let patches: Arc<[Patch]> = patches::cut(hull, cell).into();
        self.surroundings =
            Surroundings::new(hull, self.model.mounts.iter().map(|[hub, _]| *hub), false);
        self.wake = Some(Box::new(Wake {
            contact: Contact {
                touches: vec![Touch::default(); patches.len()],
                ..Contact::default()
            },
            wet: Vec::with_capacity(patches.len()),
            patches,
            cell,
            plane: (0.0, Vec3::ZERO),
            split: None,
            now: Step::default(),
            past: Step::default(),
            owed: [0.0; 2],
        }));
    }

    fn pose(&self) -> Option<Pose> {
        Pose::new(&self.motion, &self.model)
    }

    /// The centre and radius of a sphere that holds the body, if its motion is finite.
    pub(crate) fn bounds(&self) -> Option<([f64; 3], f64)> {
        self.pose()
            .map(|pose| (pose.origin.into(), self.model.reach))
    }

    pub(crate) fn contact(&mut self) -> Option<&mut Contact> {
        self.wake.as_mut().map(|wake| &mut wake.contact)
    }

    /// Moves the touches to where the body is now, under a surface whose z is `surface`.
    pub(crate) fn place_touches(&mut self, surface: f64) -> Option<&mut Contact> {
        let (pose, wake) = (self.pose()?, self.wake.as_deref_mut()?);
        let (rotation, up) = (pose.hull_to_world.as_mat3(), pose.up.as_vec3());
        let sinkage = wake.split.as_ref().map_or(0.0, |split| split.sinkage);
        for (touch, patch) in wake.contact.touches.iter_mut().zip(wake.patches.iter()) {
            let place = pose.origin + (rotation * patch.center).as_dvec3();
            let (true_depth, facing) = (
                (surface - place.z).max(0.0) as f32,
                (-patch.normal.dot(up)).max(0.0),
            );
            *touch = Touch {
                at: place.xy().into(),
                sources: [true_depth, true_depth + sinkage * facing * facing].map(|depth| {
                    PointSource {
                        depth,
                        ..PointSource::default()
                    }
                }),
                plan_area: patch.area * facing,
                presence: 0.0,
                facing,
            };
        }
        Some(&mut wake.contact)
    }

    /// Commits a step of `dt`, and gives the touches the volumes that they let out in it, if any.
    /// Any difference from the true displacement is made good over `patience` seconds.
    pub(crate) fn make_waves(&mut self, ocean: &Ocean, dt: f64, patience: f64) {
        let (model, Some(wake)) = (&*self.model, self.wake.as_deref_mut()) else {
            return;
        };
        wake.contact.is_displacing = wake.now.wetting.is_some();
        let now = Step {
            dt,
            ..std::mem::take(&mut wake.now)
        };
        let past = std::mem::replace(&mut wake.past, now);
        let presence = now
            .wetting
            .or(past.wetting)
            .map_or(0.0, |wetting| wetting.presence);
        if now.follows {
            wake.owed[0] += (now.volume - past.volume) * presence;
        }
        let Some(wetting) = now.wetting else {
            if matches!(wake.contact.footing, Footing::Apart) {
                (wake.split, wake.owed) = (None, [0.0; 2]);
            }
            return;
        };

        // The host has yet to say how the body moves in this step. So that is guessed, and what
        // the last step's guess missed is made up.
        let mut moved = wetting.coming_velocity * (wetting.strength * dt);
        if let Some(before) = past.wetting.filter(|_| now.follows) {
            moved += (wetting.velocity - before.coming_velocity) * (before.strength * past.dt);
        }
        // About the origin, which lies on the axis of a round hull, so that spinning makes no waves.
        let moved = moved.moved_to(-wetting.center_of_mass);
        let shifts = wetting.drives.map(|drive| (drive * moved.linear).as_vec3());
        let volumes = |wet: &WetPatch, touch: &Touch| {
            let swing = moved
                .angular
                .as_vec3()
                .cross(wake.patches[wet.patch].center);
            [shifts[LEVEL], shifts[SUNK] + swing].map(|shift| shift.dot(wet.area) * touch.presence)
        };
        let given_out = wake
            .wet
            .iter()
            .flat_map(|wet| volumes(wet, &wake.contact.touches[wet.patch]));
        wake.owed[0] -= given_out.map(f64::from).sum::<f64>();
        let paid = settle(
            &mut wake.owed,
            dt / patience,
            MOST_OWED * model.hull.solid.volume(),
        );
        for wet in &wake.wet {
            let touch = &mut wake.contact.touches[wet.patch];
            let mut volumes = volumes(wet, touch);
            volumes[SUNK] += paid as f32 * wet.share * touch.presence;
            for (source, volume) in touch.sources.iter_mut().zip(volumes) {
                source.volume = volume * model.given.solidity as f32;
            }
            touch.at = (DVec2::from(touch.at) + wetting.drift * (0.5 * dt)).into();
        }

        let gravity = ocean.water().gravity();
        match &mut wake.split {
            Some(split) if now.follows && split.serves(&wetting, model.hull.radius, gravity) => {
                split.age += dt
            }
            _ => wake.split = wake.split_for(model, &wetting, ((PI / dt).powi(2) / gravity) as f32),
        }
    }
}

/// Passes a share of what is owed through both filters, and at once whatever is over `limit`.
fn settle(owed: &mut [f64; 2], share: f64, limit: f64) -> f64 {
    let passed = owed.map(|owed| owed * share.min(1.0));
    let rest = owed[0] + owed[1] - passed[1];
    let excess = rest - rest.clamp(-limit, limit);
    *owed = [
        owed[0] - passed[0] - excess,
        owed[1] + passed[0] - passed[1],
    ];
    passed[1] + excess
}

impl Wake {
    pub fn forget(&mut self) {
        (self.now, self.past) = Default::default();
        (self.split, self.owed) = (None, [0.0; 2]);
    }

    /// What is left of the hull's wave memory, if not all.
    pub fn kept(&self) -> Option<&Kept> {
        let split = self.split.as_ref().filter(|_| self.is_within());
        split.map(|split| &split.kept)
    }

    fn is_within(&self) -> bool {
        matches!(self.contact.footing, Footing::Within { .. })
    }

    /// Begins an evaluation, and returns a bound on how far the level lifts the water at the body.
    pub fn begin(&mut self, model: &Model, pose: &Pose, past: &Trace) -> f64 {
        let follows = past
            .pose
            .is_some_and(|before| pose.follows(&before, past.dt, model.hull.radius));
        self.now = Step {
            follows,
            ..Step::default()
        };
        match self.contact.footing {
            Footing::Apart => 0.0,
            Footing::Dry => f64::NEG_INFINITY,
            Footing::Within { .. } => {
                self.plane = self.fit_plane(pose);
                f64::from(self.plane.0) + f64::from(self.plane.1.length()) * model.reach
            }
        }
    }

    /// Least squares over the hull as it is seen from below.
    fn fit_plane(&self, pose: &Pose) -> (f32, Vec3) {
        let points = self.contact.touches.iter().map(|touch| {
            let place = (DVec2::from(touch.at) - pose.origin.xy())
                .extend(f64::from(touch.sources[SUNK].head));
            (place, f64::from(touch.plan_area))
        });
        let area: f64 = points.clone().map(|(_, area)| area).sum();
        let mean = points
            .clone()
            .map(|(point, area)| point * area)
            .sum::<DVec3>()
            / area;
        let spread: DMat3 = points
            .map(|(point, area)| outer(point - mean, point - mean) * area)
            .sum();
        let across = DMat2::from_mat3(spread);
        // A plate on edge says nothing of the slope across it.
        let floor = 1e-4 * (across.x_axis.x + across.y_axis.y);
        let slope = (across + DMat2::IDENTITY * floor).inverse() * spread.z_axis.xy();
        let slope = if slope.is_finite() {
            slope
        } else {
            DVec2::ZERO
        };
        let gradient = pose.hull_to_world.transpose() * slope.extend(0.0);
        ((mean.z - slope.dot(mean.xy())) as f32, gradient.as_vec3())
    }

    /// Adds the level to the water that was sampled at the vertices and hubs.
    pub fn disturb(&self, surroundings: &mut Surroundings, pose: &Pose, gravity: f64) {
        let Footing::Within {
            medium,
            replaces,
            flow: [x, y],
        } = self.contact.footing
        else {
            return;
        };
        let (level, gradient) = self.plane;
        let flow = pose.hull_to_world.as_mat3().transpose() * Vec3::new(x, y, 0.0) * replaces;
        // Dispersive waves act on the added mass through the boost instead.
        let acceleration = match medium {
            Medium::Shallow { .. } => gradient * -gravity as f32,
            Medium::Dispersive { .. } => Vec3::ZERO,
        };
        let ocean = 1.0 - replaces;
        surroundings.disturb(|point, water| VertexFlow {
            head: water.head * ocean + level + gradient.dot(point),
            velocity: water.velocity * ocean + flow,
            acceleration: water.acceleration * ocean + acceleration,
        });
    }

    /// Finds the wet patches, and adds the pressure on them that the plane leaves out.
    pub fn press(
        &mut self,
        terms: &mut Terms,
        (model, pose): (&Model, &Pose),
        (surroundings, immersion): (&Surroundings, &Immersion),
        water: &Water,
        dt: f64,
    ) {
        self.now.volume = immersion.volume;
        let Footing::Within { medium, .. } = self.contact.footing else {
            return;
        };
        let (up, (level, gradient)) = (pose.up, self.plane);
        let (mut rest, mut opening) = (Spatial::ZERO, DVec3::ZERO);
        let (mut wet_area, mut plan_area, mut presence) = (0.0, 0.0, 0.0);
        let arm = immersion.centroid - pose.center_of_mass;
        let (velocity, mut swept) = (pose.velocity - immersion.velocity.moved_to(-arm), 0.0);
        self.wet.clear();
        for (index, (patch, touch)) in self.patches.iter().zip(&self.contact.touches).enumerate() {
            let wetness = if immersion.cover > 0.0 {
                1.0
            } else {
                patch.wetness(|vertex| surroundings.head(vertex))
            };
            if wetness > 0.0 {
                let (share, area) = (patch.area * wetness, patch.normal * (patch.area * wetness));
                let head = touch.sources[SUNK].head - level - gradient.dot(patch.center);
                rest += Spatial::force_at((area * -head).as_dvec3(), patch.center.as_dvec3());
                opening += area.as_dvec3();
                wet_area += f64::from(share);
                plan_area += f64::from(touch.plan_area * wetness);
                let rising = velocity
                    .velocity_at(patch.center.as_dvec3() - pose.center_of_mass)
                    .dot(up);
                swept += f64::from(touch.plan_area * wetness) * rising.abs() * dt;
                presence += f64::from(share * touch.presence);
                self.wet.push(WetPatch {
                    patch: index,
                    area,
                    share,
                });
            }
        }
        if wet_area == 0.0 {
            return;
        }
        // Moving along the surface displaces nothing, however the waterline slopes.
        let leak = opening.reject_from_normalized(up).as_vec3();
        let mut pushes = [DVec3::ZERO; 2];
        for wet in &mut self.wet {
            wet.share /= wet_area as f32;
            wet.area -= leak * wet.share;
            for (push, source) in pushes
                .iter_mut()
                .zip(self.contact.touches[wet.patch].sources)
            {
                *push -= (wet.area * source.head).as_dvec3();
            }
        }

        let (given, added_mass) = (&model.given, terms.added_mass.linear);
        let weight = water.density() * water.gravity() * given.solidity;
        let (boost, room) = match medium {
            Medium::Dispersive { .. } => {
                // Afloat, the sinkage of the sources allows for the added mass in heave.
                let afloat = 1.0 - (immersion.cover / model.hull.radius * 4.0).clamp(0.0, 1.0);
                let along = DMat3::IDENTITY - outer(up, up) * afloat;
                let added = along * added_mass * along;
                let displaced = water.density() * given.solidity * immersion.volume;
                let least = added.diagonal().max_element() / MOST_BOOST + f64::MIN_POSITIVE;
                (added * displaced.max(least).recip(), 1.0)
            }
            Medium::Shallow { depth } => {
                // Water above a body spreads its flow out, which a mean over the depth cannot.
                let nearness = plan_area / (plan_area + PI * immersion.cover.max(0.0).powi(2));
                (
                    DMat3::ZERO,
                    nearness.min(MOST_BLOCKAGE * depth * plan_area / immersion.volume),
                )
            }
        };
        // The pressure so far is that at the sunk sources. Translation feels what it drives instead.
        let (upward, restraint) = (
            outer(up, up),
            self.split
                .as_ref()
                .map_or(DMat3::IDENTITY, |split| split.restraint),
        );
        let along = DMat3::IDENTITY - upward;
        let drives =
            [along * restraint * along, upward].map(|part| part * (DMat3::IDENTITY + boost));
        rest.linear += drives[LEVEL].transpose() * pushes[LEVEL]
            + drives[SUNK].transpose() * pushes[SUNK]
            - pushes[SUNK];
        terms.waves += rest.acting_at(-pose.center_of_mass) * weight;

        // The coupling is explicit and linear, so it yields to the hull's memory as a step nears
        // the period of heave, or carries the body through its own draft.
        let heave_mass = model.settings.mass + up.dot(added_mass * up);
        let phase_squared = weight * plan_area * dt * dt / heave_mass;
        let leap =
            swept / (immersion.volume + immersion.cover.max(0.0) * plan_area + f64::MIN_POSITIVE);
        let trust = (1.0 + (4.0 * phase_squared).powi(2) + leap.powi(2)).recip();
        let checked = up * (terms.slamming.linear.dot(up) * dt / heave_mass);
        // A damping that the user gave stands for the body's waves already.
        let strength = if given.replaces_linear_damping() {
            0.0
        } else {
            room * trust
        };
        self.now.wetting = Some(Wetting {
            medium,
            up,
            area: immersion.area,
            cover: immersion.cover,
            centroid: immersion.centroid,
            center_of_mass: pose.center_of_mass,
            velocity,
            coming_velocity: velocity + Spatial::new(checked, DVec3::ZERO),
            drift: (pose.hull_to_world * pose.velocity.linear).xy(),
            boost,
            drives,
            strength,
            presence: presence / wet_area,
        });
    }
}
