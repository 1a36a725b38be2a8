//! Stokes flow on fine grids.

#[path = "../stokes/support.rs"]
#[allow(dead_code)]
mod support;

use halocline::GridFlow;
use support::*;

#[test]
fn iterations_grow_by_under_half_from_32_to_128_cells_a_side() {
    let iterations = [32, 128].map(|cells| {
        let (mut stokes, _, exact) = sphere_array(cells);
        let report = step(&mut stokes, 0.01);
        assert_near(stokes.mean_velocity()[0], exact, 0.005);
        report.iterations
    });
    println!("{iterations:?}");
    assert!(2 * iterations[1] < 3 * iterations[0]);
}

#[test]
fn a_spheres_flow_is_second_order_and_its_loads_come_within_a_thousandth() {
    let centers = [[0.0; 3], [1e-6, 2.3e-6, -0.7e-6], [-3.1e-6, 0.4e-6, 1.9e-6]];
    let [coarse, fine] = [16, 64].map(|cells| {
        let errors = centers.map(|center| lone_sphere_errors(cells, center));
        [0, 1, 2].map(|kind| errors.iter().map(|errors| errors[kind]).sum::<f64>() / 3.0)
    });
    println!("{coarse:?} {fine:?}");
    assert!((coarse[2] / fine[2]).log2() / 2.0 > 1.9);
    assert!(fine[0] < 1e-3 && fine[1] < 1e-3);
}
