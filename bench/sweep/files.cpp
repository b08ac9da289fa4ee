// Loaders, savers and cooking. They leave their files in the trial's folder, for sweep.py to give to the program.
#include <fmt/os.h>

#include <cmath>
#include <myriad/export.hpp>

#include "trial.hpp"

namespace myriad::sweep {
namespace {

void time_opening(const Trial& trial, const std::string& name) {
  Scene scene;
  Trial::time("open " + name, [&] { open_file(scene, trial.folder / name); });
}

void documents(Trial& trial) {
  trial.add_boxes();
  Trial::time("save", [&] { std::ignore = save_document(trial.scene, trial.folder / "boxes.scene.json"); });
  time_opening(trial, "boxes.scene.json");
}

void model_of_nodes(Trial& trial) {
  ModelData model{.meshes = {{.data = shapes::box()}}, .scenes = {{}}};
  for (std::uint32_t number = 0; number < trial.count; ++number) {
    model.nodes.push_back({.name = std::to_string(number), .position = trial.random_place(), .parts = {{.mesh = 0}}});
    model.scenes.front().roots.push_back(number);
  }
  Trial::time("save", [&] { save_model(model, trial.folder / "nodes.glb"); });
  time_opening(trial, "nodes.glb");
}

void write_obj(const MeshData& mesh, const std::filesystem::path& file) {
  auto out = fmt::output_file(file.string());
  for (const Vec3& point : mesh.positions) {
    out.print("v {} {} {}\n", point.x, point.y, point.z);
  }
  for (auto index = mesh.indices.begin(); index != mesh.indices.end(); index += 3) {
    out.print("f {} {} {}\n", index[0] + 1, index[1] + 1, index[2] + 1);
  }
}

void model_of_triangles(Trial& trial) {
  const auto side = static_cast<std::uint32_t>(std::sqrt(trial.count / 2));
  MeshData ground = shapes::plane({.size = {100, 100}, .columns = side, .rows = side});
  for (Vec3& point : ground.positions) {
    point.y = std::sin(point.x) * std::sin(point.z / 3);
  }
  write_obj(ground, trial.folder / "ground.obj");
  const ModelData model{
      .meshes = {{.data = std::move(ground)}}, .nodes = {{.parts = {{.mesh = 0}}}}, .scenes = {{.roots = {0}}}};
  Trial::time("save", [&] { save_model(model, trial.folder / "ground.glb"); });
  time_opening(trial, "ground.glb");
  Trial::time("cook", [&] { cook_model(trial.folder / "ground.glb", trial.folder / "cooked.glb"); });
  time_opening(trial, "cooked.glb");
  time_opening(trial, "ground.obj");
}

void images(Trial& trial) {
  const auto side = static_cast<std::uint32_t>(std::sqrt(trial.count));
  Image image = Image::filled({side, side});
  for (std::uint32_t index = 0; index < side * side; ++index) {
    const auto noisy = [&](std::uint32_t place) {
      return static_cast<std::uint8_t>((place / 8) + (trial.random_index() % 4));
    };
    image.pixels[index] = {noisy(index % side), noisy(index / side), 128, 255};
  }
  Trial::time("save PNG", [&] { save_png(image, trial.folder / "image.png"); });
  Trial::time("read PNG", [&] { std::ignore = read_image(trial.folder / "image.png"); });
  Trial::time("save PFM", [&] { save_pfm(ImageOf<float>::filled({side, side}), trial.folder / "image.pfm"); });
}

constexpr std::array cases{Case{"document", {1000, 100'000, 1'000'000}, documents},
                           Case{"nodes-file", {1000, 100'000, 1'000'000}, model_of_nodes},
                           Case{"triangles-file", {2000, 200'000, 2'000'000}, model_of_triangles},
                           Case{"images", {20'000, 2'000'000, 20'000'000}, images}};

}  // namespace

std::span<const Case> file_cases() { return cases; }

}  // namespace myriad::sweep
