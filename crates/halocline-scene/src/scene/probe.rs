//! `[[probe]]` and `[focus]`: where the water is sampled.

use super::position;
use crate::InputError;
use crate::document::{Field, nearest};

pub(super) const PROBE_KEYS: [&str; 3] = ["name", "at", "follow"];

#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub name: String,
    /// In the world, or from the focus if the probe follows it.
    pub at: [f64; 3],
    pub follows: bool,
}

/// A point in the world, or at an offset in world axes from a body's origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Focus {
    /// An index into the scene's bodies.
    pub body: Option<usize>,
    pub offset: [f64; 3],
}

impl Probe {
    pub(super) fn read(field: &Field, name: String, has_focus: bool) -> Result<Self, InputError> {
        let table = field.table(&PROBE_KEYS)?;
        let follows = table.read("follow", Field::flag)?.unwrap_or(false);
        if let Some(follow) = table.get("follow").filter(|_| follows && !has_focus) {
            return Err(
                follow.refuse("add a [focus] table that gives the body or the point to follow")
            );
        }
        let at = match follows {
            true => table.read("at", position)?.unwrap_or_default(),
            false => position(&table.require("at", "[0.0, 0.0, -1.0]")?)?,
        };
        Ok(Self { name, at, follows })
    }
}

impl Focus {
    pub(super) fn read(field: &Field, body_names: &[String]) -> Result<Self, InputError> {
        let table = field.table(&["at", "body", "offset"])?;
        table.allow_either("at", "body")?;
        table.allow_either("at", "offset")?;
        if let Some(offset) = table.read("at", position)? {
            return Ok(Self { body: None, offset });
        }
        let Some(body) = table.get("body") else {
            let remedy = "give at = [x, y, z], or body = \"name\"";
            return Err(table.error("has no `at` or `body`").with_remedy(remedy));
        };
        let name = body.text()?;
        let index = body_names
            .iter()
            .position(|other| *other == name)
            .ok_or_else(|| {
                body.refuse(
                    match nearest(&name, body_names.iter().map(String::as_str)) {
                        Some(other) => {
                            format!("no [[body]] has that name; the nearest is {other:?}")
                        }
                        None => {
                            "the scene has no [[body]]; add one, or give `at` instead".to_owned()
                        }
                    },
                )
            })?;
        Ok(Self {
            body: Some(index),
            offset: table.read("offset", position)?.unwrap_or_default(),
        })
    }
}
