//! The Python packages that measure the release build: `validation` and `benchmarks`.

use crate::apt;
use crate::environment::Environment;
use crate::shell::{Outcome, is_on_path, release_binary, run};

const PACKAGES: [&str; 3] = ["matplotlib", "mujoco", "numpy"];

pub fn validate(arguments: &[&str]) -> Outcome {
    measure("validation", &["capytaine"], arguments)
}

pub fn bench(arguments: &[&str]) -> Outcome {
    // PyClaw comes only as Fortran source; where it cannot be built, its race is skipped by name.
    apt::provide("gfortran", &["gfortran"])?;
    // SPlisHSPlasH links OpenGL, even with no window.
    apt::require(&["libgl1"])?;
    // The wheel of its 3.0.0 has AVX-512 instructions, and dies on a processor without them.
    let mut peers = vec![
        "pyamg",
        "pysplishsplash~=2.19.0",
        "taichi; python_version < '3.14'",
    ];
    peers.extend(is_on_path("gfortran").then_some("clawpack"));
    measure("benchmarks", &peers, arguments)
}

fn measure(package: &str, peers: &[&str], arguments: &[&str]) -> Outcome {
    let python = Environment::with("peers", &[&PACKAGES, peers].concat())?;
    let targets = ["--lib", "--bin=halocline", "--bench=*"];
    run(python.cargo(&["build", "--release"]).args(targets))?;
    python.install_built("release")?;
    run(python
        .module(&[package])
        .args(arguments)
        .env("HALOCLINE", release_binary()))
}
