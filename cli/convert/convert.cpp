#include <fmt/format.h>

#include <myriad/saving.hpp>
#include <myriad/text.hpp>
#include <utility>

#include "convert/conversion.hpp"
#include "process.hpp"
#include "progress_bar.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> save_as_model(const ConvertArguments& arguments, ProgressBar& bar) {
  if (arguments.model.scene || arguments.model.variant) {
    throw UsageError{"--scene, --variant: a .glb keeps all of them"};
  }
  const std::vector<std::byte> bytes = as_glb(arguments.output, arguments.model, bar);
  const DeferredInterrupt saving;
  save_bytes(bytes, arguments.output);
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

}  // namespace

void convert(const ConvertArguments& arguments) {
  const std::string kind = extension_of(arguments.output);
  if (kind != ".glb" && kind != ".json" && kind != ".awakescene") {
    throw UsageError{fmt::format("--output {}: name a .glb or a .scene.json file", utf8(arguments.output))};
  }
  ProgressBar bar{"Converting"};
  for (const fs::path& written : (kind == ".glb" ? save_as_model : save_as_document)(arguments, bar)) {
    ProgressBar::erase();
    fmt::print("{}\n", utf8(written));
  }
}

}  // namespace myriad::cli
