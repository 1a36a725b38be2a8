//! The quantities that the report plots, gathered row by row.

use halocline::{Motion, WaterSample, Wrench};

use super::history::{Series, Track};
use crate::rotation::to_degrees;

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
    /// The time of the latest row.
    pub(super) time: f64,
}

#[derive(Clone, Default)]
pub(super) struct BodySeries {
    pub height: Series,
    /// Roll, pitch and yaw in degrees, each carried on past ±180° without a jump.
    pub angles: [Series; 3],
    pub speed: Series,
    pub vertical_speed: Series,
    pub force: [Series; 3],
    pub torque: [Series; 3],
    pub submerged_percent: Series,
    latest_angles: [f64; 3],
}

#[derive(Clone, Default)]
pub(super) struct ProbeSeries {
    pub height: Series,
    /// Only while the probe is under water.
    pub velocity: [Series; 3],
    pub pressure: Series,
}

impl Recording {
    pub fn new(body_count: usize, probe_count: usize) -> Self {
        Self {
            bodies: vec![BodySeries::default(); body_count.min(MOST_PLOTTED)],
            probes: vec![ProbeSeries::default(); probe_count.min(MOST_PLOTTED)],
            tracks: vec![Default::default(); body_count.min(MOST_TRACKED)],
            time: 0.0,
        }
    }

    pub fn push(&mut self, time: f64, states: &[BodyState], samples: &[WaterSample]) {
        self.time = time;
        for ((track, pose), state) in self.tracks.iter_mut().zip(states) {
            track.push([state.motion.position[0], state.motion.position[1]]);
            *pose = state.motion;
        }
        for (series, state) in self.bodies.iter_mut().zip(states) {
            let [vx, vy, vz] = state.motion.velocity;
            for (latest, angle) in series
                .latest_angles
                .iter_mut()
                .zip(to_degrees(state.motion.orientation))
            {
                *latest = angle + 360.0 * ((*latest - angle) / 360.0).round_ties_even();
            }
            series.height.push(time, state.motion.position[2]);
            push_each(&mut series.angles, time, series.latest_angles);
            series.speed.push(time, vx.hypot(vy));
            series.vertical_speed.push(time, vz);
            push_each(&mut series.force, time, state.load.force);
            push_each(&mut series.torque, time, state.load.torque);
            series.submerged_percent.push(time, 100.0 * state.submerged);
        }
        for (series, sample) in self.probes.iter_mut().zip(samples) {
            series.height.push(time, sample.height);
            series.pressure.push(time, sample.pressure);
            if sample.submerged {
                push_each(&mut series.velocity, time, sample.velocity);
            }
        }
    }
}

fn push_each(series: &mut [Series; 3], time: f64, values: [f64; 3]) {
    for (series, value) in series.iter_mut().zip(values) {
        series.push(time, value);
    }
}
