"""The forms that a `scene` argument takes, and the warnings that come of reading one."""

import inspect
import json
import math
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from ._native import InputError, Scene

SceneLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None


class HaloclineWarning(UserWarning):
    """Something in a scene or model that is probably not what was meant."""


def read_scene(scene: SceneLike) -> Scene:
    if isinstance(scene, str | os.PathLike):
        return Scene.load(os.fspath(scene))
    if scene is None or isinstance(scene, Mapping):
        return Scene.from_json(json.dumps(_plain(scene or {}, "scene")))
    raise InputError(f"scene is {scene!r}: give a path, a built-in scene's name or a dict")


def _plain(value: object, key: str) -> object:
    """The value as JSON can hold it. `None` leaves a key out."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        items = ((str(name), item) for name, item in value.items() if item is not None)
        # Infinite depth is the default, and JSON has no way to write it.
        items = (pair for pair in items if pair[0] != "depth" or not _is_infinite(pair[1]))
        return {name: _plain(item, f"{key}[{name!r}]") for name, item in items}
    if isinstance(value, list | tuple):
        return [_plain(item, f"{key}[{index}]") for index, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{key} is {value}: give a finite number")
    if isinstance(value, str | int | float):
        return value
    raise InputError(f"{key} is {value!r}: give a number, a string, a list or a dict")


def _is_infinite(value: object) -> bool:
    return isinstance(value, float) and value == math.inf


def warn(messages: Iterable[str]) -> None:
    """Raises each warning at the first line of the caller's own code."""
    package, frame, level = os.path.dirname(__file__), inspect.currentframe(), 1
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == package:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, HaloclineWarning, stacklevel=level)
