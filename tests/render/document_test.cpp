#include <myriad/document.hpp>

#include "documents/yard.hpp"
#include "render/alike.hpp"

namespace myriad::test {
namespace {

using Documents = RenderTest;

TEST_F(Documents, DocumentAndTheSameSceneInCppGiveTheSamePicture) {
  Scene loaded;
  const Opened opened = add_file(loaded, read_scene_file(std::as_bytes(std::span{yard_document})));
  Scene built;
  build_yard(built);
  const auto picture = [&](Scene& any, const Camera& eye, const ViewSettings& settings) {
    any.advance(0.4);
    return renderer->capture(any, eye, {96, 64}, {.view = settings}).color;
  };
  const Image expected = picture(built, built.cameras().at(0), {});
  EXPECT_TRUE(same(picture(loaded, *opened.camera, opened.view), expected));
  EXPECT_FALSE(alike(picture(loaded, *opened.camera, opened.view), expected)) << "the mill has turned on";
}

}  // namespace
}  // namespace myriad::test
