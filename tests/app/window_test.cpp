// These need an X server of their own, with no window manager: ./run test window.
#include <SDL3/SDL_events.h>
#include <SDL3/SDL_hints.h>
#include <SDL3/SDL_video.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <myriad/app.hpp>
#include <myriad/myriad.hpp>
#include <random>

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

TEST_F(Window, WithNoDisplayTheErrorSaysSo) {
  SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "dummy");
  EXPECT_THAT([&] { run_with({}); }, testing::ThrowsMessage<Error>(testing::HasSubstr("no display")));
  SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
}

}  // namespace
}  // namespace myriad
