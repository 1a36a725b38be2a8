//! Our errors, as Python's exceptions.

use std::fmt::Display;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(
    halocline,
    InputError,
    PyValueError,
    "A scene, model or argument cannot be used."
);
create_exception!(halocline, SimulationError, PyRuntimeError, "A step failed.");

pub(crate) fn bad_input(error: impl Display) -> PyErr {
    InputError::new_err(error.to_string())
}

/// An exception raised by MuJoCo or by the coupling.
pub(crate) struct Failure(pub PyErr);

impl From<halocline_mujoco::Error> for Failure {
    fn from(error: halocline_mujoco::Error) -> Self {
        use halocline_mujoco::Error::{Diverged, Engine};
        Self(match error {
            Diverged(_)
            | Engine(halocline::Error::NonFinite { .. } | halocline::Error::Unstable { .. }) => {
                SimulationError::new_err(error.to_string())
            }
            _ => bad_input(error),
        })
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
