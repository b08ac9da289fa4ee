#include "formats/gltf/document.hpp"

#include <algorithm>

#include "formats/gltf/uri.hpp"

namespace myriad::formats::gltf {
namespace {

void check_version(Json asset) {
  const Json version = asset["version"];
  if (!version.text().starts_with("2.")) {
    version.fail(ErrorCode::unsupported, "this is glTF {}; only glTF 2 can be read", quote(version.text()));
  }
  if (const Json least = asset["minVersion"]; least.text_or("2.0") != "2.0") {
    least.fail(ErrorCode::unsupported, "the file needs glTF {}; only 2.0 can be read", quote(least.text()));
  }
}

}  // namespace

Document::Document(ByteSpan bytes, const std::string& name, Resolver resolve, std::uint64_t memory_limit)
    : chunks_{split_chunks(bytes, name)},
      json_{chunks_.json, name},
      resolve_{std::move(resolve)},
      memory_limit_{memory_limit} {
  check_version(root()["asset"]);
  buffers_.resize(root()["buffers"].size());
  spend(root(), bytes.size() + (root()["accessors"].size() * sizeof(Accessor)));
  accessors_.resize(root()["accessors"].size());
}

bool Document::uses(std::string_view extension) const {
  const auto is_it = [&](Json name) { return name.text() == extension; };
  return std::ranges::any_of(root()["extensionsUsed"].items(), is_it) ||
         std::ranges::any_of(root()["extensionsRequired"].items(), is_it);
}

ByteSpan Document::view(Json index) { return range(index.entry_in(root()["bufferViews"])); }

const Accessor& Document::accessor(std::size_t number) {
  if (!accessors_[number]) {
    accessors_[number] = parse_accessor(*this, root()["accessors"].at(number));
  }
  return *accessors_[number];
}

ByteSpan Document::range(Json range) {
  const ByteSpan whole = buffer(range["buffer"]);
  const std::uint64_t offset = range["byteOffset"].integer_or(0);
  const std::uint64_t length = range["byteLength"].integer(1);
  if (offset + length > whole.size()) {
    range.fail("ends at byte {}, past the {} bytes of buffers[{}]", offset + length, whole.size(),
               range["buffer"].integer());
  }
  return whole.subspan(offset, length);
}

ByteSpan Document::image(Json image) {
  if (!image["bufferView"] && !image["uri"]) {
    image.fail("needs a uri or a bufferView");
  }
  return image["bufferView"] ? view(image["bufferView"]) : fetch(image["uri"]);
}

bool Document::buffer_has_data(std::size_t index) const {
  return root()["buffers"].at(index)["uri"] || (index == 0 && chunks_.binary);
}

ByteSpan Document::buffer(Json index) {
  const std::uint32_t number = index.index_in(root()["buffers"]);
  if (buffers_[number].empty()) {
    const Json json = root()["buffers"].at(number);
    if (!buffer_has_data(number)) {
      json.fail("has no uri, and is not the binary chunk of a .glb");
    }
    const std::uint64_t length = json["byteLength"].integer(1);
    const ByteSpan bytes = json["uri"] ? fetch(json["uri"]) : *chunks_.binary;
    if (length > bytes.size()) {
      json["byteLength"].fail("is {}, but the data has only {} bytes", length, bytes.size());
    }
    buffers_[number] = bytes.first(length);
  }
  return buffers_[number];
}

ByteSpan Document::fetch(Json uri) {
  std::variant<Bytes, std::string> parsed = parse_uri(uri);
  if (auto* data = std::get_if<Bytes>(&parsed)) {
    spend(uri, data->size());
    return embedded_.emplace_back(std::move(*data));
  }
  const std::string& path = std::get<std::string>(parsed);
  if (!files_.contains(path)) {
    if (!resolve_) {
      uri.fail(ErrorCode::io, "{} is another file, and no resolver was given", quote(path));
    }
    try {
      files_[path] = resolve_(path);
    } catch (const Error& error) {
      uri.fail(error.code(), "{}", error.what());
    } catch (const std::exception& error) {
      uri.fail(ErrorCode::io, "cannot read {}: {}", quote(path), error.what());
    }
    spend(uri, files_[path].size());
  }
  return files_[path];
}

void Document::spend(Json cause, std::uint64_t bytes) {
  if (bytes > memory_limit_ - spent_) {
    cause.fail(ErrorCode::limit, "the model needs more than the {} bytes of ReadLimits::bytes", memory_limit_);
  }
  spent_ += bytes;
}

void Document::warn(Json place, std::string_view message) {
  const auto same = std::ranges::find(warnings_, message, &Warning::message);
  if (same == warnings_.end()) {
    warnings_.push_back({place, std::string{message}});
  } else {
    ++same->repeats;
  }
}

std::vector<std::string> Document::warnings() const {
  std::vector<std::string> lines;
  for (const Warning& warning : warnings_) {
    const std::string others = warning.repeats == 0 ? "" : " and " + std::to_string(warning.repeats) + " more";
    lines.push_back(located(warning.place.path() + others, warning.message));
  }
  return lines;
}

}  // namespace myriad::formats::gltf
