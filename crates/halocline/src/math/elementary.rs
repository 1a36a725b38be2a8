//! Sine, cosine and exponential for whole vectors, by minimax polynomials good to about 6 millionths.

use fearless_simd::prelude::*;

/// sin(2πx) / x and cos(2πx), in powers of x², for |x| ≤ ½.
const SINE: [f32; 5] = [6.283056, -41.331215, 81.3668, -74.4779, 32.78118];
const COSINE: [f32; 6] = [
    0.9999992, -19.738983, 64.92873, -85.272385, 58.793983, -21.076683,
];
/// 2ˣ for |x| ≤ ½, exact at zero.
const POWER_OF_TWO: [f32; 5] = [1.0, 0.6931242, 0.24024099, 0.055906482, 0.009582875];
/// Adding this rounds a small number to a whole one, and leaves it in the lowest bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// The sine and cosine of an angle given in whole turns, which makes its reduction exact.
#[inline(always)]
pub(crate) fn sin_cos_turns<S: Simd>(simd: S, turns: S::f32s) -> (S::f32s, S::f32s) {
    let x = turns - turns.round_ties_even();
    let square = x * x;
    (
        x * polynomial(simd, SINE, square),
        polynomial(simd, COSINE, square),
    )
}

/// 2 to the power of an `exponent` that is zero or below. It stops at 2⁻³², so that its products
/// stay clear of the subnormal numbers, which are slow.
#[inline(always)]
pub(crate) fn decay<S: Simd>(simd: S, exponent: S::f32s) -> S::f32s {
    let exponent = exponent.max(-32.0);
    let rounded = exponent + ROUNDER;
    let fraction = polynomial(simd, POWER_OF_TWO, exponent - (rounded - ROUNDER));
    S::f32s::from_bits(fraction.to_bits() + (rounded.to_bits() << 23))
}

#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, coefficients: [f32; N], x: S::f32s) -> S::f32s {
    let mut value = S::f32s::splat(simd, coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        value = value.mul_add(x, coefficients[power]);
    }
    value
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::math::simd::available_levels;

    #[inline(always)]
    fn first_lanes<S: Simd>(simd: S, x: f32) -> [f64; 3] {
        let x = S::f32s::splat(simd, x);
        let (sin, cos) = sin_cos_turns(simd, x);
        [sin[0], cos[0], decay(simd, x)[0]].map(f64::from)
    }

    #[test]
    fn every_instruction_set_agrees_with_the_standard_library() {
        for level in available_levels() {
            for step in 0..30_000 {
                let x = step as f32 * -1.003e-3;
                let [sin, cos, power] = dispatch!(level, simd => first_lanes(simd, x));
                let (x, angle) = (f64::from(x), f64::from(x) * std::f64::consts::TAU);
                assert!((sin - angle.sin()).abs() < 7e-6, "{level:?}: sine at {x}");
                assert!((cos - angle.cos()).abs() < 2e-6, "{level:?}: cosine at {x}");
                assert!(
                    (power / x.exp2() - 1.0).abs() < 4e-6,
                    "{level:?}: power at {x}"
                );
            }
            let [.., far] = dispatch!(level, simd => first_lanes(simd, -1e30));
            assert_eq!(far, 0.5_f64.powi(32));
        }
    }
}
