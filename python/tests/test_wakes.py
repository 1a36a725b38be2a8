"""Bodies that make waves and feel them."""

import numpy as np
import pytest

from halocline.mujoco import load
from models import DENSITY, free, record, run, xml

STEP = 'timestep="0.01"'
FLOAT = f'type="box" size="0.5 0.5 0.2" density="{DENSITY / 2}"'
RAFT = f'type="box" size="0.25 0.25 0.05" density="{DENSITY / 2}"'


def zone(model):
    surface = {"model": model, "radius": 8, "cell": 0.25, "sponge_width": 3}
    return {"water": {"depth": 1}, "surface": surface}


@pytest.mark.parametrize("model", ["dispersive", "shallow"])
def test_a_dropped_float_rocks_a_raft_once_its_waves_arrive(make, model):
    text = xml(free(FLOAT, 'pos="-2 0 0.1"') + free(RAFT, 'pos="2 0 0"', "raft"), STEP)
    sim = make(text, zone(model))
    heave = np.abs(record(sim, 6, lambda data: data.qpos[9]))
    # No wave outruns √(gh), and there are 3.25 m of water between the two.
    assert heave[:60].max() < 0.05 * heave.max() and heave.max() > 2e-3
    run(sim, 20)
    assert np.abs(sim.data.qpos[[2, 9]]).max() < 1e-3
    ledger = sim.world.ledger
    assert ledger.mass_end - ledger.mass_start == pytest.approx(ledger.mass_in, abs=0.05)

    alone = make(text)
    assert np.abs(record(alone, 6, lambda data: data.qpos[9])).max() < 1e-5


def test_a_body_floats_at_a_pools_own_level_and_falls_beside_it():
    fill = {"min": [0, 0], "max": [4, 4], "level": 1}
    pool = {
        "water": {"depth": 1},
        "surface": {"min": [0, 0], "max": [4, 4], "cell": 0.25, "fill": [fill]},
    }
    sim = load(xml(free(FLOAT, 'pos="2 2 1"') + free(FLOAT, 'pos="9 2 0"', "beside"), STEP), pool)
    run(sim, 1)
    assert sim.data.qpos[2] == pytest.approx(1, abs=1e-3)
    assert sim.data.qvel[8] == pytest.approx(-9.81)


def test_a_reset_clears_the_waves_and_looking_changes_nothing():
    sim = load(xml(free(FLOAT, 'pos="0 0 0.1"'), STEP), zone("dispersive"))
    sim.step(100)
    first = sim.data.qpos.copy(), float(sim.world.query([1.5, 0, 0]).height)
    assert abs(first[1]) > 1e-3
    sim.reset()
    for _ in range(100):
        sim.loads("body")
        sim.step()
    assert np.array_equal(sim.data.qpos, first[0])
    assert sim.world.query([1.5, 0, 0]).height == first[1]
