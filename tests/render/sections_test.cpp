// Section planes and their caps, and views drawn into textures.
#include <cmath>

#include "render/alike.hpp"

namespace myriad::test {
namespace {

/// In a white surround, where caps and surfaces alike show about their base colour. All in front of z = 0 is cut away.
class Sections : public RenderTest {
 protected:
  Sections() {
    scene.set_ambient(white);
    view.settings.sections = {{}};
  }

  Node add_solid(Color color, DVec3 position, Vec3 scale) {
    return scene.add({.mesh = box, .material = matte, .position = position, .scale = scale, .color = color});
  }
  /// What a cap of that colour shows, by drawing a square in its place.
  Color cap_of(Color color) {
    Scene other;
    other.set_ambient(white);
    other.add({.mesh = other.add_mesh(square_data()),
               .material = other.add_material({.base_color = color, .roughness = 0.9F})});
    const Camera front = Camera::orthographic({.height = 0.5});
    const Rgba8 pixel = renderer->capture(other, front, {1, 1}, {.view = {.tone_map = ToneMap::none}}).color.at(0, 0);
    return Color::srgb((std::uint32_t{pixel.r} << 16U) | (std::uint32_t{pixel.g} << 8U) | pixel.b);
  }
  static std::size_t covered(const Image& picture) { return picture.pixels.size() - count_of(picture, black); }
};

TEST_F(Sections, PlaneCutsAwayTheSideItsNormalPointsToInEveryAlphaMode) {
  view.settings.sections = {{.point = {0.5, 0, 0}, .normal = {3, 0, 0}}};
  const Node node = add_square(matte, DVec3{0}, 2);
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::masked, AlphaMode::blended, AlphaMode::additive}) {
    node.set_material(unlit(red, mode));
    EXPECT_EQ(count_of(frame(), red), 12U * 16);
  }
}

TEST_F(Sections, ClosedMeshIsCappedInItsColourAndAnOpenOneIsNot) {
  add_solid(red, {-1, 0, 0}, Vec3{1});
  MeshData open = shapes::box();
  open.indices.resize(open.indices.size() - 3);
  scene.add({.mesh = scene.add_mesh(open), .material = matte, .position = {1, 0, 0}});
  for (const bool msaa : {false, true}) {
    for (const bool hdr : {false, true}) {
      view.settings.msaa = msaa;
      view.settings.effects.hdr = hdr;
      const Image picture = frame();
      EXPECT_TRUE(shows(at(picture, {-1, 0, 0}), cap_of(red)));
      EXPECT_EQ(covered(picture), 64U);
      EXPECT_TRUE(is_plain(picture));
    }
  }
  view.settings.section_caps = false;
  EXPECT_EQ(covered(frame()), 0U);
}

TEST_F(Sections, MirroredSolidIsCappedAndACavityIsNot) {
  MeshData hollow = shapes::box(Vec3{2});
  const MeshData cavity = shapes::box();
  const auto first = static_cast<std::uint32_t>(hollow.positions.size());
  for (std::size_t index = 0; index < cavity.positions.size(); ++index) {
    hollow.positions.push_back(-cavity.positions[index]);  // which turns it inside out
    hollow.normals.push_back(cavity.normals[index]);
  }
  hollow.uv0.clear();
  for (const std::uint32_t index : cavity.indices) {
    hollow.indices.push_back(first + index);
  }
  const Node node = scene.add({.mesh = scene.add_mesh(hollow), .material = matte});
  for (const float mirror : {1.0F, -1.0F}) {
    node.set_scale({mirror, 1, 1});
    const ImageOf<float> depth = capture({.depth = true}).depth;
    EXPECT_NEAR(at(depth, {0.75, 0, 0}), 10, 1e-4);
    EXPECT_NEAR(at(depth), 10.5, 1e-4);
  }
}

TEST_F(Sections, NestedSolidsMixTheirColoursAndTheInnerOneOwnsItsCap) {
  const Node outer = add_solid(red, DVec3{0}, Vec3{2});
  const Node inner = add_solid(blue, DVec3{0}, {-1, 1, 1});
  add_solid(green, {0, 0, -5}, Vec3{3});
  inner.set_label(7);
  const Capture seen = capture({.ids = true, .labels = true});
  EXPECT_TRUE(shows(at(seen.color), cap_of({0.5F, 0, 0.5F})));
  EXPECT_TRUE(shows(at(seen.color, {0.75, 0, 0}), cap_of(red)));
  EXPECT_EQ(at(seen.ids), inner.id());
  EXPECT_EQ(at(seen.labels), 7U);
  EXPECT_EQ(at(seen.ids, {0.75, 0, 0}), outer.id());
}

TEST_F(Sections, CapsLieOnTheirPlanesInPerspectiveAndParallelViews) {
  const Node solid = add_solid(red, DVec3{0}, Vec3{2});
  view.settings.sections = {{}, {.normal = {1, 0, 0}}, {.point = {0, -0.5, 0}, .normal = {0, -1, 0}}};
  size = {64, 64};
  for (const Camera& each :
       {Camera::perspective({.eye = {3, 1, 4}}), Camera::orthographic({.eye = {3, 1, 4}, .height = 4})}) {
    camera = each;
    const Capture seen = capture({.depth = true, .normals = true, .ids = true});
    for (const auto& [point, normal] : {std::pair{DVec3{-0.5, 0.3, 0}, Vec3{0, 0, 1}}, {{0, 0.3, -0.5}, {1, 0, 0}}}) {
      EXPECT_NEAR(at(seen.depth, point), camera.project(point, size).z, 0.05);
      EXPECT_NEAR(glm::dot(at(seen.normals, point), normal), 1, 1e-3);
      EXPECT_EQ(at(seen.ids, point), solid.id());
      EXPECT_GT(at(seen.color, point).r, 240);
    }
    for (const DVec3 cut_away : {DVec3{0.9, 0.3, -0.9}, DVec3{-0.5, -0.9, 0}}) {
      EXPECT_EQ(at(seen.ids, cut_away), 0U);
      EXPECT_TRUE(shows(at(seen.color, cut_away), black));
    }
  }
}

TEST_F(Sections, SolidThatReachesPastTheFarPlaneIsCapped) {
  add_solid(red, {0, 0, -99}, {1, 1, 200});
  EXPECT_EQ(covered(frame()), 64U);
}

TEST_F(Sections, CapHidesWhatIsInsideAndNotWhatIsBefore) {
  view.settings.sections = {{.normal = {1, 0, 1}}};
  add_solid(red, DVec3{0}, {1, 3, 1});
  add_square(unlit(green), {-0.25, 1, -0.25}, 0.25F);
  add_square(unlit(blue, AlphaMode::blended), {-0.25, -1, -0.25}, 0.25F);
  add_square(unlit(white), {-1.5, 0, 1});
  const Image picture = frame();
  EXPECT_EQ(count_of(picture, green) + count_of(picture, blue), 0U);
  EXPECT_EQ(count_of(picture, white), 64U);
}

TEST_F(Sections, PickFindsTheCap) {
  const Node solid = add_solid(red, {1, 1, 0}, Vec3{1});
  std::vector<PickHit> hits;
  renderer->pick(scene, camera, view.settings, size, {24, 8, 1, 1},
                 [&](Result<std::vector<PickHit>> found) { hits = found.get(); });
  renderer->device().wait();
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_EQ(hits[0].node, solid);
  EXPECT_NEAR(glm::distance(hits[0].point, DVec3{1.0625, 0.9375, 0}), 0, 1e-3);
}

TEST_F(Sections, LargeMeshInPiecesIsCappedWhole) {
  scene.add(
      {.mesh = scene.add_mesh(shapes::sphere({.radius = 1.5F, .segments = 384, .rings = 192})), .material = matte});
  view.settings.level_error = 1e-4F;
  renderer->prepare(scene, view.settings);
  const Image picture = frame();
  EXPECT_NEAR(static_cast<double>(covered(picture)), std::numbers::pi * 144, 8);
  EXPECT_EQ(count_of(picture, white), covered(picture));
}

TEST_F(Sections, WhatACutUncoversIsNotOccluded) {
  add_square(unlit(red), {0, 0, 1}, 4).set_occluder(Bounds{DVec3{-0.5, -0.5, 0}, DVec3{0.5, 0.5, 0}});
  add_solid(blue, {-1, 0, 0}, Vec3{1});
  add_square(unlit(green), {1, 0, -2});
  const std::vector<SectionPlane> planes = std::exchange(view.settings.sections, {});
  frame();
  frame();
  view.settings.sections = planes;
  for (int count = 0; count < 3; ++count) {
    const Image picture = frame();
    EXPECT_EQ(count_of(picture, green), 64U);
    EXPECT_TRUE(is_plain(picture));
  }
}

TEST_F(Sections, OutlineGoesAroundASelectedCapAndNotThroughAnother) {
  view.settings.effects.outline = Outline{.color = green, .width = 1};
  add_solid(red, {-1, 0, 0}, Vec3{1}).set_selected(true);
  add_solid(red, {1, 0, 0}, Vec3{1});
  add_square(matte, {1, 0, -3}, 0.5F).set_selected(true);
  for (const bool msaa : {false, true}) {
    view.settings.msaa = msaa;
    const Image picture = frame();
    EXPECT_TRUE(shows(at(picture, {-1.55, 0, 0}), green));
    for (const double x : {-1.0, 0.7, 1.3}) {
      EXPECT_TRUE(shows(at(picture, {x, 0, 0}), cap_of(red)));
    }
  }
}

class ViewInTexture : public RenderTest {
 protected:
  Node add_screen(Scene& owner, Texture texture, DVec3 position, float side) {
    const Material material = owner.add_material({.unlit = true, .base_color_map = {texture}});
    return owner.add(
        {.mesh = owner.add_mesh(square_data()), .material = material, .position = position, .scale = Vec3{side}});
  }
};

TEST_F(ViewInTexture, AnotherScenesMaterialShowsThePictureUprightUntilItIsSet) {
  add_square(unlit({0.5F, 0.25F, 0}), {1, 1, 0});
  const Image expected = frame();
  Scene room;
  const Texture texture = room.add_texture(Image::filled(size, encoded(blue)));
  const Node screen = add_screen(room, texture, DVec3{0}, 4);
  renderer->render(scene, camera, view, texture);
  const auto seen = [&] { return renderer->capture(room, camera, size, {.view = view.settings}).color; };
  EXPECT_TRUE(alike(seen(), expected));
  screen.set_scale(Vec3{0.125F});  // one pixel, from the last mip
  screen.set_position({0.0625, 0.0625, 0});
  EXPECT_TRUE(shows(seen().at(16, 15), {0.5F / 16, 0.25F / 16, 0}, 2));
  texture.set(Image::filled({2, 2}, encoded(green)));
  EXPECT_TRUE(shows(seen().at(16, 15), green));
}

TEST_F(ViewInTexture, ViewSeesItsOwnLastPicture) {
  const Texture texture = scene.add_texture(Image::filled(size, encoded(blue)));
  view.settings.background = red;
  add_screen(scene, texture, DVec3{0}, 2);
  for (const std::size_t side : {16U, 8U, 4U}) {
    EXPECT_EQ(count_of(frame(), blue), side * side);
    renderer->render(scene, camera, view, texture);
  }
}

TEST_F(ViewInTexture, TransparentPictureKeepsItsColours) {
  view.settings.background = {1, 0.5F, 0, 0.5F};
  const Texture texture = scene.add_texture(Image::filled(size));
  renderer->render(scene, camera, view, texture);
  add_screen(scene, texture, DVec3{0}, 2).material().edit([](MaterialDesc& desc) {
    desc.alpha_mode = AlphaMode::blended;
  });
  view.settings.background = blue;
  EXPECT_TRUE(shows(at(frame()), {0.5F, 0.25F, 0.5F}));
}

}  // namespace
}  // namespace myriad::test
