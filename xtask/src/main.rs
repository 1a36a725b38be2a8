//! The project's own commands: `cargo xtask`. Each installs what it needs, under `target/`.

mod environment;
mod shell;

use std::process::{Command, ExitCode};

use environment::Environment;
use shell::{Outcome, cargo, run};

const USAGE: &str = "\
usage: cargo xtask COMMAND

  test [--full]                         formatting, lints, types and tests, in Rust and Python;
                                        --full adds installing the package beside the oldest MuJoCo
  validate [--reference DIR] [CASE]...  compare with measurements; rewrites docs/validation.md's table
  bench [NAME]...                       race the peers; rewrites docs/speed.md's table";

/// The oldest MuJoCo that `pyproject.toml` allows.
const OLDEST_MUJOCO: &str = "mujoco==3.17.0";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments[..] {
        ["test"] => test(),
        ["test", "--full"] => test().and_then(|()| test_install()),
        ["validate", ref rest @ ..] => measure("validation", &["capytaine"], rest),
        ["bench", ref rest @ ..] => bench(rest),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.map_or_else(
        |message| {
            eprintln!("xtask: {message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn test() -> Outcome {
    for (command, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !shell::succeeds(&mut cargo(&[command, "--version"])) {
            run(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    let python = Environment::with("test", &["mujoco", "mypy", "numpy", "pytest", "ruff"])?;
    run(&mut cargo(&["fmt", "--all", "--check"]))?;
    run(&mut python.module(&["ruff", "format", "--check"]))?;
    run(&mut python.module(&["ruff", "check"]))?;
    run(&mut python.module(&["mypy"]))?;
    run(python.activate(&mut cargo(&[
        "clippy",
        "--workspace",
        "--all-targets",
        "--locked",
        "--",
        "-D",
        "warnings",
    ])))?;
    run(&mut cargo(&[
        "test",
        "--workspace",
        "--exclude",
        "halocline-py",
        "--locked",
    ]))?;
    python.install_halocline("dev")?;
    run(&mut python.module(&["pytest", "-q"]))
}

/// Installs the package as a user would, and runs its tests on the oldest MuJoCo.
fn test_install() -> Outcome {
    let python = Environment::with("oldest", &[OLDEST_MUJOCO, "pytest"])?;
    python.install_halocline("release")?;
    run(&mut python.module(&["pytest", "-q"]))
}

fn bench(arguments: &[&str]) -> Outcome {
    // PyClaw comes only as source; without it, its race is skipped by name.
    let has_fortran = shell::succeeds(Command::new("gfortran").arg("--version"));
    measure(
        "benchmarks",
        if has_fortran { &["clawpack"] } else { &[] },
        arguments,
    )
}

/// Runs one of the Python packages that measure the release build, with its peers beside it.
fn measure(package: &str, peers: &[&str], arguments: &[&str]) -> Outcome {
    let python = Environment::with("peers", &[&["mujoco", "numpy"], peers].concat())?;
    run(&mut cargo(&["build", "--release", "--locked"]))?;
    python.install_halocline("release")?;
    let binary = shell::target()
        .join("release")
        .join(format!("halocline{}", std::env::consts::EXE_SUFFIX));
    run(python
        .module(&[package])
        .args(arguments)
        .env("HALOCLINE", binary))
}
