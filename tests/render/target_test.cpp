// Formats, viewports, and a host application's textures and encoder.
#include <myriad/webgpu.hpp>

#include "gpu/commands.hpp"
#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

using gpu::Format;

struct Kind {
  Format color = Format::rgba8_srgb;
  Format depth = Format::none;
  std::uint32_t samples = 1;
  bool msaa = false;
};

void PrintTo(const Kind& kind, std::ostream* out) {
  *out << "color " << static_cast<int>(kind.color) << ", depth " << static_cast<int>(kind.depth) << ", samples "
       << kind.samples << ", MSAA " << kind.msaa;
}

/// One of each way in which a frame reaches its target.
const std::vector<Kind> routes{{},
                               {.msaa = true},
                               {.color = Format::bgra8},
                               {.color = Format::bgra8, .depth = Format::depth32},
                               {.depth = Format::depth32},
                               {.samples = 4},
                               {.depth = Format::depth32, .samples = 4}};

class Targets : public RenderTest {
 protected:
  OwnTarget make(const Kind& kind) {
    view.settings.msaa = kind.msaa;
    return {renderer->device(), {size, kind.color, kind.depth, kind.samples}};
  }
  Image draw(const OwnTarget& own, bool keep = false) {
    renderer->render(scene, camera, view, own.target(keep));
    renderer->device().wait();
    return own.picture();
  }
};

/// The host's own command encoder.
class Encoder {
 public:
  explicit Encoder(const Device& device)
      : queue_{wgpuDeviceGetQueue(device.native())},
        encoder_{wgpuDeviceCreateCommandEncoder(device.native(), nullptr)} {}
  [[nodiscard]] WGPUCommandEncoder get() const { return encoder_.get(); }
  void submit() const {
    const gpu::Shared finished{wgpuCommandEncoderFinish(get(), nullptr)};
    WGPUCommandBuffer raw = finished.get();
    wgpuQueueSubmit(queue_.get(), 1, &raw);
  }

 private:
  gpu::Shared<WGPUQueueImpl> queue_;
  gpu::Shared<WGPUCommandEncoderImpl> encoder_;
};

TEST_F(Targets, UnlitHalfIsWrittenAs188InEveryFormat) {
  add_square(unlit({0.5F, 1, 0}));
  view.settings.background = {0.5F, 0.2F, 0.1F};
  for (const Format format :
       {Format::rgba8, Format::rgba8_srgb, Format::bgra8, Format::bgra8_srgb, Format::rgb10a2, Format::rgba16_float}) {
    for (const Kind& kind : {Kind{format}, Kind{.color = format, .msaa = true}, Kind{format, Format::depth32},
                             Kind{format, Format::depth32, 4}}) {
      const Image picture = draw(make(kind));
      // Linear 0.5 is 187.52, which ten bits hold as 187.45.
      for (const Rgba8 pixel : {at(picture), picture.at(0, 0)}) {
        EXPECT_NEAR(pixel.r, 188, format == Format::rgb10a2 ? 1 : 0) << testing::PrintToString(kind);
      }
      EXPECT_TRUE(shows(at(picture), {0.5F, 1, 0})) << testing::PrintToString(kind);
      EXPECT_TRUE(shows(picture.at(0, 0), view.settings.background)) << testing::PrintToString(kind);
    }
  }
}

TEST_F(Targets, BlendingIsLinearInEveryFormat) {
  add_square(unlit({1, 1, 1, 0.25F}, AlphaMode::blended));
  for (const Format format : {Format::rgba8, Format::bgra8_srgb, Format::rgb10a2, Format::rgba16_float}) {
    EXPECT_TRUE(shows(at(draw(make({format}))), Color::grey(0.25F))) << static_cast<int>(format);
  }
}

TEST_F(Targets, FloatTargetHoldsLinearLightAboveOneWithPremultipliedAlpha) {
  add_square(scene.add_material({.emissive = {8, 0.5F, 0}}));
  view.settings.background = {1, 0.5F, 0, 0.5F};
  const OwnTarget own = make({Format::rgba16_float});
  draw(own);
  const ImageOf<Vec4> texels = read_texels(own.device, own.color);
  EXPECT_EQ(at(texels), (Vec4{8, 0.5F, 0, 1}));
  EXPECT_EQ(texels.at(0, 0), (Vec4{0.5F, 0.25F, 0, 0.5F}));
}

TEST_F(Targets, CallersDepthIsReversedAndServesOcclusionInEveryFormat) {
  add_square(unlit(red), {0, 0, -15}, 2);
  add_square(unlit(green), {0, 0, -30});
  view.settings.statistics = true;
  for (const Format format : {Format::depth16, Format::depth24, Format::depth24_stencil8, Format::depth32}) {
    restart_view();
    const OwnTarget own = make({.depth = format});
    for (int count = 0; count < 3; ++count) {
      EXPECT_EQ(count_of(draw(own), red), 256U);
    }
    const ImageOf<Vec4> depth = read_texels(own.device, own.depth);
    EXPECT_NEAR(at(depth).r, 0.75, 1e-4);
    EXPECT_EQ(depth.at(0, 0).r, 0);
    EXPECT_EQ(view.stats()->occluded, 1U);
  }
}

TEST_F(Targets, EdgesAreSmoothWithMsaaOrAMultisampledTarget) {
  add_square(unlit(white), {0.5 + (1.0 / 16), 0, 0});  // its edge halves column 16
  for (const Kind& kind : {Kind{.msaa = true}, Kind{.color = Format::rgba8, .msaa = true}, Kind{.samples = 4},
                           Kind{.depth = Format::depth32, .samples = 4}}) {
    EXPECT_TRUE(shows(draw(make(kind)).at(16, 16), Color::grey(0.5F))) << testing::PrintToString(kind);
  }
}

TEST_F(Targets, KeepDrawsOverWhatIsThere) {
  add_square(unlit(red), {-1, 0, 0}).set_layers(1);
  add_square(unlit(green), {1, 0, 0}).set_layers(2);
  for (const Kind& kind : routes) {
    const OwnTarget own = make(kind);
    view.settings.layers = 1;
    view.settings.background = blue;
    draw(own);
    view.settings.layers = 2;
    view.settings.background = white;
    const Image picture = draw(own, true);
    EXPECT_EQ(count_of(picture, red), 64U) << testing::PrintToString(kind);
    EXPECT_EQ(count_of(picture, green), 64U) << testing::PrintToString(kind);
    EXPECT_EQ(count_of(picture, blue), 1024U - 128) << testing::PrintToString(kind);
  }
}

TEST_F(Targets, KeptDepthHidesWhatIsBehindIt) {
  add_square(unlit(red), {0, 0, 1}).set_layers(1);
  add_square(unlit(green), DVec3{0}, 2).set_layers(2);
  const OwnTarget own = make({.depth = Format::depth32});
  view.settings.layers = 1;
  draw(own);
  view.settings.layers = 2;
  EXPECT_EQ(count_of(draw(own, true), green), 256U - 64);
}

TEST_F(Targets, EachViewportIsAPictureOfItsOwnAndTouchesNothingElse) {
  add_square(unlit(white), {1, 1, 0});
  add_square(unlit(white), {1, 1, -1}, 0.5F);
  size = {64, 48};
  // The last reaches outside the target.
  const std::array views{std::pair{Rect{3, 5, 16, 16}, red}, std::pair{Rect{19, 1, 24, 16}, green},
                         std::pair{Rect{38, 38, 32, 32}, blue}};
  Image expected = Image::filled(size, encoded(black));
  for (const auto& [area, background] : views) {
    const Image alone =
        renderer->capture(scene, camera, {area.width, area.height}, {.view = {.background = background}}).color;
    for (std::uint32_t y = area.y; y < std::min(size.height, area.y + area.height); ++y) {
      std::copy_n(&alone.at(0, y - area.y), std::min(area.width, size.width - area.x), &expected.at(area.x, y));
    }
  }
  for (const Kind& kind : routes) {
    const OwnTarget own = make(kind);
    draw(own);
    renderer->render(Scene{}, camera, view, own.target());
    for (const auto& [area, background] : views) {
      View part{{.viewport = area, .background = background, .msaa = kind.msaa}};
      for (int count = 0; count < 3; ++count) {
        renderer->render(scene, camera, part, own.target());
      }
    }
    EXPECT_TRUE(same(own.picture(), expected)) << testing::PrintToString(kind);
  }
}

TEST_F(Targets, OcclusionInAViewportReadsThatViewportsDepth) {
  add_square(unlit(red), {-1, 0, 1}, 2);
  const Node hidden = add_square(unlit(green), {-1, 0, 0});
  const Node seen = add_square(unlit(green), {1, 0, 0});
  size = {64, 48};
  const OwnTarget own = make({.depth = Format::depth32});
  view.settings.viewport = Rect{17, 11, 32, 32};
  view.settings.statistics = true;
  for (int count = 0; count < 3; ++count) {
    EXPECT_EQ(count_of(draw(own), green), 64U);
  }
  EXPECT_EQ(outcome(hidden), Outcome::occluded);
  EXPECT_EQ(outcome(seen), Outcome::drawn);
}

TEST_F(Targets, ViewportThatIsEmptyOrOutsideDrawsNothing) {
  const OwnTarget own = make({});
  draw(own);
  view.settings.background = red;
  for (const Rect area : {Rect{4, 4, 0, 9}, Rect{32, 0, 9, 9}, Rect{0xfffffff0, 0xfffffff0, 99, 99}}) {
    view.settings.viewport = area;
    EXPECT_EQ(count_of(draw(own), black), 1024U);
  }
}

TEST_F(Targets, SizeMayBeZeroOneOrOddAndChangeEveryFrame) {
  use_perspective();
  add_square(unlit(red), {0, 0, -1}, 2000);
  add_square(unlit(green), {0, 0, -2});
  for (const bool msaa : {false, true}) {
    view.settings.msaa = msaa;
    restart_view();
    for (const Size next :
         std::vector<Size>{{0, 0}, {1, 1}, {257, 129}, {0, 7}, {3, 1}, {1, 300}, {513, 2}, {33, 65}}) {
      size = next;
      EXPECT_TRUE(same(frame(), Image::filled(size, encoded(red)))) << size.width << 'x' << size.height;
    }
  }
}

TEST_F(Targets, TwoFramesInOneEncoderEachShowTheSceneAsItWas) {
  use(Gpu::adopted);
  const Material paint = unlit(red);
  const Node node = add_square(paint, {-1, 0, 0});
  const Node glass = add_square(unlit(blue, AlphaMode::blended), {0, 1, 0});
  const OwnTarget before = make({});
  const OwnTarget after = make({});
  const Encoder encoder{renderer->device()};
  renderer->render(scene, camera, view, before.target(), encoder.get());

  node.set_position({1, 0, 0});
  paint.set({.base_color = green, .unlit = true});
  scene.remove(glass);
  scene.add_copies({.mesh = scene.add_mesh(shapes::torus()), .visible = false}, std::vector<Mat4>(2000, Mat4{1}));
  add_square(unlit(white, AlphaMode::blended), {0, -1, 0});
  camera.position.y = -0.5;
  renderer->render(scene, camera, view, after.target(), encoder.get());
  EXPECT_EQ(before.picture().at(0, 0), Rgba8{}) << "it was submitted already";

  encoder.submit();
  EXPECT_TRUE(same(after.picture(), plain_picture()));
  camera.position.y = 0;
  const Image first = before.picture();
  EXPECT_TRUE(shows(at(first, {-1, 0, 0}), red));
  EXPECT_TRUE(shows(at(first, {0, 1, 0}), blue));
  EXPECT_EQ(count_of(first, black), 1024U - 128);
}

TEST_F(Targets, StatisticsOfACallersEncoderComeBackOnceItIsSubmitted) {
  use(Gpu::adopted);
  const Node node = add_square(unlit(red));
  view.settings.statistics = true;
  const OwnTarget own = make({});
  for (int count = 0; count < 20; ++count) {
    node.set_position({count / 19.0, 0, 0});
    const Encoder encoder{renderer->device()};
    renderer->render(scene, camera, view, own.target(), encoder.get());
    encoder.submit();
    renderer->device().wait();
  }
  EXPECT_GE(view.stats().value().frame, 17U);
  EXPECT_TRUE(shows(at(own.picture(), {1.4, 0, 0}), red));

  renderer->submitted();
  renderer->device().wait();
  EXPECT_EQ(view.stats()->frame, 20U);
  EXPECT_EQ(view.stats()->drawn, 1U);
}

TEST_F(Targets, UploadBuffersGoRoundThoughNobodySaysThatTheyWereSubmitted) {
  const Node node = add_square(unlit(red));
  const OwnTarget own = make({});
  gpu::Context& context = gpu::Context::of(renderer->device());
  // Every buffer, view and sampler takes a serial number.
  const auto made_in_twenty_frames = [&](bool says_so) {
    const std::uint64_t before = context.create_buffer(4, 0, "a count").serial;
    for (int count = 0; count < 20; ++count) {
      node.translate({0.01, 0, 0});
      const Encoder encoder{renderer->device()};
      renderer->render(scene, camera, view, own.target(), encoder.get());
      encoder.submit();
      if (says_so) {
        renderer->submitted();
      }
      renderer->device().wait();
    }
    return context.create_buffer(4, 0, "a count").serial - before;
  };
  made_in_twenty_frames(false);
  const std::uint64_t unsaid = made_in_twenty_frames(false);
  EXPECT_EQ(unsaid, made_in_twenty_frames(true));
}

TEST_F(Targets, EncodersMayBeSubmittedTogetherLater) {
  const Node node = add_square(unlit(red));
  const OwnTarget own = make({});
  std::vector<Encoder> encoders;
  for (int count = 0; count < 6; ++count) {
    node.set_position({count / 5.0, 0, 0});
    renderer->render(scene, camera, view, own.target(), encoders.emplace_back(renderer->device()).get());
    renderer->device().wait();
  }
  std::ranges::for_each(encoders, &Encoder::submit);
  EXPECT_TRUE(shows(at(own.picture(), {1.4, 0, 0}), red));
}

TEST_F(Targets, CallbackOfAFrameInACallersEncoderMayCaptureOrDestroyAnything) {
  for (int victim = 0; victim < 4; ++victim) {
    auto own_scene = std::make_unique<Scene>();
    own_scene->add({.mesh = own_scene->add_mesh(square_data()), .material = own_scene->add_material({.unlit = true})});
    auto own_view = std::make_unique<View>(view.settings);
    auto own_renderer = std::make_unique<Renderer>(renderer->device());
    auto target = std::make_unique<OwnTarget>(make({}));
    std::size_t seen = 0;
    own_renderer->pick(scene, camera, {}, size, {}, [&](const auto&) {
      seen = count_of(own_renderer->capture(*own_scene, camera, size, {.view = view.settings}).color, white);
      victim == 0   ? own_scene.reset()
      : victim == 1 ? own_view.reset()
      : victim == 2 ? own_renderer.reset()
                    : target.reset();
    });
    const Encoder encoder{renderer->device()};
    own_renderer->render(*own_scene, camera, *own_view, target->target(), encoder.get());
    encoder.submit();
    EXPECT_EQ(seen, 64U) << victim;
    if (victim == 1 || victim == 2) {
      EXPECT_EQ(count_of(target->picture(), white), 64U) << victim;
    }
  }
}

TEST_F(Targets, UnusableTargetsAreRefusedAndTheRendererGoesOn) {
  use(Gpu::adopted);
  add_square(unlit(red));
  const OwnTarget good = make({.depth = Format::depth32});
  const OwnTarget integer = make({Format::rgba32_uint});
  const OwnTarget multisampled = make({.depth = Format::depth32, .samples = 4});
  const OwnTarget small{good.device, {.size = {8, 8}, .depth = Format::depth32}};
  const auto drawing = [&](const gpu::Texture& color, const gpu::Texture& depth) {
    const Target target{color.handle.get(), depth.handle.get()};
    return [target, this] { renderer->render(scene, camera, view, target); };
  };
  EXPECT_TRUE(refuses(drawing(integer.color, {}), "colour format", ErrorCode::unsupported));
  EXPECT_TRUE(refuses(drawing(good.depth, {}), "colour format", ErrorCode::unsupported));
  EXPECT_TRUE(refuses(drawing(good.color, integer.color), "depth format"));
  EXPECT_TRUE(refuses(drawing(good.color, small.depth), "8x8"));
  EXPECT_TRUE(refuses(drawing(good.color, multisampled.depth), "4 samples"));
  EXPECT_EQ(count_of(draw(good), red), 64U);
}

TEST_F(Targets, LayerAndMipChooseTheImageThatIsDrawn) {
  gpu::Context& context = gpu::Context::of(renderer->device());
  const gpu::Texture array =
      context.create_texture({.size = {64, 64}, .format = Format::rgba8_srgb, .mips = 2, .layers = 2}, "array");
  const gpu::Texture depths = context.create_texture({.size = size, .format = Format::depth32, .layers = 2}, "depths");
  const OwnTarget copy = make({});
  const auto picture_of = [&](std::uint32_t layer) {
    gpu::Staging staging{context};
    gpu::Commands commands{context, staging};
    commands.copy(array, {.mip = 1, .layer = layer}, copy.color, {});
    context.advance(commands.submit());
    return copy.picture();
  };
  const Node node = add_square(unlit(white));
  Target target{.color = array.handle.get(), .depth = depths.handle.get(), .mip = 1};
  for (const std::uint32_t layer : {0U, 1U}) {
    node.set_color(layer == 0 ? red : green);
    target.layer = target.depth_layer = layer;
    renderer->render(scene, camera, view, target);
  }
  EXPECT_EQ(count_of(picture_of(0), red), 64);
  EXPECT_EQ(count_of(picture_of(1), green), 64);
  target.layer = 2;
  EXPECT_THROW(renderer->render(scene, camera, view, target), Error);
}

TEST_F(Targets, ViewServesInPlaceOfATexture) {
  add_square(unlit(red));
  for (const Kind& kind : routes) {
    const OwnTarget own = make(kind);
    const WGPUTextureFormat format = wgpuTextureGetFormat(own.color.handle.get());
    renderer->render(scene, camera, view,
                     Target{.depth = own.depth.handle.get(),
                            .color_view = {own.color.view.handle.get(), size, format, kind.samples}});
    EXPECT_EQ(count_of(own.picture(), red), 64) << testing::PrintToString(kind);
  }
}

TEST_F(Targets, ViewBesideATextureIsRefused) {
  const OwnTarget own = make({});
  const Target both{.color = own.color.handle.get(), .color_view = {own.color.view.handle.get(), size}};
  EXPECT_THROW(renderer->render(scene, camera, view, both), Error);
}

TEST_F(Targets, TotalOfDrawsCountsEveryPass) {
  view.settings.occlusion = false;
  add_square(matte);
  add_square(unlit(red, AlphaMode::additive));
  EXPECT_EQ(counted_frame().draws.total, 2);
  scene.add().set_light(DirectionalLight{.casts_shadows = true});
  EXPECT_EQ(counted_frame().draws.total, 3);
  view.settings.effects.fxaa = true;
  EXPECT_EQ(counted_frame().draws.total, 3);  // the map is kept
}

}  // namespace
}  // namespace myriad::test
