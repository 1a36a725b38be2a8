//! The loads on rigid bodies, against exact solutions and published figures.

mod added_mass;
mod drag;
mod invariance;
mod rig;
mod settings;
mod surface;
