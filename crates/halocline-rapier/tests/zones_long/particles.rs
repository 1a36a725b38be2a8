//! A body's load as it passes between the hull model and a particle zone.

use glam::DVec3;
use halocline::Level::Particles;
use halocline::{Groups, Motion, Overrides, Shape, World};

use crate::hosts::*;
use crate::pond::*;

const UNDER: [f64; 3] = [0.0, 0.0, -0.2];

/// How deep in a body the deepest particle lies, in spacings, away from the zone's driven layer.
fn intrusion(world: &World, body: &Subject, motion: &Motion) -> f64 {
    let mut obstacle = halocline::Obstacle::new(body.solid.shape()).unwrap();
    obstacle.set_motion(*motion).unwrap();
    let [low, high] = world
        .level(Particles)
        .unwrap()
        .bounds
        .unwrap()
        .map(DVec3::from);
    let places = world.particles().unwrap().iter();
    let places = places.map(|it| DVec3::from(world.frame(Particles).world_point(it.position)));
    let inside = places.filter(|at| at.cmpgt(low).all() && at.cmplt(high).all());
    inside
        .map(|at| -obstacle.distance(at.into()) / SPACING)
        .fold(f64::MIN, f64::max)
}

#[test]
fn a_draft_moves_by_under_five_percent_as_the_zone_passes_over_it() {
    let ball = body(&Shape::sphere(0.15), 0.5, [0.0; 3]);
    let crate_ = body(&Shape::cuboid([0.36, 0.36, 0.3]), 0.8, [0.0, 0.0, -0.09]);
    let start = [-0.9, 0.0, -0.2];
    let [embedded, _] = hosts(&ball, &still(), start, &[particles(0.55)]);
    let [_, adapter] = hosts(&crate_, &still(), start, &[particles(0.55)]);
    for (mut host, subject, draft) in [(embedded, ball, 0.15), (adapter, crate_, 0.24)] {
        let (mut moved, mut jump, mut last) = (0.0_f64, 0.0_f64, [0.0, 1.0]);
        let (mut borne, mut leap) = (0.0_f64, 0.0_f64);
        for step in 0..360 {
            let focus = [start[0] + 0.5 * STEP * f64::from(step), 0.0, start[2]];
            host.world_mut().set_focus(focus).unwrap();
            moved = moved.max((host.step().position[2] - subject.start.position[2]).abs());
            let now = [host.resolved(), host.force().z / (subject.mass * GRAVITY)];
            (borne, leap) = (borne.max(now[0]), leap.max((now[0] - last[0]).abs()));
            (jump, last) = (jump.max((now[1] - last[1]).abs()), now);
        }
        assert!(
            borne > 0.99 && last[0] == 0.0,
            "{borne} and then {}",
            last[0]
        );
        assert_below("change of the draft", moved / draft, 0.05);
        assert_below("change of the share in a step", leap, 0.1);
        assert_below("change of the load in a step, over the weight", jump, 0.1);
    }
}

#[test]
fn a_load_does_not_jump_as_the_zone_switches() {
    let ball = body(&Shape::sphere(0.15), 0.5, [0.0; 3]);
    for mut host in hosts(&ball, &still(), UNDER, &[particles(0.45)]) {
        let (mut last, mut switching, mut steady) = (DVec3::ZERO, 0.0_f64, 0.0_f64);
        for step in 0..180 {
            let is_on = (20..140).contains(&step);
            host.world_mut().set_enabled(Particles, is_on).unwrap();
            let height = host.step().position[2];
            assert!(height.abs() < 0.05 * 0.15, "{height} in step {step}");
            let jump = host.force().distance(last) / (ball.mass * GRAVITY);
            last = host.force();
            match step {
                0 => {}
                60..140 => steady = steady.max(jump),
                1..25 | 140.. => switching = switching.max(jump),
                _ => continue,
            }
            assert_eq!(host.resolved() > 0.95, (60..140).contains(&step));
        }
        assert_below("jump at a switch, over the weight", switching, 0.05);
        assert_below(
            "that, over the particles' own noise",
            switching / steady,
            1.0,
        );
    }
}

#[test]
fn what_particles_would_misjudge_keeps_its_hull_model() {
    let ball = Shape::sphere(0.15);
    let mut given = body(&ball, 0.25, [0.0; 3]);
    given.overrides = Overrides::default().with_volume(0.5 * given.solid.volume());
    for (name, subject, draft, is_obstacle) in [
        (
            "small",
            body(&Shape::sphere(0.04), 0.5, [0.0; 3]),
            0.04,
            false,
        ),
        (
            "thin",
            body(&Shape::cuboid([0.3, 0.3, 0.08]), 0.5, [0.0; 3]),
            0.04,
            true,
        ),
        (
            "light",
            body(&Shape::cuboid([0.3; 3]), 0.2, [0.0, 0.0, 0.09]),
            0.06,
            true,
        ),
        (
            "large",
            body(&Shape::cuboid([1.6, 0.5, 0.3]), 0.5, [0.0; 3]),
            0.15,
            true,
        ),
        ("half in", body(&ball, 0.5, [0.35, 0.0, 0.0]), 0.15, true),
        ("overridden", given, 0.15, true),
    ] {
        let [_, mut host] = hosts(&subject, &still(), UNDER, &[particles(0.35)]);
        let (mut moved, mut motion) = (0.0_f64, subject.start);
        for _ in 0..100 {
            motion = host.step();
            moved = moved.max((motion.position[2] - subject.start.position[2]).abs());
            assert_eq!(host.resolved(), 0.0, "{name}");
        }
        // A float follows the ripples that a new zone raises, however little it draws.
        assert_below(name, moved, f64::max(0.05 * draft, 0.1 * SPACING));
        let obstacles = host.world().particles().unwrap().obstacles().iter().count();
        assert_eq!(obstacles, usize::from(is_obstacle), "{name}");
        assert!(
            !is_obstacle || intrusion(host.world(), &subject, &motion) < 0.0,
            "{name}"
        );
    }
}

#[test]
fn a_barge_stirs_the_zone_that_it_runs_through_and_keeps_its_way() {
    let mut barge = body(&Shape::cuboid([1.6, 0.4, 0.2]), 0.5, [-1.3, 0.0, 0.0]);
    barge.start.velocity[0] = 0.6;
    let [mut alone, _] = hosts(&barge, &still(), UNDER, &[]);
    let [mut host, _] = hosts(&barge, &still(), UNDER, &[particles(0.35)]);
    let [free, end] = [alone.run(1.2), host.run(1.2)];
    assert!(end.position[0] + 0.8 > 0.0 && host.resolved() == 0.0);
    assert_below("intrusion", intrusion(host.world(), &barge, &end), 0.25);
    let ahead = host.world().query([end.position[0] + 0.85, 0.0, -0.06]);
    assert_eq!(ahead.level, Some(Particles));
    assert!(ahead.velocity[0] > 0.4 * end.velocity[0], "{ahead:?}");
    let lost = [free, end].map(|motion| motion.velocity[0] / 0.6);
    assert_below("change of the speed", (lost[1] / lost[0] - 1.0).abs(), 0.1);
}

#[test]
fn a_body_that_meets_no_particles_still_floats() {
    let ball = body(&Shape::sphere(0.15), 0.5, [0.0; 3]);
    let [Host::Embedded(mut simulation, id, _), _] =
        hosts(&ball, &still(), UNDER, &[particles(0.45)])
    else {
        unreachable!()
    };
    simulation
        .world_mut()
        .set_groups(id, Groups::new(0, 0))
        .unwrap();
    (0..50).for_each(|_| simulation.step(STEP).unwrap());
    assert_below(
        "sinking",
        simulation.motion(id).unwrap().position[2].abs(),
        0.05 * 0.15,
    );
}

#[test]
fn a_world_that_is_restored_in_a_handover_loads_its_body_alike() {
    let ball = body(&Shape::sphere(0.15), 0.5, [0.0; 3]);
    let [Host::Embedded(mut simulation, id, _), _] =
        hosts(&ball, &still(), UNDER, &[particles(0.4)])
    else {
        unreachable!()
    };
    (0..12).for_each(|_| simulation.step(STEP).unwrap());
    let share = simulation.world().load(id).unwrap().resolved();
    assert!(0.1 < share && share < 0.9, "{share}");
    let original = simulation.world().clone();
    let restored = World::restore(&original.save().unwrap()).unwrap();
    let [one, other] = [original, restored].map(|mut world| {
        let loads = (0..10).map(|step| {
            world.set_enabled(Particles, step < 5).unwrap();
            world.step(STEP).unwrap();
            world.load(id).unwrap().parts([0.0; 6])
        });
        loads.collect::<Vec<_>>()
    });
    assert!(one[9].flow.force[2] != 0.0);
    assert_eq!(one, other);
}
