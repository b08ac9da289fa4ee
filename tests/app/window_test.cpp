// These need an X server of their own, with no window manager: ./run test window.
#include <SDL3/SDL_events.h>
#include <SDL3/SDL_hints.h>
#include <SDL3/SDL_video.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <glm/geometric.hpp>
#include <myriad/app.hpp>
#include <myriad/myriad.hpp>
#include <myriad/webgpu.hpp>
#include <random>
#include <thread>
#include <utility>

#include "app/faulty_driver.hpp"

namespace myriad {
namespace {

constexpr Rgba8 orange{0xff, 0x80, 0x20, 255};
constexpr Rgba8 blue{0x20, 0x40, 0xc0, 255};

void shell(const std::string& command) {
  ASSERT_EQ(std::system(command.c_str()), 0) << command;  // NOLINT(bugprone-command-processor): a user's own tools
}

/// How many pixels of the screen show the square, and how many the window's background.
using Shown = std::pair<std::ptrdiff_t, std::ptrdiff_t>;

Shown screenshot() {
  const auto file = std::filesystem::temp_directory_path() / ("myriad-" + std::to_string(std::random_device{}()));
  shell("import -silent -window root 'png32:" + file.string() + "'");
  const Image screen = read_image(file);
  std::filesystem::remove(file);
  return {std::ranges::count(screen.pixels, orange), std::ranges::count(screen.pixels, blue)};
}

Shown screenshot_once(const std::function<bool(const Shown&)>& ready) {
  Shown shown = screenshot();
  for (int tries = 0; tries < 100 && !ready(shown); ++tries) {
    shown = screenshot();
  }
  return shown;
}

/// A square half as high as the window.
Shown expected(Size window) {
  const std::ptrdiff_t square = std::ptrdiff_t{window.height / 2} * (window.height / 2);
  return {square, (std::ptrdiff_t{window.width} * window.height) - square};
}

SDL_Window* the_window() {
  SDL_Window** windows = SDL_GetWindows(nullptr);
  SDL_Window* first = windows[0];
  SDL_free(static_cast<void*>(windows));
  return first;
}

class Window : public testing::Test {
 protected:
  ~Window() override { test::driver_faults = {}; }

  /// Is tried in each frame until it says that it is done.
  using Stage = std::function<bool(const Tick&)>;

  static Stage shows(Size size) {
    return [size](const Tick& tick) { return tick.size == size && screenshot() == expected(size); };
  }
  static Stage once(const std::function<void()>& action) {
    return [action](const Tick&) {
      action();
      return true;
    };
  }

  int run_with(const std::function<void(const Tick&)>& update) {
    Scene scene;
    scene.add({.mesh = scene.add_mesh(shapes::box()),
               .material = scene.add_material({.base_color = Color::srgb(0xff8020), .unlit = true})});
    return run(options, std::move(scene), Camera::orthographic({.height = 2}), update);
  }

  void go_through(const std::vector<Stage>& stages) {
    std::size_t reached = 0;
    const int status = run_with([&](const Tick& tick) {
      reached += stages[reached](tick) ? 1 : 0;
      if (reached == stages.size() || tick.frame == 300) {
        tick.quit();
      }
    });
    EXPECT_EQ(status, 0);
    EXPECT_EQ(reached, stages.size());
  }

  AppOptions options{.title = "Myriad test", .size = {320, 240}, .view = {.background = Color::srgb(0x2040c0)}};
};

TEST_F(Window, ShowsTheSceneAndFollowsAResize) {
  const auto resize = [](const std::string& size) {
    return once([size] { shell("xdotool search --name '^Myriad test$' windowsize " + size); });
  };
  go_through({shows({320, 240}), resize("500 400"), shows({500, 400}), resize("100 60"), shows({100, 60})});
}

TEST_F(Window, KeepsUpdatingWhileHiddenAndDrawsAgainAfter) {
  options.vsync = false;
  go_through({shows({320, 240}), once([] { SDL_HideWindow(the_window()); }),
              [](const Tick&) { return screenshot() == Shown{}; }, once([] { SDL_ShowWindow(the_window()); }),
              shows({320, 240})});
}

TEST_F(Window, HasTheFullResolutionOfAScaledDesktop) {
  SDL_SetHint(SDL_HINT_VIDEO_X11_SCALING_FACTOR, "2");
  go_through({shows({640, 480})});
  SDL_ResetHint(SDL_HINT_VIDEO_X11_SCALING_FACTOR);
}

TEST_F(Window, ClosingItEndsTheLoop) {
  std::uint64_t last_frame = 0;
  double seconds = 0;
  const int status = run_with([&](const Tick& tick) {
    last_frame = tick.frame;
    seconds += tick.seconds;
    EXPECT_NEAR(seconds, tick.elapsed, 1e-4);
    if (tick.frame == 3) {
      SDL_Event close{.window = {.type = SDL_EVENT_WINDOW_CLOSE_REQUESTED, .windowID = SDL_GetWindowID(the_window())}};
      SDL_PushEvent(&close);
    } else if (tick.frame > 3) {
      tick.quit();
    }
  });
  EXPECT_EQ(status, 0);
  EXPECT_EQ(last_frame, 3);
}

TEST_F(Window, SceneClockFollowsTheFramesUnlessToldNotTo) {
  for (const bool advance : {true, false}) {
    options.advance_scene = advance;
    run_with([&](const Tick& tick) {
      EXPECT_NEAR(tick.scene.time(), advance ? tick.elapsed : 0, 1e-6);
      if (tick.frame == 3) {
        tick.quit();
      }
    });
  }
}

TEST_F(Window, AnErrorIsRaisedOrElseGoesToTheCallback) {
  const auto stumble = [](const Tick&) { throw Error{ErrorCode::invalid_argument, "stumbled"}; };
  EXPECT_THROW(run_with(stumble), Error);
  std::string last_message;
  options.on_message = [&](const std::string& message) { last_message = message; };
  EXPECT_EQ(run_with(stumble), 1);
  EXPECT_EQ(last_message, "stumbled");
}

TEST_F(Window, MistakeInAShaderIsAMessageAlsoInTheLastFrame) {
  std::string last_message;
  options.on_message = [&](const std::string& message) { last_message = message; };
  EXPECT_EQ(run_with([](const Tick& tick) {
              Scene& shown = tick.scene;
              const Shader shader = shown.add_shader({.name = "ripple", .wgsl = "fn surface("});
              shown.add({.mesh = shown.add_mesh(shapes::box()), .material = shown.add_material({.shader = shader})});
              tick.quit();
            }),
            0);
  EXPECT_THAT(last_message, testing::HasSubstr("ripple"));
}

TEST_F(Window, RealClicksKeysAndDragsReachTheProgram) {
  options.controls.emplace();
  const auto user = [](const std::string& actions) { return once([actions] { shell("xdotool " + actions); }); };
  go_through(
      {shows({320, 240}), user("search --name '^Myriad test$' windowfocus mousemove --window %1 30 40 click 3"),
       [](const Tick& tick) { return tick.input.clicked(Button::right) && tick.input.pointer() == DVec2{30, 40}; },
       user("key slash"), [](const Tick& tick) { return tick.input.pressed(Key::slash); },
       user("mousedown 1 mousemove_relative 120 0 mouseup 1"),
       [](const Tick& tick) { return glm::distance(tick.camera.position, DVec3{-5, 0, 0}) < 1e-5; }});
}

TEST_F(Window, TouchesAndDroppedFilesReachTheProgram) {
  const auto push = [](SDL_Event event) { SDL_PushEvent(&event); };
  go_through({once([&] {
                push({.tfinger = {.type = SDL_EVENT_FINGER_DOWN, .fingerID = 4, .x = 0.25F, .y = 0.5F}});
                push({.drop = {.type = SDL_EVENT_DROP_FILE, .data = "/models/tea pot.glb"}});
              }),
              [](const Tick& tick) {
                return tick.input.down(Button::left) && tick.input.pointer() == DVec2{80, 120} &&
                       tick.input.dropped().at(0).path == "/models/tea pot.glb";
              }});
}

TEST_F(Window, StillSceneWaitsUntilAnotherThreadWakesIt) {
  options.on_demand = true;
  options.view.statistics = true;
  std::atomic<bool> woken = false;
  std::jthread waker;
  run_with([&](const Tick& tick) {
    if (!waker.joinable() && tick.view.stats()) {
      waker = std::jthread{[&, wake = tick.wake] {
        EXPECT_EQ(screenshot_once([](const Shown& shown) { return shown.first > 0; }), expected({320, 240}));
        woken = true;
        wake();
      }};
    } else if (woken) {
      EXPECT_LE(tick.view.stats()->frame, 2);  // the second is for the window's first exposure
      tick.quit();
    }
  });
}

TEST_F(Window, OverlayCoversPartOfThePictureUntilF2AndTakesItsOwnClicks) {
  options.overlay = true;
  const auto user = [](const std::string& actions) {
    return once([actions] { shell("xdotool search --name '^Myriad test$' windowfocus " + actions); });
  };
  go_through({[](const Tick&) {
                const Shown shown = screenshot();
                return shown.first == 0 && shown.second > 0;
              },
              user("mousemove --window %1 150 18 click 1 mousemove --window %1 315 235 click 1"),
              [](const Tick& tick) {
                EXPECT_TRUE(!tick.input.clicked() || tick.input.pointer() == DVec2(315, 235));
                return tick.input.clicked();
              },
              user("key F2"), shows({320, 240})});
}

TEST_F(Window, LostDeviceIsReplacedAndTheSceneShowsAgain) {
  const auto lose = [](const Tick& tick) {
    wgpuDeviceDestroy(tick.renderer.device().native());
    return true;
  };
  const auto resize = once([] { shell("xdotool search --name '^Myriad test$' windowsize 100 60"); });
  for (const bool widgets : {false, true}) {
    std::string messages;
    options.imgui = widgets;
    options.on_message = [&](const std::string& message) { messages += message; };
    go_through({shows({320, 240}), lose, resize, shows({100, 60})});
    EXPECT_THAT(messages, testing::HasSubstr("going on with a new device"));
  }
}

TEST_F(Window, DeviceThatIsLostEveryFrameEndsTheLoop) {
  int losses = 0;
  EXPECT_THROW(run_with([&](const Tick&) { throw Error{ErrorCode::device_lost, std::to_string(++losses)}; }), Error);
  EXPECT_EQ(losses, 4);
}

TEST_F(Window, AdapterThatCannotPresentGivesWayToTheNextUnlessItWasNamed) {
  test::driver_faults = {.second_adapter = true, .refusals = 1};
  go_through({shows({320, 240})});
  EXPECT_EQ(test::driver_faults.refusals, 0);
  test::driver_faults.refusals = 1;
  options.device.adapter = "0";
  EXPECT_THAT([&] { run_with({}); }, testing::ThrowsMessage<Error>(testing::HasSubstr("cannot draw into this window")));
}

TEST_F(Window, LostSurfaceIsMadeAgainAndOneThatStaysLostGetsANewDevice) {
  const auto resize = once([] { shell("xdotool search --name '^Myriad test$' windowsize 100 60"); });
  for (const int losses : {3, 40}) {
    std::string messages;
    options.imgui = losses == 3;
    options.on_message = [&](const std::string& message) { messages += message; };
    go_through({shows({320, 240}), once([&] { test::driver_faults.losses = losses; }),
                [](const Tick&) { return test::driver_faults.losses == 0; }, resize, shows({100, 60})});
    EXPECT_EQ(messages.find("a new device") != std::string::npos, losses == 40) << messages;
  }
}

TEST_F(Window, CallbackThatThrowsOrRunsAgainLeavesRoomForTheNextWindow) {
  options.imgui = true;
  EXPECT_THAT([&] { run_with([&](const Tick&) { run_with({}); }); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("inside another run")));
  options.on_close = []() -> bool { throw std::logic_error{"stumbled"}; };
  EXPECT_THROW(run_with([](const Tick&) {
                 SDL_Event close{.type = SDL_EVENT_QUIT};
                 SDL_PushEvent(&close);
               }),
               std::logic_error);
  go_through({shows({320, 240})});
}

TEST_F(Window, ProgramMayRefuseToClose) {
  int asked = 0;
  options.on_close = [&] { return ++asked == 3; };
  run_with([](const Tick&) {
    SDL_Event close{.type = SDL_EVENT_QUIT};
    SDL_PushEvent(&close);
  });
  EXPECT_EQ(asked, 3);
}

TEST_F(Window, WithNoDisplayTheErrorSaysSo) {
  SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "dummy");
  EXPECT_THAT([&] { run_with({}); }, testing::ThrowsMessage<Error>(testing::HasSubstr("no display")));
  SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
}

}  // namespace
}  // namespace myriad
