//! A real-time fluid engine for robots, games and teaching. SI units throughout, with z up.

mod body;
mod error;
mod geometry;
mod math;
mod nesting;
mod ocean;
mod surface;
mod water;
mod world;

pub use body::{BodySettings, Load, LoadParts, Matrix6, Motion, Overrides, Thruster, Wrench};
pub use error::{Error, Result};
pub use geometry::{DistanceField, Form, Hydrostatics, Mesh, Part, RightingArm, Shape, Solid};
pub use math::simd_name;
pub use nesting::{Ledger, SolverLevel};
pub use ocean::{
    BandDirection, CurrentField, MeasuredSpectrum, Ocean, SeaState, Spectrum, WaterSample,
    WaveComponent, Waves,
};
pub use surface::{
    Bed, DispersiveWaves, Disturbance, Edge, ModelChoice, Raster, Region, ShallowWater, Source,
    Surface, SurfaceGrid, SurfaceModel, SurfaceSettings, TimeSeries,
};
pub use water::Water;
pub use world::{BodyId, World};
