//! The water planes on which panels are compared with the solid that they stand for.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use crate::geometry::{
    clip::{Tip, mostly_below},
    surface::{Surface, vector_area},
};

/// The error allowed in the displaced volume at submerged fraction f is this times f^0.4, as a
/// share of the whole: 0.5 % of what is displaced at f = 0.01, and 0.05 % at f = 0.5.
const TOLERANCE: f64 = 3.2e-4;
const SHALLOWEST: f64 = 0.005;
const LEVELS: usize = 10;

/// The integrals of the part of a closed surface below a plane.
#[derive(Clone, Copy, Default)]
pub(super) struct Slice {
    pub volume: f64,
    /// ∫ x dV.
    pub moment: DVec3,
    pub area: f64,
}

/// A triangle's integrals, from which those of the tetrahedron to any apex follow.
#[derive(Clone, Copy, Default)]
struct Cone {
    /// Of the tetrahedron to the origin.
    volume: f64,
    moment: DVec3,
    vector_area: DVec3,
    /// The sum of the corners, times the vector area.
    leverage: [DVec3; 3],
    area: f64,
}

impl Cone {
    fn of(face: [DVec3; 3]) -> Self {
        let (area, sum) = (vector_area(face), face[0] + face[1] + face[2]);
        let volume = area.dot(face[0]) / 3.0;
        Self {
            volume,
            moment: sum * volume,
            vector_area: area,
            leverage: area.to_array().map(|component| sum * component),
            area: area.length(),
        }
    }

    fn add(&mut self, other: &Self, sign: f64) {
        self.volume += sign * other.volume;
        self.moment += sign * other.moment;
        self.vector_area += sign * other.vector_area;
        for (own, other) in self.leverage.iter_mut().zip(other.leverage) {
            *own += sign * other;
        }
        self.area += sign * other.area;
    }

    fn to_apex(self, apex: DVec3) -> Slice {
        let volume = self.volume - self.vector_area.dot(apex) / 3.0;
        let lost: DVec3 = (0..3).map(|axis| self.leverage[axis] * apex[axis]).sum();
        Slice {
            volume,
            moment: (self.moment - lost / 3.0 + apex * volume) / 4.0,
            area: self.area,
        }
    }
}

/// Cuts one surface by many planes.
pub(super) struct Slicer<'a> {
    surface: &'a Surface,
    cones: Vec<Cone>,
}

impl<'a> Slicer<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        Self {
            surface,
            cones: surface.faces().map(Cone::of).collect(),
        }
    }

    /// What lies below each of the rising `levels` along a unit normal.
    pub fn below(&self, normal: DVec3, levels: &[f64]) -> Vec<Slice> {
        let along: Vec<f64> = self
            .surface
            .vertices
            .iter()
            .map(|v| v.dot(normal))
            .collect();
        let first_wet: Vec<usize> = along
            .iter()
            .map(|&h| levels.partition_point(|&l| l <= h))
            .collect();
        // A triangle counts whole from the level that wets two corners, and its tip corrects that.
        let mut steps = vec![Cone::default(); levels.len()];
        let mut tips = steps.clone();
        for (&triangle, cone) in self.surface.triangles.iter().zip(&self.cones) {
            let [a, b, c] = triangle.map(|index| first_wet[index as usize]);
            let (first, last) = (a.min(b).min(c), a.max(b).max(c));
            if let Some(step) = steps.get_mut(a + b + c - first - last) {
                step.add(cone, 1.0);
            }
            for level in first..last {
                if let Some(tip) = Tip::of(triangle.map(|i| along[i as usize] - levels[level])) {
                    tips[level].add(
                        &Cone::of(tip.corners(self.surface.corners(triangle))),
                        tip.sign,
                    );
                }
            }
        }
        let mut whole = Cone::default();
        (steps.iter().zip(tips).zip(levels))
            .map(|((step, mut wet), &level)| {
                whole.add(step, 1.0);
                wet.add(&whole, 1.0);
                wet.to_apex(normal * level)
            })
            .collect()
    }
}

/// Unit vectors spread evenly over the sphere, on a Fibonacci spiral.
pub(super) fn directions(count: usize) -> impl Iterator<Item = DVec3> {
    (0..count).map(move |index| {
        let x = 1.0 - (2 * index + 1) as f64 / count as f64;
        let (sin, cos) = (0.5 + index as f64 * PI * (3.0 - 5f64.sqrt())).sin_cos();
        DVec3::new(0.0, cos, sin) * (1.0 - x * x).sqrt() + x * DVec3::X
    })
}

/// Parallel planes, and what the full solid holds below each.
pub(super) struct Stack {
    pub normal: DVec3,
    pub levels: Vec<f64>,
    pub targets: Vec<Slice>,
    /// How much it counts in a fit.
    pub weight: f64,
}

/// The full solid's hydrostatics in many attitudes. Planes above the centroid are left out, since
/// they are the complements of planes below it.
pub(super) struct Probes {
    pub stacks: Vec<Stack>,
    pub volume: f64,
    pub area: f64,
    /// Of gyration along each axis. Dividing by them makes a slender solid round.
    pub radii: DVec3,
}

impl Probes {
    pub fn new(full: &Surface, radii: DVec3, mirrors: [bool; 3]) -> Self {
        let images = (0..8u8)
            .map(|bits| [0, 1, 2].map(|axis| bits >> axis & 1 == 1))
            .filter(|flips| (0..3).all(|axis| mirrors[axis] || !flips[axis]))
            .map(|flips| DVec3::from(flips.map(|flip| if flip { -1.0 } else { 1.0 })));
        let images: Vec<DVec3> = images.collect();
        // Bodies mostly float with their longest axis level, so those attitudes get extra planes.
        let level_ring = (0..48).map(|step| {
            let (sin, cos) = (TAU * f64::from(step) / 48.0).sin_cos();
            (
                DVec3::new(0.12 * f64::from(step % 3 - 1), sin, cos).normalize(),
                2.0,
            )
        });
        let ends = [DVec3::X, DVec3::NEG_X].map(|direction| (direction, 2.0));
        let spread = directions(120 + 20 * images.len()).map(|direction| (direction, 1.0));
        let slicer = Slicer::new(full);
        let whole = full.moments();
        let stacks = (level_ring.chain(ends).chain(spread))
            .filter(|(direction, _)| (0..3).all(|axis| !mirrors[axis] || direction[axis] > -1e-9))
            .enumerate()
            .map(|(index, (direction, weight))| {
                let normal = (direction / radii).normalize();
                let lowest = full
                    .vertices
                    .iter()
                    .map(|v| v.dot(normal))
                    .fold(0.0, f64::min);
                let stagger = (0.5 + index as f64 * 0.618_034).fract();
                let share = |step: usize| ((step as f64 + stagger) / LEVELS as f64).powf(1.3);
                let levels: Vec<f64> = (0..LEVELS)
                    .map(|step| lowest * (1.0 - share(step)))
                    .collect();
                // Averaged over the mirror images, which the panels cannot tell apart.
                let mut targets = vec![Slice::default(); LEVELS];
                for &image in &images {
                    for (target, slice) in targets
                        .iter_mut()
                        .zip(slicer.below(normal * image, &levels))
                    {
                        target.volume += slice.volume / images.len() as f64;
                        target.moment += slice.moment * image / images.len() as f64;
                    }
                }
                let dry =
                    targets.partition_point(|target| target.volume < SHALLOWEST * whole.volume);
                Stack {
                    normal,
                    levels: levels[dry..].into(),
                    targets: targets[dry..].into(),
                    weight,
                }
            })
            .collect();
        Self {
            stacks,
            volume: whole.volume,
            area: whole.area,
            radii,
        }
    }

    /// Turns a change in a slice's volume and moment into multiples of what is allowed.
    pub fn scale(&self, target: &Slice) -> impl Fn(f64, DVec3) -> [f64; 4] {
        let allowed = TOLERANCE * self.volume * (target.volume / self.volume).powf(0.4);
        let (center, unit) = (
            target.moment / target.volume,
            (self.radii * allowed).recip(),
        );
        move |volume, moment| {
            ((moment - center * volume) * unit)
                .extend(volume / allowed)
                .into()
        }
    }

    /// For each plane in turn, the errors of a closed surface.
    pub fn errors(&self, surface: &Surface) -> Vec<[f64; 4]> {
        let slicer = Slicer::new(surface);
        let mut errors = Vec::new();
        for stack in &self.stacks {
            for (slice, target) in slicer
                .below(stack.normal, &stack.levels)
                .iter()
                .zip(&stack.targets)
            {
                errors.push(self.scale(target)(
                    slice.volume - target.volume,
                    slice.moment - target.moment,
                ));
            }
        }
        errors
    }

    /// One figure for how far a closed surface is from the solid: about 1 where its worst planes
    /// reach the tolerance, or where it has lost 3 % of the area.
    pub fn misfit(&self, surface: &Surface) -> f64 {
        let errors = self.errors(surface);
        let squares: f64 = errors.iter().flatten().map(|error| error * error).sum();
        let typical = (squares / errors.len() as f64).sqrt();
        (3.0 * typical).max((surface.area() / self.area - 1.0).abs() / 0.03)
    }
}

/// ∫ φ dA and ∫ φ x dA over the part of a triangle below a plane, for each corner's linear hat
/// function φ, as shares of the whole triangle's area.
pub(super) fn wet_hats(face: [DVec3; 3], heights: [f64; 3]) -> [(f64, DVec3); 3] {
    let mut hats = [(0.0, DVec3::ZERO); 3];
    if mostly_below(heights) {
        let sum = face[0] + face[1] + face[2];
        hats = face.map(|corner| (1.0 / 3.0, (sum + corner) / 12.0));
    }
    if let Some(tip) = Tip::of(heights) {
        let ([s, t], corners) = (tip.fractions, tip.corners(face));
        let (share, sum) = (tip.sign * s * t, corners[0] + corners[1] + corners[2]);
        let values = [[1.0, 1.0 - s, 1.0 - t], [0.0, s, 0.0], [0.0, 0.0, t]];
        for (corner, [a, b, c]) in tip.order.into_iter().zip(values) {
            let weighted = corners[0] * a + corners[1] * b + corners[2] * c;
            hats[corner].0 += share * (a + b + c) / 3.0;
            hats[corner].1 += share * (weighted + sum * (a + b + c)) / 12.0;
        }
    }
    hats
}
