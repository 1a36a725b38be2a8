use std::collections::BTreeMap;

use glam::DVec3;
use halocline::{Mesh, Shape, Solid};
use proptest::test_runner::{Config, RngSeed};

pub const UNTURNED: [f64; 4] = [1.0, 0.0, 0.0, 0.0];
pub const ASKEW: [f64; 4] = [0.3, 0.5, -0.1, 0.7];

pub type Face = [DVec3; 3];

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_point(value: [f64; 3], expected: [f64; 3], tolerance: f64) {
    assert!(
        DVec3::from(value).distance(expected.into()) <= tolerance,
        "{value:?} is not {expected:?}"
    );
}

pub fn solid(shape: Shape) -> Solid {
    Solid::new(&shape).unwrap()
}

pub fn block(size: [f64; 3], at: [f64; 3]) -> Shape {
    Shape::cuboid(size).placed(at, UNTURNED)
}

pub fn faces(mesh: &Mesh) -> Vec<Face> {
    let corner = |index: u32| DVec3::from(mesh.vertices()[index as usize]);
    mesh.triangles()
        .iter()
        .map(|triangle| triangle.map(corner))
        .collect()
}

pub fn faces_of(shape: Shape) -> Vec<Face> {
    faces(solid(shape).mesh())
}

/// Separate triangles, as an STL file holds them.
pub fn soup(faces: impl IntoIterator<Item = Face>) -> Shape {
    let vertices: Vec<[f64; 3]> = faces.into_iter().flatten().map(Into::into).collect();
    let triangles = (0..vertices.len() as u32 / 3)
        .map(|i| [3 * i, 3 * i + 1, 3 * i + 2])
        .collect();
    Shape::mesh(Mesh::new(vertices, triangles).unwrap())
}

pub fn in_single_precision(faces: Vec<Face>) -> Shape {
    soup(
        faces
            .iter()
            .map(|face| face.map(|corner| corner.as_vec3().as_dvec3())),
    )
}

pub fn reversed([a, b, c]: Face) -> Face {
    [a, c, b]
}

pub fn quartered([a, b, c]: Face) -> [Face; 4] {
    let [ab, bc, ca] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
    [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
}

/// A Wigley hull 10 m long and 2 m wide with no deck. It is parabolic up to z = 1, and wall-sided
/// from there to 1.5. Its two sides have opposite diagonals.
pub fn wigley(stations: u32) -> Vec<Face> {
    let rows = stations / 2;
    let point = |i: u32, j: u32, side: f64| {
        let along = 2.0 * f64::from(i) / f64::from(stations) - 1.0;
        let z = if j > rows {
            1.5
        } else {
            f64::from(j) / f64::from(rows)
        };
        let depth = (1.0 - z).max(0.0);
        DVec3::new(
            5.0 * along,
            side * (1.0 - along * along) * (1.0 - depth * depth),
            z,
        )
    };
    let mut faces = Vec::new();
    for (i, j) in (0..stations).flat_map(|i| (0..=rows).map(move |j| (i, j))) {
        let quad =
            |side| [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| point(i, j, side));
        let ([a, b, c, d], [e, f, g, h]) = (quad(-1.0), quad(1.0));
        faces.extend([[a, b, c], [a, c, d], [e, h, f], [f, h, g]]);
    }
    faces.retain(|face| face.iter().any(|corner| corner.y != 0.0));
    faces
}

/// The volume of a closed mesh below a plane, by clipping polygons.
pub fn volume_below(mesh: &Mesh, up: DVec3, level: f64) -> f64 {
    let mut volume = 0.0;
    for face in faces(mesh) {
        let (face, mut wet) = (face.map(|corner| corner - up * level), Vec::new());
        for (from, to) in (0..3).map(|i| (face[i], face[(i + 1) % 3])) {
            let (here, there) = (from.dot(up), to.dot(up));
            wet.extend((here < 0.0).then_some(from));
            wet.extend(
                ((here < 0.0) != (there < 0.0)).then(|| from.lerp(to, here / (here - there))),
            );
        }
        volume += (2..wet.len())
            .map(|i| wet[0].dot(wet[i - 1].cross(wet[i])) / 6.0)
            .sum::<f64>();
    }
    volume
}

/// Whether every edge is run as often one way as the other.
pub fn is_closed(mesh: &Mesh) -> bool {
    let mut balance: BTreeMap<_, i32> = BTreeMap::new();
    for &[a, b, c] in mesh.triangles() {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_default() +=
                if from < to { 1 } else { -1 };
        }
    }
    balance.values().all(|&surplus| surplus == 0)
}
