"""Pictures as NumPy arrays."""

import io
import operator
from collections.abc import Iterator
from typing import Any, overload

from . import _core
from .errors import InvalidArgumentError
from .types import Array, PathLike, Size

CHANNELS = ("color", "linear_color", "depth", "normals", "ids", "labels", "base_color", "positions", "flow")
# What a format holds unless a channel is named: the first of these that is there.
USUAL_CHANNELS = {
    ".png": ("color",),
    ".jpg": ("color",),
    ".jpeg": ("color",),
    ".exr": ("linear_color", "depth"),
    ".pfm": ("depth",),
    ".npy": ("linear_color", "depth", *CHANNELS),
}


class Channel:
    """An array of the memory that the GPU wrote. It stays valid for as long as it lives."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, pictures: None, owner: type) -> "Channel": ...
    @overload
    def __get__(self, pictures: "Pictures", owner: type) -> Array: ...
    def __get__(self, pictures: "Pictures | None", owner: type) -> Any:
        if pictures is None:
            return self
        array = pictures._channel(self.name)
        if array is None:
            wanted = "flow=FlowHistory()" if self.name == "flow" else f"{self.name}=True"
            raise AttributeError(f"there is no {self.name}: draw with {wanted}")
        return array


class Pictures:
    """The channels that a Capture and Captures share. One that was not asked for is an AttributeError."""

    size: Size
    color = Channel("uint8 (height, width, 4): sRGB, with straight alpha.")
    linear_color = Channel("float32 (height, width, 4): with premultiplied alpha, and not clamped.")
    depth = Channel("float32 (height, width): metres, and 0 on the background.")
    normals = Channel("float32 (height, width, 3): in the world.")
    ids = Channel("uint32 (height, width): Node.id, and 0 on the background.")
    labels = Channel("uint32 (height, width): Node.label.")
    base_color = Channel("uint8 (height, width, 4): sRGB and unlit.")
    positions = Channel("float32 (height, width, 3): in the world.")
    flow = Channel("float32 (height, width, 2): how many pixels right and down each point has come.")

    def _channel(self, name: str) -> Array | None:
        raise NotImplementedError

    @property
    def channels(self) -> dict[str, Array]:
        """Those that were asked for, by name."""
        return {name: array for name in CHANNELS if (array := self._channel(name)) is not None}


class Capture(Pictures):
    """One picture. In a notebook it displays itself."""

    def __init__(
        self,
        size: Size,
        channels: dict[str, Array],
        objects: tuple[_core.SeenObject, ...] = (),
        stats: _core.FrameStats | None = None,
    ) -> None:
        self.size = size
        self._arrays = channels
        self.objects = objects
        """With `objects=True`: each object that shows, by rising id."""
        self.stats = stats
        """With `statistics=True`."""

    def _channel(self, name: str) -> Array | None:
        return self._arrays.get(name)

    def save(self, file: PathLike, channel: str | None = None) -> None:
        """As .png, .jpg, .exr, .pfm or .npy. The file appears whole, or the old one stays."""
        import os.path

        suffix = os.path.splitext(file)[1].lower()
        if suffix not in USUAL_CHANNELS:
            raise InvalidArgumentError(f"cannot save {file}: its name must end in {', '.join(USUAL_CHANNELS)}")
        usual = USUAL_CHANNELS[suffix]
        name = channel or next((each for each in usual if each in self._arrays), usual[0])
        if name not in self._arrays:
            raise InvalidArgumentError(f"cannot save {file}: the picture has {', '.join(self._arrays)}, and no {name}")
        array = self._arrays[name]
        if suffix == ".npy":
            import numpy as np

            np.save(memory := io.BytesIO(), array)
            _core.save_bytes(memory.getbuffer(), file)
        elif suffix in (".jpg", ".jpeg"):
            _core.save_jpeg(array, file)
        else:
            {".png": _core.save_png, ".exr": _core.save_exr, ".pfm": _core.save_pfm}[suffix](array, file)

    def _encoded(self, suffix: str) -> bytes:
        import tempfile
        from pathlib import Path

        with tempfile.TemporaryDirectory() as folder:
            self.save(file := Path(folder, "picture" + suffix))
            return file.read_bytes()

    def _repr_png_(self) -> bytes | None:
        return self._encoded(".png") if "color" in self._arrays else None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self.color.__array__(dtype, copy=copy)

    def __repr__(self) -> str:
        return f"<Capture {self.size.width}x{self.size.height}: {', '.join(self._arrays)}>"


class Captures(Pictures):
    """Pictures of one size, with a first axis of views in each array. The GPU may still be drawing them: the first
    use of an array waits."""

    def __init__(self, memory: _core._Pictures, count: int, size: Size, asked: tuple[str, ...], copies: bool) -> None:
        self.size = size
        self._memory = memory
        self._count = count
        self._asked = asked
        self._copies = copies  # OpenGL's memory cannot be written to
        self._arrays: dict[str, Array] = {}
        self._loose: list[Capture] | None = None  # after pickling, in place of the memory

    def _channel(self, name: str) -> Array | None:
        if name not in self._arrays and name in self._asked:
            array = getattr(self._memory, name)
            self._arrays[name] = array.copy() if self._copies else array
        return self._arrays.get(name)

    @property
    def ready(self) -> bool:
        """Whether the arrays are there without waiting."""
        return self._loose is not None or self._memory.ready()

    def wait(self) -> None:
        if self._loose is None:
            self._memory.wait()

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, view: int) -> Capture:
        """One view, with no copy."""
        index = range(self._count)[operator.index(view)]
        arrays = {name: array[index] for name, array in self.channels.items()}
        if self._loose is not None:
            return Capture(self.size, arrays, self._loose[index].objects, self._loose[index].stats)
        self.wait()
        objects = self._memory.objects(index) if "objects" in self._asked else ()
        return Capture(self.size, arrays, objects, self._memory.stats(index) if "stats" in self._asked else None)

    def __iter__(self) -> Iterator[Capture]:
        return map(self.__getitem__, range(self._count))

    def __getstate__(self) -> dict[str, Any]:
        loose = [Capture(self.size, {}, each.objects, each.stats) for each in self]
        return {**self.__dict__, "_memory": None, "_loose": loose}

    def _repr_png_(self) -> bytes | None:
        """The first views, side by side."""
        import numpy as np

        if "color" not in self.channels or not self._count:
            return None
        columns = max(1, min(self._count, 1024 // self.size.width))
        rows = max(1, min(self._count // columns, 1024 // self.size.height))
        sheet = np.vstack([np.hstack(self.color[row * columns :][:columns]) for row in range(rows)])  # type: ignore[call-overload]
        return Capture(Size(*sheet.shape[1::-1]), {"color": sheet})._repr_png_()

    def __repr__(self) -> str:
        return f"<Captures: {self._count:,} of {self.size.width}x{self.size.height}>"
