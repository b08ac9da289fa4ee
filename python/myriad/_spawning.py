"""What `Scene.spawn` does with all but a Model."""

import weakref
from typing import Any

from . import _core

# The models that each ModelData or SceneFile has become, by its identity. Those values never change.
added: dict[int, list[_core.Model]] = {}


def model_of(scene: _core.Scene, source: Any) -> _core.Model:
    data = source.model if isinstance(source, _core.SceneFile) else source
    if not isinstance(data, _core.ModelData):
        raise TypeError(f"model must be a Model, a ModelData or what myriad.load gave, not {type(source).__name__}")
    if id(source) not in added:
        weakref.finalize(source, added.pop, id(source), None)
    models = added[id(source)] = [model for model in added.get(id(source), ()) if model.alive]
    for model in models:
        if scene.owns(model):
            return model
    models.append(scene.add_model(data))
    return models[-1]


def add_document(scene: _core.Scene, file: _core.SceneFile, holder: _core.Node) -> _core.Node:
    try:
        _core.add_file(scene, file, parent=holder, surroundings=False)
    except BaseException:
        scene.remove(holder)
        raise
    return holder
