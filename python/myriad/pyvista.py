"""Data sets and plotters from PyVista: `scene.spawn(myriad.pyvista.model_data(thing))`."""

from typing import Any

import numpy as np
import pyvista

from . import _core
from ._core import MeshData, ModelData
from ._models import ModelBuilder
from .errors import InvalidArgumentError, warn

type Colors = tuple[Any, bool] | None  # 8-bit sRGB, and whether there is one for each cell rather than each point


def with_colors(dataset: Any, colors: Colors) -> Any:
    own = dataset.cast_to_polydata() if isinstance(dataset, pyvista.PointSet) else dataset.copy(deep=False)
    if colors:
        (own.cell_data if colors[1] else own.point_data).set_array(colors[0], "myriad_colors")
    return own


def meshes_of(dataset: Any, smooth: bool) -> list[MeshData]:
    """One each for its points, its lines and its faces, in the colours that `with_colors` gave it."""
    surface = dataset if isinstance(dataset, pyvista.PolyData) else dataset.extract_surface(algorithm=None)
    if not surface.n_points:
        return [MeshData()]
    surface = surface.triangulate(pass_verts=True, pass_lines=True) if surface.n_cells else surface
    shared: dict[str, Any] = {"positions": surface.points}
    if smooth and surface.point_data.active_normals is not None:
        shared["normals"] = surface.point_data.active_normals
    if surface.active_texture_coordinates is not None:
        shared["uv0"] = (0, 1) + surface.active_texture_coordinates[:, :2] * (1, -1)  # VTK counts from the bottom
    if "myriad_colors" in surface.point_data:
        shared["colors"] = surface.point_data["myriad_colors"]
    attributes = {
        name: values
        for name, values in surface.point_data.items()
        if name != "myriad_colors" and values.dtype.kind in "biuf" and values[:1].size <= 4
    }

    meshes, first_cell = [], 0
    kinds = ("points", surface.verts, 1), ("lines", surface.lines, 2), ("triangles", surface.faces, 3)
    for topology, cells, corners in kinds:
        indices = cells.reshape(-1, corners + 1)[:, 1:].ravel()
        count = len(indices) // corners
        if count and "myriad_colors" in surface.cell_data:
            own = surface.cell_data["myriad_colors"][first_cell : first_cell + count].repeat(corners, axis=0)
            arrays = {name: values[indices] for name, values in shared.items()}
            kept = {name: values[indices] for name, values in attributes.items()}
            meshes.append(MeshData(topology, colors=own, attributes=kept, **arrays))
        elif count:
            meshes.append(MeshData(topology, indices=indices, attributes=attributes, **shared))
        first_cell += count
    return meshes or [MeshData("points", attributes=attributes, **shared)]


def colors_of(dataset: Any, scalars: str | None, cmap: Any, clim: tuple[float, float] | None) -> Colors:
    name = scalars or dataset.active_scalars_name
    if name is None or name == "Normals" or not dataset.n_points:
        return None
    values = np.asarray(dataset[name])
    of_cells = name not in dataset.point_data
    if values.dtype == np.uint8 and values.shape[1:] in ((3,), (4,)):
        return values, of_cells
    values = np.linalg.norm(values, axis=1) if values.ndim > 1 else values.astype(float)
    return mapped(
        values, pyvista.LookupTable(cmap, scalar_range=clim or (np.nanmin(values), np.nanmax(values)))
    ), of_cells


def mapped(values: Any, table: Any) -> Any:
    return pyvista.convert_array(table.MapScalars(pyvista.convert_array(np.ascontiguousarray(values)), 0, -1))


def mesh_data(
    dataset: Any,
    scalars: str | None = None,
    cmap: Any = "viridis",
    clim: tuple[float, float] | None = None,
    smooth: bool = False,
) -> MeshData:
    """Of its surface, or with none its lines or its points. It is coloured by the active scalars, or by those that are
    named, and the point data become named attributes. With `smooth` it is shaded by its normals."""
    if not isinstance(dataset, pyvista.DataSet):
        raise TypeError(f"a {type(dataset).__name__} is no single data set: use model_data")
    return meshes_of(with_colors(dataset, colors_of(dataset, scalars, cmap, clim)), smooth)[-1]


def add_actor(builder: ModelBuilder, name: str, actor: Any) -> None:
    mapper, look = actor.mapper, actor.prop
    mapper.Update()
    dataset, colors = pyvista.wrap(mapper.GetInput()), None
    of_cells = mapper.scalar_map_mode in ("cell", "cell_field")
    arrays = dataset.cell_data if of_cells else dataset.point_data
    if mapper.scalar_visibility and (values := arrays.get(mapper.array_name, arrays.active_scalars)) is not None:
        table = mapper.lookup_table
        table.SetRange(mapper.scalar_range)
        colors = np.asarray(values) if mapper.color_mode == "direct" else mapped(values, table), of_cells
    surface = with_colors(dataset, colors)
    if look.style != "Surface":
        surface = surface.cell_data_to_point_data()
        surface = surface.extract_all_edges() if look.style == "Wireframe" else surface.cast_to_poly_points()
    is_clear = look.opacity < 1 or (colors is not None and (colors[0][:, 3:] < 255).any())
    texture = actor.texture
    material = builder.add_material(
        {"base_color_map": (texture, texture.to_array)} if texture is not None else None,
        base_color=(1, 1, 1, look.opacity) if colors else (*look.color.int_rgb, round(look.opacity * 255)),
        metallic=look.metallic,
        roughness=look.roughness,
        unlit=not look.lighting,
        alpha_mode="blended" if is_clear else "opaque",
        cull="none",
    )
    parts = [
        ModelData.Part(builder.add_mesh(mesh, name), material) for mesh in meshes_of(surface, look.interpolation != 0)
    ]
    if look.show_edges:
        warn(f"the edges of the actor {name!r} are not drawn")
    builder.add_node(name=name, matrix=pyvista.array_from_vtkmatrix(actor.GetMatrix()), parts=parts)


def model_data(
    thing: Any,
    scalars: str | None = None,
    cmap: Any = "viridis",
    clim: tuple[float, float] | None = None,
    up: _core.UpAxis | str = "z",
    smooth: bool = False,
) -> ModelData:
    """Of a data set, with a node for each block of a MultiBlock; or of a Plotter, with a node for each visible mesh in
    its colours. PyVista shows +Z up."""
    builder = ModelBuilder()
    if hasattr(thing, "actors"):
        if len(thing.renderers) > 1:
            warn("only the active subplot is taken")
        for name, actor in thing.actors.items():
            if isinstance(actor, pyvista.Actor) and isinstance(actor.mapper, pyvista.DataSetMapper):
                if actor.visibility:
                    add_actor(builder, name, actor)
            elif actor.IsA("vtkProp3D"):
                warn(f"the actor {name!r} is no single mesh, and is left out")
        return builder.finish(up)

    is_many = isinstance(thing, pyvista.MultiBlock)
    blocks = list(thing.recursive_iterator("items", skip_none=True)) if is_many else [("", thing)]
    colored = [block for _, block in blocks if (scalars or block.active_scalars_name) in block.array_names]
    if scalars and not colored:
        raise InvalidArgumentError(f"there is no array {scalars!r}")
    if is_many and clim is None and colored:  # one scale for all
        lows, highs = zip(*(block.get_data_range(scalars) for block in colored))
        clim = min(lows), max(highs)
    for name, block in blocks:
        colors = colors_of(block, scalars, cmap, clim) if not scalars or scalars in block.array_names else None
        material = builder.add_material(base_color="white" if colors else "lightblue", cull="none")
        meshes = meshes_of(with_colors(block, colors), smooth)
        builder.add_node(name=name, parts=[ModelData.Part(builder.add_mesh(mesh, name), material) for mesh in meshes])
    return builder.finish(up)
