//! Scene files, the readers of the files that they name, and the loop that runs them.

mod error;
mod mesh_file;
mod ndbc;
mod text;

pub use error::InputError;
pub use mesh_file::read_mesh;
pub use ndbc::{BuoyRecord, read_ndbc};
