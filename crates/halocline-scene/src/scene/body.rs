//! `[[body]]`: a rigid body for the embedded host.

use halocline::{Motion, Shape};

use super::files::Files;
use super::link::{Displacement, LINK_KEYS, Link};
use super::shape::{ShapePlan, size_keys};
use super::{orientation, position, velocity};
use crate::InputError;
use crate::document::{Field, KeptField, Table, Value};

pub(super) const BODY_KEYS: [&str; 10] = [
    "shape",
    "mass",
    "density",
    "center_of_mass",
    "inertia",
    "position",
    "rotation",
    "velocity",
    "angular_velocity",
    "motion",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Freedom {
    Free,
    Fixed,
    Driven,
}

const FREEDOMS: [(&str, Freedom); 3] = [
    ("free", Freedom::Free),
    ("fixed", Freedom::Fixed),
    ("driven", Freedom::Driven),
];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Weight {
    Mass(f64),
    Density(f64),
}

#[derive(Clone, Debug)]
pub(crate) struct Body {
    /// The name, overrides and thrusters, with those of any `[[link]]` of the same name.
    pub link: Link,
    pub shape: Shape,
    pub shape_summary: String,
    pub weight: Weight,
    pub center_of_mass: Option<[f64; 3]>,
    pub inertia: Option<[[f64; 3]; 3]>,
    pub start: Motion,
    pub freedom: Freedom,
    /// The body's table, and then its link's.
    pub sources: Vec<KeptField>,
}

/// A body whose keys have been checked, and whose meshes are yet to be read.
pub(super) struct BodyPlan<'a> {
    body: Body,
    shape: ShapePlan<'a>,
}

impl<'a> BodyPlan<'a> {
    pub fn read(
        field: &Field<'a>,
        name: String,
        link_table: Option<&Table<'a>>,
        water_density: f64,
        warnings: &mut Vec<String>,
    ) -> Result<Self, InputError> {
        let table = field.any_table()?;
        let shape_word = table
            .get("shape")
            .filter(|shape| matches!(shape.value(), Value::Text(_)));
        let inline_keys = shape_word.as_ref().map(size_keys).transpose()?;
        table
            .allow_only(&[&BODY_KEYS[..], &LINK_KEYS, inline_keys.unwrap_or_default()].concat())?;

        let tables: Vec<_> = [Some(&table), link_table].into_iter().flatten().collect();
        let link = Link::read(name, &tables)?;
        if let Some(ignore) = table.get("ignore").filter(|_| !link.ignore().is_empty()) {
            warnings.push(ignore.warning("has no effect: only a host's bodies have geoms"));
        }

        let freedom = table
            .read("motion", |field| field.word(&FREEDOMS))?
            .unwrap_or(Freedom::Free);
        table.allow_either("mass", "density")?;
        let mass = table.read("mass", |field| field.within(1e-15..=1e15, "kg"))?;
        let density = table.read("density", |field| field.within(1e-6..=1e6, "kg/m³"))?;

        let shape = match (&shape_word, table.get("shape"), link.displacement(), mass) {
            (Some(word), ..) => ShapePlan::read_inline(word, &table)?,
            (None, Some(shape), ..) => ShapePlan::read(&shape)?,
            (None, None, Displacement::Volume(volume), _) => ShapePlan::sphere_of_volume(volume),
            (None, None, Displacement::Neutral, Some(mass)) => {
                ShapePlan::sphere_of_volume(mass / water_density)
            }
            _ => {
                let remedy =
                    "add one, as in shape = { type = \"sphere\", radius = 0.5 }, or give a volume";
                return Err(table.error("has no shape").with_remedy(remedy));
            }
        };
        let weight = match (mass, density) {
            (Some(mass), _) => Weight::Mass(mass),
            (None, Some(density)) => Weight::Density(density),
            _ if link.displacement() == Displacement::Neutral || freedom != Freedom::Free => {
                Weight::Density(water_density)
            }
            _ => {
                let remedy = "give mass in kg, density in kg/m³, or buoyancy = \"neutral\"";
                return Err(table.error("has no mass or density").with_remedy(remedy));
            }
        };

        let body = Body {
            link,
            shape: Shape::union([]),
            shape_summary: shape.summary(),
            weight,
            center_of_mass: table.read("center_of_mass", position)?,
            inertia: table.read("inertia", |field| read_inertia(field, warnings))?,
            start: read_start(&table, freedom, warnings)?,
            freedom,
            sources: tables.iter().map(|table| table.whole().keep()).collect(),
        };
        Ok(Self { body, shape })
    }

    pub fn load(self, files: &mut Files, warnings: &mut Vec<String>) -> Result<Body, InputError> {
        // A held body's mass does nothing, so it may be any placeholder.
        let mass = match (self.body.weight, self.body.freedom) {
            (Weight::Mass(mass), Freedom::Free) => Some(mass),
            _ => None,
        };
        let shape = self.shape.load(mass, files, warnings)?;
        Ok(Body { shape, ..self.body })
    }
}

fn read_start(
    table: &Table,
    freedom: Freedom,
    warnings: &mut Vec<String>,
) -> Result<Motion, InputError> {
    let spin = |field: &Field| {
        let rate = |field: &Field| Ok(field.within(-1e6..=1e6, "degrees a second")?.to_radians());
        field.array("three rates in degrees a second, about x, y and z", rate)
    };
    let mut start = Motion {
        position: table.read("position", position)?.unwrap_or_default(),
        orientation: table
            .read("rotation", orientation)?
            .unwrap_or([1.0, 0.0, 0.0, 0.0]),
        velocity: table.read("velocity", velocity)?.unwrap_or_default(),
        angular_velocity: table.read("angular_velocity", spin)?.unwrap_or_default(),
    };
    if freedom == Freedom::Fixed {
        for (key, rates) in [
            ("velocity", &mut start.velocity),
            ("angular_velocity", &mut start.angular_velocity),
        ] {
            if let Some(field) = table.get(key).filter(|_| *rates != [0.0; 3]) {
                warnings.push(
                    field.warning(
                        "has no effect on a fixed body: motion = \"driven\" would keep it",
                    ),
                );
                *rates = [0.0; 3];
            }
        }
    }
    Ok(start)
}

fn read_inertia(field: &Field, warnings: &mut Vec<String>) -> Result<[[f64; 3]; 3], InputError> {
    let given = field.matrix::<3>()?;
    let trace = given[0][0] + given[1][1] + given[2][2];
    let pairs = [(0, 1), (0, 2), (1, 2)];
    if pairs
        .iter()
        .any(|&(i, j)| (given[i][j] - given[j][i]).abs() > 1e-4 * trace.abs())
    {
        return Err(field.refuse("give a symmetric matrix"));
    }
    let inertia =
        std::array::from_fn(|i| std::array::from_fn(|j| 0.5 * (given[i][j] + given[j][i])));
    if !is_positive_definite(inertia) {
        return Err(field.refuse("give an inertia whose three principal moments are above zero"));
    }
    // The mass's second moments are trace/2 − inertia, and none can be negative. Rounded figures
    // for a thin plate fall just short of that, so a hundredth is forgiven.
    let spread = |slack: f64| -> [[f64; 3]; 3] {
        std::array::from_fn(|i| {
            std::array::from_fn(
                |j| if i == j { (0.5 + slack) * trace } else { 0.0 } - inertia[i][j],
            )
        })
    };
    if !is_positive_definite(spread(0.005)) {
        warnings.push(field.warning(format!(
            "is {}, which no real body has: one principal moment exceeds the sum of the other two",
            field.value()
        )));
    }
    Ok(inertia)
}

/// Sylvester's test, for a symmetric matrix.
fn is_positive_definite([[a, b, c], [_, d, e], [_, _, f]]: [[f64; 3]; 3]) -> bool {
    let determinant = a * (d * f - e * e) - b * (b * f - e * c) + c * (b * e - d * c);
    a > 0.0 && a * d - b * b > 0.0 && determinant > 0.0
}
