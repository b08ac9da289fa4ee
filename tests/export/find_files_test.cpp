#include "formats/folder.hpp"
#include "formats/folder_resolver.hpp"

namespace myriad::test {
namespace {

/// A model in the folder "model", among files that each hold their own path.
class FindingFiles : public testing::Test {
 protected:
  void add(std::initializer_list<std::string_view> files) const {
    for (const std::string_view file : files) {
      folder.write(file, bytes_of(file));
    }
  }
  [[nodiscard]] std::string find(const std::string& path, const ReadOptions& options = {}) const {
    return std::string{formats::as_text(formats::folder_resolver(folder / "model/chair.fbx", options)(path))};
  }
  [[nodiscard]] testing::AssertionResult fails(const std::string& path, const std::string& words) const {
    return refuses([&] { return find(path); }, words, ErrorCode::io);
  }

  Folder folder;
};

TEST_F(FindingFiles, BackslashesAndLetterCaseDoNotMatter) {
  add({"model/Art/Wood.PNG", "model/Дуб É.png", "Textures/oak.tga"});
  EXPECT_EQ(find(".\\art\\wood.png"), "model/Art/Wood.PNG");
  EXPECT_EQ(find("дУБ é.png"), "model/Дуб É.png");
  EXPECT_EQ(find("..\\textures\\OAK.TGA"), "Textures/oak.tga");
}

TEST_F(FindingFiles, TwoThatDifferOnlyInCaseAreNamed) {
  add({"model/Wood.png", "model/WOOD.png"});
  if (std::filesystem::equivalent(folder / "model/Wood.png", folder / "model/WOOD.png")) {
    GTEST_SKIP() << "this file system ignores letter case";
  }
  EXPECT_EQ(find("Wood.png"), "model/Wood.png");
  EXPECT_TRUE(fails("wood.png", "could be WOOD.png or Wood.png"));
}

TEST_F(FindingFiles, APathFromTheAuthorsMachineFindsTheFileBesideTheModel) {
  add({"model/wood.png"});
  for (const char* path : {"C:\\Users\\me\\wood.png", "D:wood.png", "/home/me/Wood.png", "file:///C:/art/wood.png",
                           "\\\\share\\art\\wood.png", "..\\..\\old art\\wood.png", "sourceimages/wood.png"}) {
    EXPECT_EQ(find(path), "model/wood.png") << path;
  }
}

TEST_F(FindingFiles, TheUsualFoldersAreSearched) {
  add({"model/textures/a.png", "model/chair.fbm/b.png", "Maps/c.jpg", "other/d.png"});
  EXPECT_EQ(find("C:/art/a.png"), "model/textures/a.png");
  EXPECT_EQ(find("b.png"), "model/chair.fbm/b.png");
  EXPECT_EQ(find("/art/c.jpg"), "Maps/c.jpg");
  EXPECT_TRUE(fails("C:/other/d.png", "no file of that name"));
}

TEST_F(FindingFiles, TheLongestMatchOfThePathWins) {
  add({"model/color.png", "model/seat/color.png", "model/legs/color.png"});
  EXPECT_EQ(find("C:/work/legs/color.png"), "model/legs/color.png");
}

TEST_F(FindingFiles, SearchingReachesNoFurtherThanThePathWould) {
  add({"model/a.png", "secret.png", "textures/notes.txt", "textures/b.png"});
  std::filesystem::create_symlink(folder / "secret.png", folder / "model/Link.png");
  const std::string secret = utf8(folder / "secret.png");
  for (const std::string& path : {secret, std::string{"../secret.png"}, std::string{"../SECRET.png"},
                                  std::string{"C:/link.png"}, std::string{"C:/notes.txt"}}) {
    EXPECT_TRUE(fails(path, "--root")) << path;
  }
  EXPECT_THROW(static_cast<void>(find("../secret.png")), formats::OutOfReach);
  EXPECT_EQ(find(secret, {.root = folder / ""}), "secret.png");
  EXPECT_THROW(static_cast<void>(find("C:/b.png", {.root = folder / "model"})), Error);
}

TEST_F(FindingFiles, OnlyRegularFilesAreRead) {
  add({"model/Wood.png/inside"});
  EXPECT_TRUE(fails("C:/wood.png", "it is a folder"));
  EXPECT_TRUE(fails(std::string{"a\0.png", 6}, "null character"));
}

}  // namespace
}  // namespace myriad::test
