#include <numeric>

#include "scene/scene_fixture.hpp"
#include "scene/texels.hpp"

namespace myriad::test {
namespace {

using Strided = SceneTest;

struct Vertex {
  char tag;
  double position[3];
  std::array<std::int8_t, 3> normal;
  Rgba8 color;
  glm::u16vec2 uv;
  std::array<std::uint8_t, 2> joints;
  std::array<std::uint8_t, 2> weights;
  float heat;
};

const std::vector<Vertex> vertices{{'a', {0, 0, 0}, {0, 0, 127}, {255, 0, 188, 51}, {0, 65535}, {3, 200}, {51, 204}, 7},
                                   {'b', {1, 0, 0}, {0, -128, 0}, {}, {13107, 0}, {}, {255, 0}, 8},
                                   {'c', {0, 2, 0.1}, {-127, 0, 0}, {}, {}, {}, {255, 0}, 9}};

TEST_F(Strided, InterleavedVerticesOfManyTypesBecomeAMesh) {
  const std::vector<std::uint16_t> indices{2, 0, 1};
  StridedMesh given{.positions = strided(vertices, &Vertex::position),
                    .normals = strided(vertices, &Vertex::normal),
                    .tangents = strided(vertices, &Vertex::normal),
                    .uv0 = strided(vertices, &Vertex::uv),
                    .colors = strided(vertices, &Vertex::color),
                    .custom0 = strided(vertices, &Vertex::heat),
                    .custom1 = strided(vertices, &Vertex::joints),
                    .joints0 = strided(vertices, &Vertex::joints),
                    .weights0 = strided(vertices, &Vertex::weights),
                    .indices = strided(indices)};
  const MeshData mesh = scene.add_mesh(copy_mesh(given)).data();
  EXPECT_EQ(mesh.positions, (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 2, 0.1F}}));
  EXPECT_EQ(mesh.normals, (std::vector<Vec3>{{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}));
  EXPECT_EQ(mesh.tangents[2], Vec4(-1, 0, 0, 1));
  EXPECT_EQ(mesh.uv0, (std::vector<Vec2>{{0, 1}, {0.2F, 0}, {0, 0}}));
  EXPECT_EQ(mesh.colors[0], Color::srgb(0xff00bc, 0.2F));
  EXPECT_EQ(mesh.custom0[2], Vec4(9, 0, 0, 0));
  EXPECT_EQ(mesh.custom1[0], Vec4(3, 200, 0, 0));
  EXPECT_EQ(mesh.skin0[0], (JointWeights{{3, 200}, {0.2F, 0.8F, 0, 0}}));
  EXPECT_EQ(mesh.indices, (std::vector<std::uint32_t>{2, 0, 1}));
  EXPECT_TRUE(mesh.uv1.empty() && mesh.skin1.empty());

  given.srgb_colors = false;
  EXPECT_FLOAT_EQ(copy_mesh(given).colors[0].b, 188 / 255.0F);
}

TEST_F(Strided, AnyStridesGiveTheNumbersThatLieThere) {
  Dice dice{5};
  std::vector<std::int64_t> numbers(20'001);
  std::iota(numbers.begin(), numbers.end(), -10'000);
  std::vector<std::byte> unaligned = repeated(numbers);
  unaligned.insert(unaligned.begin(), std::byte{});
  for (int round = 0; round < 100; ++round) {
    const auto stride = static_cast<std::ptrdiff_t>(dice.below(15)) - 7;
    const auto step = static_cast<std::ptrdiff_t>(dice.below(2001)) - 1000;
    const std::size_t count = dice.below(700);
    const MeshData mesh = copy_mesh({.positions = {&unaligned[80'001], Scalar::int64, count, 3, 8 * stride, 8 * step}});
    ASSERT_EQ(mesh.positions.size(), count);
    for (std::ptrdiff_t index = 0; const Vec3& position : mesh.positions) {
      ASSERT_EQ(position, Vec3(0, step, 2 * step) + static_cast<float>(index++ * stride));
    }
  }
}

TEST_F(Strided, FacesHalvesAndFlatPointsAreTakenToo) {
  const std::vector<std::array<std::int64_t, 3>> faces{{0, 1, 2}, {2, 1, 0}};
  const std::vector<std::uint16_t> halves{0x3c00, 0xc000, 0x3800, 0, 0, 0x7bff};
  const std::vector<Vec3> colors{{0.5F, 2, 0}};
  const MeshData mesh = copy_mesh({.positions = {halves.data(), Scalar::float16, 3, 2},
                                   .colors = strided(colors.data(), 3, 0),
                                   .indices = strided(faces)});
  EXPECT_EQ(mesh.positions, (std::vector<Vec3>{{1, -2, 0}, {0.5F, 0, 0}, {0, 65504, 0}}));
  EXPECT_EQ(mesh.colors, std::vector<Color>(3, {0.5F, 2, 0}));
  EXPECT_EQ(mesh.indices, (std::vector<std::uint32_t>{0, 1, 2, 2, 1, 0}));
}

TEST_F(Strided, AnErrorNamesTheAttribute) {
  const auto refused = [&](const StridedMesh& mesh, const std::string& words) {
    return refuses([&] { return scene.add_mesh(copy_mesh(mesh)); }, words);
  };
  const StridedArray places = strided(vertices, &Vertex::position);
  const std::vector<std::int64_t> negative{0, -1, 2};
  const std::vector<std::int64_t> large{0, 1, std::int64_t{1} << 32};
  const std::vector<DVec3> vast(3, DVec3{1e300});
  EXPECT_TRUE(refused({.normals = strided(vertices, &Vertex::uv)}, "normals have 2 components, but need 3"));
  EXPECT_TRUE(
      refused({.positions = strided(vertices, &Vertex::color)}, "positions have 4 components, but need 2 to 3"));
  EXPECT_TRUE(refused({.uv1 = {.count = 3, .components = 2}}, "uv1 need data"));
  EXPECT_TRUE(refused({.colors = strided(vertices, &Vertex::normal)}, "colors must be uint8, uint16 or floats"));
  EXPECT_TRUE(refused({.indices = places}, "indices must be integers"));
  EXPECT_TRUE(refused({.indices = strided(negative)}, "indices[1] is -1"));
  EXPECT_TRUE(refused({.indices = strided(large)}, "indices[2] is 4294967296"));
  EXPECT_TRUE(refused({.joints1 = strided(large), .weights1 = strided(vertices, &Vertex::heat)}, "joints1[2]"));
  EXPECT_TRUE(refused({.joints0 = strided(large)}, "3 joints0 for 0 weights0"));
  EXPECT_TRUE(refused({.positions = strided(vast)}, "positions[0] is not finite"));
  EXPECT_TRUE(refused({.positions = places, .normals = strided(vast.data(), 2)}, "2 normals for 3 positions"));
}

TEST_F(Strided, APaddedBottomUpBgrImageComesOutRight) {
  const std::vector<std::uint8_t> bitmap{9, 8, 7, 12, 11, 10, 0, 0, 3, 2, 1, 6, 5, 4, 0, 0};
  const TextureData data =
      copy_image({.data = &bitmap[10], .size = {2, 2}, .channels = 3, .row_stride = -8, .channel_stride = -1});
  EXPECT_EQ(data, (TextureData{
                      TextureFormat::rgb8, {2, 2}, {repeated<std::uint8_t>({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})}}));
}

TEST_F(Strided, PlanesOfDoublesBecomePixelsOfFloats) {
  const std::vector<double> planes{1, 2, 3, 0.1, 0.2, 1e9};
  const TextureData data = copy_image({.data = planes.data(),
                                       .scalar = Scalar::float64,
                                       .size = {1, 3},
                                       .channels = 2,
                                       .row_stride = 8,
                                       .channel_stride = 24});
  EXPECT_EQ(data, (TextureData{TextureFormat::rg32_float, {1, 3}, {repeated<float>({1, 0.1F, 2, 0.2F, 3, 1e9F})}}));

  EXPECT_TRUE(refuses([] { return copy_image({.size = {1, 1}}); }, "needs data"));
  EXPECT_TRUE(refuses([&] { return copy_image({.data = planes.data()}); }, "0 x 0"));
  EXPECT_TRUE(refuses([&] { return copy_image({planes.data(), Scalar::int32, {1, 1}}); }, "uint8, uint16 or a float"));
  EXPECT_TRUE(refuses([&] { return copy_image({planes.data(), Scalar::uint8, {1, 1}, 5}); }, "1 to 4 channels"));
}

TEST_F(Strided, TheSceneKeepsNoSpareRoomOfASmallMesh) {
  MeshData mesh{.positions = std::vector<Vec3>(600), .indices = std::vector<std::uint32_t>(900)};
  mesh.positions.reserve(1024);
  mesh.indices.reserve(1536);
  const Mesh kept = scene.add_mesh(std::move(mesh));
  EXPECT_EQ(kept.data().positions.capacity(), 600U);
  EXPECT_EQ(kept.data().indices.capacity(), 900U);
}

TEST_F(Strided, TheSceneTakesOverTheOnlyCopy) {
  MeshData mesh = copy_mesh({.positions = strided(vertices, &Vertex::position)});
  const Vec3* positions = mesh.positions.data();
  EXPECT_EQ(scene.add_mesh(std::move(mesh)).data().positions.data(), positions);

  TextureData image = copy_image({.data = vertices.data(), .size = {2, 2}});
  const std::byte* pixels = image.levels[0].data();
  const Texture texture = scene.add_texture(std::move(image));
  EXPECT_EQ(state.textures[detail::Access::ref(texture).index].level(0).data(), pixels);
}

}  // namespace
}  // namespace myriad::test
