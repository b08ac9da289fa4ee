#pragma once

#include <fmt/format.h>

#include <map>
#include <myriad/scene.hpp>

#include "formats/assimp/screening.hpp"
#include "formats/folder.hpp"
#include "formats/images.hpp"

// Small files of each format. Each holds the triangle (0, 0, 0), (1, 0, 0), (0, 2, 3).
namespace myriad::test {

using Files = std::map<std::string, std::string>;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

inline ModelData read_text(std::string_view file, const Files& others = {}, const ReadOptions& options = {}) {
  return read_model(
      bytes_of(file),
      [&](const std::string& path) {
        const ByteSpan bytes = bytes_of(others.at(path));
        return Bytes{bytes.begin(), bytes.end()};
      },
      options);
}

/// In metres, with +Y up, after `seconds` of the first clip.
inline testing::AssertionResult spans(const ModelData& model, DVec3 min, DVec3 max, double seconds = 0) {
  Scene scene;
  const Node copy = scene.spawn(scene.add_model(model));
  if (seconds > 0) {
    copy.play(model.clips.at(0).name);
    scene.advance(seconds);
  }
  const testing::AssertionResult low = close_to(scene.bounds().min, min, 1e-4);
  return low ? close_to(scene.bounds().max, max, 1e-4) : low;
}

inline std::string with(std::string text, std::string_view from, std::string_view to) {
  EXPECT_THAT(text, HasSubstr(std::string{from}));
  for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

template <class... Numbers>
std::string packed(Numbers... numbers) {
  return (std::string{formats::as_text(std::as_bytes(std::span{&numbers, 1}))} + ...);
}

inline std::string png_of(const std::vector<Rgba8>& row) {
  const Size size{static_cast<std::uint32_t>(row.size()), 1};
  return std::string{formats::as_text(formats::encode_png(size, std::as_bytes(std::span{row})))};
}

inline const std::string obj_triangle = "v 0 0 0\nv 1 0 0\nv 0 2 3\nvt 0 0\nvt 1 0\nvt 0 0.75\nf 1/1 2/2 3/3\n";
inline const std::string obj_with_material = "mtllib a.mtl\nusemtl paint\n" + obj_triangle;

inline const std::string text_stl = R"(solid part
facet normal 0 0 0
outer loop
vertex 0 0 0
vertex 1 0 0
vertex 0 2 3
endloop
endfacet
endsolid part
)";

inline std::string binary_stl(std::string header = "", std::uint32_t count = 1) {
  header.resize(80, ' ');
  return header + packed(count, Vec3{0}, Vec3{0}, Vec3{1, 0, 0}, Vec3{0, 2, 3}, std::uint16_t{0});
}

inline const std::string ply_header = R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
)";
inline const std::string text_ply = ply_header + "0 0 0\n1 0 0\n0 2 3\n3 0 1 2\n";
inline std::string binary_ply() {
  return with(ply_header, "ascii", "binary_little_endian") +
         packed(Vec3{0}, Vec3{1, 0, 0}, Vec3{0, 2, 3}, std::uint8_t{3}, 0, 1, 2);
}

inline const std::string collada_part = R"(<node id="part"><instance_geometry url="#shape"/></node>)";
inline std::string collada(std::string_view nodes = collada_part, std::string_view libraries = "",
                           std::string_view asset = "") {
  return fmt::format(R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>{}</asset>
<library_geometries><geometry id="shape"><mesh>
<source id="places"><float_array id="numbers" count="9">0 0 0 1 0 0 0 2 3</float_array>
<technique_common><accessor source="#numbers" count="3" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="corners"><input semantic="POSITION" source="#places"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#corners" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
{}
<library_visual_scenes><visual_scene id="all">{}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#all"/></scene>
</COLLADA>
)",
                     asset, libraries, nodes);
}

/// The mesh is object 1, and its node 2. `settings` are pairs of a name and a number.
inline std::string text_fbx(const std::map<std::string, int>& settings = {{"UnitScaleFactor", 100}},
                            std::string_view objects = "", std::string_view links = "") {
  std::string properties;
  for (const auto& [name, value] : settings) {
    properties +=
        fmt::format("P: \"{}\", \"{}\", \"\", \"\",{}\n", name, name.ends_with("Factor") ? "double" : "int", value);
  }
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {{
FBXHeaderVersion: 1003
FBXVersion: 7400
}}
GlobalSettings:  {{
Version: 1000
Properties70:  {{
{}}}
}}
Objects:  {{
Geometry: 1, "Geometry::shape", "Mesh" {{
Vertices: *9 {{
a: 0,0,0,1,0,0,0,2,3
}}
PolygonVertexIndex: *3 {{
a: 0,1,-3
}}
}}
Model: 2, "Model::part", "Mesh" {{
Version: 232
}}
{}
}}
Connections:  {{
C: "OO",2,0
C: "OO",1,2
{}
}}
)",
                     properties, objects, links);
}

inline const std::string mesh_3mf = R"(<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1.0" y="0" z="0"/>
<vertex x="0" y="2" z="3"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>)";

inline std::string model_3mf(std::string_view resources, std::string_view items = R"(<item objectid="1"/>)",
                             std::string_view unit = "meter") {
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<model unit="{}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources>{}</resources><build>{}</build></model>)",
                     unit, resources, items);
}

inline std::string archive_3mf(const std::string& model = model_3mf("<object id=\"1\">" + mesh_3mf + "</object>"),
                               Files files = {}) {
  files["3D/3dmodel.model"] = model;
  files["_rels/.rels"] = R"(<Relationships><Relationship Target="/3D/3dmodel.model" Id="rel0"
Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)";
  return formats::assimp::zip(files);
}

}  // namespace myriad::test
