//! Races the ocean's heights against a scalar sum with the standard sine, on one thread, and prints
//! rows of a Markdown table: `| work | ours | peer | ratio |`.

use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::{Duration, Instant};

use halocline::{Ocean, Water, Waves};

const TIME: f64 = 12.5;
/// Few enough that a round of the scalar sum is seldom interrupted, which would flatter the ratio.
const POINTS: usize = 256;
/// The two must agree this closely, in metres, or they did not do the same work.
const AGREEMENT: f64 = 1e-4;

/// A component with all that does not depend on the point worked out beforehand.
struct Term {
    amplitude: f64,
    wavenumber: f64,
    heading: [f64; 2],
    phase: f64,
}

impl Term {
    fn angle(&self, [x, y]: [f64; 2]) -> f64 {
        self.wavenumber * (self.heading[0] * x + self.heading[1] * y) + self.phase
    }
}

fn terms(ocean: &Ocean) -> Vec<Term> {
    (ocean.components().iter())
        .map(|wave| Term {
            amplitude: wave.amplitude,
            wavenumber: wave.wavenumber,
            heading: [wave.direction.cos(), wave.direction.sin()],
            phase: (wave.phase - TAU * wave.frequency * TIME).rem_euclid(TAU),
        })
        .collect()
}

fn plain_sum(terms: &[Term], at: [f64; 2]) -> f64 {
    terms
        .iter()
        .map(|term| term.amplitude * term.angle(at).cos())
        .sum()
}

/// The plain sum in single precision, where the standard sine is quicker.
fn plain_sum_f32(terms: &[[f32; 4]], at: [f64; 2]) -> f64 {
    let [x, y] = at.map(|part| part as f32);
    terms
        .iter()
        .map(|[amplitude, kx, ky, phase]| amplitude * (kx * x + ky * y + phase).cos())
        .sum::<f32>()
        .into()
}

/// The choppy surface of deep water by Newton's method, which stops as the engine's does: at a
/// step of a few centimetres, which it then applies to the height.
fn choppy_sum(terms: &[Term], rise: f64, at: [f64; 2]) -> f64 {
    let mut label = at;
    loop {
        let [mut miss_x, mut miss_y] = [label[0] - at[0], label[1] - at[1]];
        let [mut lift, mut slope_x, mut slope_y, mut xx, mut xy, mut yy] =
            [rise, 0.0, 0.0, 1.0, 0.0, 1.0];
        for term in terms {
            let (sin, cos) = term.angle(label).sin_cos();
            let (sway, up, [x, y]) = (term.amplitude * sin, term.amplitude * cos, term.heading);
            let (kx, ky) = (term.wavenumber * x, term.wavenumber * y);
            lift += up;
            (miss_x, miss_y) = (miss_x - sway * x, miss_y - sway * y);
            (slope_x, slope_y) = (slope_x - sway * kx, slope_y - sway * ky);
            (xx, xy, yy) = (xx - up * kx * x, xy - up * kx * y, yy - up * ky * y);
        }
        let determinant = xx * yy - xy * xy;
        let step = [
            (xy * miss_y - yy * miss_x) / determinant,
            (xy * miss_x - xx * miss_y) / determinant,
        ];
        if step[0].hypot(step[1]) < 0.03 {
            return lift + slope_x * step[0] + slope_y * step[1];
        }
        label = [label[0] + step[0], label[1] + step[1]];
    }
}

/// The heights that `work` writes, and its best time in nanoseconds for each.
fn time(count: usize, work: impl Fn(&mut [f64])) -> (Vec<f64>, f64) {
    let mut heights = vec![0.0; count];
    let mut best = Duration::MAX;
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < 3 || start.elapsed() < Duration::from_millis(400) {
        let round = Instant::now();
        work(black_box(&mut heights));
        best = best.min(round.elapsed());
        rounds += 1;
    }
    (heights, best.as_secs_f64() * 1e9 / count as f64)
}

fn time_each(points: &[[f64; 2]], height: impl Fn([f64; 2]) -> f64) -> (Vec<f64>, f64) {
    time(points.len(), |out| {
        out.iter_mut()
            .zip(points)
            .for_each(|(out, &at)| *out = height(at))
    })
}

fn assert_same(ours: &[f64], peer: &[f64], agreement: f64) {
    let worst = ours
        .iter()
        .zip(peer)
        .map(|(a, b)| (a - b).abs())
        .fold(0.0, f64::max);
    assert!(worst < agreement, "the heights differ by {worst} m");
}

fn row(work: &str, ours: f64, peer: f64) {
    println!(
        "| {work} | {ours:.0} ns a point | {peer:.0} ns a point | {:.1}x |",
        peer / ours
    );
}

fn nodes(side: usize, spacing: f64) -> Vec<[f64; 2]> {
    (0..side * side)
        .map(|index| {
            [
                (index % side) as f64 * spacing,
                (index / side) as f64 * spacing,
            ]
        })
        .collect()
}

fn main() {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .expect("no pool exists yet");
    let ocean =
        |waves: Waves| Ocean::new(Water::default(), &waves).expect("these settings are valid");
    let sea = Waves::jonswap(2.0, 8.0);
    let (choppy, plain) = (ocean(sea.clone()), ocean(sea.clone().with_choppiness(0.0)));
    let points = nodes(POINTS.isqrt(), 12.4);
    let terms = terms(&plain);
    let rise = terms
        .iter()
        .map(|term| 0.5 * term.wavenumber * term.amplitude.powi(2))
        .sum();
    let narrow = |term: &Term| {
        [
            term.amplitude,
            term.wavenumber * term.heading[0],
            term.wavenumber * term.heading[1],
            term.phase,
        ]
        .map(|part| part as f32)
    };
    let terms_f32: Vec<_> = terms.iter().map(narrow).collect();

    let ours_plain = time(POINTS, |out| plain.heights(TIME, &points, out));
    let ours_choppy = time(POINTS, |out| choppy.heights(TIME, &points, out));
    let ours_alone = time_each(&points, |at| choppy.height(TIME, at));
    let peer_plain = time_each(&points, |at| plain_sum(&terms, at));
    let peer_f32 = time_each(&points, |at| plain_sum_f32(&terms_f32, at));
    let peer_choppy = time_each(&points, |at| choppy_sum(&terms, rise, at));
    assert_same(&ours_plain.0, &peer_plain.0, AGREEMENT);
    assert_same(&ours_plain.0, &peer_f32.0, AGREEMENT);
    assert_same(&ours_choppy.0, &peer_choppy.0, AGREEMENT);
    assert_same(&ours_alone.0, &peer_choppy.0, AGREEMENT);

    let heights = format!(
        "Ocean heights, {} components, {}",
        terms.len(),
        halocline::simd_name()
    );
    row(
        &format!("{heights}: choppiness 0, against a scalar sum"),
        ours_plain.1,
        peer_plain.1,
    );
    row(
        &format!("{heights}: choppiness 0, against a scalar sum in f32"),
        ours_plain.1,
        peer_f32.1,
    );
    row(
        &format!("{heights}: choppy, against the same inversion in scalar code"),
        ours_choppy.1,
        peer_choppy.1,
    );
    row(
        &format!("{heights}: choppy, against a scalar sum that does no inversion"),
        ours_choppy.1,
        peer_plain.1,
    );
    row(
        &format!("{heights}: choppy, one call a point, against the same inversion"),
        ours_alone.1,
        peer_choppy.1,
    );

    let tiled = ocean(sea.with_components(2048).with_tile(512.0));
    let points = nodes(512, 1.0);
    let by_fft = time(points.len(), |out| {
        tiled.height_grid(TIME, [0.0; 2], [1.0; 2], [512; 2], out)
    });
    let by_sum = time(points.len(), |out| tiled.heights(TIME, &points, out));
    assert_same(&by_fft.0, &by_sum.0, 3.0 * AGREEMENT);
    let work = format!(
        "Ocean grid, 512 x 512, {} components, choppy: by FFT, against our direct sum",
        tiled.component_count()
    );
    row(&work, by_fft.1, by_sum.1);
}
