//! Drag in creeping flow, taken as that of the ellipsoid with the body's radii of gyration.
//!
//! With Δ = √((a² + λ)(b² + λ)(c² + λ)), χ = ∫ dλ/Δ and α = ∫ dλ/((a² + λ)Δ) from 0 to ∞, and
//! β and γ likewise, the resistance along a is 16πμ/(χ + a²α) (Oberbeck 1876), and that about a
//! is 16πμ(b² + c²)/(3(b²β + c²γ)) (Jeffery 1922).

use std::f64::consts::PI;

use glam::{DVec3, Vec3Swizzles};

use super::spatial::{Spatial, Tensor};

/// The resistance per unit viscosity, given the squared radii of gyration about principal axes.
pub(super) fn resistance(gyration: DVec3) -> Tensor {
    let squares = (DVec3::splat(0.5 * gyration.element_sum()) - gyration) * 5.0;
    let squares = squares.max(DVec3::splat(1e-12 * squares.max_element()));

    // The trapezoid rule in ln λ converges geometrically, since both tails decay exponentially.
    const STEP: f64 = 0.5;
    let (mut chi, mut alpha) = (0.0, DVec3::ZERO);
    for index in -100..80 {
        let lambda = squares.max_element() * (STEP * f64::from(index)).exp();
        let weight = STEP * lambda / (squares + lambda).element_product().sqrt();
        chi += weight;
        alpha += weight / (squares + lambda);
    }
    let weighted = squares * alpha;
    let linear = 16.0 * PI / (chi + weighted);
    let angular =
        16.0 * PI / 3.0 * (squares.yzx() + squares.zxy()) / (weighted.yzx() + weighted.zxy());
    Tensor::diagonal(Spatial::new(linear, angular))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disc_has_its_known_resistances() {
        let disc = resistance(DVec3::new(0.2, 0.2, 0.4));
        assert!(
            disc.linear
                .diagonal()
                .abs_diff_eq(DVec3::new(32.0 / 3.0, 32.0 / 3.0, 16.0), 1e-3)
        );
        assert!(
            disc.angular
                .diagonal()
                .abs_diff_eq(DVec3::splat(32.0 / 3.0), 1e-3)
        );
    }
}
