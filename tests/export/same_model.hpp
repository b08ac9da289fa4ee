#pragma once

#include <gtest/gtest.h>

#include <myriad/model.hpp>

namespace myriad::test {

template <class Item, class Compare>
void expect_each(const char* list, const std::vector<Item>& a, const std::vector<Item>& b, Compare compare) {
  ASSERT_EQ(a.size(), b.size()) << list;
  for (std::size_t index = 0; index < a.size(); ++index) {
    SCOPED_TRACE(testing::Message() << list << '[' << index << ']');
    compare(a[index], b[index]);
  }
}

/// A comparison of these members, which names the one that differs by its place.
template <class Item, class... Fields>
auto same(Fields Item::*... fields) {
  return [=](const Item& a, const Item& b) {
    int place = 0;
    for (const bool equal : {(a.*fields == b.*fields)...}) {
      EXPECT_TRUE(equal) << "field " << place << " differs";
      ++place;
    }
  };
}

inline void expect_same_mesh(const ModelData::Mesh& a, const ModelData::Mesh& b) {
  using M = MeshData;
  using T = MorphTarget;
  same(&ModelData::Mesh::name, &ModelData::Mesh::properties)(a, b);
  same(&M::topology, &M::positions, &M::normals, &M::tangents, &M::uv0, &M::uv1, &M::colors, &M::custom0, &M::custom1,
       &M::skin0, &M::skin1, &M::indices, &M::attributes)(a.data, b.data);
  expect_each("morph_targets", a.data.morph_targets, b.data.morph_targets,
              same(&T::name, &T::positions, &T::normals, &T::tangents));
  ASSERT_EQ(a.levels.has_value(), b.levels.has_value());
  if (a.levels) {
    const auto same_level = same(&DetailLevel::indices, &DetailLevel::error);
    expect_each("coarser", a.levels->coarser, b.levels->coarser, same_level);
    expect_each("pieces", a.levels->pieces, b.levels->pieces, [&](const MeshPiece& x, const MeshPiece& y) {
      EXPECT_TRUE(x.bounds == y.bounds);
      expect_each("levels", x.levels, y.levels, same_level);
    });
  }
}

template <class Kind, class... Fields>
void expect_same_if(const Lens& a, const Lens& b, Fields Kind::*... fields) {
  ASSERT_EQ(a.index(), b.index());
  if (std::holds_alternative<Kind>(a)) {
    same(fields...)(std::get<Kind>(a), std::get<Kind>(b));
  }
}

inline void expect_same_node(const ModelData::Node& a, const ModelData::Node& b) {
  using N = ModelData::Node;
  using P = ModelData::Part;
  same(&N::name, &N::position, &N::rotation, &N::scale, &N::matrix, &N::copies, &N::light, &N::children, &N::skin,
       &N::weights, &N::properties)(a, b);
  expect_each("parts", a.parts, b.parts, same(&P::mesh, &P::material, &P::levels, &P::swaps));
  ASSERT_EQ(a.lens.has_value(), b.lens.has_value());
  if (a.lens) {
    using Deep = PerspectiveLens;
    using Flat = OrthographicLens;
    using Pin = PinholeLens;
    expect_same_if(*a.lens, *b.lens, &Deep::fov, &Deep::near_plane, &Deep::far_plane);
    expect_same_if(*a.lens, *b.lens, &Flat::height, &Flat::near_plane, &Flat::far_plane);
    expect_same_if(*a.lens, *b.lens, &Pin::focal_length, &Pin::principal_point, &Pin::size, &Pin::near_plane,
                   &Pin::far_plane);
    expect_same_if(*a.lens, *b.lens, &MatrixLens::clip_from_view, &MatrixLens::depth);
  }
}

/// In all but their names and warnings, and to the bit.
inline void expect_same_model(const ModelData& a, const ModelData& b) {
  using M = ModelData;
  same(&M::up, &M::metres_per_unit, &M::variants, &M::swaps, &M::default_scene, &M::copyright, &M::properties,
       &M::lens_metadata, &M::light_metadata)(a, b);
  expect_each("meshes", a.meshes, b.meshes, expect_same_mesh);
  expect_each("nodes", a.nodes, b.nodes, expect_same_node);
  expect_each("textures", a.textures, b.textures, same(&M::Texture::name, &M::Texture::image, &M::Texture::data));
  expect_each("materials", a.materials, b.materials, same(&M::Material::desc, &M::Material::textures));
  expect_each("level_groups", a.level_groups, b.level_groups, [](const auto& x, const auto& y) {
    EXPECT_EQ(x.metric, y.metric);
    EXPECT_EQ(x.hysteresis, y.hysteresis);
    expect_each("levels", x.levels, y.levels, same(&M::Level::mesh, &M::Level::material, &M::Level::limit));
  });
  expect_each(
      "skins", a.skins, b.skins,
      same(&M::Skin::joints, &M::Skin::joint_from_mesh, &M::Skin::name, &M::Skin::skeleton, &M::Skin::properties));
  expect_each("clips", a.clips, b.clips, [](const Clip& x, const Clip& y) {
    same(&Clip::name, &Clip::properties)(x, y);
    expect_each("tracks", x.tracks, y.tracks,
                same(&Track::node, &Track::property, &Track::interpolation, &Track::times, &Track::values));
  });
  expect_each("scenes", a.scenes, b.scenes, same(&M::Scene::name, &M::Scene::roots, &M::Scene::properties));
}

}  // namespace myriad::test
