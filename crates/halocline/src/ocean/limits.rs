//! Where the wave model stops being true, and where it stops having an answer.
//!
//! A regular wave breaks at H / L = 0.142 tanh(kh) (Miche 1944) or H = 0.78 h (McCowan 1894). Its
//! surface folds over when χ k A coth(kh) reaches 1, and the water beneath when k A coth(kh) does.

use std::f64::consts::TAU;

use super::components::WaveComponent;
use super::sea_state::SeaState;
use super::waves::{Spectrum, Waves};
use crate::error::{Error, Result};
use crate::water::Water;

/// A regular wave is refused from this strain on: at 1 its crest is a cusp.
const REGULAR_FOLD: f64 = 0.95;
/// At this root-mean-square strain, a sea is folded over three millionths of its area.
const IRREGULAR_FOLD: f64 = 0.22;
/// The steepest seas on record have Hs / L of about this at their peak.
const STEEPEST_SEA: f64 = 1.0 / 14.0;

/// Refuses water in which no wave can be computed.
pub(super) fn check_water(water: &Water) -> Result<()> {
    if !(1e-3..=1e4).contains(&water.gravity()) {
        let remedy =
            "waves need a gravity from 0.001 to 10000 m/s²; turn it on, or leave the waves out";
        return Err(Error::invalid("gravity", water.gravity(), remedy));
    }
    if water.depth() < 1e-4 {
        return Err(Error::invalid(
            "depth",
            water.depth(),
            "waves need at least 0.0001 m of water",
        ));
    }
    Ok(())
}

/// Checks that a tile has room for the sea that was `asked`, and warns if it changed that sea.
pub(super) fn check_tile(
    tile: f64,
    asked: &SeaState,
    tiled: &SeaState,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let length = asked.wavelength;
    if tile < 0.9 * length {
        let remedy = format!("the waves are {length:.3} m long; give a tile that holds several");
        return Err(Error::invalid("tile", tile, remedy));
    }
    let turn = (tiled.direction - asked.direction).cos().acos();
    let stretch = (tiled.peak_period / asked.peak_period - 1.0).abs();
    let changed = if asked.regular {
        stretch > 0.005 || turn > 0.01
    } else {
        tile < 4.0 * length
    };
    if changed {
        warnings.push(format!(
            "a tile of {tile} m changes the sea from ({asked}) to ({tiled}); a larger tile changes it less"
        ));
    }
    Ok(())
}

/// Checks the steepness, and returns the choppiness that the sea can bear.
pub(super) fn check_steepness(
    waves: &Waves,
    components: &[WaveComponent],
    state: &SeaState,
    water: &Water,
    warnings: &mut Vec<String>,
) -> Result<f64> {
    let (height, length, depth) = (state.significant_height, state.wavelength, water.depth());
    let tanh = (TAU / length * depth).tanh();
    let strain =
        |wave: &WaveComponent| wave.amplitude * wave.wavenumber / (wave.wavenumber * depth).tanh();
    let place = if tanh < 0.999 {
        format!(" in {depth} m of water")
    } else {
        String::new()
    };

    if state.regular {
        let strain = strain(&components[0]);
        let breaking = (0.142 * tanh * length).min(0.78 * depth);
        if strain >= REGULAR_FOLD {
            let remedy = format!(
                "a wave {length:.3} m long{place} would fold over itself; it breaks at a height of \
                 {breaking:.3} m, so lower it or lengthen the period"
            );
            return Err(Error::invalid("height", height, remedy));
        }
        if strain * waves.choppiness >= REGULAR_FOLD {
            let remedy = format!(
                "the crests would fold over; keep it under {:.2}",
                REGULAR_FOLD / strain
            );
            return Err(Error::invalid("choppiness", waves.choppiness, remedy));
        }
        if height > breaking {
            warnings.push(format!(
                "a real wave {length:.3} m long{place} breaks at a height of {breaking:.3} m; this one is \
                 {height} m high, and breaking is not modelled"
            ));
        }
        return Ok(waves.choppiness);
    }

    let strain = components
        .iter()
        .map(|wave| 0.5 * strain(wave).powi(2))
        .sum::<f64>()
        .sqrt();
    let sea = format!("a sea with Hs {height:.3} m and waves {length:.3} m long{place}");
    if height > depth {
        let remedy = format!(
            "the troughs of a sea with Hs {height:.3} m would reach the bed; deepen the water or lower the sea"
        );
        return Err(Error::invalid("depth", depth, remedy));
    }
    if strain > 2.0 * IRREGULAR_FOLD {
        let remedy = format!("{sea} is far too steep to exist; lower it or lengthen its waves");
        return Err(
            match (
                &waves.spectrum,
                waves.wind_speed,
                waves.height,
                waves.period,
            ) {
                (Spectrum::Measured(_), ..) => {
                    Error::invalid("spectrum", format_args!("too steep"), remedy)
                }
                (_, Some(wind), ..) => Error::invalid("wind_speed", wind, remedy),
                (_, _, None, Some(period)) => Error::invalid("period", period, remedy),
                _ => Error::invalid("height", waves.height.unwrap_or(height), remedy),
            },
        );
    }
    if height > (STEEPEST_SEA * length).min(0.6 * depth) {
        warnings.push(format!(
            "{sea} would break heavily, and breaking is not modelled"
        ));
    }
    let bearable = IRREGULAR_FOLD / strain;
    if waves.choppiness > bearable {
        warnings.push(format!(
            "choppiness was lowered from {} to {bearable:.2}, or the crests of this sea would fold over",
            waves.choppiness
        ));
    }
    Ok(waves.choppiness.min(bearable))
}
