"""Looking at a live scene: in a window, or in a notebook."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _core, drawing
from ._core import Camera, Scene
from .types import Size

if TYPE_CHECKING:
    from .widget import SceneWidget


class Tick:
    """What the callback of each frame gets. Changes to its camera, view, controls, title and overlay take effect."""

    seconds: float
    """Since the last frame."""
    elapsed: float
    frame: int
    """Counts the calls, from 0."""
    size: Size
    """Of the picture, in pixels."""
    scale: float
    """Pixels to a unit of the desktop."""
    renderer: _core.Renderer
    input: _core.Input
    controls: _core.CameraControls
    title: str
    overlay: bool
    """Whether a window shows its statistics."""

    def __init__(self, scene: Scene, camera: Camera, view: _core.View) -> None:
        self.scene = scene
        self.camera = camera
        self.view = view
        self._quitting = False

    def quit(self) -> None:
        """Closes the window after this frame. A widget stops calling."""
        self._quitting = True


class Picker:
    """What a window and a widget add to orbiting: a click selects an object, and F frames it or the whole scene."""

    def __init__(self, on_pick: Callable[[_core.PickHit | None], object] | None) -> None:
        self.on_pick = on_pick
        self.hit: _core.PickHit | None = None

    def clear(self) -> None:
        if self.hit and self.hit.node and self.hit.node.alive:
            self.hit.node.selected = False
        self.hit = None

    def update(self, tick: Tick) -> None:
        if tick.input.pressed("f"):
            node = self.hit.node if self.hit else None
            tick.controls.frame(tick.camera, node.world_bounds if node and node.alive else tick.scene.bounds, tick.size)
        x, y = tick.input.pointer
        if tick.input.clicked() and x >= 0 and y >= 0:
            hits = tick.renderer.pick(tick.scene, tick.camera, tick.size, (int(x), int(y)), tick.view.settings)
            self.clear()
            self.hit = hits[0] if hits else None
            if self.hit and self.hit.node:
                self.hit.node.selected = True
                tick.view.settings.effects.outline = tick.view.settings.effects.outline or _core.Outline()
            if self.on_pick:
                self.on_pick(self.hit)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def show(
    scene: Scene,
    update: Callable[[Tick], object] | None = None,
    *,
    camera: Camera | None = None,
    size: tuple[int, int] | None = None,
    title: str = "Myriad",
    on_pick: Callable[[_core.PickHit | None], object] | None = None,
    notebook: bool | None = None,
    view: _core.ViewSettings | None = None,
    **settings: Any,
) -> "SceneWidget | None":
    """Shows the scene, to be orbited and picked, and calls `update` before each frame.

    In a notebook it displays a widget, and returns that. Elsewhere it opens a window, and returns once that is closed.
    With no camera it frames the scene, and with no light it lights it. The settings are fields of ViewSettings.
    """
    if update is not None and not callable(update):
        raise TypeError(f"update must be a function, not {type(update).__name__}; a camera is given as camera=")
    is_widget = in_notebook() if notebook is None else notebook
    picture = size or ((800, 500) if is_widget else (1280, 720))
    eye = _core.frame_scene(scene, picture) if camera is None else camera
    own_view = (view or _core.ViewSettings()).replace(**settings)
    picker = Picker(on_pick)
    if is_widget:
        from .widget import SceneWidget

        widget = SceneWidget(Tick(scene, eye, _core.View(own_view)), Size(*picture), picker, update)
        widget.display()
        return widget

    stage = _core.Stage(scene, shadows=False) if _core._has_no_light(scene, eye) else None

    def frame(tick: Tick) -> None:
        tick.overlay = tick.overlay and tick.frame > 0  # until F2
        picker.update(tick)
        if update:
            update(tick)
        if stage:
            stage.follow(scene, tick.camera, tick.view.settings.shadows)

    try:
        options = _core.AppOptions(title, picture, own_view, drawing.device_options, on_demand=True, overlay=True)
        _core.run(scene, eye, frame, options, controls=_core.CameraControls())
    finally:
        picker.clear()
        if stage:
            stage.strike(scene)
    return None
