#include <myriad/webgpu.hpp>

#include "base/heap_bytes.hpp"
#include "render/render_fixture.hpp"

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#endif

namespace myriad::test {
namespace {

class Faults : public RenderTest {
 protected:
  Faults() {
    const Texture texture = scene.add_texture(Image::filled({2, 2}, encoded(green)));
    add_square(scene.add_material({.unlit = true, .base_color_map = {texture}}));
    renderer = &own_renderer;
  }

  void lose_device() const { wgpuDeviceDestroy(own_renderer.device().native()); }
  template <class Call>
  static testing::AssertionResult is_lost(Call call) {
    return refuses(call, "lost", ErrorCode::device_lost);
  }

  Renderer own_renderer{Device::create(device_options())};
};

TEST_F(Faults, LostDeviceIsAnErrorAndANewRendererDrawsTheSameScene) {
  const Image before = capture().color;
  const OwnTarget target{own_renderer.device(), {size}};
  own_renderer.render(scene, camera, view, target.target());
  lose_device();
  for (int attempt = 0; attempt < 5; ++attempt) {
    EXPECT_TRUE(is_lost([&] { own_renderer.render(scene, camera, view, target.target()); }));
    EXPECT_TRUE(is_lost([&] { return capture(); }));
    EXPECT_TRUE(is_lost([&] { own_renderer.prepare(scene); }));
    own_renderer.device().wait();
  }
  EXPECT_TRUE(is_lost([&] { return Renderer{own_renderer.device()}; }));

  own_renderer = Renderer{Device::create(device_options())};
  EXPECT_TRUE(same(capture().color, before));
  EXPECT_TRUE(same(frame(), before));  // in the view that the lost device drew
  EXPECT_EQ(count_of(before, green), 64U);
}

TEST_F(Faults, ViewWithShadowsAndHistoryOutlivesItsDevice) {
  add_box(matte, {1, 0, 1});
  add_sun({1, 1, 2});
  view.settings.effects.taa = true;
  view.settings.statistics = true;
  const Image first = frame();
  lose_device();
  own_renderer.device().wait();
  own_renderer = Renderer{Device::create(device_options())};
  EXPECT_TRUE(same(frame(), first));
}

TEST_F(Faults, CaptureUnderWayGetsTheLoss) {
  std::optional<Result<Capture>> result;
  own_renderer.capture(scene, camera, size, {}, [&](Result<Capture> done) { result = std::move(done); });
  lose_device();
  own_renderer.device().wait();
  ASSERT_TRUE(result);
  EXPECT_TRUE(is_lost([&] { return result->get(); }));
}

TEST_F(Faults, LossOfAnAdoptedDeviceIsNoticed) {
  Renderer guest{Device::adopt(own_renderer.device().native())};
  std::ignore = guest.capture(scene, camera, size);
  lose_device();
  EXPECT_TRUE(is_lost([&] { return guest.capture(scene, camera, size); }));
}

#ifdef __linux__
/// The software driver's memory is the process's own.
class MemoryCap {
 public:
  explicit MemoryCap(std::uint64_t spare_bytes) {
    std::uint64_t pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit capped{(pages * static_cast<std::uint64_t>(getpagesize())) + spare_bytes, before_.rlim_max};
    setrlimit(RLIMIT_AS, &capped);
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

TEST(FullMemory, IsAnErrorAndTheRendererGoesOn) {
  // OpenGL does not say when it has no room.
  Renderer renderer{Device::create({.backend = Backend::vulkan, .adapter = "llvmpipe", .validate = true})};
  Scene scene;
  scene.add({.mesh = scene.add_mesh(shapes::box())});
  const Camera camera = Camera::perspective({.eye = {2, 2, 3}});
  const Image before = renderer.capture(scene, camera, {32, 32}).color;
  {
    const MemoryCap cap{200 << 20};
    EXPECT_TRUE(refuses([&] { return renderer.capture(scene, camera, {12000, 12000}); }, "make room",
                        ErrorCode::out_of_memory));
    EXPECT_TRUE(same(renderer.capture(scene, camera, {32, 32}).color, before));
  }
  EXPECT_TRUE(same(Renderer{renderer.device()}.capture(scene, camera, {32, 32}).color, before));
}
#endif

ModelData small_model(std::uint32_t number) {
  ModelData model{.meshes = {{.data = square_data()}},
                  .textures = {{.image = Image::filled({1 + (number % 3), 1}, encoded(green))}},
                  .materials = {{.desc = {.unlit = true}, .textures = {0}}},
                  .nodes = {{.parts = {{.mesh = 0, .material = 0}}}},
                  .scenes = {{.roots = {0}}}};
  model.name = "model " + std::to_string(number);
  return model;
}

using Soak = RenderTest;

TEST_F(Soak, TwentyThousandCapturesOfModelsThatComeAndGoKeepMemoryFlat) {
  constexpr std::uint32_t rounds = 10;
  constexpr std::uint32_t captures_in_round = 2000;
  constexpr std::uint32_t captures_of_model = 4;
  size = {8, 8};
  std::vector<double> heap;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    for (std::uint32_t number = 0; number < captures_in_round / captures_of_model; ++number) {
      const Model model = scene.add_model(small_model(number));
      scene.spawn(model);
      for (std::uint32_t pose = 0; pose < captures_of_model; ++pose) {
        ASSERT_EQ(count_of(capture().color, green), 4U);
      }
      scene.remove(model);
    }
    heap.push_back(static_cast<double>(heap_bytes()));
  }
  // Under 16 bytes a capture, which is less than any one allocation.
  EXPECT_LT(heap.back() - heap[1], 16.0 * captures_in_round * (rounds - 2));
}

}  // namespace
}  // namespace myriad::test
