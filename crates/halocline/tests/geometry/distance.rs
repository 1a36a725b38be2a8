//! Distance fields, and the tops of their columns.

use glam::{DQuat, DVec3};
use halocline::{DistanceField, Shape, Solid};

const UPRIGHT: [f64; 4] = [1.0, 0.0, 0.0, 0.0];

fn field(shape: Shape, position: [f64; 3]) -> DistanceField {
    DistanceField::new(&shape.placed(position, UPRIGHT)).unwrap()
}

fn pitched(degrees: f64) -> [f64; 4] {
    let turn = DQuat::from_rotation_y(degrees.to_radians());
    [turn.w, turn.x, turn.y, turn.z]
}

fn points() -> impl Iterator<Item = DVec3> {
    let on_axes = [DVec3::ZERO, 0.3 * DVec3::X, DVec3::Y, 2.0 * DVec3::Z];
    let stride = DVec3::new(0.819_172, 0.671_043, 0.549_700);
    let scattered = (1..=400).map(move |index| 4.0 * (stride * f64::from(index)).fract() - 2.0);
    scattered.chain(on_axes)
}

#[test]
fn each_primitive_agrees_with_the_distance_to_its_own_mesh() {
    for shape in [
        Shape::sphere(1.0),
        Shape::cuboid([2.0, 1.0, 0.5]),
        Shape::cylinder(0.7, 2.0),
        Shape::capsule(0.5, 1.5),
        Shape::ellipsoid([1.5, 0.8, 0.4]),
    ] {
        for shape in [shape.clone(), shape.placed([0.2, -0.1, 0.3], pitched(35.0))] {
            let exact = DistanceField::new(&shape).unwrap();
            let mesh = Solid::new(&shape).unwrap().mesh().clone();
            let faceted = DistanceField::new(&Shape::mesh(mesh)).unwrap();
            for point in points() {
                let (a, b) = (exact.distance(point.into()), faceted.distance(point.into()));
                assert!((a - b).abs() < 0.01, "{exact:?} at {point}: {a} and {b}");
            }
        }
    }
}

#[test]
fn a_blended_field_never_overstates_the_distance() {
    let lump = field(Shape::ellipsoid([1.5, 0.8, 0.4]), [0.0; 3]);
    let whole = (DistanceField::half_space().union(lump, 0.6).unwrap())
        .difference(field(Shape::cylinder(0.3, 3.0), [0.5, 0.0, 0.0]), 0.3)
        .unwrap()
        .intersection(field(Shape::sphere(1.8), [0.0; 3]), 0.2)
        .unwrap();
    for point in points() {
        for step in [0.01 * DVec3::ONE, DVec3::new(0.2, -0.1, 0.05)] {
            assert!(
                (whole.distance((point + step).into()) - whole.distance(point.into())).abs()
                    <= step.length() + 1e-9
            );
        }
    }
}

#[test]
fn a_blend_fills_the_crease_and_leaves_the_rest() {
    let joined = |blend| {
        let post = field(Shape::cuboid([2.0, 2.0, 4.0]), [0.0; 3]);
        DistanceField::half_space().union(post, blend).unwrap()
    };
    assert_eq!(joined(0.0).distance([1.1, 0.0, 0.1]), 0.1);
    // Equally far from both, the surface has moved out by a quarter of the blend.
    assert!(joined(0.4).distance([1.1, 0.0, 0.1]).abs() < 1e-12);
    assert!((joined(0.4).top([1.1, 0.0], 0.01) - 0.1).abs() < 1e-6);
    assert!(joined(0.4).top([1.5, 0.0], 0.01).abs() < 1e-6);
    assert!(
        DistanceField::half_space()
            .union(joined(0.0), -1.0)
            .is_err()
    );
}

#[test]
fn the_top_of_a_slope_with_an_island_and_a_pit_is_exact() {
    let slope = DistanceField::half_space().placed([0.0; 3], pitched(-10.0));
    let ground = (slope.unwrap())
        .union(field(Shape::sphere(1.0), [-1.0, 0.0, 0.0]), 0.0)
        .unwrap()
        .difference(field(Shape::cuboid([1.0, 1.0, 6.0]), [1.0, 1.0, 0.0]), 0.0)
        .unwrap();
    for DVec3 { x, y, .. } in points().take(400) {
        let dome = (1.0 - (x + 1.0).powi(2) - y * y).sqrt();
        let expected = match (x - 1.0).abs().max((y - 1.0).abs()) {
            ..0.5 => -3.0,
            _ => (x * 10_f64.to_radians().tan()).max(dome),
        };
        let top = ground.top([x, y], 0.01);
        assert!((top - expected).abs() < 1e-5, "{x}, {y}: {top}");
    }
}

#[test]
fn columns_that_miss_graze_or_never_end_are_told_apart() {
    let tower = field(Shape::cylinder(1.0, 1e5), [0.0; 3]);
    assert_eq!(tower.top([0.7072, 0.7072], 1e-3), f64::NEG_INFINITY);
    assert_eq!(tower.top([1.0, 0.0], 1e-3), 5e4);
    let cliff = DistanceField::half_space().placed([0.0; 3], pitched(90.0));
    let cliff = cliff.unwrap();
    assert_eq!(cliff.top([-1.0, 0.0], 0.1), f64::INFINITY);
    assert_eq!(cliff.top([1.0, 0.0], 0.1), f64::NEG_INFINITY);
    let sky = DistanceField::half_space().placed([0.0, 0.0, 3.0], pitched(180.0));
    let mesa = cliff.difference(sky.unwrap(), 0.0).unwrap();
    assert!((mesa.top([-1.0, 0.0], 0.1) - 3.0).abs() < 1e-6);
}
