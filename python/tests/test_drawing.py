import gc
import io
import pickle

import myriad as my
import numpy as np
import PIL.Image
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal


def test_a_scene_is_framed_and_lit_and_stays_as_it_was(scene, box):
    node = scene.add(box, color="red", position=(100, 0, 0))
    shot = my.render(scene, size=(64, 48), depth=True)
    assert (shot.color.shape, shot.color.dtype, shot.depth.shape, shot.depth.dtype) == (
        (48, 64, 4),
        "u1",
        (48, 64),
        "f4",
    )
    rows = np.flatnonzero(shot.depth.any(axis=1))
    assert 0 < rows[0] < 6 and 41 < rows[-1] < 47
    assert shot.color[24, 32, 0] > 150 > shot.color[24, 32, 1]
    assert (list(scene.nodes), scene.environment, scene.ambient) == ([node], None, my.Scene().ambient)
    assert scene.add().id == 2


def test_a_scenes_own_light_is_all_that_it_gets(scene, box, front):
    scene.add(box)
    scene.ambient = "black"
    assert my.render(scene, front, (64, 64)).color[32, 32].tolist() == [0, 0, 0, 255]


def test_channels_hold_what_the_geometry_says(scene, box, front):
    node = scene.add(box, scene.add_material(base_color="#336699", unlit=True), position=(1, 0, 0), label=7)
    channels = dict.fromkeys(("depth", "normals", "ids", "labels", "base_color", "positions", "objects"), True)
    shot = my.render(scene, front, (64, 64), background="white", statistics=True, **channels)
    inside = np.zeros((64, 64), bool)
    inside[24:40, 40:56] = True
    assert_array_equal(shot.labels, 7 * inside)
    assert_array_equal(shot.ids, node.id * inside)
    assert_allclose(shot.depth, 4.5 * inside, atol=1e-3)
    assert_allclose(shot.normals[32, 48], (0, 0, 1), atol=1e-2)
    assert_allclose(shot.positions[32, 48], (1 + 1 / 32, -1 / 32, 0.5), atol=1e-3)
    assert shot.color[32, 48].tolist() == shot.base_color[32, 48].tolist() == [0x33, 0x66, 0x99, 255]
    assert shot.color[0, 0].tolist() == [255] * 4
    assert shot.objects == (my.SeenObject(node.id, 256, (40, 24, 16, 16)),)
    assert shot.stats.drawn == 1
    assert my.render_views(scene, [], (4, 2)).color.shape == (0, 2, 4, 4)
    with pytest.raises(TypeError, match="no option 'tonemap'; did you mean 'tone_map'"):
        my.render(scene, tonemap="agx")
    with pytest.raises(AttributeError, match="draw with linear_color=True"):
        _ = shot.linear_color


def test_flow(scene, box, front):
    node, history = scene.add(box), my.FlowHistory()
    my.render(scene, front, (64, 64), flow=history)
    node.position = (0.25, 0, 0)
    assert_allclose(my.render(scene, front, (64, 64), flow=history).flow[32, 36], (4, 0), atol=1e-2)


def test_each_view_sees_its_world(scene, box, front):
    worlds = [scene.add_world() for _ in range(5)]
    for label, world in enumerate(worlds, 1):
        scene.add(box, label=label, world=world)
    shots = my.render_views(
        scene, (front.replace(world=world) for world in worlds), (32, 16), labels=True, objects=True
    )
    scene.clear()
    assert (len(shots), shots.color.shape, shots.labels[:, 8, 16].tolist()) == (5, (5, 16, 32, 4), [1, 2, 3, 4, 5])
    assert np.shares_memory(shots[-1].labels, shots.labels) and shots.ready
    copy = pickle.loads(pickle.dumps(shots))
    assert_array_equal(copy.color, shots.color)
    assert copy[2].objects == shots[2].objects and shots[2].objects[0].pixels == 16


def test_pictures_are_not_copied_and_stay_valid(scene, box, front):
    node = scene.add(box, scene.add_material(unlit=True))
    renderer = my.Renderer(my.Device.create())
    kept = []
    for red in range(20):
        node.color = (red * 10, 0, 255)
        kept.append(torch.from_numpy(renderer.capture(scene, front, (64, 64)).color))
    first = renderer.capture(scene, front, (64, 64)).color
    assert not first.flags.owndata
    first[0, 0] = 9
    del renderer
    gc.collect()
    assert [int(picture[32, 32, 0]) for picture in kept] == list(range(0, 200, 10))


def test_saving_chooses_the_format_by_the_extension(scene, box, tmp_path):
    scene.add(box)
    shot = my.render(scene, size=(40, 30), depth=True)
    for name in ("a.png", "b.JPG", "c.exr", "d.pfm", "e.npy"):
        shot.save(tmp_path / name)
    assert_array_equal(PIL.Image.open(tmp_path / "a.png"), shot.color)
    assert_array_equal(my.read_image(tmp_path / "a.png"), shot)
    assert np.abs(np.asarray(PIL.Image.open(tmp_path / "b.JPG"), int) - shot.color[..., :3]).mean() < 3
    assert_array_equal(PIL.Image.open(tmp_path / "d.pfm"), shot.depth)
    assert_array_equal(np.load(tmp_path / "e.npy"), shot.depth)
    assert (tmp_path / "c.exr").read_bytes()[:4] == b"v/1\x01"
    assert_array_equal(PIL.Image.open(io.BytesIO(shot._repr_png_())), shot.color)
    for name, channel, cause in (
        ("f.gif", None, "must end in"),
        ("f.png", "ids", "no ids"),
        ("f.png", "depth", "holds"),
    ):
        with pytest.raises(ValueError, match=cause):
            shot.save(tmp_path / name, channel)
    assert not list(tmp_path.glob("f.*"))


def test_frames_and_picks(scene, box, front):
    node = scene.add(box, scene.add_material(base_color="lime", unlit=True))
    renderer = my.default_renderer()
    target, view = my.RenderTexture(renderer.device, (64, 64)), my.View(background="blue")
    view.settings.statistics = True
    renderer.prepare(scene, view.settings, target)
    renderer.render(scene, front, view, target)
    assert target.read()[[0, 32], [0, 32], :3].tolist() == [[0, 0, 255], [0, 255, 0]]
    renderer.device.wait()
    assert view.status(node).outcome == "drawn"
    assert [hit.node for hit in renderer.pick(scene, front, (64, 64), (32, 32))] == [node]
    assert renderer.pick(scene, front, (64, 64), (0, 0, 8, 8)) == ()
    assert scene.cast_ray(front.ray((32, 32), (64, 64))).distance == pytest.approx(4.5)
    assert list(scene.query(my.Bounds((0, 0, 0), (9, 9, 9)))) == [node]


def test_a_shaders_mistake_is_a_warning(scene, box):
    scene.add(box, scene.add_material(shader=scene.add_shader(name="broken", wgsl="fn surface(")))
    with pytest.warns(my.MyriadWarning, match="broken"):
        my.render(scene, size=(8, 8))


def test_opengl_gives_arrays_that_can_be_written_to(program):
    code = """
        my.use_device(backend="opengl")
        shot = my.render(my.Scene(), size=(4, 4), background="red")
        shot.color[0, 0] = 7
        print(shot.color[0, :2].tolist(), my.default_renderer().device.adapter.backend)
    """
    assert program(code) == "[[7, 7, 7, 7], [255, 0, 0, 255]] opengl"
