//! A scene, read and checked.
//!
//! Reading goes from cheap to dear, so that a slip is reported at once: first every key and value,
//! then the files that they name. Seas and solids are built later, by whoever runs the scene.

mod body;
mod files;
mod link;
mod memory;
mod probe;
mod schedule;
mod sea;
mod shape;
mod surface;
#[cfg(test)]
mod tests;
mod volume;
mod water;

use std::collections::BTreeMap;
use std::path::Path;

use halocline::{Ocean, World};

use crate::document::{Field, Node, Table, apply_override, nearest, parse_json, parse_toml};
use crate::text::read_text;
use crate::{InputError, built_in_scenes, rotation};
use body::BodyPlan;
use files::Files;
use link::LINK_KEYS;
use sea::SeaPlan;
use surface::SurfacePlan;

pub(crate) use body::{Body, Freedom, Weight};
pub use link::Link;
pub(crate) use memory::require_memory;
pub(crate) use probe::{Focus, Probe};
pub(crate) use schedule::Schedule;
pub(crate) use sea::Sea;
pub(crate) use surface::{FOR_EVER, SIDES, SurfaceLayout, SurfaceTable, span};
pub(crate) use water::WaterTable;

/// The version of the scene format that this code reads.
const FORMAT: u64 = 1;

const TABLES: [&str; 9] = [
    "format", "run", "water", "ocean", "surface", "focus", "body", "link", "probe",
];

/// Tables that the format reserves for solvers that this version lacks.
const RESERVED_TABLES: [&str; 4] = ["particles", "lattice", "stokes", "smoke"];

const LARGEST_SCENE_FILE: u64 = 16 << 20;
const MOST_BODIES: usize = 10_000;
const MOST_PROBES: usize = 100_000;
const MOST_STEPS: f64 = 1e10;
const MOST_FIELD_FILES: f64 = 1e5;

/// A scene whose keys, values and files have all been checked.
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    pub(crate) description: String,
    pub(crate) schedule: Schedule,
    pub(crate) water: WaterTable,
    pub(crate) sea: Option<Sea>,
    pub(crate) surface: Option<SurfaceTable>,
    /// The time between VTK files, if they are wanted.
    pub(crate) fields: Option<f64>,
    pub(crate) bodies: Vec<Body>,
    pub(crate) probes: Vec<Probe>,
    pub(crate) focus: Option<Focus>,
    links: Vec<Link>,
    /// Warnings about links that name no `[[body]]`, which only matter where there is no other host.
    pub(crate) stray_links: Vec<String>,
    warnings: Vec<String>,
}

impl Scene {
    /// Reads the scene file at a path, or else the built-in scene of that name, and applies
    /// `overrides`, each a dotted `KEY=VALUE` such as `body.hull.mass=450`.
    pub fn load(name_or_path: &str, overrides: &[String]) -> Result<Self, InputError> {
        let path = Path::new(name_or_path);
        let built_in = built_in_scenes()
            .iter()
            .find(|scene| scene.name().eq_ignore_ascii_case(name_or_path));
        let (name, text, folder) = match built_in.filter(|_| !path.is_file()) {
            Some(scene) => (scene.name().to_owned(), scene.text().to_owned(), None),
            None => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                (name.into_owned(), read_scene_file(path)?, path.parent())
            }
        };
        let mut root = parse_toml(&text, path)?;
        if overrides.is_empty() && Field::root(&root).any_table()?.is_empty() {
            let error = InputError::new("the scene is empty").in_file(path);
            return Err(error.with_remedy("give it a table, such as [run] with duration = 10.0"));
        }
        for text in overrides {
            apply_override(&mut root, text, path, is_item_key)?;
        }
        let scene = Self::read(&root, Files::new(folder))?;
        Ok(Self {
            name,
            description: opening_comment(&text),
            ..scene
        })
    }

    /// Reads a scene from a JSON object with a scene file's keys, whose paths are relative to
    /// `folder`. `{}` is calm water.
    pub fn from_json(text: &str, folder: &Path) -> Result<Self, InputError> {
        Self::read(&parse_json(text)?, Files::new(Some(folder)))
    }

    /// The built-in scene's name, or the file's without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long the scene runs, in seconds.
    pub fn duration(&self) -> f64 {
        self.schedule.duration
    }

    /// The master step, in seconds.
    pub fn step(&self) -> f64 {
        self.schedule.step
    }

    /// The magnitude of gravity, in m/s².
    pub fn gravity(&self) -> f64 {
        self.water.water.gravity()
    }

    /// Builds the scene's water and waves under `gravity` m/s², which a host may bring itself.
    pub fn ocean(&self, gravity: f64) -> Result<Ocean, InputError> {
        self.water.ocean(gravity, self.sea.as_ref())
    }

    /// Builds the scene's water at every level, with no bodies in it, under `gravity` m/s². Its
    /// focus is where the scene's is at the start, with a host's body taken to be at the origin.
    pub fn world(&self, gravity: f64) -> Result<World, InputError> {
        let (mut world, layout) = self.world_before_cells(gravity)?;
        if let Some(layout) = layout {
            world.set_surface(layout.settings)?;
        }
        Ok(world)
    }

    /// The ocean and the focus, and the surface level checked against them but not yet allocated.
    pub(crate) fn world_before_cells(
        &self,
        gravity: f64,
    ) -> Result<(World, Option<SurfaceLayout>), InputError> {
        let mut world = World::new(self.ocean(gravity)?);
        if let Some(focus) = &self.focus {
            world.set_focus(focus.at(|body| self.bodies[body].start.position));
        }
        let layout =
            (self.surface.as_ref()).map(|surface| surface.lay_out(&world, &self.water.sources));
        Ok((world, layout.transpose()?))
    }

    /// The name of the body that the focus follows, and its offset in metres, if it follows one.
    pub fn focus_body(&self) -> Option<(&str, [f64; 3])> {
        let focus = self.focus.as_ref()?;
        Some((focus.name.as_deref()?, focus.offset))
    }

    /// The `[[link]]` tables, in the order written.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// How many `[[body]]` tables there are.
    pub fn body_count(&self) -> usize {
        self.bodies.len()
    }

    /// What was accepted but looks wrong, in words for the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether the surface has a bed that is not the water's flat one.
    pub(crate) fn has_own_bed(&self) -> bool {
        (self.surface.as_ref()).is_some_and(|surface| !surface.bed_summary.is_empty())
    }

    fn read(root: &Node, mut files: Files) -> Result<Self, InputError> {
        let root = Field::root(root).any_table()?;
        check_tables(&root)?;
        let mut warnings = Vec::new();

        let run = root.read("run", |field| {
            field.table(&["duration", "step", "sample", "seed", "gravity", "fields"])
        })?;
        let schedule = read_schedule(run.as_ref())?;
        let seed = run
            .as_ref()
            .and_then(|run| run.get("seed"))
            .map(|seed| seed.whole())
            .transpose()?;
        let water = WaterTable::read(root.get("water"), root.get("run"))?;
        let sea = root.read("ocean", |field| SeaPlan::read(field, seed.unwrap_or(0)))?;
        let surface = root.read("surface", SurfacePlan::read)?;
        let fields = run.as_ref().and_then(|run| run.get("fields"));
        let fields = fields
            .map(|field| read_fields(&field, &schedule, surface.is_some()))
            .transpose()?;

        let list = |key, most| {
            Ok::<_, InputError>(
                root.read(key, |field| field.named_items(most))?
                    .unwrap_or_default(),
            )
        };
        let (link_fields, body_fields) = (list("link", MOST_BODIES)?, list("body", MOST_BODIES)?);
        let mut links = Vec::new();
        let mut link_tables = BTreeMap::new();
        check_names("link", &link_fields)?;
        for field in &link_fields {
            let table = field.table(&LINK_KEYS)?;
            let name = table.require("name", "\"hull\"")?.text()?;
            links.push(Link::read(name.clone(), &[&table])?);
            link_tables.insert(name, table);
        }

        let body_names = check_names("body", &body_fields)?;
        let mut bodies = Vec::new();
        for (field, name) in body_fields.iter().zip(&body_names) {
            let link = link_tables.remove(name);
            bodies.push(BodyPlan::read(
                field,
                name.clone(),
                link.as_ref(),
                water.water.density(),
                &mut warnings,
            )?);
        }
        let stray_links = link_tables
            .iter()
            .map(|(name, table)| stray_link(name, table, &body_names))
            .collect();

        let focus = root.read("focus", |field| Focus::read(field, &body_names))?;
        let probe_fields = list("probe", MOST_PROBES)?;
        let probe_names = check_names("probe", &probe_fields)?;
        let probes = probe_fields.iter().zip(probe_names);
        let probes = probes
            .map(|(field, name)| Probe::read(field, name, focus.is_some()))
            .collect::<Result<_, _>>()?;

        let sea = sea.map(|sea| sea.load(&files, &mut warnings)).transpose()?;
        let surface = surface
            .map(|surface| surface.load(&water.water, &mut files, &mut warnings))
            .transpose()?;
        let bodies = bodies
            .into_iter()
            .map(|body| body.load(&mut files, &mut warnings))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            name: "scene".to_owned(),
            description: String::new(),
            schedule,
            water,
            sea,
            surface,
            fields: fields.flatten(),
            bodies,
            probes,
            focus,
            links,
            stray_links,
            warnings,
        })
    }
}

fn read_scene_file(path: &Path) -> Result<String, InputError> {
    if !path.exists() && path.extension().is_none() && path.components().count() <= 1 {
        let names: Vec<_> = built_in_scenes().iter().map(|scene| scene.name()).collect();
        let message = format!(
            "there is no scene file or built-in scene named {:?}",
            path.to_string_lossy()
        );
        let with_extension = path.with_extension("toml");
        return Err(
            InputError::new(message).with_remedy(match with_extension.is_file() {
                true => format!("did you mean {}?", with_extension.display()),
                false => format!(
                    "give the path of a .toml file, or one of {}",
                    names.join(", ")
                ),
            }),
        );
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if path.is_file() && (extension == "stl" || extension == "obj") {
        let error = InputError::new("this is a mesh, not a scene").in_file(path);
        return Err(error.with_remedy(
            "name it in a [[body]] of a scene file, or use `halocline hydrostatics`",
        ));
    }
    read_text(path, LARGEST_SCENE_FILE)
}

/// The comment that a scene file opens with, up to its first blank line.
pub(crate) fn opening_comment(text: &str) -> String {
    let lines = text
        .trim_start()
        .lines()
        .map_while(|line| line.trim().strip_prefix('#'));
    let lines = lines
        .map(|line| line.trim_start_matches('#').trim())
        .take_while(|line| !line.is_empty());
    lines.take(8).collect::<Vec<_>>().join(" ")
}

fn is_item_key(key: &str) -> bool {
    [
        &body::BODY_KEYS[..],
        &LINK_KEYS,
        &link::THRUSTER_KEYS,
        &probe::PROBE_KEYS,
        &surface::ITEM_KEYS,
    ]
    .concat()
    .contains(&key)
}

fn check_tables(root: &Table) -> Result<(), InputError> {
    // A newer format explains any unknown key, so it is looked at first.
    if let Some(field) = root.get("format") {
        match field.whole() {
            Ok(FORMAT) => {}
            Ok(newer) if newer > FORMAT => {
                return Err(field.refuse(format!(
                    "this version of Halocline reads format {FORMAT}, so format {newer} needs a newer one"
                )));
            }
            _ => return Err(field.refuse(format!("give format = {FORMAT}, or leave it out"))),
        }
    }
    if let Some((key, field)) = RESERVED_TABLES
        .iter()
        .find_map(|key| Some((key, root.get(key)?)))
    {
        let message = format!("this version of Halocline does not have the [{key}] solver");
        return Err(field
            .origin()
            .error(message)
            .with_remedy("remove the table to run without it"));
    }
    root.allow_only(&TABLES)
}

fn read_schedule(run: Option<&Table>) -> Result<Schedule, InputError> {
    let get = |key| run.and_then(|run| run.get(key));
    let seconds = |key| {
        get(key)
            .map(|field| field.within(1e-9..=1e9, "s"))
            .transpose()
    };
    let step = seconds("step")?.unwrap_or(0.01);
    let schedule = Schedule {
        duration: seconds("duration")?.unwrap_or(10.0),
        step,
        sample: seconds("sample")?.unwrap_or(step),
    };
    let steps = schedule.duration / step.min(schedule.sample);
    let shortest = if schedule.sample < step {
        "sample"
    } else {
        "step"
    };
    let culprit = get(shortest)
        .filter(|_| schedule.duration < 1e6)
        .or_else(|| get("duration"));
    match culprit {
        Some(field) if steps > MOST_STEPS => Err(field.refuse(format!(
            "the run would take {steps:.1e} steps and the limit is {MOST_STEPS:e}, so shorten duration or lengthen {shortest}"
        ))),
        _ => Ok(schedule),
    }
}

/// The time between VTK files. `true` asks for one at every row.
fn read_fields(
    field: &Field,
    schedule: &Schedule,
    has_fields: bool,
) -> Result<Option<f64>, InputError> {
    let interval = match field.as_f64() {
        Some(_) => Some(field.within(1e-9..=1e9, "s")?),
        None => {
            let wanted = field
                .flag()
                .map_err(|_| field.refuse("give the time between files in seconds, or true"))?;
            wanted.then_some(schedule.sample)
        }
    };
    match interval {
        Some(_) if !has_fields => {
            Err(field.refuse("only a [surface] has fields to write, so add one, or leave this out"))
        }
        Some(interval)
            if schedule.duration / interval.max(schedule.interval(0).dt) > MOST_FIELD_FILES =>
        {
            Err(field.refuse(format!(
                "that would write over {MOST_FIELD_FILES} files, so give a longer time between them"
            )))
        }
        _ => Ok(interval),
    }
}

/// Each table's name, which defaults to `kind` and its index. No two may be the same.
fn check_names(kind: &str, fields: &[Field]) -> Result<Vec<String>, InputError> {
    let mut seen = BTreeMap::new();
    let mut names = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let given = field.any_table()?.get("name");
        let name = given.as_ref().map(Field::text).transpose()?;
        let name = name.unwrap_or_else(|| format!("{kind}{index}"));
        let place = given.as_ref().unwrap_or(field).origin();
        if let Some(first) = seen.insert(name.clone(), place) {
            let first = first
                .line()
                .map(|line| format!(", as at line {line}"))
                .unwrap_or_default();
            let error = place.error(format!("the {kind} name {name:?} is used twice{first}"));
            return Err(error.with_remedy("give each its own name"));
        }
        names.push(name);
    }
    Ok(names)
}

fn stray_link(name: &str, table: &Table, body_names: &[String]) -> String {
    let remedy = match nearest(name, body_names.iter().map(String::as_str)) {
        Some(other) => format!("the nearest is {other:?}"),
        None => "it is for a host such as MuJoCo".to_owned(),
    };
    table.whole().warning(format!(
        "names no [[body]] of this scene, so it has no effect here: {remedy}"
    ))
}

fn position(field: &Field) -> Result<[f64; 3], InputError> {
    field.array("three numbers, as [x, y, z]", |field| {
        field.within(-1e7..=1e7, "m")
    })
}

fn velocity(field: &Field) -> Result<[f64; 3], InputError> {
    field.array("three numbers, as [x, y, z]", speed)
}

fn speed(field: &Field) -> Result<f64, InputError> {
    field.within(-1e4..=1e4, "m/s")
}

fn orientation(field: &Field) -> Result<[f64; 4], InputError> {
    field
        .array(
            "three angles in degrees, as [roll, pitch, yaw]",
            Field::number,
        )
        .map(rotation::from_degrees)
}
