//! Exact signed distances to the primitives and to closed meshes.

use glam::{DVec2, DVec3};

use crate::geometry::{
    Mesh,
    primitive::Primitive,
    surface::{Surface, bounds_of},
    tree::{Bounds, Tree},
    winding::Winding,
};

pub(super) fn to_primitive(primitive: Primitive, point: DVec3) -> f64 {
    match primitive {
        Primitive::Cuboid { half } => {
            let beyond = point.abs() - half;
            beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
        }
        Primitive::Cylinder { radius, half } => {
            let beyond = DVec2::new(point.truncate().length() - radius, point.z.abs() - half);
            beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
        }
        Primitive::Capsule { radius, half } => {
            (point - DVec3::Z * point.z.clamp(-half, half)).length() - radius
        }
        Primitive::Ellipsoid { radii } if radii == DVec3::splat(radii.x) => {
            point.length() - radii.x
        }
        Primitive::Ellipsoid { radii } => to_ellipsoid(radii, point),
    }
}

/// The nearest point is r²p / (r² + t), for the t that puts it on the surface. The reciprocal of
/// |rp / (r² + t)| is concave in t, so Newton's method climbs to that root without passing it.
fn to_ellipsoid(radii: DVec3, point: DVec3) -> f64 {
    let least = radii.min_element();
    // On a plane of symmetry there may be two nearest points; the nudge picks one.
    let point = point.abs().max(DVec3::splat(1e-12 * least));
    // The unknown is t + least², which keeps its digits deep inside.
    let (excess, scaled) = (radii * radii - least * least, radii * point);
    let mut shift = (scaled - excess).max_element();
    for _ in 0..100 {
        let unit = scaled / (excess + shift);
        let slope = (unit * unit / (excess + shift)).element_sum();
        let step = (unit.length() - 1.0) * unit.length_squared() / slope;
        shift += step;
        if step <= 1e-12 * shift {
            break;
        }
    }
    (shift - least * least) * (point / (excess + shift)).length()
}

pub(super) struct MeshDistance {
    tree: Tree,
    /// In the order of the tree's items.
    faces: Vec<[DVec3; 3]>,
    winding: Winding,
}

impl MeshDistance {
    pub fn new(mesh: &Mesh) -> Self {
        let surface = Surface::from_mesh(mesh);
        let tree = Tree::new(surface.faces().map(bounds_of));
        let face = |item: &(_, usize)| surface.corners(surface.triangles[item.1]);
        Self {
            faces: tree.items.iter().map(face).collect(),
            tree,
            winding: Winding::new(&surface),
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.tree.nodes[0].bounds
    }

    pub fn at(&self, point: DVec3) -> f64 {
        let distance = self.nearest(0, point, f64::INFINITY).sqrt();
        let is_inside = squared_to_box(self.bounds(), point) == 0.0 && self.winding.at(point) > 0.5;
        if is_inside { -distance } else { distance }
    }

    /// The least of `best` and the squared distances to the faces under a node.
    fn nearest(&self, index: usize, point: DVec3, mut best: f64) -> f64 {
        let nodes = &self.tree.nodes;
        if nodes[index].is_leaf() {
            let faces = self.faces[nodes[index].items.clone()].iter();
            return faces.fold(best, |best, &face| best.min(squared_to_face(face, point)));
        }
        let mut children = [index + 1, nodes[index + 1].skip]
            .map(|child| (squared_to_box(nodes[child].bounds, point), child));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (gap, child) in children {
            if gap < best {
                best = self.nearest(child, point, best);
            }
        }
        best
    }
}

fn squared_to_box([low, high]: Bounds, point: DVec3) -> f64 {
    point.distance_squared(point.max(low).min(high))
}

fn squared_to_face([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let normal = (b - a).cross(c - a);
    let edges = [(a, b), (b, c), (c, a)];
    let is_within =
        |&(from, to): &(DVec3, DVec3)| (to - from).cross(point - from).dot(normal) > 0.0;
    if edges.iter().all(is_within) {
        return (point - a).dot(normal).powi(2) / normal.length_squared();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let along =
            (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        point.distance_squared(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f64::INFINITY, f64::min)
}
