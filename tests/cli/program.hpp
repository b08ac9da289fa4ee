#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <myriad/files.hpp>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>
#include <string>

namespace myriad::test {

// From here the square covers the 24 x 24 pixels at the picture's centre.
inline const std::string from_front = "--eye=0,0,2 --target=0,0,0 --fov 90 ";
inline const std::string briefly = " --size 96x54 --frames 2 --json";

/// The pixels that are not clear, and the box around them.
inline Rect covered(const Image& image) {
  std::uint32_t left = image.width;
  std::uint32_t top = image.height;
  std::uint32_t right = 0;
  std::uint32_t bottom = 0;
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x) {
      if (image.at(x, y).a != 0) {
        left = std::min(left, x);
        top = std::min(top, y);
        right = std::max(right, x + 1);
        bottom = std::max(bottom, y + 1);
      }
    }
  }
  return right == 0 ? Rect{} : Rect{left, top, right - left, bottom - top};
}

struct Ran {
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs the real program through the shell, in a new folder that holds `model.gltf`.
/// The model is a matte white square that faces +Z, 2 m across, at the origin.
class Program : public testing::Test {
 protected:
  Program() {
    std::filesystem::create_directory(folder);
    const std::array<Vec3, 6> corners{{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}};
    write("square.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
  }
  ~Program() override { std::filesystem::remove_all(folder); }

  void write(const std::string& name, std::string_view content) const {
    std::ofstream{folder / name, std::ios::binary} << content;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return (std::ostringstream{} << std::ifstream{folder / name, std::ios::binary}.rdbuf()).str();
  }
  [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(folder / name); }

  /// Runs a shell script, in which "$myriad" is the program and $device its flags for the tests' back end.
  /// `model` is saved first if a test has changed it.
  [[nodiscard]] Ran shell(const std::string& script) const {
    if (read("model.gltf") != model.dump()) {
      write("model.gltf", model.dump());
    }
    write("script.sh", "export myriad='" MYRIAD_PROGRAM
                       "' device=${MYRIAD_TEST_BACKEND:+--backend=$MYRIAD_TEST_BACKEND}\n" +
                           script);
    const std::string command = "cd '" + folder.string() + "' && sh script.sh >stdout 2>stderr; echo $? >status";
    EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor): as a user would
    return {std::stoi(read("status")), read("stdout"), read("stderr")};
  }

  [[nodiscard]] Ran run(const std::string& arguments) const { return shell("\"$myriad\" " + arguments); }

  /// For a command that needs a device, and should succeed.
  Ran draw(const std::string& arguments) const {
    Ran ran = run(arguments + " $device");
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran;
  }

  [[nodiscard]] Image image(const std::string& name) const {
    return read_image(folder / std::u8string{name.begin(), name.end()});
  }

  /// A .pfm file of 64 x 48 pixels, with its rows from the bottom.
  [[nodiscard]] ImageOf<float> depth(const std::string& name) const {
    const std::string header = "Pf\n64 48\n-1.0\n";
    const std::string file = read(name);
    auto metres = ImageOf<float>::filled({64, 48});
    const std::size_t bytes = metres.pixels.size() * sizeof(float);
    EXPECT_THAT(file, testing::AllOf(testing::StartsWith(header), testing::SizeIs(header.size() + bytes)));
    file.copy(reinterpret_cast<char*>(metres.pixels.data()), bytes, header.size());
    return metres;
  }

  /// Gives the square a morph target that doubles it. In 2 seconds, "Slide" moves it 1 m along X and "Grow" applies
  /// that.
  void animate() {
    const std::array<float, 10> keys{0, 2, 0, 1, 0, 0, 0, 1, 0, 0};
    write("keys.bin", {reinterpret_cast<const char*>(keys.data()), sizeof keys});
    model["buffers"].push_back({{"uri", "keys.bin"}, {"byteLength", sizeof keys}});
    model["bufferViews"].push_back({{"buffer", 1}, {"byteLength", sizeof keys}});
    for (const auto& [offset, type] : {std::pair{0, "SCALAR"}, {8, "SCALAR"}, {16, "VEC3"}}) {
      model["accessors"].push_back(
          {{"bufferView", 1}, {"byteOffset", offset}, {"componentType", 5126}, {"count", 2}, {"type", type}});
    }
    model["meshes"][0].update(R"({"name": "Card", "extras": {"targetNames": ["Double"]}})"_json);
    model["meshes"][0]["primitives"][0]["targets"][0]["POSITION"] = 0;
    model["animations"] = R"([
      {"name": "Slide", "samplers": [{"input": 1, "output": 3}],
       "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
      {"name": "Grow", "samplers": [{"input": 1, "output": 2}],
       "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}])"_json;
  }

  /// 64 x 48 pixels.
  [[nodiscard]] Image picture(const std::string& flags) const {
    draw("render model.gltf -o out.png --size 64x48 " + flags);
    return image("out.png");
  }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("myriad test " + std::to_string(std::random_device{}()));
  nlohmann::json model = nlohmann::json::parse(R"({
    "asset": {"version": "2.0"},
    "scenes": [{"name": "Main", "nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"name": "Chalk", "pbrMetallicRoughness": {"metallicFactor": 0}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3",
                   "min": [-1, -1, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 72}],
    "buffers": [{"uri": "square.bin", "byteLength": 72}]
  })");
};

}  // namespace myriad::test
