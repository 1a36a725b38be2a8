//! Finding and reading the files that a scene names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use halocline::Mesh;

use crate::document::{Field, Origin};
use crate::{InputError, builtin, read_mesh};

pub(super) struct Files {
    /// The scene file's folder, or `None` for a built-in scene.
    folder: Option<PathBuf>,
    meshes: BTreeMap<PathBuf, Mesh>,
}

impl Files {
    pub fn new(folder: Option<&Path>) -> Self {
        Self {
            folder: folder.map(Path::to_owned),
            meshes: BTreeMap::new(),
        }
    }

    /// The path that `field` names, relative to the scene file. A path that is not there may have
    /// Windows' backslashes, or, if it came from `--set`, be relative to the working folder.
    pub fn resolve(&self, field: &Field) -> Result<PathBuf, InputError> {
        let name = field.text()?;
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        let plain = folder.join(&name);
        let mut candidates = vec![plain.clone(), folder.join(name.replace('\\', "/"))];
        if matches!(field.origin(), Origin::Override(..)) {
            candidates.push(name.into());
        }
        Ok(candidates
            .into_iter()
            .find(|path| path.exists())
            .unwrap_or(plain))
    }

    /// The mesh that `field` names, read once however many bodies share it.
    pub fn mesh(&mut self, field: &Field) -> Result<Mesh, InputError> {
        let is_built_in = self.folder.is_none() && matches!(field.origin(), Origin::Line(..));
        if is_built_in && let Some(mesh) = builtin::mesh(&field.text()?) {
            return Ok(mesh);
        }
        let path = self.resolve(field)?;
        if let Some(mesh) = self.meshes.get(&path) {
            return Ok(mesh.clone());
        }
        let mesh = read_mesh(&path).map_err(|error| named_by(field, &error))?;
        self.meshes.insert(path, mesh.clone());
        Ok(mesh)
    }
}

/// An error in another file, placed at the line of the scene that led there.
pub(super) fn named_by(field: &Field, error: &InputError) -> InputError {
    field.refuse(error.to_string())
}
