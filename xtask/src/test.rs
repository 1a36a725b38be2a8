//! The quick checks, and the slow ones that `--full` adds.

use std::time::Instant;

use crate::environment::Environment;
use crate::shell::{DENY_WARNINGS, Outcome, cargo, require_component, run, workspace};
use crate::{apt, install, valgrind, vulkan, web};

/// What the Python tests import.
pub const PACKAGES: [&str; 7] = [
    "gymnasium",
    "jsonschema",
    "markdown-it-py",
    "matplotlib",
    "mujoco",
    "numpy",
    "pytest",
];

/// A screen with no monitor, a way to type on it, and what windows load.
const WINDOWS: [&str; 10] = [
    "xvfb",
    "xauth",
    "xdotool",
    "libgl1",
    "libglx-mesa0",
    "libx11-xcb1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon-x11-0",
    "libxrandr2",
];

const LONG_TESTS: &str = "--test=*_long";

type Part = (&'static str, fn() -> Outcome);

/// The quickest first.
const PARTS: [Part; 6] = [
    ("crates", crates),
    ("memory", memory),
    ("tools", tools),
    ("long", long),
    ("web", || web::test(&[])),
    ("install", || install::check(&install::CHECKS)),
];

pub fn quick() -> Outcome {
    require_component("fmt", "rustfmt")?;
    require_component("clippy", "clippy")?;
    let python = environment(&["license-expression", "mypy", "ruff"])?;
    run(&mut cargo(&["fmt", "--all", "--check"]))?;
    run(cargo(&["fmt", "--check"]).arg("--manifest-path=xtask/site/Cargo.toml"))?;
    run(&mut python.module(&["ruff", "format", "--check"]))?;
    run(&mut python.module(&["ruff", "check"]))?;
    run(&mut python.module(&["mypy"]))?;
    run(python.module(&["pytest", "-q"]).args([
        "xtask/checks/test_manifests.py",
        "xtask/checks/test_notices.py",
    ]))?;
    // "All" leaves out the targets that `cargo test` does.
    for targets in ["--all-targets", LONG_TESTS] {
        run(python.cargo(&["clippy", targets]).args(DENY_WARNINGS))?;
    }
    build(&python)?;
    run(&mut python.cargo(&["test"]))?;
    run(&mut python.module(&["pytest", "-q"]))
}

/// The named parts; or, with no name, the quick checks and every part. Each takes minutes, so a
/// part that fails does not stop the rest.
pub fn full(names: &[&str]) -> Outcome {
    let wanted = |name: &str| names.contains(&name);
    let installs = install::CHECKS.map(|name| format!("install/{name}"));
    let mut known = PARTS.map(|(name, _)| name).to_vec();
    known.extend(installs.iter().map(String::as_str));
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        let known = known.join(", ");
        return Err(format!("there is no part {name:?}: choose from {known}"));
    }

    let mut record = Record::default();
    if names.is_empty() {
        record.add("quick", quick);
        record.outcome()?;
    }
    for (name, part) in PARTS {
        if names.is_empty() || wanted(name) {
            record.add(name, part);
        }
    }
    let mut checks = install::CHECKS.to_vec();
    checks.retain(|name| wanted(&format!("install/{name}")));
    if !checks.is_empty() && !wanted("install") {
        record.add("install", || install::check(&checks));
    }
    record.print();
    record.outcome()
}

/// Each part that has run, with its minutes and how it ended.
#[derive(Default)]
struct Record(Vec<(&'static str, f64, Outcome)>);

impl Record {
    fn add(&mut self, name: &'static str, part: impl FnOnce() -> Outcome) {
        let start = Instant::now();
        let outcome = part();
        (self.0).push((name, start.elapsed().as_secs_f64() / 60.0, outcome));
    }

    fn print(&self) {
        for (name, minutes, outcome) in &self.0 {
            let word = if outcome.is_ok() { "passed" } else { "FAILED" };
            eprintln!("{name:8} {word} in {minutes:.1} min");
        }
    }

    fn outcome(&self) -> Outcome {
        let failures: Vec<_> = (self.0.iter())
            .filter_map(|(name, _, outcome)| Some(format!("{name}: {}", outcome.as_ref().err()?)))
            .collect();
        match failures.is_empty() {
            true => Ok(()),
            false => Err(failures.join("\n")),
        }
    }
}

/// All that the quick tests need, with these Python packages too.
pub fn environment(more: &[&str]) -> Result<Environment, String> {
    vulkan::install()?;
    apt::require(&["libosmesa6"])?;
    apt::provide("g++", &["c++"])?;
    Environment::with("test", &[&PACKAGES, more].concat())
}

/// Builds the command, the C library, the examples and the tests, and installs the Python package.
pub fn build(python: &Environment) -> Outcome {
    run(&mut python.cargo(&["build", "--lib", "--tests", "--examples"]))?;
    python.install_built("debug")
}

/// The crates as Cargo's users meet them: their documentation, and each alone with its features.
fn crates() -> Outcome {
    require_component("clippy", "clippy")?;
    let python = environment(&[])?;
    run(python
        .cargo(&["doc", "--no-deps"])
        .env("RUSTDOCFLAGS", "-D warnings"))?;
    run(&mut python.module(&["pytest", "--verbose", "xtask/checks/test_features.py"]))
}

/// The threaded and `unsafe` code under valgrind.
fn memory() -> Outcome {
    let valgrind = valgrind::install()?;
    let python = environment(&[])?;
    build(&python)?;
    run(python
        .module(&["pytest", "--verbose", "python/tests/memory"])
        .env("VALGRIND", valgrind))
}

/// The product with other tools: CMake, new projects, Ray, MuJoCo's viewer, and a policy's training.
fn tools() -> Outcome {
    apt::require(&WINDOWS)?;
    apt::provide("cmake", &["cmake"])?;
    apt::provide("make", &["make"])?;
    let python = environment(&["psutil", "ray"])?;
    build(&python)?;
    run(&mut python.module(&["pytest", "-q", "python/tests/full"]))
}

/// The test targets that `cargo test` leaves out: minutes of physics, and a real window.
fn long() -> Outcome {
    vulkan::install()?;
    apt::require(&WINDOWS)?;
    run(&mut workspace(&[
        "test",
        "--release",
        "--no-fail-fast",
        LONG_TESTS,
    ]))
}
