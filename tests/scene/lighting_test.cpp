// What a scene holds for shadows, surroundings, layered materials and users' shaders.
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using Lighting = SceneTest;

TEST_F(Lighting, PanoramasRefuseBadSizesAndRadiances) {
  HdrImage image = HdrImage::filled({4, 2});
  image.at(3, 1).g = -1;
  EXPECT_TRUE(refuses([&] { return Panorama::equirectangular(image); }, "pixel (3, 1)"));
  image.at(2, 0).b = std::numeric_limits<float>::infinity();
  EXPECT_TRUE(refuses([&] { return Panorama::equirectangular(image); }, "pixel (2, 0)"));
  EXPECT_TRUE(refuses([&] { return Panorama::equirectangular(Image{}); }, "0 x 0"));
  std::array<Image, 6> faces;
  faces.fill(Image::filled({2, 2}, {255, 0, 0, 255}));
  EXPECT_EQ(Panorama::cube(faces).images()[5].at(1, 1), (Vec3{1, 0, 0}));
  faces[4] = Image::filled({2, 3});
  EXPECT_TRUE(refuses([&] { return Panorama::cube(faces); }, "faces[4]: the image is 2 x 3"));
}

TEST_F(Lighting, SurroundingsSurviveBadValuesAndGoWithClear) {
  const Panorama panorama = Panorama::equirectangular(HdrImage::filled({2, 1}));
  scene.set_environment(Environment{panorama, 2});
  scene.set_sky(EnvironmentSky{0.5F});
  scene.set_fog(Fog{.density = 3});
  EXPECT_TRUE(refuses([&] { scene.set_environment(Environment{panorama, -1}); }, "intensity"));
  EXPECT_TRUE(refuses([&] { scene.set_sky(EnvironmentSky{2}); }, "blur"));
  EXPECT_TRUE(refuses([&] { scene.set_sky(GradientSky{.sun_radius = -1}); }, "sun_radius"));
  EXPECT_TRUE(refuses([&] { scene.set_fog(Fog{.mode = FogMode::linear, .start = 5, .end = 5}); }, "past its start"));
  EXPECT_EQ(scene.environment().value().intensity, 2);
  EXPECT_EQ(std::get<EnvironmentSky>(scene.sky().value()).blur, 0.5F);
  EXPECT_EQ(scene.fog().value().density, 3);
  scene.clear();
  EXPECT_FALSE(scene.environment() || scene.sky() || scene.fog());
}

TEST_F(Lighting, TimeIsTheSumOfItsSteps) {
  scene.advance(2);
  scene.advance(-0.5);
  EXPECT_TRUE(refuses([&] { scene.advance(not_a_number); }, "time step"));
  EXPECT_EQ(scene.time(), 1.5);
}

TEST_F(Lighting, ReadersHearOfEachChangeToAShader) {
  const Shader shader = scene.add_shader({.name = "wind"});
  const auto changes = state.subscribe();
  const auto heard = [&] {
    state.publish();
    const bool marked = changes->shaders.contains(0);
    changes->clear();
    return marked;
  };
  EXPECT_TRUE(heard());
  EXPECT_TRUE(refuses([&] { shader.set({.max_displacement = -1}); }, "max_displacement"));
  EXPECT_FALSE(heard());
  shader.set({.name = "storm"});
  EXPECT_TRUE(heard());
  EXPECT_EQ(shader.desc().name, "storm");
  scene.remove(shader);
  EXPECT_TRUE(heard());
  EXPECT_FALSE(shader.alive());
  paint.set({.shader = shader});
  Scene other;
  EXPECT_TRUE(is_stale([&] { return other.add_material({.shader = shader}); }, "shader 0 belongs to another scene"));
}

TEST_F(Lighting, LayersOutOfRangeAreRefusedByName) {
  const std::vector<std::pair<MaterialDesc, std::string>> faults{
      {{.ior = 0.5F}, "ior"},
      {{.transmission = 2}, "transmission"},
      {{.attenuation_distance = 0}, "attenuation_distance"},
      {{.attenuation_color = {2, 0, 0}}, "attenuation_color"},
      {{.iridescence_ior = 0}, "iridescence_ior"},
      {{.anisotropy_map = {.uv_set = 2}}, "anisotropy_map: uv_set"},
      {{.parameters = {Vec4{0}, Vec4{not_a_number}}}, "parameters[1]"},
      {{.custom_data_map1 = {.uv_set = 2}}, "custom_data_map1: uv_set"}};
  for (const auto& fault : faults) {
    EXPECT_TRUE(refuses([&] { paint.set(fault.first); }, fault.second));
  }
}

TEST_F(Lighting, NodeSettingsReachExtraPartsAndNotTheSlotsNextNode) {
  const Node node = add_box();
  node.add_part({box});
  const auto changes = state.subscribe();
  changes->clear();
  node.set_casts_shadows(false);
  node.set_receives_shadows(false);
  node.set_selected(true);
  node.set_displacement(0.25F);
  state.publish();
  EXPECT_TRUE(changes->states.contains(0) && changes->states.contains(1));
  EXPECT_TRUE(!node.casts_shadows() && !node.receives_shadows() && node.selected());
  EXPECT_TRUE(refuses([&] { node.set_displacement(2); }, "displacement"));
  EXPECT_EQ(node.displacement(), 0.25F);
  scene.remove(node);
  const Node next = add_box();
  EXPECT_EQ(next.id(), 1);
  EXPECT_TRUE(next.casts_shadows() && next.receives_shadows() && !next.selected());
  EXPECT_EQ(next.displacement(), 1);
}

TEST_F(Lighting, CustomAttributesAreCheckedAndUpdated) {
  MeshData data = shapes::box();
  data.custom1.resize(2);
  EXPECT_TRUE(refuses([&] { box.set(data); }, "2 custom1 for 24"));
  data.custom1.resize(24);
  box.set(data);
  const std::array values{Vec4{7}};
  box.update_vertices({.first = 3, .custom1 = values});
  EXPECT_EQ(box.data().custom1[3], Vec4{7});
  EXPECT_TRUE(refuses([&] { box.update_vertices({.custom0 = values}); }, "custom0"));
}

}  // namespace
}  // namespace myriad::test
