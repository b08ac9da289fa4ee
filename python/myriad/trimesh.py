"""Meshes and scenes from trimesh: `scene.spawn(myriad.trimesh.model_data(thing))`."""

from typing import Any

import numpy as np

from . import _core
from ._core import MeshData, ModelData
from ._models import ModelBuilder


def mesh_data(geometry: Any, smooth: bool | None = None) -> MeshData:
    """Of a Trimesh, a PointCloud or a Path3D, with its colours and UVs. Unless `smooth` says otherwise, a mesh is
    shaded flat if trimesh holds no normals for it: from its file, or from an earlier use of `vertex_normals`."""
    if not hasattr(geometry, "vertices"):
        raise TypeError(f"a {type(geometry).__name__} has no vertices; model_data takes a Scene")
    vertices = np.asarray(geometry.vertices)
    if hasattr(geometry, "entities"):
        lines = [entity.discrete(vertices) for entity in geometry.entities]
        ends = [np.stack([line[:-1], line[1:]], axis=1).reshape(-1, line.shape[1]) for line in lines]
        points = np.concatenate(ends) if ends else np.zeros((0, 3))
        return MeshData("lines", np.pad(points, ((0, 0), (0, 3 - points.shape[1]))))
    if not hasattr(geometry, "faces"):
        return MeshData("points", vertices, colors=geometry.colors if len(geometry.colors) else ())

    visual = geometry.visual
    arrays: dict[str, Any] = {"positions": vertices}
    if smooth or (smooth is None and "vertex_normals" in geometry._cache):
        arrays["normals"] = geometry.vertex_normals
    if visual.kind == "vertex":
        arrays["colors"] = visual.vertex_colors
    elif (colors := getattr(visual, "vertex_attributes", {}).get("color")) is not None:  # glTF's, which are linear
        arrays["colors"] = colors / np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else colors
    if getattr(visual, "uv", None) is not None:
        arrays["uv0"] = (0, 1) + visual.uv * (1, -1)  # trimesh counts from the bottom
    if visual.kind != "face":
        return MeshData(indices=geometry.faces, **arrays)
    corners = {name: values[geometry.faces.ravel()] for name, values in arrays.items()}
    return MeshData(colors=visual.face_colors.repeat(3, axis=0), **corners)


def add_material(builder: ModelBuilder, geometry: Any) -> int:
    visual = geometry.visual if hasattr(geometry, "faces") else None
    if visual is None or visual.kind != "texture":
        has_colors = visual is None or visual.kind is not None
        mode = "blended" if visual is not None and has_colors and visual.transparency else "opaque"
        return builder.add_material(base_color="white" if has_colors else "silver", alpha_mode=mode, cull="none")

    is_gltf = not hasattr(visual.material, "to_pbr")
    own = visual.material if is_gltf else visual.material.to_pbr()
    color = np.full(4, 255, np.uint8) if own.baseColorFactor is None else np.asarray(own.baseColorFactor, np.uint8)
    images = {
        "base_color_map": own.baseColorTexture,
        "metallic_roughness_map": own.metallicRoughnessTexture,
        "normal_map": own.normalTexture,
        "occlusion_map": own.occlusionTexture,
        "emissive_map": own.emissiveTexture,
    }
    # trimesh gives an image with no material a grey that is not meant to darken it.
    is_bare_image = not is_gltf and own.baseColorTexture is not None and tuple(color) == (102, 102, 102, 255)
    return builder.add_material(
        {name: (image, lambda image=image: image.convert("RGBA")) for name, image in images.items() if image},
        name=own.name or "",
        base_color="white" if is_bare_image else color / 255 if is_gltf else color,
        metallic=float(is_gltf) if own.metallicFactor is None else own.metallicFactor,
        roughness=1 if own.roughnessFactor is None else own.roughnessFactor,
        emissive="black" if own.emissiveFactor is None else np.asarray(own.emissiveFactor, float),
        alpha_mode={"MASK": "masked", "BLEND": "blended"}.get(own.alphaMode, "opaque"),
        alpha_cutoff=0.5 if own.alphaCutoff is None else own.alphaCutoff,
        cull="back" if is_gltf and not own.doubleSided else "none",
    )


def model_data(thing: Any, up: _core.UpAxis | str = "y", smooth: bool | None = None) -> ModelData:
    """Of a geometry, or of a Scene with its tree of nodes, with materials and textures. `up` is the thing's own."""
    builder = ModelBuilder()

    def part_of(geometry: Any, name: str) -> ModelData.Part:
        return ModelData.Part(builder.add_mesh(mesh_data(geometry, smooth), name), add_material(builder, geometry))

    if not hasattr(thing, "graph"):
        builder.add_node(parts=[part_of(thing, "")])
        return builder.finish(up)
    parts = {name: part_of(geometry, name) for name, geometry in thing.geometry.items()}
    tree = thing.graph.transforms
    waiting = [(child, thing.graph.base_frame, -1) for child in tree.children.get(thing.graph.base_frame, ())]
    for frame, parent, parent_index in waiting:
        geometry = tree.node_data[frame].get("geometry")
        matrix = tree.edge_data[parent, frame].get("matrix")
        own_parts = [parts[geometry]] if geometry in parts else []
        index = builder.add_node(parent_index, name=str(frame), matrix=matrix, parts=own_parts)
        waiting += [(child, frame, index) for child in tree.children.get(frame, ())]
    return builder.finish(up)
