import myriad as my
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

GRID = np.arange(12).reshape(4, 3)


class OnlyDLPack:
    def __dlpack__(self, **options):
        return GRID.__dlpack__(**options)

    def __dlpack_device__(self):
        return GRID.__dlpack_device__()


def unaligned():
    return np.frombuffer(b"." + GRID.astype(float).tobytes(), float, offset=1).reshape(4, 3)


@pytest.mark.parametrize(
    "given",
    [
        *(GRID.astype(kind) for kind in ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "g", ">f4")),
        np.asfortranarray(GRID, float),
        GRID[::-1, ::-1].astype("f4")[::-1, ::-1],
        np.repeat(GRID, 2, axis=1).astype(float)[:, ::2],
        unaligned(),
        GRID.tolist(),
        torch.tensor(GRID.T.copy()).T,
        torch.tensor(GRID, dtype=torch.bfloat16),
        torch.tensor(GRID, dtype=torch.float32, requires_grad=True),
        OnlyDLPack(),
    ],
)
def test_any_type_and_strides_go_in(scene, given):
    assert_array_equal(scene.add_many(positions=given).positions, GRID)
    nodes = scene.add_many(count=4)
    nodes.positions = given
    assert_array_equal(nodes.positions, GRID)
    assert_array_equal(my.MeshData(positions=given).positions, GRID)
    if not isinstance(given, OnlyDLPack):
        assert_array_equal(scene.add(position=given[2]).position, GRID[2])


def test_a_wrong_shape_names_the_argument_and_both_shapes(scene):
    nodes = scene.add_many(count=4)
    with pytest.raises(ValueError, match=r"positions has the shape \(5, 3\), but must have \(4, 3\)"):
        nodes.positions = np.zeros((5, 3))
    with pytest.raises(ValueError, match=r"colors has the shape \(4, 2\), but must have \(4, 3\) or \(4, 4\)"):
        scene.add_many(positions=GRID, colors=np.zeros((4, 2)))
    with pytest.raises(ValueError, match=r"normals has the shape \(3, 4\), but must have \(n, 3\)"):
        scene.add_mesh(positions=GRID, normals=GRID.T)
    with pytest.raises(ValueError, match=r"position has the shape \(2,\), but must have \(3,\)"):
        scene.add(position=(1, 2))
    with pytest.raises(ValueError, match="indices must be whole numbers from 0 to 4294967295"):
        scene.add_mesh(positions=GRID, indices=[0, 1, -2])
    with pytest.raises(ValueError, match=r"indices has the shape \(3, 4\)"):
        scene.add_mesh(positions=GRID, indices=[[0, 1, 2, 3]] * 3)
    with pytest.raises(ValueError, match=r"positions has the shape \(3, 4\), but must have \(n, 3\)"):
        scene.add_many(positions=GRID.T)
    assert scene.node_count == 4


def test_a_failed_bulk_call_changes_nothing(scene):
    broken = GRID.astype(float)
    broken[2, 1] = np.nan
    with pytest.raises(ValueError, match="row 2"):
        scene.add_many(positions=broken)
    nodes = scene.add_many(count=4)
    for name in ("positions", "scales"):
        with pytest.raises(ValueError, match=r"\[2\]"):
            setattr(nodes, name, broken)
    scene.remove(nodes[3])
    with pytest.raises(my.StaleHandleError, match=r"nodes\[3\]"):
        nodes.labels = 7
    assert (scene.node_count, nodes[0].label, nodes[1].position.tolist()) == (3, 0, [0, 0, 0])
    assert nodes[1].scale.tolist() == [1, 1, 1]
    assert nodes.alive.tolist() == [True, True, True, False]


def test_nodes_are_sliced_indexed_and_masked(scene):
    nodes = scene.add_many(positions=GRID, labels=[10, 11, 12, 13])
    for key in (
        slice(None, None, -2),
        [3, -4],
        np.array([True, False, False, True]),
        torch.tensor([1]),
        [],
        slice(9, 9),
    ):
        assert_array_equal(nodes[key].labels, np.arange(10, 14)[np.asarray(key) if torch.is_tensor(key) else key])
    assert (nodes[-1].label, nodes[np.int64(1)].label, [node.label for node in nodes[:2]]) == (13, 11, [10, 11])
    assert nodes[1] in nodes[:2] + nodes[3:] and nodes[2] not in nodes[:2] + nodes[3:]
    assert my.NodeArray(list(nodes)) == nodes == scene.nodes_with_ids(nodes.ids)
    for key in (4, [0, 4], np.array([True, False])):
        with pytest.raises(IndexError):
            nodes[key]
    with pytest.raises(ValueError, match="twice"):
        nodes[[1, 1]].positions = (0, 0, 0)


def test_bulk_edits_equal_single_ones(scene):
    random = np.random.default_rng(1)
    count = 10_000
    nodes = scene.add_many(count=count)
    turns = random.normal(size=(count, 4))
    columns = {
        ("positions", "position"): random.normal(size=(count, 3)),
        ("rotations", "rotation"): turns / np.linalg.norm(turns, axis=1, keepdims=True),
        ("scales", "scale"): random.uniform(-2, 2, (count, 3)),
        ("colors", "color"): random.random((count, 4)),
        ("customs", "custom"): random.random((count, 4)),
        ("visible", "visible"): random.random(count) < 0.5,
        ("labels", "label"): random.integers(0, 2**32, count),
    }
    for (many, _), values in columns.items():
        setattr(nodes, many, values)
    for (many, one), values in columns.items():
        assert_allclose(getattr(nodes, many), values, atol=1e-6, rtol=0)
        assert_allclose([getattr(node, one) for node in nodes[::97]], values[::97], atol=1e-6, rtol=0)


def test_numpys_idioms_reach_the_scene(scene):
    nodes = scene.add_many(positions=GRID, scales=[1, 2, 3, 4])
    nodes.positions += 1
    nodes.positions[:, 1] *= 2
    nodes.positions[0][2] = -1
    nodes[nodes.positions[:, 0] > 5].visible = False
    assert nodes.positions[:2].tolist() == [[1, 4, -1], [4, 10, 6]]
    assert nodes.visible.tolist() == [True, True, False, False]
    assert nodes.scales[:, 2].tolist() == [1, 2, 3, 4]


def test_meshes_and_textures_from_arrays(scene):
    heat = np.array([1.5, 2.5, 3.5, 4.5])
    mesh = scene.add_mesh(positions=GRID, indices=[[0, 1, 2], [1, 2, 3]], attributes={"heat": heat, "ids": GRID})
    mesh.update_vertices(positions=[(7, 7, 7)], first=3)
    data = mesh.data
    scene.clear()
    assert (data.positions[3].tolist(), data.indices.tolist()) == ([7, 7, 7], [0, 1, 2, 1, 2, 3])
    assert (data.attributes["heat"].values.tolist(), data.attributes["ids"].components) == (heat.tolist(), 3)
    formats = {"u1": "rgba8", "u2": "rgb16", "f2": "rgb16_float", "f8": "rgb32_float"}
    for kind, expected in formats.items():
        texture = scene.add_texture(np.ones((2, 5, 3), kind))
        assert (texture.format, texture.size) == (expected, (5, 2))
