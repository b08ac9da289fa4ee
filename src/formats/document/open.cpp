// Reads any file with Myriad's own decoders, from a folder or through a resolver.
#include <algorithm>
#include <utility>

#include "formats/document/contents.hpp"
#include "formats/document/names.hpp"
#include "formats/folder_resolver.hpp"
#include "formats/json.hpp"
#include "formats/progress.hpp"
#include "formats/read_model.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace formats::document {
namespace {

namespace fs = std::filesystem;

bool is_document(ByteSpan bytes, std::string_view name) {
  const bool is_json = from_first_token(as_text(bytes)).starts_with('{');
  if (has_extension(name, {".json", ".awakescene"}) && (is_utf16(as_text(bytes)) || !is_json)) {
    return true;  // so that the right reader names the fault
  }
  return !has_model_extension(name) && document::is_document(bytes);
}

bool is_absolute(std::string_view path) { return path.starts_with('/') || path.find(':') != path.npos; }

/// Decodes the files that a document names, within limits that they all share.
class Decoders {
 public:
  /// Paths count from the document's folder, and if a file is not there, from `project`.
  Decoders(const Resolver& resolve, std::string project, const ReadOptions& options, std::uint64_t document_bytes,
           FileSet& files)
      : resolve_{resolve},
        project_{std::move(project)},
        options_{options},
        limit_{options.limits.bytes},
        files_{files} {
    spend(document_bytes);
  }

  [[nodiscard]] Fetchers fetchers() {
    return {[this](const std::string& path) { return bytes(path, path); },
            [this](const std::string& path) { return model(path); },
            [this](const std::string& path) { return image(path); },
            [this](const std::string& path) { return panorama(path); }};
  }

 private:
  void spend(std::uint64_t bytes) {
    if (bytes > options_.limits.bytes) {
      fail(ErrorCode::limit, "the document and its files come to more than {} bytes (ReadLimits::bytes)", limit_);
    }
    options_.limits.bytes -= bytes;
  }

  /// `owner` is the file that the document names, and that needs this one.
  Bytes bytes(const std::string& path, const std::string& owner) {
    std::string found = path;
    Bytes content;
    try {
      content = resolve_(found);
    } catch (const Error& error) {
      if (project_.empty() || error.code() != ErrorCode::io || is_absolute(path)) {
        throw;
      }
      content = resolve_(found = project_ + path);
    }
    spend(content.size());
    files_.paths[path] = found;
    files_.hashes[owner][found] = hash_of(content);
    return content;
  }

  ModelData model(const std::string& path) {
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    ReadOptions options = options_;
    options.name = path;
    options.on_progress = {};
    ModelData data =
        read_model(bytes(path, path), [&](const std::string& named) { return bytes(folder + named, path); }, options);
    for (const ModelData::Mesh& mesh : data.meshes) {
      options_.limits.vertices -= std::min<std::uint64_t>(options_.limits.vertices, mesh.data.positions.size());
      spend(std::uint64_t{mesh.data.positions.size()} * sizeof(Vec3));
    }
    for (const ModelData::Texture& texture : data.textures) {
      spend((std::uint64_t{texture.image.pixels.size()} * sizeof(Rgba8)) + texture.encoded.size());
      spend(texture.data ? texture.data->levels[0].size() * 4 / 3 : 0);
    }
    return data;
  }

  template <class Decode>
  auto decoded(const std::string& path, const Decode& decode) {
    const Bytes content = bytes(path, path);
    try {
      return decode(ByteSpan{content});
    } catch (const Error& error) {
      throw Error{error.code(), located(quote(path), error.what())};
    }
  }

  Image image(const std::string& path) {
    Image result = decoded(path, [&](ByteSpan content) { return read_image(content, options_.limits); });
    spend(std::uint64_t{result.pixels.size()} * sizeof(Rgba8));
    return result;
  }

  Panorama panorama(const std::string& path) {
    Panorama result = decoded(path, [&](ByteSpan content) { return read_panorama(content, options_.limits); });
    spend(std::uint64_t{result.images().front().pixels.size()} * result.images().size() * sizeof(Vec3));
    return result;
  }

  const Resolver& resolve_;
  std::string project_;
  ReadOptions options_;  // its limits are what is left
  std::uint64_t limit_;
  FileSet& files_;
};

SceneFile decode_document(Bytes bytes, const std::string& name, const Resolver& resolve, std::string project,
                          FileSet files, const OpenOptions& options) {
  return within_memory(name, [&] {
    Decoders decoders{resolve, std::move(project), options.read, bytes.size(), files};
    SceneFile file = read_document(std::move(bytes), name, decoders.fetchers(), options);
    *file.document->document->files = std::move(files);
    return file;
  });
}

/// The way from the document's folder to the root, with a closing slash. Empty if they are one.
std::string way_to_root(const fs::path& file, const fs::path& root) {
  const fs::path way = root.empty() ? "" : root.lexically_relative(resolved(file.parent_path(), "read"));
  return way.empty() || way == "." ? "" : normal_path(utf8(way)) + '/';
}

}  // namespace
}  // namespace formats::document

SceneFile read_scene_file(const std::filesystem::path& file, const OpenOptions& options) {
  using namespace formats;
  using namespace formats::document;
  const std::string name = utf8(file);
  const bool may_be_document = !has_model_extension(name);
  Bytes bytes = may_be_document ? read_file(file, options.read.limits.bytes) : Bytes{};

  std::vector<fs::path> files{resolved(file.has_parent_path() ? file.parent_path() : ".", "read") / file.filename()};
  OpenOptions watched = options;
  watched.read.on_file = [&](const fs::path& named) {
    files.push_back(named);
    if (options.read.on_file) {
      options.read.on_file(named);
    }
  };
  SceneFile result;
  FileSet source{.file = files.front(), .root = options.read.root.empty() ? "" : resolved(options.read.root, "read")};
  if (may_be_document && is_document(bytes, name)) {
    if (const fs::path real = resolved(file, "read"); real.parent_path() != source.file.parent_path()) {
      source.link = std::exchange(source.file, real);
    }
    result = decode_document(std::move(bytes), name, source.resolver(watched.read),
                             way_to_root(source.file, source.root), source, options);
  } else if (!is_model_name(name)) {
    bytes = {};
    result.model = read_model(file, watched.read);
  } else {
    source.of_model = true;
    FileSet::Hashes& hashes = source.hashes[utf8(file.filename())];
    result.model = read_model_file(file, watched.read,
                                   [&](const std::string& path, ByteSpan content) { hashes[path] = hash_of(content); });
    result.model_source = std::make_shared<const FileSet>(std::move(source));
  }
  result.files = std::move(files);
  return result;
}

SceneFile read_scene_file(std::span<const std::byte> bytes, const Resolver& resolve, const OpenOptions& options) {
  using namespace formats::document;
  if (!is_document(bytes, options.read.name)) {
    return {.model = read_model(bytes, resolve, options.read)};
  }
  // A caller's resolver may join each path to a folder, and an absolute path would escape that folder.
  const Resolver confined = [&](const std::string& path) {
    if (is_absolute(path)) {
      throw formats::OutOfReach{ErrorCode::io, formats::quote(path) + " is no relative path"};
    }
    if (!resolve) {
      fail(ErrorCode::io, "cannot read {}: a document in memory needs a Resolver", formats::quote(path));
    }
    return resolve(path);
  };
  return decode_document({bytes.begin(), bytes.end()}, options.read.name, confined, "", {}, options);
}

Opened open_file(Scene& scene, const std::filesystem::path& file, const OpenOptions& options) {
  constexpr double reading_share = 0.5;
  OpenOptions step = options;
  step.read.on_progress = formats::part_of(options.read.on_progress, 0, reading_share);
  SceneFile read = read_scene_file(file, step);
  step.read.on_progress = formats::part_of(options.read.on_progress, reading_share, 1);
  return add_file(scene, std::move(read), step);
}

}  // namespace myriad
