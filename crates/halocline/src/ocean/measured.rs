//! A spectrum given as a table, as wave buoys report it.

use crate::error::{Error, Result, require_finite, require_non_negative};

/// Where the waves of one frequency band travel to, as the Fourier moments of their directions.
///
/// Angles are in radians, anticlockwise from +x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BandDirection {
    pub(super) mean: f64,
    pub(super) r1: Option<f64>,
    pub(super) second: Option<(f64, f64)>,
}

impl BandDirection {
    /// A band with this mean direction α₁, and the sea's spread about it.
    pub fn new(mean: f64) -> Self {
        Self {
            mean,
            r1: None,
            second: None,
        }
    }

    /// Sets the length r₁ of the first moment, from 0 (no mean direction) to 1 (long-crested).
    pub fn with_first_moment(self, r1: f64) -> Self {
        Self {
            r1: Some(r1),
            ..self
        }
    }

    /// Sets the principal direction α₂ and the length r₂ of the second moment, from 0 to 1. They
    /// count only with a first moment.
    pub fn with_second_moment(self, principal: f64, r2: f64) -> Self {
        Self {
            second: Some((principal, r2)),
            ..self
        }
    }

    fn validate(&self) -> Result<()> {
        let (principal, r2) = self.second.unwrap_or_default();
        require_finite("direction", &[self.mean, principal])?;
        for (setting, length) in [("r1", self.r1.unwrap_or_default()), ("r2", r2)] {
            if !(0.0..=1.0).contains(&length) {
                return Err(Error::invalid(setting, length, "give a number from 0 to 1"));
            }
        }
        Ok(())
    }
}

/// Variance density by frequency band, with each band's directions where they are known.
///
/// A band reaches half-way to its neighbours, and its density is constant within it.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasuredSpectrum {
    frequencies: Vec<f64>,
    densities: Vec<f64>,
    directions: Vec<Option<BandDirection>>,
}

impl MeasuredSpectrum {
    /// A spectrum from its bands' rising centre frequencies (Hz) and densities (m²/Hz).
    pub fn new(frequencies: Vec<f64>, densities: Vec<f64>) -> Result<Self> {
        if frequencies.len() < 2 || densities.len() != frequencies.len() {
            let counts = format_args!(
                "{} frequencies and {} densities",
                frequencies.len(),
                densities.len()
            );
            let remedy = "give at least two frequencies, and one density for each";
            return Err(Error::invalid("spectrum", counts, remedy));
        }
        let mut previous = 0.0;
        for (&frequency, &density) in frequencies.iter().zip(&densities) {
            if !(frequency > previous && (1e-5..=100.0).contains(&frequency)) {
                let remedy = "give rising frequencies, from 0.00001 to 100 Hz";
                return Err(Error::invalid("frequency", frequency, remedy));
            }
            require_non_negative("density", density)?;
            previous = frequency;
        }
        let directions = vec![None; frequencies.len()];
        let spectrum = Self {
            frequencies,
            densities,
            directions,
        };
        let height = spectrum.significant_height();
        if !(1e-9..=1e3).contains(&height) {
            let value = format_args!("a sea of significant height {height:?} m");
            let remedy = "give densities in m²/Hz that are not all zero";
            return Err(Error::invalid("spectrum", value, remedy));
        }
        Ok(spectrum)
    }

    /// Sets each band's directions. A band with `None` takes the mean direction of the others.
    pub fn with_directions(self, directions: Vec<Option<BandDirection>>) -> Result<Self> {
        if directions.len() != self.frequencies.len() {
            let value = format_args!("{} entries long", directions.len());
            let remedy = format!("give one for each of the {} bands", self.frequencies.len());
            return Err(Error::invalid("direction", value, remedy));
        }
        directions
            .iter()
            .flatten()
            .try_for_each(BandDirection::validate)?;
        Ok(Self { directions, ..self })
    }

    /// The bands' centre frequencies, in Hz.
    pub fn frequencies(&self) -> &[f64] {
        &self.frequencies
    }

    /// The bands' variance densities, in m²/Hz.
    pub fn densities(&self) -> &[f64] {
        &self.densities
    }

    /// Each band's directions, where they are known.
    pub fn directions(&self) -> &[Option<BandDirection>] {
        &self.directions
    }

    /// Four times the standard deviation of the surface, in metres.
    pub fn significant_height(&self) -> f64 {
        4.0 * self.variances().sum::<f64>().sqrt()
    }

    /// Where the energy travels to, in radians anticlockwise from +x, if any band says.
    pub fn mean_direction(&self) -> Option<f64> {
        let (x, y) = (self.variances().zip(&self.directions))
            .filter_map(|(variance, direction)| {
                let direction = direction.as_ref()?;
                let weight = variance * direction.r1.unwrap_or(1.0);
                Some((weight * direction.mean.cos(), weight * direction.mean.sin()))
            })
            .reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
        Some(y.atan2(x))
    }

    /// The limits of the bands, in Hz: one more than there are bands.
    pub(super) fn edges(&self) -> Vec<f64> {
        let centres = &self.frequencies;
        let last = centres.len() - 1;
        let lowest = (1.5 * centres[0] - 0.5 * centres[1]).max(0.5 * centres[0]);
        let highest = 1.5 * centres[last] - 0.5 * centres[last - 1];
        let between = centres.windows(2).map(|pair| 0.5 * (pair[0] + pair[1]));
        [lowest]
            .into_iter()
            .chain(between)
            .chain([highest])
            .collect()
    }

    fn variances(&self) -> impl Iterator<Item = f64> {
        let edges = self.edges();
        (self.densities.iter().enumerate())
            .map(move |(band, density)| density * (edges[band + 1] - edges[band]))
    }
}
