"""Added mass, as MuJoCo feels it."""

import mujoco
import numpy as np
import pytest

from halocline.mujoco import load
from models import DEEP, DENSITY, GRAVITY, free, quietly, record, run, xml

BALL_VOLUME = 4 / 3 * np.pi * 0.2**3
NO_GRAVITY = 'gravity="disable"'


@pytest.mark.parametrize("integrator", ["Euler", "implicit", "implicitfast", "discrete"])
@pytest.mark.parametrize("ratio", [0.5, 2, 10, 100])
def test_acceleration_is_force_over_mass_and_added_mass(make, integrator, ratio):
    added = 0.5 * DENSITY * BALL_VOLUME
    ball = free(f'type="sphere" size="0.2" mass="{added / ratio}"')
    sim = quietly(make, xml(ball, f'integrator="{integrator}"', NO_GRAVITY), DEEP)
    sim.data.xfrc_applied[1, :3] = force = np.array([0.3, -0.2, 0.1])
    speeds = record(sim, 0.04, lambda data: data.qvel[:3])
    for acceleration in np.diff(speeds, axis=0, prepend=0) / 0.002:
        assert acceleration == pytest.approx(force / (added / ratio + added), rel=0.02)
    assert sim.data.xfrc_applied[1, :3].tolist() == force.tolist()


@pytest.mark.parametrize("integrator", ["Euler", "implicit", "implicitfast", "discrete"])
def test_a_tilted_plate_accelerates_by_its_whole_mass_matrix(make, integrator):
    plate = free('type="box" size="0.3 0.2 0.01" mass="0.5"', 'euler="30 40 10"')
    sim = make(xml(plate, f'integrator="{integrator}"', NO_GRAVITY), DEEP)
    added = sim.loads("body").added_mass_matrix[:3, :3]
    sim.data.qfrc_applied[:3] = force = np.array([0.0, 0.0, 0.1])
    sim.step()
    expected = np.linalg.solve(added + 0.5 * np.eye(3), force)
    assert abs(expected[0]) > 0.3 * abs(expected[2])
    assert sim.data.qvel[:3] / 0.002 == pytest.approx(expected, rel=0.002)


@pytest.mark.parametrize("option", ["", 'solver="PGS"', 'solver="CG"', 'noslip_iterations="5"'])
def test_a_floor_bears_the_submerged_weight(make, option):
    slab = free('type="box" size="0.3 0.2 0.02" density="1300"', 'pos="0 0 0.1" euler="8 0 30"')
    sim = make(xml(f'<geom type="plane" size="5 5 1"/>{slab}', option), DEEP)
    run(sim, 6)
    weight = (1300 - DENSITY) * 0.6 * 0.4 * 0.04 * GRAVITY
    assert sim.data.qfrc_constraint[2] == pytest.approx(weight, rel=0.01)
    assert np.abs(sim.data.qvel).max() < 1e-3


def test_a_pendulum_pulls_its_pivot_with_its_added_mass():
    """The centripetal part of the reaction is in no column of the mass matrix."""
    arm = """<body name="ball"><joint axis="0 0 1"/><site name="pivot"/>
        <geom type="sphere" size="0.2" pos="1 0 0" mass="2"/></body>"""
    sensor = '<sensor><force site="pivot"/></sensor>'
    sim = quietly(load, xml(arm, flags=NO_GRAVITY, rest=sensor), DEEP)
    sim.data.qvel[0] = 2.0
    sim.step()
    assert -sim.data.sensordata[0] == pytest.approx((2 + DENSITY * BALL_VOLUME / 2) * 4, rel=0.02)
    assert not sim.data.xfrc_applied.any()


def test_force_sensors_change_no_motion():
    def swing(rest):
        arm = """<body><joint axis="0 1 0"/><site name="pivot"/>
            <geom type="capsule" size="0.05" fromto="0 0 0 0.6 0 0" density="2000"/></body>"""
        return record(load(xml(arm, rest=rest), DEEP), 1, lambda data: data.qpos)

    assert swing('<sensor><torque site="pivot"/></sensor>') == pytest.approx(swing(""), abs=1e-9)


def test_an_accelerometer_reads_the_true_acceleration(make):
    ball = '<body><freejoint/><geom type="sphere" size="0.2" density="500"/><site name="s"/></body>'
    sim = make(xml(ball, rest='<sensor><accelerometer site="s"/></sensor>'), DEEP)
    sim.step()
    rise = GRAVITY * (DENSITY - 500) / (500 + DENSITY / 2)
    assert sim.data.sensordata[2] == pytest.approx(GRAVITY + rise, rel=0.005)


def test_each_link_of_a_spinning_robot_feels_its_own_velocity():
    ball = 'type="sphere" size="0.1"'
    robot = f"""<body name="inner"><joint axis="0 0 1"/><geom {ball}/>
        <body name="outer" pos="1 0 0"><joint axis="0 1 0"/><geom {ball}/></body></body>"""
    sim = load(xml(robot + free(ball, 'pos="5 0 0"', "alone"), 'timestep="1e-5"', NO_GRAVITY), DEEP)
    sim.data.qvel[[0, 3, 7]] = 2.0
    inner, outer, alone = (sim.loads(name).drag.force for name in ("inner", "outer", "alone"))
    assert alone[1] < -5
    assert outer == pytest.approx(alone, abs=1e-3 * abs(alone[1]))
    assert np.abs(inner).max() < 1e-3


def test_a_swimmer_in_an_ideal_fluid_keeps_its_momentum():
    """With no drag, the impulse of bodies and water stays zero, to first order in the step."""
    robot = """<body name="a"><freejoint/><geom type="ellipsoid" size="0.2 0.02 0.1"/>
        <body name="b" pos="0.45 0 0"><joint axis="0 0 1" pos="-0.22 0 0" stiffness="2"/>
        <geom type="ellipsoid" size="0.2 0.02 0.1"/></body></body>"""
    ideal = {"quadratic_damping": [0] * 6, "linear_damping": [0] * 6}
    scene = {**DEEP, "link": [{"name": name, **ideal} for name in "ab"]}

    def impulse(sim, name):
        added, body, twist = sim.loads(name).added_mass_matrix, sim.model.body(name), np.zeros(6)
        mujoco.mj_objectVelocity(sim.model, sim.data, mujoco.mjtObj.mjOBJ_BODY, body.id, twist, 0)
        return body.mass * twist[3:] + added[:3] @ np.roll(twist, 3)

    def drift(step):
        sim = load(xml(robot, f'timestep="{step}"', NO_GRAVITY), scene)
        sim.data.qpos[7] = 1.0
        run(sim, 3.1)
        front, back = impulse(sim, "a"), impulse(sim, "b")
        return np.linalg.norm(front + back) / np.linalg.norm(front)

    assert drift(1e-4) < min(0.02, drift(5e-4) / 4)
