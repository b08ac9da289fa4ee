"""Copies of a property's array or dict, in which setting an item sets the property: `node.position[1] = 2`.

The change is made to the value as it is then, so an old copy undoes nothing.
"""

from typing import Any


def live(value: Any, owner: object, name: str) -> Any:
    """With no owner, the property is read-only."""
    if not isinstance(value, dict):
        from . import _live_array  # which imports NumPy

        return _live_array.live(value, owner, name)
    return wrap(value, (owner, name), ())


def wrap(value: Any, source: tuple[object, str], keys: tuple[Any, ...]) -> Any:
    made: Any
    if isinstance(value, dict):
        made = LiveDict({key: wrap(item, source, (*keys, key)) for key, item in value.items()})
    elif isinstance(value, list):
        made = LiveList(wrap(item, source, (*keys, index)) for index, item in enumerate(value))
    else:
        return value
    made.source, made.path = source, keys
    return made


def writing_through(*methods: str) -> Any:
    def decorate(kind: Any) -> Any:
        plain = kind.__mro__[1]

        def method_of(change: Any) -> Any:
            def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
                owner, name = self.source
                whole = part = getattr(owner, name)
                for key in self.path:
                    part = part[key]
                change(part, *arguments, **keywords)
                setattr(owner, name, whole)
                return change(self, *arguments, **keywords)

            return call

        for name in ("__setitem__", "__delitem__", "clear", "pop", *methods):
            setattr(kind, name, method_of(getattr(plain, name)))
        kind.__reduce__ = lambda self: (plain, (plain(self),))
        return kind

    return decorate


@writing_through("popitem", "setdefault", "update")
class LiveDict(dict[str, Any]):
    pass


@writing_through("append", "extend", "insert", "remove", "reverse", "sort")
class LiveList(list[Any]):
    pass
