// Growth, limits, and memory that comes back.
#include <deque>

#include "base/heap_bytes.hpp"
#include "render/mirror/range_allocator.hpp"
#include "render/render_fixture.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using render::Range;
using render::RangeAllocator;
using Capacity = RenderTest;

TEST(RangeAllocator, TakesTheSmallestGapThatFits) {
  RangeAllocator ranges;
  const std::array held{ranges.allocate(10), ranges.allocate(1), ranges.allocate(4), ranges.allocate(1)};
  ranges.free(held[0]);
  ranges.free(held[2]);
  EXPECT_EQ(ranges.allocate(3), (Range{11, 3}));
  EXPECT_EQ(ranges.allocate(2), (Range{0, 2}));
  EXPECT_EQ(ranges.allocate(9), (Range{16, 9}));
}

TEST(RangeAllocator, StopsAtItsLimit) {
  RangeAllocator ranges;
  EXPECT_EQ(ranges.allocate(8, 8), (Range{0, 8}));
  EXPECT_EQ(ranges.allocate(1, 8), std::nullopt);
  EXPECT_EQ(ranges.allocate(0, 8), Range{});
  EXPECT_TRUE(refuses([&] { return ranges.allocate(0xffffffff); }, "2^32", ErrorCode::limit));
}

TEST(RangeAllocator, NeverOverlapsAndJoinsAllThatIsFreed) {
  Dice dice{1};
  RangeAllocator ranges;
  std::vector<Range> held;
  std::vector<bool> taken(20'000);
  const auto set = [&](Range range, bool value) {
    for (std::uint32_t index = range.first; index < range.end(); ++index) {
      ASSERT_NE(taken.at(index), value);
      taken[index] = value;
    }
  };
  for (int step = 0; step < 2000 || !held.empty(); ++step) {
    if (step < 2000 && (held.empty() || dice.below(5) < 3)) {
      set(held.emplace_back(ranges.allocate(static_cast<std::uint32_t>(dice.below(20)))), true);
    } else {
      std::swap(held[dice.below(held.size())], held.back());
      set(held.back(), false);
      ranges.free(held.back());
      held.pop_back();
    }
  }
  EXPECT_EQ(ranges.end(), 0U);
}

TEST_F(Capacity, EveryObjectIsDrawnAsCountsPassDoublingPoints) {
  size = {300, 240};
  camera = Camera::orthographic({.eye = {149.5, -119.5, 10}, .target = {149.5, -119.5, 0}, .height = 240});
  std::vector<Mesh> meshes(301);
  std::ranges::generate(meshes, [&] { return scene.add_mesh(square_data()); });
  const std::array materials{unlit(white), unlit(white, AlphaMode::masked)};
  Image expected = Image::filled(size, encoded(black));
  View portable_view{view.settings};
  std::uint32_t index = 0;
  for (const std::uint32_t count : {1, 2, 3, 65, 256, 257, 1025, 4097, 65'537, 72'000}) {
    for (; index < count; ++index) {  // one for each pixel
      const Color color = std::array{red, green, blue, white}[index * 7 / 3 % 4];
      const std::uint32_t row = index / size.width;
      scene.add({.mesh = meshes[index % meshes.size()],
                 .material = materials[index / 5 % 2],
                 .position = {index % size.width, -1.0 * row, -1.0 * (index % 97)},
                 .color = color});
      expected.pixels[index] = encoded(color);
    }
    for (const Gpu kind : {Gpu::native, Gpu::portable}) {
      use(kind);
      ASSERT_TRUE(same(frame(), expected)) << count << " objects";
      std::swap(view, portable_view);
    }
  }
}

TEST_F(Capacity, ObjectsOnBothSidesOfAPageAreDrawnAtDefaultLimits) {
  use(Gpu::portable);
  constexpr std::size_t page_slots = 1 << 20;
  Mat4 off_screen{1};
  off_screen[3].x = 1000;
  const std::vector<Node> nodes =
      scene.add_copies({.mesh = square, .material = unlit(red)}, std::vector<Mat4>(page_slots + 300, off_screen));
  frame();
  const std::array shown{nodes.front(), nodes[page_slots - 1], nodes[page_slots], nodes.back()};
  for (std::size_t index = 0; index < shown.size(); ++index) {
    shown[index].set_position({-1.5 + static_cast<double>(index), 0, 0});
  }
  nodes.back().set_opacity(0.5F);
  const Image picture = frame();
  EXPECT_EQ(count_of(picture, red), 3 * 64U);
  EXPECT_TRUE(shows(at(picture, {1.5, 0, 0}), {0.5F, 0, 0}));

  const Capture data = capture({.color = false, .ids = true});
  const FrameStats stats = counted_frame();
  for (const Node node : shown) {
    EXPECT_EQ(at(data.ids, node.position()), node.id());
    EXPECT_EQ(outcome(node), Outcome::drawn);
  }
  EXPECT_EQ(stats.frustum_culled, nodes.size() - shown.size());
  EXPECT_EQ(std::ranges::count(stats.unfolded, UnfoldedReason::page, &Unfolded::reason), 1);
}

TEST_F(Capacity, AddingAndRemovingTenThousandTimesLeavesMemoryFlat) {
  std::deque<Node> living;
  const auto churn = [&](std::uint32_t cycles) {
    for (std::uint32_t cycle = 0; cycle < cycles; ++cycle) {
      const Texture texture = scene.add_texture(Image::filled({1 + (cycle % 2), 1}, encoded(green)));
      living.push_back(scene.add({.mesh = scene.add_mesh(cycle % 4 == 0 ? shapes::box() : square_data()),
                                  .material = scene.add_material({.unlit = true, .base_color_map = {texture}})}));
      living.back().set_material_override({.roughness = 1});
      if (living.size() > 40) {
        const Part part = living.front().parts().front();
        scene.remove(part.material.desc().base_color_map.texture);
        scene.remove(part.material);
        scene.remove(part.mesh);
        scene.remove(living.front());
        living.pop_front();
      }
      if (cycle % 40 == 39) {
        EXPECT_EQ(count_of(frame(), green), 64U);
      }
    }
    const MemoryUse use = counted_frame().memory;
    view.settings.statistics = false;
    return std::array{use.objects, use.geometry, use.textures, use.visibility, use.targets, use.staging};
  };
  view.settings.occlusion = false;  // its coming and going is not growth
  const auto gpu_before = churn(3000);
  // A leak shows in every round; a driver's own pools grow in a step now and then.
  double least_growth = std::numeric_limits<double>::max();
  for (int round = 0; round < 5; ++round) {
    const auto heap_before = static_cast<double>(heap_bytes());
    const auto gpu_after = churn(2000);
    least_growth = std::min(least_growth, static_cast<double>(heap_bytes()) - heap_before);
    for (std::size_t kind = 0; kind < gpu_after.size(); ++kind) {
      EXPECT_LE(gpu_after[kind], gpu_before[kind]) << "kind " << kind;
    }
  }
  EXPECT_LT(least_growth, 2000 * 16) << "the smallest allocation, lost in each cycle";
}

TEST_F(Capacity, RemovedMeshesAndTexturesGiveTheirMemoryBack) {
  add_square(matte);
  const MemoryUse before = counted_frame().memory;
  const Mesh cloud = scene.add_mesh({.topology = Topology::points, .positions = std::vector<Vec3>(3'000'000)});
  const Texture texture = scene.add_texture(Image::filled({256, 256}));
  scene.add_material({.base_color_map = {texture}});
  const MemoryUse loaded = counted_frame().memory;
  EXPECT_GE(loaded.geometry, 48'000'000U);
  EXPECT_EQ(loaded.textures, 256U * 256 * 4 * 4 / 3);

  scene.remove(cloud);
  scene.remove(texture);
  const MemoryUse after = counted_frame().memory;
  EXPECT_LE(after.geometry, 2 * before.geometry);
  EXPECT_EQ(after.textures, 0U);
  EXPECT_TRUE(frame_is_plain());
}

}  // namespace
}  // namespace myriad::test
