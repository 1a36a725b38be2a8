//! A real-time fluid engine for robots, games and teaching. SI units throughout, with z up.

mod error;
mod geometry;
mod water;

pub use error::{Error, Result};
pub use geometry::{Form, Mesh, Part, Shape, Solid};
pub use water::Water;
