"""See _live.py."""

from typing import Any

import numpy as np

from .types import Array


def making_a_new_one(operation: Any) -> Any:
    return lambda self, other: operation(self.__array__(), other)


class LiveArray(np.ndarray[Any, Any]):
    """It is read-only to NumPy, so that any other way to write to it is an error, and not lost. What is computed or
    copied from one is a plain array."""

    __slots__ = ("_keys", "_source", "_writable")
    _source: tuple[object, str] | None
    _keys: tuple[Any, ...]  # that lead from the property's array to this part of it
    _writable: Array

    def __array_finalize__(self, given: object) -> None:
        self._source = None

    def __getitem__(self, key: Any) -> Any:
        if self._source is None:
            return self.__array__()[key]
        part = self._writable[key]
        is_view = isinstance(part, np.ndarray) and np.may_share_memory(part, self)
        return wrap(part, self._source, (*self._keys, key)) if is_view else part

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._source is None:
            self.__array__()[key] = value
            return
        whole = part = getattr(*self._source)._writable
        for step in self._keys:
            part = part[step]
        part[key] = value
        setattr(*self._source, whole)
        self._writable[key] = value

    # Python then assigns the result, as in `node.position += step`.
    __iadd__ = making_a_new_one(np.add)
    __isub__ = making_a_new_one(np.subtract)
    __imul__ = making_a_new_one(np.multiply)
    __itruediv__ = making_a_new_one(np.true_divide)
    __imod__ = making_a_new_one(np.mod)
    __imatmul__ = making_a_new_one(np.matmul)
    __iand__ = making_a_new_one(np.bitwise_and)
    __ior__ = making_a_new_one(np.bitwise_or)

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
        return self.copy().__reduce__()


def wrap(value: Array, source: tuple[object, str], keys: tuple[Any, ...]) -> Array:
    view = value.view(LiveArray)
    view._source, view._keys, view._writable = source, keys, value
    view.flags.writeable = False
    return view


def live(value: Array, owner: object, name: str) -> Array:
    if owner is not None:
        return wrap(value, (owner, name), ())
    value.flags.writeable = False
    return value
