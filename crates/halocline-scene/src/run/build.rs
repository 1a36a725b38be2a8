//! Building a scene's sea and bodies, cheapest first.

use std::time::Instant;

use halocline::{Bed, BodyId, BodySettings, Form, Ocean, Solid, Water};
use halocline_rapier::{BodyMotion, SceneBody, Simulation};

use super::Run;
use crate::document::{KeptField, blame};
use crate::figures::figure;
use crate::report::film_bytes;
use crate::rotation::rotate;
use crate::scene::{Body, Freedom, SurfaceLayout, Weight, require_memory, span};
use crate::{InputError, Scene};

/// Bodies that repeat a shape share its solid, if it is among this many of the latest.
const SOLIDS_REMEMBERED: usize = 32;

/// With fewer steps than this in a wave's period, a body's answer to it is visibly wrong.
const STEPS_PER_WAVE: f64 = 10.0;

pub(crate) struct BuiltBody {
    pub id: BodyId,
    pub settings: BodySettings,
}

impl Run {
    /// Builds the scene's sea and bodies. A surface level's cells wait until it is run.
    pub fn new(scene: Scene) -> Result<Self, InputError> {
        let started = Instant::now();
        if let Some(error) = scene
            .focus
            .as_ref()
            .and_then(|focus| focus.unhosted.clone())
        {
            return Err(error);
        }
        let (world, surface) = scene.world_before_cells(scene.gravity())?;
        let (layout, water) = (surface.as_ref(), *world.ocean().water());
        require_memory(
            memory_needed(&scene, layout),
            "use fewer bodies, coarser meshes or larger cells",
        )?;
        let mut warnings = [scene.warnings(), &scene.stray_links].concat();
        warn_of_setting(&scene, world.ocean(), &mut warnings);
        warn_of_probes(&scene, layout, &water, &mut warnings);

        let mut solids = Vec::new();
        let settings = scene.bodies.iter().map(|body| settings(body, &mut solids));
        let settings = settings.collect::<Result<Vec<_>, _>>()?;

        let mut simulation = Simulation::new(world);
        let mut bodies = Vec::new();
        for (body, settings) in scene.bodies.iter().zip(settings) {
            warnings.extend(warn_if_buried(body, settings.solid(), layout, &water));
            warnings.extend(warn_if_stranded(body, layout));
            let id = simulation.add_body(scene_body(body, settings.clone()));
            let id = id.map_err(|error| blame_body(error, body))?;
            bodies.push(BuiltBody { id, settings });
        }
        Ok(Self {
            scene,
            simulation,
            surface,
            bodies,
            warnings,
            setup: started.elapsed(),
            time: 0.0,
            steps: 0,
        })
    }
}

fn settings(body: &Body, solids: &mut Vec<Solid>) -> Result<BodySettings, InputError> {
    let mut remembered = solids.iter().rev().take(SOLIDS_REMEMBERED);
    let solid = match remembered.find(|solid| *solid.shape() == body.shape) {
        Some(solid) => solid.clone(),
        None => {
            let solid = Solid::new(&body.shape).map_err(|error| blame_body(error, body))?;
            solids.push(solid.clone());
            solid
        }
    };
    let mass = match body.weight {
        Weight::Mass(mass) => mass,
        Weight::Density(density) => density * body.link.volume().unwrap_or(solid.volume()),
    };
    let mut settings = BodySettings::new(body.link.name(), solid, mass)
        .with_overrides(body.link.overrides().clone());
    if let Some(center) = body.center_of_mass {
        settings = settings.with_center_of_mass(center);
    }
    Ok(body
        .link
        .thrusters()
        .iter()
        .cloned()
        .fold(settings, BodySettings::with_thruster))
}

fn scene_body(body: &Body, settings: BodySettings) -> SceneBody {
    let motion = match body.freedom {
        Freedom::Free => BodyMotion::Free,
        Freedom::Fixed => BodyMotion::Fixed,
        Freedom::Driven => BodyMotion::Driven,
    };
    let scene_body = SceneBody::new(settings)
        .with_motion(motion)
        .with_start(body.start);
    match body.inertia {
        Some(inertia) => scene_body.with_inertia(inertia),
        None => scene_body,
    }
}

fn blame_body(error: halocline::Error, body: &Body) -> InputError {
    blame(
        error,
        &body
            .sources
            .iter()
            .map(KeptField::field)
            .collect::<Vec<_>>(),
    )
}

fn warn_of_setting(scene: &Scene, ocean: &Ocean, warnings: &mut Vec<String>) {
    let step = scene.schedule.step.min(scene.schedule.sample);
    let longest_step = ocean
        .sea_state()
        .map_or(f64::INFINITY, |sea| sea.peak_period / STEPS_PER_WAVE);
    if step > longest_step
        && scene
            .bodies
            .iter()
            .any(|body| body.freedom == Freedom::Free)
    {
        warnings.push(format!(
            "run.step is {} s, too long for bodies to follow these waves: give {} s or less",
            figure(step),
            figure(longest_step)
        ));
    }
}

/// The z of the ground: NaN on solid land, and −∞ where there is none.
fn ground(surface: Option<&SurfaceLayout>, water: &Water, [x, y, _]: [f64; 3]) -> f64 {
    let surface = surface.filter(|surface| surface.grid.contains([x, y]));
    surface
        .map_or(&Bed::Flat, |surface| surface.settings.bed())
        .at(water, [x, y])
}

/// Says so if a point lies beyond a domain that has no water round it.
fn outside(surface: Option<&SurfaceLayout>, [x, y, _]: [f64; 3]) -> Option<String> {
    let grid = surface.filter(|surface| !surface.has_water_outside)?.grid;
    (!grid.contains([x, y])).then(|| {
        let domain = span([grid.min(), grid.max()]);
        format!("is outside the surface, which has {domain}, and there is no water there")
    })
}

fn warn_if_stranded(body: &Body, surface: Option<&SurfaceLayout>) -> Option<String> {
    let remark =
        outside(surface, body.start.position).filter(|_| body.start.velocity == [0.0; 3])?;
    Some(body.sources[0].field().warning(remark))
}

fn warn_of_probes(
    scene: &Scene,
    surface: Option<&SurfaceLayout>,
    water: &Water,
    warnings: &mut Vec<String>,
) {
    for probe in scene.probes.iter().filter(|probe| !probe.follows) {
        let bed = ground(surface, water, probe.at);
        let fault = match outside(surface, probe.at) {
            Some(fault) => fault,
            _ if bed.is_nan() => "is on solid land, where the bed has no data".to_owned(),
            // A gauge on a shore is placed by its x and y, and reads the water over it.
            _ if probe.at[2] < bed && surface.is_none() => {
                format!("is under the bed, which is at z = {} m", figure(bed))
            }
            _ => continue,
        };
        warnings.push(format!("probe {:?} {fault}", probe.name));
    }
}

fn warn_if_buried(
    body: &Body,
    solid: &Solid,
    surface: Option<&SurfaceLayout>,
    water: &Water,
) -> Option<String> {
    if body.freedom != Freedom::Free {
        return None;
    }
    let depths = solid.mesh().vertices().iter().map(|&vertex| {
        let arm = rotate(body.start.orientation, vertex);
        let at = [0, 1, 2].map(|axis| body.start.position[axis] + arm[axis]);
        ground(surface, water, at) - at[2]
    });
    let buried = depths.reduce(f64::max)?;
    (buried > 0.02 * solid.volume().cbrt()).then(|| {
        let remark = format!(
            "starts {} m into the bed: raise its position, or deepen the water",
            figure(buried)
        );
        body.sources[0].field().warning(remark)
    })
}

/// About the most memory that running the scene takes, in bytes, however long it runs.
pub(super) fn memory_needed(scene: &Scene, surface: Option<&SurfaceLayout>) -> u64 {
    const PROGRAM: usize = 24 << 20;
    const PER_BODY: usize = 256 << 10;
    const PER_TRIANGLE: usize = 400;
    const PER_PROBE: usize = 2_400;
    let mut meshes: Vec<_> = (scene.bodies.iter())
        .flat_map(|body| body.shape.parts())
        .filter_map(|part| match part.form() {
            Form::Mesh(mesh) => Some((mesh.triangles().as_ptr(), mesh.triangles().len())),
            _ => None,
        })
        .collect();
    meshes.sort_unstable();
    meshes.dedup();
    let triangles = meshes.iter().map(|(_, count)| count).sum();
    let shares = [
        (PER_BODY, scene.bodies.len()),
        (PER_TRIANGLE, triangles),
        (PER_PROBE, scene.probes.len()),
        (PROGRAM, 1),
    ];
    let surface = surface.map_or(0, |surface| {
        let bed = match surface.settings.bed() {
            Bed::Raster(raster) => size_of_val(raster.values()) as u64,
            _ => 0,
        };
        surface.bytes + bed + film_bytes(&surface.grid)
    });
    (shares.iter()).fold(surface, |sum, &(bytes, count)| {
        sum + bytes as u64 * count as u64
    })
}
