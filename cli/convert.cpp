// The commands that save a file in another form.
#include <fmt/format.h>

#include <myriad/export.hpp>
#include <random>
#include <utility>

#include "claims.hpp"
#include "flatten.hpp"
#include "formats/file_io.hpp"
#include "formats/files_named.hpp"
#include "process.hpp"
#include "progress_bar.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

namespace fs = std::filesystem;

constexpr double read_share = 0.3;
constexpr double added_share = 0.4;

/// `inputs` start with the file that is converted, which alone may be updated in place.
void check_output(const fs::path& output, std::span<const fs::path> inputs) {
  check_overwrites({&output, 1}, inputs.subspan(is_in_place(output, inputs.front()) ? 1 : 0));
}

SceneFile read_for(const fs::path& output, const ModelArguments& arguments, ProgressBar& bar) {
  SceneFile file = read(arguments, bar.part(0, read_share));
  check_output(output, file.files);
  return file;
}

std::vector<std::byte> as_glb(const fs::path& output, const ModelArguments& arguments, ProgressBar& bar) {
  SceneFile file = read_for(output, arguments, bar);
  if (file.model) {
    warn(file.model->warnings);
    warn(file.model->left_out);
    return write_glb(*file.model);
  }
  Scene scene{file.scene_options};
  const Opened opened = add(scene, std::move(file), arguments, bar.part(read_share, added_share));
  warn(opened.warnings);
  warn(
      {"a .glb gets the document's visible objects, lights and cameras as they stand; its hierarchy, motion, "
       "particles, surroundings and effects are left out, as is what its models say of their scenes, skins, cameras "
       "and lights"});
  if (opened.default_sun) {
    scene.remove(opened.default_sun);
  }
  const ModelData flat = flatten(scene);
  warn(flat.left_out);
  return write_glb(flat);
}

std::vector<fs::path> save_as_model(const ConvertArguments& arguments, ProgressBar& bar) {
  if (arguments.model.scene || arguments.model.variant) {
    throw UsageError{"--scene, --variant: a .glb keeps all of them"};
  }
  const std::vector<std::byte> bytes = as_glb(arguments.output, arguments.model, bar);
  const DeferredInterrupt saving;
  formats::save_file(arguments.output, {bytes});
  return {arguments.output};
}

std::vector<fs::path> save_as_document(const ConvertArguments& arguments, ProgressBar& bar) {
  SceneFile file = read_for(arguments.output, arguments.model, bar);
  Scene scene{file.scene_options};
  warn(add(scene, std::move(file), arguments.model, bar.part(read_share, added_share)).warnings);
  const DeferredInterrupt saving;
  SaveReport report = save_document(scene, arguments.output, {.on_progress = bar.part(added_share, 1)});
  warn(report.warnings);
  if (!report.unused.empty()) {
    note(about_unused(report));
  }
  return std::move(report.files);
}

struct Temporary {
  fs::path file;
  ~Temporary() {
    std::error_code ignored;
    fs::remove(file, ignored);
  }
};

/// glTF is rewritten, so that what Myriad does not know of it stays. Anything else becomes a .glb first.
CookReport cook_any(const CookArguments& arguments) {
  ProgressBar bar{"Cooking"};
  const std::string kind = extension_of(arguments.model.file);
  const bool is_gltf = kind == ".gltf" || kind == ".glb";
  std::vector<std::byte> converted =
      is_gltf ? std::vector<std::byte>{} : as_glb(arguments.output, arguments.model, bar);
  ReadOptions options = read_options(arguments.model);
  if (is_gltf && holds_data(arguments.output)) {
    std::vector<fs::path> inputs = formats::files_named_by(arguments.model.file, options);
    inputs.insert(inputs.begin(), arguments.model.file);
    check_output(arguments.output, inputs);
  }
  options.on_progress = bar.part(is_gltf ? 0 : added_share, 1);
  const DeferredInterrupt saving;
  if (is_gltf) {
    return cook_model(arguments.model.file, arguments.output, options);
  }
  const std::string name = fmt::format("{}{}.glb", formats::draft_prefix(arguments.output), std::random_device{}());
  const Temporary raw{arguments.output.parent_path() / name};
  formats::save_file(raw.file, {std::exchange(converted, {})}, arguments.output);
  return cook_model(raw.file, arguments.output, options);
}

}  // namespace

void convert(const ConvertArguments& arguments) {
  const std::string kind = extension_of(arguments.output);
  if (kind != ".glb" && kind != ".json" && kind != ".awakescene") {
    throw UsageError{fmt::format("--output {}: name a .glb or a .scene.json file", formats::utf8(arguments.output))};
  }
  ProgressBar bar{"Converting"};
  for (const fs::path& written : (kind == ".glb" ? save_as_model : save_as_document)(arguments, bar)) {
    ProgressBar::erase();
    fmt::print("{}\n", formats::utf8(written));
  }
}

void cook(const CookArguments& arguments) {
  const std::string output = formats::utf8(arguments.output);
  if (extension_of(arguments.output) != ".glb") {
    throw UsageError{fmt::format("--output {}: a cooked model is a .glb file", output)};
  }
  const CookReport report = cook_any(arguments);
  warn(report.warnings);
  fmt::print("{}: {} bytes; meshes cooked: {}, of which with detail levels: {}\n", output, report.bytes, report.meshes,
             report.meshes_with_levels);
}

}  // namespace myriad::cli
