//! A real-time fluid engine for robots, games and teaching. SI units throughout, with z up.

mod body;
mod error;
mod geometry;
mod math;
mod ocean;
mod water;
mod world;

pub use body::{BodySettings, Load, LoadParts, Matrix6, Motion, Overrides, Thruster, Wrench};
pub use error::{Error, Result};
pub use geometry::{Form, Hydrostatics, Mesh, Part, RightingArm, Shape, Solid};
pub use math::simd_name;
pub use ocean::{
    BandDirection, CurrentField, MeasuredSpectrum, Ocean, SeaState, Spectrum, WaterSample,
    WaveComponent, Waves,
};
pub use water::Water;
pub use world::{BodyId, World};
