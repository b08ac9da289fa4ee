"""Colours in every form that Python gives them. Text and 8-bit integers are sRGB, and floats are linear."""

import functools
import re
from typing import Any

from . import _core
from ._color_names import HEX_CODES
from .errors import InvalidArgumentError
from .types import Array, Color

BRIGHTEST = 16  # floats past this were more likely meant as bytes


@functools.lru_cache(maxsize=4096)
def parse(text: str, name: str) -> Color:
    word = text.strip().lower()
    digits = word[1:] if word.startswith("#") else HEX_CODES.get(word, "")
    if not re.fullmatch(r"[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8}", digits):
        raise InvalidArgumentError(f'{name} is {text!r}, but must be a colour\'s name or a code such as "#e0533d"')
    pairs = digits if len(digits) > 4 else "".join(digit * 2 for digit in digits)
    return Color.srgb(*(channel / 255 for channel in bytes.fromhex(pairs)))


def color(value: Any, name: str) -> tuple[float, ...]:
    if isinstance(value, str):
        return parse(value, name)
    if isinstance(value, Color):
        return tuple(map(float, value))
    if type(value) in (tuple, list) and len(value) in (3, 4) and all(type(each) is int for each in value[:3]):
        alpha = value[3] if len(value) == 4 else 255
        if 1 < max(value[:3]) <= 255 and min(value) >= 0 and (type(alpha) is int or alpha <= 1):
            red, green, blue = (channel / 255 for channel in value[:3])
            return Color.srgb(red, green, blue, alpha / 255 if type(alpha) is int else alpha)
    return tuple(linear(value, name, ()).tolist())


@functools.cache
def decoding_table(highest: int) -> Array:
    import numpy as np

    return np.array([_core.linear_from_srgb(step / highest) for step in range(highest + 1)], np.float32)


def linear(value: Any, name: str, *lengths: tuple[int, ...]) -> Array:
    """As floats, with alpha, in a shape that starts with one of `lengths`."""
    import numpy as np

    from . import _arrays

    array = _arrays.as_array(value, name)
    rows = array.shape[:-1]
    has_length = any(rows == each or (len(rows) == 1 and each == (_arrays.ANY,)) for each in lengths)
    if not has_length or array.shape[-1:] not in ((3,), (4,)):
        raise _arrays.wrong_shape(name, array.shape, (*lengths[0], 3), (*lengths[0], 4))
    result = np.empty((*rows, 4), np.float32)
    result[..., 3] = 1
    # Integers that are all 0 or 1, as in (1, 0, 0), can only be meant as floats.
    if array.dtype.kind in "fb" or (array.dtype not in (np.uint8, np.uint16) and array.max(initial=0) <= 1):
        if name != "emissive" and array.max(initial=0) > BRIGHTEST:
            raise InvalidArgumentError(
                f"{name} has floats of up to {array.max()}, but floats are linear, with 1 for white: give 0 to 255 as "
                "integers, or light this bright as a myriad.Color"
            )
        for channel in range(array.shape[-1]):  # NumPy is slow over rows of three
            result[..., channel] = array[..., channel]
        return result
    steps = array if array.dtype == np.uint16 else _arrays.typed(array, name, np.uint8)
    highest = int(np.iinfo(steps.dtype).max)
    result[..., :3] = decoding_table(highest)[steps[..., :3]]
    if steps.shape[-1] == 4:
        result[..., 3] = steps[..., 3] / highest
    return result


def colors(value: Any, name: str, count: int, fit: str) -> Array:
    import numpy as np

    is_listed = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype.kind in "UO")
    if isinstance(value, str) or (
        is_listed and len(value) and np.ndim(value[0]) == 0 and not isinstance(value[0], str)
    ):
        value = color(value, name)
    elif is_listed:  # each by itself, as they may differ in form
        value = np.array([(*color(each, name), 1)[:4] for each in value], float).reshape(-1, 4)
    result = linear(value, name, (count,), *([()] if fit == "repeat" else []))
    return result if result.ndim == 2 else np.tile(result, (count, 1))
