//! Winding a surface one way, and capping its holes.

use std::collections::{BTreeMap, HashMap};

use crate::geometry::{
    polygon::fill,
    surface::{Surface, edges_of, vector_area},
    topology::Edges,
};

/// Winds each patch the way that most of its area is wound. Returns how many triangles it turned.
pub(super) fn orient(surface: &mut Surface) -> usize {
    let neighbors = Edges::of(&surface.triangles).neighbors();
    let mut reversed: Vec<Option<bool>> = vec![None; neighbors.len()];
    let mut turned = 0;
    for seed in 0..neighbors.len() {
        if reversed[seed].is_some() {
            continue;
        }
        reversed[seed] = Some(false);
        let (mut patch, mut next, mut agreement) = (vec![(seed, false)], 0, 0.0);
        while let Some(&(face, opposed)) = patch.get(next) {
            next += 1;
            let triangle = surface.triangles[face];
            let area = vector_area(surface.corners(triangle)).length();
            agreement += if opposed { -area } else { area };
            for (edge, other) in edges_of(triangle).iter().zip(neighbors[face]) {
                if let Some(other) = other.map(|other| other as usize)
                    && reversed[other].is_none()
                {
                    let opposed = opposed != edges_of(surface.triangles[other]).contains(edge);
                    reversed[other] = Some(opposed);
                    patch.push((other, opposed));
                }
            }
        }
        for (face, opposed) in patch {
            if opposed == (agreement >= 0.0) {
                surface.triangles[face].swap(1, 2);
                turned += 1;
            }
        }
    }
    turned
}

/// Adds triangles until every edge is run as often one way as the other. Returns how many holes
/// that took.
pub(super) fn cap_holes(surface: &mut Surface) -> usize {
    let mut wanted: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for sides in Edges::of(&surface.triangles).iter() {
        let surplus: i64 = sides
            .iter()
            .map(|side| if side.forward { 1 } else { -1 })
            .sum();
        let [low, high] = sides[0].edge;
        let (from, to) = if surplus > 0 {
            (high, low)
        } else {
            (low, high)
        };
        for _ in 0..surplus.abs() {
            wanted.entry(from).or_default().push(to);
        }
    }
    let mut holes = 0;
    for start in wanted.keys().copied().collect::<Vec<_>>() {
        let (mut path, mut places, mut at) = (vec![start], HashMap::from([(start, 0)]), start);
        while let Some(next) = wanted.get_mut(&at).and_then(Vec::pop) {
            // A vertex met twice closes a loop.
            if let Some(&place) = places.get(&next) {
                let rim = path.split_off(place);
                let points: Vec<_> = rim.iter().map(|&i| surface.vertices[i as usize]).collect();
                surface
                    .triangles
                    .extend(fill(&points).iter().map(|t| t.map(|i| rim[i])));
                places.retain(|_, other| *other < place);
                holes += 1;
            }
            places.insert(next, path.len());
            path.push(next);
            at = next;
        }
    }
    holes
}
