//! Bodies that only the lattice or Stokes flow resolves.

use halocline::Level::Stokes;
use halocline::{
    Domain, GridFlow, LatticeSettings, Ocean, Shape, StokesSettings, World, ZoneSettings,
};

use crate::hosts::*;
use crate::pond::*;

const MIDWATER: [f64; 3] = [0.0, 0.0, -0.2];

fn follow(host: &mut Host) -> halocline::Motion {
    let motion = host.step();
    host.world_mut().set_focus(motion.position).unwrap();
    motion
}

#[test]
fn the_lattice_bears_a_bead_that_is_too_small_for_the_particles() {
    let bead = body(&Shape::sphere(0.006), 1.03, MIDWATER);
    let [mut alone, _] = hosts(&bead, &still(), MIDWATER, &[]);
    let expected = alone.run(0.4).velocity[2];
    let zones = [particles(0.25), lattice(0.024, 0.002)];
    for mut host in hosts(&bead, &still(), MIDWATER, &zones) {
        let path: Vec<_> = (0..40).map(|_| follow(&mut host)).collect();
        assert!(host.resolved() > 0.95, "{}", host.resolved());
        assert_eq!(
            host.world().particles().unwrap().obstacles().iter().count(),
            0
        );
        // Through the water, which settles a little in a new particle zone.
        let water = host.world().query([0.04, 0.0, path[39].position[2]]);
        let speed = path[39].velocity[2] - water.velocity[2];
        // Six cells across are too few for its drag: see docs/limits.md.
        assert_below("error in the speed", (speed / expected - 1.0).abs(), 0.4);
    }
}

/// A tank of syrup on a lattice, with a zone of Stokes flow in it.
fn syrup(world: &mut World) {
    let domain = Domain::cube(0.04, 0.004).unwrap();
    (world.set_lattice(LatticeSettings::new(domain, DENSITY, 1.0))).unwrap();
    let zone = StokesSettings::new(Domain::cube(0.02, 0.002).unwrap(), DENSITY, 1.0);
    world.set_zone(ZoneSettings::stokes(zone)).unwrap();
}

#[test]
fn a_fixed_domain_shares_a_body_with_its_zone() {
    let bead = body(&Shape::sphere(0.006), 1.2, [0.0; 3]);
    let [plain, shared] = [false, true].map(|is_on| {
        let [mut host, _] = bead.in_both_hosts(&Ocean::calm(Default::default()).unwrap(), STEP);
        syrup(host.world_mut());
        host.world_mut().set_enabled(Stokes, is_on).unwrap();
        let speed = host.run(0.3).velocity[2];
        assert_close(host.resolved(), 1.0, 1e-12);
        assert_close(host.force().z / (bead.mass * GRAVITY), 1.0, 0.01);
        assert_eq!(
            host.world()
                .stokes()
                .map(|it| it.obstacles().iter().count()),
            is_on.then_some(1)
        );
        speed
    });
    // Stokes's law, with the first correction for walls 6.7 radii away.
    let exact = -2.0 / 9.0 * 0.2 * DENSITY * GRAVITY * 0.006_f64.powi(2) * (1.0 - 2.0 / 6.7);
    assert!(plain != shared);
    assert_below("error in the speed", (shared / exact - 1.0).abs(), 0.25);
}

#[test]
fn what_two_levels_disagree_on_fades_when_the_zone_stops() {
    let bead = body(&Shape::sphere(0.006), 1.2, [0.0; 3]);
    let [mut host, _] = bead.in_both_hosts(&Ocean::calm(Default::default()).unwrap(), STEP);
    syrup(host.world_mut());
    let before = host.run(0.3).velocity[2];
    host.world_mut().set_enabled(Stokes, false).unwrap();
    let (mut last, mut jump) = (before, 0.0_f64);
    for motion in host.record(0.4) {
        jump = jump.max((motion.velocity[2] - last).abs());
        last = motion.velocity[2];
    }
    // The lattice has only three cells across the bead.
    let gap = (last - before).abs();
    assert!(gap > 0.1 * before.abs(), "{before} and {last} agree");
    assert_below("jump over the difference", jump / gap, 0.2);
}

#[test]
fn a_grain_sinks_in_stokes_flow_as_its_hull_model_says() {
    let grain = body(&Shape::sphere(2.5e-5), 8.0, MIDWATER);
    let [mut alone, _] = hosts(&grain, &still(), MIDWATER, &[]);
    let expected = alone.run(0.1).velocity[2];
    let zones = [particles(0.25), lattice(0.016, 0.004), stokes(1e-4, 1e-5)];
    let [mut host, _] = hosts(&grain, &still(), MIDWATER, &zones);
    if let Host::Embedded(simulation, id, _) = &mut host {
        simulation.world_mut().follow(*id, [0.0; 3]).unwrap();
    }
    let motion = host.run(0.4);
    assert!(host.resolved() > 0.9, "{}", host.resolved());
    let water = host.world().query([0.008, 0.0, motion.position[2]]);
    let speed = motion.velocity[2] - water.velocity[2];
    assert_below("error in the speed", (speed / expected - 1.0).abs(), 0.25);
}
