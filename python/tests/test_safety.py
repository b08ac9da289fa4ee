"""Nothing that a Python program does crashes or hangs the interpreter."""

import gc
import threading

import myriad as my
import pytest

SLOW_MESH = "my.shapes.sphere(segments=1600, rings=800)"  # its levels take many seconds


def test_stale_handles(scene, box):
    removed, nodes = scene.add(box), scene.add_many(box, count=3)
    scene.remove(removed)
    with pytest.raises(my.StaleHandleError, match="was removed"):
        removed.position = (1, 2, 3)
    with pytest.raises(ReferenceError, match="another scene"):
        my.Scene().add(box)
    with pytest.raises(my.StaleHandleError, match="another scene"):
        other = my.Scene()
        (nodes + [other.add()]).positions = (0, 0, 0)
    assert repr(removed) == "<Node, no longer alive>"


def test_a_scene_that_was_collected():
    scene = my.Scene()
    nodes = scene.add_many(scene.add_mesh(my.shapes.box()), count=3)
    camera = my.Camera(node=nodes[0])
    shots = my.render_views(scene, [camera], (8, 8))
    del scene
    gc.collect()
    for use in (lambda: nodes.positions, lambda: nodes[0].name, lambda: my.render(my.Scene(), camera)):
        with pytest.raises(my.StaleHandleError, match="outlived its scene"):
            use()
    assert shots.color.shape == (1, 8, 8, 4)


def test_objects_that_were_never_made_or_are_made_twice(scene):
    with pytest.warns(RuntimeWarning), pytest.raises(TypeError):
        my.Scene.__new__(my.Scene).add()
    with pytest.raises(TypeError):
        scene.__init__()
    with pytest.raises(TypeError):
        my.Scene.__init__(my.Camera.__new__(my.Camera))
    with pytest.raises(TypeError):
        my.Node.name.fget(scene)


def test_callbacks_cannot_pull_the_scene_from_under_a_call(scene, box, tmp_path):
    scene.add_many(box, count=10)
    with pytest.raises(my.Error, match="from this callback"):
        my.save_document(scene, tmp_path / "a.scene.json", on_progress=lambda done: scene.clear())
    with pytest.raises(ZeroDivisionError):
        my.save_document(scene, tmp_path / "a.scene.json", on_progress=lambda done: 1 / 0)
    with pytest.raises(my.CancelledError):
        my.save_document(scene, tmp_path / "a.scene.json", on_progress=lambda done: False)
    assert (scene.node_count, list(tmp_path.iterdir())) == (10, [])
    root = scene.add_tree(children=[my.NodeTree()] * 3)
    root.traverse(lambda node: scene.clear())
    assert scene.node_count == 0


def test_every_call_survives_odd_arguments(program):
    code = """
        import inspect, random, warnings
        warnings.simplefilter("ignore")
        random.seed(1)
        scene, gone = my.Scene(), my.Scene()
        mesh = scene.add_mesh(my.shapes.box())
        objects = [
            scene, mesh, scene.add(mesh), scene.add_material(), scene.add_texture([[1]]), scene.add_world(), gone.add(),
            scene.add_many(mesh, count=3), my.Camera(), my.CameraControls(), my.Input(), my.Stage(scene), my.Bounds(),
            my.View(), my.Assets(), my.Attribute(), my.Opened(), my.FixedStep(), my.Panorama.studio(), my.Frustum(),
            scene.add().add_player([my.Clip("a", [my.Track(times=[0], values=[0, 0, 0])])]), my.MeshData(), my.ModelData(),
        ]
        del gone
        odd = [*objects, None, 0, 1, -1, 0.5, float("nan"), "", "left", (0, 0), (1, 1), (0, 0, 0), (0, 0, 0, 0), [], {},
               np.zeros((3, 3)), np.zeros((0, 3)), np.zeros((4, 4)), np.zeros((0, 0, 4), "u1"), lambda *given: None]
        spared = ("clear", "remove", "run", "save_", "cook_")  # they would end the others' subjects, or write files
        calls = [value for name, value in vars(my._core).items() if "nb_func" in str(type(value)) and not name.startswith(spared)]
        for each in objects:
            for name, member in inspect.getmembers(type(each), lambda member: callable(member) or isinstance(member, property)):
                if isinstance(member, property):
                    calls += [lambda each=each, name=name: getattr(each, name), lambda value, each=each, name=name: setattr(each, name, value)]
                elif not name.startswith(("_", *spared)):
                    calls.append(getattr(each, name))
        worked = 0
        for call in calls * 150:
            try:
                call(*random.choices(odd, k=random.choice([0, 1, 1, 2, 2, 3, 4])))
                worked += 1
            except (my.Error, TypeError, ValueError, AttributeError, IndexError):
                pass
        print(len(calls) > 400, worked > 3000)
    """
    assert program(code) == "True True"


def test_threads_share_a_scene(scene, box, front):
    nodes = scene.add_many(box, count=20_000, positions=(0, 0, -50))
    scene.add(box, scene.add_material(base_color="lime"), position=(0, 0, 2))
    expected = my.render(scene, front, (16, 16)).color[8, 8].tolist()
    done, seen, errors = threading.Event(), [], []

    def edit():
        nodes.positions = (len(seen), 0, -50)
        scene.remove(scene.add_many(scene.add_mesh(my.shapes.box()), count=50, positions=(99, 0, 0)))
        scene.remove(scene.meshes[-1])
        my.View(), my.Scene(), gc.collect(0)

    def repeat(work):
        try:
            while not done.is_set():
                work()
        except Exception as error:  # noqa: BLE001
            errors.append(error)

    def draw():
        seen.append(my.render(scene, front, (16, 16)).color[8, 8].tolist())
        if len(seen) >= 12:
            done.set()

    threads = [threading.Thread(target=repeat, args=[work]) for work in (edit, draw, draw, lambda: nodes[7].position)]
    for thread in threads:
        thread.start()
    done.wait(120)
    done.set()
    for thread in threads:
        thread.join()
    assert (errors, seen[:12]) == ([], [expected] * 12)


@pytest.mark.parametrize(
    "call",
    [
        f"scene.add(scene.add_mesh({SLOW_MESH})); start(); my.default_renderer().prepare(scene)",
        "scene.add(box, color=(1, 1, 1, 0.5)); start(); my.render_views(scene, [my.Camera()] * 300_000, (8, 8)).wait()",
        "scene.add_many(box, count=2_000_000); start(); my.save_document(scene, 'a.scene.json')",
    ],
)
def test_ctrl_c_stops_a_long_call_which_has_released_the_gil(program, call):
    # The timer's thread needs the GIL. Had they run to their ends, there would be levels, a time-out or a file.
    code = f"""
        import os, signal, threading
        scene = my.Scene()
        box = scene.add_mesh(my.shapes.box())
        my.render(scene, size=(8, 8))
        start = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start
        try:
            {call}
        except KeyboardInterrupt as interrupt:
            print(interrupt.__context__, os.listdir(), my.default_renderer().busy(scene) or len(scene.meshes) == 1)
        scene.clear()
        print(my.render(scene, size=(8, 8), background="red").color[0, 0])
    """
    assert program(code) == "None ['program.py'] True\n[255   0   0 255]"


def test_exit_with_work_in_flight(program):
    code = f"""
        import threading, time
        scene = my.Scene()
        box = scene.add_mesh(my.shapes.box())
        nodes = scene.add_many(box, count=1000)
        pending = my.render_views(scene, [my.Camera()] * 64, (64, 64))
        slow = my.Scene()
        slow.add(slow.add_mesh({SLOW_MESH}))
        def forever(work):
            def loop():
                while True:
                    work()
            threading.Thread(target=loop, daemon=True).start()
        forever(lambda: my.render(scene, size=(32, 32)))
        forever(lambda: setattr(nodes, "colors", np.random.rand(1000, 3)))
        forever(lambda: nodes[0].traverse(lambda node: time.sleep(0.001)))
        forever(my.shapes.torus)
        time.sleep(0.5)
        forever(lambda: my.default_renderer().prepare(slow))
        time.sleep(0.3)
        print("ending")
    """
    assert program(code) == "ending"


FORK = """
    import os, sys
    scene = my.Scene()
    nodes = scene.add_many(scene.add_mesh(my.shapes.box()), count=50_000)
    nodes.positions = np.random.rand(50_000, 3)  # which starts the library's threads
    nodes[1:].visible = False
    {before}
    if os.fork() == 0:
        try:
            nodes.positions = (1, 2, 3)
            print(nodes.positions.mean(axis=0), end=" ")
            print(my.render(scene, size=(8, 8)))
        except my.UnsupportedError as error:
            print("spawn" in str(error))
        sys.exit()
    print(os.wait()[1], my.render(scene, size=(4, 4)))
"""


def test_a_fork_before_the_first_picture_draws(program):
    assert program(FORK.format(before="")) == "[1. 2. 3.] <Capture 8x8: color>\n0 <Capture 4x4: color>"


def test_a_fork_after_it_edits_and_names_the_cure(program):
    before = "shot = my.render(scene, size=(8, 8))"
    assert program(FORK.format(before=before)) == "[1. 2. 3.] True\n0 <Capture 4x4: color>"


def test_a_fork_during_another_threads_call_names_the_cure(program):
    before = """import threading
    inside, forked = threading.Event(), threading.Event()
    os.register_at_fork(after_in_parent=forked.set)
    options = my.SaveOptions(on_progress=lambda done: inside.set() or forked.wait())
    threading.Thread(target=my.save_document, args=[scene, "a.scene.json", options]).start()
    inside.wait()"""
    assert program(FORK.format(before=before)) == "True\n0 <Capture 4x4: color>"
