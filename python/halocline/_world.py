"""The water, and what can be asked of it."""

import operator
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import InputError, Sea
from ._scene import SceneLike, read_scene, warn


@dataclass(frozen=True, eq=False)
class Samples:
    """The water at some points. Each array has their shape, and vectors a last axis of three."""

    height: NDArray[np.float64]
    """The z of the surface above or below each point, in metres."""
    normal: NDArray[np.float64]
    """The surface's upward unit normal there."""
    depth: NDArray[np.float64]
    """From the surface to the bed, in metres; infinite in deep water."""
    velocity: NDArray[np.float64]
    """In m/s, waves and current together."""
    acceleration: NDArray[np.float64]
    """That of the water particle, in m/s²."""
    pressure: NDArray[np.float64]
    """Gauge pressure in Pa; zero in air."""
    submerged: NDArray[np.bool_]
    """Whether each point is under water."""


@dataclass(frozen=True)
class SeaState:
    """What the sea's own components amount to."""

    significant_height: float
    """In metres."""
    peak_period: float
    """In seconds, seen drifting with the current."""
    wavelength: float
    """At the peak, in metres."""
    direction: float
    """Where the waves travel to, in degrees anticlockwise from +x."""


class Water(ABC):
    """Water at its present time: a `World`, or the `world` of a MuJoCo simulation."""

    @property
    @abstractmethod
    def time(self) -> float:
        """The clock, in seconds."""

    @abstractmethod
    def _sea(self) -> Sea: ...

    @property
    def sea_state(self) -> SeaState | None:
        """None in calm water."""
        state = self._sea().state
        return None if state is None else SeaState(*state)

    def query(self, points: ArrayLike) -> Samples:
        """The water at points of shape (..., 3), now."""
        array = _coordinates(points, 3)
        fields = self._sea().query(self.time, array.reshape(-1, 3))
        vectors = ("normal", "velocity", "acceleration")
        return Samples(
            **{
                name: values.reshape(array.shape if name in vectors else array.shape[:-1])
                for name, values in fields.items()
            }
        )

    def heights(self, points: ArrayLike) -> NDArray[np.float64]:
        """The z of the surface over points of shape (..., 2), now. Quicker than `query`."""
        array = _coordinates(points, 2)
        return self._sea().heights(self.time, array.reshape(-1, 2)).reshape(array.shape[:-1])

    def __repr__(self) -> str:
        sea = self.sea_state
        waves = f"Hs {sea.significant_height:.3g} m, Tp {sea.peak_period:.3g} s" if sea else "calm"
        return f"<{type(self).__name__} at {self.time:.6g} s: {waves}>"


class World(Water):
    """The water alone. `scene` is a path, a built-in scene's name, or a dict with the same keys."""

    def __init__(self, scene: SceneLike = None) -> None:
        read = read_scene(scene)
        self._water, self._step, self._steps = read.sea(), read.step, 0
        self.warnings: list[str] = list(dict.fromkeys([*read.warnings, *self._water.warnings]))
        warn(self.warnings)

    @property
    def time(self) -> float:
        """The clock, in seconds."""
        return self._steps * self._step

    def _sea(self) -> Sea:
        return self._water

    def step(self, count: int = 1) -> None:
        """Takes `count` steps of the scene's `run.step`."""
        if operator.index(count) < 0:
            raise InputError(f"count is {count}: give zero or more steps")
        self._steps += int(count)

    def reset(self) -> None:
        """Returns to time 0."""
        self._steps = 0


def _coordinates(points: ArrayLike, count: int) -> NDArray[np.float64]:
    try:
        array = np.require(points, np.float64, ["C_CONTIGUOUS", "ALIGNED"])
    except (TypeError, ValueError) as error:
        raise InputError(f"points must be an array of numbers: {error}") from None
    if array.shape == (0,):
        array = array.reshape(0, count)
    if array.shape[-1:] != (count,):
        raise InputError(f"points has shape {array.shape}: give {count} coordinates a point")
    if not np.isfinite(array).all():
        raise InputError("points holds NaN or infinity: give finite coordinates")
    return array
