//! Halocline's water for Rapier bodies.
//!
//! [`RapierWater`] adds water to a program's own Rapier loop, for any up axis. [`Simulation`] runs
//! bodies in water with no Rapier code at all. The manual's page on Rapier has examples and limits.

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

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rapier.md")]
struct Manual;
