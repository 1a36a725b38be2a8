//! The volumes that a body gives out to the surface level in a step.
//!
//! They follow from its velocity, so a body that rests, or is put somewhere new, gives none. Their
//! sum strays from the true displacement, as when the level itself rises, and that is made good slowly.

use std::f64::consts::PI;

use glam::DVec2;

use super::contact::{Footing, LEVEL, SUNK, Touch};
use super::{Step, WetPatch};
use crate::Ocean;
use crate::body::Body;

/// The sources' total may differ from the true displacement by this share of the body's volume.
const MOST_OWED: f64 = 0.25;
/// The share of any more that is made good in a step.
const HASTE: f64 = 0.05;

impl Body {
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

/// Passes a share of what is owed through both filters, and some of whatever is over `limit`.
fn settle(owed: &mut [f64; 2], share: f64, limit: f64) -> f64 {
    let passed = owed.map(|owed| owed * share.min(1.0));
    let rest = owed[0] + owed[1] - passed[1];
    let excess = HASTE * (rest - rest.clamp(-limit, limit));
    *owed = [
        owed[0] - passed[0] - excess,
        owed[1] + passed[0] - passed[1],
    ];
    passed[1] + excess
}
