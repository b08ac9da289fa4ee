"""Drawing on the workers of a Dask cluster."""

import itertools
import pickle
import threading
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import distributed
import locket

from . import _core, drawing
from ._core import Camera, Device, Scene
from .captures import Capture

PIXELS_IN_A_TASK = 1 << 23


class OwnAdapter(distributed.WorkerPlugin):
    """Each worker of a machine holds the lowest free number, by a lock that ends with its process."""

    name = "myriad-adapter"
    idempotent = True

    def setup(self, worker: Any) -> None:
        for self.number in itertools.count():
            self.lock = locket.lock_file(
                str(Path(worker.local_directory).parent / f"myriad-{self.number}.lock"), timeout=0
            )
            try:
                self.lock.acquire()
                break
            except locket.LockError:
                continue
        drawing.use_device(adapter=str(adapter_for(self.number, Device.adapters())))

    def teardown(self, worker: Any) -> None:
        self.lock.release()


def adapter_for(number: int, adapters: tuple[_core.AdapterInfo, ...]) -> int:
    """Workers take turns among the adapters of the best kind, which are the first. An index has one digit."""
    best = sum(adapter.kind == adapters[0].kind for adapter in adapters)
    return number % max(1, min(best, 10))


def use_adapters(client: distributed.Client) -> None:
    """Gives each worker, also one that starts later, a device for `myriad.render`. Those of one machine take its GPUs
    in turn. `render_views` calls this; call it yourself before tasks of your own."""
    client.register_plugin(OwnAdapter())


class Job(distributed.WorkerPlugin):
    """The scheduler keeps a plugin, so a worker that replaces a dead one gets the scene too."""

    def __init__(self, scene: Scene, cameras: list[Camera]) -> None:
        self.name = f"myriad-job-{uuid.uuid4().hex}"
        self.pickled = pickle.dumps((scene, cameras))

    def setup(self, worker: Any) -> None:
        self.lock = threading.Lock()
        self.opened: tuple[Scene, list[Camera]] | None = None

    def open(self) -> tuple[Scene, list[Camera]]:
        with self.lock:
            if self.opened is None:
                scene, cameras = pickle.loads(self.pickled)
                if _core._has_no_light(scene, cameras[0]):  # once, so that all tasks light it alike
                    _core.Stage(scene, shadows=False).follow(scene, cameras[0], _core.ShadowSettings())
                self.opened = scene, cameras
            return self.opened


def draw(job: str, views: range, size: tuple[int, int], process: Any, options: dict[str, Any]) -> list[Any]:
    plugin: Any = distributed.get_worker().plugins[job]
    scene, cameras = plugin.open()
    shots = drawing.render_views(scene, cameras[views.start : views.stop], size, **options)
    return [process(index, shot, scene) if process else shot for index, shot in zip(views, shots)]


def render_views(
    client: distributed.Client,
    scene: Scene,
    cameras: Iterable[Camera],
    size: tuple[int, int] = (256, 256),
    *,
    process: Callable[[int, Capture, Scene], Any] | None = None,
    views_per_task: int | None = None,
    **options: Any,
) -> list[Any]:
    """A Capture for each camera, or what `process(index, capture, scene)` returns for it on the worker.

    The scene goes to each worker once. The tasks of a worker that dies run again on others, so `process` may be called
    twice for one view. The options are those of `myriad.render_views`.
    """
    views = list(cameras)
    if not views:
        return []
    use_adapters(client)
    shares = 4 * max(1, len(client.nthreads()))
    step = views_per_task or max(1, min(PIXELS_IN_A_TASK // max(1, size[0] * size[1]), len(views) // shares))
    job = Job(scene, views)
    client.register_plugin(job)
    futures = []
    try:
        for first in range(0, len(views), step):
            own = range(first, min(first + step, len(views)))
            futures.append(client.submit(draw, job.name, own, size, process, options, key=f"{job.name}-{first}"))
        return [result for results in client.gather(futures) for result in results]
    finally:
        client.cancel(futures)
        client.unregister_worker_plugin(job.name)
