#pragma once

#include <myriad/document.hpp>

#include "formats/file_io.hpp"

// Reading a document with the decoders of your choice. This links none of Myriad's own.
namespace myriad::formats::document {

/// Each takes a path as the document gives it, and is called once for it. An exception that is no std::exception
/// passes through the read.
struct Fetchers {
  std::function<Bytes(const std::string& path)> prefab;
  std::function<ModelData(const std::string& path)> model;
  std::function<Image(const std::string& path)> image;
  std::function<Panorama(const std::string& path)> panorama;  ///< As `read_panorama` does.
};

/// Whether it is JSON, but no glTF. JSON that is broken counts as a document, unless it starts as glTF does.
[[nodiscard]] bool is_document(ByteSpan bytes);

/// `name` starts each message about the file, unless it is empty.
[[nodiscard]] SceneFile read_document(Bytes bytes, const std::string& name, const Fetchers& fetch,
                                      const OpenOptions& options);

enum class FileKind : std::uint8_t { prefab, model, image, panorama };

struct NamedFile {
  FileKind kind;
  std::string path;
};

/// The files that a document or a prefab names itself, each once. Those of its prefabs are not among them.
[[nodiscard]] std::vector<NamedFile> named_files(ByteSpan bytes, const OpenOptions& options);

}  // namespace myriad::formats::document
