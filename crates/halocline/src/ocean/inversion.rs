//! Finds the water particle that is at a given place, by Newton's method on the Gerstner map.
//!
//! The unknown is the shift from the place to the particle's label, which stays small wherever the
//! place is. The map has a kink at the surface and another at the bed; the linear model keeps both,
//! so a step across the waterline is as good as any other.

use fearless_simd::prelude::*;

use super::field::{
    BED_HEAD, Field, LIFT, Phases, RISE, SLOPE, STRAIN, SURFACE, SWAY, VOLUME, Vector,
};

/// Only a point where the map is folded needs more than about six passes.
const MOST_PASSES: usize = 40;
/// The least stretch that the linear model is allowed, so that it can be inverted on a fold.
const LEAST_STRETCH: f32 = 0.04;

/// The map near one label, with the horizontal unknowns eliminated.
#[derive(Clone, Copy)]
pub(super) struct Tangent<V> {
    /// The inverse of ∂(x, y) / ∂(a, b): xx, xy and yy.
    pub inverse: [V; 3],
    /// ∂z / ∂(x, y) at constant c.
    pub gradient: [V; 2],
    /// ∂z / ∂c at constant x and y, under water.
    pub stretch: V,
}

/// A change of label.
pub(super) struct Step<V> {
    pub label: [V; 3],
    /// The part of the change in c that lies between the bed and the surface.
    pub wet: V,
}

/// The particles at a vector of places.
pub(super) struct Particles<V, const N: usize> {
    /// From each place to its particle's label.
    pub shift: [V; 3],
    /// The sums at the label before the last step, which was within the tolerance.
    pub sums: [V; N],
    pub tangent: Tangent<V>,
    /// On the surface, its elevation. Elsewhere, what the waves add to the pressure head.
    pub head: V,
}

impl Field {
    /// The c at which the sums are taken. A NaN becomes a depth, so that it spoils only its own lane.
    #[inline(always)]
    fn wet<S: Simd>(&self, c: Vector<S>) -> Vector<S> {
        c.min_precise(0.0).max(-self.depth)
    }

    #[inline(always)]
    fn tangent<S: Simd, const N: usize>(&self, sums: &[Vector<S>; N]) -> Tangent<Vector<S>> {
        let chop = self.choppiness;
        let (xx, xy, yy) = (
            sums[STRAIN].mul_add(chop, 1.0),
            sums[STRAIN + 1] * chop,
            sums[STRAIN + 2].mul_add(chop, 1.0),
        );
        let half_difference = (xx - yy) * 0.5;
        let least = (xx + yy) * 0.5 - half_difference.mul_add(half_difference, xy * xy).sqrt();
        let stiffening = (-least + LEAST_STRETCH).max(0.0);
        let (xx, yy) = (xx + stiffening, yy + stiffening);
        let scale = xx.mul_sub(yy, xy * xy).recip();
        let inverse = [yy * scale, -xy * scale, xx * scale];
        let gradient = times::<S>(inverse, sums[SLOPE], sums[SLOPE + 1]);
        let mut stretch = -(sums[STRAIN] + sums[STRAIN + 2]) + 1.0;
        if N == VOLUME {
            stretch += sums[RISE + 1]
                - sums[SLOPE].mul_add(gradient[0], sums[SLOPE + 1] * gradient[1]) * chop;
        }
        Tangent {
            inverse,
            gradient,
            stretch: stretch.max(LEAST_STRETCH),
        }
    }

    /// The change of label that undoes `miss`, the particle's position less the place, when the
    /// label is at height `c`.
    #[inline(always)]
    pub fn step<S: Simd>(
        &self,
        tangent: &Tangent<Vector<S>>,
        c: Vector<S>,
        miss: [Vector<S>; 3],
    ) -> Step<Vector<S>> {
        let Tangent {
            inverse,
            gradient,
            stretch,
        } = *tangent;
        let rise = gradient[0].mul_add(miss[0], gradient[1].mul_sub(miss[1], miss[2]));
        let from = self.wet::<S>(c);
        let wet = ((c - from + rise) / stretch)
            .min(-from)
            .max(-from - self.depth);
        let [a, b] = times::<S>(inverse, miss[0], miss[1]);
        let lean = wet * -self.choppiness;
        let label = [
            gradient[0].mul_sub(lean, a),
            gradient[1].mul_sub(lean, b),
            rise - (stretch - 1.0) * wet,
        ];
        Step { label, wet }
    }

    /// Finds the particles at `place`, in the lanes set in `wanted`, starting from `shift`. With
    /// `N` = `SURFACE` they are the surface's particles above or below it. The search ends with a
    /// step shorter than `tolerance` times the field's scale: the relative error of the sums is
    /// about that, and the error of the head about its square.
    // Compiled once for all its callers, which keeps builds quick.
    #[inline(never)]
    pub fn locate<S: Simd, const N: usize>(
        &self,
        simd: S,
        phases: &[Phases],
        place: [Vector<S>; 3],
        shift: [Vector<S>; 3],
        wanted: u64,
        tolerance: f32,
    ) -> Particles<Vector<S>, N> {
        simd.vectorize(
            #[inline(always)]
            || self.search(simd, phases, place, shift, wanted, tolerance),
        )
    }

    #[inline(always)]
    fn search<S: Simd, const N: usize>(
        &self,
        simd: S,
        phases: &[Phases],
        place: [Vector<S>; 3],
        mut shift: [Vector<S>; 3],
        mut wanted: u64,
        tolerance: f32,
    ) -> Particles<Vector<S>, N> {
        let zero = Vector::<S>::splat(simd, 0.0);
        let mut sums = [zero; N];
        let mut trusted = zero + 2.0 * self.scale;
        let mut last = [zero; 3];
        let mut passes = 0;
        loop {
            let c = if N == SURFACE {
                zero
            } else {
                place[2] + shift[2]
            };
            let label = [place[0] + shift[0], place[1] + shift[1], self.wet::<S>(c)];
            self.evaluate(simd, phases, label, wanted, &mut sums);
            let tangent = self.tangent::<S, N>(&sums);
            let miss = [
                sums[SWAY].mul_add(self.choppiness, shift[0]),
                sums[SWAY + 1].mul_add(self.choppiness, shift[1]),
            ];
            let step = if N == SURFACE {
                let [a, b] = times::<S>(tangent.inverse, miss[0], miss[1]);
                Step {
                    label: [-a, -b, zero],
                    wet: zero,
                }
            } else {
                self.step::<S>(
                    &tangent,
                    c,
                    [miss[0], miss[1], shift[2] + sums[LIFT] + sums[RISE]],
                )
            };
            let moved = [step.label[0], step.label[1], step.wet];
            let length = dot::<S>(moved, moved).sqrt();
            wanted &= length.simd_gt(tolerance * self.scale).to_bitmask();
            passes += 1;

            // A step that turns back is held to half of the one before, as in bisection.
            let turned = dot::<S>(moved, last).simd_lt(0.0);
            trusted = turned.select(dot::<S>(last, last).sqrt() * 0.5, trusted * 1.25);
            let mut fraction = (trusted / length).min_precise(1.0);
            let finished = wanted == 0 || passes == MOST_PASSES;
            let searching = S::mask32s::from_bitmask(simd, wanted);
            // Lanes that are done wait for the rest, so that their sums stay those of their labels.
            fraction = if finished {
                searching.select(zero, zero + 1.0)
            } else {
                searching.select(fraction, zero)
            };
            for axis in 0..3 {
                shift[axis] = step.label[axis].mul_add(fraction, shift[axis]);
                last[axis] = moved[axis] * fraction;
            }
            if finished {
                let head = if N == SURFACE {
                    sums[SLOPE].mul_add(
                        last[0],
                        sums[SLOPE + 1].mul_add(last[1], sums[LIFT] + self.rise),
                    )
                } else {
                    let gradient = [sums[BED_HEAD + 1], sums[BED_HEAD + 2], sums[BED_HEAD + 3]];
                    sums[BED_HEAD] + dot::<S>(gradient, last) - shift[2]
                };
                return Particles {
                    shift,
                    sums,
                    tangent,
                    head,
                };
            }
        }
    }
}

/// A symmetric matrix (xx, xy, yy) times a vector.
#[inline(always)]
fn times<S: Simd>(matrix: [Vector<S>; 3], x: Vector<S>, y: Vector<S>) -> [Vector<S>; 2] {
    [
        matrix[0].mul_add(x, matrix[1] * y),
        matrix[1].mul_add(x, matrix[2] * y),
    ]
}

#[inline(always)]
pub(super) fn dot<S: Simd>(a: [Vector<S>; 3], b: [Vector<S>; 3]) -> Vector<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}
