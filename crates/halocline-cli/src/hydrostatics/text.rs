//! The hydrostatics sheet as tables for a terminal.

use std::fmt::{self, Formatter};

use super::{Arm, Sheet};

/// The longest bar of the righting-arm curve, in characters.
const BAR: f64 = 24.0;

/// Prints numbers to the decimals that give a reference value five figures.
#[derive(Clone, Copy)]
struct Precision(usize);

impl Precision {
    fn of(reference: f64) -> Self {
        Self((4.0 - reference.abs().log10().floor()).clamp(0.0, 12.0) as usize)
    }

    fn show(self, number: f64) -> String {
        let text = format!("{number:.*}", self.0);
        match text.strip_prefix('-') {
            Some(zero) if zero.chars().all(|digit| digit == '0' || digit == '.') => zero.to_owned(),
            _ => text,
        }
    }

    fn point(self, point: [f64; 3]) -> String {
        format!("({}) m", point.map(|part| self.show(part)).join(", "))
    }
}

fn five_figures(number: f64) -> String {
    Precision::of(number).show(number)
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mesh = &self.mesh;
        let size = [0, 1, 2].map(|axis| mesh.max[axis] - mesh.min[axis]);
        let length = Precision(Precision::of(size[2]).0.clamp(3, 9));
        let metres = |number| format!("{} m", length.show(number));

        writeln!(f, "{}: {} triangles", mesh.file, mesh.triangles)?;
        write_list(
            f,
            &[
                (
                    "size",
                    format!("{} m", size.map(|side| length.show(side)).join(" × ")),
                ),
                (
                    "z from and to",
                    format!("{} and {}", metres(mesh.min[2]), metres(mesh.max[2])),
                ),
                (
                    "enclosed volume",
                    format!("{} m³", five_figures(mesh.volume)),
                ),
                ("surface area", format!("{} m²", five_figures(mesh.area))),
                ("centroid", length.point(mesh.centroid)),
            ],
        )?;

        let upright = &self.upright;
        let verdict = |gm: f64| {
            if gm < -1e-3 * size[2] {
                ", unstable"
            } else {
                ""
            }
        };
        writeln!(f, "\nAfloat in water of {} kg/m³", self.density)?;
        for (index, clause) in self.loading.split("; ").enumerate() {
            write_list(
                f,
                &[(if index == 0 { "loading" } else { "" }, clause.to_owned())],
            )?;
        }
        write_list(
            f,
            &[
                (
                    "draft",
                    format!("{} (the water's z amidships)", metres(upright.draft)),
                ),
                (
                    "lowest point",
                    format!("{} under water", metres(upright.greatest_draft)),
                ),
                (
                    "trim",
                    format!(
                        "{}° (positive is bow down)",
                        Precision(2).show(upright.trim)
                    ),
                ),
                ("displacement", format!("{} kg", five_figures(upright.mass))),
                (
                    "displaced volume",
                    format!("{} m³", five_figures(upright.volume)),
                ),
                (
                    "wetted area",
                    format!("{} m²", five_figures(upright.wetted_area)),
                ),
                (
                    "waterplane area",
                    format!("{} m²", five_figures(upright.waterplane_area)),
                ),
                (
                    "waterline",
                    format!(
                        "{} long, {} wide",
                        metres(upright.waterline_length),
                        metres(upright.waterline_beam)
                    ),
                ),
                (
                    "centre of buoyancy",
                    length.point(upright.center_of_buoyancy),
                ),
                (
                    "centre of flotation",
                    length.point(upright.center_of_flotation),
                ),
                ("centre of mass", length.point(self.center_of_mass)),
                (
                    "GM, transverse",
                    format!(
                        "{} (BM {}, KM {}){}",
                        metres(self.gm),
                        metres(upright.bm),
                        metres(upright.km),
                        verdict(self.gm)
                    ),
                ),
                (
                    "GM, longitudinal",
                    format!(
                        "{}{}",
                        metres(self.gm_longitudinal),
                        verdict(self.gm_longitudinal)
                    ),
                ),
            ],
        )?;
        self.write_arms(f, length)?;
        self.write_drafts(f, length)
    }
}

impl Sheet {
    fn write_arms(&self, f: &mut Formatter<'_>, length: Precision) -> fmt::Result {
        writeln!(
            f,
            "\nRighting arms at that loading, for a sealed hull that is free to sink and trim"
        )?;
        let least_drawn = 10_f64.powi(1 - length.0 as i32);
        let largest = self
            .righting_arms
            .iter()
            .fold(least_drawn, |most, arm| most.max(arm.gz.abs()));
        let rows = self.righting_arms.iter().map(|arm| {
            let bar = if arm.gz < 0.0 { "-" } else { "+" }
                .repeat((BAR * arm.gz.abs() / largest).round() as usize);
            vec![
                arm.heel.to_string(),
                length.show(arm.gz),
                Precision(2).show(arm.trim),
                format!("{bar:<0$}", BAR as usize),
            ]
        });
        write_table(f, &["heel (°)", "GZ (m)", "trim (°)", ""], rows.collect())?;
        match vanishing_angle(&self.righting_arms, 0.05 * least_drawn) {
            Some(angle) => writeln!(f, "  Stability vanishes at about {angle:.0}°."),
            None => Ok(()),
        }
    }

    fn write_drafts(&self, f: &mut Formatter<'_>, length: Precision) -> fmt::Result {
        writeln!(f, "\nBy draft, on an even keel")?;
        let (volume, area) = (
            Precision::of(self.mesh.volume),
            Precision::of(self.mesh.area),
        );
        let mass = Precision::of(self.mesh.volume * self.density);
        let rows = self.by_draft.iter().map(|row| {
            vec![
                length.show(row.draft),
                volume.show(row.volume),
                mass.show(row.mass),
                area.show(row.wetted_area),
                area.show(row.waterplane_area),
                length.show(row.center_of_buoyancy[0]),
                length.show(row.center_of_buoyancy[2]),
                length.show(row.km),
            ]
        });
        let headings = [
            "draft (m)",
            "volume (m³)",
            "mass (kg)",
            "wetted (m²)",
            "waterplane (m²)",
            "LCB (m)",
            "KB (m)",
            "KM (m)",
        ];
        write_table(f, &headings, rows.collect())
    }
}

/// The heel in degrees at which the arm first turns from righting to capsizing, by more than `noise`.
fn vanishing_angle(arms: &[Arm], noise: f64) -> Option<f64> {
    let righting = arms.iter().position(|arm| arm.gz > noise)?;
    let capsizing = righting + arms[righting..].iter().position(|arm| arm.gz < -noise)?;
    let (before, after) = (&arms[capsizing - 1], &arms[capsizing]);
    Some(before.heel + (after.heel - before.heel) * before.gz / (before.gz - after.gz))
}

fn write_list(f: &mut Formatter<'_>, entries: &[(&str, String)]) -> fmt::Result {
    entries
        .iter()
        .try_for_each(|(name, value)| writeln!(f, "  {name:<21}{value}"))
}

fn write_table(
    f: &mut Formatter<'_>,
    headings: &[&str],
    mut rows: Vec<Vec<String>>,
) -> fmt::Result {
    rows.insert(
        0,
        headings.iter().map(|&heading| heading.to_owned()).collect(),
    );
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    for row in &rows {
        let cells = row
            .iter()
            .enumerate()
            .map(|(column, cell)| format!("  {cell:>0$}", width(column)));
        writeln!(f, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
