"""Runs the validation cases. When all have run, it rewrites the table of docs/validation.md."""

import sys

from . import hulls, robots, sea, spheres, surface, wakes
from .harness import Case, collect, rewrite, table

CASES: list[Case] = [
    *sea.CASES,
    *spheres.CASES,
    *hulls.CASES,
    *robots.CASES,
    *surface.CASES,
    *wakes.CASES,
]

figures, is_complete = collect("cargo xtask validate", CASES)
if is_complete:
    rows = [(f.what, f.measured, f.target, "yes" if f.holds else "**no**") for f in figures]
    rewrite("validation.md", table(("Case", "Measured", "Target", "Met"), rows))
sys.exit(not figures or not all(figure.holds for figure in figures))
