import copy
import gc
import pickle
import weakref

import myriad as my
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def same_picture(first, second):
    difference = np.abs(first.color.astype(int) - second.color)
    return (difference > 2).mean() < 0.002 and (first.labels != second.labels).mean() < 0.002


def test_a_scene_draws_the_same_after_pickling(root):
    scene = my.Scene(up="z", metres_per_unit=0.5)
    scene.remove(scene.add_many(count=5)[::2])
    scene.spawn(my.load(root / "assets" / "sample.glb")).set_label(3, "subtree")
    checks = scene.add_texture(np.indices((4, 4)).sum(axis=0) % 2 * 255)
    world = scene.add_world(background="navy")
    scene.add(scene.add_mesh(my.shapes.box(4)), scene.add_material(base_color_map=checks), label=5, world=world)
    camera = my.frame_scene(scene, (96, 96)).replace(world=world)

    camera_copy, scene_copy = pickle.loads(pickle.dumps((camera, scene)))
    assert (scene_copy.node_count, len(scene_copy.lights)) == (scene.node_count, len(scene.lights))
    assert (len(scene_copy.meshes), len(scene_copy.materials)) == (len(scene.meshes), len(scene.materials))
    original = my.render(scene, camera, (96, 96), labels=True)
    assert set(np.unique(original.labels)) == {0, 3, 5}
    assert same_picture(original, my.render(scene_copy, camera_copy, (96, 96), labels=True))


def test_handles_name_the_same_things_in_the_copy(scene, box):
    nodes = scene.add_many(box, paint := scene.add_material(roughness=0.25), labels=range(1, 9))
    nodes[1].parent = nodes[6]
    nodes[0].parent = nodes[6]
    scene.remove(nodes[3])
    unused = scene.add_mesh(my.shapes.cone(), "spare")
    for _ in range(2):  # the second is of a scene that came from a document
        nodes = nodes[nodes.alive] + [scene.add(box, paint, label=len(nodes) + 20)]
        labels = nodes.labels
        scene, nodes, paint, box, unused = pickle.loads(pickle.dumps((scene, nodes, paint, box, unused)))
        assert_array_equal(nodes.labels, labels)
        assert {(node.mesh, node.material) for node in nodes} == {(box, paint)}
        assert (unused.data, paint.roughness) == (my.shapes.cone(), 0.25)
        scene.remove(nodes[2])


def test_deepcopy_copies_a_scene_only_when_asked(scene, box):
    node = scene.add(box)
    camera = my.Camera(node=node)
    assert copy.deepcopy(camera).node == node
    other, moved = copy.deepcopy((scene, camera))
    assert other.owns(moved.node) and not scene.owns(moved.node)


def test_what_cannot_be_pickled_says_so(scene):
    with pytest.raises(TypeError, match="a Texture cannot be pickled"):
        pickle.dumps(scene.add_texture(np.zeros((1, 1), np.uint8)))


def test_a_documents_own_camera_and_sun_come_along(tmp_path):
    camera = '{"component": "camera", "eye": {"y": 2, "z": 5}}'
    cube = '{"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow"}'
    nodes = f'[{{"components": [{camera}]}}, {{"components": [{cube}]}}]'
    (tmp_path / "a.scene.json").write_text(f'{{"version": 1, "nodes": {nodes}}}')
    scene = my.Scene()
    opened = my.open_file(scene, tmp_path / "a.scene.json")
    other, camera, sun = pickle.loads(pickle.dumps((scene, opened.camera, opened.default_sun)))
    assert (other.node_count, sun.light, sun.properties) == (scene.node_count, opened.default_sun.light, {})
    assert opened.default_sun.properties == {}
    assert same_picture(
        *(my.render(*pair, (64, 64), labels=True) for pair in ((scene, opened.camera), (other, camera)))
    )


def test_time_has_passed_in_the_copy_too(scene, box):
    spun, slid = scene.add_many(box, count=2)
    spun.spin = my.Spin()
    slid.add_player([my.Clip("slide", [my.Track(times=[0, 2], values=[[0, 0, 0], [4, 0, 0]])])]).play("slide")
    scene.advance(0.5)
    other, *nodes = pickle.loads(pickle.dumps((scene, spun, slid)))
    other.advance(0.25)
    assert (other.time, nodes[0].euler[1], nodes[1].position[0]) == pytest.approx((0.75, 0.75, 1.5))
    spun.spin = my.Spin()
    with pytest.warns(my.MyriadWarning, match="as if set at time 0"):
        pickle.loads(pickle.dumps(scene))


def test_a_handle_or_a_camera_alone_brings_its_scene(scene, box):
    node = scene.add(box, name="alone", position=(1, 2, 3))
    copies = [pickle.loads(pickle.dumps(each)) for each in (node, my.Camera(node=node), box, scene.nodes)]
    gc.collect()
    assert (copies[0].name, copies[1].node.name, copies[2].data, copies[3][0].name) == (
        "alone",
        "alone",
        box.data,
        "alone",
    )
    held = weakref.ref(copies[2].scene)
    del copies
    gc.collect()
    assert held() is None
