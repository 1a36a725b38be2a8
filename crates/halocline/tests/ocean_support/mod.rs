//! What the ocean's tests share.

use halocline::{Ocean, Water, Waves};

pub const G: f64 = 9.81;

pub fn deep(waves: Waves) -> Ocean {
    Ocean::new(Water::default(), &waves).unwrap()
}

#[track_caller]
pub fn assert_close(value: f64, expected: f64, share: f64) {
    assert!(
        (value - expected).abs() <= share * expected.abs(),
        "{value} is not within {share} of {expected}"
    );
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values
        .into_iter()
        .fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// What a wave gauge reads, every `step` seconds.
pub fn record(ocean: &Ocean, at: [f64; 2], step: f64, count: u32) -> Vec<f64> {
    (0..count)
        .map(|index| ocean.height(step * f64::from(index), at))
        .collect()
}
