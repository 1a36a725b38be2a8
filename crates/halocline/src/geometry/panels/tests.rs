use super::*;
use crate::geometry::{
    Shape, Solid,
    crossing::crossing_counts,
    topology::{Edges, Side},
    winding::scatter,
};

const UNTURNED: [f64; 4] = [1.0, 0.0, 0.0, 0.0];

fn shapes() -> Vec<Shape> {
    let keel = Shape::cuboid([0.6, 0.004, 1.0]).placed([0.1, 0.0, -0.7], UNTURNED);
    vec![
        Shape::sphere(1.0),
        Shape::cuboid([1.0, 0.2, 3.0]),
        Shape::cylinder(0.3, 3.0),
        Shape::cylinder(1.0, 0.1),
        Shape::capsule(0.4, 1.0),
        Shape::ellipsoid([0.3, 1.5, 0.5]),
        Shape::union([Shape::ellipsoid([2.0, 0.6, 0.4]), keel]),
    ]
}

fn surface_of(panels: &PanelMesh) -> Surface {
    Surface {
        vertices: panels.vertices.clone(),
        triangles: panels.triangles.clone(),
    }
}

fn longest_edge(surface: &Surface) -> f64 {
    let edges = surface.faces().flat_map(|[a, b, c]| [a - b, b - c, c - a]);
    edges.map(DVec3::length).fold(0.0, f64::max)
}

#[test]
fn panels_are_closed_uncrossed_centred_and_within_the_edge_limit() {
    for shape in shapes() {
        let solid = Solid::new(&shape.placed([1.0, 2.0, 3.0], [0.2, 0.5, -0.4, 0.7])).unwrap();
        for limit in [f64::INFINITY, 0.9, 0.4, 0.25] {
            let panels = solid.panels(limit);
            let surface = surface_of(&panels);
            let (moments, extents) = (surface.moments(), surface.extents());
            let paired = |sides: &[Side]| matches!(sides, [a, b] if a.forward != b.forward);
            assert!(
                Edges::of(&surface.triangles).iter().all(paired),
                "{solid:?}"
            );
            assert_eq!(
                crossing_counts(&surface, surface.faces(), 1e-6).sum::<usize>(),
                0
            );
            assert!((moments.volume / solid.volume() - 1.0).abs() < 1e-10);
            assert!(moments.centroid.length() < 1e-10);
            assert!((panels.axes.determinant() - 1.0).abs() < 1e-12);
            assert!(extents.x > 0.99 * extents.y && extents.y > 0.99 * extents.z);
            let longest = longest_edge(&surface);
            assert!(
                longest <= 1.001 * limit.min(0.5 * extents.x),
                "{solid:?}: {longest} > {limit}"
            );
        }
    }
}

#[test]
fn an_edge_limit_that_would_take_too_many_panels_gives_way() {
    for shape in shapes() {
        let solid = Solid::new(&shape).unwrap();
        let count = solid.panels(1e-6).triangles.len();
        assert!(
            (MOST_PANELS / 2..=MOST_PANELS).contains(&count),
            "{solid:?}: {count}"
        );
    }
}

#[test]
fn runs_of_triangles_are_compact() {
    let surface = surface_of(
        &Solid::new(&Shape::cuboid([8.0, 2.0, 1.0]))
            .unwrap()
            .panels(0.5),
    );
    for run in surface.triangles.chunks(BLOCK) {
        assert!(surface.select(run.iter().copied()).extents().max_element() <= 2.0);
    }
}

#[test]
fn ties_between_axes_are_broken_by_the_faces() {
    let [raft, payload] = [[2.0, 2.0, 0.2], [0.5, 0.5, 0.4]].map(Shape::cuboid);
    let turn = glam::DQuat::from_xyzw(0.1, 0.5, -0.3, 0.8).normalize();
    let shape = Shape::union([raft, payload.placed([0.0, 0.0, 0.3], UNTURNED)]);
    let solid = Solid::new(&shape.placed([0.0; 3], [turn.w, turn.x, turn.y, turn.z])).unwrap();
    let axes = DMat3::from_quat(turn.inverse()) * solid.panels(f64::INFINITY).axes;
    assert!(axes.x_axis.abs().max_element() > 1.0 - 1e-9);
    assert!(axes.z_axis.z > 1.0 - 1e-9);
}

#[test]
fn a_swarm_of_more_pieces_than_panels_is_lumped() {
    let mut surface = Surface::default();
    for corner in scatter([DVec3::ZERO, DVec3::new(9.0, 5.0, 3.0)], 1200) {
        let [a, b, c, d] = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z]
            .map(|v| surface.add_vertex(corner + 0.1 * v));
        surface
            .triangles
            .extend([[a, c, b], [a, b, d], [a, d, c], [b, c, d]]);
    }
    let solid = Solid::new(&Shape::mesh(surface.to_mesh())).unwrap();
    let panels = surface_of(&solid.panels(f64::INFINITY));
    assert!(panels.triangles.len() <= MOST_PANELS);
    assert!((panels.moments().volume / 0.2 - 1.0).abs() < 1e-9);
    assert!(panels.extents().x > 6.0);
}
