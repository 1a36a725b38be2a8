//! Running a scene in the embedded host, and writing its results.

mod build;
mod describe;
mod describe_surface;
mod fields;
mod folder;
mod recorder;
mod rows;
mod summary;

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use halocline_rapier::Simulation;

use crate::report::Report;
use crate::scene::SurfaceLayout;
use crate::{InputError, Scene};
use recorder::Recorder;
use summary::finest_level;

pub(crate) use build::BuiltBody;
pub use folder::OutputFolder;
pub use summary::{Failure, Outcome, Status};

/// How long an interrupted run may go on for, to end on one of its regular rows.
const GRACE: Duration = Duration::from_millis(200);

/// A scene with its sea and bodies built, ready to run. It prints as what was understood.
///
/// ```no_run
/// use std::ops::ControlFlow;
/// use halocline_scene::{OutputFolder, Run, Scene};
///
/// let scene = Scene::load("harbor", &["run.duration=5".to_owned()])?;
/// let folder = OutputFolder::new("results")?;
/// let outcome = Run::new(scene)?.execute(&folder, |_time| ControlFlow::Continue(()))?;
/// println!("{:?} at {} s", outcome.status(), outcome.time());
/// # Ok::<(), halocline_scene::InputError>(())
/// ```
pub struct Run {
    scene: Scene,
    simulation: Simulation,
    surface: Option<SurfaceLayout>,
    bodies: Vec<BuiltBody>,
    /// Those of the scene and of building it; the world keeps its own.
    warnings: Vec<String>,
    setup: Duration,
    time: f64,
    steps: u64,
}

impl Run {
    /// Everything that looks wrong so far, in words for the user.
    pub fn warnings(&self) -> Vec<String> {
        let world = self.simulation.world();
        let waiting = self.surface.as_ref().filter(|_| world.surface().is_none());
        let mut warnings = [&self.warnings, world.warnings()].concat();
        warnings.extend(waiting.and_then(|surface| surface.choice.warning.clone()));
        warnings
    }

    /// Runs to the end and writes the results. After each step, `on_step` is given the time in
    /// seconds, and may interrupt the run.
    ///
    /// A run that fails or is interrupted still keeps its rows and writes its summary and report;
    /// the outcome says how it ended. The only error is a folder that cannot be written to.
    pub fn execute(
        mut self,
        folder: &OutputFolder,
        mut on_step: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Outcome, InputError> {
        if let Some(surface) = &self.surface {
            let started = Instant::now();
            self.simulation
                .world_mut()
                .set_surface(surface.settings.clone())?;
            self.setup += started.elapsed();
        }
        let started = Instant::now();
        let mut recorder = Recorder::start(folder, &self.scene)?;
        // Even a defect in a solver must not cost the user the rows so far.
        let ending = catch_unwind(AssertUnwindSafe(|| self.march(&mut recorder, &mut on_step)));
        let ending = ending.unwrap_or_else(|_| {
            Err(Failure::of_level(
                finest_level(self.simulation.world()),
                self.time,
                "a defect in Halocline stopped the step; please report it".to_owned(),
            ))
        });
        let flushed = recorder.flush(self.time);
        // A failed step may have left the cells half way to the next time.
        let flushed = match ending {
            Ok(_) => flushed.and(recorder.picture(self.time, &self.simulation, &self.bodies, true)),
            Err(_) => flushed,
        };

        let world = self.simulation.world();
        let water_seconds = self.simulation.water_seconds() + recorder.probe_time().as_secs_f64();
        let surface_seconds = match world.surface() {
            Some(surface) if surface.has_water_outside() => self.simulation.advancing_seconds(),
            Some(_) => water_seconds,
            None => 0.0,
        };
        let mut outcome = Outcome {
            status: Status::Finished,
            time: self.time,
            steps: self.steps,
            wall_seconds: (self.setup + started.elapsed()).as_secs_f64(),
            setup_seconds: self.setup.as_secs_f64(),
            ocean_seconds: water_seconds - surface_seconds,
            surface_seconds,
            threads: rayon::current_num_threads(),
            warnings: self.warnings(),
            failure: None,
            has_report: false,
        };
        match ending.and_then(|status| flushed.map(|()| status)) {
            Ok(status) => outcome.status = status,
            Err(failure) => outcome.fail(failure),
        }

        let report = Report {
            scene: &self.scene,
            world,
            ocean: world.ocean(),
            bodies: &self.bodies,
            recording: recorder.recording(),
            outcome: &outcome,
        };
        match folder.write_whole(folder::REPORT, &report.html()) {
            Ok(()) => outcome.has_report = true,
            Err(error) => outcome.fail(Failure::of_output(self.time, folder::REPORT, &error)),
        }
        // The summary comes last, so that a program that waits for it finds the rest complete.
        outcome.wall_seconds = (self.setup + started.elapsed()).as_secs_f64();
        let summary = outcome.json(&self.scene, world);
        if let Err(error) =
            summary.and_then(|summary| folder.write_whole(folder::SUMMARY, &summary))
        {
            outcome.fail(Failure::of_output(self.time, folder::SUMMARY, &error));
        }
        Ok(outcome)
    }

    fn march(
        &mut self,
        recorder: &mut Recorder,
        on_step: &mut impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Status, Failure> {
        let schedule = self.scene.schedule;
        let mut interrupted_at = None;
        self.record(recorder, schedule.interval(0).dt)?;
        recorder.picture(self.time, &self.simulation, &self.bodies, false)?;
        for interval in (0..schedule.interval_count()).map(|index| schedule.interval(index)) {
            if interrupted_at.is_some() {
                break;
            }
            for taken in 1..=interval.steps {
                self.simulation
                    .step(interval.dt)
                    .map_err(|error| self.failure(&error, recorder))?;
                self.time = interval.time_after(taken);
                self.steps += 1;
                self.follow_focus();
                recorder.picture(self.time, &self.simulation, &self.bodies, false)?;
                recorder.flush_if_due(self.time)?;
                if on_step(self.time).is_break() {
                    interrupted_at.get_or_insert_with(Instant::now);
                }
                if interrupted_at.is_some_and(|at| at.elapsed() > GRACE) {
                    break;
                }
            }
            self.record(recorder, interval.dt)?;
        }
        Ok(if self.time < schedule.duration {
            Status::Interrupted
        } else {
            Status::Finished
        })
    }

    fn follow_focus(&mut self) {
        if let Some(focus) = &self.scene.focus {
            let at = focus.at(|body| self.simulation.motion(self.bodies[body].id).position);
            self.simulation.world_mut().set_focus(at);
        }
    }

    fn record(&mut self, recorder: &mut Recorder, dt: f64) -> Result<(), Failure> {
        self.simulation
            .observe(dt)
            .map_err(|error| self.failure(&error, recorder))?;
        recorder.record(self.time, &self.scene, &self.simulation, &self.bodies)
    }

    /// Says where the body that an error names is, or was when last recorded.
    fn failure(&self, error: &halocline::Error, recorder: &Recorder) -> Failure {
        if let halocline::Error::Unstable { level, at, time } = *error {
            let message =
                "its water is too fast to step: check the sources, levels and bodies there";
            let [x, y] = at;
            let height = self.simulation.world().ocean().water().level();
            return Failure::of_level(level, time, message.to_owned()).at([x, y, height]);
        }
        let failure = Failure::of_level(
            finest_level(self.simulation.world()),
            self.time,
            error.to_string(),
        );
        let halocline::Error::NonFinite { body: name, .. } = error else {
            return failure;
        };
        let Some(index) = self
            .bodies
            .iter()
            .position(|body| body.settings.name() == name)
        else {
            return failure;
        };
        let position = self.simulation.motion(self.bodies[index].id).position;
        // The step before a failure has often flung the body far outside any scene.
        let is_credible = position.iter().all(|part| part.abs() < 1e8);
        failure.at_body(
            name,
            if is_credible {
                position
            } else {
                recorder.last_position(index)
            },
        )
    }
}
