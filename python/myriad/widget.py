"""A live scene in a notebook. The kernel draws, and the page shows pictures and sends input."""

import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _core, drawing
from .types import Size
from .window import Picker, Tick

try:
    import anywidget
    import IPython
    import IPython.display
    import traitlets
except ImportError as error:
    raise ImportError("in a notebook, myriad.show needs the package anywidget") from error

LONGEST_STEP = 0.25  # seconds; a page that was hidden, or a kernel that was busy, makes the scene's clock wait


class SceneWidget(anywidget.AnyWidget):
    """What `show` returns in a notebook. It draws again after input and after each cell, and all the time while there
    is an `update` or something plays."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _size = traitlets.List(traitlets.Int()).tag(sync=True)
    _frame = traitlets.Dict().tag(sync=True)

    def __init__(self, tick: Tick, size: Size, picker: Picker, update: Callable[[Tick], object] | None) -> None:
        super().__init__(_size=list(size))
        tick.size, tick.scale, tick.frame, tick.elapsed, tick.title, tick.overlay = size, 1, 0, 0, "", False
        tick.input, tick.controls = _core.Input(), _core.CameraControls()
        self._tick = tick
        self._picker = picker
        self._update = update
        self._then: float | None = None
        self._shown_by: int | None = None
        self.on_msg(self._receive)
        self.refresh()

        held = weakref.ref(self)

        def after_cell(result: object) -> None:  # which may have changed the scene
            if (widget := held()) is not None and widget.comm is not None:
                widget.send({"changed": True})

        if shell := IPython.get_ipython():
            shell.events.register("post_run_cell", after_cell)

    @property
    def camera(self) -> _core.Camera:
        """As the user has moved it."""
        return self._tick.camera

    @camera.setter
    def camera(self, camera: _core.Camera) -> None:
        self._tick.camera = camera

    @property
    def settings(self) -> _core.ViewSettings:
        return self._tick.view.settings

    @property
    def picked(self) -> _core.PickHit | None:
        """What was last clicked on."""
        return self._picker.hit

    def display(self) -> None:
        """Once for a cell, though `show` also returns the widget to it."""
        shell = IPython.get_ipython()
        if shell and self._shown_by != shell.execution_count:
            self._shown_by = shell.execution_count
            data, metadata = self._repr_mimebundle_()
            IPython.display.display(data, metadata=metadata, raw=True)

    _ipython_display_ = display

    def refresh(self) -> None:
        """Draws a frame now, as from a long loop in a cell."""
        tick, now = self._tick, time.monotonic()
        tick.seconds = 0 if self._then is None else min(now - self._then, LONGEST_STEP)
        tick.elapsed += tick.seconds
        tick.renderer = drawing.default_renderer()
        self._then = now
        plays = False
        try:
            tick.scene.advance(tick.seconds)
            tick.controls.update(tick.input, tick.scene, tick.camera, (0, 0, *tick.size), tick.seconds)
            self._picker.update(tick)
            # One that raises an error is not called again.
            update, self._update = self._update, None
            if update and not tick._quitting:
                update(tick)
                self._update = update
            plays = self._update is not None or tick.input.any_key_down
        finally:
            tick.frame += 1
            tick.input.next_frame()
            shot = drawing.render(tick.scene, tick.camera, tick.size, view=tick.view.settings)
            plays = plays or tick.renderer.busy(tick.scene)
            self._then = now if plays else None
            self._frame = {"number": tick.frame, "jpeg": shot._encoded(".jpg"), "plays": plays}

    def _receive(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        """The page asks for a frame once it has shown the last, with the input since then."""
        given = self._tick.input
        for event in message["events"]:
            match event:
                case ["move", x, y]:
                    given.move_pointer((x, y))
                case ["button", name, down]:
                    given.set_button(name, down)
                case ["wheel", notches]:
                    given.scroll((0, notches))
                case ["key", name, down] if name in _core.Key:
                    given.set_key(name, down)
                case ["blur"]:
                    given.release_all()
        self.refresh()

    def close(self) -> None:
        if hasattr(self, "_picker"):
            self._picker.clear()
        super().close()
