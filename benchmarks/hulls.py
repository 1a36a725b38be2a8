"""The DTMB 5415 hull in its measured sea."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from validation import stl
from validation.harness import Reference, run

from .timing import Row


def fine_mesh(reference: Reference) -> Iterator[Row]:
    scene, hull = reference.scene("destroyer.toml"), reference.file("hulls/dtmb5415.stl")

    def step_cost(mesh: Path) -> float:
        level = run(scene, f"body.hull.shape.file={json.dumps(str(mesh))}").summary["levels"][
            "ocean"
        ]
        return float(level["seconds"] / level["steps"])

    with tempfile.TemporaryDirectory() as folder:
        fine = Path(folder) / "fine.stl"
        triangles = stl.subdivided(stl.subdivided(stl.subdivided(stl.read_ascii(hull))))
        stl.write_binary(fine, triangles)
        rounds = [(step_cost(fine), step_cost(hull)) for _ in range(3)]
    ours, original = map(min, zip(*rounds, strict=True))
    yield Row(
        f"A step of the DTMB hull in {len(triangles):,} triangles",
        f"{1e6 * ours:.0f} µs",
        f"the original: {1e6 * original:.0f} µs",
        f"{ours / original:.2f}x the cost",
        "1.5x",
        "1x",
        ours / original <= 1.5,
    )


def destroyer(reference: Reference) -> Iterator[Row]:
    reference.file("hulls/dtmb5415.stl")
    scene = reference.scene("destroyer.toml")
    runs = [run(scene) for _ in range(3)]
    wall = min(results.wall_seconds for results in runs)
    yield Row(
        "destroyer.toml, the whole command",
        f"{wall:.2f} s",
        "real time: 600 s",
        f"{600 / wall:.0f}x",
        "",
        "200x",
    )

    longer = run(scene, "run.duration=6000").peak_megabytes
    usual = max(results.peak_megabytes for results in runs)
    if usual > 0:
        yield Row(
            "Its peak memory over 6,000 s",
            f"{longer:.0f} MB",
            f"over 600 s: {usual:.0f} MB",
            f"{longer / usual:.2f}x",
            "200 MB, and no growth",
            holds=longer < min(200, usual + 5),
        )
