"""Captures as a COCO data set of instances, with exact masks."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _core
from .captures import Capture
from .errors import InvalidArgumentError
from .types import PathLike

type Entry = dict[str, Any]


def instance_of(node: _core.Node) -> int:
    """The id of the highest node above this one that has its label all the way."""
    while (parent := node.parent) and parent.label == node.label:
        node = parent
    return node.id


def annotate(capture: Capture, file_name: str, scene: _core.Scene | None = None) -> Entry:
    """The entry of one picture, from its `ids` and `labels`. A label is a category, and 0 is none.

    Each node is an instance. Given the scene, a node is part of its parent's if the two have the same label.
    """
    height, width = capture.ids.shape
    labels = capture.labels.ravel(order="F")  # COCO counts down the columns
    ids = np.where(labels != 0, capture.ids.ravel(order="F"), 0)
    starts = np.concatenate([[0], np.flatnonzero(ids[1:] != ids[:-1]) + 1])
    ends = np.append(starts[1:], len(ids))
    owners = ids[starts]
    starts, ends, owners = starts[owners != 0], ends[owners != 0], owners[owners != 0]
    if scene is not None:
        seen, places = np.unique(owners, return_inverse=True)
        owners = np.array([instance_of(node) for node in scene.nodes_with_ids(seen)], np.uint32)[places]

    annotations = []
    order = np.argsort(owners, kind="stable")
    for runs in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1) if len(order) else ():
        first, last = starts[runs], ends[runs]
        apart = first[1:] != last[:-1]  # runs of two nodes of one instance may touch
        first, last = first[np.append(True, apart)], last[np.append(apart, True)]
        wraps = (first // height != (last - 1) // height).any()
        top, bottom = (0, height - 1) if wraps else (int((first % height).min()), int(((last - 1) % height).max()))
        left, right = int(first[0] // height), int((last[-1] - 1) // height)
        counts = np.diff(np.column_stack([first, last]).ravel(), prepend=0, append=len(ids))
        annotations.append(
            {
                "category_id": int(labels[first[0]]),
                "bbox": [left, top, right - left + 1, bottom - top + 1],
                "area": int((last - first).sum()),
                "segmentation": {"size": [height, width], "counts": np.trim_zeros(counts, "b").tolist()},
                "iscrowd": 0,
            }
        )
    return {"file_name": file_name, "width": width, "height": height, "annotations": annotations}


def save(entries: Iterable[Entry], categories: Mapping[int, str], file: PathLike) -> None:
    """Writes the JSON file of a data set. `categories` names each label."""
    images: list[Entry] = []
    annotations: list[Entry] = []
    for image_id, entry in enumerate(entries, 1):
        images.append({"id": image_id, **{key: value for key, value in entry.items() if key != "annotations"}})
        for annotation in entry["annotations"]:
            if annotation["category_id"] not in categories:
                label = annotation["category_id"]
                raise InvalidArgumentError(f"{entry['file_name']} shows the label {label}, which `categories` lacks")
            annotations.append({"id": len(annotations) + 1, "image_id": image_id, **annotation})
    named = [{"id": int(label), "name": name} for label, name in categories.items()]
    whole = {"info": {}, "licenses": [], "images": images, "annotations": annotations, "categories": named}
    _core.save_bytes(json.dumps(whole, separators=(",", ":")).encode(), file)
