//! Booleans on closed surfaces, by the Manifold library.

use glam::DVec3;
use manifold_rust::{
    manifold::Manifold,
    types::{self, MeshGL64, WindingRule},
};

use super::{
    flats::flats,
    surface::{Surface, bounds_of},
    topology::Edges,
    tree::{Tree, widened},
};

fn to_library(surface: &Surface) -> MeshGL64 {
    MeshGL64 {
        num_prop: 3,
        vert_properties: surface.vertices.iter().flat_map(DVec3::to_array).collect(),
        tri_verts: surface
            .triangles
            .iter()
            .flatten()
            .map(|&i| i.into())
            .collect(),
        ..Default::default()
    }
}

fn to_manifold(surface: &Surface) -> Manifold {
    Manifold::from_mesh_gl64(&to_library(surface))
}

fn to_surface(manifold: &Manifold) -> Surface {
    let mesh = manifold.get_mesh_gl64(-1);
    let triangle = |t: &[u64; 3]| t.map(|index| index as u32);
    Surface {
        vertices: mesh
            .vert_properties
            .chunks(3)
            .map(DVec3::from_slice)
            .collect(),
        triangles: mesh.tri_verts.as_chunks().0.iter().map(triangle).collect(),
    }
}

/// The outer surface of outward shells that may overlap, touch or enclose one another.
pub(super) fn unite(mut shells: Vec<Surface>) -> Surface {
    if shells.len() <= 1 {
        return shells.pop().unwrap_or_default();
    }
    press_contacts(&mut shells);
    let mut united = to_surface(&union_of(&shells)).shells();
    let count = united.len();
    united.retain(|shell| shell.moments().volume > 0.0 && !shell.is_flat());
    if united.len() < count && united.len() > 1 {
        // Whatever floated inside a cavity is now inside the solid.
        return to_surface(&union_of(&united));
    }
    Surface::joined(&united)
}

fn union_of(shells: &[Surface]) -> Manifold {
    match shells {
        [] => Manifold::empty(),
        [shell] => to_manifold(shell),
        _ => {
            let (first, second) = shells.split_at(shells.len() / 2);
            union_of(first).union(&union_of(second))
        }
    }
}

/// What is left of `surface` outside all of `shells`.
pub(super) fn subtract(surface: &Surface, shells: &[Surface]) -> Surface {
    let left = shells.iter().fold(to_manifold(surface), |left, shell| {
        left.difference(&to_manifold(shell))
    });
    to_surface(&left)
}

/// The boundary of all that a closed surface winds around, however it cuts itself, found in exact
/// arithmetic. None if the library refuses it.
pub(super) fn untangle(surface: &Surface) -> Option<Surface> {
    let rebuilt =
        Manifold::from_mesh_gl64_robust(&to_library(surface)).rebuild_solid(WindingRule::Nonzero);
    (rebuilt.status() == types::Error::NoError).then(|| to_surface(&rebuilt))
}

/// Presses faces that meet to within rounding a hair into each other, so that no film of water is
/// left between them. The smaller face of a pair gives way.
fn press_contacts(shells: &mut [Surface]) {
    let bounds = bounds_of(shells.iter().flat_map(Surface::bounds));
    let tolerance = 1e-6 * bounds[0].distance(bounds[1]);
    let hair = 1e-10 * bounds[0].abs().max(bounds[1].abs()).max_element();
    let mut faces = Vec::new();
    for (owner, shell) in shells.iter().enumerate() {
        for flat in flats(
            shell,
            &Edges::of(&shell.triangles).neighbors(),
            tolerance,
            1e-3,
        ) {
            let vertices: Vec<u32> = flat
                .faces
                .iter()
                .flat_map(|&f| shell.triangles[f])
                .collect();
            let points = vertices.iter().map(|&index| shell.vertices[index as usize]);
            let lowest = points
                .clone()
                .map(|p| flat.plane.height(p))
                .fold(0.0, f64::min);
            faces.push((
                owner,
                widened(bounds_of(points), tolerance),
                lowest,
                vertices,
                flat,
            ));
        }
    }
    faces.sort_by(|a, b| b.4.area.total_cmp(&a.4.area));
    let tree = Tree::new(faces.iter().map(|face| face.1));
    for (index, (owner, bounds, _, vertices, flat)) in faces.iter().enumerate() {
        let points = &mut shells[*owner].vertices;
        for larger in tree
            .touching(*bounds)
            .into_iter()
            .take_while(|&other| other < index)
        {
            let (other_owner, _, lowest, _, other) = &faces[larger];
            let plane = other.plane;
            let touches = |&vertex: &u32| plane.height(points[vertex as usize]).abs() <= tolerance;
            let facing = plane.normal.dot(flat.plane.normal) < 0.0;
            if other_owner != owner && facing && vertices.iter().all(touches) {
                for &vertex in vertices {
                    let point = &mut points[vertex as usize];
                    *point -= plane.normal * (plane.height(*point) - lowest + hair).max(0.0);
                }
            }
        }
    }
}
