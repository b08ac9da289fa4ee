#include "formats/gltf/document.hpp"

#include <algorithm>
#include <limits>

#include "formats/folder_resolver.hpp"
#include "formats/gltf/compression.hpp"
#include "formats/progress.hpp"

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

/// A guess, as what the JSON names is not known yet.
double share_of_parsing(const Chunks& chunks) {
  const auto json = static_cast<double>(chunks.json.size());
  return 0.7 * json / (json + 2e6 + (static_cast<double>(chunks.binary.value_or(ByteSpan{}).size()) / 8));
}

std::vector<std::string> lines_of(const Warnings& warnings) {
  std::vector<std::string> lines;
  lines.reserve(warnings.listed.size() + 1);
  for (const auto& [place, message, count] : warnings.listed) {
    lines.push_back(located(place.path() + (count == 1 ? "" : " and " + std::to_string(count - 1) + " more"), message));
  }
  if (warnings.unlisted > 0) {
    lines.push_back("and " + std::to_string(warnings.unlisted) + " more warnings");
  }
  return lines;
}

}  // namespace

Document::Document(ByteSpan bytes, const std::string& name, Resolver resolve, const ReadOptions& options)
    : chunks_{split_chunks(bytes, name)},
      json_{chunks_.json,
            name,
            {options.limits.nesting},
            part_of(options.on_progress, 0, 0.4 * share_of_parsing(chunks_))},
      after_parsing_{part_of(options.on_progress, share_of_parsing(chunks_), 1)},
      jobs_{options.jobs ? options.jobs : default_jobs()},
      resolve_{std::move(resolve)},
      limits_{options.limits} {
  const double parsing = share_of_parsing(chunks_);
  const std::uint64_t index_bytes =
      json_.build_index(limits_.bytes, part_of(options.on_progress, 0.4 * parsing, parsing));
  check_version(root()["asset"]);
  buffers_.resize(root()["buffers"].size());
  spend(root(), bytes.size() + index_bytes + (std::uint64_t{root()["accessors"].size()} * sizeof(Accessor)));
  accessors_.resize(root()["accessors"].size());
}

bool Document::uses(std::string_view extension) const {
  const auto is_it = [&](Json name) { return name.text() == extension; };
  return std::ranges::any_of(root()["extensionsUsed"].items(), is_it) ||
         std::ranges::any_of(root()["extensionsRequired"].items(), is_it);
}

ByteSpan Document::view(Json index) {
  const std::uint32_t number = index.index_in(root()["bufferViews"]);
  const Json json = root()["bufferViews"].at(number);
  const Json meshopt = meshopt_of(json);
  if (!meshopt) {
    return range(json);
  }
  if (!decoded_views_.contains(number)) {
    decoded_views_[number] = keep(decode_view(*this, meshopt));
  }
  return decoded_views_[number];
}

const Accessor& Document::accessor(Json index) {
  const auto decoded = replaced_.find(index.required().place().offset);
  return decoded != replaced_.end() ? decoded->second : accessor(index.index_in(root()["accessors"]));
}

const Accessor& Document::accessor(std::size_t number) {
  if (!accessors_[number]) {
    accessors_[number] = parse_accessor(*this, root()["accessors"].at(number));
    meter_.add(accessors_[number]->count * cost::element);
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

std::optional<ByteSpan> Document::image(Json image) {
  if (!image["bufferView"] && !image["uri"]) {
    image.fail("needs a uri or a bufferView");
  }
  return image["bufferView"] ? view(image["bufferView"]) : fetch(image["uri"], Named::image);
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
    const ByteSpan bytes = json["uri"] ? *fetch(json["uri"], Named::buffer) : *chunks_.binary;
    if (length > bytes.size()) {
      json["byteLength"].fail("is {}, but the data has only {} bytes", length, bytes.size());
    }
    buffers_[number] = bytes.first(length);
  }
  return buffers_[number];
}

std::optional<ByteSpan> Document::fetch(Json uri, Named kind) {
  const std::string_view text = uri.text();
  const std::size_t before = kept_.size();
  ByteSpan bytes;
  try {
    std::variant<Bytes, std::string> parsed = parse_uri(text, kind);
    if (const auto* path = std::get_if<std::string>(&parsed)) {
      bytes = file(*path);
    } else {
      bytes = kept_.emplace_back(std::get<Bytes>(std::move(parsed)));
    }
  } catch (const Error& error) {
    if (kind == Named::buffer || is_fatal(error)) {
      uri.fail(error.code(), "{}", error.what());
    }
    warn(uri, std::string{"skipped: "} + error.what());
    return {};
  }
  spend(uri, kept_.size() > before ? bytes.size() : 0);
  return bytes;
}

ByteSpan Document::file(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  if (is_new) {
    try {
      if (!resolve_) {
        fail(ErrorCode::io, "{} is another file, and no resolver was given", quote(path));
      }
      entry->second = keep(resolve_(path));
    } catch (const OutOfReach&) {
      throw;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const Error& error) {
      entry->second = error;
    } catch (const std::exception& error) {
      entry->second = Error{ErrorCode::io, located("cannot read " + quote(path), error.what())};
    }
  }
  if (const Error* error = std::get_if<Error>(&entry->second)) {
    throw *error;
  }
  return std::get<ByteSpan>(entry->second);
}

void Document::spend(Json cause, std::uint64_t bytes) {
  expect_room(cause, bytes);
  spent_ += bytes;
}

void Document::expect_room(Json cause, std::uint64_t bytes) const {
  const std::uint64_t most = std::min<std::uint64_t>(limits_.bytes, std::numeric_limits<std::ptrdiff_t>::max());
  if (bytes > most - spent_) {
    cause.fail(ErrorCode::limit, "the model is past the limit of {} bytes (ReadLimits::bytes)", most);
  }
  if (constexpr std::uint64_t large = std::uint64_t{1} << 28U; bytes > large) {
    ::operator delete(::operator new(static_cast<std::size_t>(bytes)));  // if it cannot be had, fail before the work
  }
}

void Document::expect_vertices(Json cause, std::uint64_t total) const {
  if (total > limits_.vertices) {
    cause.fail(ErrorCode::limit, "the model is past the limit of {} vertices (ReadLimits::vertices)", limits_.vertices);
  }
}

void Document::add_nodes(Json cause, std::uint64_t count) {
  if (count > limits_.nodes - nodes_) {
    cause.fail(ErrorCode::limit, "the model is past the limit of {} nodes and copies (ReadLimits::nodes)",
               limits_.nodes);
  }
  nodes_ += count;
}

std::size_t Document::leave_out(Json place, std::string_view reason, std::string_view kind) {
  const std::string message = std::string{"not saved, as "}.append(reason);
  return left_out_.add(place, (message + '\n').append(kind), [&] { return std::string_view{message}; });
}

std::vector<std::string> Document::warnings() const { return lines_of(warnings_); }
std::vector<std::string> Document::left_out() const { return lines_of(left_out_); }

}  // namespace myriad::formats::gltf
