"""weaken_unique.py FILE...: makes the GNU_UNIQUE symbols of shared libraries weak.

A process has one copy of such a symbol, whatever the libraries are named. The wheel's C++ library would then share the
numbers of its locales' facets with the system's, but not their counter, and streams would crash.
"""

import sys

from elftools.elf.elffile import ELFFile

STB_WEAK, STB_GNU_UNIQUE = 2, 10
INFO_OFFSET = 4  # of st_info, in a symbol of 64-bit ELF


def weaken(path: str) -> None:
    with open(path, "r+b") as file:
        table = ELFFile(file).get_section_by_name(".dynsym")
        if table is None:
            return
        symbols = bytearray(table.data())
        for at in range(INFO_OFFSET, len(symbols), table["sh_entsize"]):
            if symbols[at] >> 4 == STB_GNU_UNIQUE:
                symbols[at] = STB_WEAK << 4 | symbols[at] & 15
        file.seek(table["sh_offset"])
        file.write(symbols)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        weaken(name)
