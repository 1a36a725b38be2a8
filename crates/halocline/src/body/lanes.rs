//! Three-vectors and 6 × 6 sums over sixteen panels at once.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::{DMat3, DVec3, Vec3};

use super::spatial::{Spatial, Tensor, cross_matrix};

pub(super) const LANES: usize = 16;

/// One number for each panel of a block.
pub(super) type Row = [f32; LANES];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, row: &Row) -> f32x16<S> {
    f32x16::load_array_ref(simd, row)
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, value: f64) -> f32x16<S> {
    f32x16::splat(simd, value as f32)
}

#[inline(always)]
pub(super) fn total<S: Simd>(values: f32x16<S>) -> f64 {
    f64::from(values.reduce_sum())
}

pub(super) fn set_lane(rows: &mut [Row; 3], lane: usize, value: Vec3) {
    (rows[0][lane], rows[1][lane], rows[2][lane]) = value.into();
}

pub(super) fn get_lane(rows: &[Row; 3], lane: usize) -> Vec3 {
    Vec3::new(rows[0][lane], rows[1][lane], rows[2][lane])
}

#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub z: f32x16<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, v: DVec3) -> Self {
        Self {
            x: splat(simd, v.x),
            y: splat(simd, v.y),
            z: splat(simd, v.z),
        }
    }

    #[inline(always)]
    pub fn load(simd: S, rows: &[Row; 3]) -> Self {
        Self {
            x: load(simd, &rows[0]),
            y: load(simd, &rows[1]),
            z: load(simd, &rows[2]),
        }
    }

    #[inline(always)]
    pub fn store(self, rows: &mut [Row; 3]) {
        *rows = [self.x.to_array(), self.y.to_array(), self.z.to_array()];
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x16<S> {
        self.x
            .mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    /// `self`·`factor` + `sum`.
    #[inline(always)]
    pub fn mul_add(self, factor: f32x16<S>, sum: Self) -> Self {
        Self {
            x: self.x.mul_add(factor, sum.x),
            y: self.y.mul_add(factor, sum.y),
            z: self.z.mul_add(factor, sum.z),
        }
    }

    #[inline(always)]
    pub fn each_times(self, other: Self) -> Self {
        Self {
            x: self.x * other.x,
            y: self.y * other.y,
            z: self.z * other.z,
        }
    }

    /// y·z, z·x and x·y, the first factor of each from `self`.
    #[inline(always)]
    fn mixed(self, other: Self) -> Self {
        Self {
            x: self.y * other.z,
            y: self.z * other.x,
            z: self.x * other.y,
        }
    }

    #[inline(always)]
    pub fn total(self) -> DVec3 {
        DVec3::new(total(self.x), total(self.y), total(self.z))
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
            z: self.z + other.z,
        }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
            z: self.z - other.z,
        }
    }
}

impl<S: Simd> Mul<f32x16<S>> for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32x16<S>) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
            z: self.z * factor,
        }
    }
}

/// A running sum of forces and their moments.
#[derive(Clone, Copy)]
pub(super) struct LoadSum<S: Simd> {
    force: Vectors<S>,
    torque: Vectors<S>,
}

impl<S: Simd> LoadSum<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = Vectors::splat(simd, DVec3::ZERO);
        Self {
            force: zero,
            torque: zero,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, force: Vectors<S>, torque: Vectors<S>) {
        (self.force, self.torque) = (self.force + force, self.torque + torque);
    }

    #[inline(always)]
    pub fn add_at(&mut self, force: Vectors<S>, arm: Vectors<S>) {
        self.add(force, arm.cross(force));
    }

    #[inline(always)]
    pub fn total(self) -> Spatial {
        Spatial::new(self.force.total(), self.torque.total())
    }
}

/// A running sum of symmetric 3 × 3 matrices.
#[derive(Clone, Copy)]
struct SymmetricSum<S: Simd> {
    diagonal: Vectors<S>,
    mixed: Vectors<S>,
}

impl<S: Simd> SymmetricSum<S> {
    /// Adds the outer product of two parallel vectors.
    #[inline(always)]
    fn add(&mut self, a: Vectors<S>, b: Vectors<S>) {
        (self.diagonal, self.mixed) = (self.diagonal + a.each_times(b), self.mixed + a.mixed(b));
    }

    #[inline(always)]
    fn total(self) -> DMat3 {
        let (d, m) = (self.diagonal.total(), self.mixed.total());
        DMat3::from_cols_array(&[d.x, m.z, m.y, m.z, d.y, m.x, m.y, m.x, d.z])
    }
}

/// A running sum of resistances to the motion of points on a rigid body.
pub(super) struct TensorSum<S: Simd> {
    linear: SymmetricSum<S>,
    coupling: [Vectors<S>; 3],
    angular: SymmetricSum<S>,
    even: f32x16<S>,
    even_moment: Vectors<S>,
    even_spread: SymmetricSum<S>,
}

impl<S: Simd> TensorSum<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = Vectors::splat(simd, DVec3::ZERO);
        let symmetric = SymmetricSum {
            diagonal: zero,
            mixed: zero,
        };
        Self {
            linear: symmetric,
            coupling: [zero; 3],
            angular: symmetric,
            even: zero.x,
            even_moment: zero,
            even_spread: symmetric,
        }
    }

    /// The point at `arm` resists with `along` in `direction`, and with `even` in every direction.
    #[inline(always)]
    pub fn add(
        &mut self,
        arm: Vectors<S>,
        direction: Vectors<S>,
        along: f32x16<S>,
        even: f32x16<S>,
    ) {
        let (moment, weighted) = (arm.cross(direction), direction * along);
        self.linear.add(weighted, direction);
        self.coupling[0] = weighted.mul_add(moment.x, self.coupling[0]);
        self.coupling[1] = weighted.mul_add(moment.y, self.coupling[1]);
        self.coupling[2] = weighted.mul_add(moment.z, self.coupling[2]);
        self.angular.add(moment * along, moment);
        let weighted_arm = arm * even;
        self.even += even;
        self.even_moment = self.even_moment + weighted_arm;
        self.even_spread.add(weighted_arm, arm);
    }

    #[inline(always)]
    pub fn total(self) -> Tensor {
        let spread = self.even_spread.total();
        let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
        let [x, y, z] = self.coupling;
        Tensor {
            linear: self.linear.total() + DMat3::IDENTITY * total(self.even),
            coupling: DMat3::from_cols(x.total(), y.total(), z.total())
                - cross_matrix(self.even_moment.total()),
            angular: self.angular.total() + DMat3::IDENTITY * trace - spread,
        }
    }
}
