//! The stages that turn a wet body's situation into the terms of its load.

use fearless_simd::Simd;
use glam::DVec3;

use super::inertia::{self, Entry, Turning};
use super::lift::Lift;
use super::load::Terms;
use super::pose::Pose;
use super::radiation::Kept;
use super::spatial::{Spatial, Tensor};
use super::surroundings::{Immersion, Surroundings};
use super::table::{Coefficients, Reading};
use super::{Model, Trace};
use crate::Water;

/// What the stages of one evaluation share.
pub(super) struct Situation<'a> {
    model: &'a Model,
    water: &'a Water,
    pose: &'a Pose,
    immersion: &'a Immersion,
    /// From the centre of mass to the wetted centroid.
    arm: DVec3,
    /// The velocity through the water, about the wetted centroid and about the centre of mass.
    relative: Spatial,
    relative_at_center: Spatial,
    /// How far the user's overrides hold.
    presence: f64,
    dt: f64,
}

impl<'a> Situation<'a> {
    #[inline(always)]
    pub fn new(
        model: &'a Model,
        water: &'a Water,
        pose: &'a Pose,
        immersion: &'a Immersion,
        dt: f64,
    ) -> Self {
        let arm = immersion.centroid - pose.center_of_mass;
        let relative = pose.velocity.moved_to(arm) - immersion.velocity;
        let presence = model
            .given
            .presence(immersion.volume / model.hull.solid.volume());
        Self {
            model,
            water,
            pose,
            immersion,
            arm,
            relative,
            relative_at_center: relative.moved_to(-arm),
            presence,
            dt,
        }
    }

    /// The pressure of the undisturbed water.
    #[inline(always)]
    pub fn press(&self, terms: &mut Terms) {
        let given = &self.model.given;
        let weight = self.water.density() * self.water.gravity() * given.solidity;
        let origin = given.buoyancy_offset - self.pose.center_of_mass;
        terms.buoyancy = self.immersion.buoyancy.acting_at(origin) * weight;
        terms.waves = self.immersion.waves.acting_at(origin) * weight;
    }

    /// Added mass, with its Coriolis and Munk terms, and slamming.
    #[inline(always)]
    pub fn entrain(
        &self,
        terms: &mut Terms,
        table: &Coefficients,
        is_free: bool,
        past: Option<&Trace>,
        trace: &mut Trace,
    ) {
        let (given, density, relative) = (
            &self.model.given,
            self.water.density(),
            self.relative_at_center,
        );
        let added_mass = match given.added_mass {
            Some(added_mass) => added_mass * self.presence,
            None => table.added_mass.acting_at(self.arm) * (density * given.entrainment),
        };
        let up = self.pose.up;
        trace.entry = Entry {
            heave_added_mass: up.dot(added_mass.linear * up),
            wetted_area: self.immersion.area,
            volume: self.immersion.volume,
            ..Entry::default()
        };
        if let Some(past) = past {
            trace.entry.gained = trace.entry.gained_since(past.entry);
            terms.slamming = &added_mass * relative * (-trace.entry.gained / self.dt);
            trace.entry.overshoot = trace
                .entry
                .overshoot_since(past.entry, self.model.settings.mass);
            // Booked as slamming, so that buoyancy stays the weight of what is displaced.
            terms.slamming +=
                (terms.buoyancy + terms.waves) * (-trace.entry.overshoot / self.immersion.volume);
        }

        // Water that is only now being struck has no momentum to turn.
        let carried = added_mass * (1.0 - trace.entry.gained);
        let turning = Turning {
            added_mass: &carried,
            own_mass: &self.model.own_mass,
            is_free,
            ball_center: self.model.is_ball.then_some(-self.pose.center_of_mass),
            relative,
            spin: self.pose.velocity.angular,
            dt: self.dt,
        };
        terms.inertia =
            turning.load() + &added_mass * self.immersion.acceleration.moved_to(-self.arm);
        terms.stiffness = table.stiffness.acting_at(self.arm)
            * (density * self.water.gravity() * given.solidity)
            + turning.stiffness();
        terms.added_mass = added_mass;
    }

    /// The waves that the body makes.
    #[inline(always)]
    pub fn radiate<S: Simd>(
        &self,
        simd: S,
        terms: &mut Terms,
        table: &Reading,
        kept: Option<&Kept>,
        past: Option<&Trace>,
        trace: &mut Trace,
    ) {
        let (given, gravity) = (&self.model.given, self.water.gravity());
        if table.responses[0].is_none() || given.replaces_linear_damping() || gravity == 0.0 {
            return;
        }
        match past {
            // Water that the body has only now touched knows nothing of its earlier motion.
            Some(past) if past.entry.wetted_area == 0.0 => trace.memory.start(self.relative),
            Some(past) if past.remembers => {
                trace.memory.follow(
                    simd,
                    &past.memory,
                    self.relative,
                    past.dt,
                    (&self.model.hull.table.poles, gravity),
                );
            }
            _ => trace.memory.settle(self.relative),
        }
        trace.remembers = true;
        let density = self.water.density() * given.entrainment;
        let [held, gained] = match kept {
            Some(kept) => kept.momentum(simd, &trace.memory, &table.responses),
            None => trace.memory.momentum(simd, &table.responses),
        };
        terms.radiation = gained.acting_at(self.arm) * -density;
        if given.added_mass.is_none() && !self.model.is_ball {
            let held = held.acting_at(self.arm) * density;
            terms.inertia += inertia::turning_afloat(
                held,
                self.pose.up,
                self.relative_at_center,
                self.pose.velocity.angular,
            );
        }
    }

    /// Pressure cannot spin a body of revolution about its axis. Its flat panels and tabulated
    /// coefficients would, slowly but with only friction to stop them.
    #[inline(always)]
    pub fn unwind(&self, terms: &mut Terms) {
        if !self.model.given.keeps_symmetry() {
            return;
        }
        let center = self.pose.center_of_mass;
        for axis in (0..3).filter(|&axis| self.model.hull.round[axis]) {
            let pressures = [
                &mut terms.buoyancy,
                &mut terms.waves,
                &mut terms.inertia,
                &mut terms.radiation,
                &mut terms.slamming,
            ];
            for load in pressures {
                load.angular[axis] -= load.acting_at(center).angular[axis];
            }
            terms.added_mass = terms
                .added_mass
                .acting_at(center)
                .without_spin(axis)
                .acting_at(-center);
        }
    }

    /// Drag, friction and the lift of a slender hull.
    #[inline(always)]
    pub fn resist<S: Simd>(
        &self,
        simd: S,
        terms: &mut Terms,
        table: &Coefficients,
        around: &Surroundings,
    ) {
        let (hull, given) = (&self.model.hull, &self.model.given);
        let (density, viscosity, pivot) = (
            self.water.density(),
            self.water.viscosity(),
            self.immersion.centroid,
        );
        let panels = (&hull.blocks[..], &around.wet[..]);
        // All but the overrides' terms are gathered about the wetted centroid.
        let (mut drag, mut friction, mut lift) = (Spatial::ZERO, Spatial::ZERO, Lift::default());
        let mut damping = Tensor::ZERO;

        if given.keeps_rotational_drag() {
            // The panels take the water's velocity from `flow` where there is one.
            let (velocity, flow) = match (given.replaces_drag(), around.flow.is_empty()) {
                (true, _) => (Spatial::new(DVec3::ZERO, self.relative.angular), &[][..]),
                (false, true) => (self.relative, &[][..]),
                (false, false) => (self.pose.velocity.moved_to(self.arm), &around.flow[..]),
            };
            let loads = table
                .form
                .law(self.relative, density, viscosity)
                .integrate(simd, panels, flow, pivot, velocity);
            if given.replaces_drag() {
                (drag.angular, friction.angular) = (loads.form.angular, loads.friction.angular);
                damping.angular = loads.damping.angular;
            } else {
                (drag, friction, damping) = (loads.form, loads.friction, loads.damping);
                table.tails.add_lift(&mut lift, self.relative, density);
            }
        }
        if !given.replaces_linear_damping() {
            let creeping = hull.stokes * (viscosity * self.immersion.area / hull.area);
            friction += -(&creeping * self.relative);
            damping += creeping;
        }
        terms.drag = drag.acting_at(self.arm);
        terms.friction = friction.acting_at(self.arm);
        terms.lift = lift.load.acting_at(self.arm);
        terms.damping = (damping + lift.damping).acting_at(self.arm);

        if let Some((load, damping)) = given.linear(self.relative_at_center) {
            terms.friction += load * self.presence;
            terms.damping += damping * self.presence;
        }
        if given.replaces_drag() {
            let (load, damping) = given.quadratic(self.relative_at_center, self.arm, density);
            terms.drag += load * self.presence;
            terms.damping += damping * self.presence;
        }
    }

    /// The lift of fins and plates, and their extra drag on short strokes.
    #[inline(always)]
    pub fn swim(
        &self,
        terms: &mut Terms,
        around: &Surroundings,
        past: Option<&Trace>,
        trace: &mut Trace,
    ) {
        let (sheets, density) = (&self.model.hull.sheets, self.water.density());
        if sheets.is_empty() || self.model.given.replaces_drag() {
            return;
        }
        let velocity = if around.flow.is_empty() {
            self.relative_at_center
        } else {
            self.pose.velocity
        };
        let mut lift = Lift::default();
        for (index, sheet) in sheets.iter().enumerate() {
            let before = past.and_then(|past| Some((*past.strokes.get(index)?, past.dt)));
            let (mut stroke, dt) = before.unwrap_or_default();
            if let Some(inflow) = sheet.inflow(
                &around.wet,
                &around.flow,
                self.pose.center_of_mass,
                velocity,
            ) {
                // Water that is only now being struck has no circulation.
                sheet.add_lift(&mut lift, &inflow, density * (1.0 - trace.entry.gained));
                if sheet.is_wet_behind(&around.wet) {
                    let damping = sheet.flutter(&mut stroke, &inflow, dt, density);
                    terms.drag += -(&damping * inflow.velocity);
                    terms.damping += damping;
                }
            }
            trace.strokes.push(stroke);
        }
        terms.lift += lift.load;
        terms.damping += lift.damping;
    }
}
