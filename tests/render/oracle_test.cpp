// Over random scenes and edits, the fast path gives what the plain path gives.
#include "render/random_scene.hpp"
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

constexpr Size picture{97, 61};
constexpr std::uint32_t seeds = 5;
constexpr int steps = 24;
/// Surfaces meet at exactly one depth only by chance, where they cross.
constexpr std::size_t most_ties = 4;

struct Trial {
  const char* name;
  Gpu gpu;
  std::uint32_t samples;
  std::uint32_t first_seed;
};

void PrintTo(const Trial& trial, std::ostream* out) { *out << trial.name; }

struct Drawn {
  ImageOf<Vec4> color;
  ImageOf<Vec4> depth;
};

class Oracle : public testing::TestWithParam<Trial> {
 protected:
  void TearDown() override { wait_for_devices(); }

  [[nodiscard]] OwnTarget target_with(std::uint32_t samples) const {
    return {device, {.size = picture, .depth = gpu::Format::depth32, .samples = samples}};
  }
  [[nodiscard]] View plain_view() const {
    View view{settings};
    view.settings.plain = true;
    return view;
  }
  Drawn draw(Renderer& renderer, View& view) {
    renderer.render(world->scene, world->camera, view, target.target());
    device.wait();
    return {read_texels(device, target.color), read_texels(device, target.depth)};
  }

  /// Drawn again over its own depth, the plain path shades a sample once for each surface at the front.
  ImageOf<Vec4> times_shaded(std::uint32_t samples) {
    const OwnTarget counted = target_with(samples);
    View view = plain_view();
    first.render(world->scene, world->camera, view, counted.target());
    const OwnTarget tally = target_with(samples);
    view.settings.debug = DebugView::overdraw;
    first.render(world->scene, world->camera, view, {tally.color.handle.get(), counted.depth.handle.get(), true});
    return read_texels(device, tally.color);
  }

  template <class Pixel>
  testing::AssertionResult same_but_for_ties(const ImageOf<Pixel>& actual, const ImageOf<Pixel>& expected) {
    if (actual == expected) {
      return testing::AssertionSuccess();
    }
    constexpr float shaded_once = 0.12F;
    const ImageOf<Vec4> tally = times_shaded(actual.width / picture.width);
    std::size_t ties = 0;
    for (std::size_t index = 0; index < actual.pixels.size(); ++index) {
      if (actual.pixels[index] != expected.pixels[index] &&
          (tally.pixels[index].r < 1.5F * shaded_once || ++ties > most_ties)) {
        return testing::AssertionFailure() << "they differ at " << index % actual.width << ", " << index / actual.width
                                           << ": " << testing::PrintToString(actual.pixels[index]) << " against "
                                           << testing::PrintToString(expected.pixels[index]);
      }
    }
    return testing::AssertionSuccess();
  }

  void expect_plain(const char* name, Renderer& renderer, View& view, const Drawn& plain) {
    const Drawn fast = draw(renderer, view);
    EXPECT_TRUE(fast.depth == plain.depth) << name;
    EXPECT_TRUE(same_but_for_ties(fast.color, plain.color)) << name;
  }

  void expect_plain_capture() {
    CaptureOptions options{.view = settings, .color = false, .depth = true, .ids = true};
    const Capture fast = first.capture(world->scene, world->camera, picture, options);
    options.view.plain = true;
    const Capture plain = first.capture(world->scene, world->camera, picture, options);
    EXPECT_TRUE(same_but_for_ties(fast.ids, plain.ids));
    EXPECT_TRUE(same_but_for_ties(fast.depth, plain.depth));
  }

  void run(std::uint32_t seed) {
    world.emplace(seed, GetParam().gpu == Gpu::adopted ? 2 * adopted_page_slots : 1500);
    View counted{settings};
    counted.settings.statistics = true;
    View uncounted{settings};  // which alone skips whole chunks
    View unoccluded{settings};
    unoccluded.settings.occlusion = false;
    View lagging{settings};
    for (int step = 0; step < steps && !HasFailure(); ++step) {
      SCOPED_TRACE(testing::Message{} << "seed " << seed << ", step " << step);
      for (int count = 0; count < (step % 4) * 12; ++count) {
        world->edit();
      }
      world->move_camera(picture);
      View reference = plain_view();
      const Drawn plain = draw(first, reference);
      expect_plain("with statistics", first, counted, plain);
      expect_plain("without statistics", first, uncounted, plain);
      expect_plain("without occlusion", first, unoccluded, plain);
      if (step % 5 == 0) {
        expect_plain("on a renderer that skips frames", second, lagging, plain);
        expect_plain_capture();
      }
      add_up(counted.stats().value());
    }
    // Both paths read one copy of the scene, which a fresh copy must agree with.
    View reference = plain_view();
    View fresh{settings};
    expect_plain("on a fresh copy", shared_renderer(GetParam().gpu, 2), fresh, draw(first, reference));
  }

  void add_up(const FrameStats& stats) {
    EXPECT_EQ(stats.objects, stats.frustum_culled + stats.too_small + stats.occluded + stats.drawn + stats.unresolved);
    total.frustum_culled += stats.frustum_culled;
    total.occluded += stats.occluded;
    total.drawn += stats.drawn;
    total.draws.transparent += stats.draws.transparent;
  }

  const Device& device = shared_device(GetParam().gpu);
  Renderer& first = shared_renderer(GetParam().gpu);
  Renderer& second = shared_renderer(GetParam().gpu, 1);
  OwnTarget target = target_with(reads_multisampled() ? GetParam().samples : 1);
  // Hysteresis is history, which the plain path does not share.
  ViewSettings settings{.layers = default_layer, .level_hysteresis = 0, .rasteriser = Rasteriser::hardware};
  std::optional<RandomScene> world;
  FrameStats total;
};

TEST_P(Oracle, FastPathGivesThePlainPathsDepthAndObjects) {
  for (std::uint32_t seed = GetParam().first_seed; seed < GetParam().first_seed + seeds; ++seed) {
    run(seed);
  }
  // Each stage had work to do.
  for (const std::uint64_t objects : {total.frustum_culled, total.occluded, total.drawn}) {
    EXPECT_GT(objects, seeds * steps * 15);
  }
  EXPECT_GT(total.draws.transparent, seeds * steps);
}

INSTANTIATE_TEST_SUITE_P(RandomScenes, Oracle,
                         testing::Values(Trial{"Native", Gpu::native, 1, 100}, Trial{"NativeMsaa", Gpu::native, 4, 229},
                                         Trial{"Portable", Gpu::portable, 1, 300},
                                         Trial{"ManyPagesMsaa", Gpu::adopted, 4, 418}),
                         testing::PrintToStringParamName{});

}  // namespace
}  // namespace myriad::test
