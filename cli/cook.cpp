#include <fmt/format.h>

#include "commands.hpp"
#include "formats/file_io.hpp"
#include "shared.hpp"

namespace myriad::cli {

void cook(const CookArguments& arguments) {
  const std::string output = formats::utf8(arguments.output);
  if (formats::lower_case(formats::utf8(arguments.output.extension())) != ".glb") {
    throw UsageError{fmt::format("--output {}: a cooked model is a .glb file", output)};
  }
  const CookReport report = cook_model(arguments.model.file, arguments.output, read_options(arguments.model));
  warn(report.warnings);
  fmt::print("{}: {} bytes; meshes cooked: {}, of which with detail levels: {}\n", output, report.bytes, report.meshes,
             report.meshes_with_levels);
}

}  // namespace myriad::cli
