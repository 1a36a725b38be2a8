"""Compiling a model, and checking that it and its MuJoCo can be served."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import mujoco

from .._native import InputError, review_options
from .._scene import say
from ._recipe import Recipe

ModelLike: TypeAlias = "str | os.PathLike[str] | mujoco.MjSpec"

_OLDEST, _FIRST_UNTRIED = (3, 17), (5, 0)
_SERVED = ("mjINT_EULER", "mjINT_RK4", "mjINT_IMPLICIT", "mjINT_IMPLICITFAST", "mjINT_DISCRETE")


def require_version() -> None:
    """The coupling writes into MuJoCo's mass matrix, whose layout changes between releases."""
    version = mujoco.mj_versionString()
    if not _OLDEST <= tuple(int(part) for part in version.split(".")[:2]) < _FIRST_UNTRIED:
        raise InputError(f'MuJoCo {version} is not supported: pip install "mujoco>=3.17,<5"')


def compile_model(
    model: ModelLike, extend: "Callable[[mujoco.MjSpec], mujoco.MjModel] | None" = None
) -> "mujoco.MjModel":
    """`extend` adds to a copy of the model's spec and compiles it. An MJB file has no spec."""
    return _compile(model, extend)[0]


def compile_with_recipe(
    model: ModelLike, extend: "Callable[[mujoco.MjSpec], mujoco.MjModel] | None" = None
) -> "tuple[mujoco.MjModel, Recipe | None]":
    compiled, spec = _compile(model, extend)
    path = None if isinstance(model, mujoco.MjSpec) or _is_text(model) else os.fspath(model)
    return compiled, None if spec is None else Recipe.of(spec, path)


def _compile(
    model: ModelLike, extend: "Callable[[mujoco.MjSpec], mujoco.MjModel] | None"
) -> "tuple[mujoco.MjModel, mujoco.MjSpec | None]":
    require_version()
    try:
        if isinstance(model, mujoco.MjSpec):
            spec = model.copy()
        elif _is_text(model):
            spec = mujoco.MjSpec.from_string(model)
        elif not isinstance(model, str | os.PathLike):
            raise TypeError(f"model is {model!r}: give a path, or pass an MjModel to attach")
        elif not Path(model).is_file():
            raise ValueError("there is no such file: give the path of an MJCF, URDF or MJB model")
        elif Path(model).suffix.lower() == ".mjb":
            return mujoco.MjModel.from_binary_path(os.fspath(model)), None
        else:
            spec = _read(Path(model))
        # For a simple body MuJoCo keeps only the mass matrix's diagonal, and added mass fills it.
        for body in spec.bodies[1:]:
            body.simple = False
        return extend(spec) if extend else spec.compile(), spec
    except ValueError as error:
        source = "" if _is_text(model) or isinstance(model, mujoco.MjSpec) else f"{model}: "
        raise InputError(f"{source}{error}".strip()) from None


def _read(path: Path) -> "mujoco.MjSpec":
    """MuJoCo picks a spec's reader by the exact extension, and has none for .URDF or .mjcf."""
    if path.suffix == ".xml" or path.suffix.lower() not in (".xml", ".urdf", ".mjcf"):
        return mujoco.MjSpec.from_file(str(path))
    # Beside the real file, so that the files that it names are found.
    alias = f"{path}.xml"
    return mujoco.MjSpec.from_file(alias, include={alias: path.read_bytes()})


def _is_text(model: object) -> bool:
    return isinstance(model, str) and model.lstrip().startswith("<")


def review(model: "mujoco.MjModel", said: list[str]) -> None:
    """Checks the model's options, at the start and whenever they change."""
    require_version()
    options = model.opt
    names = {kind.value: name for name, kind in mujoco.mjtIntegrator.__members__.items()}
    integrator = names.get(options.integrator, f"number {options.integrator}")
    if integrator not in _SERVED:
        raise InputError(f'the integrator {integrator} is not supported: choose "implicitfast"')
    fluid = [options.density, options.viscosity]
    gravity = options.gravity.tolist()
    messages = review_options(gravity, fluid, options.integrator, options.disableflags)
    options.density = options.viscosity = 0.0
    say(messages, said)
