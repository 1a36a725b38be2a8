//! A body's `shape`: a primitive, a mesh, or a list of them.

use std::ops::RangeInclusive;

use halocline::{Mesh, Shape};

use super::files::Files;
use super::{orientation, position};
use crate::document::{Field, Table};
use crate::figures::{figure, triple};
use crate::{InputError, MeshUnits};

const MOST_PARTS: usize = 256;
const LENGTHS: RangeInclusive<f64> = 1e-6..=1e5;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sphere,
    Box,
    Cylinder,
    Capsule,
    Ellipsoid,
    Mesh,
}

const KINDS: [(&str, Kind); 6] = [
    ("sphere", Kind::Sphere),
    ("box", Kind::Box),
    ("cylinder", Kind::Cylinder),
    ("capsule", Kind::Capsule),
    ("ellipsoid", Kind::Ellipsoid),
    ("mesh", Kind::Mesh),
];

pub(super) const KIND_NAMES: [&str; 6] = [
    KINDS[0].0, KINDS[1].0, KINDS[2].0, KINDS[3].0, KINDS[4].0, KINDS[5].0,
];

impl Kind {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Sphere => &["radius"],
            Self::Box => &["size"],
            Self::Cylinder | Self::Capsule => &["radius", "length"],
            Self::Ellipsoid => &["radii"],
            Self::Mesh => &["file", "scale"],
        }
    }
}

/// The keys that size a shape. They stand beside `shape` in the body when that is a bare word.
pub(super) fn size_keys(shape: &Field) -> Result<&'static [&'static str], InputError> {
    Ok(shape.word(&KINDS)?.keys())
}

/// A shape whose keys have been checked, and whose meshes are yet to be read.
pub(super) struct ShapePlan<'a> {
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    form: Form<'a>,
    summary: String,
    placement: Option<([f64; 3], [f64; 4])>,
}

enum Form<'a> {
    Primitive(Shape),
    Mesh {
        file: Field<'a>,
        scale: Option<[f64; 3]>,
    },
}

impl<'a> ShapePlan<'a> {
    /// Reads a table, or a list of tables.
    pub fn read(field: &Field<'a>) -> Result<Self, InputError> {
        let items = field.named_items(MOST_PARTS)?;
        if items.is_empty() {
            return Err(field.refuse("give at least one shape"));
        }
        let parts = items
            .iter()
            .map(|item| read_part(item, &[]))
            .collect::<Result<_, _>>()?;
        Ok(Self { parts })
    }

    /// Reads one table, which may also hold `other_keys`.
    pub fn read_one(field: &Field<'a>, other_keys: &[&str]) -> Result<Self, InputError> {
        let parts = vec![read_part(field, other_keys)?];
        Ok(Self { parts })
    }

    /// Reads `shape = "sphere"`, whose size is given by other keys of `body`.
    pub fn read_inline(word: &Field<'a>, body: &Table<'a>) -> Result<Self, InputError> {
        let parts = vec![read_form(word.word(&KINDS)?, body)?];
        Ok(Self { parts })
    }

    pub fn sphere_of_volume(volume: f64) -> Self {
        let radius = (0.75 * volume / std::f64::consts::PI).cbrt();
        let part = Part {
            form: Form::Primitive(Shape::sphere(radius)),
            summary: format!(
                "no shape, so a sphere of its volume, of radius {} m",
                figure(radius)
            ),
            placement: None,
        };
        Self { parts: vec![part] }
    }

    /// The shape in a few words.
    pub fn summary(&self) -> String {
        let parts: Vec<_> = self
            .parts
            .iter()
            .map(|part| part.summary.as_str())
            .collect();
        match parts.len() {
            1 => parts.concat(),
            count @ ..=4 => format!("{count} parts: {}", parts.join("; ")),
            count => format!("{count} parts: {}; …", parts[..3].join("; ")),
        }
    }

    /// Reads the meshes, and checks their units against the body's `mass` if that was given.
    pub fn load(
        &self,
        mass: Option<f64>,
        files: &mut Files,
        warnings: &mut Vec<String>,
    ) -> Result<Shape, InputError> {
        let mut shapes = Vec::new();
        for part in &self.parts {
            let shape = match &part.form {
                Form::Primitive(shape) => shape.clone(),
                Form::Mesh {
                    file,
                    scale: Some(scale),
                } => {
                    let mesh = files.mesh(file)?.scaled(*scale);
                    check_size(&mesh, file)?;
                    Shape::mesh(mesh)
                }
                Form::Mesh { file, scale: None } => {
                    let mesh = files.mesh(file)?;
                    let remedy = "give scale = 0.001 if it is in millimetres, or scale = 1 if it really is in metres";
                    match MeshUnits::judge(&mesh, mass) {
                        MeshUnits::Metres => {}
                        MeshUnits::Doubtful(reason) => warnings.push(
                            file.warning(format!("may not be in metres: {reason}: {remedy}")),
                        ),
                        MeshUnits::Millimetres(reason) => {
                            return Err(file.refuse(format!("{reason}: {remedy}")));
                        }
                    }
                    Shape::mesh(mesh)
                }
            };
            shapes.push(match part.placement {
                Some((position, orientation)) => shape.placed(position, orientation),
                None => shape,
            });
        }
        Ok(Shape::union(shapes))
    }
}

fn read_part<'a>(field: &Field<'a>, other_keys: &[&str]) -> Result<Part<'a>, InputError> {
    let common = [&["type", "position", "rotation"], other_keys].concat();
    let table = field.any_table().map_err(|_| {
        field.refuse("give a table such as { type = \"sphere\", radius = 0.5 }, or a list of them")
    })?;
    let kind = match (table.get("type"), table.get("file")) {
        (Some(word), _) => word.word(&KINDS)?,
        (None, Some(_)) => Kind::Mesh,
        (None, None) => {
            let sizes = KINDS.iter().flat_map(|(_, kind)| kind.keys());
            table.allow_only(&common.iter().chain(sizes).copied().collect::<Vec<_>>())?;
            table.require("type", "\"sphere\"")?.word(&KINDS)?
        }
    };
    table.allow_only(&[kind.keys(), &common].concat())?;
    let mut part = read_form(kind, &table)?;
    let (position, orientation) = (
        table.read("position", position)?,
        table.read("rotation", orientation)?,
    );
    if position.is_some() || orientation.is_some() {
        part.placement = Some((
            position.unwrap_or_default(),
            orientation.unwrap_or([1.0, 0.0, 0.0, 0.0]),
        ));
    }
    Ok(part)
}

fn read_form<'a>(kind: Kind, table: &Table<'a>) -> Result<Part<'a>, InputError> {
    let one = |key| length(&table.require(key, "0.5")?);
    let three = |key| {
        table
            .require(key, "[2.0, 1.0, 0.5]")?
            .array("three lengths, along x, y and z", length)
    };
    let rod = |name, radius, length| {
        format!(
            "{name} of radius {} m and length {} m",
            figure(radius),
            figure(length)
        )
    };
    let (form, summary) = match kind {
        Kind::Sphere => {
            let radius = one("radius")?;
            (
                Form::Primitive(Shape::sphere(radius)),
                format!("sphere of radius {} m", figure(radius)),
            )
        }
        Kind::Box => {
            let size = three("size")?;
            (
                Form::Primitive(Shape::cuboid(size)),
                format!("box of {} m", triple(size, " × ")),
            )
        }
        Kind::Cylinder => {
            let (radius, length) = (one("radius")?, one("length")?);
            (
                Form::Primitive(Shape::cylinder(radius, length)),
                rod("cylinder", radius, length),
            )
        }
        Kind::Capsule => {
            let (radius, length) = (one("radius")?, one("length")?);
            (
                Form::Primitive(Shape::capsule(radius, length)),
                rod("capsule", radius, length),
            )
        }
        Kind::Ellipsoid => {
            let radii = three("radii")?;
            (
                Form::Primitive(Shape::ellipsoid(radii)),
                format!("ellipsoid of radii {} m", triple(radii, ", ")),
            )
        }
        Kind::Mesh => {
            let file = table.require("file", "\"hull.stl\"")?;
            let summary = format!("mesh {:?}", file.text()?);
            let scale = table.read("scale", scale)?;
            (Form::Mesh { file, scale }, summary)
        }
    };
    Ok(Part {
        form,
        summary,
        placement: None,
    })
}

fn length(field: &Field) -> Result<f64, InputError> {
    field.within(LENGTHS, "m")
}

fn check_size(mesh: &Mesh, file: &Field) -> Result<(), InputError> {
    let [low, high] = mesh.bounds();
    let longest = (0..3)
        .map(|axis| high[axis] - low[axis])
        .fold(0.0, f64::max);
    if LENGTHS.contains(&longest) {
        return Ok(());
    }
    Err(file.refuse(format!(
        "its scale makes it {} m long: give one that makes it from {:e} to {:e} m",
        figure(longest),
        LENGTHS.start(),
        LENGTHS.end()
    )))
}

fn scale(field: &Field) -> Result<[f64; 3], InputError> {
    let factor = |field: &Field| field.within(1e-9..=1e9, "");
    match field.items() {
        Some(_) => field.array("one factor, or three along x, y and z", factor),
        None => Ok([factor(field)?; 3]),
    }
}
