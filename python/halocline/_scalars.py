"""Live views of the scalars in MuJoCo's structs.

Reading them as attributes would add a fifth to the cost of a step. Their offsets differ between
releases, so each is found by writing a marker into a scratch model and looking for it.
"""

import ctypes
import functools
from types import SimpleNamespace
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

_OPTIONS: dict[str, Any] = {
    **dict.fromkeys(["timestep", "density", "viscosity"], ctypes.c_double),
    **dict.fromkeys(["integrator", "solver", "noslip_iterations", "disableflags"], ctypes.c_int),
}


def scalar_views(model: mujoco.MjModel, data: mujoco.MjData) -> SimpleNamespace:
    """One-element arrays by name, valid while the model and the data live."""
    offsets = _offsets()
    return SimpleNamespace(
        gravity=model.opt.gravity,
        time=_view(data._address + offsets["time"], ctypes.c_double),
        **{name: _view(model._address + offsets[name], kind) for name, kind in _OPTIONS.items()},
    )


def _view(address: int, kind: Any) -> NDArray[Any]:
    return np.ctypeslib.as_array((kind * 1).from_address(address))


@functools.cache
def _offsets() -> dict[str, int]:
    model = mujoco.MjModel.from_xml_string("<mujoco/>")
    data = mujoco.MjData(model)
    offsets = {
        name: _find(model.opt, name, kind, model._address) for name, kind in _OPTIONS.items()
    }
    return {"time": _find(data, "time", ctypes.c_double, data._address), **offsets}


def _find(owner: Any, name: str, kind: Any, struct: int) -> int:
    """The field lies within the struct, so the search ends before it leaves it."""
    marker, original, offset = 0x5EA5A17, getattr(owner, name), 0
    setattr(owner, name, marker)
    while kind.from_address(struct + offset).value != marker:
        offset += ctypes.sizeof(kind)
    setattr(owner, name, original)
    return offset
