import myriad as my
import numpy as np
import PIL.Image
import pytest
import pyvista
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

QUARTERS = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)


def base_colors(model, front):
    scene = my.Scene()
    scene.spawn(model)
    return my.render(scene, front, (64, 64), base_color=True).base_color[..., :3].astype(int)


def test_a_trimesh_with_colours_on_its_faces(front):
    box = trimesh.creation.box((2, 2, 2))
    box.visual.face_colors = np.where(box.face_normals[:, 2:] > 0, (200, 100, 50, 255), (0, 0, 0, 255))
    picture = base_colors(my.trimesh.model_data(box), front)
    assert_allclose(picture[16:48, 16:48], np.broadcast_to((200, 100, 50), (32, 32, 3)), atol=1)
    assert picture.any(axis=2).sum() == 32 * 32


def test_a_trimesh_texture_is_the_right_way_up(front):
    image = PIL.Image.fromarray(QUARTERS.repeat(8, axis=0).repeat(8, axis=1))
    uv = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    visual = trimesh.visual.TextureVisuals(uv, image=image)
    square = trimesh.Trimesh(np.pad(4 * uv - 2, ((0, 0), (0, 1))), [(0, 1, 2), (0, 2, 3)], visual=visual)
    assert_allclose(base_colors(my.trimesh.model_data(square), front)[16::32, 16::32], QUARTERS, atol=1)


def test_a_trimesh_scene_keeps_its_tree_and_shares_its_meshes(scene):
    given = trimesh.Scene()
    turned = trimesh.transformations.rotation_matrix(0.7, (1, 2, 3), (5, 0, 0))
    given.add_geometry(trimesh.creation.icosphere(), "arm", "ball", transform=turned)
    given.graph.update("hand", "arm", matrix=trimesh.transformations.translation_matrix((0, 9, 0)), geometry="ball")
    given.add_geometry(trimesh.PointCloud([(0, 0, -20), (1, 1, 1)], colors=[(255, 0, 0)] * 2), "cloud")
    given.add_geometry(trimesh.load_path([[(0, 0, 0), (-30, 0, 0)]]), "wire")
    top = scene.spawn(my.trimesh.model_data(given))
    arm, hand = top.find("arm"), top.find("hand")
    assert (hand.parent, hand.mesh) == (arm, arm.mesh)
    assert_allclose(hand.world_from_local, given.graph["hand"][0], atol=1e-5)
    assert [top.find(name).mesh.data.topology for name in ("cloud", "wire")] == ["points", "lines"]
    assert (top.world_bounds.min[0], top.world_bounds.min[2]) == (-30, -20)


def test_a_gltf_file_looks_the_same_through_trimesh(root):
    file = root / "assets" / "sample.glb"
    shots = []
    for model in (my.load(file), my.trimesh.model_data(trimesh.load(file))):
        scene = my.Scene()
        scene.spawn(model)
        shots.append(my.render(scene, size=(128, 128), base_color=True).base_color.astype(int))
    assert (np.abs(shots[0] - shots[1]) > 6).mean() < 0.02 < shots[0].any(axis=2).mean()


def test_pyvista_scalars_become_colours_and_attributes(front):
    grid = pyvista.ImageData(dimensions=(3, 2, 2), origin=(-1, 0, 0))
    grid.point_data["heat"] = grid.points[:, 0]
    grid.cell_data["part"] = [0, 1]
    picture = base_colors(my.pyvista.model_data(grid, scalars="part", up="y"), front)
    assert_allclose(picture[24, [24, 40]], [(68, 1, 84), (253, 231, 37)], atol=2)  # the ends of viridis
    data = my.pyvista.mesh_data(grid, scalars="heat")
    assert_array_equal(data.attributes["heat"].values, data.positions[:, 0])
    assert len(data.indices) == 3 * 20


def test_pyvista_lines_points_and_blocks(scene):
    blocks = {"wire": pyvista.lines_from_points([(0, 0, 0), (1, 0, 0), (1, 0, 7)]), "dots": pyvista.PolyData(np.eye(3))}
    top = scene.spawn(my.pyvista.model_data(pyvista.MultiBlock(blocks)))
    wire, dots = top.find("wire").mesh.data, top.find("dots").mesh.data
    assert (wire.topology, len(wire.indices), dots.topology, len(dots.positions)) == ("lines", 4, "points", 3)
    assert top.world_bounds.max[1] == pytest.approx(7)  # its +Z is up


def test_a_pyvista_plotter(front):
    plotter = pyvista.Plotter(off_screen=True)
    plotter.add_mesh(pyvista.Cube(), color="#336699").position = (-1, 1, 0)
    plotter.add_mesh(pyvista.Cube(center=(1, 1, 0)), scalars=np.full(6, 5.0), clim=(0, 5), cmap="viridis")
    plotter.add_mesh(pyvista.Cube(center=(1, -1, 0))).visibility = False
    texture = pyvista.Texture(QUARTERS.repeat(8, axis=0).repeat(8, axis=1))
    plotter.add_mesh(pyvista.Plane(center=(-1, -1, 0)), texture=texture)
    picture = base_colors(my.pyvista.model_data(plotter, up="y"), front)
    assert_allclose(picture[[16, 16, 48], [16, 48, 48]], [(0x33, 0x66, 0x99), (253, 231, 37), (0, 0, 0)], atol=2)
    assert_allclose(picture[44:53:8, 12:21:8], QUARTERS, atol=2)


def test_pyvistas_other_kinds(scene):
    assert len(my.pyvista.mesh_data(pyvista.Cube()).normals) == 0
    assert my.pyvista.mesh_data(pyvista.PointSet(np.eye(3))).topology == "points"
    assert len(my.pyvista.mesh_data(pyvista.Sphere().elevation().threshold(9)).positions) == 0
    scene.spawn(my.pyvista.model_data(pyvista.MultiBlock([pyvista.Sphere().elevation(), pyvista.Cube()]), "Elevation"))
    for style, topology in (("wireframe", "lines"), ("points", "points")):
        plotter = pyvista.Plotter(off_screen=True)
        plotter.add_mesh(pyvista.Sphere().elevation(), style=style)
        data = my.pyvista.model_data(plotter).meshes[0].data
        assert data.topology == topology and len(np.unique(data.colors, axis=0)) > 10
