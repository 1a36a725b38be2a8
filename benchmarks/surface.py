"""Shallow water against PyClaw, on a radial dam break.

    python benchmarks/surface.py target/release/halocline

Run it with a Python that has `clawpack` and `numpy`. It prints rows for the table of docs/speed.md.
"""

import argparse
import importlib
import importlib.util
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

HALF_WIDTH, DAM_RADIUS, DURATION, CELLS = 2.5, 0.5, 0.5, 512
HIGHEST_DEPTH, TOLERANCE = 1.31, 0.02

SCENE = """
[run]
duration = {duration}
step = {duration}
gravity = 1.0

[water]
depth = 1.0

[surface]
model = "shallow"
min = [-{half}, -{half}]
max = [{half}, {half}]
cell = {cell}
manning = 0.0

[[surface.fill]]
center = [0.0, 0.0]
radius = {radius}
level = 1.0
"""


@dataclass(frozen=True, order=True)
class Result:
    """The time inside the solver, and what it found."""

    seconds: float
    steps: int
    highest_depth: float


def halocline(binary: Path, threads: int, cells: int = CELLS, duration: float = DURATION) -> Result:
    cell = 2 * HALF_WIDTH / cells
    text = SCENE.format(duration=duration, half=HALF_WIDTH, cell=cell, radius=DAM_RADIUS)
    # The crest is a ring, so a line of probes through the cells' centres finds it.
    for column in range(cells // 2, cells):
        x = (column + 0.5) * cell - HALF_WIDTH
        text += f'\n[[probe]]\nname = "p{column}"\nat = [{x}, {cell / 2}, 0.0]\n'
    with tempfile.TemporaryDirectory() as folder:
        scene, out = Path(folder, "dam.toml"), Path(folder, "out")
        scene.write_text(text, encoding="utf-8")
        command = [str(binary), "run", str(scene), "--out", str(out), "--threads", str(threads)]
        finished = subprocess.run(command, capture_output=True, text=True)
        if finished.returncode:
            sys.exit(finished.stderr)
        level = json.loads((out / "summary.json").read_text(encoding="utf-8"))["levels"]["surface"]
        times, depths = np.loadtxt(out / "probes.csv", delimiter=",", skiprows=1, usecols=(0, 4)).T
    return Result(level["seconds"], level["steps"], float(depths[times == times.max()].max()))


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


def main() -> int:
    parser = argparse.ArgumentParser(description="Race shallow water against PyClaw.")
    parser.add_argument("binary", type=Path, help="a release build of halocline")
    parser.add_argument("--rounds", type=int, default=3, help="each entry's best is kept")
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    if not binary.is_file():
        parser.error(f"there is no {binary}: run `cargo build --release`")
    if importlib.util.find_spec("clawpack") is None:
        parser.error("this Python has no PyClaw: `pip install clawpack` needs gfortran")

    # The entries take turns, so that they share any noise. The large grid takes as many steps.
    rounds = [
        (pyclaw(), halocline(binary, 2), halocline(binary, 1), halocline(binary, 2, 2048, 0.125))
        for _ in range(max(arguments.rounds, 1))
    ]
    peer, two, one, large = (min(results) for results in zip(*rounds, strict=True))

    def described(result: Result) -> str:
        depth = f"highest depth {result.highest_depth:.3f}"
        return f"{result.seconds:.3g} s, {result.steps} steps, {depth}"

    for result, threads, targets in ((two, "two threads", "5× | 15×"), (one, "one thread", " | ")):
        ratio = f"{peer.seconds / result.seconds:.1f}×"
        work = f"Radial dam break, 512², {threads}"
        print(f"| {work} | {described(result)} | PyClaw: {described(peer)} | {ratio} | {targets} |")
    small_cost = 1e9 * two.seconds / (two.steps * CELLS**2)
    large_cost = 1e9 * large.seconds / (large.steps * 2048**2)
    costs = f"{large_cost:.2f} ns | At 512²: {small_cost:.2f} ns | {large_cost / small_cost:.2f}×"
    print(f"| A cell's step at 2048², two threads | {costs} | at most 1.5× | |")

    is_fast = peer.seconds >= 5 * two.seconds and large_cost <= 1.5 * small_cost
    return int(not (is_fast and abs(two.highest_depth - HIGHEST_DEPTH) <= TOLERANCE))


if __name__ == "__main__":
    sys.exit(main())
