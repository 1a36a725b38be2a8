//! The water, asked about arrays of points.

use halocline::{Ocean, WaterSample};
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

#[pyclass(frozen, module = "halocline._native")]
pub(crate) struct Sea(pub Ocean);

#[pymethods]
impl Sea {
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    /// Significant height, peak period, wavelength and direction in degrees; None if it is calm.
    #[getter]
    fn state(&self) -> Option<(f64, f64, f64, f64)> {
        let sea = self.0.sea_state()?;
        Some((
            sea.significant_height,
            sea.peak_period,
            sea.wavelength,
            sea.direction.to_degrees(),
        ))
    }

    /// Flat arrays by name, for C-ordered points of three coordinates each.
    fn query<'py>(
        &self,
        py: Python<'py>,
        time: f64,
        points: PyReadonlyArray2<f64>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let points = points.as_slice()?.as_chunks().0.to_vec();
        let mut samples = vec![WaterSample::default(); points.len()];
        py.detach(|| self.0.query_many(time, &points, &mut samples));

        let scalars =
            |pick: fn(&WaterSample) -> f64| PyArray1::from_iter(py, samples.iter().map(pick));
        let vectors = |pick: fn(&WaterSample) -> [f64; 3]| {
            PyArray1::from_iter(py, samples.iter().flat_map(pick))
        };
        let fields = PyDict::new(py);
        fields.set_item("height", scalars(|sample| sample.height))?;
        fields.set_item("depth", scalars(|sample| sample.depth))?;
        fields.set_item("pressure", scalars(|sample| sample.pressure))?;
        fields.set_item("normal", vectors(|sample| sample.normal))?;
        fields.set_item("velocity", vectors(|sample| sample.velocity))?;
        fields.set_item("acceleration", vectors(|sample| sample.acceleration))?;
        fields.set_item(
            "submerged",
            PyArray1::from_iter(py, samples.iter().map(|sample| sample.submerged)),
        )?;
        Ok(fields)
    }

    /// The surface's z over C-ordered points of two coordinates each.
    fn heights<'py>(
        &self,
        py: Python<'py>,
        time: f64,
        points: PyReadonlyArray2<f64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let points = points.as_slice()?.as_chunks().0.to_vec();
        let mut heights = vec![0.0; points.len()];
        py.detach(|| self.0.heights(time, &points, &mut heights));
        Ok(PyArray1::from_vec(py, heights))
    }
}
