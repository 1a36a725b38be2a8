//! Halocline's water for Rapier bodies.

mod adapter;
mod axes;
mod coupling;
mod sets;
mod simulation;
mod spatial;

pub use adapter::{BodyLoad, BodyOptions, RapierWater};
pub use rapier3d;
pub use sets::Sets;
pub use simulation::{BodyMotion, SceneBody, Simulation};
