"""Real-time water for robots. `World` is the water alone; `halocline.mujoco` puts a robot in it."""

from ._loads import Loads, Wrench
from ._native import SIMD, InputError, SimulationError, __version__
from ._scene import HaloclineWarning
from ._world import Samples, SeaState, Water, World

__all__ = [
    "SIMD",
    "HaloclineWarning",
    "InputError",
    "Loads",
    "Samples",
    "SeaState",
    "SimulationError",
    "Water",
    "World",
    "Wrench",
    "__version__",
]
