//! The quantities that the report plots, gathered row by row.

use halocline::{Motion, WaterSample, Wrench};

use super::film::Film;
use super::history::{Series, Track};
use crate::Scene;
use crate::rotation::{rotate, to_degrees};
use crate::run::BuiltBody;

/// The report plots this many bodies and probes, and maps this many tracks; the CSV files hold all.
const MOST_PLOTTED: usize = 16;
const MOST_TRACKED: usize = 200;

#[derive(Clone, Copy)]
pub(crate) struct BodyState {
    pub motion: Motion,
    pub load: Wrench,
    pub submerged: f64,
}

impl BodyState {
    pub fn at_start(motion: Motion) -> Self {
        Self {
            motion,
            load: Wrench::default(),
            submerged: 0.0,
        }
    }
}

pub(crate) struct Recording {
    pub(super) bodies: Vec<BodySeries>,
    pub(super) probes: Vec<ProbeSeries>,
    /// Each tracked body's path and latest pose.
    pub(super) tracks: Vec<(Track, Motion)>,
    pub film: Film,
    /// The time of the latest row.
    pub(super) time: f64,
}

#[derive(Clone, Default)]
pub(super) struct BodySeries {
    /// Of the centre of mass: a ship's origin is often at its stern, which moves far more.
    pub height: Series,
    /// Roll, pitch and yaw in degrees, each carried on past ±180° without a jump.
    pub angles: [Series; 3],
    pub speed: Series,
    pub vertical_speed: Series,
    /// With the weight taken from z, which it would otherwise dwarf.
    pub force: [Series; 3],
    pub torque: [Series; 3],
    pub submerged_percent: Series,
    latest_angles: [f64; 3],
}

#[derive(Clone, Default)]
pub(super) struct ProbeSeries {
    pub height: Series,
    /// Only where it is finite.
    pub depth: Series,
    /// The first time at which there was water over or under the probe.
    pub first_wet: Option<f64>,
    /// Only while the probe is under water.
    pub velocity: [Series; 3],
    pub pressure: Series,
}

impl Recording {
    pub fn new(scene: &Scene) -> Self {
        let (body_count, probe_count) = (scene.bodies.len(), scene.probes.len());
        Self {
            film: Film::new(scene.duration()),
            bodies: vec![BodySeries::default(); body_count.min(MOST_PLOTTED)],
            probes: vec![ProbeSeries::default(); probe_count.min(MOST_PLOTTED)],
            tracks: vec![Default::default(); body_count.min(MOST_TRACKED)],
            time: 0.0,
        }
    }

    pub fn push(
        &mut self,
        time: f64,
        gravity: f64,
        bodies: &[BuiltBody],
        states: &[BodyState],
        samples: &[WaterSample],
    ) {
        self.time = time;
        let bodies = || bodies.iter().zip(states);
        for ((track, pose), (body, state)) in self.tracks.iter_mut().zip(bodies()) {
            let [x, y, _] = center_of_mass(body, &state.motion);
            track.push([x, y]);
            *pose = state.motion;
        }
        for (series, (body, state)) in self.bodies.iter_mut().zip(bodies()) {
            let [fx, fy, fz] = state.load.force;
            let [vx, vy, vz] = state.motion.velocity;
            for (latest, angle) in series
                .latest_angles
                .iter_mut()
                .zip(to_degrees(state.motion.orientation))
            {
                *latest = angle + 360.0 * ((*latest - angle) / 360.0).round_ties_even();
            }
            series
                .height
                .push(time, center_of_mass(body, &state.motion)[2]);
            push_each(&mut series.angles, time, series.latest_angles);
            series.speed.push(time, vx.hypot(vy));
            series.vertical_speed.push(time, vz);
            push_each(
                &mut series.force,
                time,
                [fx, fy, fz - body.settings.mass() * gravity],
            );
            push_each(&mut series.torque, time, state.load.torque);
            series.submerged_percent.push(time, 100.0 * state.submerged);
        }
        for (series, sample) in self.probes.iter_mut().zip(samples) {
            if sample.height.is_finite() {
                series.height.push(time, sample.height);
            }
            if sample.depth.is_finite() {
                series.depth.push(time, sample.depth);
            }
            if sample.depth > 0.0 {
                series.first_wet.get_or_insert(time);
            }
            series.pressure.push(time, sample.pressure);
            if sample.submerged {
                push_each(&mut series.velocity, time, sample.velocity);
            }
        }
    }
}

fn center_of_mass(body: &BuiltBody, motion: &Motion) -> [f64; 3] {
    let arm = rotate(motion.orientation, body.settings.center_of_mass());
    [0, 1, 2].map(|axis| motion.position[axis] + arm[axis])
}

fn push_each(series: &mut [Series; 3], time: f64, values: [f64; 3]) {
    for (series, value) in series.iter_mut().zip(values) {
        series.push(time, value);
    }
}
