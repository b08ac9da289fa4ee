// Every variant of the shaders builds, within WebGPU's default limits.
#include "render/variants.hpp"

#include "render/render_fixture.hpp"

namespace myriad::test {
namespace {

void expect_builds(void (*set)(variants::Builder&)) {
  variants::Builder builder{shared_device(Gpu::portable)};
  set(builder);
  EXPECT_EQ(builder.failures, "");
  EXPECT_GT(builder.built, 0);
}

TEST(Variants, EachFeatureBuildsAlone) { expect_builds(variants::each_feature_alone); }
TEST(Variants, AllFeaturesBuildTogetherInEveryPass) { expect_builds(variants::all_features_in_every_pass); }
TEST(Variants, SampleOfMixesBuilds) { expect_builds(variants::sample_of_mixes); }
TEST(Variants, FillsBuildWithEachOptionAloneAndWithAll) { expect_builds(variants::fills); }

}  // namespace
}  // namespace myriad::test
