//! Generalised winding numbers, which say what is inside a surface even if it leaks.
//!
//! w(p) is the solid angle that the surface subtends at p, over 4π: one inside and zero outside a
//! closed surface, and smooth across a hole (Jacobson, Kavan and Sorkine-Hornung, 2013). Distant
//! groups of triangles count as one dipole (Barill et al., 2018), which is good to a few hundredths.

use std::f64::consts::PI;

use glam::DVec3;

use super::{
    surface::{Surface, bounds_of, vector_area},
    tree::Tree,
};

pub(super) struct Winding {
    tree: Tree,
    /// In the order of the tree's items.
    faces: Vec<[DVec3; 3]>,
    /// One for each node.
    dipoles: Vec<Dipole>,
}

struct Dipole {
    center: DVec3,
    area: DVec3,
    /// The squared distance beyond which it may stand for its triangles.
    far: f64,
}

impl Winding {
    pub fn new(surface: &Surface) -> Self {
        let tree = Tree::new(surface.faces().map(bounds_of));
        let face = |item: &(_, usize)| surface.corners(surface.triangles[item.1]);
        let faces: Vec<_> = tree.items.iter().map(face).collect();
        let dipoles = (tree.nodes.iter())
            .map(|node| {
                let (mut area, mut moment, mut total) = (DVec3::ZERO, DVec3::ZERO, 0.0);
                for &face in &faces[node.items.clone()] {
                    let own = vector_area(face);
                    area += own;
                    total += own.length();
                    moment += face.iter().sum::<DVec3>() * own.length() / 3.0;
                }
                let [low, high] = node.bounds;
                let center = if total > 0.0 { moment / total } else { low };
                Dipole {
                    center,
                    area,
                    far: 4.0 * (high - center).max(center - low).length_squared(),
                }
            })
            .collect();
        Self {
            tree,
            faces,
            dipoles,
        }
    }

    pub fn at(&self, point: DVec3) -> f64 {
        let (mut angle, mut index) = (0.0, 0);
        while let Some(node) = self.tree.nodes.get(index) {
            let dipole = &self.dipoles[index];
            let offset = dipole.center - point;
            let squared = offset.length_squared();
            if squared > dipole.far {
                angle += dipole.area.dot(offset) / (squared * squared.sqrt());
                index = node.skip;
                continue;
            }
            if node.is_leaf() {
                let faces = self.faces[node.items.clone()].iter();
                angle += faces
                    .map(|face| solid_angle(face.map(|c| c - point)))
                    .sum::<f64>();
            }
            index += 1;
        }
        angle / (4.0 * PI)
    }
}

/// Van Oosterom and Strackee's formula.
fn solid_angle([a, b, c]: [DVec3; 3]) -> f64 {
    let [la, lb, lc] = [a, b, c].map(DVec3::length);
    let across = la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb;
    2.0 * a.dot(b.cross(c)).atan2(across)
}

/// Points spread evenly through a box, in no lattice that a shape could line up with.
pub(super) fn scatter([low, high]: [DVec3; 2], count: usize) -> impl Iterator<Item = DVec3> {
    // The inverse powers of the root of x⁴ = x + 1.
    const STEP: DVec3 = DVec3::new(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902);
    (1..=count).map(move |index| low + (high - low) * (STEP * index as f64).fract())
}
