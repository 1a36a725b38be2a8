//! The arithmetic of one step, for a vector of cells or faces. It has no branches that depend on
//! the water.
//!
//! Heights enter only as differences between neighbours, so a film on a mountain is resolved as
//! well as one at sea level, and the terms that balance in still water cancel exactly.

use fearless_simd::prelude::*;

use super::state::DRY;

pub(super) type Lanes<S> = <S as Simd>::f32s;

/// Slower water is stopped, before its velocity decays into the subnormal numbers, which are slow.
const STILL: f32 = 1e-12;

/// Water is taken to be trapped in a cell whose discharge is this many times that of its faces.
const TRAPPED: f32 = 4.0;

/// The constants of one step.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub gravity: f32,
    /// The step over a cell's size, along x and y.
    pub ratio: [f32; 2],
    pub inverse_cell: [f32; 2],
    /// The step times g·n².
    pub friction: f32,
    /// The velocity that the force behind the mean current adds in a step.
    pub drive: [f32; 2],
}

/// A cell and its two neighbours along one axis.
#[derive(Clone, Copy)]
pub(super) struct Stencil<S: Simd> {
    pub depth: [Lanes<S>; 3],
    pub bed: [Lanes<S>; 3],
    pub along: [Lanes<S>; 3],
    pub across: [Lanes<S>; 3],
}

/// The water at one point of a cell, or its change from the centre to a face.
#[derive(Clone, Copy)]
pub(super) struct Side<S: Simd> {
    pub depth: Lanes<S>,
    /// The surface's height over the bed at the cell's centre.
    pub surface: Lanes<S>,
    pub along: Lanes<S>,
    pub across: Lanes<S>,
}

/// A cell half a step on.
pub(super) struct Prediction<S: Simd> {
    /// Its lower and upper faces, along x and along y.
    pub sides: [[Side<S>; 2]; 2],
    /// The discharge that the slope of its surface adds in the step.
    pub impulse: [Lanes<S>; 2],
    /// A bound on the speed that its water can reach.
    pub reach: Lanes<S>,
}

/// What crosses a face in a step, as changes of depth and discharge.
#[derive(Clone, Copy)]
pub(super) struct Flux<S: Simd> {
    pub mass: Lanes<S>,
    /// Momentum along the axis, less the still-water thrust, for the cell below and the one above.
    pub along: [Lanes<S>; 2],
    pub across: Lanes<S>,
}

/// Half the limited slope: the mean of two differences, but within `bound` times the smaller.
#[inline(always)]
fn half_slope<S: Simd>(lower: Lanes<S>, upper: Lanes<S>, bound: Lanes<S>) -> Lanes<S> {
    let least = lower.max(upper).min(0.0) * bound;
    let most = lower.min(upper).max(0.0) * bound;
    ((lower + upper) * 0.25).max(least).min(most)
}

/// Van Leer's monotonised central slopes. Where the water is thinner than the steps in its
/// surface they could raise a dam that is not there, so minmod takes over.
#[inline(always)]
fn half_slopes<S: Simd>(simd: S, cells: &Stencil<S>) -> Side<S> {
    let Stencil {
        depth,
        bed,
        along,
        across,
    } = cells;
    let deepening = [depth[1] - depth[0], depth[2] - depth[1]];
    let rise = [
        (bed[1] - bed[0]) + deepening[0],
        (bed[2] - bed[1]) + deepening[1],
    ];
    let thin = (depth[0].min(depth[1]).min(depth[2])).simd_lt(rise[0].abs().max(rise[1].abs()));
    let bound = thin.select(Lanes::<S>::splat(simd, 0.5), Lanes::<S>::splat(simd, 1.0));
    Side {
        depth: half_slope::<S>(deepening[0], deepening[1], bound),
        surface: half_slope::<S>(rise[0], rise[1], bound),
        along: half_slope::<S>(along[1] - along[0], along[2] - along[1], bound),
        across: half_slope::<S>(across[1] - across[0], across[2] - across[1], bound),
    }
}

/// Hancock's half step, from the slopes within the cell alone.
#[inline(always)]
pub(super) fn predict<S: Simd>(
    simd: S,
    step: &Step,
    along_x: &Stencil<S>,
    along_y: &Stencil<S>,
) -> Prediction<S> {
    let (x, y) = (half_slopes(simd, along_x), half_slopes(simd, along_y));
    let (depth, u, v) = (along_x.depth[1], along_x.along[1], along_x.across[1]);
    let ([rx, ry], gravity) = (step.ratio, step.gravity);
    let zero = Lanes::<S>::splat(simd, 0.0);
    let wet = depth.simd_gt(DRY);

    let (cx, cy) = (u * rx, v * ry);
    let spreading = x.along.mul_add(rx, y.along * ry);
    let fall = depth.mul_add(spreading, cx.mul_add(x.depth, cy * y.depth));
    let pull = [
        x.surface.mul_add(-gravity * rx, 0.5 * step.drive[0]),
        y.surface.mul_add(-gravity * ry, 0.5 * step.drive[1]),
    ];
    let mut half_u = u + (pull[0] - cx.mul_add(x.along, cy * y.across));
    let mut half_v = v + (pull[1] - cx.mul_add(x.across, cy * y.along));
    if step.friction > 0.0 {
        let kept = kept_by_friction::<S>(0.5 * step.friction, depth, half_u, half_v);
        (half_u, half_v) = (half_u * kept, half_v * kept);
    }
    let center = Side {
        depth: wet.select((depth - fall).max(0.0), zero),
        surface: depth - fall,
        along: wet.select(half_u, zero),
        across: wet.select(half_v, zero),
    };
    let turned = Side {
        along: center.across,
        across: center.along,
        ..center
    };
    let twice_depth = center.depth + center.depth;
    let fastest = u.abs().max(v.abs()) * 0.5 + (pull[0].abs() + pull[1].abs());
    Prediction {
        sides: [sides(&center, &x), sides(&turned, &y)],
        impulse: [twice_depth * pull[0], twice_depth * pull[1]],
        reach: wet.select((fastest + (depth * gravity).sqrt()) * 2.0, zero),
    }
}

#[inline(always)]
fn sides<S: Simd>(center: &Side<S>, slope: &Side<S>) -> [Side<S>; 2] {
    let deepening = slope.depth.min(center.depth).max(-center.depth);
    [
        Side {
            depth: center.depth - deepening,
            surface: center.surface - slope.surface,
            along: center.along - slope.along,
            across: center.across - slope.across,
        },
        Side {
            depth: center.depth + deepening,
            surface: center.surface + slope.surface,
            along: center.along + slope.along,
            across: center.across + slope.across,
        },
    ]
}

/// The HLL flux between the parts of two columns that stand above both beds, with the velocity
/// across it carried upwind, as HLLC does. `bed_step` is from the lower cell to the upper.
#[inline(always)]
pub(super) fn flux<S: Simd>(
    step: &Step,
    axis: usize,
    lower: &Side<S>,
    upper: &Side<S>,
    bed_step: Lanes<S>,
) -> Flux<S> {
    let jump = bed_step + (upper.surface - lower.surface);
    let depth = [
        lower.depth.min(upper.depth - jump).max(0.0),
        upper.depth.min(lower.depth + jump).max(0.0),
    ];
    let celerity = [
        (depth[0] * step.gravity).sqrt(),
        (depth[1] * step.gravity).sqrt(),
    ];
    let down = (celerity[0] - lower.along)
        .max(celerity[1] - upper.along)
        .max(0.0);
    let up = (celerity[0] + lower.along)
        .max(celerity[1] + upper.along)
        .max(0.0);
    let scale = Lanes::<S>::splat(jump.token(), step.ratio[axis]) / (up + down).max(STILL);

    // What each side sends through the face. Written so, mirrored water gives exactly no flux.
    let sent = [
        (up * scale) * (depth[0] * (lower.along + down)),
        (down * scale) * (depth[1] * (upper.along - up)),
    ];
    let mass = sent[0] + sent[1];
    let carried = sent[0].mul_add(lower.along, sent[1] * upper.along);
    let thrust = (depth[1] - depth[0]) * (depth[1] + depth[0]) * (scale * (0.5 * step.gravity));
    Flux {
        mass,
        along: [down.mul_add(thrust, carried), carried - up * thrust],
        across: mass * mass.simd_gt(0.0).select(lower.across, upper.across),
    }
}

/// The share of the step for which a cell can feed its outflows, given the mass through its lower
/// and upper faces along each axis.
#[inline(always)]
pub(super) fn supply<S: Simd>(depth: Lanes<S>, mass: [[Lanes<S>; 2]; 2]) -> Lanes<S> {
    let [x, y] = mass;
    let outflow = (x[1].max(0.0) - x[0].min(0.0)) + (y[1].max(0.0) - y[0].min(0.0));
    (depth.max(1e-20) / outflow.max(1e-20)).min(1.0)
}

impl<S: Simd> Flux<S> {
    /// This flux, for as long as the cell that it leaves has water.
    #[inline(always)]
    pub fn supplied(self, lower: Lanes<S>, upper: Lanes<S>) -> Self {
        let share = self.mass.simd_gt(0.0).select(lower, upper);
        Self {
            mass: self.mass * share,
            along: [self.along[0] * share, self.along[1] * share],
            across: self.across * share,
        }
    }
}

/// A discharge after a push. Steps in the bed stop the water's flux but not its momentum, so water
/// in a pit would keep its speed for ever: a cell keeps only a few times what its faces carry.
#[inline(always)]
pub(super) fn pushed<S: Simd>(
    discharge: Lanes<S>,
    push: Lanes<S>,
    mass: [Lanes<S>; 2],
    ratio: f32,
) -> Lanes<S> {
    let most = mass[0]
        .abs()
        .max(mass[1].abs())
        .mul_add(TRAPPED / ratio, push.abs());
    discharge.min(most).max(-most) + push
}

/// A cell's new discharge and pace. What is left in a cell that has nearly drained is a small
/// difference of large numbers, so its velocity is held within the `reach` of the water around.
#[inline(always)]
pub(super) fn settle<S: Simd>(
    simd: S,
    step: &Step,
    depth: Lanes<S>,
    discharge: [Lanes<S>; 2],
    reach: Lanes<S>,
) -> ([Lanes<S>; 2], Lanes<S>) {
    let zero = Lanes::<S>::splat(simd, 0.0);
    let wet = depth.simd_gt(DRY);
    let most = wet.select(depth * reach, zero);
    let mut x = discharge[0].min(most).max(-most);
    let mut y = discharge[1].min(most).max(-most);
    let inverse = depth.max(DRY).recip();
    if step.friction > 0.0 {
        let kept = kept_by_friction::<S>(step.friction, depth, x * inverse, y * inverse);
        (x, y) = (x * kept, y * kept);
    }
    let (u, v) = (x.abs() * inverse, y.abs() * inverse);
    let celerity = (depth * step.gravity).sqrt();
    let pace = (u + celerity).mul_add(step.inverse_cell[0], (v + celerity) * step.inverse_cell[1]);
    (
        [
            u.simd_gt(STILL).select(x, zero),
            v.simd_gt(STILL).select(y, zero),
        ],
        wet.select(pace, zero),
    )
}

/// The share of its velocity that water keeps, from the exact root of the backward Euler step
/// u′ = u − friction·|u′|·u′ / h^(4/3).
#[inline(always)]
fn kept_by_friction<S: Simd>(friction: f32, depth: Lanes<S>, u: Lanes<S>, v: Lanes<S>) -> Lanes<S> {
    let root = inverse_cube_root::<S>(depth.max(DRY));
    let square = root * root;
    let braking = u.mul_add(u, v * v).sqrt() * friction * (square * square);
    ((braking + 0.25).sqrt() + 0.5).recip()
}

/// A third of the exponent gives a guess within 4 %, and one step of fourth order makes it 2·10⁻⁵.
#[inline(always)]
fn inverse_cube_root<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    let bits: Lanes<S> = x.bitcast::<S::i32s>().to_float();
    let guess: Lanes<S> = bits
        .mul_add(-1.0 / 3.0, 1.419_916_3e9)
        .to_int::<S::i32s>()
        .bitcast();
    let miss = (x * guess).mul_add(-(guess * guess), 1.0);
    let series = miss
        .mul_add(14.0 / 81.0, 2.0 / 9.0)
        .mul_add(miss, 1.0 / 3.0);
    (guess * miss).mul_add(series, guess)
}
