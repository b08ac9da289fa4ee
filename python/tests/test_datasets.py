import os
import signal

import distributed
import myriad as my
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from pycocotools import mask as masks
from pycocotools.coco import COCO


@pytest.fixture
def things(scene, box):
    random = np.random.default_rng(5)
    scene.add_many(box, positions=random.uniform(-2, 2, (30, 3)), scales=0.6, labels=random.integers(0, 3, 30))
    pair = scene.add(label=1, position=(0, 0, 3))
    scene.add_many(box, positions=[(0, -0.4, 0), (0, 0.4, 0)], scales=(0.2, 1, 1), labels=1, parent=pair)
    return scene


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pycocotools_reads_exact_masks(things, front, tmp_path):
    shot = my.render(things, front, (80, 64), ids=True, labels=True)
    empty = my.render(my.Scene(), front, (8, 8), ids=True, labels=True)
    entries = [my.coco.annotate(shot, "a.png", things), my.coco.annotate(empty, "b.png")]
    my.coco.save(entries, {1: "crate", 2: "brick"}, tmp_path / "set.json")
    coco = COCO(tmp_path / "set.json")
    assert ([image["file_name"] for image in coco.imgs.values()], coco.getAnnIds(imgIds=[2])) == (
        ["a.png", "b.png"],
        [],
    )

    painted, nodes_of_each = np.zeros_like(shot.labels), []
    for annotation in coco.anns.values():
        code, mask = coco.annToRLE(annotation), coco.annToMask(annotation)
        assert (masks.toBbox(code).tolist(), masks.area(code)) == (annotation["bbox"], annotation["area"])
        painted += mask * np.uint32(annotation["category_id"])
        nodes_of_each.append(len(np.unique(shot.ids[mask == 1])))
    assert_array_equal(painted, shot.labels)
    assert sorted(nodes_of_each) == [1] * (len(nodes_of_each) - 1) + [2]
    assert sum(nodes_of_each) == len(np.unique(shot.ids[shot.labels > 0])) > 10
    with pytest.raises(ValueError, match="shows the label 2"):
        my.coco.save(entries, {1: "crate"}, tmp_path / "set.json")


def test_workers_take_the_best_adapters_in_turn():
    gpu, software = my.AdapterInfo(kind="discrete"), my.AdapterInfo(kind="software")
    assert [my.dask.adapter_for(number, (gpu, gpu, software)) for number in range(3)] == [0, 1, 0]
    assert my.dask.adapter_for(1, (software,)) == 0


def test_a_killed_worker_loses_no_picture(things, tmp_path):
    world = things.add_world()
    things.add(things.meshes[0], label=9, position=(0, 4, 0), world=world)
    eyes = [(9 * np.sin(turn), 3, 9 * np.cos(turn)) for turn in range(24)]
    cameras = [my.Camera.perspective(eye=eye).replace(world=world) for eye in eyes]
    mark = tmp_path / "killed"

    def process(index, shot, scene):
        if index == 13 and not mark.exists():
            mark.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return shot, os.getpid(), id(my.default_renderer())

    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None, "local_directory": tmp_path}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        results = my.dask.render_views(client, things, cameras, (48, 48), process=process, labels=True)
        client.wait_for_workers(2)
        numbers = client.run(lambda dask_worker: dask_worker.plugins["myriad-adapter"].number)
        plugins = client.run(lambda dask_worker: [name for name in dask_worker.plugins if "myriad-job" in name])

    expected = my.render_views(things, cameras, (48, 48), labels=True)
    shots, processes, renderers = zip(*results)
    assert mark.exists() and 9 in expected.labels
    assert_array_equal([shot.labels for shot in shots], expected.labels)
    # The workers may have found another software driver, which rounds otherwise.
    assert (np.abs(np.array([shot.color for shot in shots], int) - expected.color) > 1).mean() < 0.001
    assert len(set(zip(processes, renderers))) == len(set(processes))
    assert (sorted(numbers.values()), list(plugins.values())) == ([0, 1], [[], []])
