//! Which triangles meet which.

use std::collections::HashMap;

use super::surface::{Surface, edges_of, undirected};

/// One triangle's use of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side {
    /// Lower index first.
    pub edge: [u32; 2],
    pub face: u32,
    /// Which of the triangle's edges it is.
    pub slot: u8,
    /// Whether the triangle runs along it from the lower index to the higher.
    pub forward: bool,
}

/// Every side of every triangle, sorted by edge.
pub(super) struct Edges(Vec<Side>);

impl Edges {
    pub fn of(triangles: &[[u32; 3]]) -> Self {
        let mut sides = Vec::with_capacity(3 * triangles.len());
        for (&triangle, face) in triangles.iter().zip(0..) {
            for (edge, slot) in edges_of(triangle).into_iter().zip(0..) {
                sides.push(Side {
                    edge: undirected(edge),
                    face,
                    slot,
                    forward: edge[0] < edge[1],
                });
            }
        }
        sides.sort_unstable_by_key(|side| {
            (
                u64::from(side.edge[0]) << 32 | u64::from(side.edge[1]),
                side.face,
            )
        });
        Self(sides)
    }

    /// The sides along each edge.
    pub fn iter(&self) -> impl Iterator<Item = &[Side]> {
        self.0.chunk_by(|a, b| a.edge == b.edge)
    }

    /// For each triangle, the one across each edge that just two share.
    pub fn neighbors(&self) -> Vec<[Option<u32>; 3]> {
        let mut neighbors = vec![[None; 3]; self.0.len() / 3];
        for sides in self.iter() {
            if let [a, b] = sides {
                neighbors[a.face as usize][a.slot as usize] = Some(b.face);
                neighbors[b.face as usize][b.slot as usize] = Some(a.face);
            }
        }
        neighbors
    }

    /// The triangles of each piece that edges hold together.
    pub fn pieces(&self) -> Vec<Vec<usize>> {
        fn root(parents: &mut [usize], mut face: usize) -> usize {
            while parents[face] != face {
                parents[face] = parents[parents[face]];
                face = parents[face];
            }
            face
        }
        let mut parents: Vec<usize> = (0..self.0.len() / 3).collect();
        for pair in self.iter().flat_map(|sides| sides.windows(2)) {
            let [a, b] = [0, 1].map(|i| root(&mut parents, pair[i].face as usize));
            parents[a.max(b)] = a.min(b);
        }
        let mut pieces = vec![Vec::new(); parents.len()];
        for face in 0..parents.len() {
            pieces[root(&mut parents, face)].push(face);
        }
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }
}

impl Surface {
    /// A surface of some triangles over this one's vertices, with only the vertices they use.
    pub fn select(&self, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let (mut selection, mut renamed) = (Self::default(), HashMap::new());
        for triangle in triangles {
            let triangle = triangle.map(|index| {
                let vertex = self.vertices[index as usize];
                *renamed
                    .entry(index)
                    .or_insert_with(|| selection.add_vertex(vertex))
            });
            selection.triangles.push(triangle);
        }
        selection
    }

    /// The pieces that edges hold together.
    pub fn shells(&self) -> Vec<Self> {
        let shell = |piece: Vec<usize>| self.select(piece.iter().map(|&face| self.triangles[face]));
        Edges::of(&self.triangles)
            .pieces()
            .into_iter()
            .map(shell)
            .collect()
    }

    pub fn turn_inside_out(&mut self) {
        self.triangles
            .iter_mut()
            .for_each(|triangle| triangle.swap(1, 2));
    }
}
