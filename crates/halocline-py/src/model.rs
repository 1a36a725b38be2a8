//! Copies what the coupling needs out of a `mujoco.MjModel`.

use halocline_mujoco::Model;
use numpy::{Element, PyReadonlyArrayDyn};
use pyo3::prelude::*;

fn flat<T: Element + Copy>(model: &Bound<PyAny>, name: &str) -> PyResult<Vec<T>> {
    Ok(model
        .getattr(name)?
        .extract::<PyReadonlyArrayDyn<T>>()?
        .as_slice()?
        .to_vec())
}

fn rows<T: Element + Copy, const N: usize>(
    model: &Bound<PyAny>,
    name: &str,
) -> PyResult<Vec<[T; N]>> {
    Ok(flat(model, name)?.as_chunks().0.to_vec())
}

fn names(model: &Bound<PyAny>, kind: &str) -> PyResult<Vec<String>> {
    let count: usize = model.getattr(format!("n{kind}"))?.extract()?;
    (0..count)
        .map(|index| {
            model
                .call_method1(kind, (index,))?
                .getattr("name")?
                .extract()
        })
        .collect()
}

pub(crate) fn read(model: &Bound<PyAny>) -> PyResult<Model> {
    let kinds = model.py().import("mujoco")?.getattr("mjtSensor")?;
    let kind = |name| kinds.getattr(name)?.getattr("value")?.extract::<i32>();
    let force_sensors = [kind("mjSENS_FORCE")?, kind("mjSENS_TORQUE")?];
    Ok(Model {
        body_names: names(model, "body")?,
        body_parentid: flat(model, "body_parentid")?,
        body_rootid: flat(model, "body_rootid")?,
        body_mocapid: flat(model, "body_mocapid")?,
        body_treeid: flat(model, "body_treeid")?,
        body_dofadr: flat(model, "body_dofadr")?,
        body_dofnum: flat(model, "body_dofnum")?,
        body_pos: rows(model, "body_pos")?,
        body_quat: rows(model, "body_quat")?,
        body_ipos: rows(model, "body_ipos")?,
        body_mass: flat(model, "body_mass")?,
        jnt_type: flat(model, "jnt_type")?,
        jnt_bodyid: flat(model, "jnt_bodyid")?,
        geom_names: names(model, "geom")?,
        geom_type: flat(model, "geom_type")?,
        geom_bodyid: flat(model, "geom_bodyid")?,
        geom_dataid: flat(model, "geom_dataid")?,
        geom_size: rows(model, "geom_size")?,
        geom_pos: rows(model, "geom_pos")?,
        geom_quat: rows(model, "geom_quat")?,
        mesh_vertadr: flat(model, "mesh_vertadr")?,
        mesh_vertnum: flat(model, "mesh_vertnum")?,
        mesh_faceadr: flat(model, "mesh_faceadr")?,
        mesh_facenum: flat(model, "mesh_facenum")?,
        mesh_vert: rows(model, "mesh_vert")?,
        mesh_face: rows(model, "mesh_face")?,
        m_rowadr: flat(model, "M_rowadr")?,
        m_rownnz: flat(model, "M_rownnz")?,
        m_colind: flat(model, "M_colind")?,
        senses_forces: flat::<i32>(model, "sensor_type")?
            .iter()
            .any(|kind| force_sensors.contains(kind)),
        is_actuated: model.getattr("nu")?.extract::<usize>()? > 0,
    })
}
