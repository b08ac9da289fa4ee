#include <gtest/gtest.h>

#include <set>

#include "render/pass.hpp"

namespace myriad::render {
namespace {

TEST(PassList, NoPassReadsWhatOnlyLaterOnesWriteAndEachRecordsInOneWay) {
  std::set<ResourceId> written;
  std::set<ResourceId> read_unwritten;
  std::size_t place = 0;
  for (const Pass* pass : frame_passes()) {
    SCOPED_TRACE(testing::Message() << "pass " << place++ << " " << pass->name);
    EXPECT_NE(!pass->record, !pass->draw);
    EXPECT_TRUE(!pass->draw || !pass->name.empty());
    for (const auto& [id, writes] : (pass->draw ? pass->draw : pass->record).uses()) {
      if (id != nullptr && writes) {
        EXPECT_FALSE(read_unwritten.contains(id));
        written.insert(id);
      } else if (id != nullptr && !written.contains(id)) {
        read_unwritten.insert(id);
      }
    }
  }
  EXPECT_TRUE(written.contains(resource_id<ViewTable>));
  EXPECT_TRUE(read_unwritten.contains(resource_id<StoredDepth>));
}

template <Lifetime Kept>
struct Counter {
  static constexpr Lifetime lifetime = Kept;
  static Counter make(const int& start) { return {start}; }
  void count(MemoryUse& use) const { use.targets += static_cast<std::uint64_t>(value); }
  int value = 0;
};

struct Twice {
  static Twice make(const Counter<Lifetime::view>& counter) { return {2 * counter.value}; }
  int value = 0;
};

TEST(PassList, AResourceIsMadeOnceInItsOwnStoreAndCounted) {
  ResourceStore of_frame;
  ResourceStore of_view;
  const int start = 10;
  using Small = Scope<Lifetime::frame, const int>;
  Small scope{{&of_frame, &of_view}, {&start}};
  const Step<Small> raise = [](Counter<Lifetime::frame>& brief, Counter<Lifetime::view>& lasting) {
    ++brief.value;
    ++lasting.value;
  };
  const Step<Small, int> sum = [](const Counter<Lifetime::frame>& brief, const Twice& twice) {
    return brief.value + twice.value;
  };
  raise(scope);
  EXPECT_EQ(sum(scope), 11 + 22);
  of_frame = {};
  raise(scope);
  EXPECT_EQ(sum(scope), 11 + 24);
  EXPECT_TRUE(raise.uses()[1].writes);
  EXPECT_FALSE(sum.uses()[0].writes);
  MemoryUse use;
  of_view.count(use);
  EXPECT_EQ(use.targets, 12U);
}

}  // namespace
}  // namespace myriad::render
