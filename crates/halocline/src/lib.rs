//! A real-time fluid engine for robots, games and teaching. SI units throughout, with z up.

mod error;
mod water;

pub use error::{Error, Result};
pub use water::Water;
