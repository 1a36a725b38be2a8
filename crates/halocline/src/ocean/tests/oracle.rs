//! The field as its equations read, in double precision. It maps labels to places, so it needs no
//! inversion and shares no method with the kernels.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::ocean::Ocean;

pub struct Particle {
    pub position: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
    /// p / ρg, which is negative in the air.
    pub head: f64,
}

pub fn particle(ocean: &Ocean, time: f64, label: DVec3) -> Particle {
    let water = ocean.water();
    let choppiness = f64::from(ocean.sea.as_ref().unwrap().field.choppiness);
    let current = DVec3::from(water.current());
    let mut particle = Particle {
        position: label + (current * time).with_z(water.level()),
        velocity: current,
        acceleration: DVec3::ZERO,
        head: -label.z,
    };
    let (c, h) = (label.z.clamp(-water.depth(), 0.0), water.depth());
    for wave in ocean.components() {
        let (k, omega, amplitude) = (wave.wavenumber, TAU * wave.frequency, wave.amplitude);
        let heading = DVec3::new(wave.direction.cos(), wave.direction.sin(), 0.0);
        let (sin, cos) = (k * heading.dot(label) - omega * time + wave.phase).sin_cos();
        let (cosh, sinh) = if k * h > 100.0 {
            ((k * c).exp(), (k * c).exp())
        } else {
            (
                (k * (c + h)).cosh() / (k * h).sinh(),
                (k * (c + h)).sinh() / (k * h).sinh(),
            )
        };
        let rise = 0.5 * choppiness * k * amplitude * cosh * sinh;
        particle.position +=
            amplitude * (-choppiness * cosh * sin * heading).with_z(sinh * cos + rise);
        particle.velocity += amplitude * omega * (cosh * cos * heading).with_z(sinh * sin);
        particle.acceleration +=
            amplitude * omega * omega * (cosh * sin * heading).with_z(-sinh * cos);
        particle.head += amplitude * cos * (cosh * (k * h).tanh() - sinh);
    }
    particle
}
