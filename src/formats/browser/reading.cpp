#include "formats/browser/reading.hpp"

#include <array>

#include "formats/document/fetching.hpp"
#include "formats/folder_resolver.hpp"
#include "formats/gltf/reader.hpp"
#include "formats/text.hpp"
#include "geometry/browser/script.hpp"

namespace myriad::browser {
namespace {

using formats::Bytes;

/// Starts the download if need be. Returns whether the bytes wait to be received.
bool download(const std::string& path, const ReadLimits& limits) {
  try {
    call_host("allow", std::array{formats::bytes_of(path)}, ErrorCode::io);
  } catch (const Error& error) {
    throw formats::OutOfReach{error.code(), error.what()};
  }
  const auto limit = static_cast<double>(limits.bytes);
  return try_host("file", std::array{formats::bytes_of(path), part_of(&limit, 1)}, ErrorCode::io);
}

ModelData read_gltf(const Bytes& bytes, const ReadRequest& request) {
  const std::string folder = request.path.substr(0, request.path.find_last_of("/\\") + 1);
  const Resolver resolve = [&](const std::string& path) {
    if (download(folder + path, request.limits)) {
      return receive_array<Bytes>();
    }
    // All at once, so that there is one wait and not one for each.
    for (const std::string& other : formats::gltf::named_files(bytes)) {
      try {
        std::ignore = download(folder + other, request.limits);
      } catch (const Error&) {
        continue;  // raised again if the reader asks for that file
      }
    }
    throw Waiting{};
  };
  return read_model(bytes, resolve, {.limits = request.limits, .name = request.name});
}

Reading read_picture(const Bytes& bytes, const ReadRequest& request) try {
  if (request.wanted == Wanted::image) {
    return {.image = read_image(bytes, request.limits)};
  }
  const Panorama panorama = read_panorama(bytes, request.limits);
  return {.panorama{panorama.images().begin(), panorama.images().end()}};
} catch (const Error& error) {
  throw Error{error.code(), formats::located(request.name, error.what())};
}

}  // namespace

Reading read(const ReadRequest& request) try {
  if (!download(request.path, request.limits)) {
    throw Waiting{};
  }
  auto bytes = receive_array<Bytes>();
  if (request.wanted == Wanted::image || request.wanted == Wanted::panorama) {
    return read_picture(bytes, request);
  }
  if (request.wanted == Wanted::bytes ||
      (request.wanted == Wanted::model_or_document && formats::document::is_document(bytes))) {
    return {.bytes = std::move(bytes)};
  }
  return {.model = read_gltf(bytes, request)};
} catch (const Error& error) {
  return {error.code(), error.what()};
} catch (const std::exception&) {
  return {ErrorCode::limit, formats::located(request.name, "there is not enough memory to read it")};
}

}  // namespace myriad::browser
