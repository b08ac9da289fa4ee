import copy
import math
import pickle
from pathlib import Path

import myriad as my
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

MID_GREY = 0.21586  # 128 of sRGB


def records(scope=my._core):
    for kind in vars(scope).values():
        if isinstance(kind, type) and hasattr(kind, "_fields"):
            yield kind
            yield from records(kind)


@pytest.mark.parametrize(
    "kind", [kind for kind in records() if kind is not my.OpenOptions], ids=lambda kind: kind.__qualname__
)
def test_each_record_is_what_its_fields_make(kind):
    value = kind()
    assert kind(**{name: getattr(value, name) for name in kind._fields}) == value
    assert repr(value) == f"{kind.__qualname__}()"
    if kind is not my.SceneFile:
        assert pickle.loads(pickle.dumps(value)) == value


@pytest.mark.parametrize(
    ("given", "linear"),
    [
        ("#808080", (MID_GREY, MID_GREY, MID_GREY, 1)),
        ("#F008", (1, 0, 0, 0x88 / 255)),
        (" Gray", (MID_GREY, MID_GREY, MID_GREY, 1)),
        ("transparent", (0, 0, 0, 0)),
        ((0.5, 0.25, 1.0), (0.5, 0.25, 1, 1)),
        ((1, 0, 0), (1, 0, 0, 1)),
        ((255, 128, 0), (1, MID_GREY, 0, 1)),
        ((255, 128, 0, 0.5), (1, MID_GREY, 0, 0.5)),
        ([4.0, 2.0, 0.0], (4, 2, 0, 1)),
        (np.array([1, 0, 128, 51], np.uint8), (1 / 255 / 12.92, 0, MID_GREY, 0.2)),
        (my.Color.srgb(128 / 255, 0, 0), (MID_GREY, 0, 0, 1)),
    ],
)
def test_colours_in_every_form(scene, given, linear):
    assert_allclose(scene.add(color=given).color, linear, atol=1e-5)
    assert_allclose(scene.add_many(count=2, colors=given).colors, [linear] * 2, atol=1e-5)
    assert_allclose(scene.add_many(count=2, colors=[given, given]).colors, [linear] * 2, atol=1e-5)


@pytest.mark.parametrize("given", ["redd", "#12345", "e0533d", (1, 2), (300, 0, 0), (255.0, 128.0, 0.0)])
def test_what_is_no_colour_is_named(given):
    with pytest.raises(my.InvalidArgumentError, match="base_color"):
        my.MaterialDesc(base_color=given)


def test_a_wrong_keyword_gets_a_hint(scene):
    with pytest.raises(TypeError, match="no field 'roughnes'; did you mean 'roughness'"):
        scene.add_material(roughnes=1)
    with pytest.raises(TypeError, match="roughness must be a number, not str"):
        scene.add_material(roughness="1")
    with pytest.raises(ValueError, match="label is -1, but must be from 0 to 4294967295"):
        scene.add(label=-1)


def test_enums_are_strings():
    assert my.ViewSettings(tone_map="agx").tone_map is my.ToneMap.agx
    assert my.ViewSettings(tone_map=my.ToneMap.aces).tone_map == "aces"
    with pytest.raises(ValueError, match="tone_map is 'ace', but must be one of: neutral, aces, agx, none"):
        my.ViewSettings(tone_map="ace")


def test_defaults_follow_other_fields():
    assert my.OrthographicLens(height=100).far_plane == 50_000
    assert my.OrthographicLens(height=100, far_plane=7).far_plane == 7
    assert my.Camera.perspective(eye=(0, 0, 0.02)).lens.near_plane == pytest.approx(0.001)


def test_a_copy_is_never_edited_in_vain(scene):
    node = scene.add(light=my.PointLight(intensity=3))
    with pytest.raises(AttributeError, match=r"replace\(intensity"):
        node.light.intensity = 5
    with pytest.raises(ValueError, match="read-only"):
        node.world_position[0] = 1
    node.light = node.light.replace(intensity=5)
    node.position[1] = 2
    node.position += (1, 0, 0)
    node.properties["mass"] = 2.5
    node.set_property("parts", [{"names": []}])
    node.properties["parts"][0]["names"].append("lid")
    assert node.properties.pop("parts") == [{"names": ["lid"]}]
    for write in (np.ndarray.sort, lambda array: np.copyto(array, 1), lambda array: array.T.__setitem__(0, 1)):
        with pytest.raises(ValueError, match="read-only"):
            write(node.position)
    with pytest.raises(AttributeError):
        node.position.x = 3
    assert (node.light.intensity, node.position.tolist(), node.properties) == (5, [1, 2, 0], {"mass": 2.5})

    settings = my.ViewSettings()
    settings.shadows.cascades = 2
    settings.effects.bloom = bloom = my.Bloom(intensity=1)
    held = settings.effects.bloom
    settings.effects = my.Effects()
    assert (settings.shadows.cascades, settings.effects.bloom, held) == (2, None, bloom)


def test_an_old_array_undoes_nothing(scene):
    node = scene.add()
    old = node.position
    node.position = (1, 1, 1)
    old[0] = 5
    (old + 1)[1] = old.copy()[2] = 9
    assert node.position.tolist() == [5, 1, 1]


def test_a_material_has_its_fields_as_properties(scene):
    texture = scene.add_texture(np.zeros((2, 2), np.uint8))
    material = scene.add_material(name="paint", metallic=1)
    material.roughness = 0.25
    material.edit(base_color_map=texture, unlit=True)
    assert material.desc == my.MaterialDesc("paint", metallic=1, roughness=0.25, unlit=True, base_color_map=texture)
    assert material.base_color_map.texture == texture
    assert repr(material) == "<Material 'paint'>"


def test_properties_are_json_values(scene):
    node = scene.add()
    node.properties = {"a": [1, 2.5, None, True], "b": {"c": "é"}, "big": 2**63, "array": np.arange(2), "n": np.int8(3)}
    assert node.properties == {"a": [1, 2.5, None, True], "b": {"c": "é"}, "big": 2**63, "array": [0, 1], "n": 3}
    assert list(scene.find_by_property("n", 3)) == [node]
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="deep"):
        node.set_property("loop", endless)


def test_matrices_are_as_in_mathematics(scene):
    node = scene.add(position=(1, 2, 3), rotation=my.from_euler((0, 0, math.pi / 2)))
    expected = [[0, -1, 0, 1], [1, 0, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]]
    assert_allclose(node.world_from_local, expected, atol=1e-6)
    assert_allclose(node.rotation, [0, 0, 0.5**0.5, 0.5**0.5], atol=1e-6)
    copies = scene.add_copies(None, None, [expected, np.eye(4)])
    assert_array_equal(copies.positions, [[1, 2, 3], [0, 0, 0]])
    assert_allclose(copies.world_from_local[0], expected, atol=1e-6)


def test_a_camera_takes_what_opencv_gives():
    matrix = np.array([[500, 0, 320], [0, 500, 240], [0, 0, 1.0]])
    camera = my.Camera.opencv(
        camera_matrix=matrix, size=(640, 480), distortion=[[0.1, 0, 0, 0, 0]], tvec=[[0], [0], [2]]
    )
    points = np.array([[[0.2, 0, 0], [0, 0, 0]]])
    pixels = camera.project(points, (640, 480))
    assert_allclose(pixels, [[[320.5 + 50 * 1.001, 240.5, 2], [320.5, 240.5, 2]]], atol=1e-4)
    assert_allclose(camera.unproject(pixels, (640, 480)), points, atol=1e-6)
    assert copy.deepcopy(camera) == camera


def test_errors_are_also_pythons_own(tmp_path):
    with pytest.raises(OSError, match=r"absent\.glb") as raised:
        my.load(tmp_path / "absent.glb")
    assert raised.value.code == my.ErrorCode.io
    assert pickle.loads(pickle.dumps(raised.value)).code == "io"
    (tmp_path / "bad.glb").write_bytes(b"glTF\2\0\0\0 but cut short")
    with pytest.raises(my.BadFileError):
        my.load(str(tmp_path / "bad.glb"))


def test_files(scene, root, tmp_path):
    loaded = my.load(root / "assets" / "sample.glb")
    first, second = scene.spawn(loaded), scene.spawn(loaded, position=(9, 0, 0))
    assert len(scene.models) == 1
    assert_allclose(second.world_bounds.min - first.world_bounds.min, (9, 0, 0), atol=1e-6)
    assert my.read_model(my.write_glb(loaded.model)).meshes == loaded.model.meshes

    report = my.save_document(scene, tmp_path / "é.scene.json", skip=lambda node: node == second)
    assert report.files[0] == Path(tmp_path, "é.scene.json")
    other = my.Scene()
    holder = other.spawn(my.load(report.files[0]), position=(0, 1, 0))
    assert_allclose(holder.world_bounds.max, first.world_bounds.max + (0, 1, 0), atol=1e-5)


def test_warnings_are_pythons_own(tmp_path):
    (tmp_path / "a.obj").write_text("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n")
    (tmp_path / "a.mtl").write_text("newmtl m\nmap_Kd gone.png\n")
    with pytest.warns(my.MyriadWarning, match=r"gone\.png") as caught:
        my.load(tmp_path / "a.obj")
    assert caught[0].filename == __file__


def test_named_assets(scene, tmp_path):
    assets = my.Assets()
    assets.add_mesh("tree", my.shapes.cone())
    assets.add_texture("bark", np.full((2, 2, 3), 7, np.uint8))
    assets.add_material("wood", my.MaterialDesc(roughness=1), {"normal_map": "bark"})
    component = '{"component": "mesh_renderer", "mesh": "tree", "material": "wood"}'
    (tmp_path / "a.scene.json").write_text(f'{{"version": 1, "nodes": [{{"components": [{component}]}}]}}')
    tree = my.open_file(scene, tmp_path / "a.scene.json", assets=assets).roots[0]
    assert tree.mesh.data == my.shapes.cone()
    assert tree.material.normal_map.texture.image[0, 0].tolist() == [7, 7, 7, 255]


def test_animation(scene):
    node = scene.add()
    track = my.Track(property="position", times=[0, 2], values=[[0, 0, 0], [4, 0, 0]])
    player = node.add_player([my.Clip("slide", [track])])
    player.blend([("slide", 0.5)])
    steps = []
    assert my.FixedStep(rate=4).advance(scene, 1, steps.append) == 4
    scene.advance(1)
    assert (steps, node.position[0], player.time) == ([0.25] * 4, 1, 1)
