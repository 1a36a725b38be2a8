"""Bodies at the surface."""

import numpy as np
import pytest

from halocline.mujoco import load
from models import (
    BOX,
    DENSITY,
    box_mesh,
    free,
    mesh_asset,
    quaternion,
    quietly,
    record,
    run,
    text,
    tilt,
    xml,
)


@pytest.mark.parametrize("relative", [0.01, 0.1, 0.5, 0.9])
def test_a_box_and_a_sphere_displace_their_mass(make, relative):
    density = f'density="{relative * DENSITY}"'
    bodies = free(f'type="box" size="0.5 0.5 0.1" {density}', name="box")
    bodies += free(f'type="sphere" size="0.2" {density}', 'pos="5 0 0"', name="ball")
    sim = quietly(make, xml(bodies))
    run(sim, 40)
    box, ball = record(sim, 10, lambda data: data.qpos[[2, 9]]).mean(axis=0)
    cap = 0.2 - ball
    assert (0.1 - box) / 0.2 == pytest.approx(relative, rel=0.005)
    assert cap**2 * (0.6 - cap) / (4 * 0.2**3) == pytest.approx(relative, rel=0.005)


def test_a_loaded_raft_draws_17_mm(make):
    sim = make(
        xml("""<body pos="0 0 0.1"><freejoint/><geom type="box" size="1.5 0.5 0.1" mass="6"/>
            <body pos="0 0 0.25"><geom type="box" size="0.2 0.2 0.15" mass="45"/></body></body>""")
    )
    run(sim, 20)
    assert 0.1 - sim.data.qpos[2] == pytest.approx(51 / (3 * DENSITY), rel=0.005)


def test_a_keel_rights_a_hull_and_a_top_weight_capsizes_it():
    def settle(ballast):
        sim = load(
            xml(f"""<body euler="30 0 0"><freejoint/>
                <geom type="ellipsoid" size="1 0.25 0.2" mass="30"/>
                <geom type="box" size="0.2 0.01 0.25" pos="0 0 {ballast * 0.35}" mass="5"/>
                <geom type="sphere" size="0.08" pos="0 0 {ballast * 0.6}" mass="40"/></body>""")
        )
        run(sim, 60)
        return tilt(sim.data.qpos[3:7]), np.abs(sim.data.qvel[3:]).max()

    (keeled, keeled_spin), (top_heavy, top_heavy_spin) = settle(-1), settle(1)
    assert keeled < 1 and top_heavy > 179
    assert max(keeled_spin, top_heavy_spin) < 0.05


def test_a_small_float_rides_a_long_wave(make):
    sea = {"ocean": {"spectrum": "regular", "height": 1.0, "period": 8.0}}
    sim = make(xml(free('type="sphere" size="0.1" density="499.1"', 'pos="0 0 0.5"')), sea)
    run(sim, 16)
    heights = record(sim, 16, lambda data: data.qpos[2])
    assert np.ptp(heights) == pytest.approx(1.0, rel=0.03)
    surface = sim.world.query(sim.data.qpos[:3]).height
    assert sim.data.qpos[2] == pytest.approx(surface, abs=0.015)


@pytest.mark.parametrize("step", [0.002, 0.01])
@pytest.mark.parametrize("pose", ['pos="0 0 1.5"', 'pos="0 0 1.5" euler="20 31 7"'])
def test_a_light_cube_never_rebounds_above_its_start(make, step, pose):
    cube = free('type="box" size="0.5 0.5 0.5" mass="1"', pose)
    sim = quietly(make, xml(cube, f'timestep="{step}"'))
    heights = record(sim, 15, lambda data: data.qpos[2])
    assert heights.max() < 1.5
    assert heights[-1] == pytest.approx(0.499, abs=0.002)


def test_a_light_fin_on_a_heavy_hull_is_stable():
    sea = {"ocean": {"spectrum": "jonswap", "height": 0.2, "period": 2.5}}
    sim = quietly(
        load,
        xml("""<body><freejoint/><geom type="box" size="0.6 0.3 0.15" mass="50"/>
            <body pos="-0.5 0 -0.27"><joint axis="0 0 1" pos="0.1 0 0"/>
            <geom type="box" size="0.1 0.001 0.1" mass="0.01"/></body></body>"""),
        sea,
    )
    sim.data.qpos[7] = 0.6
    sim.data.xfrc_applied[1, 0] = 40.0
    speeds = record(sim, 30, lambda data: data.qvel)
    assert np.abs(speeds[:, 6]).max() < 15
    assert np.abs(np.diff(speeds[:, 6])).max() < 0.5


def test_an_unevenly_triangulated_hull_does_not_turn():
    vertices, faces = box_mesh([1.0, 0.4, 0.2])
    vertices = list(vertices)
    for _ in range(40):
        a, b, c = faces.pop(0 if len(faces) % 3 else len(faces) - 1)
        vertices.append(0.5 * vertices[a] + 0.3 * vertices[b] + 0.2 * vertices[c])
        faces += [(a, b, len(vertices) - 1), (b, c, len(vertices) - 1), (c, a, len(vertices) - 1)]
    hull = free('type="mesh" mesh="m" mass="200"', 'pos="0 0 0.15"')
    sim = load(xml(hull, 'timestep="0.005"', rest=mesh_asset(vertices, faces)))
    run(sim, 600)
    assert abs(np.degrees(2 * sim.data.qpos[6])) < 0.1
    assert np.hypot(*sim.data.qpos[:2]) < 0.01


def test_one_solid_written_five_ways_gets_one_load():
    half = np.array([0.5, 0.3, 0.15])
    vertices, faces = box_mesh(half)
    cos, sin = np.cos(np.radians(35)), np.sin(np.radians(35))
    turned = vertices @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    mesh = 'type="mesh" mesh="m" density="400"'
    ways = [
        (BOX, ""),
        (mesh, mesh_asset(vertices, faces)),
        (f'{mesh} euler="0 0 -35"', mesh_asset(turned, faces)),
        (f'{mesh} pos="-3 1 -2"', mesh_asset(vertices + np.array([3, -1, 2]), faces)),
        (mesh, mesh_asset(vertices / half, faces, f'scale="{text(half)}"')),
    ]
    sea = {"ocean": {"spectrum": "regular", "height": 0.2, "period": 2.0}}
    loads = []
    for geom, assets in ways:
        sim = load(xml(free(geom), rest=assets), sea)
        sim.data.qpos[3:7] = quaternion([1, 2, 0.5], 25)
        sim.data.qvel[:] = [0.8, -0.3, -0.2, 0.4, 0.2, -0.6]
        load_now = sim.loads("body")
        loads.append([*load_now.force, *load_now.torque])
    assert np.abs(np.array(loads) - loads[0]).max() < 0.005 * np.abs(loads[0]).max()
