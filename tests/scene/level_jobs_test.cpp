#include <myriad/interrupt.hpp>

#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

/// Holds background jobs until the test lets them run.
class HeldJobs final : public JobRunner {
 public:
  void run(std::size_t count, const std::function<void(std::size_t)>& job) override { serial_jobs()->run(count, job); }
  void run_in_background(std::function<void()> job) override { held.push_back(std::move(job)); }
  void release() {
    for (const std::function<void()>& job : std::exchange(held, {})) {
      job();
    }
  }
  std::vector<std::function<void()>> held;
};

class LevelJobs : public testing::Test {
 protected:
  std::shared_ptr<const MeshLevels> published_levels() {
    state.publish();
    return state.meshes[0].levels;
  }

  std::shared_ptr<HeldJobs> jobs = std::make_shared<HeldJobs>();
  Scene scene{{.jobs = jobs}};
  detail::SceneState& state = detail::Access::state(scene);
  Mesh ball = scene.add_mesh(shapes::sphere());
};

TEST_F(LevelJobs, AWaitForALargeMeshCanBeInterrupted) {
  ball.set(shapes::sphere({.segments = 256, .rings = 128}));
  state.request_levels(0);
  {
    int asked = 0;
    const InterruptScope scope{[&] { return ++asked > 2; }};
    EXPECT_THROW(state.await_levels(std::array{0U}), Error);
  }
  EXPECT_FALSE(published_levels());
  jobs->release();
  EXPECT_TRUE(published_levels());
}

TEST_F(LevelJobs, ResultArrivesWithTheNextPublish) {
  const auto changes = state.subscribe();
  state.request_levels(0);
  state.request_levels(0);
  EXPECT_EQ(jobs->held.size(), 1);
  EXPECT_FALSE(published_levels() || changes->mesh_details.any());
  jobs->release();
  ASSERT_TRUE(published_levels());
  EXPECT_LT(published_levels()->coarser.at(0).indices.size(), ball.data().indices.size());
  EXPECT_TRUE(changes->mesh_details.contains(0));
  state.request_levels(0);
  EXPECT_TRUE(jobs->held.empty());
  ball.set_draw_count(3);
  EXPECT_FALSE(published_levels());
}

TEST_F(LevelJobs, AwaitRunsWhatNobodyHasStarted) {
  state.request_levels(0);
  state.await_levels(std::vector{0U, 0U, 7U});
  const auto levels = published_levels();
  EXPECT_TRUE(levels);
  jobs->release();
  EXPECT_EQ(published_levels(), levels);
}

TEST_F(LevelJobs, SmallRewrittenAndCookedMeshesGetNone) {
  scene.add_mesh(shapes::box());
  scene.add_model({.meshes = {{"cooked", shapes::sphere(), MeshLevels{}}}});
  ball.update_indices(0, std::vector{1U});
  for (std::uint32_t mesh = 0; mesh < 4; ++mesh) {
    state.request_levels(mesh);
  }
  EXPECT_TRUE(jobs->held.empty());
  EXPECT_TRUE(state.meshes[2].levels_cooked);
}

TEST_F(LevelJobs, LevelsOfAnOlderMeshAreNeverTakenIn) {
  state.request_levels(0);
  jobs->release();
  ball.set(shapes::torus());
  EXPECT_FALSE(published_levels());
  state.request_levels(0);
  jobs->release();
  scene.remove(ball);
  scene.add_mesh(shapes::sphere());
  state.request_levels(0);
  EXPECT_FALSE(published_levels());
}

TEST_F(LevelJobs, SceneMayDieFirstAndTakesItsDataAlong) {
  state.request_levels(0);
  const std::weak_ptr<MeshData> data = state.meshes[0].data;
  scene = Scene{};
  EXPECT_TRUE(data.expired());
  EXPECT_EQ(jobs.use_count(), 1);
  jobs->release();
}

TEST_F(LevelJobs, PoolMakesTheSameLevels) {
  Scene pooled;
  detail::SceneState& other = detail::Access::state(pooled);
  std::vector<std::uint32_t> meshes;
  for (std::uint32_t mesh = 0; mesh < 30; ++mesh) {
    pooled.add_mesh(ball.data());
    other.request_levels(meshes.emplace_back(mesh));
  }
  other.await_levels(meshes);
  other.publish();
  state.request_levels(0);
  jobs->release();
  for (const std::uint32_t mesh : meshes) {
    ASSERT_TRUE(other.meshes[mesh].levels);
    EXPECT_EQ(other.meshes[mesh].levels->coarser.back().indices, published_levels()->coarser.back().indices);
  }
}

TEST(LevelJobsDeathTest, ProcessMayExitWhileTheyRun) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_midway = [] {
    static Scene scene;  // older than the pool, so it is still there when the pool ends
    for (std::uint32_t mesh = 0; mesh < 20; ++mesh) {
      scene.add_mesh(shapes::sphere({.segments = 200, .rings = 100}));
      detail::Access::state(scene).request_levels(mesh);
    }
    std::exit(0);
  };
  EXPECT_EXIT(exit_midway(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace myriad::test
