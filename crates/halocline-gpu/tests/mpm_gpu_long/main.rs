//! MPM at full size, and over many frames.

mod bodies;
#[allow(dead_code)]
#[path = "../gpu/mpm/scenes.rs"]
mod scenes;
#[allow(dead_code)]
#[path = "../gpu/support.rs"]
mod support;

use halocline::{
    DensityGrid, Emitter, Fill, Liquid, Motion, Obstacle, ParticleSettings, ParticleSolver,
    Particles, Place, Push, Shape, Tank,
};
use halocline_gpu::{Gpu, MpmBuffers, wgpu};

#[test]
fn one_point_six_million_particles_step_within_the_default_limits() {
    let size = [60.0, 25.0, 40.0];
    let settings = ParticleSettings::new(ParticleSolver::Mpm, 0.2)
        .with_interactive(true)
        .with_tank(Tank::volume([0.0; 3], size))
        .with_fill(
            Liquid::default(),
            Fill::cuboid([0.0; 3], [25.6, 25.0, 20.0]),
        );
    let (device, queue) = support::own_device(wgpu::Limits::defaults());
    let mut on_gpu = Gpu::from_device(device, queue)
        .mpm(settings.clone())
        .unwrap();
    let mut on_cpu = Particles::new(settings).unwrap();
    assert_eq!(on_gpu.size(), 1_600_000);

    let push = Push::new([20.0, -1.0, 15.0], [0.0, 1.0, 0.0], 4.0, [10.0, 0.0, 0.0]).unwrap();
    let [cpu, gpu] = [&mut on_cpu, &mut on_gpu].map(|liquid| {
        liquid.push(&push).unwrap();
        for _ in 0..4 {
            assert_eq!(liquid.step(1.0 / 60.0).unwrap().substeps, 1);
        }
        assert_eq!(liquid.iter().count(), 1_600_000);
        liquid.momentum()
    });
    println!("momentum: {cpu:?} {gpu:?}");
    assert!(cpu[0] > 1e6 && cpu[2] < -1e6, "{cpu:?}");
    assert!(
        [0, 2]
            .iter()
            .all(|&axis| (gpu[axis] / cpu[axis] - 1.0).abs() < 1e-3),
        "{cpu:?} {gpu:?}"
    );

    let grid = DensityGrid::new([0.0; 3], size, 0.4).unwrap();
    MpmBuffers::density(&mut on_gpu, &grid).unwrap();
    assert_eq!(MpmBuffers::of(&mut on_gpu).unwrap().count, 1_600_000);
    on_gpu.step(1.0 / 60.0).unwrap();
}

/// A tank of 2,048 particles, with a wall whose face is at x = 0.
fn small_tank(gpu: &Gpu, change: fn(ParticleSettings) -> ParticleSettings) -> Particles {
    let settings = ParticleSettings::new(ParticleSolver::Mpm, 0.1)
        .with_interactive(true)
        .with_tank(Tank::volume([0.0; 3], [3.2, 0.8, 2.4]))
        .with_fill(Liquid::default(), Fill::cuboid([0.0; 3], [3.2, 0.8, 0.8]));
    let mut liquid = gpu.mpm(change(settings)).unwrap();
    let wall = Shape::cuboid([4.0, 2.0, 6.0]).placed([-2.0, 0.4, 1.2], [1.0, 0.0, 0.0, 0.0]);
    liquid.obstacles_mut().insert(Obstacle::new(&wall).unwrap());
    liquid
}

fn play(liquid: &mut Particles, gpu: &Gpu) {
    liquid.step(1.0 / 60.0).unwrap();
    gpu.device()
        .poll(wgpu::PollType::wait_indefinitely())
        .unwrap();
}

#[test]
fn hard_stirring_without_waiting_overflows_nothing_and_keeps_the_volume() {
    let gpu = Gpu::new().unwrap().without_waiting();
    let mut liquid = small_tank(&gpu, |settings| settings);
    for frame in 0..4000 {
        let phase = std::f64::consts::TAU * f64::from(frame.min(3600)) / 180.0;
        let motion = Motion {
            position: [0.7 * (1.0 - phase.cos()), 0.0, 0.0],
            velocity: [0.7 * std::f64::consts::TAU / 3.0 * phase.sin(), 0.0, 0.0],
            ..Motion::default()
        };
        (liquid.obstacles_mut().iter_mut()).for_each(|(_, wall)| wall.set_motion(motion).unwrap());
        if frame < 3600 {
            let (sine, cosine) = (2.3 * phase).sin_cos();
            let origin = [2.2 + 0.6 * cosine, -1.0, 0.7 + 0.5 * sine];
            let push = Push::new(
                origin,
                [0.0, 1.0, 0.0],
                0.5,
                [-6.0 * sine, 1.0, 6.0 * cosine],
            );
            liquid.push(&push.unwrap()).unwrap();
        }
        play(&mut liquid, &gpu);
    }
    let is_home = (0..3).any(|_| {
        gpu.device()
            .poll(wgpu::PollType::wait_indefinitely())
            .unwrap();
        liquid.set_device(None).is_ok()
    });
    assert!(is_home && liquid.iter().count() == 2048);
    let level = 2.0 * liquid.iter().map(|one| one.position[2]).sum::<f64>() / 2048.0;
    println!("it keeps {:.1} % of its level", 100.0 * level / 0.8);
    assert!((0.85..1.15).contains(&(level / 0.8)), "{level}");
}

/// Only Vulkan and DirectX 12 list their allocations.
#[cfg(not(target_vendor = "apple"))]
#[test]
fn a_steady_frame_leaves_no_new_buffer() {
    let gpu = Gpu::new().unwrap();
    let mut liquid = small_tank(&gpu, |settings| {
        let jet = Emitter::new([2.0, 0.4, 1.5], 0.12, [0.0, 0.0, -2.0]);
        let drain = Place::cuboid([2.9, 0.0, 0.0], [3.2, 0.3, 0.2]);
        settings
            .with_emitter(Liquid::default(), jet)
            .with_drain(drain)
    });
    let grid = DensityGrid::new([0.0; 3], [3.2, 0.8, 2.4], 0.2).unwrap();
    let [warm, later] = [20, 60].map(|frames| {
        for _ in 0..frames {
            liquid.query([1.0, 0.4, 0.3]);
            MpmBuffers::density(&mut liquid, &grid).unwrap();
            play(&mut liquid, &gpu);
        }
        let allocations = gpu
            .device()
            .generate_allocator_report()
            .unwrap()
            .allocations;
        allocations.len()
    });
    assert_eq!(warm, later);
}
