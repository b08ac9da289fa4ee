"""A robot from a URDF file, posed by its joint values."""

import math
import os
import xml.etree.ElementTree as ET
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.parsers import expat

import numpy as np

from . import _arrays, _core
from ._core import Node, NodeArray, Scene, shapes
from .errors import BadFileError, Error, FileError, InvalidArgumentError, warn
from .types import Array, ArrayLike, Color, PathLike

MOVING = ("revolute", "continuous", "prismatic")
Z_FROM_Y = _core.from_euler((math.pi / 2, 0, 0))


@dataclass(frozen=True)
class Joint:
    name: str
    kind: str
    lower: float
    upper: float


def product(first: Array, second: Array) -> Array:
    """Of rows of quaternions."""
    axis = first[:, 3:] * second[:, :3] + second[:, 3:] * first[:, :3] + np.cross(first[:, :3], second[:, :3])
    return np.column_stack([axis, first[:, 3] * second[:, 3] - (first[:, :3] * second[:, :3]).sum(axis=1)])


def parse(text: bytes) -> ET.Element:
    """As ROS does: prefixes need no declaration, and blank lines may come first."""
    tree, parser = ET.TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.Parse(text.lstrip(), True)
    return tree.close()


class Reader:
    """Adds a file's links to a scene, and can take them away again."""

    def __init__(self, scene: Scene, file: Path, packages: Mapping[str, PathLike]) -> None:
        self.scene, self.file, self.packages = scene, file, packages
        self.assets: dict[object, Any] = {}
        try:
            self.robot = parse(file.read_bytes())
        except OSError as error:
            raise FileError(f"cannot read {file}: {error.strerror}") from None
        except (expat.ExpatError, ValueError) as error:
            raise self.fault(str(error)) from None
        if self.robot.tag != "robot":
            raise self.fault(f"its root is <{self.robot.tag}>, not <robot>")
        if any(element.tag.startswith("xacro:") for element in self.robot.iter()):
            raise self.fault("it has xacro macros: run it through xacro first")
        described = (each for each in self.robot.iter("material") if len(each))
        self.materials = {each.get("name"): each for each in reversed(list(described))}

    def fault(self, cause: str) -> BadFileError:
        return BadFileError(f"{self.file}: {cause}")

    def numbers(self, element: ET.Element | None, key: str, count: int, default: Any = None) -> Any:
        text = None if element is None else element.get(key)
        if text is None and default is not None:
            return np.array(default, float)
        try:
            values = np.array((text or "").split(), float)
        except ValueError:
            values = np.array([])
        if len(values) != count or np.isnan(values).any():
            tag = "" if element is None else element.tag
            raise self.fault(f"<{tag}> needs {count} number{'s' * (count > 1)} for {key}, and has {text!r}")
        return values if count > 1 else values[0]

    def pose(self, element: ET.Element) -> dict[str, Any]:
        origin = element.find("origin")
        angles = self.numbers(origin, "rpy", 3, (0, 0, 0))
        return {"position": self.numbers(origin, "xyz", 3, (0, 0, 0)), "rotation": _core.from_euler(angles)}

    def find(self, name: str) -> Path:
        """A package is a folder that was given, or one of that name above the file or beside a folder above it."""
        path = name.replace("\\", "/").removeprefix("file://")
        places = [self.file.parent / path]
        if path.startswith("package://"):
            package, _, rest = path.removeprefix("package://").partition("/")
            above = Path(os.path.abspath(self.file)).parents
            places = [Path(self.packages[package], rest)] if package in self.packages else []
            places = places or [folder / package / rest for folder in above] + [folder / rest for folder in above[:2]]
        found = next((place for place in places if place.is_file()), None)
        if found is None:
            hint = "; give its package's folder in `packages`" if path.startswith("package://") else ""
            raise FileError(f"{self.file}: {name} was not found{hint}")
        return found

    def asset(self, key: object, make: Any) -> Any:
        if key not in self.assets:
            self.assets[key] = make()
        return self.assets[key]

    def material(self, visual: ET.Element) -> _core.Material | None:
        own = visual.find("material")
        given = own if own is None or len(own) else self.materials.get(own.get("name"))
        if given is None:
            return None
        rgba = self.numbers(given.find("color"), "rgba", 4, (1, 1, 1, 1))
        if rgba.min() < 0 or rgba.max() > 1:
            raise self.fault(f"the material {given.get('name')!r} has an rgba outside 0 to 1")
        color = Color.srgb(*rgba)
        image, texture = given.find("texture"), None
        if image is not None and (name := image.get("filename")):
            try:
                texture = self.asset(name, lambda: self.scene.add_texture(_core.read_image(self.find(name)), name))
            except Error as error:
                warn(f"{error}, so its material has no texture")
        mode = "blended" if color.a < 1 else "opaque"
        desc = _core.MaterialDesc(given.get("name", ""), color, alpha_mode=mode, base_color_map=texture)
        return self.asset((color, texture), lambda: self.scene.add_material(desc))  # type: ignore[no-any-return]

    def model(self, file: Path) -> _core.Model:
        """As its numbers lie in the file, whichever axis that says is up."""
        data, own = _core.read_model(file), self.scene.options
        return self.scene.add_model(data.replace(up=own.up, metres_per_unit=data.metres_per_unit * own.metres_per_unit))

    def add_visual(self, visual: ET.Element, link: Node) -> None:
        shape = visual.find("geometry/*")
        if shape is None:
            raise self.fault(f"a visual of the link {link.name!r} has no geometry")
        material = self.material(visual)
        holder = self.scene.add(name=visual.get("name", ""), parent=link, **self.pose(visual))
        if shape.tag == "mesh":
            file = self.find(shape.get("filename", ""))
            model = self.asset(file, lambda: self.model(file))
            scale = self.numbers(shape, "scale", 3 if len(shape.get("scale", "").split()) > 1 else 1, 1)
            copy = self.scene.spawn(model, scale=scale, parent=holder)
            # As in RViz, a file's own materials win.
            if material and (file.suffix.lower() in (".stl", ".ply") or not model.materials):
                copy.set_material(material, "subtree")
        elif shape.tag in ("box", "sphere", "cylinder"):
            mesh = self.asset(shape.tag, lambda: self.scene.add_mesh(getattr(shapes, shape.tag)(), shape.tag))
            size = self.numbers(shape, "size", 3) if shape.tag == "box" else 2 * self.numbers(shape, "radius", 1)
            if shape.tag == "cylinder":
                self.scene.add(
                    mesh, material, (0, 0, 0), Z_FROM_Y, (size, self.numbers(shape, "length", 1), size), parent=holder
                )
            else:
                self.scene.add(mesh, material, scale=size, parent=holder)
        else:
            warn(
                f"{self.file}: the link {link.name!r} has a <{shape.tag}>, which URDF does not define, and is not drawn"
            )


class Robot:
    """A node for each link, below `root`, which stands the robot upright and is yours to move.

    `packages` gives the folders of `package://` names that are not found near the file. Each link's visuals get its
    index in `links`, plus 1, as their label.
    """

    def __init__(
        self,
        scene: Scene,
        file: PathLike,
        *,
        packages: Mapping[str, PathLike] | None = None,
        world: _core.World | None = None,
    ) -> None:
        reader = Reader(scene, Path(file), packages or {})
        self.scene = scene
        self.root = scene.add(name=reader.robot.get("name", ""), world=world)
        self.links: dict[str, Node] = {}
        self.joints: list[Joint] = []
        """Those that take a value, in the file's order: not fixed ones, or those that mimic another."""
        try:
            self._add_links(reader)
            self._add_joints(reader)
        except BaseException:
            scene.remove(self.root)
            for asset in reader.assets.values():
                scene.remove(asset)
            raise
        self._values = np.zeros(len(self.joints))
        self.set_joints(self._values)

    def _add_links(self, reader: Reader) -> None:
        scene = reader.scene
        turn = _core.from_euler((-math.pi / 2 if scene.options.up == "y" else 0, 0, 0))
        self._base = scene.add(parent=self.root, rotation=turn, scale=1 / scene.options.metres_per_unit)
        for element in reader.robot.findall("link"):
            name = element.get("name", "")
            if name in self.links:
                raise reader.fault(f"two links are named {name!r}")
            link = self.links[name] = scene.add(name=name, parent=self._base)
            for visual in element.findall("visual"):
                reader.add_visual(visual, link)
            link.set_label(len(self.links), "subtree")

    def _add_joints(self, reader: Reader) -> None:
        moving: dict[str, tuple[ET.Element, Node]] = {}
        for element in reader.robot.findall("joint"):
            name, kind = element.get("name", ""), element.get("type", "")
            ends = [end.get("link") if (end := element.find(tag)) is not None else None for tag in ("parent", "child")]
            if missing := [end for end in ends if end not in self.links]:
                raise reader.fault(f"the joint {name!r} names the link {missing[0]!r}, which does not exist")
            if kind not in (*MOVING, "fixed", "floating", "planar"):
                raise reader.fault(f"the joint {name!r} has the unknown type {kind!r}")
            parent, child = (self.links[str(end)] for end in ends)
            if child.parent != self._base:
                raise reader.fault(f"the link {child.name!r} is the child of two joints")
            try:
                child.parent = parent
            except InvalidArgumentError:
                raise reader.fault(f"the joint {name!r} closes a loop") from None
            child.position, child.rotation = reader.pose(element).values()
            if kind in MOVING:
                moving[name] = element, child
                limit = element.find("limit") if kind != "continuous" else None
                bounds = (
                    reader.numbers(limit, key, 1, end) for key, end in (("lower", -math.inf), ("upper", math.inf))
                )
                if element.find("mimic") is None:
                    self.joints.append(Joint(name, kind, *map(float, bounds)))

        # Each moving joint's value is a factor times one of `joints`, plus an offset.
        self._index = {joint.name: index for index, joint in enumerate(self.joints)}
        rules, axes = [], []
        for name, (element, _) in moving.items():
            source, factor, offset, steps = name, 1.0, 0.0, 0
            while (mimic := moving[source][0].find("mimic")) is not None:
                offset += factor * reader.numbers(mimic, "offset", 1, 0)
                factor *= reader.numbers(mimic, "multiplier", 1, 1)
                source, steps = mimic.get("joint", ""), steps + 1
                if source not in moving or steps > len(moving):
                    raise reader.fault(f"the joint {name!r} mimics {source!r}, which takes no value")
            axis = reader.numbers(element.find("axis"), "xyz", 3, (1, 0, 0))
            if not axis.any():
                raise reader.fault(f"the joint {name!r} has an axis of no length")
            rules.append((self._index[source], factor, offset, element.get("type") == "prismatic"))
            axes.append(axis / np.linalg.norm(axis))
        self._sources, self._factors, self._offsets, self._slides = np.array(rules).reshape(-1, 4).T
        self._axes = np.array(axes).reshape(-1, 3)
        self._moved = NodeArray(child for _, child in moving.values())
        self._rest = self._moved.positions.copy(), self._moved.rotations.copy()
        turns, along = self._rest[1], np.pad(self._axes, ((0, 0), (0, 1)))
        self._directions = product(product(turns, along), turns * (-1, -1, -1, 1))[:, :3]

    @property
    def joint_values(self) -> dict[str, float]:
        return dict(zip(self._index, self._values.tolist()))

    def set_joints(self, values: Mapping[str, float] | ArrayLike) -> None:
        """Radians or metres: for each of `joints` in order, or for some by name. Limits are not enforced."""
        if isinstance(values, Mapping):
            if unknown := [name for name in values if name not in self._index]:
                raise InvalidArgumentError(f"no joint {unknown[0]!r} takes a value; these do: {', '.join(self._index)}")
            values = list({**self.joint_values, **values}.values())
        given = _arrays.numbers(values, "values", "f8", (len(self.joints),), "exactly", False).copy()
        own = given[self._sources.astype(int)] * self._factors + self._offsets
        halves = own * (1 - self._slides) / 2
        turns = np.column_stack([self._axes * np.sin(halves)[:, None], np.cos(halves)])
        positions = self._rest[0] + self._directions * (own * self._slides)[:, None]
        self._moved.set_poses(positions, product(self._rest[1], turns))
        self._values = given
