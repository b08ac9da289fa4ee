"""main.py HEADERS OUTPUT: writes the C++ that binds all of the public headers that needs no hand."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

import rules
from annotations import NoSuchType, annotate, is_bound, is_numeric, resolved
from headers import Api, Function, Scope, Type, Value, qualified, read_api

PARTS = 4  # so many files, which compile side by side; python/CMakeLists.txt names them
PRELUDE = '#include "define.hpp"\n#include "records.hpp"\n\nnamespace myriad::python {\n'


def literal(text: str) -> str:
    """For C++, with a comment's names as Python writes them."""
    return json.dumps(re.sub(r"(?<=\w)::(?=\w)", ".", text), ensure_ascii=False)


def shown(default: str | None) -> str:
    """A default value, as Python writes it."""
    text = (default or "").replace(" ", "")
    if text in ("true", "false"):
        return text.title()
    if number := re.fullmatch(r"(-?[\d.]+)F?", text):
        return number[1]
    return "..."


class Writer:
    def __init__(self, api: Api) -> None:
        self.api = api

    def kind_of(self, kind: Type) -> str:
        scope = self.api.types.get(resolved(self.api, kind).name)
        return scope.kind if scope and is_bound(scope) else ""

    def is_live(self, kind: Type) -> bool:
        """Whether Python gets an array or a dict, whose items a user may set."""
        name = resolved(self.api, kind).name
        return name == "Properties" or (is_numeric(self.api, kind) and "Array" in annotate(self.api, kind, False))

    def fields(self, scope: Scope) -> list[str]:
        rows = []
        for value in scope.values:
            if qualified(scope.name, value.name) in rules.SKIPPED_MEMBERS:
                continue
            try:
                taken, given = (annotate(self.api, value.type, side) for side in (True, False))
            except NoSuchType:
                continue
            if resolved(self.api, value.type).name == "ImageOf":
                given += " | None"
            texts = ", ".join(map(literal, (value.name, taken, given, shown(value.default), value.doc)))
            row = f"field<&{scope.name}::{value.name}>({{{texts}, {str(self.is_live(value.type)).lower()}}}"
            # A default that follows other fields is worked out once those are set.
            words = re.findall(r"\w+", value.default or "")
            if before := [other.name for other in scope.values if other.name in words and "(" in str(value.default)]:
                inits = ", ".join(f".{name} = own.{name}" for name in before)
                row += f", [](void* record) {{ auto& own = *static_cast<{scope.name}*>(record);"
                row += f" own.{value.name} = {scope.name}{{{inits}}}.{value.name}; }}"
            rows.append(f"      {row}),\n")
        return rows

    def type_definition(self, scope: Scope) -> str:
        name, doc = json.dumps(scope.name), scope.doc
        if scope.kind == "enum":
            doc = "\n".join([doc, *(f"{value.name}: {value.doc}" for value in scope.values if value.doc)]).strip()
            names = ", ".join(f'"{"delete" if value.name == "del" else value.name}"' for value in scope.values)
            return f"  bind_enum<{scope.name}>({name}, {literal(doc)}, {{{names}}});\n"
        if scope.kind == "struct":
            return f"  bind_record<{scope.name}>({name}, {literal(doc)}, {{\n{''.join(self.fields(scope))}  }});\n"
        weak = ", nb::is_weak_referenceable{}" if scope.kind == "class" else ""
        return f"  bind_{scope.kind}<{scope.name}>({name}, {literal(doc)}{weak});\n"

    def argument(self, parameter: Value, is_descriptor: bool) -> str:
        """The statement that converts it."""
        kind, name = parameter.type, parameter.name
        spelling, given = kind.spelling(), f'{name}_in, "{name}"'
        if is_descriptor:
            return f"auto {name} = described<{spelling}>({given}, fields);"
        if kind.name in ("std::span", "std::string_view"):
            spelling = f"std::vector<{kind.args[0].spelling()}>" if kind.args else "std::string"
        if parameter.default is not None:
            default = parameter.default if parameter.default.startswith("{") else f"({parameter.default})"
            return f"auto {name} = {name}_in.is_none() ? {spelling}{default} : from<{spelling}>({given});"
        if kind.reference and self.kind_of(kind) in ("class", "struct"):
            return f"auto& {name} = ref<{spelling}>({given});"
        if kind.name == "std::function":
            return f"auto {name} = callable<{spelling}>({given});"
        return f"auto {name} = from<{spelling}>({given});"

    def runner(self, scope: Scope, function: Function) -> str:
        takes_scene = any(parameter.type.name == "Scene" for parameter in function.parameters)
        if qualified(scope.name, function.name) in rules.LONG or (scope.kind == "namespace" and takes_scene):
            return "run_long"
        return "run_parallel" if scope.kind == "namespace" and scope.header in rules.PARALLEL_HEADERS else "run_short"

    def result(self, scope: Scope, function: Function) -> str:
        never_empty = f"{scope.name}::{function.name}(".startswith(rules.NEVER_EMPTY)
        return annotate(self.api, function.result, False, not never_empty)

    def body(self, scope: Scope, function: Function, arguments: str) -> str:
        if function in scope.constructors:
            return f"construct(self, {self.runner(scope, function)}([&] {{ return {scope.name}({arguments}); }}))"
        if scope.kind == "namespace" or function.static:
            call = f"myriad::{qualified(scope.name, function.name)}({arguments})"
        else:
            call = f"own.{function.name}({arguments})"
        return f"give([&] {{ return {self.runner(scope, function)}([&] {{ return {call}; }}); }})"

    def is_left_to_default(self, parameter: Value) -> bool:
        return parameter.default is not None and parameter.type.name in rules.LEFT_TO_DEFAULT

    def function(self, scope: Scope, function: Function) -> str:
        is_constructor = function in scope.constructors
        while function.parameters[-1:] and self.is_left_to_default(function.parameters[-1]):
            function.parameters.pop()
        has_self = scope.kind != "namespace" and not function.static
        described = [
            each
            for each in function.parameters
            if each.name in rules.DESCRIPTORS and self.kind_of(each.type) == "struct"
        ]
        # With keywords, `set` would seem to keep the other fields.
        takes_keywords = function.name != "set" and all(each.type.name != "ModelData" for each in described)
        descriptor = described[-1] if described and takes_keywords else None

        signature, handles = (["self"], ["Given self"]) if has_self else ([], [])
        statements = [f'auto& own = ref<{scope.name}>(self, "self");'] if has_self and not is_constructor else []
        if scope.name == "Device" and function.static:
            statements.append("note_gpu_use();")
        arguments = []
        for index, each in enumerate(function.parameters):
            last_needed = all(later.default is not None for later in function.parameters[index + 1 :])
            is_optional = each.default is not None or (each is descriptor and last_needed)
            taken = annotate(self.api, each.type, True, is_optional or each.name in ("parent", "world", "material"))
            if is_optional:
                taken += f" = {shown(each.default)}"
            signature.append(f"{each.name}: {taken}")
            handles.append(f"Given {each.name}_in")
            statements.append(self.argument(each, each is descriptor))
            if each.type.name in ("ReadOptions", "OpenOptions"):
                statements.append(f"stop_on_signals({each.name});")
            arguments.append(each.name if each.type.reference else f"std::move({each.name})")
        if descriptor:
            signature.append(f"**{resolved(self.api, descriptor.type).name}")
            handles.append("const nb::kwargs& fields")

        name, result = ("__init__", "None") if is_constructor else (function.name, self.result(scope, function))
        text = json.dumps(f"def {name}({', '.join(signature)}) -> {result}")
        statements.append(f"return {self.body(scope, function, ', '.join(arguments))};")
        lines = "".join(f"    {statement}\n" for statement in statements)
        return (
            f'  define("{scope.name}", {text}, {literal(function.doc)}, +[]({", ".join(handles)}) {{\n{lines}  }});\n'
        )

    def property(self, scope: Scope, getter: Function, setter: Function | None) -> str:
        own = f'auto& own = ref<{scope.name}>(self, "self");'
        get = f"+[](Given self) {{ {own} return {self.body(scope, getter, '')}; }}"
        taken, put, doc = "", "nullptr", getter.doc
        if setter:
            value = Value(getter.name, setter.parameters[0].type, None)
            taken = annotate(self.api, value.type, True)
            doc = "\n".join(filter(None, (doc, setter.doc and f"Setting it: {setter.doc}")))
            call = f"run_short([&] {{ own.{setter.name}(std::move({value.name})); }})"
            convert = self.argument(Value(value.name, Type(value.type.name, value.type.args), None), False)
            put = f"+[](Given self, Given {value.name}_in) {{ {own} {convert} {call}; }}"
        texts = ", ".join(map(literal, (getter.name, taken, self.result(scope, getter), "", doc)))
        live = str(self.is_live(getter.result)).lower()
        return f'  define_property("{scope.name}", {{{texts}, {live}}},\n    {get},\n    {put});\n'

    def member(self, scope: Scope, function: Function, overloads: Counter[str]) -> str:
        def setter_of(name: str) -> Function | None:
            fitting = (each for each in scope.functions if each.name == f"set_{name}")
            return next((each for each in fitting if all(more.default for more in each.parameters[1:])), None)

        def is_getter(each: Function) -> bool:
            is_action = each.result.name == "void" or qualified(scope.name, each.name) in rules.ACTIONS
            return each.const and not each.parameters and not is_action

        name = function.name
        if is_getter(function):
            return self.property(scope, function, setter_of(name))
        is_plain_setter = len(function.parameters) == 1 and any(
            f"set_{each.name}" == name and is_getter(each) for each in scope.functions
        )
        changes_value = scope.kind == "struct" and scope.name not in rules.MUTABLE
        if is_plain_setter or overloads[name] > 1 or (changes_value and not function.const and not function.static):
            return ""
        return self.function(scope, function)

    def members(self, scope: Scope) -> str:
        namesakes = [other for other in self.api.scopes if other.name == scope.name]
        overloads = Counter(function.name for other in namesakes for function in other.functions)
        text = ""
        for function in scope.constructors + scope.functions:
            if function.template or qualified(scope.name, function.name) in rules.SKIPPED_MEMBERS:
                continue
            try:
                text += self.member(scope, function, overloads)
            except NoSuchType:
                continue
        for value in scope.values if scope.kind == "namespace" else ():
            if value.type.name != "std::array":
                text += f'  define_constant("{value.name}", {value.name});\n'
        return text

    def shared_header(self, scopes: list[Scope]) -> str:
        text = "#pragma once\n\n"
        text += "".join(f"#include <myriad/{name}.hpp>\n" for name in sorted({scope.header for scope in scopes}))
        text += "\nnamespace myriad::python {\n"
        records = {scope.name for scope in scopes if scope.kind == "struct"}
        for trait, names in (("is_record", records), ("is_mutable", rules.MUTABLE), ("is_guarded", rules.GUARDED)):
            text += f"template <class>\ninline constexpr bool {trait} = false;\n"
            text += "".join(f"template <>\ninline constexpr bool {trait}<{name}> = true;\n" for name in sorted(names))
        return (
            text
            + "/// The comment of the first function of this name.\nconst char* doc_of(std::string_view name);\n}\n"
        )

    def docs(self) -> str:
        docs: dict[str, str] = {}
        for scope in self.api.scopes:
            for function in scope.functions:
                if function.doc and scope.header not in rules.SKIPPED_HEADERS:
                    docs.setdefault(qualified(scope.name, function.name), function.doc)
        rows = "".join(f"    {{{json.dumps(name)}, {literal(doc)}}},\n" for name, doc in docs.items())
        table = f"  static const std::map<std::string_view, const char*> docs{{\n{rows}  }};\n"
        return f"const char* doc_of(std::string_view name) {{\n{table}  return docs.at(name);\n}}\n"

    def files(self) -> dict[str, str]:
        scopes = [scope for scope in self.api.scopes if is_bound(scope)]
        types = "".join(self.type_definition(scope) for scope in scopes if scope.kind != "namespace")
        parts = [""] * PARTS
        for text in sorted(map(self.members, scopes), key=len, reverse=True):
            parts[parts.index(min(parts, key=len))] += text
        files = {"api.hpp": self.shared_header(scopes)}
        calls = "".join(f"  void bind_part{index}();\n  bind_part{index}();\n" for index in range(PARTS))
        files["types.cpp"] = f"{PRELUDE}{self.docs()}void bind_types() {{\n{types}}}\n"
        files["types.cpp"] += f"void bind_members() {{\n{calls}}}\n}}\n"
        for index, text in enumerate(parts):
            files[f"part{index}.cpp"] = f"{PRELUDE}void bind_part{index}() {{\n{text}}}\n}}\n"
        return files


def main(headers: Path, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for name, text in Writer(read_api(headers)).files().items():
        file = output / name
        if not file.exists() or file.read_text(encoding="utf-8") != text:  # or all would be compiled again
            file.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
