"""Small values, and the names of what Myriad's calls take."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from . import _core

if TYPE_CHECKING:  # NumPy is slow to import, so it waits for the first array
    import numpy.typing as npt


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


class Color(NamedTuple):
    """Linear light with straight alpha."""

    r: float = 1.0
    g: float = 1.0
    b: float = 1.0
    a: float = 1.0

    @staticmethod
    def srgb(red: float, green: float, blue: float, alpha: float = 1.0) -> "Color":
        """From sRGB channels in 0..1, as Matplotlib's colour maps give them."""
        decode = _core.linear_from_srgb
        return Color(decode(red), decode(green), decode(blue), alpha)


class Size(NamedTuple):
    """In pixels."""

    width: int
    height: int


class Rect(NamedTuple):
    """In pixels, from the top left."""

    x: int
    y: int
    width: int
    height: int


type Array = npt.NDArray[Any]
type ArrayLike = npt.ArrayLike | SupportsDLPack
type ColorLike = str | ArrayLike
"""A name or a hex code of CSS; 3 or 4 integers of 8-bit sRGB; or 3 or 4 linear floats."""
type ColorsLike = ColorLike | Sequence[ColorLike]
type PathLike = str | os.PathLike[str]
type Light = _core.DirectionalLight | _core.PointLight | _core.SpotLight
type WeightedClip = tuple[int | str, float] | tuple[int | str, float, _core.PlayOptions]
type Asset = _core.Mesh | _core.Material | _core.LevelGroup | _core.Texture | _core.Shader | _core.Model
type Removable = _core.Node | _core.World | Asset
