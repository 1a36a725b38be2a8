"""Links on the surface level's bed, which is not in MuJoCo's model."""

import numpy as np
import pytest

from models import attach, free, run, xml

POOL = {
    "water": {"depth": 1.0},
    "surface": {"model": "shallow", "min": [-4, -4], "max": [4, 4], "cell": 0.5},
}


def test_a_stone_rests_on_the_bed_and_the_ground_carries_its_weight_in_water():
    stone = free('type="box" size=".2 .2 .1" mass="80"', 'pos="0 0 -.7"')
    sim = attach(xml(stone), POOL)
    run(sim, 10.0)
    assert sim.data.qpos[2] == pytest.approx(-0.9, abs=1e-3)
    assert np.abs(sim.data.qvel).max() < 1e-3
    weight = 9.81 * (80 - 998.2 * 0.032)
    assert sim.loads("body").ground.force[2] == pytest.approx(weight, rel=0.02)
