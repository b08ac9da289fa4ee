"""The `myriad` command: starts the program that came with the package."""

import os
import signal
import sys
from pathlib import Path

from . import _drivers


def main() -> None:
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):  # by Python, and the program would inherit that
        signal.signal(ignored, signal.SIG_DFL)
    if _drivers.uses_own_egl:
        folders = os.environ.get("LD_LIBRARY_PATH"), _drivers.EGL_FOLDER
        os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
    program = str(Path(__file__).parent / "bin" / "myriad")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
