"""The Python type that stands for a C++ type. python/binding/convert.hpp converts between them."""

import re

import rules
from headers import Api, Scope, Type

CORE = "myriad._core."
ARRAY = ("myriad.types.ArrayLike", "myriad.types.Array")
NUMBER = re.compile(r"float|double|int|std::size_t|std::u?int\d+_t")
VECTOR = re.compile(r"D?(Vec|Mat)\d|Quat|glm::dvec4")

# What may be given, and what is returned.
SIMPLE = {
    "void": ("None", "None"),
    "bool": ("bool", "bool"),
    "float": ("float", "float"),
    "double": ("float", "float"),
    "std::string": ("str", "str"),
    "std::string_view": ("str", "str"),
    "std::filesystem::path": ("myriad.types.PathLike", "pathlib.Path"),
    "Color": ("myriad.types.ColorLike", "myriad.types.Color"),
    "Size": ("tuple[int, int]", "myriad.types.Size"),
    "Rect": ("tuple[int, int, int, int]", "myriad.types.Rect"),
    "ClipChoice": ("int | str", "int | str"),
    "WeightedClip": ("myriad.types.WeightedClip", "myriad.types.WeightedClip"),
    "Properties": ("collections.abc.Mapping[str, typing.Any]", "dict[str, typing.Any]"),
    "PropertyValue": ("typing.Any", "typing.Any"),
    "Attribute::Values": ARRAY,
    "Attribute": (f"{CORE}Attribute | {ARRAY[0]}", f"{CORE}Attribute"),
    "TextureMap": (f"{CORE}TextureMap | {CORE}Texture | None", f"{CORE}TextureMap"),
    "ImageOf": (f"{ARRAY[0]} | None", ARRAY[1]),
}


class NoSuchType(Exception):
    pass


def is_bound(scope: Scope) -> bool:
    is_skipped = scope.header in rules.SKIPPED_HEADERS or scope.name in rules.SKIPPED_TYPES
    return not is_skipped and scope.kind != "template"


def resolved(api: Api, kind: Type) -> Type:
    is_known = kind.name in SIMPLE or VECTOR.fullmatch(kind.name)
    return resolved(api, api.aliases[kind.name]) if kind.name in api.aliases and not is_known else kind


def is_numeric(api: Api, kind: Type) -> bool:
    """Whether Python sees it as a number or as one array."""
    kind = resolved(api, kind)
    if kind.name in ("std::array", "std::vector", "std::span"):
        return resolved(api, kind.args[0]).name == "Color" or is_numeric(api, kind.args[0])
    return bool(NUMBER.fullmatch(kind.name) or VECTOR.fullmatch(kind.name))


def annotate(api: Api, kind: Type, given: bool, may_be_empty: bool = True) -> str:
    """As a parameter if `given`, and otherwise as a result."""
    kind = resolved(api, kind)
    side = 0 if given else 1
    name, args = kind.name, kind.args
    if name in SIMPLE:
        return SIMPLE[name][side]
    if NUMBER.fullmatch(name):
        return "int"
    if name == "std::span" and not args[0].const:
        raise NoSuchType(kind.spelling())
    if is_numeric(api, kind):
        return ARRAY[side]
    if name == "std::optional":
        return annotate(api, args[0], given, False).removesuffix(" | None") + " | None"
    if name == "std::variant":
        return " | ".join(annotate(api, arg, given) for arg in args)
    if name == "std::map":
        holder = "collections.abc.Mapping" if given else "dict"
        return f"{holder}[{annotate(api, args[0], False)}, {annotate(api, args[1], given)}]"
    if name == "Keyframe":
        return f"tuple[float, {annotate(api, args[0], given)}]"
    if name == "std::function":
        result, *parameters = args[0].args
        taken = ", ".join(annotate(api, parameter, False, False) for parameter in parameters)
        returned = "object" if result.name in ("void", "bool") else annotate(api, result, True)
        return f"collections.abc.Callable[[{taken}], {returned}]" + (" | None" if may_be_empty else "")
    if name in ("std::array", "std::vector", "std::span"):
        if args[0].name == "std::byte":
            return "collections.abc.Buffer" if given else "bytes"
        if args[0].name == "JointWeights":
            return f"tuple[{ARRAY[side]}, {ARRAY[side]}] | None"
        if args[0].name == "Node" and not given:
            return f"{CORE}NodeArray"
        item = annotate(api, args[0], given, False)
        return f"collections.abc.Iterable[{item}]" if given else f"tuple[{item}, ...]"
    scope = api.types.get(name)
    if not scope or not is_bound(scope):
        raise NoSuchType(kind.spelling())
    own = CORE + name.replace("::", ".")
    if scope.kind == "enum" and given:
        return f"{own} | str"
    return f"{own} | None" if scope.kind == "handle" and may_be_empty else own
