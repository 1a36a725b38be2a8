//! What a user says about the sea.

use std::f64::consts::PI;

use super::measured::MeasuredSpectrum;
use crate::error::{Error, Result, require_finite, require_non_negative, require_positive};

/// The most components that a sea can have.
pub(super) const MAX_COMPONENTS: usize = 4096;

/// How the energy of a sea is shared among frequencies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Spectrum {
    /// A growing wind sea, with a sharp peak.
    Jonswap,
    /// A fully developed wind sea.
    PiersonMoskowitz,
    /// Phillips's saturation range, in the form used in computer graphics.
    Phillips,
    /// One long-crested wave, with a crest at the origin at time zero.
    Regular,
    /// What a buoy measured.
    Measured(MeasuredSpectrum),
}

/// The settings of a sea. [`Ocean::new`](super::Ocean::new) checks them.
///
/// ```
/// use halocline::{Spectrum, Waves};
///
/// let swell = Waves::jonswap(2.0, 11.0).with_spread(10_f64.to_radians());
/// let lake = Waves::new(Spectrum::Jonswap).with_wind_speed(12.0).with_fetch(5_000.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Waves {
    pub(super) spectrum: Spectrum,
    pub(super) height: Option<f64>,
    pub(super) period: Option<f64>,
    pub(super) wind_speed: Option<f64>,
    pub(super) fetch: Option<f64>,
    pub(super) direction: Option<f64>,
    pub(super) gamma: Option<f64>,
    pub(super) spread: Option<f64>,
    pub(super) choppiness: f64,
    pub(super) seed: u64,
    pub(super) components: usize,
    pub(super) tile: Option<f64>,
}

impl Waves {
    /// A sea whose size is still to be set: by its height, its period or both, or by the wind.
    pub fn new(spectrum: Spectrum) -> Self {
        Self {
            spectrum,
            height: None,
            period: None,
            wind_speed: None,
            fetch: None,
            direction: None,
            gamma: None,
            spread: None,
            choppiness: 1.0,
            seed: 0,
            components: 256,
            tile: None,
        }
    }

    /// A JONSWAP sea of this significant height (m) and peak period (s).
    pub fn jonswap(height: f64, period: f64) -> Self {
        Self::new(Spectrum::Jonswap)
            .with_height(height)
            .with_period(period)
    }

    /// A Pierson-Moskowitz sea of this significant height (m) and peak period (s).
    pub fn pierson_moskowitz(height: f64, period: f64) -> Self {
        Self::new(Spectrum::PiersonMoskowitz)
            .with_height(height)
            .with_period(period)
    }

    /// A Phillips sea of this significant height (m) and peak period (s).
    pub fn phillips(height: f64, period: f64) -> Self {
        Self::new(Spectrum::Phillips)
            .with_height(height)
            .with_period(period)
    }

    /// One wave of this height from crest to trough (m) and period (s).
    pub fn regular(height: f64, period: f64) -> Self {
        Self::new(Spectrum::Regular)
            .with_height(height)
            .with_period(period)
    }

    /// The sea that a buoy measured.
    pub fn measured(spectrum: MeasuredSpectrum) -> Self {
        Self::new(Spectrum::Measured(spectrum))
    }

    /// Sets the significant height, or a regular wave's height from crest to trough, in metres.
    /// Without a period, the sea is fully developed.
    pub fn with_height(self, height: f64) -> Self {
        Self {
            height: Some(height),
            ..self
        }
    }

    /// Sets the peak period, as seen drifting with the current, in seconds. Without a height, the
    /// sea is fully developed.
    pub fn with_period(self, period: f64) -> Self {
        Self {
            period: Some(period),
            ..self
        }
    }

    /// Sets the wind speed 10 m above the water, in m/s, in place of a height and a period.
    pub fn with_wind_speed(self, wind_speed: f64) -> Self {
        Self {
            wind_speed: Some(wind_speed),
            ..self
        }
    }

    /// Sets the distance over which the wind has blown, in metres. Without it, the sea is fully
    /// developed.
    pub fn with_fetch(self, fetch: f64) -> Self {
        Self {
            fetch: Some(fetch),
            ..self
        }
    }

    /// Sets where the waves travel to, in radians anticlockwise from +x (default 0). A measured sea
    /// with directions of its own is turned as a whole, so that this is its mean direction.
    pub fn with_direction(self, direction: f64) -> Self {
        Self {
            direction: Some(direction),
            ..self
        }
    }

    /// Sets JONSWAP's peak enhancement, from 1 to 20 (default 3.3).
    pub fn with_gamma(self, gamma: f64) -> Self {
        Self {
            gamma: Some(gamma),
            ..self
        }
    }

    /// Sets the standard deviation of the directions, in radians; zero is long-crested. The default
    /// is 25°, or the cos² law for Phillips, or what a buoy measured. A regular wave has none.
    pub fn with_spread(self, spread: f64) -> Self {
        Self {
            spread: Some(spread),
            ..self
        }
    }

    /// Scales the sideways motion of the surface, which sharpens crests: 0 gives sines, and 1 (the
    /// default) the true trochoids. At most 2.
    pub fn with_choppiness(self, choppiness: f64) -> Self {
        Self { choppiness, ..self }
    }

    /// Chooses one of the many seas that have this spectrum (default 0).
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many components make up an irregular sea, from 1 to 4096 (default 256). The cost of
    /// a query is proportional to it.
    pub fn with_components(self, components: usize) -> Self {
        Self { components, ..self }
    }

    /// Makes the sea repeat every `size` metres in x and y, which lets height grids use the FFT.
    pub fn with_tile(self, size: f64) -> Self {
        Self {
            tile: Some(size),
            ..self
        }
    }

    /// Checks the settings that do not depend on the water.
    pub fn validate(&self) -> Result<()> {
        self.check_ranges()?;
        self.check_combination()
    }

    fn check_ranges(&self) -> Result<()> {
        let ranges = [
            ("height", self.height, 1e-9, 1e3, "m"),
            ("period", self.period, 1e-2, 1e5, "s"),
            ("wind_speed", self.wind_speed, 0.1, 150.0, "m/s"),
            ("fetch", self.fetch, 0.1, 1e12, "m"),
            ("tile", self.tile, 1e-3, 1e9, "m"),
        ];
        for (setting, value, least, most, unit) in ranges {
            let Some(value) = value else { continue };
            require_positive(setting, value)?;
            if !(least..=most).contains(&value) {
                let remedy = format!("give a value from {least} to {most} {unit}");
                return Err(Error::invalid(setting, value, remedy));
            }
        }
        require_finite("direction", self.direction.as_slice())?;
        if let Some(gamma) = self.gamma.filter(|gamma| !(1.0..=20.0).contains(gamma)) {
            return Err(Error::invalid(
                "gamma",
                gamma,
                "give a number from 1 to 20; 3.3 is usual",
            ));
        }
        if let Some(spread) = self.spread.filter(|spread| !(0.0..=PI).contains(spread)) {
            let remedy = "give an angle from 0 (long-crested) to 180° (π radians)";
            return Err(Error::invalid("spread", Degrees(spread), remedy));
        }
        require_non_negative("choppiness", self.choppiness)?;
        if self.choppiness > 2.0 {
            let remedy = "give a number from 0 to 2; 1 is the true wave";
            return Err(Error::invalid("choppiness", self.choppiness, remedy));
        }
        if !(1..=MAX_COMPONENTS).contains(&self.components) {
            let remedy = format!("give a count from 1 to {MAX_COMPONENTS}");
            return Err(Error::invalid("components", self.components, remedy));
        }
        Ok(())
    }

    /// A setting that would have no effect is refused, since its author expected one.
    fn check_combination(&self) -> Result<()> {
        let refuse = |settings: &[(&'static str, Option<f64>)], remedy: &str| {
            let given = settings
                .iter()
                .find_map(|&(name, value)| Some((name, value?)));
            given.map_or(Ok(()), |(name, value)| {
                Err(Error::invalid(name, value, remedy))
            })
        };
        let missing =
            |setting, remedy| Err(Error::invalid(setting, format_args!("missing"), remedy));
        let size = [("height", self.height), ("period", self.period)];
        let wind = [("wind_speed", self.wind_speed), ("fetch", self.fetch)];

        if self.spectrum != Spectrum::Jonswap {
            refuse(
                &[("gamma", self.gamma)],
                "only the JONSWAP spectrum has a gamma; leave it out",
            )?;
        }
        match self.spectrum {
            Spectrum::Measured(_) => {
                let remedy = "a measured spectrum has its own height and period; leave it out";
                refuse(&size, remedy)?;
                refuse(&wind, remedy)
            }
            Spectrum::Regular => {
                refuse(&wind, "set a regular wave by its height and period")?;
                if let Some(spread) = self.spread.filter(|&spread| spread > 0.0) {
                    let remedy =
                        "a regular wave has one direction; leave it out, or use a spectrum";
                    return Err(Error::invalid("spread", Degrees(spread), remedy));
                }
                match size.iter().find(|(_, value)| value.is_none()) {
                    Some((name, _)) => missing(name, "a regular wave needs a height and a period"),
                    None => Ok(()),
                }
            }
            _ if self.wind_speed.is_some() => refuse(
                &size,
                "give either the wind speed or the height and period, not both",
            ),
            _ if self.fetch.is_some() => refuse(&wind, "a fetch needs a wind speed"),
            _ if self.height.or(self.period).is_none() => {
                missing("height", "give a height, a period or both, or a wind speed")
            }
            _ => Ok(()),
        }
    }
}

/// Prints an angle in degrees, with the sign that says so, since users meet both units.
struct Degrees(f64);

impl std::fmt::Debug for Degrees {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}°", self.0.to_degrees() as f32)
    }
}
