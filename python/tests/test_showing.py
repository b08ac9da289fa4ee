import contextlib
import io
import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import myriad as my
import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect, sync_playwright

IN_A_DISPLAY = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 400x300x24")
# Mesa and Myriad both remark on the software driver.
QUIET = "import os; os.dup2(os.open(os.devnull, os.O_WRONLY), 2); import sys; sys.stderr = sys.stdout\n"


def test_a_window_is_orbited_and_picked_while_python_and_a_thread_edit_its_scene(program):
    code = """
import subprocess, threading
scene = my.Scene()
box = scene.add(scene.add_mesh(my.shapes.box()), name="box")
camera = my.Camera.perspective(eye=(0, 0, 3))
picked, kept = [], []
xdotool = lambda words: subprocess.run(["xdotool", *words.split()], check=True)
other = threading.Thread(target=lambda: [scene.add(name="later") for _ in range(100)])

def update(tick):
    if tick.frame == 2:
        xdotool("mousemove 200 150 sleep .2 click 1")
        other.start()
    if picked and not kept:
        kept.append(tick)
        xdotool("sleep .6 mousedown 1 sleep .1 mousemove 260 150 sleep .1 mouseup 1")
    if tick.camera.position[0] != 0 and not other.is_alive() and not tick.input.down(button="left"):
        print(picked, box.selected, tick.size, tick.renderer.capture(scene, tick.camera, (4, 4)).size)
        tick.quit()

my.show(scene, update, camera=camera, size=(400, 300), on_pick=lambda hit: picked.append(hit.node.name))
print(scene.node_count, box.selected, camera.position[0] < -0.5, kept[0].view.stats)
"""
    sizes = "Size(width=400, height=300) Size(width=4, height=4)"
    assert program(QUIET + code, *IN_A_DISPLAY) == f"['box'] True {sizes}\n101 False True None"


def test_an_error_or_ctrl_c_closes_the_window_and_keeps_the_scene(program):
    code = """
import signal, threading
scene = my.Scene()
node = scene.add(name="kept")
try:
    my.show(scene, lambda tick: 1 / (2 - tick.frame), size=(64, 64))
except ZeroDivisionError:
    print(node.name, scene.node_count)
try:
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    my.run(scene, my.Camera(), size=(64, 64), on_demand=True)
except KeyboardInterrupt:
    print(node.name)
"""
    assert program(QUIET + code, *IN_A_DISPLAY) == "kept 1\nkept"


def test_with_no_display_a_window_is_an_error(scene, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    node = scene.add()
    with pytest.raises(my.DeviceError, match="no display"):
        my.show(scene)
    assert list(scene.nodes) == [node]


CELLS = [
    """import myriad as my
scene = my.Scene()
ball = scene.add(scene.add_mesh(my.shapes.box()), scene.add_material(unlit=True), color="red", name="box")
widget = my.show(scene, camera=my.Camera.perspective(eye=(0, 0, 3)), size=(320, 200), background="white")
widget""",
    """print("picked", widget.picked.node.name, "orbited", widget.camera.position[0] < -0.5)
ball.color = "blue"
my.render(scene, size=(60, 40))""",
]


@contextlib.contextmanager
def jupyter_lab(folder):
    token = secrets.token_hex()
    places = {name: str(folder / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")}
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--ip=127.0.0.1",
        "--port=0",
        f"--notebook-dir={folder}",
    ]
    command += ["--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.extension_manager=readonly", *(["--allow-root"] if os.geteuid() == 0 else [])]
    environment = {**os.environ, **places, "JUPYTER_TOKEN": token}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not (files := list(folder.glob("*/jpserver-*-open.html"))):
                assert server.poll() is None
                time.sleep(0.1)
            about = json.loads(next(files[0].parent.glob("jpserver-*.json")).read_text())
            yield f"{about['url']}lab/tree/a.ipynb?token={token}"
        finally:
            server.terminate()


def test_the_widget_in_jupyterlab(tmp_path):
    cells = [
        {"cell_type": "code", "id": f"c{index}", "source": code, "metadata": {}, "outputs": [], "execution_count": None}
        for index, code in enumerate(CELLS)
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    (tmp_path / "a.ipynb").write_text(
        json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5})
    )
    expect.set_options(timeout=90_000)
    with jupyter_lab(tmp_path) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        page.goto(address)
        canvas = page.locator("canvas.myriad")

        def run_cell(index):
            page.locator(".jp-Cell .cm-content").nth(index).click()
            page.keyboard.press("Control+Enter")

        def picture_where(condition):
            for _ in range(100):
                picture = np.asarray(PIL.Image.open(io.BytesIO(canvas.screenshot())), int)[..., :3]
                if condition(picture):
                    return picture
                time.sleep(0.2)
            raise AssertionError("the picture never came")

        def has(color):
            return lambda picture: (np.abs(picture - color).max(axis=2) < 20).sum()

        expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
        run_cell(0)
        expect(canvas).to_have_count(1)
        head_on = has((255, 0, 0))(picture_where(has((255, 0, 0))))
        assert head_on == pytest.approx((200 / 2.5 / 2 / np.tan(np.radians(25))) ** 2, rel=0.08)

        canvas.click()
        picture_where(has((255, 160, 40)))  # the outline
        page.mouse.down()
        area = canvas.bounding_box()
        page.mouse.move(area["x"] + 185, area["y"] + 100, steps=5)
        page.mouse.up()
        picture_where(lambda picture: (picture[..., 1] < 100).any(axis=0).sum() > head_on**0.5 + 6)  # two faces show

        run_cell(1)
        expect(page.locator(".jp-OutputArea").nth(1)).to_contain_text("picked box orbited True")
        expect(page.locator(".jp-OutputArea img")).to_have_js_property("naturalWidth", 60)
        picture_where(has((0, 0, 255)))
        browser.close()
