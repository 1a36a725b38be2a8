"""Runs the races. When all have run, it rewrites the table of docs/speed.md."""

import os
import platform
import sys
from pathlib import Path

import mujoco

import halocline
from validation.harness import collect, rewrite, table

from .hulls import destroyer, fine_mesh
from .mujoco_box import mujoco_box
from .ocean import ocean
from .surface import shallow_water
from .timing import Race

RACES: list[Race] = [mujoco_box, ocean, fine_mesh, destroyer, shallow_water]


def processor() -> str:
    about = Path("/proc/cpuinfo")
    lines = about.read_text(encoding="utf-8").splitlines() if about.exists() else []
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor())


rows, is_complete = collect("cargo xtask bench", RACES)
if is_complete:
    machine = f"{processor()}, {os.cpu_count()} cores, {halocline.SIMD}, {platform.system()}"
    cells = [(row.work, row.ours, row.peer, row.ratio, row.must, row.aim) for row in rows]
    text = table(("Work", "Halocline", "Against", "Ratio", "Must", "Aim"), cells)
    rewrite("speed.md", f"{text}\n\nMeasured on {machine}, with MuJoCo {mujoco.__version__}.")
sys.exit(not rows or not all(row.holds for row in rows))
