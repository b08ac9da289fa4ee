import myriad as my
import numpy as np
import pytest
import trimesh
import yourdfpy
from numpy.testing import assert_allclose

ROBOT = """<?xml version="1.0"?>
<robot name="arm">
  <material name="blue"><color rgba="0.2 0.4 0.6 1"/></material>
  <link name="base"><visual><geometry><box size="1 2 0.2"/></geometry><material name="blue"/></visual></link>
  <link name="upper">
    <visual><origin xyz="0 0 .5" rpy=".1 .2 .3"/><geometry><cylinder radius=".1" length="1"/></geometry></visual>
  </link>
  <link name="slider"><visual><geometry><sphere radius=".2"/></geometry></visual></link>
  <link name="hand">
    <visual>
      <origin xyz=".1 0 0" rpy="0 1 0"/>
      <geometry><mesh filename="package://arm/meshes/hand.stl" scale=".5 1 2"/></geometry>
      <material name="blue"/>
    </visual>
  </link>
  <link name="finger"/>
  <link name="tool"/>
  <joint name="wrist" type="continuous">
    <parent link="slider"/><child link="hand"/><origin xyz="0 .3 0" rpy="1 0 .5"/><axis xyz="0 .6 .8"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="upper"/><origin xyz="0 0 .1" rpy=".3 -.2 .1"/>
    <limit lower="-1" upper="2" effort="1" velocity="1"/>
  </joint>
  <joint name="reach" type="prismatic">
    <parent link="upper"/><child link="slider"/><origin xyz="0 0 1" rpy="0 .7 0"/><axis xyz="0 0 1"/>
    <limit lower="0" upper="1" effort="1" velocity="1"/>
  </joint>
  <joint name="grip" type="revolute">
    <parent link="hand"/><child link="finger"/><origin xyz=".2 0 0"/><axis xyz="0 0 -1"/>
    <mimic joint="shoulder" multiplier="-2" offset=".1"/><limit effort="1" velocity="1"/>
  </joint>
  <joint name="flange" type="fixed"><parent link="finger"/><child link="tool"/><origin xyz=".1 .2 .3"/></joint>
</robot>
"""


@pytest.fixture
def file(tmp_path):
    for folder in ("meshes", "urdf"):
        (tmp_path / "arm" / folder).mkdir(parents=True)
    trimesh.creation.cone(0.2, 0.3).export(tmp_path / "arm" / "meshes" / "hand.stl")
    (tmp_path / "arm" / "urdf" / "arm.urdf").write_text(ROBOT)
    return tmp_path / "arm" / "urdf" / "arm.urdf"


@pytest.mark.parametrize("seed", range(3))
def test_links_and_visuals_stand_where_yourdfpy_puts_them(file, seed):
    def in_package(fname):
        return fname.replace("package://arm", str(file.parents[1]))

    scene = my.Scene(up="z")
    robot, theirs = my.urdf.Robot(scene, file), yourdfpy.URDF.load(file, filename_handler=in_package)
    assert [joint.name for joint in robot.joints] == theirs.actuated_joint_names
    values = np.random.default_rng(seed).uniform(-1, 1, 3)
    robot.set_joints(values)
    theirs.update_cfg(values)
    for name, link in robot.links.items():
        assert_allclose(link.world_from_local, theirs.get_transform(name), atol=1e-5)

    other = my.Scene(up="z")
    other.spawn(my.trimesh.model_data(theirs.scene, up="z"))
    camera = my.frame_scene(other, (160, 160))
    ours, expected = (my.render(each, camera, (160, 160), depth=True).depth for each in (scene, other))
    assert (np.abs(ours - expected) > 0.02).mean() < 0.002
    assert (ours > 0).mean() > 0.1


def test_it_stands_upright_in_any_scene(file):
    scene = my.Scene(metres_per_unit=0.001)
    robot = my.urdf.Robot(scene, file)
    robot.set_joints({"reach": 0.5})
    assert robot.joint_values == {"wrist": 0, "shoulder": 0, "reach": 0.5}
    assert robot.joints[1] == my.urdf.Joint("shoulder", "revolute", -1, 2)
    assert_allclose(robot.links["upper"].world_position, (0, 100, 0), atol=1e-3)
    assert robot.links["hand"].world_bounds.size.max() < 1000
    shot = my.render(scene, size=(96, 96), labels=True, base_color=True)
    assert set(np.unique(shot.labels)) == {0, 1, 2, 3, 4}
    assert_allclose(shot.base_color[(shot.labels == 1) | (shot.labels == 4)].mean(axis=0), (51, 102, 153, 255), atol=1)
    with pytest.raises(ValueError, match="no joint 'grip' takes a value; these do: wrist, shoulder, reach"):
        robot.set_joints({"grip": 1})


def test_a_file_as_ros_takes_it(scene, file):
    text = ROBOT.replace("</robot>", "<gazebo><sensor:camera/></gazebo></robot>").replace('".5 1 2"', '"0.5"')
    file.write_text("\n" + text.replace("</material>", '<texture filename="gone.png"/></material>', 1), newline="\r\n")
    with pytest.warns(my.MyriadWarning, match=r"gone\.png"):
        robot = my.urdf.Robot(my.Scene(), file)
    assert robot.links["hand"].world_bounds.size.max() < 0.3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("hand.stl", "foot.stl", "foot.stl was not found"),
        ('size="1 2 0.2"', 'size="1,2,0.2"', "<box> needs 3 numbers for size"),
        ('<child link="tool"/>', '<child link="tol"/>', "names the link 'tol'"),
        ('<child link="tool"/>', '<child link="base"/>', "closes a loop"),
        ('mimic joint="shoulder"', 'mimic joint="grip"', "mimics"),
        ("</robot>", "", "no element found"),
    ],
)
def test_a_broken_file_is_named_and_adds_nothing(scene, file, old, new, cause):
    file.write_text(ROBOT.replace(old, new))
    with pytest.raises(my.Error, match=f"arm.urdf: .*{cause}"):
        my.urdf.Robot(scene, file)
    assert (scene.node_count, scene.meshes, scene.materials) == (0, (), ())
