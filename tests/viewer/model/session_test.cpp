#include "view/session.hpp"

#include <semaphore>

#include "formats/folder.hpp"

namespace myriad::viewer {
namespace {

using testing::HasSubstr;
using Kind = Session::Intent::Kind;

constexpr Size picture{64, 48};

class Opening : public testing::Test {
 protected:
  Opening() {
    write("first");
    session.emplace(scene, cli::ViewArguments{.model = {.file = file}}, picture, [this] { wakes.release(); });
  }

  void write(const std::string& name) const {
    folder.write("yard.scene.json", test::bytes_of(R"({"version": 1, "nodes": [{"name": ")" + name + R"(",
      "components": [{"component": "light"}, {"component": "tag", "value": "kept"}]}]})"));
  }
  /// As the window's loop does: it looks again only when it is woken.
  [[nodiscard]] bool update_until(const std::function<bool()>& done) {
    do {
      initial_views += session->update(picture) ? 1 : 0;
    } while (!done() && wakes.try_acquire_for(std::chrono::minutes{1}));
    return done();
  }
  [[nodiscard]] bool shows(const std::string& name) {
    return update_until([&] { return scene.find(name).alive(); });
  }
  [[nodiscard]] bool ends_loading() {
    return update_until([&] { return session->loading() == nullptr; });
  }
  Editor& editor() { return session->work().editor; }

  test::Folder folder;
  std::filesystem::path file = folder / "yard.scene.json";
  Scene scene;
  std::counting_semaphore<> wakes{0};
  std::optional<Session> session;
  int initial_views = 0;
};

TEST_F(Opening, DocumentsClockStartsAtTheGivenTime) {
  EXPECT_DOUBLE_EQ(load({.model = {.file = file, .seconds = 2}}, picture).scene.time(), 2);
}

TEST_F(Opening, ADocumentIsKnownByItsContentAndAModelsTimeNeedsAClip) {
  const std::filesystem::path plain = folder / "yard.json";
  std::filesystem::copy_file(file, plain);
  ASSERT_TRUE(shows("first"));
  session->request({Session::Intent::Kind::open, plain});
  ASSERT_TRUE(ends_loading());
  EXPECT_EQ(session->file(), plain);
  EXPECT_TRUE(session->has_document());

  folder.write("empty.gltf",
               test::bytes_of(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{}]})"));
  EXPECT_FALSE(load({.model = {.file = folder / "empty.gltf"}}, picture).is_document);
  EXPECT_THROW(std::ignore = load({.model = {.file = folder / "empty.gltf", .seconds = 2}}, picture).is_document,
               cli::UsageError);
}

TEST_F(Opening, PanoramaIsHeldToTheReadLimits) {
  cli::ViewArguments arguments;
  arguments.draw.surroundings.environment = folder / "sky.png";
  save_png(Image::filled({8, 4}), arguments.draw.surroundings.environment);
  EXPECT_TRUE(load(arguments, picture).scene.environment().has_value());
  arguments.model.limits.pixels = 31;
  EXPECT_THROW(std::ignore = load(arguments, picture).view.msaa, Error);
}

TEST_F(Opening, ChangeOnDiskIsReloadedAndKeepsTheCamera) {
  ASSERT_TRUE(shows("first"));
  initial_views = 0;
  write("the second");
  ASSERT_TRUE(shows("the second"));
  EXPECT_EQ(initial_views, 0);
}

TEST_F(Opening, BrokenFileLeavesTheSceneAndIsReloadedOnceMended) {
  ASSERT_TRUE(shows("first"));
  folder.write("yard.scene.json", test::bytes_of(R"({"nodes": [)"));
  ASSERT_TRUE(update_until([&] { return !session->error.empty(); }));
  EXPECT_THAT(session->error, HasSubstr("yard.scene.json"));
  EXPECT_TRUE(scene.find("first"));
  write("mended");
  ASSERT_TRUE(shows("mended"));
  EXPECT_EQ(session->error, "");
}

TEST_F(Opening, ChangeOnDiskAsksBeforeItReplacesUnsavedWork) {
  ASSERT_TRUE(shows("first"));
  editor().rename(scene.find("first"), "mine");
  write("theirs");
  ASSERT_TRUE(update_until([&] { return session->question().has_value(); }));
  EXPECT_TRUE(scene.find("mine"));
  session->proceed();
  EXPECT_TRUE(shows("theirs"));
}

TEST_F(Opening, EditWhileLoadingIsNotLostWithoutAsking) {
  editor().add(Addition::cube, DVec3{0}, 1);
  ASSERT_TRUE(ends_loading());
  EXPECT_TRUE(scene.find("Cube"));
  EXPECT_EQ(session->question().value().file, file);
}

TEST_F(Opening, CancelledLoadLeavesTheScene) {
  ASSERT_TRUE(shows("first"));
  const Node first = scene.find("first");
  session->request({Kind::reload});
  session->cancel_loading();
  ASSERT_TRUE(ends_loading());
  session.reset();
  EXPECT_TRUE(first.alive());
}

TEST_F(Opening, QuittingWaitsForASaveThatWorks) {
  ASSERT_TRUE(shows("first"));
  editor().add(Addition::sphere, DVec3{0}, 1);
  session->request({Kind::quit});
  EXPECT_FALSE(session->save(folder / "yard.scene.json/below a file.scene.json"));
  EXPECT_FALSE(session->quitting());
  EXPECT_EQ(session->title(), "yard.scene.json* - Myriad");
  session->request({Kind::quit});
  EXPECT_TRUE(session->save(file));
  EXPECT_TRUE(session->quitting());
}

TEST_F(Opening, SaveHasTheEditsButNoDeletedNodeAndKeepsWhatIsNotUnderstood) {
  ASSERT_TRUE(shows("first"));
  editor().add(Addition::cube, {1, 2, 3}, 1);
  editor().add(Addition::plane, DVec3{0}, 1);
  editor().remove();
  editor().select({scene.find("first")});
  editor().remove();
  editor().history().undo();
  ASSERT_TRUE(session->save(folder / "copy.scene.json"));
  EXPECT_EQ(session->title(), "copy.scene.json - Myriad");

  Scene saved;
  open_file(saved, folder / "copy.scene.json");
  EXPECT_EQ(saved.node_count(), 2);
  EXPECT_TRUE(saved.find("first").visible());
  EXPECT_EQ(saved.find("Cube").position(), DVec3(1, 2, 3));
  EXPECT_THAT(std::string{formats::as_text(folder.read("copy.scene.json"))}, HasSubstr("kept"));
}

TEST_F(Opening, NoSaveReplacesAFileThatTheSceneWasReadFrom) {
  const Image image = Image::filled({4, 2}, {9, 9, 9, 255});
  save_png(image, folder / "spark.png");
  save_png(image, folder / "sky.png");
  folder.write("post.json", test::bytes_of(R"({"root": {"name": "post"}})"));
  folder.write("fair.scene.json", test::bytes_of(R"({"nodes": [{"components": [
      {"component": "prefab_link", "path": "post.json"}, {"component": "particle_emitter", "texture": "spark.png"}]}]})"));
  session->request({Kind::open, folder / "fair.scene.json"});
  ASSERT_TRUE(shows("post"));
  std::ignore = session->open_panorama(folder / "sky.png");

  EXPECT_FALSE(session->save(folder / "post.json"));
  EXPECT_THAT(session->error, HasSubstr("post.json is an input"));
  for (const char* name : {"spark.png", "sky.png"}) {
    EXPECT_THROW(session->save_picture(Image::filled({1, 1}), folder / name), cli::UsageError);
    EXPECT_EQ(read_image(folder / name), image);
  }
  EXPECT_TRUE(session->save(folder / "fair.scene.json"));
}

}  // namespace
}  // namespace myriad::viewer
