"""The meshes, textures and materials of a MuJoCo model's geoms."""

from collections.abc import Callable
from typing import Any

import mujoco
import numpy as np

from . import _core
from ._core import MeshData, Scene, shapes
from .types import Array, Color

Geom = mujoco.mjtGeom
DEFAULT_RGBA = (0.5, 0.5, 0.5, 1)
# For each face of a cube map, from +X, -X to -Z: the directions of its picture's right and bottom.
CUBE_RIGHT = np.array([(0, 0, -1), (0, 0, 1), (1, 0, 0), (1, 0, 0), (1, 0, 0), (-1, 0, 0)])
CUBE_DOWN = np.array([(0, -1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (0, -1, 0)])


def upright(data: MeshData, is_round: bool = True) -> MeshData:
    """With its axis along Z. A round one's texture starts at +X."""
    positions, normals = (each[:, [0, 2, 1]] * (1, -1, 1) for each in (data.positions, data.normals))
    if is_round:
        seam = positions[data.uv0[:, 0] == 0, :2]
        x, y = seam[np.hypot(*seam.T).argmax()]
        turn = np.array([[x, -y, 0], [y, x, 0], [0, 0, np.hypot(x, y)]]) / np.hypot(x, y)
        positions, normals = positions @ turn, normals @ turn
    return data.replace(positions=positions, normals=normals)


def with_cube_uvs(data: MeshData, scale: Array) -> MeshData:
    """For a cube map whose faces lie below each other. Each triangle takes the face that its middle points to."""
    corners = data.indices if len(data.indices) else np.arange(len(data.positions))
    points = (data.positions[corners] * scale).reshape(-1, 3, 3)
    middles = points.sum(axis=1)
    axes = np.abs(middles).argmax(axis=1)
    faces = 2 * axes + (np.take_along_axis(middles, axes[:, None], 1)[:, 0] < 0)
    depths = np.maximum(np.abs(np.take_along_axis(points, axes[:, None, None], 2))[..., 0], 1e-9)
    right, down = (np.einsum("tck,tk->tc", points, each[faces]) / depths for each in (CUBE_RIGHT, CUBE_DOWN))
    uvs = np.stack([np.clip(right + 1, 0, 2) / 2, (np.clip(down + 1, 0.02, 1.98) / 2 + faces[:, None]) / 6], axis=-1)
    normals = data.normals[corners] if len(data.normals) else ()
    return MeshData(positions=data.positions[corners], normals=normals, uv0=uvs.reshape(-1, 2))


class Assets:
    def __init__(self, scene: Scene, model: Any) -> None:
        self.scene, self.model = scene, model
        self.made: dict[object, Any] = {}

    def once(self, key: object, make: Any) -> Any:
        if key not in self.made:
            self.made[key] = make()
        return self.made[key]

    def pixels(self, index: int) -> Array:
        """A cube's six faces lie below each other."""
        model = self.model
        shape = model.tex_height[index], model.tex_width[index], model.tex_nchannel[index]
        pixels: Array = model.tex_data[model.tex_adr[index] :][: np.prod(shape, dtype=np.int64)].reshape(shape)
        has_one_face = model.tex_type[index] != mujoco.mjtTexture.mjTEXTURE_2D and shape[0] == shape[1]
        return np.tile(pixels, (6, 1, 1)) if has_one_face else pixels

    def texture_of(self, geom: int, role: Any = None) -> int:
        material = self.model.geom_matid[geom]
        roles = [role] if role else [mujoco.mjtTextureRole.mjTEXROLE_RGB, mujoco.mjtTextureRole.mjTEXROLE_RGBA]
        return max(int(self.model.mat_texid[material, each]) for each in roles) if material >= 0 else -1

    def is_cube(self, texture: int) -> bool:
        return bool(texture >= 0 and self.model.tex_type[texture] != mujoco.mjtTexture.mjTEXTURE_2D)

    def color(self, geom: int) -> Color:
        """A geom's own wins over its material's, unless it is the default."""
        own, material = self.model.geom_rgba[geom], self.model.geom_matid[geom]
        return Color.srgb(*(self.model.mat_rgba[material] if material >= 0 and tuple(own) == DEFAULT_RGBA else own))

    def size(self, geom: int) -> Array:
        """Half of it. A plane of size 0 has no end, and reaches as far as MuJoCo's cameras see."""
        model = self.model
        size: Array = model.geom_size[geom].copy()
        if model.geom_type[geom] == Geom.mjGEOM_PLANE:
            size[:2] = np.where(size[:2] > 0, size[:2], model.vis.map.zfar * model.stat.extent)
            size[2] = 1
        return size

    def material(self, geom: int) -> _core.Material:
        model, index, texture = self.model, int(self.model.geom_matid[geom]), self.texture_of(geom)
        repeat, offset = (1.0, 1.0), (0.0, 0.0)
        if texture >= 0 and not self.is_cube(texture) and not self.has_uvs(geom):
            endless = (model.geom_type[geom] == Geom.mjGEOM_PLANE) & (model.geom_size[geom, :2] <= 0)
            by_length = model.mat_texuniform[index] | endless
            repeat = tuple(model.mat_texrepeat[index] * np.where(by_length, self.size(geom)[:2], 1))
            offset = tuple(endless * ((0.5 - np.array(repeat) / 2) % 1))

        def make() -> _core.Material:
            def map_of(own: int) -> _core.TextureMap:
                added = (
                    self.once(("texture", own), lambda: self.scene.add_texture(self.pixels(own))) if own >= 0 else None
                )
                return _core.TextureMap(added, scale=repeat, offset=offset)

            metallic, roughness, shine, glow = -1.0, -1.0, 0.5, 0.0
            if index >= 0:
                metallic, roughness = model.mat_metallic[index], model.mat_roughness[index]
                shine, glow = model.mat_shininess[index], model.mat_emission[index]
            return self.scene.add_material(
                name=model.material(index).name if index >= 0 else "",
                base_color_map=map_of(texture),
                normal_map=map_of(self.texture_of(geom, mujoco.mjtTextureRole.mjTEXROLE_NORMAL)),
                metallic=max(metallic, 0),
                roughness=roughness if roughness >= 0 else (2 / (128 * shine + 2)) ** 0.25,  # from Phong's exponent
                specular=0.5 if index < 0 else min(model.mat_specular[index], 1),
                emissive=np.array(self.color(geom)[:3]) * _core.linear_from_srgb(glow),
            )

        glows = index >= 0 and model.mat_emission[index] > 0
        return self.once(("material", index, repeat, offset, glows and self.color(geom)), make)  # type: ignore[no-any-return]

    def has_uvs(self, geom: int) -> bool:
        is_mesh = Geom(int(self.model.geom_type[geom])) in (Geom.mjGEOM_MESH, Geom.mjGEOM_SDF)
        return bool(is_mesh and self.model.mesh_texcoordadr[self.model.geom_dataid[geom]] >= 0)

    def mesh_asset(self, index: int) -> MeshData:
        """MuJoCo indexes each attribute by itself. Like it, this is flat where a normal is far from its face's."""
        model = self.model
        faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
        points = model.mesh_vert[model.mesh_vertadr[index] + model.mesh_face[faces]]
        normals = model.mesh_normal[model.mesh_normaladr[index] + model.mesh_facenormal[faces]]
        flat = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])[:, None]
        flat = flat / np.maximum(np.linalg.norm(flat, axis=-1, keepdims=True), 1e-30)
        normals = np.where((normals * flat).sum(axis=-1, keepdims=True) < 0.8, flat, normals)
        uvs = (points[..., :2] * (1, -1) / np.maximum(np.abs(points[..., :2]).max(axis=(0, 1)), 1e-9) + 1) / 2
        if model.mesh_texcoordadr[index] >= 0:
            uvs = model.mesh_texcoord[model.mesh_texcoordadr[index] + model.mesh_facetexcoord[faces]]
        corners = np.concatenate([points, normals, uvs], axis=-1, dtype=np.float32).reshape(-1, 8)
        _, first, indices = np.unique(corners.view("V32").ravel(), return_index=True, return_inverse=True)
        kept = corners[first]
        return MeshData(positions=kept[:, :3], normals=kept[:, 3:6], uv0=kept[:, 6:], indices=indices)

    def height_field(self, index: int) -> MeshData:
        """With its sides and its base."""
        model = self.model
        rows, columns = model.hfield_nrow[index], model.hfield_ncol[index]
        half_x, half_y, top, base = model.hfield_size[index]
        heights = model.hfield_data[model.hfield_adr[index] :][: rows * columns].reshape(rows, columns) * top
        x, y = (
            np.pad(np.linspace(-half, half, count), 1, "edge") for half, count in ((half_x, columns), (half_y, rows))
        )
        points = np.stack([*np.meshgrid(x, y), np.pad(heights, 1, constant_values=-base)], axis=-1)
        grid = np.arange(points[..., 0].size).reshape(points.shape[:2])
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
        bottom = grid[[0, -1, -1, 0, -1, 0], [0, 0, -1, 0, -1, -1]]
        indices = np.append(np.stack([a, b, c, a, c, d], axis=-1), bottom)
        points = points.reshape(-1, 3)
        return MeshData(positions=points, uv0=(points[:, :2] / (half_x, -half_y) + 1) / 2, indices=indices)

    def shape(self, geom: int) -> tuple[_core.Mesh, Array]:
        """Its mesh, and the scale of its node."""
        kind, index, size = Geom(int(self.model.geom_type[geom])), int(self.model.geom_dataid[geom]), self.size(geom)
        radius, half = size[:2]
        one = np.ones(3)
        shapes_by_kind: dict[Any, tuple[object, Callable[[], MeshData], Array]] = {
            Geom.mjGEOM_PLANE: ("plane", lambda: upright(shapes.plane(size=2), False), size),
            Geom.mjGEOM_SPHERE: ("sphere", lambda: upright(shapes.sphere(radius=1)), radius * one),
            Geom.mjGEOM_ELLIPSOID: ("sphere", lambda: upright(shapes.sphere(radius=1)), size),
            Geom.mjGEOM_CYLINDER: ("cylinder", lambda: upright(shapes.cylinder(radius=1, height=2)), size[[0, 0, 1]]),
            Geom.mjGEOM_BOX: ("box", lambda: shapes.box(2), size),
            Geom.mjGEOM_CAPSULE: (
                ("capsule", radius, half),
                lambda: upright(shapes.capsule(radius=1, height=2 + 2 * half / radius, segments=24, rings=6)),
                radius * one,
            ),
            Geom.mjGEOM_HFIELD: (("field", index), lambda: self.height_field(index), one),
        }
        key, make, scale = shapes_by_kind.get(kind, (("mesh", index), lambda: self.mesh_asset(index), one))
        if self.is_cube(self.texture_of(geom)):
            stretch = scale if self.model.mat_texuniform[self.model.geom_matid[geom]] else one
            return self.once((key, *stretch), lambda: self.scene.add_mesh(with_cube_uvs(make(), stretch))), scale
        return self.once(key, lambda: self.scene.add_mesh(make())), scale
