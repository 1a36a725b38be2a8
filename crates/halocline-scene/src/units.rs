//! Telling when a mesh is not in metres. STL and OBJ have no units, and CAD exports millimetres.

use halocline::Mesh;

use crate::figures::{figure, triple};

/// The largest vessels built are 488 m long, 124 m wide and under 100 m from keel to deck.
/// A mesh that would not fit in this box, in metres, is no vessel.
const LARGEST_VESSEL: [f64; 3] = [600.0, 150.0, 99.0];

/// A body this light, in kg/m³, would be heavier than any metal if read in millimetres, so lighter
/// ones are explained by millimetres and heavier ones are not.
const LIGHTEST_IN_MILLIMETRES: f64 = 1e-4;

/// Anything lighter than this, in kg/m³, is well under the density of air.
const LIGHTEST_BODY: f64 = 0.2;

/// What a mesh's size says of its units, when no scale was given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshUnits {
    /// Nothing suggests that it is not in metres.
    Metres,
    /// It may not be in metres, for this reason.
    Doubtful(String),
    /// It is plainly in millimetres, for this reason.
    Millimetres(String),
}

impl MeshUnits {
    /// Judges `mesh` by its mean density where its `mass` in kg is known, and else by its size.
    pub fn judge(mesh: &Mesh, mass: Option<f64>) -> Self {
        let [low, high] = mesh.bounds();
        let mut sides = [0, 1, 2].map(|axis| high[axis] - low[axis]);
        let size = format!("the mesh measures {} m", triple(sides, " × "));
        sides.sort_by(|a, b| b.total_cmp(a));
        let is_too_large = sides
            .iter()
            .zip(LARGEST_VESSEL)
            .any(|(side, most)| *side > most);

        let Some(mass) = mass else {
            return if is_too_large {
                Self::Millimetres(format!("{size}, which is larger than any ship"))
            } else if sides[0] > 40.0 && sides[0] < 3.0 * sides[2] {
                Self::Doubtful(format!("{size}, which is large for a body of its shape"))
            } else {
                Self::Metres
            };
        };
        // A leaky or badly wound mesh may sum to nothing, so its box sets a floor.
        let volume = enclosed_volume(mesh).max(0.01 * sides.iter().product::<f64>());
        let density = mass / volume;
        let reason = format!(
            "{size}, so {} kg gives it a density of {} kg/m³",
            figure(mass),
            figure(density)
        );
        if density < LIGHTEST_IN_MILLIMETRES || density < LIGHTEST_BODY && is_too_large {
            Self::Millimetres(reason)
        } else if density < LIGHTEST_BODY {
            Self::Doubtful(reason)
        } else {
            Self::Metres
        }
    }
}

/// A rough volume, without the cost of mending the mesh.
fn enclosed_volume(mesh: &Mesh) -> f64 {
    let [low, high] = mesh.bounds();
    let corner = |index: u32| {
        let vertex = mesh.vertices()[index as usize];
        [0, 1, 2].map(|axis| vertex[axis] - 0.5 * (low[axis] + high[axis]))
    };
    let triple_product = |[a, b, c]: [[f64; 3]; 3]| {
        a[0] * (b[1] * c[2] - b[2] * c[1])
            + a[1] * (b[2] * c[0] - b[0] * c[2])
            + a[2] * (b[0] * c[1] - b[1] * c[0])
    };
    let sum: f64 = mesh
        .triangles()
        .iter()
        .map(|triangle| triple_product(triangle.map(corner)))
        .sum();
    sum.abs() / 6.0
}

#[cfg(test)]
mod tests {
    use halocline::{Shape, Solid};

    use super::*;

    fn judge(size: [f64; 3], mass: Option<f64>) -> MeshUnits {
        MeshUnits::judge(Solid::new(&Shape::cuboid(size)).unwrap().mesh(), mass)
    }

    #[test]
    fn real_vessels_pass() {
        for (size, mass) in [
            ([153.0, 20.0, 19.0], 8.6e6),
            ([400.0, 61.0, 73.0], 2.4e8),
            ([382.0, 124.0, 30.0], 9e8),
            ([1.0, 1.0, 1.0], 1.0),
            ([0.01, 0.01, 0.01], 1e-3),
        ] {
            assert_eq!(judge(size, None), MeshUnits::Metres);
            assert_eq!(judge(size, Some(mass)), MeshUnits::Metres);
        }
        // An iceberg's mass vouches for its size.
        assert_eq!(judge([900.0, 500.0, 200.0], Some(8e10)), MeshUnits::Metres);
    }

    #[test]
    fn millimetres_are_caught_by_size_or_by_mass() {
        for (size, mass) in [
            ([4900.0, 2400.0, 1300.0], None),
            ([457.0, 338.0, 254.0], None),
            ([300.0, 60.0, 40.0], Some(0.4)),
            ([20.0, 20.0, 20.0], Some(0.004)),
        ] {
            assert!(
                matches!(judge(size, mass), MeshUnits::Millimetres(_)),
                "{size:?}"
            );
        }
    }

    #[test]
    fn centimetres_and_odd_sizes_are_only_doubted() {
        assert!(matches!(
            judge([30.0, 6.0, 4.0], Some(0.4)),
            MeshUnits::Doubtful(_)
        ));
        assert!(matches!(
            judge([80.0, 80.0, 80.0], None),
            MeshUnits::Doubtful(_)
        ));
    }
}
