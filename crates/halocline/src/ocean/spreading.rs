//! How the energy at one frequency is shared among directions.
//!
//! A buoy gives two Fourier moments, c₁ = r₁ exp(iα₁) and c₂ = r₂ exp(2iα₂). Their plain Fourier
//! series goes negative, so the distribution is the one of maximum entropy (Lygre and Krogstad 1986),
//! which has both moments and is positive:
//!
//! ```text
//! D(θ) ∝ |1 − φ₁ exp(−iθ) − φ₂ exp(−2iθ)|⁻²,   φ₂ = (c₂ − c₁²) / (1 − |c₁|²),   φ₁ = c₁ − φ₂ c₁*.
//! ```

use std::f64::consts::{FRAC_PI_2, PI};

use rustfft::num_complex::Complex64;

use super::histogram::Histogram;
use super::measured::BandDirection;

/// A distribution of angles about a mean direction.
pub(super) struct Spreading {
    angles: Histogram,
    scale: f64,
}

impl Spreading {
    /// A wrapped normal distribution with this standard deviation, in radians.
    pub fn normal(deviation: f64) -> Self {
        let angles = Histogram::tabulate(-5.0, 5.0, 500, |x| (-0.5 * x * x).exp());
        Self {
            angles,
            scale: deviation,
        }
    }

    /// cos²θ over the half circle downwind.
    pub fn cosine_squared() -> Self {
        let angles = Histogram::tabulate(-FRAC_PI_2, FRAC_PI_2, 360, |x| x.cos().powi(2));
        Self { angles, scale: 1.0 }
    }

    /// What a buoy measured, if it gave more than a mean direction.
    pub fn measured(band: &BandDirection) -> Option<Self> {
        let r1 = band.r1?.min(0.995);
        let Some((principal, r2)) = band.second else {
            // The normal distribution with this first moment; past π it is uniform in effect.
            return Some(Self::normal((-2.0 * r1.ln()).sqrt().min(PI)));
        };
        let c2 = Complex64::from_polar(r2, 2.0 * (principal - band.mean));
        let mut phi2 = (c2 - r1 * r1) / (1.0 - r1 * r1);
        // Rounded moments may fit no distribution. Keep the first, and as much of the second as fits.
        phi2 /= (phi2.norm() / 0.95).max(1.0);
        let phi1 = r1 * (1.0 - phi2);
        let angles = Histogram::tabulate(-PI, PI, 1440, |angle| {
            let turn = Complex64::cis(-angle);
            (1.0 - turn * (phi1 + turn * phi2)).norm_sqr().recip()
        });
        Some(Self { angles, scale: 1.0 })
    }

    /// The angle from the mean direction below which `share` of the energy lies.
    pub fn angle(&self, share: f64) -> f64 {
        self.scale * self.angles.quantile(share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moment(spreading: &Spreading, order: f64) -> Complex64 {
        let angles = (0..4000).map(|i| spreading.angle((f64::from(i) + 0.5) / 4000.0));
        angles
            .map(|angle| Complex64::cis(order * angle))
            .sum::<Complex64>()
            / 4000.0
    }

    #[test]
    fn a_measured_distribution_has_the_moments_that_were_measured() {
        for (r1, offset, r2) in [(0.82, 0.1, 0.57), (0.3, -1.0, 0.4), (0.0, 0.5, 0.8)] {
            let band = BandDirection::new(2.0)
                .with_first_moment(r1)
                .with_second_moment(2.0 + offset, r2);
            let spreading = Spreading::measured(&band).unwrap();
            assert!((moment(&spreading, 1.0) - r1).norm() < 2e-3);
            assert!(
                (moment(&spreading, 2.0) - Complex64::from_polar(r2, 2.0 * offset)).norm() < 2e-3
            );
        }
    }

    #[test]
    fn the_first_moment_is_kept_when_the_second_is_absent_or_impossible() {
        let band = BandDirection::new(0.0).with_first_moment(0.9);
        for band in [band, band.with_second_moment(1.5, 0.9)] {
            let first = moment(&Spreading::measured(&band).unwrap(), 1.0);
            assert!((first - 0.9).norm() < 5e-3, "{first}");
        }
    }
}
