//! A surface level that is known to suit its ocean and to fit in memory, before it is allocated.

use halocline::{ModelChoice, SurfaceGrid, SurfaceSettings, World};

use super::SurfaceTable;
use crate::InputError;
use crate::document::{Field, KeptField, blame};
use crate::scene::memory::require_memory;

#[derive(Clone, Debug)]
pub(crate) struct SurfaceLayout {
    pub settings: SurfaceSettings,
    pub choice: ModelChoice,
    /// At the start.
    pub grid: SurfaceGrid,
    pub has_water_outside: bool,
    /// Of the chosen model's cells.
    pub bytes: u64,
}

impl SurfaceTable {
    /// `others` are the scene's tables in which an error may lie, besides this one.
    pub(in crate::scene) fn lay_out(
        &self,
        world: &World,
        others: &[KeptField],
    ) -> Result<SurfaceLayout, InputError> {
        let settings = self.settings.clone();
        let choice = settings.choose_model(world.ocean()).map_err(|error| {
            let sources = [&self.source].into_iter().chain(others);
            blame(error, &sources.map(KeptField::field).collect::<Vec<_>>())
        })?;
        let [x, y, _] = world.focus();
        Ok(SurfaceLayout {
            bytes: require_room(
                &settings.clone().with_model(choice.model),
                &self.source.field(),
            )?,
            grid: settings.grid([x, y]),
            has_water_outside: settings.follows() || world.ocean().sea_state().is_some(),
            choice,
            settings,
        })
    }
}

/// The bytes that these settings take, if the system has them.
pub(super) fn require_room(settings: &SurfaceSettings, table: &Field) -> Result<u64, InputError> {
    let (bytes, cell) = (settings.memory_bytes(), table.any_table()?.get("cell"));
    require_memory(bytes, "give a larger cell or a smaller domain")
        .map_err(|error| cell.as_ref().unwrap_or(table).refuse(error.to_string()))?;
    Ok(bytes)
}
