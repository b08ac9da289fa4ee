"""The methods that the native module's enums, records and handles share. It imports this as it loads."""

import enum
from collections.abc import Iterable
from typing import Any, NoReturn


def make_enum(scope: Any, name: str, doc: str, names: tuple[str, ...]) -> Any:
    """Its members are strings, so a call takes either."""
    qualified = f"{scope.__name__}.{name}" if isinstance(scope, type) else name
    make: Any = enum.StrEnum
    kind = make(name, names, module="myriad._core", qualname=qualified)
    kind.__doc__ = doc
    kind._in_order = tuple(kind)
    kind._indices = {each: index for index, each in enumerate(names)}
    setattr(scope, name, kind)
    return kind


def nearest(word: str, known: Iterable[str]) -> str:
    import difflib

    return "".join(map(repr, difflib.get_close_matches(word, list(known), 1)))


def refuse_keyword(kind: Any, key: str) -> NoReturn:
    hint = nearest(key, kind._fields)
    raise TypeError(f"{kind.__qualname__} has no field {key!r}" + (f"; did you mean {hint}?" if hint else ""))


def by_name(kind: Any, in_order: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
    if len(in_order) > len(kind._fields):
        raise TypeError(f"{kind.__qualname__} takes at most {len(kind._fields)} values")
    return dict(**dict(zip(kind._fields, in_order)), **named)


def same(first: Any, second: Any) -> bool:
    if hasattr(first, "shape") and hasattr(second, "shape"):
        return bool(first.shape == second.shape and (first == second).all())
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(same, first, second))
    return not hasattr(first, "shape") and not hasattr(second, "shape") and bool(first == second)


def values_of(record: Any) -> tuple[Any, ...]:
    return tuple(getattr(record, name) for name in record._fields)


def equals(self: Any, other: object) -> Any:
    return same(values_of(self), values_of(other)) if type(other) is type(self) else NotImplemented


def short(value: Any) -> str:
    if hasattr(value, "shape"):
        is_small = value.size <= 4 and value.ndim == 1
        return f"({', '.join(map(short, value.tolist()))})" if is_small else f"<{value.dtype} {value.shape}>"
    if isinstance(value, float):
        return f"{value:.7g}"
    if isinstance(value, enum.Enum):
        return repr(value.value)
    if isinstance(value, tuple | bytes) and len(value) > 4:
        return f"<{len(value)} {'bytes' if isinstance(value, bytes) else 'items'}>"
    if isinstance(value, tuple):
        return f"({', '.join(map(short, value))}{',' if len(value) == 1 else ''})"
    return repr(value)


def describe(self: Any) -> str:
    """With the fields that differ from their defaults."""
    fields = zip(self._fields, values_of(self), values_of(type(self)()))
    changed = (f"{name}={short(value)}" for name, value, default in fields if not same(value, default))
    return f"{type(self).__qualname__}({', '.join(changed)})"


def reduce(self: Any) -> tuple[Any, ...]:
    values = values_of(self)
    has_handles = any(hasattr(value, "alive") for value in values)
    return (restore_with_handles, (type(self), values)) if has_handles else (type(self), values)


def restore_with_handles(kind: Any, values: tuple[Any, ...]) -> Any:
    """The handles that were unpickled keep their scene alive, and so must the record."""
    from ._core import _holding

    return _holding(kind(*values), values)


def refuse_change(self: Any, name: str, value: object) -> NoReturn:
    raise AttributeError(f"a {type(self).__qualname__} cannot be changed: `.replace({name}=...)` gives a new one")


def copy(self: Any) -> Any:
    return self.replace()


def itself(self: Any) -> Any:
    return self


def complete_record(kind: Any, fields: tuple[str, ...], is_mutable: bool) -> None:
    kind._fields = fields
    kind.__eq__, kind.__hash__, kind.__repr__, kind.__reduce__, kind.__copy__ = equals, None, describe, reduce, copy
    if not is_mutable:
        kind.__setattr__ = refuse_change


def describe_handle(self: Any) -> str:
    kind = type(self).__name__
    if not self.alive:
        return f"<{kind}, no longer alive>"
    name = getattr(self, "name", "")
    words = [kind, *([str(self.id)] if kind == "Node" else []), *([repr(name)] if name else [])]
    return f"<{' '.join(words)}{f' at {short(self.position)}' if kind == 'Node' else ''}>"


def describe_nodes(self: Any) -> str:
    return f"<NodeArray of {len(self):,} nodes>"


def describe_scene(self: Any) -> str:
    return f"<Scene of {self.node_count:,} nodes, {len(self.meshes):,} meshes and {len(self.materials):,} materials>"
