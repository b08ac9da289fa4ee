"""What the headers do not say about the binding. tests/test_coverage.py lists what Python lacks on purpose."""

# Nothing is generated for these.
SKIPPED_HEADERS = {
    *("capture_queue", "ecs", "entity_nodes", "fetch", "interrupt", "jobs", "properties"),
    *("result", "strided", "text", "webgpu"),
}

# Python's own types stand for these, or python/binding has them by hand.
SKIPPED_TYPES = {
    *("Capture", "Captures", "Channel", "ClipChoice", "Color", "ColorView", "Error", "Handle", "JointWeights"),
    *("NodeDesc", "Rect", "Rgba8", "Size", "SpawnDesc", "Target", "Tick", "VertexUpdate", "ViewsOptions"),
    *("WeightedClip", "WriteOptions"),
}

# Overloaded functions are skipped too, and those with a type that Python cannot take.
SKIPPED_MEMBERS = {
    *("AppOptions::canvas", "AppOptions::imgui", "Assets::add_mesh", "Assets::add_texture"),
    *(
        "CameraControls::find_surface",
        "Device::poll",
        "Panorama::images",
        "Renderer::submitted",
        "Renderer::take_warnings",
    ),
    *("Scene::set_colors", "Scene::set_customs", "run", "save_document"),
}

# A last parameter of one of these types has nothing that Python can set.
LEFT_TO_DEFAULT = {"WriteOptions"}

# Other structs cannot be changed, so a copy that a getter gave is never edited in vain.
MUTABLE = {"Camera", "CameraControls", "Effects", "ShadowSettings", "ViewSettings"}

# These follow the rule for threads of a scene or a device even as they are destroyed.
GUARDED = {"Device", "FlowHistory", "Renderer", "RenderTexture", "Scene", "View"}

# The fields of a parameter with one of these names can be given as keywords.
DESCRIPTORS = {"changes", "data", "desc", "filter", "initial", "options", "pose", "shape", "tree"}

# Methods that look like properties.
ACTIONS = {"RenderTexture::read"}

# Functions that give a handle that is never empty start with one of these.
NEVER_EMPTY = ("Assets::", "Node::add_", "Node::play(", "Player::", "Scene::add", "Scene::duplicate")

# These release the GIL and keep other threads out of Myriad, as does every free function that takes a scene.
LONG = {
    *("Device::adapters", "Device::create", "Device::wait", "Mesh::set", "Renderer::Renderer"),
    *("RenderTexture::read", "RenderTexture::RenderTexture", "Scene::add_mesh", "Scene::add_model", "Scene::add_tree"),
    *("Scene::bounds", "Scene::cast_ray", "Scene::clear", "Scene::copy_world", "Scene::duplicate", "Stage::Stage"),
}

# The other free functions of these headers release the GIL, and run beside anything.
PARALLEL_HEADERS = {"dependencies", "document", "export", "files", "image_files", "saving", "shapes"}
