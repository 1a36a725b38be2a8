"""Real-time water for robots. `World` is the water alone; `halocline.mujoco` puts a robot in it."""

from ._loads import Loads, Wrench
from ._native import SIMD, InputError, SimulationError, __version__
from ._scene import HaloclineWarning
from ._world import Ledger, Samples, SeaState, Surface, Water, World

__all__ = [
    "SIMD",
    "HaloclineWarning",
    "InputError",
    "Ledger",
    "Loads",
    "Samples",
    "SeaState",
    "SimulationError",
    "Surface",
    "Water",
    "World",
    "Wrench",
    "__version__",
]
