"""Loading and drawing in one line each, on a device that the process shares."""

from collections.abc import Callable, Iterable
from typing import Any

from . import _core
from ._core import Camera, CaptureOptions, Device, Renderer, Scene, ViewSettings
from ._values import nearest
from .captures import Capture, Captures
from .errors import DeviceError, warn
from .types import PathLike

OPTIONS = frozenset((*CaptureOptions._fields, *ViewSettings._fields))

renderer: Renderer | None = None
device_options = _core.DeviceOptions()


def use_device(device: Device | None = None, **options: Any) -> None:
    """Chooses what `render`, `render_views` and `show` draw with: a Device, or the fields of DeviceOptions."""
    global renderer, device_options
    chosen = _core.DeviceOptions(**options)
    renderer, device_options = Renderer(device or Device.create(chosen)), chosen


def default_renderer() -> Renderer:
    """The one that `render` uses. The first call starts the best device there is."""
    global renderer
    if renderer is None:
        import threading

        # Starting the driver is mostly waiting, and the first picture needs both of these.
        helper = threading.Thread(target=warm_up)
        helper.start()
        try:
            renderer = Renderer(Device.create(device_options))
        finally:
            helper.join()
    return renderer


def warm_up() -> None:
    from . import _arrays  # noqa: F401

    Renderer.warm_up()


def draw[Result](call: Callable[[Renderer, CaptureOptions], Result], options: dict[str, Any]) -> Result:
    global renderer
    if unknown := [name for name in options if name not in OPTIONS]:
        hint = "size=(width, height)" if unknown[0] in ("width", "height") else nearest(unknown[0], OPTIONS)
        raise TypeError(f"there is no option {unknown[0]!r}" + (f"; did you mean {hint}?" if hint else ""))
    settings = {name: options.pop(name) for name in list(options) if name in ViewSettings._fields}
    if settings:
        options["view"] = options.get("view", ViewSettings()).replace(**settings)
    try:
        return call(default_renderer(), CaptureOptions(**options))
    except DeviceError as error:
        if error.code == "device_lost":
            renderer = None  # so the next call starts a new one
        raise


def render(
    scene: Scene,
    camera: Camera | None = None,
    size: tuple[int, int] = (1280, 720),
    *,
    flow: _core.FlowHistory | None = None,
    **options: Any,
) -> Capture:
    """One picture. With no camera it frames the scene, and with no light it lights it; the scene stays as it was.

    The options are the fields of CaptureOptions and of ViewSettings: `depth=True, background="white"`.
    """
    if not hasattr(size, "__len__"):
        raise TypeError(f"size must be (width, height), not {type(size).__name__}")
    eye = _core.frame_scene(scene, size) if camera is None else camera
    return draw(lambda by, asked: by.capture(scene, eye, size, asked, flow, default_light=True), options)


def render_views(
    scene: Scene,
    cameras: Iterable[Camera],
    size: tuple[int, int] = (256, 256),
    *,
    flow: _core.FlowHistory | None = None,
    as_captures: bool = False,
    **options: Any,
) -> Captures:
    """A picture for each camera, in one array for each channel. It returns before the GPU has drawn them, and the scene
    may change at once. A scene with no light is lit as the first camera sees it. The options are those of `render`.
    """
    return draw(lambda by, asked: by.render_views(scene, cameras, size, asked, flow, True, as_captures), options)


def load(file: PathLike, **options: Any) -> _core.SceneFile:
    """Reads a model or a scene document, for `Scene.spawn`. The options are the fields of ReadOptions."""
    loaded = _core.read_scene_file(file, read=_core.ReadOptions(**options))
    for warning in loaded.model.warnings if loaded.model else ():
        warn(warning)
    return loaded
