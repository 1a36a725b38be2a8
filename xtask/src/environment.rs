//! Python virtual environments under `target/python`.

use std::path::PathBuf;
use std::process::Command;

use crate::shell::{Outcome, run, succeeds, target};

pub struct Environment {
    folder: PathBuf,
}

impl Environment {
    /// The environment of this name, made if need be, with these packages in it.
    pub fn with(name: &str, packages: &[&str]) -> Result<Self, String> {
        let environment = Self {
            folder: target().join("python").join(name),
        };
        if !succeeds(&mut environment.module(&["pip", "--version"])) {
            run(Command::new(system_python()?)
                .args(["-m", "venv", "--clear"])
                .arg(&environment.folder))?;
        }
        run(environment
            .module(&["pip", "install", "--quiet"])
            .args(packages))?;
        Ok(environment)
    }

    fn python(&self) -> PathBuf {
        self.folder.join(if cfg!(windows) {
            "Scripts/python.exe"
        } else {
            "bin/python"
        })
    }

    /// `python -m`, with these arguments.
    pub fn module(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.python());
        command.arg("-m").args(arguments);
        command
    }

    /// Makes a build of the bindings use this environment's Python.
    pub fn activate<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("PYO3_PYTHON", self.python())
    }

    /// `pip install .`, built with this Cargo profile.
    pub fn install_halocline(&self, profile: &str) -> Outcome {
        let mut install = self.module(&["pip", "install", "--force-reinstall", "--no-deps", "."]);
        run(install.env("MATURIN_PEP517_ARGS", format!("--profile {profile}")))
    }
}

fn system_python() -> Result<&'static str, String> {
    let is_recent = |name: &&str| {
        succeeds(Command::new(name).args(["-c", "import sys; assert sys.version_info >= (3, 10)"]))
    };
    let found = ["python3", "python", "py"].into_iter().find(is_recent);
    found.ok_or_else(|| "Python 3.10 or later is needed, and none is on the PATH".to_owned())
}
