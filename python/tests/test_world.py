"""The water alone."""

import numpy as np
import pytest

import halocline
from models import DENSITY, GRAVITY, WAVES


def test_the_default_is_calm_fresh_deep_water():
    world = halocline.World()
    water = world.query([[0, 0, -2], [5, 5, 1]])
    assert water.pressure == pytest.approx([2 * DENSITY * GRAVITY, 0])
    assert water.submerged.tolist() == [True, False]
    assert not water.velocity.any() and not water.height.any()
    assert world.sea_state is None


def test_a_wave_passes_as_the_world_steps():
    ocean = {"spectrum": "regular", "height": 0.02, "period": np.float32(4)}
    world = halocline.World({"ocean": ocean, "run": {"step": 0.02}})
    crest = world.query([0, 0, -0.1])
    world.step(100)
    trough = world.query([0, 0, -0.1])
    assert world.time == 2
    assert crest.height - trough.height == pytest.approx(0.02, rel=1e-3)
    assert crest.velocity[0] == pytest.approx(0.01 * np.pi / 2, rel=0.05)
    world.reset()
    assert world.query([0, 0, -0.1]).height == crest.height


def test_a_scene_is_a_path_a_name_or_a_dict(tmp_path):
    path = tmp_path / "la mer agitée.toml"
    path.write_text('[ocean]\nspectrum = "jonswap"\nheight = 0.3\nperiod = 3\n')
    assert halocline.World(path).sea_state == halocline.World(WAVES).sea_state
    assert halocline.World(WAVES).sea_state.significant_height == pytest.approx(0.3, rel=0.01)
    assert halocline.World("harbor").sea_state.significant_height > 0


def test_points_keep_their_shape_whatever_their_layout():
    world = halocline.World(WAVES)
    points = np.random.default_rng(0).uniform(-3, 3, (3, 5, 4)).astype(np.float32).T
    water = world.query(points)
    assert water.velocity.shape == (4, 5, 3) and water.height.shape == (4, 5)
    assert water.height[2, 3] == pytest.approx(world.query(points[2, 3].tolist()).height, abs=1e-4)
    assert world.heights(points[..., :2]) == pytest.approx(water.height, abs=1e-4)
    assert world.query([]).velocity.shape == (0, 3)


@pytest.mark.parametrize("points", [[1, 2], [[1, 2, np.nan]], "here", 3.0, [[1, 2, 3], [4]]])
def test_bad_points_are_named(points):
    with pytest.raises(halocline.InputError, match="points"):
        halocline.World().query(points)
