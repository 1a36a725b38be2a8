//! The dispersion of gravity waves in water of depth h: ω² = g k tanh(k h).
//!
//! Surface tension is left out, which is within 1 % for waves longer than about 12 cm.

use crate::water::Water;

/// The angular frequency, in rad/s, of a wavenumber in rad/m.
pub(super) fn angular_frequency(wavenumber: f64, water: &Water) -> f64 {
    (water.gravity() * wavenumber * (wavenumber * water.depth()).tanh()).sqrt()
}

/// The wavenumber, in rad/m, of an angular frequency in rad/s.
pub(super) fn wavenumber(angular_frequency: f64, water: &Water) -> f64 {
    let deep = angular_frequency.powi(2) / water.gravity();
    let target = deep * water.depth();
    if target > 20.0 {
        return deep;
    }
    // Eckart's estimate is within 5 %, so four of Newton's steps reach rounding error.
    let mut kh = target / target.tanh().sqrt();
    for _ in 0..4 {
        let tanh = kh.tanh();
        kh -= (kh * tanh - target) / (tanh + kh * (1.0 - tanh * tanh));
    }
    kh / water.depth()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wavenumber_inverts_the_relation_at_every_depth() {
        for exponent in -60..60 {
            let water = Water::default().with_depth(10_f64.powf(f64::from(exponent) / 10.0));
            let back = angular_frequency(wavenumber(0.7, &water), &water);
            assert!((back - 0.7).abs() < 1e-14, "{water:?}: {back}");
        }
    }
}
