"""The Python of the README and the manual, and the examples."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import myriad as my
import numpy as np
import pytest
import test_mujoco
import test_urdf
import trimesh

ROOT = Path(__file__).parents[2]
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if "```python" in page.read_text()]
# A window closes by itself after three frames.
PRELUDE = """import myriad
show = myriad.show
def briefly(scene, update=None, **options):
    show(scene, lambda tick: (update and update(tick), tick.frame == 2 and tick.quit()), **options)
myriad.show = briefly
"""


def run(folder, *arguments):
    command = ["xvfb-run", "--auto-servernum", sys.executable, "-W", "error:::__main__", *arguments]
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_blocks_run_in_order(page, tmp_path):
    shutil.copy(ROOT / "assets" / "sample.glb", tmp_path / "model.glb")
    trimesh.creation.cone(0.2, 0.3).export(tmp_path / "hand.stl")
    (tmp_path / "arm.urdf").write_text(test_urdf.ROBOT.replace("package://arm/meshes/", ""))
    (tmp_path / "arm.xml").write_text(test_mujoco.MODEL)
    blocks = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
    run(tmp_path, "-c", PRELUDE + blocks)


@pytest.mark.parametrize(
    ("command", "picture"),
    [
        ("million_points.py --count 20000", "million_points.png"),
        ("bouncing_particles.py --count 2000 --frames 3", "bouncing_particles.png"),
        ("robot_worlds.py --worlds 8 --steps 2", "robot_worlds.png"),
        ("labelled_dataset.py --count 4", "dataset/000003.png"),
    ],
)
def test_an_example_makes_a_picture(command, picture, tmp_path):
    name, *arguments = command.split()
    run(tmp_path, ROOT / "examples" / "python" / name, *arguments)
    assert len(np.unique(my.read_image(tmp_path / picture).view(np.uint32))) > 300
