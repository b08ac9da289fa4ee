#!/usr/bin/env python3
"""Converts a robot's MJCF file and its binary STL meshes to one .glb, for `myriad bench views --model`.

Each body becomes a node. One with a hinge gets the property "axis".

usage: mjcf_to_glb.py ROBOT.xml OUT.glb
"""

from __future__ import annotations

import json
import struct
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Json = dict[str, Any]

FLOAT, UNSIGNED_INT = 5126, 5125
Z_UP_TO_Y_UP = [-(0.5**0.5), 0, 0, 0.5**0.5]


def numbers(element: ElementTree.Element, name: str, default: str) -> list[float]:
    return [float(word) for word in element.get(name, default).split()]


def pose_of(element: ElementTree.Element) -> Json:
    w, x, y, z = numbers(element, "quat", "1 0 0 0")
    return {"translation": numbers(element, "pos", "0 0 0"), "rotation": [x, y, z, w]}


class Converter:
    def __init__(self, file: Path) -> None:
        self.robot = ElementTree.parse(file).getroot()
        compiler = self.robot.find("compiler")
        folder = file.parent / ("" if compiler is None else compiler.get("meshdir", ""))
        self.files = {
            mesh.get("name", Path(mesh.attrib["file"]).stem): folder / mesh.attrib["file"]
            for mesh in self.robot.iterfind("asset/mesh[@file]")
        }
        self.lists: dict[str, list[Json]] = {}
        self.buffer = bytearray()

    def add(self, kind: str, entry: Json) -> int:
        entries = self.lists.setdefault(kind, [])
        if entry not in entries:
            entries.append(entry)
        return entries.index(entry)

    def add_accessor(self, data: bytes, accessor: Json) -> int:
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data
        return self.add("accessors", {"bufferView": view, **accessor})

    def add_mesh(self, geom: ElementTree.Element) -> int:
        """Corners that are equal become one vertex. With no normals, the faces are flat."""
        vertices: dict[tuple[float, ...], int] = {}
        indices = [
            vertices.setdefault(facet[first : first + 3], len(vertices))
            for facet in struct.iter_unpack("<12fH", self.files[geom.attrib["mesh"]].read_bytes()[84:])
            for first in (3, 6, 9)
        ]
        axes = list(zip(*vertices))
        bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        positions = self.add_accessor(
            b"".join(struct.pack("<3f", *vertex) for vertex in vertices),
            {"componentType": FLOAT, "type": "VEC3", "count": len(vertices), **bounds},
        )
        corners = self.add_accessor(
            struct.pack(f"<{len(indices)}I", *indices),
            {"componentType": UNSIGNED_INT, "type": "SCALAR", "count": len(indices)},
        )
        paint = {"baseColorFactor": numbers(geom, "rgba", "0.7 0.7 0.7 1"), "metallicFactor": 0, "roughnessFactor": 0.5}
        material = self.add("materials", {"pbrMetallicRoughness": paint})
        primitive = {"attributes": {"POSITION": positions}, "indices": corners, "material": material}
        return self.add("meshes", {"primitives": [primitive]})

    def add_body(self, body: ElementTree.Element) -> int:
        node: Json = {"name": body.get("name", ""), **pose_of(body)}
        for joint in body.iterfind("joint[@axis]"):
            node["extras"] = {"axis": numbers(joint, "axis", "")}
        # A mesh that is there to be seen is often there again to collide.
        geoms = {geom.attrib["mesh"]: geom for geom in reversed(body.findall("geom[@mesh]"))}
        children = [self.add_body(child) for child in body.iterfind("body")]
        for name, geom in geoms.items():
            if "mesh" in node or "pos" in geom.attrib or "quat" in geom.attrib:
                children.append(self.add("nodes", {"name": name, "mesh": self.add_mesh(geom), **pose_of(geom)}))
            else:
                node["mesh"] = self.add_mesh(geom)
        return self.add("nodes", {**node, "children": children} if children else node)

    def glb(self) -> bytes:
        bodies = [self.add_body(body) for body in self.robot.iterfind("worldbody/body")]
        self.add("scenes", {"nodes": [self.add("nodes", {"rotation": Z_UP_TO_Y_UP, "children": bodies})]})
        self.add("buffers", {"byteLength": len(self.buffer)})
        text = json.dumps({"asset": {"version": "2.0"}, **self.lists}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.buffer)) + chunks + self.buffer


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    Path(sys.argv[2]).write_bytes(Converter(Path(sys.argv[1])).glb())
