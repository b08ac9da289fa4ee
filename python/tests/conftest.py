import os
import subprocess
import sys
import textwrap
from pathlib import Path

import myriad as my
import pytest

# MuJoCo's own renderer, which some tests compare with, runs on Mesa's OpenGL.
os.environ.update(MUJOCO_GL="egl", EGL_PLATFORM="surfaceless")

PRELUDE = """import myriad as my
import numpy as np
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts with it ignored
"""


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def scene():
    return my.Scene()


@pytest.fixture
def box(scene):
    return scene.add_mesh(my.shapes.box())


@pytest.fixture
def front():
    """Sees from -2 to 2 both ways, so a unit is 16 pixels of 64."""
    return my.Camera.orthographic(eye=(0, 0, 5), height=4)


@pytest.fixture
def program(tmp_path):
    """Runs code in a new interpreter, which must end well and say nothing on stderr. Returns what it printed."""

    def run(code, *wrapper):
        file = tmp_path / "program.py"
        file.write_text(PRELUDE + textwrap.dedent(code))
        command = [*wrapper, sys.executable, "-W", "ignore::DeprecationWarning", file]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path, check=False)
        assert (ended.returncode, ended.stderr) == (0, "")
        return ended.stdout.strip()

    return run
