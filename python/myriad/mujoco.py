"""A MuJoCo model as any number of worlds, posed from arrays of its bodies' poses."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import mujoco
import numpy as np

from . import _arrays, _core
from ._core import Camera, Node, NodeArray, Scene
from ._mujoco_assets import Assets
from .errors import InvalidArgumentError, warn
from .types import Array, ArrayLike, Color

Mode = mujoco.mjtCamLight
XYZW = [1, 2, 3, 0]
TO_XYZW = np.eye(4, dtype=np.float32)[:, XYZW]  # a product is NumPy's fastest way over short rows


def rotated(turns: Array, vectors: Array) -> Array:
    """By quaternions as w, x, y, z."""
    twice = 2 * np.cross(turns[..., 1:], vectors)
    result: Array = vectors + turns[..., :1] * twice + np.cross(turns[..., 1:], twice)
    return result


class CentreOfMass:
    """Of a body and all below it. A turned vector is quadratic in its quaternion, so this is two matrix products."""

    def __init__(self, model: Any, top: int) -> None:
        is_below = np.arange(model.nbody) == top
        for body in range(top + 1, model.nbody):
            is_below[body] = is_below[model.body_parentid[body]]
        masses = model.body_mass * is_below
        self.shares = masses / masses.sum() if masses.sum() > 0 else (np.arange(model.nbody) == top).astype(float)
        # R v = (w^2 - u.u) v + 2 (u.v) u + 2 w (u x v), as factors of each product of two of w and u.
        vectors, unit = model.body_ipos * self.shares[:, None], np.eye(3)
        factors = np.zeros((4, 4, model.nbody, 3))
        factors[0, 0] = vectors
        factors[0, 1:] = 2 * np.cross(unit[:, None], vectors)
        factors[1:, 1:] = 2 * vectors.T[:, None, :, None] * unit[None, :, None] - unit[:, :, None, None] * vectors
        self.factors = factors.astype(np.float32)

    def at(self, places: Array, turns: Array) -> Array:
        centres: Array = places.reshape(len(places), -1) @ np.kron(self.shares[:, None], np.eye(3))
        parts = np.ascontiguousarray(np.moveaxis(turns, -1, 0))
        for first, second in itertools.combinations_with_replacement(range(4), 2):
            both = self.factors[first, second] + (first != second) * self.factors[second, first]
            centres += (parts[first] * parts[second]) @ both
        return centres


def looking(directions: Array) -> Array:
    """Quaternions as x, y, z, w that point -Z along these, with +X level."""
    x, y, z = np.moveaxis(directions, -1, 0)
    tilt, turn = np.arctan2(np.hypot(x, y), -z) / 2, np.arctan2(-x, y) / 2
    return np.stack(
        [
            np.cos(turn) * np.sin(tilt),
            np.sin(turn) * np.sin(tilt),
            np.sin(turn) * np.cos(tilt),
            np.cos(turn) * np.cos(tilt),
        ],
        axis=-1,
    )


class Worlds:
    """`count` copies of an MjModel in `scene`, which has +Z up. What is fixed to the world body is shared.

    A geom's label is its index plus 1, so `labels - 1` is MuJoCo's own segmentation. `groups` are the geom groups that
    show. Sites, tendons, skins and flexes are not drawn.
    """

    def __init__(self, model: Any, count: int = 1, *, groups: Iterable[int] = (0, 1, 2)) -> None:
        if not isinstance(model, mujoco.MjModel):
            raise TypeError(f"model must be a mujoco.MjModel, not {type(model).__name__}")
        if count < 1:
            raise InvalidArgumentError(f"count is {count}, but must be 1 or more")
        if model.nskin or model.nflex:
            warn("the model has skins or flexes, which are not drawn")
        self.model = model
        self.scene = Scene(up="z")
        rest = mujoco.MjData(model)
        for step in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_camlight):
            step(model, rest)
        pattern = self.scene.add_world()
        bodies = [self.scene.add(name=model.body(index).name, world=pattern) for index in range(model.nbody)]
        assets = Assets(self.scene, model)
        self._add_geoms(assets, bodies, set(groups))
        self._add_surroundings(assets)
        self._followers: list[tuple[str, int, Node]] = []
        lenses = [self._add_holder("cam", index, bodies) for index in range(model.ncam)]
        for index in np.flatnonzero(model.light_active).tolist():
            self._add_holder("light", index, bodies).light = self._light(index, rest)

        self.worlds = (pattern, *self.scene.copy_world(pattern, count - 1))
        # Each world has its nodes in the same order.
        self._place = {node: place for place, node in enumerate(pattern.nodes)}
        self._ids = np.stack([world.nodes.ids for world in self.worlds])
        self.bodies = self._in_all(bodies)
        """The node of each body, world by world."""
        self._lenses = [self._in_all([node]) for node in lenses]
        self._following = [(kind, index, self._in_all([node])) for kind, index, node in self._followers]
        self._centres: dict[int, CentreOfMass] = {}
        del self._place, self._followers
        self.set_poses(rest.xpos, rest.xquat)

    def _in_all(self, nodes: list[Node]) -> NodeArray:
        return self.scene.nodes_with_ids(self._ids[:, [self._place[node] for node in nodes]])

    def _add_geoms(self, assets: Assets, bodies: list[Node], groups: set[int]) -> None:
        model = self.model
        for geom in range(model.ngeom):
            color, body = assets.color(geom), model.geom_bodyid[geom]
            if model.geom_group[geom] in groups and color.a > 0:
                mesh, scale = assets.shape(geom)
                pose = model.geom_pos[geom], model.geom_quat[geom][XYZW], scale
                parent = bodies[body] if body else None
                node = self.scene.add(
                    mesh, assets.material(geom), *pose, color, model.geom(geom).name, parent, label=geom + 1
                )
                node.casts_shadows = model.geom_type[geom] != mujoco.mjtGeom.mjGEOM_PLANE

    def _add_surroundings(self, assets: Assets) -> None:
        """MuJoCo's headlight moves with each camera. Here it shines from the free one, and a part of it is ambient."""
        model, head = self.model, self.model.vis.headlight
        active, beam = model.light_active != 0, bool(head.active) * head.diffuse
        ambient = model.light_ambient[active].sum(axis=0) + bool(head.active) * head.ambient + 0.3 * beam
        # MuJoCo adds light in sRGB. These match it in the shade, and where all its lights shine at a usual slant.
        self.scene.ambient = floor = Color.srgb(*ambient)
        if beam.any():
            added = np.subtract(Color.srgb(*ambient + 0.7 * beam), floor)[:3]
            self.scene.add(light=_core.DirectionalLight(-self._ahead(), Color(*added), math.pi))
        shade = float((ambient + 0.6 * beam).max())
        lamps = max(float(model.light_diffuse[active].sum(axis=0).max()), 1e-3)
        self._gain = (
            (_core.linear_from_srgb(min(shade + 0.8 * lamps, 1.6)) - _core.linear_from_srgb(min(shade, 1.6)))
            / lamps
            / 0.8
        )
        for index in np.flatnonzero(model.tex_type == mujoco.mjtTexture.mjTEXTURE_SKYBOX)[:1]:
            panorama = _core.Panorama.cube(np.split(assets.pixels(index), 6))
            self.scene.environment = _core.Environment(panorama, lights=False)
            self.scene.sky = _core.EnvironmentSky()

    def _add_holder(self, kind: str, index: int, bodies: list[Node]) -> Node:
        """The node of a camera or a light, which looks down its -Z."""
        model = self.model
        body, position = getattr(model, f"{kind}_bodyid")[index], getattr(model, f"{kind}_pos")[index]
        rotation = model.cam_quat[index][XYZW] if kind == "cam" else looking(model.light_dir[index])
        if getattr(model, f"{kind}_mode")[index] == Mode.mjCAMLIGHT_FIXED:
            parent = bodies[body] if body or kind == "cam" else None
            return self.scene.add(position=position, rotation=rotation, parent=parent)
        node = self.scene.add(world=bodies[0].world)
        self._followers.append((kind, index, node))
        return node

    def _ahead(self) -> Array:
        """Of the free camera."""
        around, above = np.radians([self.model.vis.global_.azimuth, self.model.vis.global_.elevation])
        return np.array([np.cos(around) * np.cos(above), np.sin(around) * np.cos(above), np.sin(above)])

    def _light(self, index: int, rest: Any) -> Any:
        """By default MuJoCo's do not fade. This one is as bright at its body, or at the model's middle."""
        model, body = self.model, self.model.light_bodyid[index]
        color = Color(*self._gain * model.light_diffuse[index])
        shared: dict[str, Any] = {"color": color, "casts_shadows": bool(model.light_castshadow[index])}
        if model.light_type[index] == mujoco.mjtLightType.mjLIGHT_DIRECTIONAL:
            return _core.DirectionalLight(intensity=math.pi, **shared)
        subject = rest.subtree_com[body] if body else model.stat.center
        reach = max(float(np.linalg.norm(rest.light_xpos[index] - subject)), 4 * model.stat.meansize)
        intensity = math.pi * reach**2 / max(float(model.light_attenuation[index] @ (1, reach, reach**2)), 1e-6)
        if model.light_type[index] != mujoco.mjtLightType.mjLIGHT_SPOT:
            return _core.PointLight(intensity=intensity, **shared)
        return _core.SpotLight(
            intensity=intensity, outer_angle=math.radians(min(model.light_cutoff[index], 89)), **shared
        )

    def __len__(self) -> int:
        return len(self.worlds)

    def set_poses(self, xpos: ArrayLike, xquat: ArrayLike) -> None:
        """From MjData's arrays, with a first axis of worlds: (count, nbody, 3), and (count, nbody, 4) as w, x, y, z.
        Without that axis, all worlds take the same pose."""
        shape = len(self), self.model.nbody
        places = _arrays.numbers(xpos, "xpos", "f8", (*shape, 3), "repeat", False)
        turns = _arrays.numbers(xquat, "xquat", "f4", (*shape, 4), "repeat", False)
        if not turns[:, 0].any(axis=1).all():
            raise InvalidArgumentError("xquat is 0: call mujoco.mj_forward or mj_step on the data first")
        self.bodies.set_poses(places.reshape(-1, 3), turns.reshape(-1, 4) @ TO_XYZW)

        @functools.cache
        def centre(body: int) -> Array:
            if body not in self._centres:
                self._centres[body] = CentreOfMass(self.model, body)
            return self._centres[body].at(places, turns)

        for kind, index, nodes in self._following:
            nodes.set_poses(*self._follow(kind, index, places, turns, centre))

    def update(self, data: Any) -> None:
        """From one MjData for all worlds, or a list with one for each."""
        if isinstance(data, Sequence):
            self.set_poses([each.xpos for each in data], [each.xquat for each in data])
        else:
            self.set_poses(data.xpos, data.xquat)

    def _follow(
        self, kind: str, index: int, places: Array, turns: Array, centre: Callable[[int], Array]
    ) -> tuple[Array, Array]:
        """The pose of a camera or a light that tracks a body, or looks at one."""

        def own(name: str) -> Any:
            return getattr(self.model, f"{kind}_{name}")[index]

        body, mode = own("bodyid"), Mode(int(own("mode")))
        if mode in (Mode.mjCAMLIGHT_TRACK, Mode.mjCAMLIGHT_TRACKCOM):
            if kind == "cam":
                mujoco.mju_mat2Quat(turn := np.zeros(4), own("mat0"))
            rotation = turn[XYZW] if kind == "cam" else looking(own("dir0"))
            if mode == Mode.mjCAMLIGHT_TRACK:
                return places[:, body] + own("pos0"), rotation
            return centre(body) + own("poscom0"), rotation
        eyes, target = places[:, body] + rotated(turns[:, body], own("pos")), own("targetbodyid")
        by_mass = mode == Mode.mjCAMLIGHT_TARGETBODYCOM
        return eyes, looking((centre(target) if by_mass else places[:, target]) - eyes)

    def _lens(self, index: int | None) -> Any:
        model = self.model
        planes = {
            "near_plane": model.vis.map.znear * model.stat.extent,
            "far_plane": model.vis.map.zfar * model.stat.extent,
        }
        if index is None:
            return _core.PerspectiveLens(math.radians(model.vis.global_.fovy), **planes)
        if model.cam_projection[index] == mujoco.mjtProjection.mjPROJ_ORTHOGRAPHIC:
            return _core.OrthographicLens(model.cam_fovy[index], **planes)
        if model.cam_sensorsize[index].all():
            size = model.cam_resolution[index]
            focal, shift = model.cam_intrinsic[index].reshape(2, 2) * size / model.cam_sensorsize[index]
            return _core.PinholeLens(focal, size / 2 - shift, size.tolist(), **planes)
        return _core.PerspectiveLens(math.radians(model.cam_fovy[index]), **planes)

    def cameras(self, camera: int | str | None = None) -> list[Camera]:
        """One of the model's cameras in each world, for `render_views`. They follow their bodies, so keep the list.
        With none, it is MuJoCo's default free camera."""
        model = self.model
        if camera is None:
            ahead = self._ahead()
            free = Camera(self._lens(None), model.stat.center - 1.5 * model.stat.extent * ahead, looking(ahead))
            return [free.replace(world=world) for world in self.worlds]
        names = [model.camera(index).name for index in range(model.ncam)]
        if camera not in (names if isinstance(camera, str) else range(model.ncam)):
            raise InvalidArgumentError(f"the model has no camera {camera!r}; it has: {', '.join(names) or 'none'}")
        index = names.index(camera) if isinstance(camera, str) else camera
        lens = self._lens(index)
        return [Camera(lens, node=node) for node in self._lenses[index]]
