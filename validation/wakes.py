"""Bodies whose radiation is the surface level's waves."""

from collections.abc import Iterator

import numpy as np

from .harness import Figure, Reference, at_most, run
from .spheres import DROP, RECORD_TIME_UNIT


def sphere_drop_with_waves(reference: Reference) -> Iterator[Figure]:
    scaled_times, measured = np.loadtxt(reference.file("sphere_drop/drop_30mm.txt"))[:, :2].T
    scene = reference.scene("sphere_drop.toml")
    for cell in (0.03, 0.06, 0.15):
        sphere = run(scene, "surface.radius=2.88", f"surface.cell={cell}").bodies["sphere"]
        heave = np.interp(scaled_times * RECORD_TIME_UNIT, sphere["time"], sphere["z"]) / DROP
        what = f"sphere_drop.toml with level 1 on cells of {100 * cell:g} cm: RMS error"
        yield at_most(what, np.sqrt(np.mean((heave - measured) ** 2)), 0.10)


CASES = [sphere_drop_with_waves]
