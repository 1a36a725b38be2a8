//! The largest built-in liquid, drawn from the GPU's buffers.

use halocline::{Fill, Liquid, Ocean, ParticleSettings, ParticleSolver, Tank, Water, World};
use halocline_gpu::Gpu;
use halocline_render::{Camera, Offscreen, Options, ParticleStyle, Snapshot};

#[test]
fn a_million_and_a_half_particles_look_as_forty_thousand_do() {
    let (gpu, size) = (Gpu::new().unwrap(), [480, 300]);
    let mut offscreen = Offscreen::new(gpu.device(), gpu.queue(), size).unwrap();
    let camera = Camera::looking([70.0, -40.0, 60.0], [20.0, 40.0, 12.0]);
    let [x, y] = (camera.project([20.0, 20.0, 20.0], size).unwrap()).map(|at| at as u32);
    let [coarse, fine] = [(1.0, 40_000), (0.292, 1_600_000)].map(|(spacing, count)| {
        let water = Fill::cuboid([0.0, 20.0, 0.0], [40.0, 60.0, 25.0]);
        let settings = ParticleSettings::new(ParticleSolver::Mpm, spacing)
            .with_tank(Tank::volume([0.0; 3], [100.0, 60.0, 50.0]))
            .with_fill(Liquid::default(), water);
        let mut world = World::new(Ocean::calm(Water::default()).unwrap());
        world.set_particles(settings).unwrap();
        let liquid = world.particles_mut().unwrap();
        liquid.set_device(Some(gpu.mpm_device())).unwrap();
        assert!(liquid.size() >= count);

        let (mut snapshot, mut options) = (Snapshot::default(), Options::default());
        snapshot.capture(&world, &options);
        [ParticleStyle::Liquid, ParticleStyle::Spheres].map(|style| {
            options.particles.style = style;
            let picture = offscreen.draw(&snapshot, &camera, &options).unwrap();
            let distance = offscreen.distances().unwrap()[(y * size[0] + x) as usize];
            (picture.pixel([x, y]), distance)
        })
    });
    println!("{coarse:?}\n{fine:?}");
    for ((_, coarse), ([red, _, blue, _], fine)) in coarse.into_iter().zip(fine) {
        assert!((coarse - fine).abs() < 2.0 && blue / 2 > red / 2 + 20);
    }
    let gaps = (coarse[0].0.into_iter().zip(fine[0].0)).map(|(one, other)| one.abs_diff(other));
    assert!(gaps.max() < Some(12));
}
