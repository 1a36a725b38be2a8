//! The film on the page. It needs no script: a style variable says which frame shows, an animation
//! runs through them, and the scrubber is a row of radio buttons.

use halocline::SurfaceGrid;

use super::pictures::{Floor, Key, ground_picture};
use super::{Film, Frame};
use crate::figures::figure;
use crate::report::Report;
use crate::report::chart::{Axis, path_through};
use crate::report::html::put;
use crate::report::map::{
    MOST_LABELS, TRACK_COLOURS, extreme_points, outline, write_axes, write_colour_bar, write_labels,
};

const WIDTH: f64 = 1120.0;
/// The most room for the picture, and the least that either of its sides is stretched to.
const ROOM: [f64; 2] = [940.0, 580.0];
const LEAST_SIDE: f64 = 110.0;
const SECONDS_A_FRAME: f64 = 0.16;

impl Report<'_> {
    pub(in crate::report) fn write_film(&self, out: &mut String, Film { frames, .. }: &Film) {
        let (Some(first), Some(last), Some(surface)) =
            (frames.first(), frames.last(), &self.scene.surface)
        else {
            return;
        };
        let (bed, water) = (surface.settings.bed(), self.ocean.water());
        let mut floor = Floor::new(bed, water);
        let key = Key::fit(frames, &mut floor);
        let (size, is_stretched) = picture_room(&first.grid);
        let left = (0.5 * (WIDTH - size[0]) - 10.0).round();
        let room = [[left, left + size[0]], [size[1] + 8.0, 8.0]];
        let quantity = if key.is_depth { "depth" } else { "elevation" };

        write_style(out, frames.len());
        put!(
            out,
            "<div class=\"film\"><svg viewBox=\"0 0 {WIDTH} {}\" role=\"img\" aria-label=\"The water's {quantity} over time\">",
            size[1] + 48.0
        );
        let covered =
            frames
                .iter()
                .fold([first.grid.min(), first.grid.max()], |[min, max], frame| {
                    let (low, high) = (frame.grid.min(), frame.grid.max());
                    [
                        [0, 1].map(|axis| min[axis].min(low[axis])),
                        [0, 1].map(|axis| max[axis].max(high[axis])),
                    ]
                });
        let ground = ground_picture(bed, water, covered, first.grid.cell());
        put!(
            out,
            "<defs><image id=\"ground\" width=\"1\" height=\"1\" preserveAspectRatio=\"none\" href=\"{ground}\"/></defs>"
        );
        write_colour_bar(out, room, key.range, quantity, |share| key.shade(share));

        let hulls: Vec<_> = (self.bodies.iter().take(first.poses.len()))
            .map(|body| extreme_points(body.settings.solid()))
            .collect();
        let is_still = covered == [first.grid.min(), first.grid.max()];
        let window = format!(
            "x=\"{left}\" y=\"8\" width=\"{}\" height=\"{}\"",
            size[0], size[1]
        );
        for (index, frame) in frames.iter().enumerate() {
            let axes = [0, 1].map(|axis| Axis {
                range: [frame.grid.min()[axis], frame.grid.max()[axis]],
                pixels: room[axis],
            });
            if is_still && index == 0 {
                write_axes(out, axes);
            }
            put!(out, "<g class=\"frame\" style=\"--index:{index}\">");
            if !is_still {
                write_axes(out, axes);
            }
            // An inner picture clips what strays outside the window.
            put!(
                out,
                "<svg {window} viewBox=\"{left} 8 {} {}\">",
                size[0],
                size[1]
            );
            let [[west, east], [south, north]] =
                [0, 1].map(|axis| covered.map(|corner| axes[axis].pixel(corner[axis])));
            put!(
                out,
                "<use href=\"#ground\" transform=\"translate({west:.1} {north:.1}) scale({:.1} {:.1})\"/>",
                east - west,
                south - north
            );
            let picture = key.water_picture(frame, &mut floor);
            put!(
                out,
                "<image {window} preserveAspectRatio=\"none\" href=\"{picture}\"/>"
            );
            self.write_figures(out, frame, axes, &hulls);
            put!(
                out,
                "</svg><text class=\"clock start\" x=\"{left}\" y=\"{}\">{} s</text></g>\n",
                size[1] + 43.0,
                figure(frame.time)
            );
        }
        out.push_str("</svg>\n<div class=\"controls\"><label><input type=\"radio\" name=\"frame\" checked> Play</label><span class=\"note\">0 s</span><div class=\"scrubber\">");
        for (index, frame) in frames.iter().enumerate() {
            put!(
                out,
                "<input type=\"radio\" name=\"frame\" id=\"f{index}\" style=\"--index:{index}\" aria-label=\"{} s\">",
                figure(frame.time)
            );
        }
        put!(
            out,
            "</div><span class=\"note\">{} s</span></div></div>\n",
            figure(last.time)
        );
        put!(
            out,
            "<p class=\"note\">Point along the bar to scrub, click to hold a frame, and step with the arrow keys. {}{}</p>",
            match key.is_depth {
                true => "Colours give the water's depth, and any foam is white.",
                false =>
                    "Colours give the surface's height above the still level, and any foam is white.",
            },
            if is_stretched {
                " The short side is stretched."
            } else {
                ""
            }
        );
    }

    /// The bodies and the fixed probes, with their names.
    fn write_figures(
        &self,
        out: &mut String,
        frame: &Frame,
        [x, y]: [Axis; 2],
        hulls: &[Vec<[f64; 3]>],
    ) {
        let pixel = |point: [f64; 2]| [x.pixel(point[0]), y.pixel(point[1])];
        let mut labels = Vec::new();
        let bodies = self.bodies.iter().zip(hulls).zip(&frame.poses);
        for (((body, hull), pose), colour) in bodies.zip(TRACK_COLOURS.iter().cycle()) {
            let mut ring: Vec<_> = outline(hull, pose).into_iter().map(pixel).collect();
            let top = ring.iter().fold(f64::INFINITY, |top, at| top.min(at[1]));
            ring.dedup_by(|next, kept| (next[0] - kept[0]).hypot(next[1] - kept[1]) < 2.0);
            let [across, down] = pixel([pose.position[0], pose.position[1]]);
            if ring.len() < 4 {
                put!(
                    out,
                    "<circle class=\"hull\" fill=\"{colour}\" cx=\"{across:.1}\" cy=\"{down:.1}\" r=\"3\"/>"
                );
            } else {
                put!(
                    out,
                    "<path class=\"hull\" fill=\"{colour}\" d=\"{}Z\"/>",
                    path_through(ring.into_iter())
                );
            }
            labels.push((body.settings.name(), [across, top - 7.0]));
        }
        labels.truncate(MOST_LABELS);
        for (name, at) in self.fixed_probes() {
            let [across, down] = pixel(at);
            put!(
                out,
                "<path class=\"hull\" fill=\"#fff\" d=\"M{across:.1} {:.1}l5 5-5 5-5-5Z\"/>",
                down - 5.0
            );
            labels.push((name, [across, down - 10.0]));
        }
        write_labels(out, &labels);
    }
}

/// The picture's width and height on the page, and whether its short side had to be stretched.
fn picture_room(grid: &SurfaceGrid) -> ([f64; 2], bool) {
    let lengths = [0, 1].map(|axis| grid.max()[axis] - grid.min()[axis]);
    let scale = (ROOM[0] / lengths[0]).min(ROOM[1] / lengths[1]);
    let size = lengths.map(|length| (length * scale).round());
    (
        size.map(|side| side.max(LEAST_SIDE)),
        size[0].min(size[1]) < LEAST_SIDE,
    )
}

fn write_style(out: &mut String, count: usize) {
    put!(
        out,
        "<style>{}@keyframes film{{",
        include_str!("player.css")
    );
    for index in 0..count {
        put!(
            out,
            "{:.2}%{{--playing:{index}}}",
            100.0 * index as f64 / count as f64
        );
    }
    let (last, seconds) = (count - 1, (SECONDS_A_FRAME * count as f64).max(2.0));
    put!(
        out,
        "to{{--playing:{last}}}}}\n.film{{--playing:{last};--length:{seconds:.2}s}}\n"
    );
    for index in 0..count {
        put!(
            out,
            ".film:has(#f{index}:checked){{--held:{index}}}.film:has(#f{index}:hover){{--pointed:{index}}}\n"
        );
    }
    out.push_str("</style>\n");
}
