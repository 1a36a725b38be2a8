//! Scene files, the readers of the files that they name, and the loop that runs them.

mod error;
mod text;

pub use error::InputError;
