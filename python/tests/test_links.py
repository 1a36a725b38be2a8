"""From geoms and `[[link]]` tables to loads."""

import numpy as np
import pytest

import halocline
from halocline.mujoco import load
from models import BOX, DEEP, DENSITY, GRAVITY, free, quaternion, record, run, tilt, xml

FRAME = xml("""<body name="rov"><freejoint/>
    <geom name="envelope" type="box" size="0.45 0.34 0.25" mass="9"/>
    <body name="foam" pos="0 0 0.15"><geom type="box" size="0.2 0.2 0.05" mass="0.001"/></body>
    <body name="camera" pos="0.3 0 0"><joint damping="0.01" armature="0.01"/>
    <geom size="0.03" mass="0.05"/></body></body>""")


def linked(**keys):
    return {**DEEP, "link": [{"name": "body", **keys}]}


def volume(sim, *names):
    return sum(sim.loads(name).buoyancy.force[2] for name in names) / (DENSITY * GRAVITY)


def test_overlaps_count_once_within_a_link_and_across_a_hinge():
    cube = 'type="box" size="0.5 0.5 0.5"'
    robot = f"""<body name="a"><freejoint/><geom {cube}/>
        <body name="welded" pos="0.5 0 0"><geom {cube}/>
        <body name="b" pos="0.75 0 0"><joint/><geom {cube}/></body></body></body>"""
    sim = load(xml(robot), DEEP)
    assert volume(sim, "a") == pytest.approx(1.5)
    assert volume(sim, "b") == pytest.approx(0.75)
    assert sim.loads("welded").name == "a"


def test_an_envelope_draws_a_warning():
    with pytest.warns(halocline.HaloclineWarning) as caught:
        load(FRAME)
    said = "\n".join(str(warning.message) for warning in caught)
    assert '"rov" displaces far more than it weighs' in said
    assert '"camera" lies inside "rov"' in said
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore:.*lies inside")
def test_a_neutral_frame_hovers_and_rights_itself():
    link = {"name": "rov", "buoyancy": "neutral", "center_of_buoyancy": [0.0017, 0, 0.03]}
    sim = load(FRAME, {**DEEP, "link": [link]})
    sim.data.qpos[3:7] = quaternion([1, 0.3, 0], 40)
    run(sim, 60)
    assert tilt(sim.data.qpos[3:7]) < 2
    assert abs(sim.data.qpos[2]) < 0.05


def test_ignored_geoms_displace_nothing():
    sim = load(FRAME, {**DEEP, "link": [{"name": "rov", "ignore": ["envelope"]}]})
    assert volume(sim, "rov") == pytest.approx(0.016)
    assert volume(sim, "camera") == pytest.approx(4 / 3 * np.pi * 0.03**3)


def test_given_coefficients_replace_the_geometrys():
    scene = linked(
        buoyancy="neutral",
        added_mass=[10, 20, 30, 1, 2, 3],
        linear_damping=[4, 5, 6, 1, 1, 1],
        quadratic_damping=[7, 8, 9, 1, 1, 1],
    )
    sim = load(xml(free(BOX, 'euler="0 0 90"')), scene)
    sim.data.qvel[0] = 2.0  # along the body's -y
    sim.step()
    assert sim.data.qacc[0] == pytest.approx(-(5 * 2 + 8 * 4) / (72 + 20), rel=1e-3)


def test_a_body_given_by_volume_area_and_coefficient_alone_sinks_at_its_terminal_speed():
    body = """<body name="body"><freejoint/>
        <inertial pos="0 0 0" mass="12" diaginertia="0.1 0.1 0.1"/></body>"""
    sim = load(xml(body), linked(volume=0.01, drag_coefficient=0.8, area=0.05))
    run(sim, 15)
    expected = np.sqrt((12 - 0.01 * DENSITY) * GRAVITY / (0.5 * DENSITY * 0.8 * 0.05))
    assert -sim.data.qvel[2] == pytest.approx(expected, rel=0.001)


def test_a_thruster_is_commanded_by_name():
    thruster = {"name": "main", "position": [-0.5, 0, 0], "direction": [1, 0, 0], "max_thrust": 40}
    sim = load(xml(free(BOX)), linked(buoyancy="neutral", thruster=[thruster]))
    sim.set_thruster("body", "main", 1.0)
    assert record(sim, 2, lambda data: data.qvel[0])[-1] > 0.3
    assert np.linalg.norm(sim.loads("body").thrust.force) == pytest.approx(40)
    with pytest.raises(halocline.InputError, match="main"):
        sim.set_thruster("body", "mian", 1.0)


def test_the_parts_sum_to_the_load_that_moves_the_body():
    sea = {"ocean": {"spectrum": "regular", "height": 0.3, "period": 2}}
    sim = load(xml(free(BOX, 'pos="0 0 0.5" euler="10 20 0"')), sea)
    run(sim, 0.3)
    loads = sim.loads("body")
    sim.step()
    assert sum(part.force for part in loads.parts.values()) == pytest.approx(loads.force)
    assert loads.force == pytest.approx(72 * (sim.data.qacc[:3] + np.array([0, 0, GRAVITY])))
    assert loads.slamming.force[2] > 0
    assert "slamming" in repr(loads)


@pytest.mark.parametrize(
    ("scene", "complaint"),
    [
        ({"link": [{"name": "bdoy", "volume": 1}]}, 'nearest is "body"'),
        (linked(ignore=["nothing"]), 'no geom named "nothing"'),
        (linked(volume=-1), "volume"),
        (linked(volume=float("nan")), "volume"),
        (linked(added_mass=[-1, 0, 0, 0, 0, 0]), "added_mass"),
        (linked(voulme=1), "volume"),
        ("no-such-scene.toml", "no-such-scene.toml"),
        (3, "scene is 3"),
    ],
)
def test_a_bad_scene_says_what_is_wrong(scene, complaint):
    with pytest.raises(halocline.InputError, match=complaint):
        load(xml(free(BOX)), scene)


def test_a_bad_model_says_what_is_wrong(tmp_path):
    cut = tmp_path / "cut short.xml"
    cut.write_text(xml(free(BOX))[:-30])
    for model, complaint in [
        (tmp_path / "absent.xml", "absent.xml: there is no such file"),
        (cut, "cut short.xml"),
        (xml(free(BOX), 'gravity="0 -9.81 0"'), "along -z"),
    ]:
        with pytest.raises(halocline.InputError, match=complaint):
            load(model)
    with pytest.raises(halocline.InputError, match="nearest"):
        load(xml(free(BOX))).loads("hull")
