//! Rapier's shapes for a solid.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Quat};
use halocline::{Form, Mesh, Part, Solid};
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::parry::transformation::vhacd::{VHACD, VHACDParameters};
use rapier3d::prelude::{Ball, Pose, SharedShape, TriMeshFlags, Vector};

use super::BodyMotion;
use crate::spatial::from_wxyz;

/// A mesh that fills this much of its convex hull collides as that hull.
const NEARLY_CONVEX: f64 = 0.9;
/// A mesh with more triangles is split into convex pieces by way of its reduced panels.
const MOST_TRIANGLES: usize = 5000;

/// The placed shapes that a body collides with.
pub(super) fn shapes(solid: &Solid, motion: BodyMotion) -> Vec<(Pose, SharedShape)> {
    let primitives: Option<Vec<_>> = solid.shape().parts().iter().map(primitive).collect();
    primitives
        .unwrap_or_else(|| vec![of_mesh(solid, motion).unwrap_or_else(|| bounding_box(solid))])
}

fn primitive(part: &Part) -> Option<(Pose, SharedShape)> {
    let mut rotation = from_wxyz(part.orientation()).as_quat();
    let shape = match *part.form() {
        Form::Sphere { radius } => SharedShape::ball(radius as f32),
        Form::Cuboid { size } => {
            let half = 0.5 * DVec3::from(size).as_vec3();
            SharedShape::cuboid(half.x, half.y, half.z)
        }
        Form::Cylinder { radius, length } => {
            rotation *= Quat::from_rotation_x(FRAC_PI_2);
            SharedShape::cylinder(0.5 * length as f32, radius as f32)
        }
        Form::Capsule { radius, length } => {
            SharedShape::capsule_z(0.5 * length as f32, radius as f32)
        }
        Form::Ellipsoid { radii } => {
            let (mut points, triangles) = Ball::new(1.0).to_trimesh(32, 16);
            let radii = DVec3::from(radii).as_vec3();
            points.iter_mut().for_each(|point| *point *= radii);
            SharedShape::convex_mesh(points, &triangles)?
        }
        _ => return None,
    };
    let position = DVec3::from(part.position()).as_vec3();
    Some((Pose::from_parts(position, rotation), shape))
}

/// Two bare triangle meshes collide poorly, so only a concave body that is not free keeps its own.
fn of_mesh(solid: &Solid, motion: BodyMotion) -> Option<(Pose, SharedShape)> {
    let centroid = DVec3::from(solid.centroid());
    let centered = |mesh: &Mesh| -> Vec<Vector> {
        let vertices = mesh.vertices().iter();
        vertices
            .map(|&vertex| (DVec3::from(vertex) - centroid).as_vec3())
            .collect()
    };
    let points = centered(solid.mesh());
    let hull = convex(&points);
    let is_snug = |hull: &SharedShape| {
        solid.volume() >= NEARLY_CONVEX * f64::from(hull.mass_properties(1.0).mass())
    };
    let shape = if hull.as_ref().is_some_and(is_snug) {
        hull
    } else if motion != BodyMotion::Free {
        let triangles = solid.mesh().triangles().to_vec();
        SharedShape::trimesh_with_flags(points, triangles, TriMeshFlags::FIX_INTERNAL_EDGES).ok()
    } else if solid.mesh().triangles().len() <= MOST_TRIANGLES {
        convex_pieces(&points, solid.mesh().triangles()).or(hull)
    } else {
        let reduced = solid.reduced();
        convex_pieces(&centered(&reduced), reduced.triangles()).or(hull)
    };
    Some((Pose::from_translation(centroid.as_vec3()), shape?))
}

fn convex(points: &[Vector]) -> Option<SharedShape> {
    let (points, triangles) = try_convex_hull(points).ok()?;
    SharedShape::convex_mesh(points, &triangles)
}

fn convex_pieces(points: &[Vector], triangles: &[[u32; 3]]) -> Option<SharedShape> {
    let parameters = VHACDParameters {
        resolution: 40,
        max_convex_hulls: 32,
        ..VHACDParameters::default()
    };
    let pieces: Vec<_> = VHACD::decompose(&parameters, points, triangles, true)
        .compute_primitive_intersections(points, triangles)
        .iter()
        .filter_map(|piece| Some((Pose::IDENTITY, convex(piece)?)))
        .collect();
    (!pieces.is_empty()).then(|| SharedShape::compound(pieces))
}

fn bounding_box(solid: &Solid) -> (Pose, SharedShape) {
    let [low, high] = solid.bounds().map(|corner| DVec3::from(corner).as_vec3());
    let half = 0.5 * (high - low);
    let shape = SharedShape::cuboid(half.x, half.y, half.z);
    (Pose::from_translation(low.midpoint(high)), shape)
}
