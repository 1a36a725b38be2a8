//! The user's `mujoco` module, model and data, lent to the coupling.
//!
//! MuJoCo's functions are called through its own bindings, which turn its errors into exceptions
//! and run Python callbacks. Its memory is read through NumPy views, taken once.

use halocline_mujoco::{Data, Host, Options, Stage};
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::{Failure, bad_input};

/// A NumPy view of part of MuJoCo's memory, which the view keeps alive.
struct View<T> {
    _array: Py<PyArrayDyn<T>>,
    /// An address and not a pointer, so that the view can be sent between threads like the array.
    address: usize,
    length: usize,
}

impl<T: Element + Copy> View<T> {
    fn of(owner: &Bound<PyAny>, name: &str) -> PyResult<Self> {
        let array = owner.getattr(name)?.cast_into::<PyArrayDyn<T>>()?;
        if !array.is_c_contiguous() {
            return Err(bad_input(format!(
                "this MuJoCo lays out {name} in a way that is not supported"
            )));
        }
        let start = if array.is_empty() {
            std::ptr::dangling_mut()
        } else {
            array.data()
        };
        Ok(Self {
            address: start.expose_provenance(),
            length: array.len(),
            _array: array.unbind(),
        })
    }

    fn get(&self) -> &[T] {
        // SAFETY: the array keeps this aligned memory alive and in place. A slice is held only
        // between calls to MuJoCo and with the GIL, so only another thread that steps the same
        // data could write to it, which MuJoCo itself forbids.
        unsafe {
            std::slice::from_raw_parts(std::ptr::with_exposed_provenance(self.address), self.length)
        }
    }

    fn get_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `get`; and no two views that are lent at once overlap.
        unsafe {
            std::slice::from_raw_parts_mut(
                std::ptr::with_exposed_provenance_mut(self.address),
                self.length,
            )
        }
    }

    fn rows<const N: usize>(&self) -> &[[T; N]] {
        self.get().as_chunks().0
    }

    fn value(&self) -> T {
        self.get()[0]
    }
}

/// Declares a struct of views, each taken from the attribute that has the field's name.
macro_rules! views {
    ($name:ident { $($field:ident: $element:ty),* $(,)? }) => {
        #[allow(non_snake_case, reason = "the names are MuJoCo's")]
        struct $name { $($field: View<$element>),* }

        impl $name {
            fn of(owner: &Bound<PyAny>) -> PyResult<Self> {
                Ok(Self { $($field: View::of(owner, stringify!($field))?),* })
            }
        }
    };
}

views!(Arrays {
    xpos: f64,
    xquat: f64,
    xipos: f64,
    subtree_com: f64,
    cvel: f64,
    cdof: f64,
    cdof_dot: f64,
    qvel: f64,
    qacc: f64,
    qfrc_bias: f64,
    qfrc_applied: f64,
    qfrc_actuator: f64,
    qfrc_constraint: f64,
    qfrc_passive: f64,
    xfrc_applied: f64,
    M: f64,
    tree_asleep: i32,
});

views!(Scalars {
    time: f64,
    timestep: f64,
    gravity: f64,
    density: f64,
    viscosity: f64,
    integrator: i32,
    solver: i32,
    noslip_iterations: i32,
    disableflags: i32,
});

// Values of `mjtDisableBit`, `mjtIntegrator` and `mjtSolver`.
const NO_GRAVITY: i32 = 1 << 7;
const RUNGE_KUTTA: i32 = 1;
const PROJECTED_GAUSS_SEIDEL: i32 = 0;

/// The options that the water is built for: a change to one means looking at the model again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Premises {
    pub gravity: [f64; 3],
    fluid: [f64; 2],
    integrator: i32,
}

pub(crate) struct Mujoco {
    functions: Vec<Py<PyAny>>,
    model_and_data: Py<PyTuple>,
    arrays: Arrays,
    scalars: Scalars,
}

impl Mujoco {
    /// `scalars` has a one-element view of each scalar, since MuJoCo's attributes are slow to read.
    pub fn new(
        model: &Bound<PyAny>,
        data: &Bound<PyAny>,
        scalars: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let module = model.py().import("mujoco")?;
        let function = |stage: &Stage| Ok(module.getattr(stage.function_name())?.unbind());
        Ok(Self {
            functions: Stage::ALL.iter().map(function).collect::<PyResult<_>>()?,
            model_and_data: PyTuple::new(model.py(), [model, data])?.unbind(),
            arrays: Arrays::of(data)?,
            scalars: Scalars::of(scalars)?,
        })
    }

    pub fn model<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.model_and_data.bind(py).get_item(0)
    }

    pub fn premises(&self) -> Premises {
        let scalars = &self.scalars;
        let has_gravity = scalars.disableflags.value() & NO_GRAVITY == 0;
        Premises {
            gravity: if has_gravity {
                scalars.gravity.rows()[0]
            } else {
                [0.0; 3]
            },
            fluid: [scalars.density.value(), scalars.viscosity.value()],
            integrator: scalars.integrator.value(),
        }
    }

    pub fn lend<'a>(&'a mut self, py: Python<'a>) -> Lent<'a> {
        Lent { py, mujoco: self }
    }
}

pub(crate) struct Lent<'a> {
    py: Python<'a>,
    mujoco: &'a mut Mujoco,
}

impl Host for Lent<'_> {
    type Error = Failure;

    fn run(&mut self, stage: Stage) -> Result<(), Failure> {
        let function = self.mujoco.functions[stage as usize].bind(self.py);
        function
            .call1(self.mujoco.model_and_data.bind(self.py))
            .map(drop)
            .map_err(Failure)
    }

    fn data(&mut self) -> Data<'_> {
        let arrays = &mut self.mujoco.arrays;
        Data {
            xpos: arrays.xpos.rows(),
            xquat: arrays.xquat.rows(),
            xipos: arrays.xipos.rows(),
            subtree_com: arrays.subtree_com.rows(),
            cvel: arrays.cvel.rows(),
            cdof: arrays.cdof.rows(),
            cdof_dot: arrays.cdof_dot.rows(),
            qacc: arrays.qacc.get(),
            qfrc_bias: arrays.qfrc_bias.get(),
            qfrc_applied: arrays.qfrc_applied.get(),
            qfrc_actuator: arrays.qfrc_actuator.get(),
            qfrc_constraint: arrays.qfrc_constraint.get_mut(),
            qfrc_passive: arrays.qfrc_passive.get_mut(),
            xfrc_applied: arrays.xfrc_applied.get_mut().as_chunks_mut().0,
            qvel: arrays.qvel.get_mut(),
            mass_matrix: arrays.M.get_mut(),
            tree_asleep: arrays.tree_asleep.get_mut(),
        }
    }

    fn time(&self) -> f64 {
        self.mujoco.scalars.time.value()
    }

    fn options(&self) -> Options {
        let scalars = &self.mujoco.scalars;
        Options {
            timestep: scalars.timestep.value(),
            runge_kutta: scalars.integrator.value() == RUNGE_KUTTA,
            dual_solver: scalars.solver.value() == PROJECTED_GAUSS_SEIDEL
                || scalars.noslip_iterations.value() > 0,
        }
    }
}
