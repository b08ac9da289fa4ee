#include <gtest/gtest.h>

#include <cctype>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace {

struct Line {
  std::string file;  ///< From the project's root.
  std::string code;
  std::string included;  ///< Empty unless the line is an #include.
};

std::vector<Line> lines_in(std::initializer_list<const char*> folders) {
  const std::filesystem::path root{MYRIAD_SOURCE_DIR};
  std::vector<Line> lines;
  for (const char* folder : folders) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator{root / folder}) {
      if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") {
        continue;
      }
      const std::string file = entry.path().lexically_relative(root).generic_string();
      std::ifstream stream{entry.path()};
      for (std::string text; std::getline(stream, text);) {
        Line line{file, text.substr(0, text.find("//"))};
        if (text.starts_with("#include")) {
          const std::size_t start = text.find_first_of("<\"") + 1;
          line.included = text.substr(start, text.find_first_of(">\"", start) - start);
        }
        lines.push_back(std::move(line));
      }
    }
  }
  return lines;
}

std::string first_folder(const std::string& path) { return path.substr(0, path.find('/')); }

/// What each layer may include, besides itself.
const std::map<std::string, std::set<std::string>> layers{
    {"base", {}},
    {"math", {"base"}},
    {"geometry", {"base", "math"}},
    {"animation", {"base", "math", "geometry"}},
    {"scene", {"base", "math", "geometry", "animation"}},
    {"ecs", {"base", "math", "geometry", "animation", "scene"}},
    {"staging", {"base", "math", "geometry", "animation", "scene"}},
    {"controls", {"base", "math", "scene"}},
    {"formats", {"base", "math", "geometry", "animation", "scene"}},
    {"gpu", {"base", "math"}},
    {"render", {"base", "math", "geometry", "animation", "scene", "gpu"}},
    {"capture", {"base", "math", "scene", "gpu", "render"}},
    {"inspect", {"base", "math", "geometry", "scene", "render"}},
    {"app", {"base", "math", "geometry", "animation", "scene", "formats", "gpu", "render"}},
};

/// Public headers that only a layer and those above it may use.
const std::map<std::string, std::string> layer_of_header{
    {"myriad/scene.hpp", "scene"}, {"myriad/files.hpp", "formats"}, {"myriad/device.hpp", "gpu"},
    {"myriad/webgpu.hpp", "gpu"},  {"myriad/target.hpp", "gpu"},    {"myriad/renderer.hpp", "render"},
    {"myriad/view.hpp", "render"}, {"myriad/myriad.hpp", "app"},    {"myriad/app.hpp", "app"},
};

TEST(Layering, IncludesPointOneWay) {
  int between_layers = 0;
  for (const Line& line : lines_in({"src"})) {
    const std::string from = first_folder(line.file.substr(4));
    ASSERT_TRUE(layers.contains(from)) << line.file << " is in no known layer";
    EXPECT_FALSE(line.included.starts_with("..")) << line.file << " includes " << line.included;
    const auto header = layer_of_header.find(line.included);
    const std::string to = header != layer_of_header.end() ? header->second : first_folder(line.included);
    if (to != from && layers.contains(to)) {
      ++between_layers;
      EXPECT_TRUE(layers.at(from).contains(to)) << line.file << " includes " << line.included;
    }
  }
  EXPECT_GT(between_layers, 0);
}

TEST(Layering, TheProgramIncludesOnlyPublicHeadersAndItsOwn) {
  const std::filesystem::path root{MYRIAD_SOURCE_DIR};
  int own = 0;
  for (const Line& line : lines_in({"cli"})) {
    if (line.code.starts_with("#include \"")) {
      ++own;
      EXPECT_TRUE(std::filesystem::exists(root / "cli" / line.included)) << line.file << " includes " << line.included;
    }
    EXPECT_FALSE(line.included.find("..") != std::string::npos ||
                 std::filesystem::is_regular_file(root / "src" / line.included))
        << line.file << " includes " << line.included;
  }
  EXPECT_GT(own, 0);
}

TEST(Layering, OnlyTheMirrorReadsTheScene) {
  int uses = 0;
  for (const Line& line : lines_in({"src/render"})) {
    for (const char* way_in : {"SceneState", "scene_state.hpp", "Access::state", "find_scene"}) {
      if (line.code.find(way_in) != std::string::npos) {
        ++uses;
        EXPECT_TRUE(line.file.starts_with("src/render/mirror/")) << line.file << ": " << line.code;
      }
    }
  }
  EXPECT_GT(uses, 0);
}

bool calls_webgpu(const std::string& code) {
  for (std::size_t at = code.find("wgpu"); at != std::string::npos; at = code.find("wgpu", at + 1)) {
    if (std::isupper(static_cast<unsigned char>(code[at + 4])) != 0) {
      return true;
    }
  }
  return false;
}

TEST(Layering, OnlyTheGpuLayerCallsWebGpu) {
  int uses = 0;
  for (const Line& line : lines_in({"include", "src", "cli"})) {
    if (line.included.ends_with("webgpu.h") || line.included.ends_with("wgpu.h") || calls_webgpu(line.code)) {
      ++uses;
      EXPECT_TRUE(line.file.starts_with("src/gpu/") || line.file == "include/myriad/webgpu.hpp")
          << line.file << ": " << line.code;
    }
  }
  EXPECT_GT(uses, 0);
}

TEST(Layering, PublicHeadersShowNoDependencyButGlm) {
  for (const Line& line : lines_in({"include"})) {
    const bool standard = line.included.find_first_of("./") == std::string::npos;
    const bool ours = line.included.starts_with("myriad/") && line.included != "myriad/webgpu.hpp" &&
                      line.included != "myriad/ecs.hpp";
    const bool interop = (line.file == "include/myriad/webgpu.hpp" && line.included == "webgpu.h") ||
                         (line.file == "include/myriad/ecs.hpp" && line.included.starts_with("entt/"));
    EXPECT_TRUE(standard || ours || interop || line.included.starts_with("glm/"))
        << line.file << " includes " << line.included;
  }
}

}  // namespace
