//! The statistics of irregular seas against their formulas, through the public interface alone.

mod ocean_support;

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec3;
use halocline::{BandDirection, MeasuredSpectrum, Ocean, Spectrum, Water, Waves};
use ocean_support::{G, assert_close, deep, mean, record};
use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection};

fn four_deviations(record: &[f64]) -> f64 {
    let level = mean(record.iter().copied());
    4.0 * mean(record.iter().map(|height| (height - level).powi(2))).sqrt()
}

#[test]
fn a_long_record_gives_the_asked_height_for_each_spectrum() {
    for depth in [f64::INFINITY, 15.0] {
        for waves in [
            Waves::jonswap(2.5, 8.0),
            Waves::pierson_moskowitz(2.5, 8.0),
            Waves::phillips(2.5, 8.0),
        ] {
            for seed in 0..4 {
                let water = Water::default().with_level(7.0).with_depth(depth);
                let ocean = Ocean::new(water, &waves.clone().with_seed(seed)).unwrap();
                let three_hours = record(&ocean, [40.0, -15.0], 0.9, 12_000);
                assert_close(four_deviations(&three_hours), 2.5, 0.03);
                assert!((mean(three_hours) - 7.0).abs() < 0.005);

                let state = ocean.sea_state().unwrap();
                assert_close(state.significant_height, 2.5, 1e-9);
                assert_close(state.peak_period, 8.0, 0.005);
                assert!(ocean.warnings().is_empty());
            }
        }
    }
}

#[test]
fn the_spectrum_of_a_record_shows_jonswap_s_peak_enhancement() {
    let (count, step, peak) = (131_072, 0.8, 0.125);
    for gamma in [1.0, 3.3, 7.0] {
        let ocean = deep(
            Waves::jonswap(0.5, 8.0)
                .with_gamma(gamma)
                .with_components(2048),
        );
        let mut modes: Vec<_> = record(&ocean, [0.0; 2], step, count)
            .into_iter()
            .map(Complex64::from)
            .collect();
        Radix4::new(modes.len(), FftDirection::Forward).process(&mut modes);
        // The record's energy over that of Pierson and Moskowitz's shape, between multiples of the
        // peak frequency.
        let enhancement = |from: f64, to: f64| {
            let modes_to_peak = peak * step * f64::from(count);
            let band = (from * modes_to_peak) as usize..(to * modes_to_peak) as usize;
            let shape = |x: f64| x.powi(-5) * (-1.25 * x.powi(-4)).exp();
            mean(band.map(|mode| modes[mode].norm_sqr() / shape(mode as f64 / modes_to_peak)))
        };
        assert_close(
            enhancement(0.985, 1.015) / enhancement(1.4, 1.8),
            gamma,
            0.05,
        );
    }
}

#[test]
fn components_follow_the_published_spectrum() {
    // Goda's form of JONSWAP, whose factor is itself an approximation.
    let factor = 0.0624 / (0.230 + 0.0336 * 3.3 - 0.185 / (1.9 + 3.3));
    let ocean = deep(Waves::jonswap(3.0, 10.0));
    for wave in ocean
        .components()
        .iter()
        .filter(|wave| wave.frequency > 0.08)
    {
        let x = 10.0 * wave.frequency;
        let width: f64 = if x < 1.0 { 0.07 } else { 0.09 };
        let peak = 3.3_f64.powf((-(x - 1.0).powi(2) / (2.0 * width * width)).exp());
        assert_close(
            wave.density().unwrap(),
            factor * 90.0 * x.powi(-5) * (-1.25 * x.powi(-4)).exp() * peak,
            0.03,
        );
    }
    // Pierson and Moskowitz's spectrum holds exp(−1.25 x⁻⁴) of its energy below x.
    let state = deep(Waves::pierson_moskowitz(3.0, 10.0))
        .sea_state()
        .unwrap();
    assert_close(
        state.short_wavelength / state.wavelength,
        (-(0.9_f64 * 0.995).ln() / 1.25).sqrt(),
        0.02,
    );
}

#[test]
fn the_wind_raises_the_seas_of_the_growth_laws() {
    let state = |waves: Waves| deep(waves).sea_state().unwrap();
    let full = state(Waves::new(Spectrum::PiersonMoskowitz).with_wind_speed(15.0));
    let at_mast_height = 1.026 * 15.0;
    assert_close(
        full.significant_height,
        0.21 * at_mast_height * at_mast_height / G,
        0.005,
    );
    assert_close(TAU / full.peak_period, 0.877 * G / at_mast_height, 0.005);

    let wind = Waves::new(Spectrum::Jonswap).with_wind_speed(15.0);
    let young = state(wind.clone().with_fetch(20_000.0));
    let fetch = G * 20_000.0 / 225.0;
    assert_close(
        young.significant_height,
        4.0 * (1.6e-7 * fetch).sqrt() * 225.0 / G,
        0.005,
    );
    assert_close(
        young.peak_period.recip(),
        3.5 * G / 15.0 / fetch.cbrt(),
        0.005,
    );
    for same in [
        wind.with_fetch(1e8),
        Waves::new(Spectrum::Jonswap).with_height(full.significant_height),
        Waves::new(Spectrum::PiersonMoskowitz).with_period(full.peak_period),
    ] {
        assert_close(
            state(same.clone()).significant_height,
            full.significant_height,
            0.01,
        );
        assert_close(state(same).peak_period, full.peak_period, 0.005);
    }
    let phillips = state(Waves::new(Spectrum::Phillips).with_wind_speed(15.0));
    assert_close(phillips.wavelength, TAU * 1.25_f64.sqrt() * 225.0 / G, 0.01);
    // The first moment of cos²θ is 8 / 3π.
    assert_close(
        phillips.spread,
        (-2.0 * (8.0 / (3.0 * PI)).ln()).sqrt(),
        0.03,
    );
}

#[test]
fn the_water_moves_with_the_asked_direction_and_spread() {
    for degrees in [0.0, 10.0, 25.0, 50.0_f64] {
        let spread = degrees.to_radians();
        let ocean = deep(
            Waves::jonswap(1.0, 8.0)
                .with_direction(2.0)
                .with_spread(spread)
                .with_seed(3),
        );
        let state = ocean.sea_state().unwrap();
        assert!(
            (state.direction - 2.0).abs() < 0.03 && (state.spread - spread).abs() < 0.03,
            "{state}"
        );
        let heading = DVec3::new(2_f64.cos(), 2_f64.sin(), 0.0);
        let velocity = |index| {
            DVec3::from(
                ocean
                    .query(1.1 * f64::from(index), [0.0, 0.0, 2.0])
                    .velocity,
            )
        };
        let velocities: Vec<_> = (0..20_000).map(velocity).collect();
        let variance = |along: DVec3| {
            mean(
                velocities
                    .iter()
                    .map(|velocity| velocity.dot(along).powi(2)),
            )
        };
        let (along, across) = (variance(heading), variance(heading.cross(DVec3::Z)));
        assert!(
            ((along - across) / (along + across) - (-2.0 * spread * spread).exp()).abs() < 0.03
        );
    }
}

#[test]
fn a_measured_sea_keeps_its_bands_and_their_directions() {
    // A swell going north and a wind sea going west, with nothing between them.
    let band = |direction| {
        Some(
            BandDirection::new(direction)
                .with_first_moment(0.9)
                .with_second_moment(direction, 0.7),
        )
    };
    let spectrum =
        MeasuredSpectrum::new(vec![0.1, 0.15, 0.2, 0.25], vec![4.0, 0.0, 1.0, 0.0]).unwrap();
    let directional = spectrum
        .clone()
        .with_directions(vec![band(FRAC_PI_2), None, band(PI), None])
        .unwrap();
    let ocean = deep(Waves::measured(directional.clone()));
    assert_close(
        four_deviations(&record(&ocean, [0.0; 2], 0.9, 12_000)),
        2.0,
        0.03,
    );
    assert_close(ocean.sea_state().unwrap().peak_period, 10.0, 0.005);
    for (frequency, variance, direction) in [(0.1, 0.2, FRAC_PI_2), (0.2, 0.05, PI)] {
        let waves = ocean
            .components()
            .iter()
            .filter(|wave| (wave.frequency - frequency).abs() <= 0.025);
        let moment: Complex64 = waves
            .map(|wave| Complex64::from_polar(wave.variance(), wave.direction))
            .sum();
        assert!((moment / variance - Complex64::from_polar(0.9, direction)).norm() < 0.03);
    }
    for spectrum in [spectrum, directional] {
        let turned = deep(
            Waves::measured(spectrum)
                .with_direction(-1.0)
                .with_spread(0.0),
        );
        assert_close(turned.sea_state().unwrap().direction, -1.0, 0.01);
    }
}

#[test]
fn a_tiled_sea_repeats_and_keeps_its_height() {
    let ocean = deep(Waves::jonswap(2.0, 7.0).with_tile(600.0));
    assert!(ocean.warnings().is_empty());
    assert_close(ocean.sea_state().unwrap().peak_period, 7.0, 0.05);
    assert!((ocean.height(5.0, [12.0, 34.0]) - ocean.height(5.0, [612.0, -1166.0])).abs() < 1e-5);
    let mut grid = vec![0.0; 256 * 256];
    ocean.height_grid(5.0, [0.0; 2], [600.0 / 256.0; 2], [256; 2], &mut grid);
    assert_close(four_deviations(&grid), 2.0, 0.01);
    assert!(mean(grid).abs() < 1e-3);
}

#[test]
fn grids_and_batches_agree_with_single_points_whatever_the_threads() {
    let run = |threads, seed| {
        let ocean = deep(Waves::jonswap(2.0, 7.0).with_seed(seed));
        let mut grid = vec![0.0; 90 * 70];
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| ocean.height_grid(3.0, [-50.0, 10.0], [2.0, 30.0], [90, 70], &mut grid));
        let nodes: Vec<_> = (0..90 * 70)
            .map(|i| {
                [
                    -50.0 + 2.0 * f64::from(i % 90),
                    10.0 + 30.0 * f64::from(i / 90),
                ]
            })
            .collect();
        let mut heights = vec![0.0; nodes.len()];
        pool.install(|| ocean.heights(3.0, &nodes, &mut heights));
        assert_eq!(grid, heights);
        assert!(
            nodes
                .iter()
                .zip(&grid)
                .all(|(&at, height)| (ocean.height(3.0, at) - height).abs() < 1e-4)
        );
        grid
    };
    assert_eq!(run(1, 0), run(3, 0));
    assert_ne!(run(1, 0), run(1, 1));
}
