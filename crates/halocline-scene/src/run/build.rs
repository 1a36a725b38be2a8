//! Building a scene's sea and bodies, cheapest first.

use std::time::Instant;

use halocline::{BodyId, BodySettings, Form, Ocean, Solid, World};
use halocline_rapier::{BodyMotion, SceneBody, Simulation};

use super::Run;
use crate::document::{KeptField, blame};
use crate::figures::figure;
use crate::rotation::rotate;
use crate::scene::{Body, Freedom, Weight};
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
    /// Builds the scene's sea and bodies.
    pub fn new(scene: Scene) -> Result<Self, InputError> {
        let started = Instant::now();
        check_memory(&scene)?;
        let ocean = scene.ocean(scene.gravity())?;
        let mut warnings = [scene.warnings(), &scene.stray_links].concat();
        warn_of_setting(&scene, &ocean, &mut warnings);

        let mut solids = Vec::new();
        let settings = scene.bodies.iter().map(|body| settings(body, &mut solids));
        let settings = settings.collect::<Result<Vec<_>, _>>()?;

        let bed = ocean.water().level() - ocean.water().depth();
        let mut simulation = Simulation::new(World::new(ocean));
        let mut bodies = Vec::new();
        for (body, settings) in scene.bodies.iter().zip(settings) {
            warnings.extend(warn_if_buried(body, settings.solid(), bed));
            let id = simulation.add_body(scene_body(body, settings.clone()));
            let id = id.map_err(|error| blame_body(error, body))?;
            bodies.push(BuiltBody { id, settings });
        }
        Ok(Self {
            scene,
            simulation,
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
    let bed = ocean.water().level() - ocean.water().depth();
    for probe in scene
        .probes
        .iter()
        .filter(|probe| !probe.follows && probe.at[2] < bed)
    {
        warnings.push(format!(
            "probe {:?} is under the bed, which is at z = {} m",
            probe.name,
            figure(bed)
        ));
    }
}

fn warn_if_buried(body: &Body, solid: &Solid, bed: f64) -> Option<String> {
    if body.freedom != Freedom::Free || bed.is_infinite() {
        return None;
    }
    let heights = solid
        .mesh()
        .vertices()
        .iter()
        .map(|&vertex| rotate(body.start.orientation, vertex)[2]);
    let buried = bed - body.start.position[2] - heights.reduce(f64::min)?;
    (buried > 0.02 * solid.volume().cbrt()).then(|| {
        let remark = format!(
            "starts {} m into the bed: raise its position, or deepen the water",
            figure(buried)
        );
        body.sources[0].field().warning(remark)
    })
}

/// About the most memory that running the scene takes, in bytes, however long it runs.
pub(super) fn memory_needed(scene: &Scene) -> u64 {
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
    shares
        .iter()
        .map(|&(bytes, count)| bytes as u64 * count as u64)
        .sum()
}

/// Asks the system for the whole amount at once, without touching it.
fn check_memory(scene: &Scene) -> Result<(), InputError> {
    let needed = memory_needed(scene);
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact(needed.try_into().unwrap_or(usize::MAX));
    std::hint::black_box(&trial);
    granted.map_err(|_| {
        InputError::new(format!(
            "the scene needs about {} MB of memory, which is more than there is",
            needed / 1_000_000
        ))
        .with_remedy("use fewer bodies or coarser meshes")
    })
}
