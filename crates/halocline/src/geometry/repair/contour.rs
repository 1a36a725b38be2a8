//! The surface of a region that is known only by asking what is inside it.
//!
//! Each cube of a grid is cut into six tetrahedra about its diagonal, and the surface passes between
//! their inner and outer corners (Doi and Koide, 1991). It is always closed and never cuts itself.

use std::collections::HashMap;

use glam::{DVec3, IVec3};

use crate::geometry::{surface::Surface, tree::Bounds};

const BISECTIONS: usize = 6;

/// The region must lie within `bounds`, which get `cells` along each side.
pub(super) fn contour(
    is_inside: impl Fn(DVec3) -> bool,
    [low, high]: Bounds,
    cells: i32,
) -> Surface {
    // Nodes lie at the cells' centres, with one more layer all round that counts as outside.
    let side = cells + 2;
    let point = |node: IVec3| low + (high - low) * (node.as_dvec3() - 0.5) / f64::from(cells);
    let nodes = (0..side.pow(3)).map(|i| IVec3::new(i % side, i / side % side, i / side / side));
    let index = |node: IVec3| (node.x + side * (node.y + side * node.z)) as usize;
    let inside: Vec<bool> = (nodes.clone())
        .map(|node| node.min_element() > 0 && node.max_element() <= cells && is_inside(point(node)))
        .collect();

    let (mut surface, mut crossings) = (Surface::default(), HashMap::new());
    for cube in nodes.filter(|node| node.max_element() <= cells) {
        for [first, second] in [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]] {
            let next = cube + IVec3::AXES[first];
            let mut corners = [cube, next, next + IVec3::AXES[second], cube + 1];
            corners.sort_by_key(|&corner| !inside[index(corner)]);
            let edges: &[[usize; 2]] =
                match corners.partition_point(|&corner| inside[index(corner)]) {
                    1 => &[[0, 1], [0, 2], [0, 3]],
                    2 => &[[0, 2], [0, 3], [1, 3], [1, 2]],
                    3 => &[[0, 3], [1, 3], [2, 3]],
                    _ => continue,
                };
            let mut crossing = |edge: &[usize; 2]| {
                let ends = edge.map(|corner| corners[corner]);
                *crossings.entry(ends.map(index)).or_insert_with(|| {
                    let [mut inner, mut outer] = ends.map(point);
                    for _ in 0..BISECTIONS {
                        let middle = inner.midpoint(outer);
                        *(if is_inside(middle) {
                            &mut inner
                        } else {
                            &mut outer
                        }) = middle;
                    }
                    surface.add_vertex(inner.midpoint(outer))
                })
            };
            let mut rim: Vec<u32> = edges.iter().map(&mut crossing).collect();
            let [a, b, c, d] = corners;
            if (b - a).cross(c - a).dot(d - a) < 0 {
                rim.reverse();
            }
            surface
                .triangles
                .extend(rim[1..].windows(2).map(|pair| [rim[0], pair[0], pair[1]]));
        }
    }
    surface
}
