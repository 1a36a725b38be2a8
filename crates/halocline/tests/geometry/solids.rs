use std::f64::consts::PI;

use halocline::{Error, Form, Mesh, Shape, Solid};
use proptest::prelude::*;

use crate::fixtures::*;

#[test]
fn primitives_have_their_textbook_integrals() {
    let sphere = solid(Shape::sphere(2.0));
    assert_near(sphere.volume(), 32.0 / 3.0 * PI, 1e-12);
    assert_near(sphere.area(), 16.0 * PI, 1e-12);
    assert_near(sphere.inertia()[1][1], 0.4 * sphere.volume() * 4.0, 1e-12);
    assert_eq!(sphere.bounds(), [[-2.0; 3], [2.0; 3]]);
    assert_near(
        solid(Shape::cuboid([1.0, 2.0, 3.0])).inertia()[0][0],
        6.5,
        1e-12,
    );
    let eccentricity = 0.75f64.sqrt();
    let prolate = 2.0 * PI * (1.0 + 2.0 * eccentricity.asin() / eccentricity);
    assert_near(
        solid(Shape::ellipsoid([1.0, 2.0, 1.0])).area(),
        prolate,
        1e-10,
    );
}

#[test]
fn tessellations_agree_with_the_exact_integrals() {
    for shape in [
        Shape::cuboid([1.0, 2.0, 3.0]),
        Shape::cylinder(0.5, 2.0),
        Shape::capsule(0.5, 1.0),
        Shape::capsule(0.5, 0.0),
        Shape::ellipsoid([0.3, 1.0, 0.6]),
    ] {
        let exact = solid(shape.placed([3.0, -1.0, 2.0], ASKEW));
        let meshed = solid(Shape::mesh(exact.mesh().clone()));
        assert!(meshed.warnings().is_empty());
        assert_near(meshed.volume() / exact.volume(), 1.0, 1e-12);
        assert_near(meshed.area() / exact.area(), 1.0, 1e-3);
        assert_point(meshed.centroid(), [3.0, -1.0, 2.0], 1e-12);
        for (meshed_row, exact_row) in meshed.inertia().into_iter().zip(exact.inertia()) {
            assert_point(meshed_row, exact_row, 1e-3 * exact.inertia()[0][0]);
        }
        assert_point(meshed.bounds()[1], exact.bounds()[1], 3e-3);
    }
}

#[test]
fn placements_compose() {
    let quarter_turn = [1.0, 0.0, 0.0, 1.0];
    let shape = Shape::sphere(1.0).placed([2.0, 0.0, 0.0], quarter_turn);
    let shape = Shape::union([shape]).placed([0.0, 0.0, 5.0], quarter_turn);
    let [part] = shape.parts() else {
        panic!("{shape:?}")
    };
    assert_eq!(part.form(), &Form::Sphere { radius: 1.0 });
    assert_point(part.position(), [0.0, 2.0, 5.0], 1e-12);
    assert_near(part.orientation()[3], 1.0, 1e-12);
}

#[test]
fn bad_sizes_are_refused_by_name() {
    let lone_face = faces_of(Shape::sphere(1.0))[0];
    for (shape, name) in [
        (Shape::sphere(-1.0), "radius"),
        (Shape::cuboid([1.0, 0.0, 1.0]), "size"),
        (Shape::cylinder(1.0, f64::NAN), "length"),
        (Shape::capsule(1.0, -1.0), "length"),
        (Shape::ellipsoid([1.0, f64::INFINITY, 1.0]), "radii"),
        (
            Shape::sphere(1.0).placed([f64::NAN; 3], UNTURNED),
            "position",
        ),
        (Shape::sphere(1.0).placed([0.0; 3], [0.0; 4]), "rotation"),
        (Shape::union([]), "shape"),
        (soup([lone_face]), "shape"),
        (Shape::sphere(1e200), "shape"),
        (
            Shape::union([Shape::sphere(1e-200), Shape::sphere(1e-200)]),
            "shape",
        ),
        (
            Shape::mesh(solid(Shape::sphere(1.0)).reduced().scaled([1e200; 3])),
            "shape",
        ),
        (
            Shape::mesh(solid(Shape::sphere(1.0)).reduced().scaled([1.0, 0.0, 1.0])),
            "shape",
        ),
    ] {
        let error = Solid::new(&shape).unwrap_err();
        assert!(
            matches!(error, Error::Invalid { setting, .. } if setting == name),
            "{error}"
        );
    }
    assert!(Mesh::new(vec![[0.0; 3]; 3], vec![]).is_err());
    assert!(Mesh::new(vec![[0.0; 3]; 3], vec![[0, 1, 3]]).is_err());
    assert!(Mesh::new(vec![[f64::NAN; 3]; 3], vec![[0, 1, 2]]).is_err());
    assert!(Mesh::from_polygons(vec![[0.0; 3]; 3], [&[0, 1, 2, 3][..]]).is_err());
}

#[test]
fn overlaps_count_once() {
    let lens = 5.0 / 12.0 * PI;
    let pair = [0.0, 1.0].map(|x| Shape::sphere(1.0).placed([x, 0.0, 0.0], UNTURNED));
    assert_near(
        solid(Shape::union(pair)).volume(),
        8.0 / 3.0 * PI - lens,
        1e-3,
    );
    let twice = solid(Shape::union([
        Shape::cylinder(1.0, 2.0),
        Shape::cylinder(1.0, 2.0),
    ]));
    assert_near(twice.volume(), 2.0 * PI, 1e-9);
    assert_near(twice.area(), 6.0 * PI, 0.01);
}

#[test]
fn a_sealed_room_and_what_is_in_it_are_not_wet() {
    let walls = (0..6).map(|wall| {
        let (mut size, mut at) = ([2.0; 3], [0.0; 3]);
        (size[wall / 2], at[wall / 2]) = (0.2, if wall % 2 == 0 { 0.9 } else { -0.9 });
        block(size, at)
    });
    let room = solid(Shape::union(walls.chain([Shape::sphere(0.3)])));
    assert_near(room.volume(), 8.0, 1e-8);
    assert_near(room.area(), 24.0, 1e-8);
}

#[test]
fn the_part_outside_other_shapes_is_measured() {
    let cube = solid(Shape::cuboid([2.0; 3]));
    let others = [
        block([2.0, 4.0, 4.0], [1.5, 0.0, 0.0]),
        block([2.0; 3], [1.0, 0.0, 0.0]),
    ];
    let (volume, centroid) = cube.outside(&Shape::union(others)).unwrap();
    assert_near(volume, 4.0, 1e-9);
    assert_point(centroid, [-0.5, 0.0, 0.0], 1e-9);
    assert_eq!(cube.outside(&Shape::union([])).unwrap(), (8.0, [0.0; 3]));
    assert_eq!(cube.outside(&Shape::sphere(2.0)).unwrap().0, 0.0);
    assert_near(
        cube.outside(&Shape::sphere(0.5)).unwrap().0,
        8.0 - PI / 6.0,
        1e-9,
    );
    assert_eq!(
        solid(Shape::sphere(1.0))
            .outside(&Shape::sphere(1.0))
            .unwrap()
            .0,
        0.0
    );
    assert!(cube.outside(&Shape::sphere(0.0)).is_err());
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_payload_standing_on_a_raft_leaves_no_wet_film(
        turn in prop::array::uniform4(-1.0..1.0),
        x in prop_oneof![-1.0..1.0, Just(1.25)],
        as_files: bool,
    ) {
        let parts = [block([3.0, 1.0, 0.2], [0.0; 3]), block([0.5, 0.4, 0.3], [x, 0.3, 0.25])];
        let parts = parts.map(|part| part.placed([0.1, 0.2, 0.3], turn));
        let parts = parts.map(|part| if as_files { in_single_precision(faces_of(part)) } else { part });
        let raft = solid(Shape::union(parts));
        assert_near(raft.volume(), 0.66, if as_files { 1e-5 } else { 1e-9 });
        assert_near(raft.area(), 8.14, 1e-4);
    }
}
