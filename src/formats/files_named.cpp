#include <myriad/dependencies.hpp>

#include "formats/document/names.hpp"
#include "formats/folder_resolver.hpp"
#include "formats/gltf/glb.hpp"
#include "formats/gltf/uri.hpp"
#include "formats/json.hpp"

namespace myriad::formats {
namespace {

/// A fault is for the real read to report.
void ignoring_faults(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::cancelled) {
      throw;
    }
  }
}

void skim_gltf(const std::filesystem::path& file, ReadOptions options) {
  const Bytes bytes = read_file(file, options.limits.bytes, options.on_progress);
  const JsonFile text{gltf::split_chunks(bytes, "").json, "", {options.limits.nesting}};
  options.limits.bytes = 0;  // so that each is found, and then refused unread
  const Resolver resolve = folder_resolver(file, options);
  for (const auto& list : {std::pair{"buffers", gltf::Named::buffer}, {"images", gltf::Named::image}}) {
    for (Entries entries{text.root()[list.first]}; entries.next();) {
      if (const Json uri = entries.value().find("uri");
          uri.is(Kind::string) && !gltf::is_data_uri(uri.source().substr(1))) {
        ignoring_faults([&] {
          if (const auto parsed = gltf::parse_uri(uri.string(), list.second); parsed.index() == 1) {
            resolve(std::get<std::string>(parsed));
          }
        });
      }
    }
  }
}

}  // namespace
}  // namespace myriad::formats

namespace myriad {

std::vector<std::filesystem::path> files_named_by(const std::filesystem::path& file, ReadOptions options) {
  std::vector<std::filesystem::path> files;
  options.on_file = [&](const std::filesystem::path& named) { files.push_back(named); };
  formats::ignoring_faults([&] {
    if (formats::document::is_model_name(utf8(file))) {
      formats::skim_gltf(file, options);
    } else {
      std::ignore = read_scene_file(file, {.read = options, .placeholders = true});
    }
  });
  return files;
}

}  // namespace myriad
