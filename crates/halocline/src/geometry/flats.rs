//! The flat faces of a surface.

use glam::DVec3;

use super::surface::{Surface, edges_of, vector_area};

/// Faces that turn by more than about 25 degrees meet in a sharp edge.
const SHARP_COSINE: f64 = 0.9;

/// The points x with normal · x = offset.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// Connected triangles that lie in one plane.
pub(super) struct Flat {
    pub plane: Plane,
    pub faces: Vec<usize>,
    pub area: f64,
    /// How much of its border, from 0 to 1, is a sharp edge.
    pub sharpness: f64,
}

/// The flats with at least `least_share` of the area, flat to within `tolerance` metres.
pub(super) fn flats(
    surface: &Surface,
    neighbors: &[[Option<u32>; 3]],
    tolerance: f64,
    least_share: f64,
) -> Vec<Flat> {
    let areas: Vec<DVec3> = surface.faces().map(vector_area).collect();
    let sizes: Vec<f64> = areas.iter().map(|area| area.length()).collect();
    let least_area = least_share * sizes.iter().sum::<f64>();
    let mut seeds: Vec<usize> = (0..areas.len()).filter(|&face| sizes[face] > 0.0).collect();
    seeds.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    let corners = |face: usize| surface.corners(surface.triangles[face]);
    let mut taken = vec![false; areas.len()];
    let mut flats = Vec::new();
    for seed in seeds {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let (mut faces, mut next) = (vec![seed], 0);
        let mut area = areas[seed];
        let mut moment = corners(seed).iter().sum::<DVec3>() * sizes[seed];
        let mut total = sizes[seed];
        let (mut border, mut sharp) = (0.0, 0.0);
        // The plane is refitted as the flat grows, since one small triangle fixes it poorly.
        let fit = |area: DVec3, moment: DVec3, total: f64| Plane {
            normal: area.normalize(),
            offset: area.normalize().dot(moment) / (3.0 * total),
        };
        while let Some(&face) = faces.get(next) {
            next += 1;
            let plane = fit(area, moment, total);
            for (edge, other) in edges_of(surface.triangles[face])
                .into_iter()
                .zip(neighbors[face])
            {
                let Some(other) = other.map(|other| other as usize) else {
                    continue;
                };
                let level = corners(other)
                    .iter()
                    .all(|&c| plane.height(c).abs() <= tolerance);
                if !level {
                    let [a, b] = edge.map(|index| surface.vertices[index as usize]);
                    border += a.distance(b);
                    if areas[other].dot(plane.normal) < SHARP_COSINE * sizes[other] {
                        sharp += a.distance(b);
                    }
                } else if !std::mem::replace(&mut taken[other], true) {
                    faces.push(other);
                    area += areas[other];
                    moment += corners(other).iter().sum::<DVec3>() * sizes[other];
                    total += sizes[other];
                }
            }
        }
        if area.length() >= least_area {
            let plane = fit(area, moment, total);
            flats.push(Flat {
                plane,
                faces,
                area: total,
                sharpness: sharp / border,
            });
        }
    }
    flats
}
