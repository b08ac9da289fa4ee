// Planning passes needs no device.
#include "render/post/pass_graph.hpp"

#include <gmock/gmock.h>

#include "math/expect.hpp"

namespace myriad::render {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

PassPlan plan_of(const std::vector<GraphPass>& passes) {
  const std::vector<std::string_view> given{"color", "depth"};
  return plan_passes(passes, given, "color");
}

std::vector<std::string_view> order_of(const std::vector<GraphPass>& passes) {
  std::vector<std::string_view> names;
  for (const PassPlan::Step& step : plan_of(passes).steps) {
    names.push_back(passes[step.pass].name);
  }
  return names;
}

TEST(PassGraph, WriterRunsBeforeItsReaderWhereverItIsListed) {
  EXPECT_THAT(
      order_of({{"mix", {"color", "soft"}, "color"}, {"blur", {"edges"}, "soft"}, {"find", {"depth"}, "edges"}}),
      ElementsAre("find", "blur", "mix"));
}

TEST(PassGraph, ReaderSeesTheColourOfTheLastWriterBeforeIt) {
  const PassPlan plan =
      plan_of({{"keep", {"color"}, "first"}, {"tint", {"color"}, "color"}, {"mix", {"first", "color"}, "color"}});
  ASSERT_EQ(plan.steps.size(), 3);
  EXPECT_THAT(plan.steps[0].sources, ElementsAre(std::nullopt));
  EXPECT_THAT(plan.steps[1].sources, ElementsAre(std::nullopt));
  EXPECT_THAT(plan.steps[2].sources, ElementsAre(0, 1));
}

TEST(PassGraph, PassesThatNothingUsesAreDropped) {
  EXPECT_THAT(order_of({{"spare", {"color"}, "a"},
                        {"also spare", {"a"}, "b"},
                        {"overwritten", {"color"}, "color"},
                        {"fill", {"depth"}, "color"}}),
              ElementsAre("fill"));
  EXPECT_THAT(order_of({{"spare", {"color"}, "a"}}), ElementsAre());
}

TEST(PassGraph, CycleIsRefusedWithItsMembersEvenIfUnused) {
  EXPECT_THAT([] { plan_of({{"hen", {"egg"}, "bird"}, {"nest", {"bird"}, "egg"}}); },
              ThrowsMessage<Error>(HasSubstr(R"(cycle: "hen" needs "nest" needs "hen")")));
  EXPECT_THAT([] { plan_of({{"echo", {"a"}, "a"}}); }, ThrowsMessage<Error>(HasSubstr(R"("echo" needs "echo")")));
}

TEST(PassGraph, UnknownImageIsRefusedByName) {
  EXPECT_THAT([] { plan_of({{"tint", {"colour"}, "color"}}); },
              ThrowsMessage<Error>(HasSubstr(R"(pass "tint" reads "colour")")));
}

TEST(PassGraph, ChainOfAnyLengthTakesTwoTargets) {
  const PassPlan plan = plan_of(std::vector<GraphPass>(9, {"step", {"color"}, "color"}));
  EXPECT_EQ(plan.targets.size(), 2);
  for (const PassPlan::Step& step : plan.steps) {
    EXPECT_EQ(step.target, step.pass % 2);
  }
}

TEST(PassGraph, TargetIsKeptForItsLastReaderAndSharedOnlyAtItsSize) {
  const Size full{8, 8};
  const Size half{4, 4};
  const PassPlan plan = plan_of({{"a", {}, "a", full},
                                 {"b", {"a"}, "b", half},
                                 {"c", {"b"}, "c", full},
                                 {"d", {"c", "a"}, "d", full},
                                 {"e", {"d"}, "e", full},
                                 {"end", {"e"}, "color", full, true}});
  std::vector<std::optional<std::size_t>> targets;
  std::ranges::transform(plan.steps, std::back_inserter(targets), &PassPlan::Step::target);
  EXPECT_THAT(targets, ElementsAre(0, 1, 2, 3, 0, std::nullopt));
}

}  // namespace
}  // namespace myriad::render
