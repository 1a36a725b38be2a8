//! Booleans on closed surfaces.

use glam::DVec3;
use manifold_rust::{manifold::Manifold, types::MeshGL64};

use super::surface::Surface;

fn to_manifold(surface: &Surface) -> Manifold {
    Manifold::from_mesh_gl64(&MeshGL64 {
        num_prop: 3,
        vert_properties: surface.vertices.iter().flat_map(DVec3::to_array).collect(),
        tri_verts: surface
            .triangles
            .iter()
            .flatten()
            .map(|&i| i.into())
            .collect(),
        ..Default::default()
    })
}

fn to_surface(manifold: &Manifold) -> Surface {
    let mesh = manifold.get_mesh_gl64(-1);
    Surface {
        vertices: mesh
            .vert_properties
            .chunks(3)
            .map(DVec3::from_slice)
            .collect(),
        triangles: mesh
            .tri_verts
            .chunks(3)
            .map(|t| [t[0], t[1], t[2]].map(|i| i as u32))
            .collect(),
    }
}

pub(super) fn unite(mut shells: Vec<Surface>) -> Surface {
    if shells.len() == 1 {
        return shells.remove(0);
    }
    to_surface(&shells.iter().fold(Manifold::empty(), |all, shell| {
        all.union(&to_manifold(shell))
    }))
}

pub(super) fn subtract(surface: &Surface, other: &Surface) -> Surface {
    to_surface(&to_manifold(surface).difference(&to_manifold(other)))
}
