//! `report.html`: one page that needs no script, font or network.

mod chart;
mod film;
mod history;
mod html;
mod map;
mod recording;
mod surface;

use halocline::{Ocean, SeaState, World};

use crate::figures::{counted, figure, rounded, triple};
use crate::run::BuiltBody;
use crate::{Outcome, Scene, Status};
use chart::Chart;
use history::Series;
use html::{Escaped, put, table};

pub(crate) use film::film_bytes;
pub(crate) use recording::{BodyState, Recording};

/// How every report begins.
pub(crate) const REPORT_OPENING: &str = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"halocline\">\n";

const MOST_WARNINGS: usize = 50;

pub(crate) struct Report<'a> {
    pub scene: &'a Scene,
    pub world: &'a World,
    pub ocean: &'a Ocean,
    pub bodies: &'a [BuiltBody],
    pub recording: &'a Recording,
    pub outcome: &'a Outcome,
}

impl Report<'_> {
    pub fn html(&self) -> String {
        let mut page = REPORT_OPENING.to_owned();
        let out = &mut page;
        out.push_str("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
        put!(
            out,
            "<title>{} · Halocline</title>\n",
            Escaped(self.scene.name())
        );
        put!(
            out,
            "<style>\n{}</style>\n</head>\n<body>\n",
            include_str!("style.css")
        );
        self.write_heading(out);
        self.write_alerts(out);
        if let Some(surface) = self.world.surface() {
            self.write_surface(out, surface, self.world.ledger());
        }
        if self.world.surface().is_none() || self.ocean.sea_state().is_some() {
            self.write_sea(out);
        }
        self.write_bodies(out);
        self.write_probes(out);
        self.write_cost(out);
        put!(
            out,
            "<footer>Made by Halocline {}. Long records are thinned for drawing, with their peaks kept. \
             Every row is in bodies.csv and probes.csv, beside this page.</footer>\n</body>\n</html>\n",
            env!("CARGO_PKG_VERSION")
        );
        page
    }

    fn write_heading(&self, out: &mut String) {
        let outcome = self.outcome;
        let status = match outcome.status {
            Status::Finished => "finished",
            Status::Failed => "failed",
            Status::Interrupted => "interrupted",
        };
        put!(
            out,
            "<h1>{} <span class=\"badge {status}\">{status}</span></h1>\n",
            Escaped(self.scene.name())
        );
        put!(
            out,
            "<p>{}</p>\n<div class=\"tiles\">",
            Escaped(&self.scene.description)
        );
        let sea = self.ocean.sea_state().map_or("calm".to_owned(), |sea| {
            format!("{} m", rounded(sea.significant_height, 3))
        });
        let water = match self.world.surface() {
            Some(surface) if self.ocean.sea_state().is_none() => {
                ("Cells", surface.size().to_string())
            }
            _ => ("Wave height", sea),
        };
        for (name, value) in [
            ("Simulated", format!("{} s", rounded(outcome.time, 6))),
            (
                "Wall time",
                format!("{} s", rounded(outcome.wall_seconds, 2)),
            ),
            (
                "Against real time",
                format!("{}×", rounded(outcome.time / outcome.wall_seconds, 2)),
            ),
            water,
            ("Bodies", self.bodies.len().to_string()),
            ("Warnings", outcome.warnings.len().to_string()),
        ] {
            put!(
                out,
                "<div class=\"card\"><span class=\"note\">{name}</span><b>{value}</b></div>"
            );
        }
        out.push_str("</div>\n");
    }

    fn write_alerts(&self, out: &mut String) {
        let outcome = self.outcome;
        let kept = format!(
            "Its results up to {} s are kept.",
            rounded(self.recording.time, 9)
        );
        if let Some(failure) = &outcome.failure {
            let failure = failure.to_string();
            put!(
                out,
                "<div class=\"card alert failed\"><h3>The run failed</h3><p>{}.</p><p>{kept}</p></div>\n",
                Escaped(&failure)
            );
        } else if outcome.status == Status::Interrupted {
            let duration = rounded(self.scene.duration(), 9);
            put!(
                out,
                "<div class=\"card alert interrupted\"><h3>The run was interrupted</h3><p>It was to last {duration} s. {kept}</p></div>\n"
            );
        }
        if !outcome.warnings.is_empty() {
            out.push_str("<div class=\"card alert warnings\"><h3>Warnings</h3><ul>");
            for warning in outcome.warnings.iter().take(MOST_WARNINGS) {
                put!(out, "<li>{}</li>", Escaped(warning));
            }
            out.push_str("</ul>");
            write_omission(out, outcome.warnings.len(), MOST_WARNINGS, "summary.json");
            out.push_str("</div>\n");
        }
    }

    fn write_sea(&self, out: &mut String) {
        out.push_str(match self.world.surface() {
            Some(_) => "<h2>Open sea</h2>\n<p class=\"note\">The ocean alone, as it would be without the surface level.</p>\n",
            None => "<h2>Sea</h2>\n",
        });
        out.push_str("<div class=\"sea\"><div class=\"card\">");
        self.write_maps(out);
        out.push_str("</div><div class=\"card\">");
        let mut rows = Vec::new();
        match (self.ocean.sea_state(), &self.scene.sea) {
            (Some(state), Some(sea)) => {
                self.write_spectrum(out, &state);
                if !state.regular { put!(out, "<p class=\"note\">From the {}.</p>", Escaped(&sea.summary)); }
                rows = sea_rows(&state);
            }
            _ => out.push_str("<h3>Calm water</h3><p class=\"note\">The scene has no waves, so there is no spectrum.</p>"),
        }
        let water = self.ocean.water();
        let depth = if water.depth().is_finite() {
            format!("{} m", figure(water.depth()))
        } else {
            "deep".to_owned()
        };
        let current = match (water.current(), &self.scene.water.varying_current) {
            (_, Some(_)) => "varies in space".to_owned(),
            ([0.0, 0.0, 0.0], None) => "none".to_owned(),
            (mean, None) => format!("({}) m/s", triple(mean, ", ")),
        };
        rows.extend([
            ("Depth", depth),
            ("Density", format!("{} kg/m³", figure(water.density()))),
            ("Current", current),
        ]);
        table(
            out,
            &[],
            rows.into_iter()
                .map(|(name, value)| vec![name.to_owned(), value]),
        );
        out.push_str("</div></div>\n");
    }

    fn write_spectrum(&self, out: &mut String, sea: &SeaState) {
        let components = self.ocean.components();
        let (unit, points) = if sea.regular {
            let frequency = sea.peak_period.recip();
            (
                "amplitude, m",
                vec![[frequency, 0.0], [frequency, 0.5 * sea.significant_height]],
            )
        } else {
            let points = components
                .iter()
                .filter_map(|wave| Some([wave.frequency, wave.density()?]));
            ("m²/Hz", points.collect())
        };
        let highest = points.iter().fold(2.0 / sea.peak_period, |highest, point| {
            highest.max(1.05 * point[0])
        });
        let chart = Chart::new("Wave spectrum", unit, "frequency (Hz)", [0.0, highest]);
        chart
            .with_size([360.0, 200.0])
            .filled()
            .with_line("", points)
            .write(out);
    }

    /// A chart of `lines` against time.
    fn plot(
        &self,
        out: &mut String,
        title: &str,
        unit: &str,
        least_span: f64,
        lines: &[(&str, &Series)],
    ) {
        let chart = Chart::new(title, unit, "time (s)", [0.0, self.recording.time])
            .with_least_span(least_span);
        lines
            .iter()
            .fold(chart, |chart, (label, series)| {
                chart.with_line(label, series.points())
            })
            .write(out);
    }

    fn write_bodies(&self, out: &mut String) {
        if self.bodies.is_empty() {
            return;
        }
        out.push_str("<h2>Bodies</h2>\n<div class=\"card\">");
        let headings = [
            "Body",
            "Mass (kg)",
            "Volume (m³)",
            "Submerged, mean (%)",
            "Heave σ (m)",
            "Roll σ (°)",
            "Pitch σ (°)",
            "Speed, mean (m/s)",
        ];
        let plotted = || self.bodies.iter().zip(&self.recording.bodies);
        let density = self.ocean.water().density();
        let rows = plotted().map(|(body, series)| {
            let size = body.settings.solid().volume().cbrt();
            let above_noise =
                |value: f64, noise: f64| rounded(if value < noise { 0.0 } else { value }, 3);
            vec![
                body.settings.name().to_owned(),
                figure(body.settings.mass()),
                figure(body.settings.volume(density)),
                rounded(series.submerged_percent.mean(), 3),
                above_noise(series.height.standard_deviation(), 1e-5 * size),
                above_noise(series.angles[0].standard_deviation(), 1e-3),
                above_noise(series.angles[1].standard_deviation(), 1e-3),
                above_noise(series.speed.mean(), 1e-5 * size),
            ]
        });
        table(out, &headings, rows);
        out.push_str("<p class=\"note\">σ is the standard deviation over the whole run. Tracks, heave and speed are \
                      those of the centre of mass. Force and torque are the water's whole load about it, \
                      thrust included, in world axes.</p>");
        write_omission(
            out,
            self.bodies.len(),
            self.recording.bodies.len(),
            "bodies.csv",
        );
        out.push_str("</div>\n");

        for ((body, series), written) in plotted().zip(&self.scene.bodies) {
            put!(
                out,
                "<div class=\"card\"><h3>{}</h3>",
                Escaped(body.settings.name())
            );
            put!(
                out,
                "<p class=\"note\">{}</p><div class=\"charts\">\n",
                Escaped(&written.shape_summary)
            );
            let size = body.settings.solid().volume().cbrt();
            let least_force = 1e-4 * body.settings.mass() * self.ocean.water().gravity();
            let [roll, pitch, yaw] = &series.angles;
            self.plot(out, "Heave", "z, m", 1e-3 * size, &[("", &series.height)]);
            self.plot(
                out,
                "Roll and pitch",
                "degrees",
                0.1,
                &[("roll", roll), ("pitch", pitch)],
            );
            self.plot(out, "Yaw", "degrees", 0.1, &[("", yaw)]);
            self.plot(
                out,
                "Speed",
                "m/s",
                1e-3 * size,
                &[
                    ("horizontal", &series.speed),
                    ("vertical", &series.vertical_speed),
                ],
            );
            let [fx, fy, fz] = &series.force;
            self.plot(
                out,
                "Force",
                "N",
                least_force,
                &[("x", fx), ("y", fy), ("z − weight", fz)],
            );
            self.plot(
                out,
                "Torque",
                "N·m",
                10.0 * least_force * size,
                &by_axis(&series.torque),
            );
            out.push_str("</div></div>\n");
        }
    }

    fn write_probes(&self, out: &mut String) {
        if self.scene.probes.is_empty() {
            return;
        }
        out.push_str("<h2>Probes</h2>\n");
        if self.world.surface().is_some() {
            self.write_gauges(out);
        }
        for (probe, series) in self.scene.probes.iter().zip(&self.recording.probes) {
            let place = if probe.follows { " from the focus" } else { "" };
            put!(out, "<div class=\"card\"><h3>{}</h3>", Escaped(&probe.name));
            put!(
                out,
                "<p class=\"note\">At ({}) m{place}.",
                triple(probe.at, ", ")
            );
            if self.ocean.sea_state().is_some_and(|sea| !sea.regular) {
                let measured = rounded(4.0 * series.height.standard_deviation(), 3);
                put!(
                    out,
                    " Four standard deviations of the surface there are {measured} m."
                );
            }
            out.push_str("</p><div class=\"charts\">\n");
            // The gauges above already show the surface.
            match self.world.surface().is_some() && !series.depth.points().is_empty() {
                true => self.plot(out, "Depth", "m", 1e-4, &[("", &series.depth)]),
                false => self.plot(out, "Surface", "z, m", 1e-4, &[("", &series.height)]),
            }
            self.plot(
                out,
                "Velocity when under water",
                "m/s",
                1e-4,
                &by_axis(&series.velocity),
            );
            self.plot(out, "Gauge pressure", "Pa", 1.0, &[("", &series.pressure)]);
            out.push_str("</div></div>\n");
        }
        write_omission(
            out,
            self.scene.probes.len(),
            self.recording.probes.len(),
            "probes.csv",
        );
    }

    fn write_cost(&self, out: &mut String) {
        let outcome = self.outcome;
        let rest = (outcome.wall_seconds
            - outcome.setup_seconds
            - outcome.ocean_seconds
            - outcome.surface_seconds)
            .max(0.0);
        let steps = outcome.steps.to_string();
        let components = counted(self.ocean.component_count(), "component", "components");
        let mut parts = vec![
            (
                "ocean, with its loads on bodies",
                "time-accurate",
                steps.clone(),
                components,
                outcome.ocean_seconds,
            ),
            (
                "rigid bodies and output",
                "",
                steps,
                counted(self.bodies.len(), "body", "bodies"),
                rest,
            ),
            (
                "set-up",
                "",
                String::new(),
                String::new(),
                outcome.setup_seconds,
            ),
        ];
        if let Some(surface) = self.world.surface() {
            let (steps, cells) = (
                surface.steps().to_string(),
                counted(surface.size(), "cell", "cells"),
            );
            parts.insert(
                1,
                (
                    "surface",
                    "time-accurate",
                    steps,
                    cells,
                    outcome.surface_seconds,
                ),
            );
            if !surface.has_water_outside() {
                parts.remove(0);
            }
        }
        out.push_str("<h2>Cost by level</h2>\n<div class=\"card\"><div class=\"shares\">");
        let percent = |seconds: f64| 100.0 * seconds / outcome.wall_seconds.max(1e-9);
        for (index, part) in parts.iter().enumerate() {
            put!(
                out,
                "<span class=\"c{index}\" style=\"width:{:.1}%\"></span>",
                percent(part.4)
            );
        }
        out.push_str("</div><div class=\"scroll\"><table><tr><th>Level</th><th>Mode</th><th>Steps</th><th>Size</th><th>Wall time (s)</th><th>Share</th></tr>");
        for (index, (name, mode, steps, size, seconds)) in parts.iter().enumerate() {
            put!(
                out,
                "<tr><td><span class=\"key c{index}\"></span>{name}</td><td>{mode}</td><td>{steps}</td><td>{size}</td>"
            );
            put!(
                out,
                "<td>{seconds:.3}</td><td>{:.0} %</td></tr>",
                percent(*seconds)
            );
        }
        let threads = counted(outcome.threads, "thread", "threads");
        put!(
            out,
            "</table></div><p class=\"note\">On the CPU, with {threads} and {} vector instructions.</p></div>\n",
            halocline::simd_name()
        );
    }
}

fn by_axis([x, y, z]: &[Series; 3]) -> [(&'static str, &Series); 3] {
    [("x", x), ("y", y), ("z", z)]
}

fn sea_rows(sea: &SeaState) -> Vec<(&'static str, String)> {
    let (height, period) = if sea.regular {
        ("Height", "Period")
    } else {
        ("Significant height", "Peak period")
    };
    let mut rows = vec![
        (height, format!("{} m", rounded(sea.significant_height, 3))),
        (period, format!("{} s", rounded(sea.peak_period, 3))),
        ("Wavelength", format!("{} m", rounded(sea.wavelength, 3))),
        (
            "Travelling to, from +x",
            format!(
                "{}°",
                (sea.direction.to_degrees().round() as i32).rem_euclid(360)
            ),
        ),
    ];
    if !sea.regular {
        rows.push(("Spread", format!("{:.0}°", sea.spread.to_degrees())));
    }
    rows
}

fn write_omission(out: &mut String, count: usize, shown: usize, file: &str) {
    if count > shown {
        put!(
            out,
            "<p class=\"note\">These are the first {shown} of {count}. All are in {file}.</p>"
        );
    }
}
