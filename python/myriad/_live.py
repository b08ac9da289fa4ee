"""Copies of a property's array or dict, in which setting an item sets the property: `node.position[1] = 2`.

The change is made to the value as it is then, so an old copy undoes nothing.
"""

from typing import Any


def live(value: Any, owner: object, name: str) -> Any:
    """With no owner, the property is read-only."""
    if not isinstance(value, dict):
        from . import _live_array  # which imports NumPy

        return _live_array.live(value, owner, name)
    items = LiveDict(value)
    items.source = owner, name
    return items


def writing_through(method: str) -> Any:
    def call(self: "LiveDict", *arguments: Any, **keywords: Any) -> Any:
        current = getattr(*self.source).copy()
        getattr(current, method)(*arguments, **keywords)
        setattr(*self.source, current)
        return getattr(dict, method)(self, *arguments, **keywords)

    return call


class LiveDict(dict[str, Any]):
    source: tuple[object, str]
    __setitem__ = writing_through("__setitem__")
    __delitem__ = writing_through("__delitem__")
    clear = writing_through("clear")
    pop = writing_through("pop")
    setdefault = writing_through("setdefault")
    update = writing_through("update")

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)
