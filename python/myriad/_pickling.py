"""A scene pickles as its document. A handle pickles with its scene, and names the same thing in the copy.

The native module imports this as it loads, so this imports that late.
"""

import weakref
from typing import Any

# For each scene that was unpickled: what the keys of its original's handles name in it.
originals: "weakref.WeakKeyDictionary[Any, dict[str, Any]]" = weakref.WeakKeyDictionary()
DOCUMENT = "pickled.scene.json"


def key_of(handle: Any) -> int:
    return int(handle.__hash__())


def save(scene: Any) -> tuple[dict[str, bytes], int, Any]:
    """The files, the number of roots, and the ids of the nodes in their order."""
    import tempfile
    from pathlib import Path

    from . import _core

    # A document holds only the assets that nodes use, so a last node has a part for each mesh and material.
    parts = [_core.Part(mesh) for mesh in scene.meshes]
    filler = scene.add_mesh(positions=[(0, 0, 0), (1, 0, 0), (0, 1, 0)])
    holder = scene.add(visible=False)
    # It also leaves out a sun or a camera's node that a load added, unless that has been edited.
    marked = [node for node in (*scene.lights, *(camera.node for camera in scene.cameras)) if not node.parent]
    try:
        holder.parts = [*parts, *(_core.Part(filler, material) for material in scene.materials), _core.Part(filler)]
        for node in marked:
            node.set_property(DOCUMENT, True)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            report = _core.save_document(scene, folder / DOCUMENT)
            files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in report.files}
        return files, len(report.roots) - 1, report.roots[:-1].with_descendants().ids
    finally:
        for node in marked:
            node.properties.pop(DOCUMENT, None)
        scene.remove(holder)
        scene.remove(filler)


def quietly(call: Any, *arguments: Any) -> Any:
    import contextvars

    from .errors import quiet

    context = contextvars.copy_context()
    context.run(quiet.set, True)
    return context.run(call, *arguments)


def reduce_scene(self: Any) -> tuple[Any, ...]:
    keys: dict[str, Any] = {kind: list(map(key_of, getattr(self, kind))) for kind in ("meshes", "materials", "worlds")}
    files, keys["roots"], keys["nodes"] = quietly(save, self)
    keys["clocks"] = self.time, self.real_time, self.time_scale, self.paused
    if self.time:
        nodes = self.nodes_with_ids(keys["nodes"])
        keys["poses"] = nodes.positions, nodes.rotations
    return restore_scene, (type(self), self.options, files, keys), getattr(self, "__dict__", None)


def restore_scene(kind: Any, options: Any, files: dict[str, bytes], keys: dict[str, Any]) -> Any:
    import pickle

    import numpy as np

    from . import _core

    scene = kind.__new__(kind)
    _core.Scene.__init__(scene, options)
    file = _core.read_scene_file(files[DOCUMENT], files.__getitem__)
    opened = quietly(_core.add_file, scene, file, _core.OpenOptions(keep_assets=True))
    if opened.default_sun:
        scene.remove(opened.default_sun)
    *parts, filler = opened.roots[keys["roots"]].parts
    scene.remove(opened.roots[keys["roots"] :])
    if filler.mesh not in (part.mesh for part in parts[: len(keys["meshes"])]):
        scene.remove(filler.mesh)
    for node in scene.find_by_property(DOCUMENT):
        del node.properties[DOCUMENT]
    nodes, order = opened.roots[: keys["roots"]].with_descendants(), np.argsort(keys["nodes"])
    if len(nodes) != len(order):
        raise pickle.UnpicklingError(f"a scene of {len(order)} nodes came back with {len(nodes)}")
    restore_clocks(scene, nodes, keys)
    originals[scene] = {
        "Node": (keys["nodes"][order], nodes[order]),
        "Mesh": dict(zip(keys["meshes"], (part.mesh for part in parts))),
        "Material": dict(zip(keys["materials"], (part.material for part in parts[len(keys["meshes"]) :]))),
        "World": dict(zip(keys["worlds"], opened.worlds)),
    }
    return scene


def restore_clocks(scene: Any, nodes: Any, keys: dict[str, Any]) -> None:
    """A document starts all afresh but its players, so this lets the time pass again for the rest."""
    import numpy as np

    from .errors import warn

    time, real_time, scale, paused = keys["clocks"]
    if time:
        playing = [player for node in nodes if (player := node.player) and not player.paused]
        for player in playing:
            player.paused = True
        scene.advance(time)
        for player in playing:
            player.paused = False
        positions, rotations = keys["poses"]
        turned = np.abs((nodes.rotations * rotations).sum(axis=1)) < 1 - 1e-5
        if turned.any() or not np.allclose(nodes.positions, positions, 1e-5, 1e-5):
            warn("a spin or keyframes were set after the scene's clock had started, and run as if set at time 0")
    scene.real_time, scene.time_scale, scene.paused = real_time, scale, paused


def restore_handle(scene: Any, kind: str, key: Any) -> Any:
    """It keeps its scene alive, which may have come with it alone."""
    from ._core import _holding

    if kind != "Node":
        return _holding(originals[scene][kind][key], scene)
    ids, nodes = originals[scene][kind]
    return _holding(nodes[ids.searchsorted(key)], scene)


def reduce_handle(self: Any) -> tuple[Any, ...]:
    from .errors import StaleHandleError

    kind = type(self).__name__
    if not self.alive:
        raise StaleHandleError(f"a {kind} that is no longer alive cannot be pickled")
    if kind == "Player":
        return getattr, (self.node, "player")
    if kind not in ("Node", "Mesh", "Material", "World"):
        raise TypeError(f"a {kind} cannot be pickled: reach it through a node, a mesh or a material")
    return restore_handle, (self.scene, kind, self.id if kind == "Node" else key_of(self))


def reduce_nodes(self: Any) -> tuple[Any, ...]:
    return (restore_handle, (self[0].scene, "Node", self.ids)) if len(self) else (type(self), ())


def copy_handle(self: Any, memo: dict[int, Any]) -> Any:
    """For `copy.deepcopy`: the same handle, unless its scene has been copied too."""
    first = self if not hasattr(self, "__len__") else next(iter(self), None)
    if first is None or not first.alive or id(first.scene) not in memo:
        return self
    import copy

    restore, arguments = self.__reduce__()
    return restore(*copy.deepcopy(arguments, memo))


def restore_panorama(images: Any) -> Any:
    from ._core import Panorama

    if not images:
        return Panorama.studio()
    return Panorama.cube(images) if len(images) == 6 else Panorama.equirectangular(images[0])


def reduce_panorama(self: Any) -> tuple[Any, ...]:
    return restore_panorama, (() if self == self.studio() else self.images,)


def reduce_scene_file(self: Any) -> tuple[Any, ...]:
    if self.model is None:
        raise TypeError("a document that was read cannot be pickled: add it to a scene, and pickle that")
    return type(self), (self.model,)
