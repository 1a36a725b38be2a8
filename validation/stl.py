"""Just enough of STL to hand a hull to a peer, or to subdivide it."""

import re
from pathlib import Path

import numpy as np

from .harness import Array

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def read_ascii(path: Path) -> Array:
    """The triangles' corners, of shape (n, 3, 3)."""
    vertices = re.findall(r"vertex\s+(\S+)\s+(\S+)\s+(\S+)", path.read_text(encoding="ascii"))
    return np.array(vertices, dtype=float).reshape(-1, 3, 3)


def write_binary(path: Path, triangles: Array) -> None:
    facets = np.zeros(len(triangles), _FACET)
    facets["corners"] = triangles
    path.write_bytes(bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())


def subdivided(triangles: Array) -> Array:
    """Each triangle as four."""
    a, b, c = triangles.transpose(1, 0, 2)
    ab, bc, ca = (a + b) / 2, (b + c) / 2, (c + a) / 2
    quarters = [(a, ab, ca), (ab, b, bc), (ca, bc, c), (ab, bc, ca)]
    return np.concatenate([np.stack(corners, axis=1) for corners in quarters])
