//! All five levels at once, for long enough to show a drift.

use halocline::Level::{Lattice, Particles, Stokes};
use halocline::{LevelMode, Ocean, Solver, Water, Waves, World};

use crate::nest::*;

#[test]
fn five_levels_follow_a_buoy_for_ten_seconds() {
    let swell = Ocean::new(Water::default().with_depth(0.4), &Waves::jonswap(0.04, 4.0));
    let mut world = World::new(swell.unwrap());
    world.set_surface(surface(4.0)).unwrap();
    for zone in [particles(0.5), lattice(0.024, 0.002), stokes(8e-5, 1e-5)] {
        world.set_zone(zone).unwrap();
    }
    let mut buoy = Buoy::new(&mut world, 0.12, 500.0);
    world.follow(buoy.id, [0.0, 0.0, -0.2]).unwrap();
    for _ in 0..1000 {
        buoy.step(&mut world);
        assert_eq!(world.query(world.focus()).level, Some(Stokes));
    }

    assert_eq!(world.levels().count(), 5);
    for report in world.levels() {
        println!("{report}");
        assert!(report.on && report.mode != LevelMode::Slowed && report.switches <= 1);
        assert!((report.clock - 10.0).abs() < 1e-12);
    }
    assert!(ZONES.iter().all(|&level| world.work(level).steps >= 1000));
    // The solvers' own clocks, which no report can make up.
    let (particles, lattice) = (world.particles().unwrap(), world.lattice().unwrap());
    for clock in [
        particles.time(),
        lattice.time(),
        world.stokes().unwrap().time(),
    ] {
        assert_below("error in a clock", (clock - 10.0).abs(), 1e-9);
    }
    assert_below(
        "leak over the mass",
        leak(&world) / world.ledger().mass_start,
        1e-6,
    );
}

#[test]
fn a_closed_pool_keeps_its_mass_as_zones_circle_and_switch() {
    let mut world = pool_nest();
    let zone_mass = world.level(Particles).unwrap().held.mass;
    let (start, mut drift, mut offs) = (world.ledger().mass_end, 0.0_f64, 0);
    for step in 0..6000 {
        let (sine, cosine) = (world.time() / 0.8).sin_cos();
        world
            .set_focus([0.8 * cosine, 0.8 * sine, MIDWATER[2]])
            .unwrap();
        if step % 120 == 100 {
            world.set_enabled(Particles, false).unwrap();
            // With the zones off, this is summed from the surface's cells and nothing else.
            let surface = world.surface().unwrap();
            let depths: f64 = surface.grid().cells().map(|cell| surface.depth(cell)).sum();
            drift = drift.max((depths * 0.01 * shallows().density() - start).abs());
            offs += 1;
        } else if step % 120 == 110 {
            world.set_enabled(Particles, true).unwrap();
        }
        world.step(STEP).unwrap();
        drift = drift.max((world.ledger().mass_end - start).abs());
    }
    assert_eq!((offs, on(&world)), (50, [true; 4]));
    assert!(
        [Particles, Lattice, Stokes]
            .iter()
            .all(|&it| world.level(it).unwrap().switches > 100)
    );
    assert_below("drift over the zone's mass", drift / zone_mass, 1e-3);
    let surface = world.surface().unwrap();
    let highest =
        (surface.grid().cells()).fold(0.0_f64, |most, it| most.max(surface.height(it).abs()));
    assert_below("waves that the zones have raised", highest, 0.5 * SPACING);
}
