use std::f64::consts::PI;

use glam::{DQuat, DVec3};
use halocline::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rig::*;

/// Lamb's inertia coefficients of a prolate spheroid: along, across, and in rotation (§115, §373).
fn prolate(ratio: f64) -> [f64; 3] {
    let e = (1.0 - ratio.powi(-2)).sqrt();
    let log = ((1.0 + e) / (1.0 - e)).ln();
    let alpha = 2.0 * (1.0 - e * e) / e.powi(3) * (0.5 * log - e);
    let beta = 1.0 - 0.5 * alpha;
    let turning = e.powi(4) * (beta - alpha)
        / ((2.0 - e * e) * (2.0 * e * e - (2.0 - e * e) * (beta - alpha)));
    [alpha / (2.0 - alpha), beta / (2.0 - beta), turning]
}

#[test]
fn a_sphere_carries_half_what_it_displaces() {
    let added = Rig::calm(&Shape::sphere(0.3))
        .held(moving([0.0; 3]))
        .added_mass();
    let half = DENSITY * 2.0 / 3.0 * PI * 0.027;
    for axis in 0..3 {
        assert_near(added[axis][axis], half, 0.05);
        assert!(added[axis + 3][axis + 3] < 1e-3 * half * 0.09);
    }
}

#[test]
fn prolate_spheroids_have_lambs_values() {
    for ratio in [1.5, 2.0, 4.0, 10.0] {
        let added = Rig::calm(&Shape::ellipsoid([ratio, 1.0, 1.0]))
            .held(moving([0.0; 3]))
            .added_mass();
        let ([along, across, turning], mass) = (prolate(ratio), DENSITY * 4.0 / 3.0 * PI * ratio);
        assert_near(added[0][0], along * mass, 0.05);
        for axis in [1, 2] {
            assert_near(added[axis][axis], across * mass, 0.05);
            assert_near(
                added[axis + 3][axis + 3],
                turning * mass * (ratio * ratio + 1.0) / 5.0,
                0.05,
            );
        }
    }
}

#[test]
fn oblate_spheroids_have_lambs_values() {
    for ratio in [0.5_f64, 0.2, 0.05, 0.02] {
        let e = (1.0 - ratio * ratio).sqrt();
        let gamma = 2.0 / (e * e) * (1.0 - ratio * e.asin() / e);
        let (alpha, mass) = (1.0 - 0.5 * gamma, DENSITY * 4.0 / 3.0 * PI * ratio);
        let added = Rig::calm(&Shape::ellipsoid([1.0, 1.0, ratio]))
            .held(moving([0.0; 3]))
            .added_mass();
        assert_near(added[2][2], gamma / (2.0 - gamma) * mass, 0.05);
        assert_near(added[0][0], alpha / (2.0 - alpha) * mass, 0.05);
    }
}

#[test]
fn a_raft_has_the_added_mass_of_its_waterplane() {
    // Capytaine gives 1,040 kg at infinite frequency; `cargo xtask validate` repeats that.
    let load = Rig::calm(&Shape::cuboid([3.0, 1.0, 0.2])).held(at(0.1 - 0.017));
    assert_near(load.added_mass()[2][2], 1040.0, 0.2);
}

#[test]
fn a_thin_fin_set_askew_on_a_hull_keeps_its_added_mass() {
    let askew = DQuat::from_rotation_x(0.6);
    let fin = Shape::cuboid([0.3, 0.3, 0.004]).placed([0.0, 0.0, 0.0], quaternion(askew));
    let normal = askew * DVec3::Z;
    let across = |shape: Shape| {
        let added = Rig::calm(&shape).held(moving([0.0; 3])).added_mass();
        (0..9)
            .map(|k| normal[k / 3] * added[k / 3][k % 3] * normal[k % 3])
            .sum::<f64>()
    };
    let hull = Shape::cuboid([0.3, 0.2, 0.1]).placed([0.8, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]);
    // A square plate of side a carries 0.4547 ρa³ (Meyerhoff 1970).
    assert_near(
        across(Shape::union([hull.clone(), fin])) - across(hull),
        0.4547 * DENSITY * 0.027,
        0.2,
    );
}

#[test]
fn a_spheroid_at_an_angle_feels_the_munk_moment() {
    let (u, w) = (2.0, 0.3);
    let torque = Rig::calm(&Shape::ellipsoid([4.0, 1.0, 1.0]))
        .parts(moving([u, 0.0, w]))
        .added_mass
        .torque;
    let [along, across, _] = prolate(4.0);
    assert_near(
        torque[1],
        (across - along) * DENSITY * 16.0 / 3.0 * PI * u * w,
        0.05,
    );
}

#[test]
fn a_light_plate_that_tumbles_with_no_drag_gains_no_energy() {
    let ideal = Overrides::default()
        .with_linear_damping(diagonal([0.0; 6]))
        .with_quadratic_damping(diagonal([0.0; 6]));
    let weightless = Ocean::calm(Water::default().with_gravity(0.0)).unwrap();
    let mut rig = Rig::new(
        weightless,
        body(&Shape::cuboid([0.2, 0.1, 0.002]), 0.01).with_overrides(ideal),
    );
    rig.motion = Motion {
        angular_velocity: [3.0, 8.0, 5.0],
        ..moving([1.0, 0.5, 0.2])
    };
    let mut energy = || {
        (0..100).for_each(|_| rig.step(0.002));
        let velocity = rig.velocity();
        let added = nalgebra::Matrix6::from(rig.held(rig.motion).added_mass());
        velocity.dot(&(added * velocity)) + 0.01 * velocity.fixed_rows::<3>(0).norm_squared()
    };
    let first = energy();
    assert!((0..200).all(|_| energy() < 1.2 * first));
}

#[test]
fn a_light_ball_with_a_weight_in_it_survives_a_fast_spin() {
    for (shape, z) in [
        (Shape::sphere(0.5), 0.0),
        (Shape::ellipsoid([0.5, 0.45, 0.4]), 0.0),
        (Shape::sphere(0.5), -30.0),
    ] {
        let mut rig = Rig::new(
            calm(),
            body(&shape, 7.0).with_center_of_mass([0.0, 0.0, -0.13]),
        );
        rig.motion = Motion {
            angular_velocity: [20.0, 3.0, 1.0],
            ..at(z)
        };
        for _ in 0..600 {
            rig.step(1.0 / 60.0);
            assert!(
                rig.velocity().fixed_rows::<3>(3).norm() < 40.0,
                "{:?}",
                rig.motion
            );
        }
    }
}

#[test]
fn only_friction_slows_a_floating_balls_spin() {
    let mut rig = Rig::new(calm(), body(&Shape::sphere(0.5), 100.0));
    rig.motion = Motion {
        angular_velocity: [0.0, 3.0, 0.0],
        ..at(0.1)
    };
    for _ in 0..300 {
        let before = rig.motion.angular_velocity[1];
        rig.step(1.0 / 60.0);
        assert!(
            (0.99 * before..before).contains(&rig.motion.angular_velocity[1]),
            "{:?}",
            rig.motion
        );
    }
}

#[test]
fn added_mass_is_positive_and_continuous_at_any_attitude() {
    let keeled = Shape::union([
        Shape::ellipsoid([1.0, 0.3, 0.2]),
        Shape::cuboid([0.4, 0.02, 0.4]).placed([-0.1, 0.0, -0.3], [1.0, 0.0, 0.0, 0.0]),
    ]);
    let rig = std::cell::RefCell::new(Rig::calm(&keeled));
    let deep = nalgebra::Matrix6::from(rig.borrow_mut().held(moving([0.0; 3])).added_mass()).norm();
    let config = ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    proptest!(config, |(turn in prop::array::uniform3(-3.0..3.0), z in -1.2..0.5)| {
        let added = |nudge: f64| {
            let orientation = quaternion(DQuat::from_scaled_axis(DVec3::from(turn) + nudge));
            nalgebra::Matrix6::from(rig.borrow_mut().held(Motion { orientation, ..at(z + nudge) }).added_mass())
        };
        let here = added(0.0);
        prop_assert!((here - here.transpose()).amax() <= 1e-9 * deep);
        prop_assert!(here.symmetric_eigenvalues().min() >= -1e-9 * deep);
        prop_assert!(here.norm() < 1.05 * deep);
        prop_assert!((added(1e-3) - here).norm() < 0.02 * deep);
    });
}
