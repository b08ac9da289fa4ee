"""Brings arrays of any type and strides into the one layout that each call needs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .errors import InvalidArgumentError
from .types import Array

ANY = -1


def as_array(value: Any, name: str, kinds: str = "biuf") -> Array:
    if not isinstance(value, np.ndarray) and hasattr(value, "__dlpack__"):
        if value.__dlpack_device__()[0] not in (1, 3):  # the CPU's memory, and CUDA's pinned kind
            raise InvalidArgumentError(f"{name} is on another device: copy it to the CPU first")
        if hasattr(value, "detach"):  # PyTorch hands over no tensor that has gradients, and NumPy lacks bfloat16
            value = value.detach()
            value = value.float() if value.is_floating_point() and value.element_size() < 4 else value
        return np.from_dlpack(value)
    try:
        array = np.asarray(value)
    except ValueError:
        raise InvalidArgumentError(f"{name} has rows of different lengths") from None
    if array.dtype.kind not in kinds:
        found = type(value).__name__ if array.ndim == 0 else f"an array of {array.dtype}"
        raise TypeError(f"{name} must be numbers, not {found}")
    return array


def wrong_shape(name: str, found: Sequence[int], *wanted: Sequence[int]) -> InvalidArgumentError:
    shapes = " or ".join(str(tuple(shape)).replace(str(ANY), "n") for shape in wanted)
    return InvalidArgumentError(f"{name} has the shape {tuple(found)}, but must have {shapes}")


def fitted(array: Array, name: str, shape: tuple[int, ...], fit: str) -> Array:
    """See Fit in binding/arrays.hpp."""
    given = array.shape
    # One number scales all axes. With three nodes, three numbers are still one row.
    is_uniform = array.ndim == 0 or (len(shape) == 2 and given == shape[:1] != shape[1:])
    if fit == "repeat" and name in ("scale", "scales", "size") and is_uniform:
        array = array[..., np.newaxis].repeat(shape[-1], axis=-1)
    if fit == "repeat" and array.shape == shape[1:]:
        return np.broadcast_to(array, shape)
    if name == "indices" and array.ndim > 1 and given[-1] > 3:
        raise InvalidArgumentError(
            f"indices has the shape {given}, but must have (n,), (n, 2) or (n, 3): split its faces"
        )
    if len(shape) == 1 and array.ndim > 0 and (shape[0] == ANY or fit == "pad" or array.size in given):
        array = array.reshape(-1)  # such as triangles' indices, or OpenCV's columns
    elif given == (0,) and shape[0] in (0, ANY):
        array = array.reshape((0, *shape[1:]))
    if fit == "pad" and array.ndim == len(shape) and len(array) < shape[0]:
        array = np.concatenate([array, np.zeros((shape[0] - len(array), *array.shape[1:]), array.dtype)])
    if array.ndim != len(shape) or any(wanted not in (ANY, found) for wanted, found in zip(shape, array.shape)):
        raise wrong_shape(name, given, shape)
    return array


def typed(array: Array, name: str, dtype: Any) -> Array:
    """Contiguous and aligned. Numbers that an integer type cannot hold are an error."""
    wanted = np.dtype(dtype)
    if wanted.kind in "iu" and array.size > 0 and not np.can_cast(array.dtype, wanted):
        limits = np.iinfo(wanted)
        is_whole = array.dtype.kind != "f" or bool((array == np.floor(array)).all())
        if not is_whole or array.min().item() < limits.min or array.max().item() > limits.max:
            raise InvalidArgumentError(f"{name} must be whole numbers from {limits.min} to {limits.max}")
    if array.dtype == wanted and array.flags.c_contiguous and array.flags.aligned:
        return array
    with np.errstate(over="ignore"):  # the library refuses what is not finite
        return np.array(array, wanted, order="C")


def numbers(value: Any, name: str, dtype: str, shape: tuple[int, ...], fit: str, is_matrix: bool) -> Array:
    array = fitted(as_array(value, name), name, shape, fit)
    return typed(array.swapaxes(-1, -2) if is_matrix else array, name, dtype)


def is_float32(value: Any) -> bool:
    return str(getattr(value, "dtype", "")).endswith("float32")


def is_integer(value: Any) -> bool:
    return as_array(value, "image").dtype.kind != "f"


def points(value: Any, name: str) -> Array:
    """A copy, in any shape that ends in 3."""
    array = as_array(value, name)
    if array.shape[-1:] != (3,):
        raise wrong_shape(name, array.shape, (3,), (ANY, 3))
    return np.array(array, np.float64, order="C")


def node_count(count: Any, positions: Any, rotations: Any, scales: Any, colors: Any, labels: Any, visible: Any) -> int:
    """Of `Scene.add_many`: the length of the first array that has a row for each node."""
    if count is not None:
        return int(numbers(count, "count", "u4", (), "exactly", False))
    columns = (positions, 2), (rotations, 2), (scales, 2), (colors, 2), (labels, 1), (visible, 1)
    for value, dimensions in columns:
        if value is not None and not isinstance(value, str):
            shape = as_array(value, "each array", "biufUO").shape
            if value is positions and len(shape) == 2 and shape[1] != 3:
                break
            if len(shape) >= dimensions or shape == (0,):
                return int(shape[0])
    if positions is not None:
        raise wrong_shape("positions", as_array(positions, "positions").shape, (ANY, 3))
    raise InvalidArgumentError("add_many needs a count, or an array with a row for each node")


def indices(key: Any, count: int) -> Array:
    array = as_array(key, "the index")
    if array.ndim != 1 or (array.dtype.kind == "b" and len(array) != count):
        raise IndexError(str(wrong_shape("the index", array.shape, (count,) if array.dtype.kind == "b" else (ANY,))))
    return np.flatnonzero(array) if array.dtype.kind == "b" else array


def channels(value: Any, name: str) -> Array:
    array = as_array(value, name)
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (1,), (2,), (3,), (4,)):
        raise InvalidArgumentError(
            f"{name} has the shape {array.shape}, but must have (height, width) or (height, width, 1 to 4)"
        )
    return array if array.ndim == 3 else array[..., np.newaxis]


def rgba8(value: Any, name: str) -> Array:
    """One channel is grey, and two are grey and alpha."""
    array = channels(value, name)
    if array.dtype.kind == "f":
        raise InvalidArgumentError(f"{name} must be integers from 0 to 255, not floats")
    array = typed(array * np.uint8(255) if array.dtype.kind == "b" else array, name, np.uint8)
    count = array.shape[2]
    if count == 4:
        return array
    pixels = np.full((*array.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = array if count == 3 else array[..., :1]
    if count == 2:
        pixels[..., 3] = array[..., 1]
    return pixels


def pixels(value: Any, name: str, kept: tuple[type, ...]) -> Array:
    """In one of the `kept` types if it has that, and otherwise as float32 or as four bytes."""
    array = channels(value, name)
    if array.dtype in kept:
        return typed(array, name, array.dtype)
    return typed(array, name, np.float32) if array.dtype.kind == "f" else rgba8(array, name)


def texture(value: Any, name: str) -> Array:
    return pixels(value, name, (np.uint16, np.float16))


def picture(value: Any, name: str) -> Array:
    return pixels(value, name, (np.uint16, np.uint32))


def attribute(value: Any, name: str) -> Array:
    """As (vertices, components), in a type that a mesh can hold."""
    array = as_array(value, name)
    if array.ndim not in (1, 2) or array.shape[1:] not in ((), (1,), (2,), (3,), (4,)):
        raise InvalidArgumentError(f"{name} has the shape {array.shape}, but must have (n,) or (n, 1 to 4)")
    code = array.dtype.str[1:]
    stand_ins = {"b1": "u1", "i8": "i4", "u8": "u4", "f2": "f4", "f16": "f8"}
    return typed(array if array.ndim == 2 else array[:, np.newaxis], name, stand_ins.get(code, code))
