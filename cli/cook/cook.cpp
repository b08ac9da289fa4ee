#include <fmt/format.h>

#include <myriad/dependencies.hpp>
#include <myriad/saving.hpp>
#include <myriad/text.hpp>
#include <random>
#include <utility>

#include "claims.hpp"
#include "convert/conversion.hpp"
#include "process.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

namespace fs = std::filesystem;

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
    std::vector<fs::path> inputs = files_named_by(arguments.model.file, options);
    inputs.insert(inputs.begin(), arguments.model.file);
    check_output(arguments.output, inputs);
  }
  options.on_progress = bar.part(is_gltf ? 0 : added_share, 1);
  const DeferredInterrupt saving;
  if (is_gltf) {
    return cook_model(arguments.model.file, arguments.output, options);
  }
  const std::string name = fmt::format("{}{}.glb", draft_prefix(arguments.output), std::random_device{}());
  const Temporary raw{arguments.output.parent_path() / name};
  save_bytes(std::exchange(converted, {}), raw.file, arguments.output);
  return cook_model(raw.file, arguments.output, options);
}

}  // namespace

void cook(const CookArguments& arguments) {
  const std::string output = utf8(arguments.output);
  if (extension_of(arguments.output) != ".glb") {
    throw UsageError{fmt::format("--output {}: a cooked model is a .glb file", output)};
  }
  const CookReport report = cook_any(arguments);
  warn(report.warnings);
  fmt::print("{}: {} bytes; meshes cooked: {}, of which with detail levels: {}\n", output, report.bytes, report.meshes,
             report.meshes_with_levels);
}

}  // namespace myriad::cli
