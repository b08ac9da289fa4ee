"""isolate_symbols.py FILE...: keeps the wheel's C++ library apart from the system's, which NumPy loads beside it.

Another file name is not enough. Symbols are found by their names and versions in whichever library came first, so the
versions are renamed. And a process has one copy of each GNU_UNIQUE symbol, so those are made weak: else the two would
share the numbers of their locales' facets but not their counter, and streams would crash.
"""

import struct
import sys
from typing import Any, BinaryIO

from elftools.elf.elffile import ELFFile
from elftools.elf.hash import ELFHashTable

RENAMED = {"GLIBCXX_": "MYRIADX_", "CXXABI_": "MYRABI_"}  # of equal lengths
STB_WEAK, STB_GNU_UNIQUE = 2, 10
ST_INFO, VD_HASH, VNA_HASH = 4, 8, 0  # offsets in the structs of 64-bit ELF


def write(file: BinaryIO, offset: int, data: bytes) -> None:
    file.seek(offset)
    file.write(data)


def weaken_unique_symbols(file: BinaryIO, table: Any) -> None:
    symbols = bytearray(table.data())
    for at in range(ST_INFO, len(symbols), table["sh_entsize"]):
        if symbols[at] >> 4 == STB_GNU_UNIQUE:
            symbols[at] = STB_WEAK << 4 | symbols[at] & 15
    write(file, table["sh_offset"], bytes(symbols))


def versions(elf: Any) -> list[tuple[str, int, int]]:
    """Each that the file defines or needs: its name, and the offsets of that and of its hash."""
    found = []
    if section := elf.get_section_by_name(".gnu.version_d"):
        at = section["sh_offset"]
        for version, names in section.iter_versions():
            name = next(names)
            found.append((name.name, name["vda_name"], at + VD_HASH))
            at += version["vd_next"]
    if section := elf.get_section_by_name(".gnu.version_r"):
        at = section["sh_offset"]
        for library, names in section.iter_versions():
            name_at = at + library["vn_aux"]
            for name in names:
                found.append((name.name, name["vna_name"], name_at + VNA_HASH))
                name_at += name["vna_next"]
            at += library["vn_next"]
    return found


def isolate(path: str) -> None:
    with open(path, "r+b") as file:
        elf: Any = ELFFile(file)
        weaken_unique_symbols(file, elf.get_section_by_name(".dynsym"))
        strings = elf.get_section_by_name(".dynstr")["sh_offset"]
        for name, name_at, hash_at in versions(elf):
            for old, new in RENAMED.items():
                if name.startswith(old):
                    write(file, strings + name_at, new.encode())
                    write(file, hash_at, struct.pack("<I", ELFHashTable.elf_hash(name.replace(old, new))))


if __name__ == "__main__":
    for each in sys.argv[1:]:
        isolate(each)
