#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <future>
#include <myriad/capture_queue.hpp>
#include <myriad/shapes.hpp>
#include <thread>

#include "math/expect.hpp"

namespace myriad::test {
namespace {

using testing::ElementsAre;

/// An unlit red cube fills the middle of the picture, and its front is 9.5 m away.
class CaptureQueues : public testing::Test {
 protected:
  [[nodiscard]] static CaptureRequest request(std::function<void(Capture)> process,
                                              const CaptureOptions& options = {}) {
    return {.camera = Camera::orthographic({.eye = {0, 0, 10}, .height = 4, .far_plane = 100}),
            .size = {16, 16},
            .options = options,
            .process = std::move(process)};
  }

  Device device = Device::create();
  Scene scene;
  Mesh box = scene.add_mesh(shapes::box());
  Node cube = scene.add({.mesh = box, .material = scene.add_material({.base_color = {1, 0, 0}, .unlit = true})});
};

TEST_F(CaptureQueues, EachCaptureShowsTheSceneAsItWasAddedAndIsProcessedOnAnotherThread) {
  std::array<float, 12> depths{};
  std::atomic<int> on_this_thread = 0;
  CaptureQueue queue{device, {.threads = 1}};
  for (std::size_t index = 0; index < depths.size(); ++index) {
    cube.set_position({0, 0, -static_cast<double>(index)});
    const auto process = [&, index, caller = std::this_thread::get_id()](const Capture& capture) {
      depths[index] = capture.depth.at(8, 8);
      on_this_thread += std::this_thread::get_id() == caller ? 1 : 0;
    };
    queue.add(scene, request(process, {.color = false, .depth = true}));
  }
  queue.finish();
  for (std::size_t index = 0; index < depths.size(); ++index) {
    EXPECT_NEAR(depths[index], 9.5 + static_cast<double>(index), 1e-3);
  }
  EXPECT_EQ(on_this_thread, 0);
}

TEST_F(CaptureQueues, RequestsEndInOrderThoughALaterOneIsProcessedFirst) {
  std::promise<void> second_is_processed;
  std::vector<int> ended;
  CaptureQueue queue{device};
  queue.add(scene, request([&](const Capture&) { second_is_processed.get_future().wait(); }),
            [&](const CaptureOutcome&) { ended.push_back(1); });
  queue.add(scene, request([&](const Capture&) { second_is_processed.set_value(); }),
            [&](const CaptureOutcome&) { ended.push_back(2); });
  queue.finish();
  EXPECT_THAT(ended, ElementsAre(1, 2));
}

TEST_F(CaptureQueues, WithRoomForNoCaptureEachEndsBeforeTheNextStarts) {
  int ended = 0;
  CaptureQueue queue{device, {.bytes = 1}};
  for (int added = 0; added < 3; ++added) {
    queue.add(scene, request({}), [&](const CaptureOutcome& outcome) { ended += outcome.error ? 0 : 1; });
    EXPECT_EQ(ended, added);
  }
  queue.finish();
  EXPECT_EQ(ended, 3);
}

TEST_F(CaptureQueues, AnErrorEndsOnlyItsOwnRequestAndIsRaisedIfNobodyTakesIt) {
  const auto fails = [](const Capture&) { throw Error{ErrorCode::io, "the disk is full"}; };
  std::vector<bool> failed;
  const auto done = [&](const CaptureOutcome& outcome) { failed.push_back(outcome.error != nullptr); };
  CaptureRequest no_pixels = request({});
  no_pixels.size = {0, 0};
  CaptureQueue queue{device};
  queue.add(scene, request(fails), done);
  queue.add(scene, no_pixels, done);
  queue.add(scene, request({}), done);
  queue.finish();
  EXPECT_THAT(failed, ElementsAre(true, true, false));

  queue.add(scene, request(fails));
  EXPECT_TRUE(refuses([&] { queue.finish(); }, "the disk is full", ErrorCode::io));
}

TEST_F(CaptureQueues, AColorOnlyNodeHidesNothingInTheDepthAndStaysVisible) {
  scene.add({.mesh = box, .position = {0, 0, -2}});
  Capture seen;
  CaptureRequest both = request([&](Capture capture) { seen = std::move(capture); },
                                {.view = {.tone_map = ToneMap::none}, .depth = true});
  both.color_only = cube;
  CaptureQueue queue{device};
  queue.add(scene, both);
  EXPECT_TRUE(cube.visible());
  queue.finish();
  EXPECT_EQ(seen.color.at(8, 8), (Rgba8{255, 0, 0, 255}));
  EXPECT_NEAR(seen.depth.at(8, 8), 11.5, 1e-3);
}

}  // namespace
}  // namespace myriad::test
