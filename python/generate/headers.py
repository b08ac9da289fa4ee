"""Reads the public C++ headers into plain values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cxxheaderparser import simple, types


@dataclass(frozen=True)
class Type:
    name: str  # qualified from namespace myriad; "*" is any pointer, and "()" a function whose result comes first
    args: tuple["Type", ...] = ()
    const: bool = False
    reference: bool = False

    def spelling(self) -> str:
        """As C++, without the outermost const and reference."""
        args = [("const " if arg.const else "") + arg.spelling() + ("&" if arg.reference else "") for arg in self.args]
        if self.name == "()":
            return f"{args[0]}({', '.join(args[1:])})"
        return f"{self.name}<{', '.join(args)}>" if args else self.name


@dataclass
class Value:
    """A field, a parameter, a constant or an enumerator."""

    name: str
    type: Type
    default: str | None
    doc: str = ""


@dataclass
class Function:
    name: str
    result: Type
    parameters: list[Value]
    doc: str
    const: bool = False
    static: bool = False
    template: bool = False


@dataclass
class Scope:
    """A class, or one header's part of a namespace."""

    name: str
    header: str
    kind: str  # "namespace", "struct", "class", "handle", "enum" or "template"
    doc: str = ""
    values: list[Value] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    constructors: list[Function] = field(default_factory=list)


@dataclass
class Api:
    scopes: list[Scope] = field(default_factory=list)
    types: dict[str, Scope] = field(default_factory=dict)
    aliases: dict[str, Type] = field(default_factory=dict)

    def names(self) -> Iterator[str]:
        """Of all that a user of C++ can name."""
        for scope in self.scopes:
            if scope.kind != "namespace":
                yield scope.name
            for member in [value.name for value in scope.values] + [function.name for function in scope.functions]:
                yield qualified(scope.name, member)


def qualified(scope: str, name: str) -> str:
    return f"{scope}::{name}" if scope else name


def text_of(comment: str | None) -> str:
    return re.sub(r"(?m)^\s*///<? ?", "", comment or "").strip()


def name_of(name: types.PQName) -> str:
    return "::".join(getattr(segment, "name", "") for segment in name.segments)


class Reader:
    def __init__(self) -> None:
        self.api = Api()
        self.declared: set[str] = set()

    def type_of(self, given: object, scope: str) -> Type:
        if isinstance(given, types.Reference):
            inner = self.type_of(given.ref_to, scope)
            return Type(inner.name, inner.args, inner.const, True)
        if isinstance(given, types.FunctionType):
            parts = [given.return_type, *(parameter.type for parameter in given.parameters)]
            return Type("()", tuple(self.type_of(part, scope) for part in parts))
        if isinstance(given, types.Value):
            # The parser takes `const T` in a template's arguments for an expression.
            words = [token.value for token in given.tokens]
            if words[0] != "const":
                return Type(given.format())
            return self.type_of(simple.parse_string(f"{' '.join(words)} x;").namespace.variables[0].type, scope)
        if not isinstance(given, types.Type):
            return Type("*")
        name = name_of(given.typename)
        home = scope
        while home and qualified(home, name) not in self.declared:
            home = home.rpartition("::")[0]
        special = getattr(given.typename.segments[-1], "specialization", None)
        args = tuple(self.type_of(arg.arg, scope) for arg in special.args) if special else ()
        return Type(qualified(home, name), args, given.const)

    def read(self, file: Path) -> None:
        parsed = simple.parse_file(str(file), encoding="utf-8").namespace.namespaces.get("myriad")
        if parsed:
            self.read_namespace(parsed, "", file.stem)

    def read_namespace(self, parsed: simple.NamespaceScope, name: str, header: str) -> None:
        scope = Scope(name, header, "namespace")
        self.read_types(parsed, name, header)
        for constant in parsed.variables:
            kind = self.type_of(constant.type, name)
            scope.values.append(Value(name_of(constant.name), kind, None, text_of(constant.doxygen)))
        scope.functions = [self.function_of(function, name) for function in parsed.functions]
        self.api.scopes.append(scope)
        if "shapes" in parsed.namespaces:
            self.read_namespace(parsed.namespaces["shapes"], "shapes", header)

    def read_types(self, parsed: simple.NamespaceScope | simple.ClassScope, outer: str, header: str) -> None:
        public = (None, "public")
        aliases = [alias for alias in parsed.using_alias if alias.access in public]
        enums = [enum for enum in parsed.enums if enum.access in public]
        classes = [inner for inner in parsed.classes if inner.class_decl.access in public]
        names = [alias.alias for alias in aliases] + [name_of(enum.typename) for enum in enums]
        names += [name_of(inner.class_decl.typename) for inner in classes]
        self.declared.update(qualified(outer, name) for name in names)

        for alias in aliases:
            self.api.aliases[qualified(outer, alias.alias)] = self.type_of(alias.type, outer)
        for enum in enums:
            scope = Scope(qualified(outer, name_of(enum.typename)), header, "enum", text_of(enum.doxygen))
            if any(value.value for value in enum.values):
                raise ValueError(f"the values of {scope.name} must count from 0")
            scope.values = [Value(value.name, Type(scope.name), None, text_of(value.doxygen)) for value in enum.values]
            self.add(scope)
        for inner in classes:
            self.read_class(inner, outer, header)

    def read_class(self, parsed: simple.ClassScope, outer: str, header: str) -> None:
        declared = parsed.class_decl
        name = qualified(outer, name_of(declared.typename))
        kind = "template" if declared.template else declared.classkey or "class"
        if any(name_of(base.typename) == "Handle" for base in declared.bases):
            kind = "handle"
        scope = Scope(name, header, kind, text_of(declared.doxygen))
        self.add(scope)
        self.read_types(parsed, name, header)
        for member in parsed.fields:
            if member.access == "public" and member.name:
                default = member.value.format() if member.value else None
                scope.values.append(
                    Value(member.name, self.type_of(member.type, name), default, text_of(member.doxygen))
                )
        for method in parsed.methods:
            if method.access == "public" and not (method.operator or method.destructor or method.deleted):
                function = self.function_of(method, name)
                function.const = method.const
                (scope.constructors if method.constructor else scope.functions).append(function)
        if kind == "class" and not any(method.constructor for method in parsed.methods):
            scope.constructors.append(Function(name, Type("void"), [], ""))

    def function_of(self, parsed: types.Function, scope: str) -> Function:
        parameters = [
            Value(each.name or "", self.type_of(each.type, scope), each.default.format() if each.default else None)
            for each in parsed.parameters
        ]
        result = self.type_of(parsed.return_type, scope)
        doc = text_of(parsed.doxygen)
        return Function(name_of(parsed.name), result, parameters, doc, False, parsed.static, bool(parsed.template))

    def add(self, scope: Scope) -> None:
        self.api.scopes.append(scope)
        self.api.types[scope.name] = scope


def read_api(folder: Path) -> Api:
    reader = Reader()
    for file in sorted(folder.glob("*.hpp")):
        reader.read(file)
    return reader.api
