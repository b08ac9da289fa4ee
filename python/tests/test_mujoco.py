import mujoco
import myriad as my
import numpy as np
import pytest
from numpy.testing import assert_allclose

SIZE = 320, 240
MODEL = """
<mujoco>
  <visual><quality offsamples="0" numslices="32" numstacks="16"/></visual>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".4 .6 .9" rgb2="0 0 0" width="32" height="32"/>
    <texture name="grid" type="2d" builtin="checker" rgb1=".9 .1 .1" rgb2=".1 .1 .9" width="64" height="64"/>
    <texture name="cube" type="cube" builtin="gradient" rgb1=".9 .1 .1" rgb2=".1 .1 .9" width="32" height="32"/>
    <material name="floor" texture="grid" texrepeat="1.5 1" texuniform="true"/>
    <material name="skin" texture="cube"/>
    <mesh name="wedge" vertex="0 0 0  .5 0 0  0 .4 0  0 0 .6"/>
    <hfield name="hill" nrow="3" ncol="4" size=".4 .3 .4 .1" elevation="0 1 0 0  0 3 2 0  1 0 0 0"/>
  </asset>
  <worldbody>
    <light pos="0 0 4" dir="0.2 0.3 -1" directional="true"/>
    <camera name="fixed" pos="0 -3 2" xyaxes="1 0 0 0 .5 1"/>
    <camera name="aimed" pos="2 -2 2" mode="targetbodycom" target="arm"/>
    <camera name="flat" pos="0 0 4" projection="orthographic" fovy="3"/>
    <camera name="calibrated" pos="0 -3 2" xyaxes="1 0 0 0 .5 1" resolution="320 240" sensorsize=".004 .003"
            focalpixel="300 280" principalpixel="20 -10"/>
    <geom name="floor" type="plane" size="2 2 .1" material="floor"/>
    <geom type="hfield" hfield="hill" pos="-1 .6 .15"/>
    <geom name="hidden" size="1" group="3"/>
    <body name="arm" pos="0 0 .8">
      <joint type="ball"/><joint type="slide" axis="1 0 0"/>
      <camera name="tracking" pos="0 -2.5 .5" xyaxes="1 0 0 0 .3 1" mode="trackcom"/>
      <light pos="0 0 2" mode="track"/>
      <geom type="capsule" fromto="0 0 0 .6 0 0" size=".12" rgba=".9 .6 .1 1"/>
      <geom name="skinned" type="box" size=".2 .25 .3" pos="-.4 0 0" material="skin"/>
      <body pos=".7 0 0">
        <joint axis="0 1 0"/>
        <camera name="wrist" pos=".6 -1.5 0" xyaxes="1 .5 0 0 0 1" fovy="70"/>
        <geom type="ellipsoid" size=".15 .2 .3"/>
        <geom type="cylinder" size=".12 .25" pos="0 .4 0" euler="20 30 0"/>
        <geom type="mesh" mesh="wedge" pos="0 -.5 0"/>
        <geom size=".2" pos=".3 0 .3"/>
      </body>
    </body>
  </worldbody>
</mujoco>
"""


@pytest.fixture(scope="module")
def model():
    model = mujoco.MjModel.from_xml_string(MODEL)
    for name in ("grid", "cube"):  # red and blue blocks, in a pattern with no symmetry
        pixels = model.texture(name).data
        blocks = np.random.default_rng(1).integers(0, 2, (len(pixels) // 16, pixels.shape[1] // 16))
        pixels[:] = np.array([(230, 30, 30), (30, 30, 230)])[blocks.repeat(16, axis=0).repeat(16, axis=1)]
    return model


@pytest.fixture(scope="module")
def states(model):
    random = np.random.default_rng(3)
    states = [mujoco.MjData(model) for _ in range(3)]
    for data in states:
        data.qpos += random.uniform(-0.3, 0.3, model.nq)
        mujoco.mj_forward(model, data)
    return states


@pytest.fixture(scope="module")
def worlds(model, states):
    worlds = my.mujoco.Worlds(model, len(states))
    worlds.set_poses(np.stack([data.xpos for data in states]), np.stack([data.xquat for data in states]))
    return worlds


@pytest.fixture(scope="module")
def theirs(model):
    with mujoco.Renderer(model, SIZE[1], SIZE[0]) as renderer:
        renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = False

        def draw(data, camera, kind=None):
            renderer.update_scene(data, -1 if camera is None else camera)
            if kind:
                getattr(renderer, f"enable_{kind}_rendering")()
            picture = renderer.render()
            renderer.disable_depth_rendering(), renderer.disable_segmentation_rendering()
            return picture

        yield draw


@pytest.mark.parametrize("camera", ["fixed", "aimed", "flat", "calibrated", "tracking", "wrist", None])
def test_masks_agree_with_mujocos_renderer(worlds, states, theirs, camera):
    shots = my.render_views(worlds.scene, worlds.cameras(camera), SIZE, labels=True)
    for labels, data in zip(shots.labels, states):
        expected = theirs(data, camera, "segmentation")[..., 0] + 1
        assert len(np.unique(expected)) >= 6
        assert (labels == expected).mean() > 0.998
        for label in np.flatnonzero(np.bincount(expected.ravel()) > 200):
            ours, wanted = labels == label, expected == label
            assert (ours & wanted).sum() / (ours | wanted).sum() > 0.96


def test_cameras_follow_as_in_mujoco(model, worlds, states):
    for index in range(model.ncam):
        for camera, data in zip(worlds.cameras(index), states):
            assert_allclose(camera.world_from_view[:3, 3], data.cam_xpos[index], atol=1e-5)
            assert_allclose(camera.world_from_view[:3, :3].ravel(), data.cam_xmat[index], atol=1e-5)


def test_depth_and_textures_agree(model, worlds, states, theirs):
    view = my.ViewSettings(tone_map="none", shadows=my.ShadowSettings(enabled=False))  # as MuJoCo's here
    shot = my.render(
        worlds.scene, worlds.cameras("fixed")[0], SIZE, view=view, depth=True, labels=True, base_color=True
    )
    hit = shot.labels > 0
    assert np.quantile(np.abs(shot.depth - theirs(states[0], "fixed", "depth"))[hit], 0.99) < 0.01
    lit = theirs(states[0], "fixed").astype(int)
    for name in ("floor", "skinned"):
        own = shot.labels == model.geom(name).id + 1
        is_red = [picture[own][:, 0] > picture[own][:, 2] for picture in (shot.base_color, lit)]
        assert 0.1 < is_red[1].mean() < 0.9 < (is_red[0] == is_red[1]).mean()
    assert np.abs(shot.color[..., :3] - lit).mean() < 25


def test_poses_from_data_and_wrong_ones(model, states):
    worlds = my.mujoco.Worlds(model, 3)
    worlds.update(states[::-1])
    assert_allclose(worlds.bodies.positions.reshape(3, -1, 3)[0], states[2].xpos)
    with pytest.raises(ValueError, match=r"xpos has the shape \(2, 3, 3\), but must have \(3, 3, 3\)"):
        worlds.set_poses(np.zeros((2, 3, 3)), states[0].xquat)
    with pytest.raises(ValueError, match="mj_forward"):
        worlds.update(mujoco.MjData(model))
    with pytest.raises(ValueError, match="no camera 'head'; it has: fixed, aimed"):
        worlds.cameras("head")
