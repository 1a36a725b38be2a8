//! The `halocline` binary, driven as a user or another program drives it.

mod bad_input;
mod docs;
mod endings;
mod hydrostatics;
mod outputs;
mod sandbox;
mod scenes;
mod surface;
