"""Puts a ModelData together from another library's parts."""

from collections.abc import Callable, Mapping
from typing import Any

from . import _core
from ._core import MaterialDesc, MeshData, ModelData

# In the order of `ModelData.Material.textures`.
MAPS: list[str] = [name for name in MaterialDesc._fields if "_map" in name]


class ModelBuilder:
    def __init__(self) -> None:
        self.meshes: list[ModelData.Mesh] = []
        self.materials: list[ModelData.Material] = []
        self.textures: list[ModelData.Texture] = []
        self.texture_of: dict[int, tuple[object, int]] = {}  # the source is held, so that its identity stays its own
        self.nodes: list[dict[str, Any]] = []
        self.roots: list[int] = []

    def add_mesh(self, data: MeshData, name: str = "") -> int:
        self.meshes.append(ModelData.Mesh(name, data))
        return len(self.meshes) - 1

    def add_material(self, maps: Mapping[str, tuple[object, Callable[[], Any]]] | None = None, **fields: Any) -> int:
        """Each map has its source, and a function that gives the pixels. Equal sources share a texture."""
        textures: list[int | None] = [None] * len(MAPS)
        for name, (source, pixels) in (maps or {}).items():
            if id(source) not in self.texture_of:
                self.texture_of[id(source)] = source, len(self.textures)
                self.textures.append(ModelData.Texture(image=pixels()))
            textures[MAPS.index(name)] = self.texture_of[id(source)][1]
        material = ModelData.Material(MaterialDesc(**fields), textures)
        if self.materials[-1:] != [material]:  # many parts in a row often have equal ones
            self.materials.append(material)
        return len(self.materials) - 1

    def add_node(self, parent: int = -1, **fields: Any) -> int:
        (self.roots if parent < 0 else self.nodes[parent]["children"]).append(len(self.nodes))
        self.nodes.append({**fields, "children": []})
        return len(self.nodes) - 1

    def finish(self, up: _core.UpAxis | str) -> ModelData:
        return ModelData(
            up=up,
            meshes=self.meshes,
            textures=self.textures,
            materials=self.materials,
            nodes=[ModelData.Node(**fields) for fields in self.nodes],
            scenes=[ModelData.Scene(roots=self.roots)],
        )
