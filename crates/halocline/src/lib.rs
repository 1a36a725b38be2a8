//! A real-time fluid engine for robots, games and teaching. SI units throughout, with z up.

mod error;
mod geometry;
mod math;
mod ocean;
mod water;

pub use error::{Error, Result};
pub use geometry::{Form, Hydrostatics, Mesh, Part, RightingArm, Shape, Solid};
pub use math::simd_name;
pub use ocean::{
    BandDirection, CurrentField, MeasuredSpectrum, Ocean, SeaState, Spectrum, WaterSample,
    WaveComponent, Waves,
};
pub use water::Water;
