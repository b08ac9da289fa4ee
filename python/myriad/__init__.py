"""Myriad: a 3D renderer in which a million ordinary objects draw fast.

    import myriad as my

    scene = my.Scene()
    scene.add(scene.add_mesh(my.shapes.sphere()), color="tomato")
    my.render(scene).save("ball.png")

The modules `coco`, `dask`, `mujoco`, `pyvista`, `trimesh` and `urdf` are imported when they are first used.
"""

import importlib
from typing import TYPE_CHECKING

from . import _core, _drivers
from ._core import *
from ._core import shapes as shapes
from .captures import Capture as Capture
from .captures import Captures as Captures
from .drawing import default_renderer as default_renderer
from .drawing import load as load
from .drawing import render as render
from .drawing import render_views as render_views
from .drawing import use_device as use_device
from .errors import *
from .types import Color as Color
from .types import Rect as Rect
from .types import Size as Size
from .window import Tick as Tick
from .window import show as show

__version__ = _core.version

_drivers.announce()

if TYPE_CHECKING:
    from . import coco as coco
    from . import dask as dask
    from . import mujoco as mujoco
    from . import pyvista as pyvista
    from . import trimesh as trimesh
    from . import urdf as urdf
else:

    def __getattr__(name):
        if name in ("coco", "dask", "mujoco", "pyvista", "trimesh", "urdf"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
