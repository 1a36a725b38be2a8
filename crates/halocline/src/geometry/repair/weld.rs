//! Joining a mesh's seams, and dropping the triangles that add nothing.

use std::collections::HashMap;

use crate::geometry::{
    Mesh,
    surface::{Surface, bounds_of, edges_of, undirected},
    topology::Edges,
    tree::{Tree, widened},
};

/// The widest gap that counts as a seam, as a share of the mesh's diagonal.
const SEAM: f64 = 1e-4;

pub(super) fn weld(mesh: &Mesh) -> Surface {
    let mut surface = Surface::from_faces(Surface::from_mesh(mesh).faces());
    drop_redundant(&mut surface);
    // The narrow pass goes first, so that fine triangles are joined before they can be swallowed.
    let size = surface.extents().length();
    for gap in [0.02 * SEAM * size, SEAM * size] {
        if open_edges(&surface).is_empty() {
            break;
        }
        merge_open_vertices(&mut surface, gap);
        drop_redundant(&mut surface);
        split_at_junctions(&mut surface, gap);
        drop_redundant(&mut surface);
    }
    surface.select(surface.triangles.iter().copied())
}

/// Drops triangles with a repeated vertex, and copies. Two that lie back to back are a wall between
/// touching solids and both go, unless the whole piece is two-sided.
fn drop_redundant(surface: &mut Surface) {
    let mut places = HashMap::new();
    let (mut kept, mut two_sided) = (Vec::<[u32; 3]>::new(), Vec::new());
    for &triangle in &surface.triangles {
        let mut key = triangle;
        key.sort_unstable();
        if key[0] == key[1] || key[1] == key[2] {
            continue;
        }
        let place = *places.entry(key).or_insert(kept.len());
        match kept.get(place) {
            Some(&first) => {
                two_sided[place] |= !edges_of(first).contains(&[triangle[0], triangle[1]])
            }
            None => {
                kept.push(triangle);
                two_sided.push(false);
            }
        }
    }
    if two_sided.contains(&true) {
        for piece in Edges::of(&kept).pieces() {
            if piece.iter().all(|&face| two_sided[face]) {
                piece.iter().for_each(|&face| two_sided[face] = false);
            }
        }
    }
    let single = kept.into_iter().zip(two_sided).filter(|(_, wall)| !wall);
    surface.triangles = single.map(|(triangle, _)| triangle).collect();
}

/// The edges that only one triangle uses.
fn open_edges(surface: &Surface) -> Vec<[u32; 2]> {
    let edges = Edges::of(&surface.triangles);
    edges
        .iter()
        .filter(|sides| sides.len() == 1)
        .map(|sides| sides[0].edge)
        .collect()
}

/// The ends of some edges, and a tree of them.
fn ends(surface: &Surface, edges: &[[u32; 2]]) -> (Vec<u32>, Tree) {
    let mut ends = edges.as_flattened().to_vec();
    ends.sort_unstable();
    ends.dedup();
    let tree = Tree::new(ends.iter().map(|&end| [surface.vertices[end as usize]; 2]));
    (ends, tree)
}

fn merge_open_vertices(surface: &mut Surface, gap: f64) {
    let (ends, tree) = ends(surface, &open_edges(surface));
    let mut merged: Vec<Option<u32>> = vec![None; surface.vertices.len()];
    for &end in &ends {
        if merged[end as usize].is_none() {
            for near in tree.touching(widened([surface.vertices[end as usize]; 2], gap)) {
                merged[ends[near] as usize].get_or_insert(end);
            }
        }
    }
    for index in surface.triangles.as_flattened_mut() {
        *index = merged[*index as usize].unwrap_or(*index);
    }
}

/// Splits each open edge at the open vertices that lie along it.
fn split_at_junctions(surface: &mut Surface, gap: f64) {
    let edges = open_edges(surface);
    let (ends, tree) = ends(surface, &edges);
    let point = |index: u32| surface.vertices[index as usize];
    let mut junctions = HashMap::new();
    for edge in edges {
        let [from, to] = edge.map(point);
        let mut along: Vec<(f64, u32)> = (tree
            .touching(widened(bounds_of([from, to]), gap))
            .iter())
        .map(|&near| ends[near])
        .filter(|end| !edge.contains(end))
        .map(|end| {
            (
                (point(end) - from).dot(to - from) / from.distance_squared(to),
                end,
            )
        })
        .filter(|&(t, end)| 0.0 < t && t < 1.0 && from.lerp(to, t).distance(point(end)) <= gap)
        .collect();
        along.sort_by(|a, b| a.0.total_cmp(&b.0));
        if !along.is_empty() {
            junctions.insert(edge, along);
        }
    }
    let mut index = 0;
    while let Some(&triangle) = surface.triangles.get(index) {
        let split = (edges_of(triangle).into_iter().enumerate())
            .find_map(|(slot, edge)| Some((slot, edge, junctions.remove(&undirected(edge))?)));
        let Some((slot, [from, to], mut along)) = split else {
            index += 1;
            continue;
        };
        if from > to {
            along.reverse();
        }
        let (apex, mut last) = (triangle[(slot + 2) % 3], from);
        for (_, junction) in along {
            surface.triangles.push([last, junction, apex]);
            last = junction;
        }
        surface.triangles[index] = [last, to, apex];
    }
}
