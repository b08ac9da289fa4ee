#include <gtest/gtest.h>

#include <set>

#include "render/pass.hpp"

namespace myriad::render {
namespace {

TEST(PassList, EachReadFollowsAWriteAndEachPassRecordsInOneWay) {
  std::set<Resource> written;
  std::size_t place = 0;
  for (const Pass* pass : frame_passes()) {
    SCOPED_TRACE(testing::Message() << "pass " << place++ << " " << pass->name);
    for (const Resource resource : pass->reads) {
      EXPECT_TRUE(written.contains(resource)) << "resource " << static_cast<int>(resource);
    }
    written.insert(pass->writes.begin(), pass->writes.end());
    EXPECT_NE(pass->record == nullptr, pass->draw == nullptr);
    EXPECT_TRUE(pass->draw == nullptr || !pass->name.empty());
  }
  EXPECT_TRUE(written.contains(Resource::picture));
}

}  // namespace
}  // namespace myriad::render
