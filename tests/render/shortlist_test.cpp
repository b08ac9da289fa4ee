// Objects that were added in random order, so that every chunk reaches all over the scene.
#include "render/visibility/shortlist.hpp"

#include <myriad/fixed_step.hpp>

#include "render/render_fixture.hpp"
#include "render/renderer_resources.hpp"
#include "render/visibility/visibility.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

constexpr double reach = 40;

class Shortlist : public RenderTest {
 protected:
  Shortlist() {
    size = {96, 96};
    use_perspective();
  }

  void add_boxes(std::size_t count, DVec3 center = DVec3{0}, Node parent = {}) {
    for (std::size_t done = 0; done < count; ++done) {
      nodes.push_back(scene.add({.mesh = box,
                                 .material = matte,
                                 .position = center + dice.point(reach),
                                 .rotation = dice.rotation(),
                                 .scale = dice.scale() * (done % 100 == 0 ? 6.F : 0.5F),
                                 .parent = parent}));
    }
  }

  /// The camera's, with each span that lists none written out.
  std::vector<std::uint32_t> listed_slots() {
    render::RendererResources shared{gpu::Context::of(renderer->device())};
    gpu::Readback words;
    std::uint32_t spans = 0;
    shared.record(render::id_of(scene), render::UploadBudget::unlimited, nullptr, false,
                  [&](render::SceneMirror& mirror, render::Timeline&, gpu::Commands& commands) {
                    render::FrameUniforms uniforms =
                        render::make_viewpoint(camera, view.settings, size, {0, 0, size.width, size.height}).uniforms;
                    uniforms.options |= render::option::skips_chunks;
                    render::ViewTable table;
                    table.upload({&uniforms, 1}, commands);
                    render::Visibility visibility{shared.cache, mirror, render::Visibility::For::depth};
                    std::vector<render::PageHistory> history;
                    visibility.begin(history, commands);
                    visibility.run({render::Phase::first, {}, table}, history, commands);
                    const render::PageLists& lists = visibility.lists().front();
                    spans = render::divide_up(lists.parameters.object_chunks, render::shortlist::span_chunks);
                    words = commands.read(lists.shortlist, lists.shortlist.size);
                    commands.submit();
                  });
    renderer->device().wait();
    std::vector<std::uint32_t> slots;
    for (std::size_t span = 0; span < spans; ++span) {
      const auto own = words->as<std::uint32_t>().subspan(span * render::shortlist::span_words);
      std::ranges::copy(own.subspan(1, std::min(own[0], render::shortlist::span_words - 1)), std::back_inserter(slots));
    }
    return slots;
  }

  /// A view with statistics lists every slot.
  testing::AssertionResult frames_are_as_with_all_slots() {
    const Image picture = frame();
    View counted{view.settings};
    std::swap(view, counted);
    const std::uint64_t drawn = counted_frame().drawn;
    const Image expected = frame();
    std::swap(view, counted);
    return drawn > 100 ? same(picture, expected) : testing::AssertionFailure() << "only " << drawn << " are drawn";
  }

  Dice dice{16};
  std::vector<Node> nodes;
};

TEST_F(Shortlist, HoldsWhatIsInViewInOrderAndLittleElse) {
  for (const DVec3 center : {DVec3{0}, DVec3{1e5, -1e5, 1e4}}) {
    scene.remove(std::exchange(nodes, {}));
    add_boxes(20'000, center);
    camera.position = center;
    std::ranges::for_each(std::span{nodes}.first(5000), [](Node node) { node.set_visible(false); });
    const std::vector<std::uint32_t> slots = listed_slots();
    EXPECT_EQ(std::ranges::adjacent_find(slots, std::greater_equal{}), slots.end());
    const FrameStats stats = counted_frame();
    for (const Node node : nodes) {
      if (outcome(node) > Outcome::frustum_culled) {
        EXPECT_TRUE(std::ranges::binary_search(slots, detail::Access::ref(node).index));
      }
    }
    // The view has a sixth of the cube.
    const auto in_view = static_cast<double>(stats.objects - stats.frustum_culled);
    EXPECT_NEAR(in_view, 15'000.0 / 6, 300);
    EXPECT_LT(static_cast<double>(slots.size()), 1.2 * in_view);
  }
}

TEST_F(Shortlist, FollowsEveryWayOfMovingInPicturesAndShadows) {
  scene.add().set_light(DirectionalLight{.toward_light = {1, 2, 1}, .casts_shadows = true});
  scene.set_ambient(Color::grey(0.2F));
  view.settings.shadows.map_size = 128;
  const Node parent = scene.add();
  add_boxes(6000);
  add_boxes(4000, DVec3{0}, parent);
  FixedStep clock{{.rate = 1}};
  for (int step = 0; step < 8; ++step) {
    SCOPED_TRACE(step);
    const auto edit = [&](double /*seconds*/) {
      parent.rotate_y(0.3F);
      for (int count = 0; count < 200; ++count) {
        nodes[dice.below(6000)].set_position(dice.point(reach));
        dice.one_of(nodes).set_visible(count % 4 != 0);
      }
    };
    if (step < 5) {
      edit(1);
    } else {
      clock.advance(scene, step == 5 ? 1.3 : 0.6, edit);
    }
    if (step == 3) {
      box.set(shapes::box({4, 0.5F, 0.5F}));
    }
    camera.rotation = dice.rotation();
    restart_view();  // shadow maps are fitted by their history
    const Image picture = frame();
    EXPECT_LT(count_of(picture, black), picture.pixels.size() * 9 / 10);
    EXPECT_TRUE(is_plain(picture));
  }
}

TEST_F(Shortlist, KeepsTheOrderOfCoincidentObjectsWhetherFewOrMostAreInView) {
  add_boxes(9000);
  for (std::size_t index = 0; index < 60; ++index) {
    const Node node = nodes[150 * index];
    node.set_matrix(DMat4{1});
    node.set_position({0, 0, -1.5});
    node.set_color({static_cast<float>(index) / 60, 1, 0});
  }
  scene.set_ambient(white);
  view.settings.occlusion = false;
  EXPECT_TRUE(frames_are_as_with_all_slots());
  camera.position.z = 3 * reach;
  EXPECT_TRUE(frames_are_as_with_all_slots());
}

TEST_F(Shortlist, FarOutliersAndObjectsThatAreNeverCulledLoseNothing) {
  add_boxes(3000);
  scene.set_ambient(white);
  nodes[10].set_position({1e12, 0, 0});
  nodes[300].set_position({0, 0, 1e4});
  nodes[600].set_position({0, 0, reach});
  nodes[600].set_never_culled(true);
  nodes[900].set_scale(Vec3{0});
  EXPECT_TRUE(std::ranges::binary_search(listed_slots(), detail::Access::ref(nodes[600]).index));
  EXPECT_TRUE(frames_are_as_with_all_slots());
}

}  // namespace
}  // namespace myriad::test
