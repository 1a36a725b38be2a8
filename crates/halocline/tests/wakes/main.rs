//! Dispersive waves, and bodies that make waves and feel them in both of the surface's models.

mod floats;
mod robustness;
mod shallows;
mod tank;
mod waves;
mod ways;
