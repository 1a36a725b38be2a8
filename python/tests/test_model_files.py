"""Models' files as people name and save them."""

import pickle

import mujoco
import pytest

import halocline
from halocline.mujoco import load
from models import WAVES, box_mesh, free, xml

URDF = """<robot name="float"><link name="world"/>
<joint name="free" type="floating"><parent link="world"/><child link="body"/></joint>
<link name="body"><collision><geometry><mesh filename="pièces/Hull.OBJ"/></geometry></collision>
<inertial><mass value="70"/><inertia ixx="3" iyy="6" izz="8" ixy="0" ixz="0" iyz="0"/></inertial>
</link><mujoco><compiler strippath="false"/></mujoco></robot>"""
MJCF = xml(free('type="mesh" mesh="hull" mass="70"'), rest='<include file="pièces/assets.xml"/>')


@pytest.fixture
def folder(tmp_path):
    parts = tmp_path / "mon robot" / "pièces"
    parts.mkdir(parents=True)
    vertices, faces = box_mesh([0.5, 0.3, 0.15])
    lines = [f"v {x} {y} {z}" for x, y, z in vertices]
    lines += [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in faces]
    (parts / "Hull.OBJ").write_text("\n".join(lines))
    assets = '<mujoco><asset><mesh name="hull" file="pièces/Hull.OBJ"/></asset></mujoco>'
    (parts / "assets.xml").write_text(assets, encoding="utf-8")
    return parts.parent


@pytest.mark.parametrize(
    ("name", "text"),
    [("Robot.XML", MJCF), ("robot.mjcf", MJCF), ("robot.urdf", URDF), ("Robot.URDF", URDF)],
    ids=["XML", "mjcf", "urdf", "URDF"],
)
def test_any_usual_extension_gives_the_clean_twins_run(folder, name, text, monkeypatch):
    (folder / "clean.xml").write_text(text, encoding="utf-8")
    (folder / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    clean, sim = load(folder / "clean.xml", WAVES), load(folder / name, WAVES)
    clean.step(50)
    sim.step(50)
    assert sim.data.qpos.tolist() == clean.data.qpos.tolist()
    assert sim.loads("body").submerged > 0.2

    # Its pickle holds its text and files, which another MuJoCo needs.
    saved = pickle.dumps(sim)
    monkeypatch.setattr(mujoco, "mj_versionString", lambda: "4.99.0")
    with pytest.warns(halocline.HaloclineWarning, match="this pickle's model"):
        assert pickle.loads(saved).data.qpos.tolist() == clean.data.qpos.tolist()


def test_a_broken_one_is_named(folder):
    (folder / "Robot.XML").write_text("<mujoco><worldbody>")
    with pytest.raises(halocline.InputError, match=r"Robot\.XML: "):
        load(folder / "Robot.XML")
