"""Every public C++ name is in Python, has another form there, or is left out on purpose."""

import fnmatch
import functools
import sys

import myriad as my
import pytest

LEFT_OUT = {
    "WebGPU's own objects cannot reach Python": [
        *("Target*", "ColorView*", "DeviceRequirements*", "Device::adopt", "Device::native", "Device::requirements"),
        *("Renderer::submitted", "Captures::buffer", "ViewsOptions", "ViewsOptions::on_gpu"),
    ],
    "they are for the browser": ["Fetch*", "fetch_*", "AppOptions::canvas", "Device::request"],
    "they need another C++ library": ["EcsBridge*", "AppOptions::imgui"],
    "a job in Python would hold the GIL": [
        "JobRunner*",
        "default_jobs",
        "serial_jobs",
        "*Options::jobs",
        "WriteOptions",
    ],
    "no drawing call takes a callback": ["Result*", "Device::poll", "Tick::wake"],
    "render_views and Python's threads do its work": ["CaptureQueue*", "CaptureRequest*", "CaptureOutcome*"],
    "Ctrl-C does its work": ["InterruptScope*"],
    "NumPy does their work": [
        *("Scalar*", "Strided*", "strided", "copy_mesh", "copy_image", "ImageOf*", "ImageArray*", "Rgba8*"),
        *("JointWeights*", "Channel*", "Captures::bytes", "Attribute::type_name", "save_npy"),
    ],
    "Python's own types do their work": [
        *(
            "Properties*",
            "PropertyValue*",
            "max_property_depth",
            "ClipChoice*",
            "WeightedClip*",
            "Keyframe",
            "Keyframe::*",
        ),
        *("Handle*", "utf8", "path_of", "lower_case", "to_string", "Color::grey", "Color::black", "Color::transparent"),
    ],
    "they mean nothing outside C++": ["material_maps", "SceneFile::document", "SceneFile::model_source"],
}

# With the Python name that must be there for each.
IN_ANOTHER_FORM = {
    "NodeDesc*": "Scene.add",
    "SpawnDesc*": "Scene.spawn",
    "VertexUpdate*": "Mesh.update_vertices",
    "Scene::?et_positions": "NodeArray.positions",
    "Scene::edit_positions": "NodeArray.positions",
    "Scene::*_poses": "NodeArray.set_poses",
    "Scene::?et_colors": "NodeArray.colors",
    "Scene::?et_customs": "NodeArray.customs",
    "Renderer::take_warnings": "MyriadWarning",
    "CaptureOptions::flow": "FlowHistory",
    "ViewsOptions::as_captures": "render_views",
    "Captures::count": "Captures.__len__",
    "Captures::capture": "Captures.__getitem__",
    "Captures::objects": "Captures.__getitem__",
    "CameraControls::find_surface": "CameraControls.follows_surface",
    "Key::del": "Key.delete",
}


def has(name):
    scopes, _, last = name.replace("::", ".").rpartition(".")
    try:
        scope = functools.reduce(getattr, filter(None, scopes.split(".")), my)
    except AttributeError:
        return False
    if scope in (my.Capture, my.Captures, my.Tick, my.Error):  # these have some on each instance
        own = {*getattr(scope.__init__, "__annotations__", ()), *scope.__annotations__}
        if last in own - {"count"}:
            return True
    setter = getattr(getattr(scope, last.removeprefix("set_"), None), "fset", None)
    return hasattr(scope, last) or (last.startswith("set_") and setter is not None)


@pytest.fixture(scope="module")
def missing(root):
    sys.path.append(str(root / "python" / "generate"))
    from headers import read_api

    names = set(read_api(root / "include" / "myriad").names())
    assert {"Scene::add", "ModelData::Node::parts", "shapes::torus", "ToneMap::agx", "max_worlds"} <= names
    return {name for name in names if not has(name)}


PATTERNS = [*IN_ANOTHER_FORM, *(pattern for patterns in LEFT_OUT.values() for pattern in patterns)]


def test_nothing_else_is_missing(missing):
    assert sorted(name for name in missing if not any(fnmatch.fnmatchcase(name, each) for each in PATTERNS)) == []


def test_the_lists_have_nothing_stale(missing):
    assert [pattern for pattern in PATTERNS if not fnmatch.filter(missing, pattern)] == []
    assert [name for name in IN_ANOTHER_FORM.values() if not has(name)] == []


def test_the_headers_comments_are_the_docstrings():
    assert "Costs O(nodes)" in my.Scene.bounds.__doc__
    assert "Lux" in my.DirectionalLight.intensity.__doc__
    assert "roughness: float = 0.5" in my.Scene.add_material.__doc__
