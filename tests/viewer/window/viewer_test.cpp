// The real program under real clicks and keys. These need an X server of their own: ./run test window.
#include <fmt/format.h>

#include <chrono>
#include <glm/geometric.hpp>
#include <myriad/document.hpp>
#include <myriad/shapes.hpp>
#include <thread>

#include "formats/folder.hpp"

namespace myriad {
namespace {

constexpr Rgba8 red{255, 0, 0, 255};
constexpr Rgba8 green{0, 255, 0, 255};
constexpr Rgba8 blue{0, 0, 255, 255};
constexpr Rgba8 outline{0xff, 0xa0, 0x28, 255};

struct Patch {
  int pixels = 0;
  glm::ivec2 middle{0};
};

Patch patch_of(const Image& image, Rgba8 color) {
  Patch patch;
  for (std::uint32_t index = 0; index < image.pixels.size(); ++index) {
    if (image.pixels[index] == color && index % image.width < 490) {  // not in the inspector's swatches
      ++patch.pixels;
      patch.middle += glm::ivec2{index % image.width, index / image.width};
    }
  }
  patch.middle /= std::max(patch.pixels, 1);
  return patch;
}

/// A window of 800x480 at the screen's corner. It shows two unlit cubes from the front, at 40 pixels to a unit: a red
/// one in the middle, and a green one above it. The bars leave the picture 439 pixels of height.
class Viewing : public testing::Test {
 protected:
  void write(Color upper) const {
    Scene scene;
    const Mesh box = scene.add_mesh(shapes::box());
    const auto unlit = [&](Color color) { return scene.add_material({.base_color = color, .unlit = true}); };
    scene.add({.name = "Red", .mesh = box, .material = unlit({1, 0, 0})});
    scene.add({.name = "Upper", .mesh = box, .material = unlit(upper), .position = {0, 4, 0}});
    scene.add_tree({.name = "Eye", .position = {0, 0, 10}, .lens = OrthographicLens{.height = 439.0 / 40}});
    std::ignore = save_document(scene, folder / "yard.scene.json");
  }

  void SetUp() override {
    write({0, 1, 0});
    program = std::thread{[this] {
      status = shell("echo $$ >pid; exec '" MYRIAD_PROGRAM "' view yard.scene.json --size 800x480 2>stderr");
    }};
    ASSERT_TRUE(titled("yard.scene.json - Myriad"));
    user("search --name Myriad windowmove 0 0 windowfocus");
    ASSERT_TRUE(eventually([&] { return seen(green).pixels > 0; }));
  }
  void TearDown() override {
    if (status == running) {
      shell("kill -9 $(cat pid)");
    }
    program.join();
  }

  int shell(const std::string& command) const {
    // NOLINTNEXTLINE(bugprone-command-processor): a user's own tools
    return std::system(fmt::format("cd '{}' && {}", (folder / "").string(), command).c_str());
  }
  void user(const std::string& actions) const { ASSERT_EQ(shell("xdotool " + actions), 0) << actions; }
  void click(glm::ivec2 at) const { user(fmt::format("mousemove {} {} click 1", at.x, at.y)); }
  void drag(glm::ivec2 from, glm::ivec2 by) const {
    user(fmt::format("mousemove {} {} mousedown 1 mousemove_relative -- {} {} mouseup 1", from.x, from.y, by.x, by.y));
  }

  [[nodiscard]] static bool eventually(const std::function<bool()>& holds) {
    for (int tries = 0; tries < 600; ++tries) {
      if (holds()) {
        return true;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds{150});
    }
    return false;
  }
  [[nodiscard]] bool titled(const std::string& title) const {
    return eventually([&] {
      shell("xdotool search --name Myriad getwindowname >title 2>&1");
      return formats::as_text(folder.read("title")) == title + "\n";
    });
  }
  [[nodiscard]] Image screen() const {
    shell("import -silent -window root -crop 800x480+0+0 png32:screen.png");
    return read_image(folder / "screen.png");
  }
  [[nodiscard]] Patch seen(Rgba8 color) const { return patch_of(screen(), color); }
  [[nodiscard]] bool shows(Rgba8 color, bool present = true) const {
    return eventually([&] { return (seen(color).pixels > 0) == present; });
  }
  /// A dialog dims the picture.
  [[nodiscard]] bool asks() const { return shows(red, false); }
  [[nodiscard]] Scene saved() const {
    user("key ctrl+s");
    EXPECT_TRUE(titled("yard.scene.json - Myriad"));
    Scene scene;
    open_file(scene, folder / "yard.scene.json");
    return scene;
  }

  static constexpr int running = -2;
  test::Folder folder;
  std::atomic<int> status = running;
  std::thread program;
};

TEST_F(Viewing, ClickSelectsAndTheGizmoMovesAlongOneAxis) {
  const glm::ivec2 cube = seen(red).middle;
  click(cube);
  ASSERT_TRUE(shows(outline));
  drag(cube + glm::ivec2{60, 0}, {-120, 50});
  ASSERT_TRUE(titled("yard.scene.json* - Myriad"));
  const Scene scene = saved();
  EXPECT_LT(glm::distance(scene.find("Red").position(), DVec3{-3, 0, 0}), 0.01);
  EXPECT_EQ(scene.find("Upper").position(), DVec3(0, 4, 0));
}

TEST_F(Viewing, NodeThatASearchFindsIsDeletedAndComesBack) {
  user("key ctrl+f sleep 0.5 type upp");
  user("key Return");
  ASSERT_TRUE(shows(outline));
  user("key Delete");
  ASSERT_TRUE(shows(green, false));
  user("key ctrl+z");
  ASSERT_TRUE(titled("yard.scene.json - Myriad") && shows(green));
  user("key ctrl+d");
  ASSERT_TRUE(titled("yard.scene.json* - Myriad"));
  EXPECT_EQ(saved().bounds(), (Bounds{DVec3{-0.5}, {0.5, 4.5, 0.5}}));
}

TEST_F(Viewing, ChangeOnDiskShowsUnlessThereIsUnsavedWork) {
  write({0, 0, 1});
  ASSERT_TRUE(shows(blue));
  click(seen(blue).middle);
  ASSERT_TRUE(shows(outline));
  user("key Delete");
  ASSERT_TRUE(shows(blue, false));
  write({0, 1, 0});
  ASSERT_TRUE(asks());
  user("key Escape");
  ASSERT_TRUE(shows(red));
  EXPECT_FALSE(saved().find("Upper"));
}

TEST_F(Viewing, QuittingAsksAndSaves) {
  click(seen(green).middle);
  ASSERT_TRUE(shows(outline));
  user("key Delete key ctrl+q");
  ASSERT_TRUE(asks());
  user("key Return");
  ASSERT_TRUE(eventually([&] { return status != running; }));
  EXPECT_EQ(status, 0);
  Scene scene;
  open_file(scene, folder / "yard.scene.json");
  EXPECT_TRUE(scene.find("Red") && !scene.find("Upper"));
}

TEST_F(Viewing, ErrorThatEndsTheProgramFirstSavesTheWorkUnderANewName) {
  click(seen(green).middle);
  ASSERT_TRUE(shows(outline));
  user("key Delete");
  ASSERT_TRUE(shows(green, false));
  user("search --name Myriad windowsize 32767 60");  // wider than a device's largest texture
  ASSERT_TRUE(eventually([&] { return status != running; }));
  EXPECT_NE(status, 0);
  Scene scene;
  open_file(scene, folder / "yard-001.scene.json");
  EXPECT_TRUE(scene.find("Red") && !scene.find("Upper"));
}

TEST_F(Viewing, WheelZoomsToThePointerAndAScreenshotIsWhatShows) {
  const Patch before = seen(green);
  user(fmt::format("mousemove {} {} click --repeat 2 4", before.middle.x, before.middle.y));
  ASSERT_TRUE(eventually([&] { return std::abs(seen(green).pixels - (58 * 58)) < 150; }));  // 40 times 1.2 squared
  EXPECT_LT(glm::distance(DVec2{seen(green).middle}, DVec2{before.middle}), 2);
  user("key F12");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "yard-001.png"); }));
  EXPECT_EQ(patch_of(read_image(folder / "yard-001.png"), green).pixels, seen(green).pixels);
}

TEST_F(Viewing, EscapeClosesAMenuAndKeepsTheSelection) {
  click(seen(red).middle);
  ASSERT_TRUE(shows(outline));
  const auto under_the_file_menu = [&] { return screen().at(20, 190); };
  const Rgba8 panel = under_the_file_menu();
  click({22, 10});
  ASSERT_TRUE(eventually([&] { return under_the_file_menu() != panel; }));
  user("key Escape");
  ASSERT_TRUE(eventually([&] { return under_the_file_menu() == panel; }));
  user("key Delete");
  EXPECT_TRUE(shows(red, false));
}

}  // namespace
}  // namespace myriad
