"""See _live.py."""

from typing import Any

import numpy as np

from .types import Array


class LiveArray(np.ndarray[Any, Any]):
    """What is computed or copied from one is a plain array."""

    # Of the whole array, or of a row or slice of it, with the keys that lead there.
    source: tuple[object, str] | None = None
    keys: tuple[Any, ...] = ()

    def __getitem__(self, key: Any) -> Any:
        part = self.__array__()[key]
        if self.source is None or not isinstance(part, np.ndarray) or not np.may_share_memory(part, self):
            return part
        view = part.view(LiveArray)
        view.source, view.keys = self.source, (*self.keys, key)
        return view

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.source is not None:
            owner, name = self.source
            whole = part = getattr(owner, name).__array__()
            for step in self.keys:
                part = part[step]
            part[key] = value
            setattr(owner, name, whole)
        self.__array__()[key] = value

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __iter__(self) -> Any:
        return iter(self.__array__())

    def copy(self, order: Any = "C") -> Any:
        return self.__array__().copy(order)

    def __repr__(self) -> str:
        return repr(self.__array__())

    def __str__(self) -> str:
        return str(self.__array__())

    def __reduce__(self) -> Any:
        return self.__array__().__reduce__()


def live(value: Array, owner: object, name: str) -> Array:
    if owner is None:
        value.flags.writeable = False
        return value
    view = value.view(LiveArray)
    view.source = owner, name
    return view
