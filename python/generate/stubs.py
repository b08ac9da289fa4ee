"""stubs.py FOLDER: writes the type stubs of myriad._core, from the signatures that its functions carry."""

import enum
import importlib
import sys
from pathlib import Path
from typing import Any

from nanobind.stubgen import StubGen


class Stubs(StubGen):
    def put(self, value: object, name: str | None = None, parent: object | None = None) -> None:
        # Methods that are written in Python are those that every object has.
        if getattr(value, "__module__", None) not in ("myriad._values", "myriad._pickling"):
            super().put(value, name, parent)

    def put_value(self, value: Any, name: str, parent: object | None = None, abbrev: bool = True) -> None:
        if name == "_fields":
            self.write_ln("_fields: ClassVar[tuple[str, ...]]\n")
        elif isinstance(value, tuple) and not name.startswith("_"):
            self.write_ln(f"{name}: tuple[{', '.join(type(each).__name__ for each in value)}]\n")
        elif not name.startswith("_"):
            super().put_value(value, name, parent, abbrev)

    def put_type(self, tp: Any, name: str | None) -> None:
        if not issubclass(tp, enum.StrEnum):
            super().put_type(tp, name)
            return
        self.write_ln(f"class {name}(enum.StrEnum):")
        self.depth += 1
        if tp.__doc__:
            self.put_docstr(tp.__doc__)
        for member in tp:
            self.write_ln(f"{member.name} = {member.value!r}")
        self.depth -= 1
        self.write("\n")


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    core = importlib.import_module("myriad._core")
    for module, file in ((core, "__init__.pyi"), (core.shapes, "shapes.pyi")):
        stubs = Stubs(module, include_private=True, quiet=True)
        stubs.put(module)
        # Some classes have a member called `property`.
        text = "import builtins\nimport enum\nfrom typing import ClassVar\n" + stubs.get().replace(
            "@property", "@builtins.property"
        )
        (folder / file).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
