//! A hull's coefficients, tabulated by attitude and draft, and worked out when first needed.
//!
//! The attitudes are the 26 directions from a cube's centre to its faces, edges and corners.
//! Between drafts the table is read by wetted area, not by height or volume: a flat bottom then
//! has its whole added mass as soon as it touches, and only part of it when one edge lifts.

use std::sync::OnceLock;

use glam::DVec3;

use super::drag::Form;
use super::lift::Tails;
use super::potential::{self, Facet, SurfaceFlow, WaterPlane, extents, span};
use super::radiation::{Poles, Response};
use super::spatial::{Dense, Tensor, smoothstep};

/// The drafts, as fractions of the volume under water.
const FRACTIONS: [f64; 13] = [
    0.003, 0.02, 0.06, 0.13, 0.21, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97,
];
/// Then depths of water over the hull, in widths of the hull. At the last, the surface is not felt.
const COVERS: [f64; 4] = [0.1, 0.35, 0.9, 2.0];
const LEVELS: usize = FRACTIONS.len() + COVERS.len() - 1;

/// The coefficients at one attitude and draft, about the centroid of the wetted surface.
struct Station {
    coefficients: Coefficients,
    response: Option<Box<Response>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Coefficients {
    /// At infinite frequency, per unit density.
    pub added_mass: Tensor,
    /// That of the waterplane and of the waves just begun, per unit of ρg.
    pub stiffness: Tensor,
    pub form: Form,
    pub tails: Tails,
}

/// The stations at one attitude.
struct Column {
    up: DVec3,
    /// The water plane's height at each level.
    heights: [f64; LEVELS],
    /// Each level's [`Table::immersion`], and last that of deep water.
    immersions: [f64; LEVELS + 1],
    stations: [OnceLock<Box<Station>>; LEVELS],
}

pub(super) struct Table {
    facets: Vec<Facet>,
    area: f64,
    /// The middle one of the hull's three extents.
    width: f64,
    pub poles: Poles,
    columns: [OnceLock<Box<Column>>; 27],
    deep: OnceLock<Box<Station>>,
}

/// The table, read at one attitude and draft.
pub(super) struct Reading<'a> {
    pub coefficients: Coefficients,
    /// The stations' responses in waves, with their weights.
    pub responses: [Option<(&'a Response, f64)>; 8],
}

impl Table {
    pub fn new(facets: Vec<Facet>) -> Self {
        let size = extents(&facets);
        Self {
            area: facets.iter().map(|facet| facet.area).sum(),
            width: size.element_sum() - size.max_element() - size.min_element(),
            poles: Poles::new(size.max_element()),
            facets,
            columns: Default::default(),
            deep: OnceLock::new(),
        }
    }

    /// Whether this depth of water over the hull hides the surface from it.
    pub fn is_deep(&self, cover: f64) -> bool {
        cover >= COVERS[COVERS.len() - 1] * self.width
    }

    /// Rises from 0 in air to 1 when awash, and on with the depth of water over the hull.
    fn immersion(&self, wetted_area: f64, cover: f64) -> f64 {
        if cover > 0.0 {
            1.0 + cover / self.width
        } else {
            wetted_area / self.area
        }
    }

    pub fn deep(&self) -> &Coefficients {
        &self.deep_station().coefficients
    }

    fn deep_station(&self) -> &Station {
        self.deep
            .get_or_init(|| Box::new(Station::deep(&self.facets)))
    }

    #[inline(always)]
    pub fn read(&self, up: DVec3, wetted_area: f64, cover: f64) -> Reading<'_> {
        let mut reading = Reading {
            coefficients: Coefficients::default(),
            responses: [None; 8],
        };
        if self.is_deep(cover) {
            reading.coefficients = *self.deep();
            return reading;
        }
        let immersion = self.immersion(wetted_area, cover);
        let mut slots = reading.responses.iter_mut();
        for (index, attitude_weight) in attitudes(up) {
            let column = self.columns[index].get_or_init(|| Box::new(self.column(index)));
            for (level, weight, size) in column.levels(immersion) {
                let weight = weight * attitude_weight;
                if weight == 0.0 {
                    continue;
                }
                let station = self.station(column, level);
                reading
                    .coefficients
                    .add(&station.coefficients, weight, size);
                if let (Some(response), Some(slot)) = (&station.response, slots.next()) {
                    *slot = Some((response, weight * size.powi(3)));
                }
            }
        }
        reading
    }

    fn station<'a>(&'a self, column: &'a Column, level: usize) -> &'a Station {
        let Some(station) = column.stations.get(level) else {
            return self.deep_station();
        };
        let plane = WaterPlane {
            up: column.up,
            height: column.heights[level],
        };
        station
            .get_or_init(|| Box::new(Station::at_surface(&self.wetted(plane), plane, &self.poles)))
    }

    /// Works out every station now, on all threads, so that no later step has to.
    pub fn fill(&self) {
        use rayon::prelude::*;
        (0..27)
            .into_par_iter()
            .filter(|&index| index != 13)
            .for_each(|index| {
                let column = self.columns[index].get_or_init(|| Box::new(self.column(index)));
                for level in 0..=LEVELS {
                    self.station(column, level);
                }
            });
    }

    fn wetted(&self, plane: WaterPlane) -> Vec<Facet> {
        self.facets
            .iter()
            .filter_map(|facet| facet.below(plane.up, plane.height))
            .collect()
    }

    fn column(&self, index: usize) -> Column {
        let up = DVec3::from([index % 3, index / 3 % 3, index / 9].map(|digit| digit as f64 - 1.0))
            .normalize();
        let [keel, top] = span(&self.facets, up);
        let volume_below = |height: f64| -> f64 {
            let plane = WaterPlane { up, height };
            let prism = |facet: &Facet| {
                let (area, centroid) = facet.polygon.below(up, height)?.area_and_centroid();
                Some(-area * facet.normal.dot(up) * plane.depth(centroid))
            };
            self.facets.iter().filter_map(prism).sum()
        };
        let volume = volume_below(top);
        let heights: [f64; LEVELS] = std::array::from_fn(|level| match FRACTIONS.get(level) {
            Some(fraction) => bisect(keel, top, |height| volume_below(height) < fraction * volume),
            None => top + COVERS[level - FRACTIONS.len()] * self.width,
        });
        let immersions = std::array::from_fn(|level| match heights.get(level) {
            Some(&height) => {
                let wetted_area = self
                    .wetted(WaterPlane { up, height })
                    .iter()
                    .map(|facet| facet.area)
                    .sum();
                self.immersion(wetted_area, height - top)
            }
            None => 1.0 + COVERS[COVERS.len() - 1],
        });
        Column {
            up,
            heights,
            immersions,
            stations: Default::default(),
        }
    }
}

/// Where `is_below` stops being true. It returns the upper end, so never `low` itself.
fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..14 {
        let middle = 0.5 * (low + high);
        *(if is_below(middle) {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    high
}

/// The columns around `up`, at most four, with weights that sum to one.
///
/// Within about 11° of a column it serves alone, so a ship that rolls gently needs no other.
#[inline(always)]
fn attitudes(up: DVec3) -> impl Iterator<Item = (usize, f64)> {
    let leaning = (up.abs() / up.abs().max_element())
        .to_array()
        .map(|slope| smoothstep(0.2, 0.75, slope));
    (0..8).filter_map(move |corner: usize| {
        let (mut index, mut weight) = (0, 1.0);
        for axis in (0..3).rev() {
            let leans = corner >> axis & 1 == 1;
            weight *= if leans {
                leaning[axis]
            } else {
                1.0 - leaning[axis]
            };
            index = 3 * index
                + if leans {
                    2 * usize::from(up[axis] > 0.0)
                } else {
                    1
                };
        }
        (weight > 0.0).then_some((index, weight))
    })
}

impl Column {
    /// The two levels around `immersion`, each with its weight and a scale for its lengths.
    #[inline(always)]
    fn levels(&self, immersion: f64) -> [(usize, f64, f64); 2] {
        let above = self
            .immersions
            .partition_point(|&level| level <= immersion)
            .min(LEVELS);
        if above == 0 {
            // Short of the first draft, the wetted patch is taken as a smaller copy of that one.
            return [
                (0, 1.0, (immersion / self.immersions[0]).sqrt()),
                (0, 0.0, 1.0),
            ];
        }
        let (from, to) = (self.immersions[above - 1], self.immersions[above]);
        let weight = ((immersion - from) / (to - from)).min(1.0);
        [(above - 1, 1.0 - weight, 1.0), (above, weight, 1.0)]
    }
}

impl Coefficients {
    /// Adds a share of those of a hull `size` times as long as `other`'s.
    #[inline(always)]
    fn add(&mut self, other: &Self, weight: f64, size: f64) {
        self.added_mass += other.added_mass.with_arms_scaled(size) * (weight * size.powi(3));
        self.stiffness += other.stiffness.with_arms_scaled(size) * (weight * size.powi(2));
        self.form.add(&other.form, weight, size);
        self.tails.add(&other.tails, weight, size);
    }
}

fn centroid(facets: &[Facet]) -> DVec3 {
    let area: f64 = facets.iter().map(|facet| facet.area).sum();
    facets
        .iter()
        .map(|facet| facet.centroid * facet.area)
        .sum::<DVec3>()
        / area
}

impl Station {
    fn deep(facets: &[Facet]) -> Self {
        let pivot = centroid(facets);
        let added_mass = Tensor::nearest_resisting(
            potential::deep_added_mass(facets, pivot),
            extents(facets).length(),
        );
        let coefficients = Coefficients {
            added_mass,
            stiffness: Tensor::ZERO,
            form: Form::new(facets),
            tails: Tails::new(facets, pivot, added_mass.linear.diagonal(), DVec3::ZERO),
        };
        Self {
            coefficients,
            response: None,
        }
    }

    fn at_surface(facets: &[Facet], plane: WaterPlane, poles: &Poles) -> Self {
        let (pivot, size) = (centroid(facets), extents(facets).length());
        let flow = SurfaceFlow::new(facets, pivot, plane);
        let (slow, quick) = (flow.slow_added_mass(), flow.quick_added_mass());
        let mask = mirror_mask(&[slow, quick], plane.up, size);
        let (slow, quick) = (slow.component_mul(&mask), quick.component_mul(&mask));
        let response = Response::fit(&flow, [&slow, &quick, &mask], poles, size);
        let added_mass = Tensor::nearest_resisting(quick, size);

        // In steady motion the surface is a lid to flow along it, and gives way to flow through it.
        let level = DVec3::ONE - plane.up * plane.up;
        let lidded = DVec3::new(slow[(0, 0)], slow[(1, 1)], slow[(2, 2)]).max(DVec3::ZERO);
        let steady = lidded * level + added_mass.linear.diagonal() * (1.0 - level);
        let afloat = plane.height < span(facets, plane.up)[1] + 1e-6 * size;
        let coefficients = Coefficients {
            added_mass,
            stiffness: waterplane(facets, plane.up, pivot) + response.stiffness(poles),
            form: Form::new(facets),
            tails: Tails::new(
                facets,
                pivot,
                steady,
                if afloat { level } else { DVec3::ZERO },
            ),
        };
        Self {
            coefficients,
            response: Some(Box::new(response)),
        }
    }
}

/// Zero for the couplings that an upright mirror plane forbids, where those that were found are
/// within the panel method's own error; otherwise one.
///
/// Left in, they turn a little of each bob into a yaw that almost nothing damps.
fn mirror_mask(added_masses: &[Dense], up: DVec3, size: f64) -> Dense {
    const ERROR: f64 = 0.02;
    let is_slight = |matrix: &Dense, i: usize, j: usize| {
        // A mode that moves next to no water is judged against the others.
        let floor = 1e-3 * matrix.diagonal().fixed_rows::<3>(0).max();
        let own = |mode: usize| {
            matrix[(mode, mode)].max(floor * if mode < 3 { 1.0 } else { 0.1 * size * size })
        };
        matrix[(i, j)].abs() < ERROR * (own(i) * own(j)).sqrt()
    };
    let mut mask = Dense::repeat(1.0);
    for axis in (0..3).filter(|&axis| up[axis] == 0.0) {
        // A mirror reverses motion along its normal, and rotation about the other two axes.
        let is_reversed = |mode: usize| (mode % 3 == axis) == (mode < 3);
        let pairs = (0..36).map(|index| (index / 6, index % 6));
        let forbidden = pairs.filter(|&(i, j)| is_reversed(i) != is_reversed(j));
        if forbidden
            .clone()
            .all(|(i, j)| added_masses.iter().all(|matrix| is_slight(matrix, i, j)))
        {
            forbidden.for_each(|pair| mask[pair] = 0.0);
        }
    }
    mask
}

/// The stiffness of the waterplane that closes `facets`, per unit of ρg.
fn waterplane(facets: &[Facet], up: DVec3, pivot: DVec3) -> Tensor {
    let mut sum = Tensor::ZERO;
    for facet in facets {
        for [a, b, c] in facet.polygon.fan() {
            // The edges' midpoints integrate a quadratic exactly.
            let share = -(b - a).cross(c - a).dot(up) / 6.0;
            for midpoint in [a + b, b + c, c + a] {
                sum += Tensor::along(up, 0.5 * midpoint - pivot) * share;
            }
        }
    }
    sum
}
