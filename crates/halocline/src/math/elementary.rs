//! Sine, cosine and exponential for whole vectors, by minimax polynomials good to 8 millionths.

use fearless_simd::prelude::*;

/// sin(πx) / x and cos(πx), in powers of x², for |x| ≤ ½.
const SINE: [f32; 4] = [3.141582, -5.167143, 2.5418985, -0.55463445];
const COSINE: [f32; 4] = [1.0, -4.934167, 4.0431643, -1.2264886];
/// 2ˣ for |x| ≤ ½, exact at zero.
const POWER_OF_TWO: [f32; 5] = [1.0, 0.6931242, 0.24024099, 0.055906482, 0.009582875];
/// Adding this rounds a small number to a whole one, and leaves it in the lowest bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// sin πx and cos πx, for |x| below 2²². Angles in half-turns are reduced exactly.
#[inline(always)]
pub(crate) fn sin_cos_pi<S: Simd>(simd: S, x: S::f32s) -> (S::f32s, S::f32s) {
    let rounded = x + ROUNDER;
    let x = x - (rounded - ROUNDER);
    let square = x * x;
    // An odd number of half-turns changes both signs.
    let sign = rounded.to_bits() << 31;
    let sin = S::f32s::from_bits(x.to_bits() ^ sign) * polynomial(simd, SINE, square);
    let cos = S::f32s::from_bits(polynomial(simd, COSINE, square).to_bits() ^ sign);
    (sin, cos)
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
        let (sin, cos) = sin_cos_pi(simd, x);
        [sin[0], cos[0], decay(simd, x)[0]].map(f64::from)
    }

    #[test]
    fn every_instruction_set_agrees_with_the_standard_library() {
        for level in available_levels() {
            for step in 0..30_000 {
                let x = step as f32 * -1.003e-3;
                let [sin, cos, power] = dispatch!(level, simd => first_lanes(simd, x));
                let (x, angle) = (f64::from(x), f64::from(x) * std::f64::consts::PI);
                assert!((sin - angle.sin()).abs() < 1e-6, "{level:?}: sine at {x}");
                assert!((cos - angle.cos()).abs() < 9e-6, "{level:?}: cosine at {x}");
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
