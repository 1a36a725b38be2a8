"""Living with MuJoCo: its loops, its clock, its options."""

import mujoco
import numpy as np
import pytest

import halocline
from halocline.mujoco import load
from models import BOX, DEEP, WAVES, attach, free, quaternion, record, run, xml

FLOAT = xml(free(BOX, 'pos="0 0 0.1" euler="10 5 0"'))


@pytest.mark.filterwarnings("ignore:the model's integrator is RK4")
@pytest.mark.parametrize("integrator", ["Euler", "RK4", "implicit", "implicitfast"])
def test_a_dry_body_moves_exactly_as_without_us(integrator):
    bodies = f"""<geom type="plane" size="9 9 1" pos="0 0 3"/>
        {free(BOX, 'pos="0 0 4" euler="10 20 30"')}
        <body pos="3 0 5"><joint axis="0 1 0" damping="0.1"/>
        <geom size="0.1" pos="0.5 0 0"/></body>"""
    text = xml(bodies, f'integrator="{integrator}"')
    sim, model = attach(text, WAVES), mujoco.MjModel.from_xml_string(text)
    data = mujoco.MjData(model)
    data.xfrc_applied[1, 1] = sim.data.xfrc_applied[1, 1] = 30.0
    sim.step(1000)
    mujoco.mj_step(model, data, 1000)
    assert sim.data.qpos.tolist() == data.qpos.tolist()


def test_every_loop_gives_the_same_run(make):
    def own_loop(sim):
        for _ in range(500):
            mujoco.mj_step1(sim.model, sim.data)
            sim.apply()
            mujoco.mj_step2(sim.model, sim.data)

    def plain_steps(sim):
        with sim.installed():
            mujoco.mj_step(sim.model, sim.data, 250)
            sim.step(250)
        assert mujoco.get_mjcb_control() is None

    def watched(sim):
        for _ in range(500):
            sim.loads("body")
            sim.step()

    ends = []
    for loop in (lambda sim: sim.step(500), own_loop, plain_steps, watched):
        sim = make(FLOAT, WAVES)
        loop(sim)
        ends.append(sim.data.qpos.tolist())
    assert ends[1:] == [ends[0]] * 3


@pytest.mark.parametrize(
    "reset", [lambda s: s.reset(), lambda s: mujoco.mj_resetData(s.model, s.data)]
)
def test_a_reset_repeats_the_run(make, reset):
    sim = make(FLOAT, WAVES)
    first = record(sim, 1, lambda data: data.qpos)
    reset(sim)
    assert sim.world.time == 0
    assert record(sim, 1, lambda data: data.qpos).tolist() == first.tolist()


@pytest.mark.parametrize("start", [0.1, 5.0, -5.0])
def test_writing_qpos_causes_no_spike(make, start):
    used, fresh = make(FLOAT, WAVES), make(FLOAT, WAVES)
    used.data.qpos[2] = start
    run(used, 0.3)
    fresh.data.time = used.data.time
    for sim in (used, fresh):
        sim.data.qpos[:] = [40.0, -3.0, -0.02, *quaternion([0, 1, 1], 20)]
        sim.data.qvel[:] = [0.5, 0.0, -1.0, 0.0, 0.0, 0.0]
        sim.step()
    assert used.data.qacc == pytest.approx(fresh.data.qacc, rel=1e-3, abs=1e-2)


def test_a_mocap_body_feels_the_speed_that_it_is_moved_at():
    towed = '<body name="towed" mocap="true"><geom size="0.1"/></body>'
    sim = load(
        xml(towed + free('size="0.1" mass="1e9"', 'pos="0 3 0"'), flags='gravity="disable"'), DEEP
    )
    sim.data.qvel[0] = 1.5
    for _ in range(10):
        sim.data.mocap_pos[0, 0] += 1.5 * 0.002
        sim.step()
    assert sim.loads("towed").drag.force[0] == pytest.approx(sim.loads("body").drag.force[0])
    assert sim.loads("towed").drag.force[0] < -5


def test_a_fixed_body_reports_its_load():
    post = '<body name="post"><geom type="box" size="0.5 0.5 0.5"/></body>'
    sim = load(xml(post + free(BOX, 'pos="5 0 0"')), {"water": {"level": 50, "current": [2, 0, 0]}})
    assert sim.loads("post").force[0] == pytest.approx(0.5 * 998.2 * 1.05 * 4, rel=0.05)


def test_rising_water_wakes_a_sleeping_body():
    swell = {"water": {"level": -0.4}, "ocean": {"spectrum": "regular", "height": 2, "period": 12}}
    bodies = '<geom type="plane" size="9 9 1"/>' + free(BOX, 'pos="0 0 0.15"')
    sim = load(xml(bodies, flags='sleep="enable"'), swell)
    sim.data.time = 5.0
    run(sim, 2)
    assert sim.data.tree_asleep[0] >= 0
    run(sim, 5)
    assert sim.data.qpos[2] > 0.4


def test_gravity_and_the_step_follow_the_model():
    sim = load(xml(free(BOX), 'gravity="0 0 -3"'), DEEP)
    weight = 998.2 * 1.0 * 0.6 * 0.3
    assert sim.loads("body").buoyancy.force[2] == pytest.approx(3 * weight)
    sim.model.opt.gravity[2], sim.model.opt.timestep = -5.0, 0.01
    sim.step(3)
    assert sim.world.time == pytest.approx(0.03)
    assert sim.loads("body").buoyancy.force[2] == pytest.approx(5 * weight)
    sim.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_GRAVITY.value
    assert not sim.loads("body").buoyancy.force.any()


def test_mujocos_own_fluid_is_turned_off_and_said_so():
    with pytest.warns(halocline.HaloclineWarning, match="own fluid"):
        sim = load(xml(free(BOX), 'density="1000" viscosity="0.001"'))
    assert sim.model.opt.density == sim.model.opt.viscosity == 0
    assert "own fluid" in sim.warnings[0]


def test_rk4_is_not_dropped_in_silence():
    with pytest.warns(halocline.HaloclineWarning, match="RK4"):
        sim = load(xml(free(BOX), 'integrator="RK4"'))
    run(sim, 20)
    assert sim.data.qpos[2] == pytest.approx(0.15 - 0.3 * 400 / 998.2, abs=1e-3)


def test_a_callback_may_ask_about_the_sea():
    sim, heights = load(FLOAT, WAVES), []
    mujoco.set_mjcb_control(lambda model, data: heights.append(sim.world.heights([0, 0])))
    try:
        sim.step(3)
    finally:
        mujoco.set_mjcb_control(None)
    assert len(set(map(float, heights))) == 3


@pytest.mark.parametrize("spoil", [("qvel", np.nan), ("qpos", np.nan), ("qfrc_applied", 1e30)])
@pytest.mark.parametrize(("steps_before", "when"), [(0, "at 0 s"), (5, r"at 0\.01 s")])
def test_a_blow_up_is_an_exception(tmp_path, monkeypatch, spoil, steps_before, when):
    monkeypatch.chdir(tmp_path)  # MuJoCo writes its log to the working folder
    sim = load(FLOAT)
    sim.step(steps_before)
    getattr(sim.data, spoil[0])[0] = spoil[1]
    with pytest.raises(halocline.SimulationError, match=when):
        sim.step()
    sim.step()


def test_preparing_changes_no_result():
    lazy, ready = load(FLOAT, WAVES), load(FLOAT, WAVES)
    ready.prepare()
    for sim in (lazy, ready):
        sim.data.qvel[3] = 15.0
        sim.step(500)
    assert ready.data.qpos.tolist() == lazy.data.qpos.tolist()
