"""Shallow water against PyClaw, on the radial dam break of speed_surface.toml."""

import importlib
import importlib.util
import math
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from validation.harness import Missing, Reference, run

from .timing import Row

HALF_WIDTH, DAM_RADIUS, DURATION, CELLS = 2.5, 0.5, 0.5, 512
HIGHEST_DEPTH, TOLERANCE = 1.31, 0.02


@dataclass(frozen=True, order=True)
class Result:
    """The time inside the solver, and what it found."""

    seconds: float
    steps: int
    highest_depth: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.steps} steps, highest depth {self.highest_depth:.3f}"


def halocline(scene: Path, threads: int, cells: int = CELLS) -> Result:
    # A finer grid runs for less time, so that it takes as many steps.
    cell, duration = 2 * HALF_WIDTH / cells, DURATION * CELLS / cells
    # The crest is a ring, so a line of probes through the cells' centres finds it.
    places = ([(column + 0.5) * cell, cell / 2, 0.0] for column in range(cells // 2))
    probes = "".join(f"\n[[probe]]\nat = {place}" for place in places)
    settings = [f"surface.cell={cell}", f"run.duration={duration}", f"run.step={duration}"]
    results = run(scene.read_text(encoding="utf-8") + probes, *settings, threads=threads)
    level = results.summary["levels"]["surface"]
    highest = max(float(probe["depth"][-1]) for probe in results.probes.values())
    return Result(level["seconds"], level["steps"], highest)


def pyclaw() -> Result:
    """Dimensional splitting, HLLE and the MC limiter, in double precision on one thread."""
    # Importing it leaves a log file in the working folder.
    here = Path.cwd()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        claw = importlib.import_module("clawpack.pyclaw")
        riemann = importlib.import_module("clawpack.riemann")
        os.chdir(here)
    solver = claw.ClawSolver2D(riemann.shallow_hlle_2D)
    solver.limiters, solver.dimensional_split = claw.limiters.tvd.MC, True
    solver.all_bcs = claw.BC.wall
    domain = claw.Domain([claw.Dimension(-HALF_WIDTH, HALF_WIDTH, CELLS, name=n) for n in "xy"])
    state = claw.State(domain, 3)
    state.problem_data["grav"] = 1.0
    state.q[:] = 0.0
    state.q[0] = 1.0 + (np.hypot(*state.p_centers) <= DAM_RADIUS)
    solution = claw.Solution(state, domain)
    solver.setup(solution)
    solver.dt = solver.dt_initial = 0.9 * (2 * HALF_WIDTH / CELLS) / math.sqrt(2.0) / 1.2
    start = time.perf_counter()
    status = solver.evolve_to_time(solution, DURATION)
    seconds = time.perf_counter() - start
    return Result(seconds, status["numsteps"], float(solution.state.q[0].max()))


def shallow_water(reference: Reference) -> Iterator[Row]:
    scene = reference.scene("speed_surface.toml")
    if importlib.util.find_spec("clawpack") is None:
        raise Missing("PyClaw, which is installed only where there is gfortran")
    rounds = [
        (pyclaw(), halocline(scene, 2), halocline(scene, 1), halocline(scene, 2, 2048))
        for _ in range(3)
    ]
    peer, two, one, large = (min(results) for results in zip(*rounds, strict=True))

    work, against, ratio = "speed_surface.toml", f"PyClaw: {peer}", peer.seconds / two.seconds
    holds = ratio >= 5 and abs(two.highest_depth - HIGHEST_DEPTH) <= TOLERANCE
    yield Row(f"{work}, two threads", str(two), against, f"{ratio:.1f}x", "5x", "15x", holds)
    yield Row(f"{work}, one thread", str(one), against, f"{peer.seconds / one.seconds:.1f}x")
    small_cost = 1e9 * two.seconds / (two.steps * CELLS**2)
    large_cost = 1e9 * large.seconds / (large.steps * 2048**2)
    yield Row(
        "A shallow cell's step at 2048², two threads",
        f"{large_cost:.2f} ns",
        f"at 512²: {small_cost:.2f} ns",
        f"{large_cost / small_cost:.2f}x the cost",
        "1.5x",
        holds=large_cost <= 1.5 * small_cost,
    )
    peak = run(scene, f"surface.cell={2 * HALF_WIDTH / 2048}", "run.duration=0.01").peak_megabytes
    if peak > 0:
        each = 1e6 * peak / 2048**2
        memory = f"{each:.0f} bytes a cell"
        yield Row("Its peak memory, all told", f"{peak:.0f} MB", "", memory, "64", holds=each <= 64)
