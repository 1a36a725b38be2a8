use std::f64::consts::PI;

use glam::DVec3;
use halocline::{Mesh, Shape, Solid};
use proptest::prelude::*;

use crate::fixtures::*;

fn cube(at: [f64; 3]) -> Vec<Face> {
    faces_of(block([2.0; 3], at))
}

/// Checks the volume, the area and that each warning holds its words.
#[track_caller]
fn assert_mended(shape: Shape, volume: f64, area: f64, warnings: &[&str]) {
    let mended = solid(shape);
    assert!(is_closed(mended.mesh()));
    assert_near(mended.volume(), volume, 1e-4);
    assert_near(mended.area(), area, 1e-3);
    assert_eq!(
        mended.warnings().len(),
        warnings.len(),
        "{:?}",
        mended.warnings()
    );
    for (warning, words) in mended.warnings().iter().zip(warnings) {
        assert!(warning.contains(words), "{warning}");
    }
}

#[test]
fn copies_and_degenerate_triangles_go_quietly() {
    let faces = cube([0.0; 3]);
    let needles = faces.iter().map(|&[a, b, _]| [a, b, a]);
    assert_mended(
        soup(faces.iter().chain(&faces[..50]).copied().chain(needles)),
        8.0,
        24.0,
        &[],
    );
}

#[test]
fn a_two_sided_mesh_is_still_a_solid() {
    let both = cube([0.0; 3])
        .into_iter()
        .flat_map(|face| [face, reversed(face)]);
    assert_mended(soup(both), 8.0, 24.0, &[]);
}

#[test]
fn wrong_windings_are_turned_with_a_warning() {
    let mut faces = cube([0.0; 3]);
    assert_mended(
        soup(faces.iter().copied().map(reversed)),
        8.0,
        24.0,
        &["inside out"],
    );
    let inverted = cube([5.0, 0.0, 0.0]).into_iter().map(reversed);
    assert_mended(
        soup(faces.iter().copied().chain(inverted)),
        16.0,
        48.0,
        &["partly inside out"],
    );
    faces
        .iter_mut()
        .step_by(8)
        .for_each(|face| *face = reversed(*face));
    assert_mended(soup(faces), 8.0, 24.0, &["12 triangles"]);
    let mirrored = solid(Shape::cuboid([2.0; 3]))
        .mesh()
        .scaled([-1.0, 1.0, 1.0]);
    assert_mended(Shape::mesh(mirrored), 8.0, 24.0, &[]);
}

#[test]
fn cracks_and_t_junctions_are_welded() {
    let finer_on_top = cube([0.0; 3]).into_iter().flat_map(|face| {
        if face.iter().all(|corner| corner.z == 1.0) {
            quartered(face).to_vec()
        } else {
            vec![face]
        }
    });
    let shaken = finer_on_top.zip(0..).map(|(face, index)| {
        face.map(|corner| {
            corner + 3e-6 * DVec3::new(0.3, 0.7, 1.1).map(|k| (k * f64::from(index)).sin())
        })
    });
    assert_mended(soup(shaken), 8.0, 24.0, &[]);
}

#[test]
fn a_hull_with_no_deck_gets_one() {
    let hull = solid(soup(wigley(60)));
    assert!(
        hull.warnings()[0].contains("not watertight"),
        "{:?}",
        hull.warnings()
    );
    assert_near(hull.volume(), 80.0 / 9.0 + 20.0 / 3.0, 0.01);
    // With sheer, a deck that ran fore and aft would add over a cubic metre.
    let sheer = |corner: DVec3| corner + DVec3::Z * 0.02 * corner.x * corner.x;
    let bent = solid(soup(wigley(60).into_iter().map(|face| face.map(sheer))));
    assert_near(bent.volume(), hull.volume(), 0.05);
}

#[test]
fn shells_in_one_mesh_may_overlap_touch_or_nest() {
    let with = |other: Vec<Face>| soup([cube([0.0; 3]), other].concat());
    assert_mended(with(cube([1.0, 1.0, 1.0])), 15.0, 42.0, &[]);
    assert_mended(with(cube([0.7, 0.0, 0.0])), 10.8, 29.6, &[]);
    assert_mended(with(cube([2.0, 0.0, 0.0])), 16.0, 40.0, &[]);
    assert_mended(with(cube([2.0, 2.0, 0.0])), 16.0, 48.0, &[]);
    let finer = cube([2.0, 0.0, 0.0]).into_iter().flat_map(quartered);
    assert_mended(with(finer.collect()), 16.0, 40.0, &[]);
    let cavity = faces_of(Shape::sphere(0.5)).into_iter().map(reversed);
    assert_mended(with(cavity.collect()), 8.0, 24.0, &[]);
}

#[test]
fn a_shell_that_passes_through_itself_counts_its_overlap_once() {
    // A square bar bent through 1.25 turns, which fills the same space as one turn.
    let rod = faces_of(Shape::cuboid([1.0; 3]));
    let rod = (0..3).fold(rod, |faces, _| {
        faces.into_iter().flat_map(quartered).collect()
    });
    let bend = |corner: DVec3| {
        let (sin, cos) = (2.5 * PI * corner.y).sin_cos();
        DVec3::new(
            (2.0 + corner.x) * cos,
            (2.0 + corner.x) * sin,
            corner.z + 0.01 * corner.y,
        )
    };
    let ring = solid(soup(rod.into_iter().map(|face| face.map(bend))));
    assert_near(ring.volume(), 4.0 * PI, 0.4);
}

#[test]
fn a_flat_sheet_does_not_spoil_a_compound() {
    let sheet = || soup([[DVec3::ZERO, 3.0 * DVec3::X, 3.0 * DVec3::Z]]);
    assert!(
        Solid::new(&sheet())
            .unwrap_err()
            .to_string()
            .contains("no volume")
    );
    assert_mended(
        Shape::union([sheet(), Shape::cuboid([2.0; 3])]),
        8.0,
        24.0,
        &["1 flat sheet"],
    );
}

#[test]
fn patches_that_do_not_meet_are_rebuilt_on_a_grid() {
    let shrunk =
        |face: Face| face.map(|corner| corner.lerp(face.iter().sum::<DVec3>() / 3.0, 0.01));
    let ball = solid(soup(
        faces(&solid(Shape::sphere(1.0)).reduced())
            .into_iter()
            .map(shrunk),
    ));
    assert!(ball.warnings()[0].contains("not watertight"));
    assert!(is_closed(ball.mesh()));
    assert_near(ball.volume(), 4.0 / 3.0 * PI, 0.03);
}

#[test]
fn faces_that_index_the_wrong_vertices_are_refused() {
    let good = solid(Shape::sphere(1.0)).reduced();
    let scrambled = good
        .triangles()
        .iter()
        .map(|t| t.map(|index| index * 61 % 162))
        .collect();
    let mesh = Mesh::new(good.vertices().to_vec(), scrambled).unwrap();
    assert!(
        Solid::new(&Shape::mesh(mesh))
            .unwrap_err()
            .to_string()
            .contains("tangle")
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_damaged_box_comes_out_closed_and_nearly_whole(
        damage in prop::collection::vec(0..20u8, 384),
    ) {
        let faces = cube([0.0; 3]).into_iter().flat_map(quartered).zip(damage);
        let mended = solid(soup(faces.flat_map(|(face, harm)| match harm {
            0 => vec![],
            1 | 2 => vec![reversed(face)],
            3 => vec![face, face],
            4 => quartered(face).to_vec(),
            _ => vec![face],
        })));
        prop_assert!(is_closed(mended.mesh()) && is_closed(&mended.reduced()));
        assert_near(mended.volume(), 8.0, 0.1);
    }
}
