"""Many worlds of one model."""

import copy
import os
import pickle
from collections.abc import Mapping, Sequence
from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import finite, thread_count, whole
from .._native import InputError, Scene, Worlds
from .._pickles import require_readable, sealed
from .._scene import Overrides, SceneLike, override_texts, read_scene, say
from ..mujoco._model import compile_with_recipe, review
from ..mujoco._recipe import Recipe, is_native, keep_model, rebuild_model
from . import _draws, _inputs
from ._bench import SIGNATURE, Bench
from ._table import Array, Table
from ._views import Views

Subset = ArrayLike | slice | None

# A long call looks for Ctrl-C after about this many steps in all, or this many of each world.
_STEPS_BETWEEN_SIGNALS, _LEAST_RUN = 50_000, 16
# A batch's own attributes: the plain values, with their lasting names in a pickle, and the rest.
_PLAIN = {
    "warnings": "warnings",
    "_seeds": "seeds",
    "_conditions": "conditions",
    "_ranges": "vary",
    "_overrides": "overrides",
    "_sensors": "sensors",
    "_record": "record",
    "_asked_threads": "threads",
    "_dry": "dry",
    "_has_told_of_a_sea": "told_of_a_sea",
}
_REBUILT = (
    "threads",
    "_model",
    "_recipe",
    "_scene",
    "_worlds",
    "_table",
    "_starts",
    "_steps_at_once",
)


class Batch(Views):
    """`worlds` copies of a model, each in its own water.

    `model`, `scene` and `overrides` are as for `halocline.mujoco.load`; an `MjModel` is copied.
    `seed` is one for each world, or a number to which each adds its index; by default the scene's.
    `vary` gives ranges from which each world draws its conditions by its own seed: `height`,
    `period`, `wind_speed`, `direction`, `current_speed` and `current_direction`.
    `sensors` names sites or bodies at which to read the water, and `record` further arrays of
    `mjData` to keep. `threads` is all cores by default. A `dry` batch has no water at all.

    Every array has a row for each world, and is a live view that the next step overwrites.
    """

    threads: int
    warnings: list[str]
    """All that has been raised as a `HaloclineWarning`."""

    def __init__(
        self,
        model: str | os.PathLike[str] | mujoco.MjSpec | mujoco.MjModel,
        worlds: int,
        scene: SceneLike = None,
        *,
        overrides: Overrides = None,
        seed: ArrayLike | None = None,
        vary: _draws.Ranges | None = None,
        sensors: Sequence[str] = (),
        record: Sequence[str] = (),
        threads: int | None = None,
        dry: bool = False,
    ) -> None:
        count = whole(worlds, "worlds", 1, _inputs.MOST_WORLDS)
        self._asked_threads, self._dry = thread_count(threads), bool(dry)
        self._ranges, self._scene = _draws.read_ranges(vary), read_scene(scene, overrides)
        self._sensors, self._record = _names(sensors, "sensors"), _names(record, "record")
        if self._dry and self._sensors:
            raise InputError("sensors read the water, and a dry batch has none: leave them out")
        if isinstance(model, mujoco.MjModel):
            self._model, self._recipe = copy.copy(model), None
        else:
            self._model, self._recipe = compile_with_recipe(model)
        self._overrides = copy.deepcopy(overrides)
        self.warnings = []
        review(self.model, self.warnings)
        self._open(count, None)
        self._say([*self._scene.warnings, *self._worlds.warnings])
        if self._scene.body_count:
            self._say(["the scene's [[body]] tables are left out: MuJoCo has its own bodies"])
        self._seeds = np.zeros(count, np.int64)
        self._conditions = np.zeros((count, len(_draws.CONDITIONS) + 3))
        self._has_told_of_a_sea = False
        self._try_extremes()
        self.reset(seed=self._worlds.seed if seed is None else seed)

    def _open(self, count: int, origin: Worlds | bytes | None) -> None:
        self.threads = min(self._asked_threads or Worlds.usual_threads(), count)
        benches = [Bench(self.model, self._record) for _ in range(self.threads)]
        self._worlds = Worlds(benches, self._scene, self._sensors, self._dry, origin)
        columns = self._worlds.columns
        if origin is None:
            water = 0 if self._dry else self._worlds.bytes_a_world()
            _inputs.require_memory(count, water + 8 * max(end for _, end in columns.values()))
        self._table = Table(self.model, count, columns, benches[0].shapes)
        self._starts: dict[int | None, Array] = {}
        runs = 1 if self._worlds.has_state else max(_STEPS_BETWEEN_SIGNALS // count, _LEAST_RUN)
        self._steps_at_once = runs

    def _try_extremes(self) -> None:
        """Refuses now the ranges that would make a reset fail in mid-training."""
        for conditions in _draws.extremes(self._ranges):
            try:
                self._worlds.renew(np.zeros(1, np.uintp), np.zeros(1, np.uint64), conditions)
            except InputError as error:
                reason = str(error).removeprefix("world 0: ")
                raise InputError(f"vary reaches a sea that is refused: {reason}") from None

    @property
    def model(self) -> mujoco.MjModel:
        """The model that all worlds share."""
        return self._model

    def step(
        self,
        count: int = 1,
        *,
        ctrl: ArrayLike | None = None,
        thrusters: ArrayLike | None = None,
        ballast: ArrayLike | None = None,
    ) -> None:
        """Takes `count` steps in every world that has not failed, with the GIL released.

        The commands stay as they are set. If any is refused, nothing changes.
        """
        count, parts = whole(count, "count", 0), self._table.parts
        commands = {}
        for name, value in (("ctrl", ctrl), ("thrusters", thrusters), ("ballast", ballast)):
            if value is not None:
                commands[name] = _inputs.rows(value, name, parts[name].shape)
            elif parts[name].size and not np.isfinite(parts[name]).all():
                finite(parts[name], name)
        for name, values in commands.items():
            parts[name][...] = values
        for taken in range(0, count, self._steps_at_once):
            self._say(self._worlds.step(self._table.rows, min(self._steps_at_once, count - taken)))

    def reset(
        self,
        worlds: Subset = None,
        *,
        seed: ArrayLike | None = None,
        keyframe: str | int | None = None,
        height: ArrayLike | None = None,
        period: ArrayLike | None = None,
        wind_speed: ArrayLike | None = None,
        direction: ArrayLike | None = None,
        current: ArrayLike | None = None,
    ) -> None:
        """Starts some worlds again, in new water: those of these indices or this mask, or all.

        Without a `seed`, each takes the next of a sequence that its own last seed decides. Any
        condition that is given, for each of `worlds` or for all, replaces what `vary` would draw.
        If any world's sea is refused, none is reset.
        """
        chosen, start = _inputs.chosen(worlds, len(self)), self._start(keyframe)
        if seed is None:
            seeds = _draws.next_seeds(self._seeds[chosen])
        else:
            seeds = _inputs.seeds(seed, chosen)
        conditions = _draws.conditions(seeds, self._ranges, self._worlds.current)
        for column, value in enumerate((height, period, wind_speed, direction)):
            if value is not None:
                conditions[:, column] = _inputs.rows(value, _draws.CONDITIONS[column], chosen.shape)
        if current is not None:
            conditions[:, -3:] = _inputs.rows(current, "current", (len(chosen), 3))
        said = self._worlds.renew(chosen.astype(np.uintp), seeds.astype(np.uint64), conditions)
        self._table.rows[chosen] = start
        self._seeds[chosen], self._conditions[chosen] = seeds, conditions
        self._forward(chosen)
        # Every sea has figures of its own, so there would be no end to these.
        if said and not self._has_told_of_a_sea:
            self._has_told_of_a_sea = True
            self._say([it for it in said if it.split(": ", 1)[1] not in self.warnings])

    def forward(self, worlds: Subset = None) -> None:
        """Brings sensors and records up to a state that you have written. No later step changes."""
        self._forward(_inputs.chosen(worlds, len(self)))

    def _forward(self, chosen: NDArray[np.intp]) -> None:
        if self._sensors or self._table.parts["recorded"].size:
            mask = np.zeros(len(self), np.bool_)
            mask[chosen] = True
            self._say(self._worlds.forward(self._table.rows, mask))

    def _start(self, keyframe: str | int | None) -> Array:
        """The row of a world that has just been reset."""
        try:
            key = None if keyframe is None else self.model.key(keyframe).id
        except (KeyError, IndexError, TypeError) as error:
            raise InputError(f"keyframe is {keyframe!r}: {error.args[0]}") from None
        if key not in self._starts:
            data, start = mujoco.MjData(self.model), Table(self.model, 1, self._worlds.columns, {})
            if key is not None:
                mujoco.mj_resetDataKeyframe(self.model, data, key)
            mujoco.mj_forward(self.model, data)
            mujoco.mj_getState(self.model, data, start.parts["state"][0], SIGNATURE)
            start.parts["qfrc_constraint"][0] = data.qfrc_constraint
            start.parts["thrusters"][0] = [command for _, _, command in self._worlds.thrusters]
            start.parts["ballast"][0] = [fill for _, _, fill in self._worlds.tanks]
            start.rows[0, slice(*self._worlds.columns["fills"])] = start.parts["ballast"][0]
            self._starts[key] = start.rows[0]
        return self._starts[key]

    def overrides(self, world: int) -> Overrides:
        """The `overrides` with which `halocline.mujoco.load` makes this world's water alone: the
        batch's own, in the form that they came in, and then this world's seed and conditions."""
        shared, own = self._overrides or {}, self._own_overrides(world)
        if isinstance(shared, Mapping):
            return {**{key: it for key, it in shared.items() if key not in own}, **own}
        return [*shared, *override_texts(own, "overrides")]

    def _own_overrides(self, world: int) -> dict[str, Any]:
        world = whole(world, "world", -len(self), len(self) - 1)
        return _draws.settings(int(self._seeds[world]), self._conditions[world])

    def random(self, count: int, *, first: ArrayLike = 0) -> Array:
        """Numbers from 0 to 1 for your own randomising: `count` for each world, from the `first`
        on, of a sequence that its seed alone decides."""
        start = _inputs.rows(first, "first", (len(self),)).astype(np.int64) + _draws.FIRST_FREE
        return _draws.uniform(self._seeds, start, whole(count, "count", 0))

    def heights(self, points: ArrayLike) -> Array:
        """The surface's z in each world, over its own points (worlds, n, 2) or over (n, 2)."""
        places = finite(points, "points")
        each = places.shape[-2] if places.ndim > 1 else 1
        places = _inputs.rows(places, "points", (len(self), each, 2))
        places = np.ascontiguousarray(np.broadcast_to(places, (len(self), each, 2)))
        return self._worlds.heights(self.time.copy(), places).reshape(len(self), each)

    def prepare(self) -> None:
        """Works out the coefficients for every draft and attitude now, so that no step waits."""
        self._worlds.prepare()

    def _say(self, messages: list[str]) -> None:
        if messages:
            # MuJoCo warns once for each thread's data, whenever that thread first meets the cause.
            say([message.partition(" Time = ")[0] for message in messages], self.warnings)

    def __len__(self) -> int:
        return len(self._table.rows)

    def __repr__(self) -> str:
        failed = f", {count} failed" if (count := int(self.failed.sum())) else ""
        sizes = f"worlds: {len(self):,}, bodies: {self.model.nbody - 1}, threads: {self.threads}"
        return f"<{'Dry batch' if self._dry else 'Batch'} ({sizes}){failed}>"

    def copy(self) -> "Batch":
        """A batch that goes its own way from here. It shares what never changes, such as hulls."""
        twin = type(self).__new__(type(self))
        twin._model, twin._scene = copy.copy(self.model), self._scene
        own = copy.deepcopy({name: getattr(self, name) for name in _PLAIN})
        vars(twin).update(self._attributes(), **own, _recipe=self._recipe)
        twin._open(len(self), self._worlds)
        twin._table.rows[...] = self._table.rows
        return twin

    def __copy__(self) -> "Batch":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Batch":
        twin = memo[id(self)] = self.copy()
        memo[id(self.model)] = twin.model
        vars(twin).update(copy.deepcopy(self._attributes(), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return sealed(
            model=keep_model(self.model, self._recipe),
            # Kept as bytes, so that another MuJoCo does not try to read them.
            compiled=pickle.dumps(self.model, protocol=4),
            scene=self._worlds.scene_text,
            water=self._worlds.save(),
            worlds=len(self),
            columns=self._table.named(),
            attributes=self._attributes(),
            **{key: getattr(self, name) for name, key in _PLAIN.items()},
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_readable(state)
        kept, news = state["model"], None
        if is_native(kept):
            self._model = pickle.loads(state["compiled"])
        else:
            self._model, news = rebuild_model(kept)
            review(self.model, [*state["warnings"]])
        self._recipe = Recipe.in_pickle(kept)
        self._scene = Scene.from_text(state["scene"] or "format = 1")
        vars(self).update(state["attributes"], **{name: state[key] for name, key in _PLAIN.items()})
        self._open(state["worlds"], state["water"])
        self._table.fill(state["columns"])
        self._say([news] if news else [])

    def _attributes(self) -> dict[str, Any]:
        """Those that the user or a subclass has added."""
        return {name: it for name, it in vars(self).items() if name not in (*_PLAIN, *_REBUILT)}


def _names(names: Sequence[str], argument: str) -> list[str]:
    listed = [names] if isinstance(names, str) else names
    if not isinstance(listed, Sequence) or not all(isinstance(name, str) for name in listed):
        raise InputError(f"{argument} is {names!r}: give a list of names")
    return list(listed)
