#include "app/loop.hpp"

#include <gmock/gmock.h>

#include <myriad/shapes.hpp>

#include "app/overlay.hpp"

namespace myriad::app {
namespace {

/// A window that is a texture, with a clock that gains a second a frame.
class OnDemand : public testing::Test, public Host {
 protected:
  [[nodiscard]] Size size() const override { return texture.size(); }
  [[nodiscard]] float scale() const override { return 1; }
  [[nodiscard]] bool showing() const override { return !minimised; }
  [[nodiscard]] Target acquire() override {
    ++drawn;
    return texture;
  }
  void present(Loop& /*loop*/) override {}
  [[nodiscard]] std::function<void()> waker() override { return {}; }
  void log(const std::string& /*message*/) override {}

  void SetUp() override {
    Scene scene;
    cube = scene.add({.mesh = scene.add_mesh(shapes::box())});
    loop.emplace(*this,
                 AppOptions{.view = {.msaa = false}, .controls = CameraControls{}, .on_demand = true, .overlay = true},
                 std::move(scene), Camera::perspective({}), [this](const Tick& tick) { update(tick); });
    loop->attach(device);
    ASSERT_GT(frames_until_still(), 0);
  }

  int frames_until_still() {
    drawn = 0;
    for (int calls = 0; loop->frame(++clock) != Next::later; ++calls) {
      device.wait();
      if (calls == 1000) {
        return -1;
      }
    }
    return drawn;
  }

  Device device = Device::create();
  RenderTexture texture{device, {32, 32}};
  std::optional<Loop> loop;
  std::function<void(const Tick&)> update = [](const Tick&) {};
  Node cube;
  bool minimised = false;
  int drawn = 0;
  double clock = 0;
};

TEST_F(OnDemand, OnlyWhatChangesThePictureDrawsAFrame) {
  loop->input().move_pointer({10, 10});
  EXPECT_EQ(frames_until_still(), 0);
  cube.rotate_y(1);
  EXPECT_EQ(frames_until_still(), 1);
  loop->input().scroll({0, 1});
  EXPECT_EQ(frames_until_still(), 1);
  loop->view().settings.exposure = 2;
  EXPECT_EQ(frames_until_still(), 1);
  texture = RenderTexture{device, {33, 32}};
  EXPECT_EQ(frames_until_still(), 1);
}

TEST_F(OnDemand, ChangeWhileMinimisedIsDrawnAfter) {
  minimised = true;
  cube.rotate_y(1);
  EXPECT_EQ(frames_until_still(), 0);
  minimised = false;
  EXPECT_EQ(frames_until_still(), 1);
}

TEST_F(OnDemand, RestIsNoTimeStep) {
  float seconds = 0;
  update = [&](const Tick& tick) { seconds = tick.seconds; };
  loop->frame(clock + 3600);
  EXPECT_FLOAT_EQ(seconds, 1.0F / 60);
}

TEST_F(OnDemand, PickIsAnsweredBeforeTheLoopRests) {
  Node picked;
  update = [&, asked = false](const Tick& tick) mutable {
    if (!std::exchange(asked, true)) {
      tick.renderer.pick(tick.scene, tick.camera, tick.view.settings, tick.size, {16, 16, 1, 1},
                         [&](Result<std::vector<PickHit>> hits) { picked = hits.get().at(0).node; });
    }
  };
  EXPECT_EQ(frames_until_still(), 0);
  EXPECT_EQ(picked, cube);
}

TEST_F(OnDemand, OverlayHasTheLastFramesCountsAndF2StopsThem) {
  const std::vector<OverlaySection> sections = describe(loop->view().stats().value(), 0.0125);
  const auto shows = [](const char* label, const char* value) {
    return testing::Contains(testing::FieldsAre(label, value, ""));
  };
  EXPECT_THAT(sections.at(0).rows, shows("Triangles", "12"));
  EXPECT_THAT(sections.at(0).rows, shows("Time", "12.50 ms, 80 fps"));
  loop->input().set_key(Key::f2, true);
  loop->input().set_key(Key::f2, false);
  frames_until_still();
  EXPECT_FALSE(loop->overlay_shows() || loop->view().settings.statistics);
}

TEST(Overlay, GivesTheReasonAndTheMaterialsOfUnfoldedDraws) {
  const std::vector<OverlaySection> sections =
      describe({.unfolded = {{UnfoldedReason::textures, 1234567, {"oak", "tin"}}}}, 0);
  EXPECT_THAT(sections.at(1).rows, testing::ElementsAre(testing::FieldsAre("textures", "1,234,567",
                                                                           testing::EndsWith("Materials: oak, tin"))));
}

TEST_F(OnDemand, CallbackMayReplaceTheSceneTheViewTheCameraAndTheRenderer) {
  update = [this](const Tick& tick) {
    tick.scene = Scene{};
    tick.view = View{{.background = {0, 0, 1}}};
    tick.camera = {};
    tick.controls = {};
    tick.renderer = Renderer{device};
  };
  loop->frame(++clock);
  EXPECT_EQ(loop->frame(++clock), Next::now);
  EXPECT_EQ(texture.read().at(16, 16), (Rgba8{0, 0, 255, 255}));
}

TEST_F(OnDemand, RendererOfAnotherDeviceIsAnError) {
  update = [](const Tick& tick) { tick.renderer = Renderer{Device::create()}; };
  EXPECT_THAT([&] { loop->frame(++clock); }, testing::ThrowsMessage<Error>(testing::HasSubstr("another device")));
}

TEST_F(OnDemand, CopyOfQuitEndsTheLoopAndOutlivesIt) {
  std::function<void()> quit;
  update = [&](const Tick& tick) { quit = tick.quit; };
  loop->frame(++clock);
  quit();
  EXPECT_EQ(loop->frame(++clock), Next::never);
  loop.reset();
  quit();
}

}  // namespace
}  // namespace myriad::app
