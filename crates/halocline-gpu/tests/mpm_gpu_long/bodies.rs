//! Obstacles over hundreds of substeps, against the CPU.

use halocline::{
    DistanceField, Fill, Liquid, Mesh, Motion, Obstacle, ObstacleId, ParticleSettings,
    ParticleSolver, Particles, Shape,
};

use crate::scenes::*;

fn motion_of(liquid: &Particles, id: ObstacleId) -> Motion {
    liquid.obstacles().get(id).unwrap().motion()
}

#[test]
fn a_ball_bobs_as_on_the_cpu() {
    let [cpu, gpu] = both(pool([0.3, 0.3, 0.45], [0.3, 0.3, 0.25])).map(|mut liquid| {
        let ball = add_ball(&mut liquid, [0.15, 0.15, 0.13], 0.08, 300.0);
        run(&mut liquid, 3, 0.1);
        motion_of(&liquid, ball).position[2] - 0.13
    });
    println!("it rises by {cpu} and {gpu}");
    assert!(cpu > 0.05 && (gpu / cpu - 1.0).abs() < 0.02, "{cpu} {gpu}");
}

#[test]
fn a_light_ball_floats_though_its_loads_are_late() {
    let settings = pool([0.4, 0.4, 0.4], [0.4, 0.4, 0.15]);
    let [cpu, gpu] =
        [Particles::new(settings.clone()).unwrap(), late(settings)].map(|mut liquid| {
            let ball = add_ball(&mut liquid, [0.2, 0.2, 0.24], 0.1, 100.0);
            let mut heights = Vec::new();
            play(&mut liquid, 60, |liquid| {
                heights.push(motion_of(liquid, ball).position[2])
            });
            heights.split_off(30)
        });
    let mean = cpu.iter().sum::<f64>() / 30.0;
    assert!(
        gpu.iter().all(|height| (height - mean).abs() < SPACING),
        "{cpu:?} {gpu:?}"
    );
}

/// Each is sampled for the device: a carved cup, and a mesh with no thickness to speak of.
#[test]
fn sampled_shapes_hold_liquid_and_bear_its_weight() {
    let field = |shape| DistanceField::new(&shape).unwrap();
    let hollow =
        field(Shape::cuboid([0.2, 0.2, 0.4]).placed([0.0, 0.0, 0.1], [1.0, 0.0, 0.0, 0.0]));
    let carved = field(Shape::cuboid([0.3; 3]))
        .difference(hollow, 0.0)
        .unwrap();
    let corner = |k: usize| [k & 1, k >> 1 & 1, k >> 2].map(|end| 0.2 * end as f64 - 0.1);
    let faces = [
        [0, 2, 3, 1],
        [0, 1, 5, 4],
        [1, 3, 7, 5],
        [3, 2, 6, 7],
        [2, 0, 4, 6],
    ];
    let triangles = faces
        .iter()
        .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let open_box = Mesh::new((0..8).map(corner).collect(), triangles.collect()).unwrap();
    let sheet = DistanceField::sheet(&open_box, 0.002).unwrap();
    for cup in [carved, sheet] {
        let water = Fill::cuboid([-0.1; 3], [0.1, 0.1, 0.05]);
        let settings = ParticleSettings::new(ParticleSolver::Mpm, SPACING)
            .with_sound_speed(10.0)
            .with_fill(Liquid::default(), water);
        let [cpu, gpu] = both(settings).map(|mut liquid| {
            let start = liquid.size();
            let cup = add(
                &mut liquid,
                Obstacle::from_field(cup.clone()),
                moving([0.0; 3], [0.1, 0.0, 0.0]),
            );
            run(&mut liquid, 1, 0.4);
            let middle = motion_of(&liquid, cup).position;
            for particle in liquid.iter() {
                let off = |axis: usize| (particle.position[axis] - middle[axis]).abs();
                assert!((0..3).all(|axis| off(axis) < 0.1), "{particle:?}");
            }
            assert_eq!(liquid.size(), start);
            let load = liquid.obstacles().get(cup).unwrap().load().force[2];
            let weight = liquid.mass() * GRAVITY[2] - liquid.momentum()[2] / 0.4;
            (load / weight, center_of_mass(&liquid))
        });
        println!("{cpu:?} {gpu:?}");
        assert!(
            (gpu.0 - 1.0).abs() < 1e-3 && distance(cpu.1, gpu.1) < 0.1 * SPACING,
            "{cpu:?} {gpu:?}"
        );
    }
}
