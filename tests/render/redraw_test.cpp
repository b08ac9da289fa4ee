#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

class Redraws : public RenderTest {
 protected:
  /// How many frames a loop that draws on demand would draw, a sixtieth of a second apart; up to 100.
  int frames_drawn() {
    int count = 0;
    for (; count < 100 && renderer->needs_frame(scene, camera, view); ++count) {
      frame();
      scene.advance(1.0 / 60);
    }
    return count;
  }

  Node node = add_square(matte);
};

TEST_F(Redraws, DrawingIntoATextureWakesOnlyTheViewsThatShowOnTargets) {
  const Texture screen = scene.add_texture(Image::filled({4, 4}));
  View first;
  View second;
  ASSERT_LT(frames_drawn(), 100);
  renderer->render(scene, camera, first, screen);
  renderer->render(scene, camera, second, screen);
  EXPECT_FALSE(renderer->needs_frame(scene, camera, first));
  EXPECT_FALSE(renderer->needs_frame(scene, camera, second));
  EXPECT_EQ(frames_drawn(), 1);
}

TEST_F(Redraws, StillSceneIsDrawnOnceAndEachKindOfChangeOnceMore) {
  EXPECT_EQ(frames_drawn(), 1);
  EXPECT_FALSE(renderer->busy(scene));
  const std::vector<std::function<void()>> changes{
      [&] { node.translate({1, 0, 0}); },
      [&] { node.set_color(red); },
      [&] { matte.set({.metallic = 1}); },
      [&] { add_sun({0, 0, 1}); },
      [&] { scene.set_ambient(green); },
      [&] { scene.set_fog(Fog{}); },
      [&] { scene.set_sky(GradientSky{}); },
      [&] { camera.position.x += 1; },
      [&] { camera.lens = PerspectiveLens{}; },
      [&] { view.settings.effects.bloom.emplace(); },
      [&] { scene.remove(node); },
      [&] { scene.clear(); },
  };
  for (std::size_t index = 0; index < changes.size(); ++index) {
    changes[index]();
    EXPECT_EQ(frames_drawn(), 1) << index;
  }
}

TEST_F(Redraws, ChangeThatACaptureTookInStillNeedsAFrame) {
  frames_drawn();
  node.translate({1, 0, 0});
  capture();
  EXPECT_EQ(frames_drawn(), 1);
}

TEST_F(Redraws, TemporalAntiAliasingIsLeftToSettle) {
  view.settings.effects.taa = true;
  EXPECT_EQ(frames_drawn(), 16);
}

TEST_F(Redraws, PlayingSpriteSheetIsNeverStill) {
  node.set_sprite_sheet(SpriteSheet{.columns = 2, .frame_rate = 10});
  EXPECT_EQ(frames_drawn(), 100);
  EXPECT_TRUE(renderer->busy(scene));
}

TEST_F(Redraws, RendererIsBusyUntilAPickComesBack) {
  frames_drawn();
  renderer->pick(scene, camera, view.settings, size, {0, 0, 1, 1}, [](const auto&) {});
  EXPECT_TRUE(renderer->busy(scene));
  renderer->device().wait();
  EXPECT_FALSE(renderer->busy(scene));
}

TEST_F(Redraws, BurstIsDrawnUntilItsLastParticleHasGone) {
  frames_drawn();
  node.set_emitter(ParticleEmitter{.lifetime = 0.49F, .burst_count = 1});
  EXPECT_TRUE(renderer->busy(scene));
  EXPECT_EQ(frames_drawn(), 31);
  EXPECT_FALSE(renderer->busy(scene));
  scene.set_paused(true);
  for (const float side : {1.0F, 2.0F}) {
    node.set_emitter(ParticleEmitter{.size = side});
    EXPECT_EQ(frames_drawn(), 1);
  }
}

TEST_F(Redraws, HiddenEmitterIsStill) {
  node.set_emitter(ParticleEmitter{});
  EXPECT_EQ(frames_drawn(), 100);
  node.set_visible(false);
  EXPECT_EQ(frames_drawn(), 1);
}

TEST_F(Redraws, EffectPlaysOnlyIfItReadsTheTime) {
  view.settings.effects.passes = {{.wgsl = "fn shade(pixel: Pixel) -> vec4f { return vec4f(1.0); }"}};
  EXPECT_EQ(frames_drawn(), 1);
  view.settings.effects.passes = {{.wgsl = "fn shade(pixel: Pixel) -> vec4f { return vec4f(effect.time); }"}};
  EXPECT_EQ(frames_drawn(), 100);
  EXPECT_TRUE(renderer->take_warnings().empty());
}

TEST_F(Redraws, SpriteIsStillWhileItHoldsOneCell) {
  node.set_sprite_sheet(SpriteSheet{.columns = 2, .scroll = {1, 0}});
  EXPECT_EQ(frames_drawn(), 100);
  node.set_sprite_sheet(SpriteSheet{.columns = 2});
  EXPECT_EQ(frames_drawn(), 1);
  node.set_sprite_sheet({});
  node.set_sprite_clips(SpriteClips{.columns = 2, .clips = {{"once", 0, 2, 4.1F, false}, {"loop", 0, 2}}});
  EXPECT_EQ(frames_drawn(), 31);
  EXPECT_FALSE(renderer->busy(scene));
  node.play_sprite("loop");
  EXPECT_EQ(frames_drawn(), 100);
}

TEST_F(Redraws, ShaderPlaysOnlyIfItReadsTheTime) {
  const auto glowing = [](const std::string& amount) {
    return ShaderDesc{
        .wgsl = "fn surface(in: SurfaceInput, given: Surface) -> Surface { var out = given; out.emissive = vec3f(" +
                amount + "); return out; } // any time"};
  };
  const Shader shader = scene.add_shader(glowing("1.0"));
  matte.edit([&](MaterialDesc& desc) { desc.shader = shader; });
  EXPECT_EQ(frames_drawn(), 1);
  EXPECT_FALSE(renderer->busy(scene));
  for (const char* clock : {"in.time", "time_phase(1.0)", "time_since(0.0, 0.0)"}) {
    shader.set(glowing(clock));
    EXPECT_EQ(frames_drawn(), 100) << clock;
  }
}

TEST_F(Redraws, UnderTaaThePictureHasSettledWhenNoFrameIsNeeded) {
  view.settings.effects.taa = true;
  node.set_material(unlit(white));
  node.set_scale(Vec3{2.3F});
  const RenderTexture target{renderer->device(), size};
  for (const float angle : {0.2F, 0.3F, 0.9F}) {
    node.set_euler({0, 0, angle});
    int count = 0;
    for (; count < 100 && renderer->needs_frame(scene, camera, view); ++count) {
      renderer->render(scene, camera, view, target);
    }
    ASSERT_LT(count, 100);
    const Image last = target.read();
    for (int more = 0; more < 5; ++more) {
      EXPECT_TRUE(same(frame(), last));
    }
    const Image exact = capture().color;
    for (std::size_t index = 0; index < exact.pixels.size(); ++index) {
      const auto light = [&](const Image& image) {
        return linear_from_srgb(static_cast<float>(image.pixels[index].g) / 255);
      };
      ASSERT_NEAR(light(last), light(exact), 0.025) << angle << " " << index;
    }
  }
}

}  // namespace
}  // namespace myriad::test
