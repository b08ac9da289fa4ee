#include "formats/gltf/glb.hpp"

#include <fmt/format.h>

#include <limits>

#include "formats/text.hpp"

namespace myriad::formats::gltf {
namespace {

constexpr std::string_view glb_magic = "glTF";
constexpr std::string_view json_type = "JSON";
constexpr std::string_view binary_type{"BIN\0", 4};
constexpr std::uint32_t glb_version = 2;
constexpr std::size_t file_header_size = 12;
constexpr std::size_t chunk_header_size = 8;

[[noreturn]] void refuse(std::string_view name, std::string_view reason, ErrorCode code = ErrorCode::bad_file) {
  throw Error{code, located(name, reason)};
}

/// Some writers pad the JSON with zeros.
std::string_view without_padding(std::string_view json) { return json.substr(0, json.find_last_not_of('\0') + 1); }

Chunks split_glb(ByteSpan file, std::string_view name) {
  if (file.size() < file_header_size) {
    refuse(name, "the file is cut short inside its GLB header");
  }
  if (const auto version = load<std::uint32_t>(&file[4]); version != glb_version) {
    refuse(name, fmt::format("this is GLB version {}; only version 2 can be read", version), ErrorCode::unsupported);
  }
  const auto length = load<std::uint32_t>(&file[8]);
  if (length > file.size()) {
    refuse(name, fmt::format("the file is cut short: it has {} of its {} bytes", file.size(), length));
  }
  Chunks chunks;
  for (std::size_t at = file_header_size; at + chunk_header_size <= length;) {
    const auto size = load<std::uint32_t>(&file[at]);
    const std::string_view type = as_text(file.subspan(at + 4, 4));
    if (size > length - at - chunk_header_size) {
      refuse(name, fmt::format("the GLB chunk at byte {} runs past the end of the file", at));
    }
    const ByteSpan data = file.subspan(at + chunk_header_size, size);
    if (at == file_header_size && type == json_type) {
      chunks.json = as_text(data);
    } else if (type == binary_type && !chunks.binary) {
      chunks.binary = data;
    } else {
      chunks.others.push_back(file.subspan(at, chunk_header_size + size));
    }
    at += chunk_header_size + size;
  }
  if (chunks.json.empty()) {
    refuse(name, "the GLB does not start with a JSON chunk");
  }
  chunks.json = without_padding(chunks.json);
  return chunks;
}

}  // namespace

Chunks split_chunks(ByteSpan file, std::string_view name) {
  const std::string_view text = as_text(file);
  if (text.starts_with(glb_magic)) {
    return split_glb(file, name);
  }
  if (cannot_be_utf8_json(text)) {
    refuse(name, "not a glTF file, or one saved as UTF-16; glTF must be UTF-8");
  }
  const std::size_t start = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  if (start == text.npos) {
    refuse(name, "the file is empty");
  }
  if (text[start] != '{') {
    refuse(name, "not a glTF file: it starts with neither '{' (.gltf) nor \"glTF\" (.glb)");
  }
  return {without_padding(text), std::nullopt};
}

Bytes join_chunks(const Chunks& chunks) {
  std::uint64_t length = file_header_size + chunk_header_size + padded(chunks.json.size());
  length += chunks.binary ? chunk_header_size + padded(chunks.binary->size()) : 0;
  for (const ByteSpan other : chunks.others) {
    length += other.size();
  }
  if (length > std::numeric_limits<std::uint32_t>::max()) {
    refuse("", fmt::format("the model comes to {} bytes, and a .glb holds less than 4 GiB", length), ErrorCode::limit);
  }
  Bytes file;
  file.reserve(length);
  const auto add_number = [&](std::uint64_t number) {
    append(file, std::bit_cast<std::array<std::byte, 4>>(static_cast<std::uint32_t>(number)));
  };
  const auto add_chunk = [&](std::string_view type, ByteSpan data, char padding) {
    add_number(padded(data.size()));
    append(file, bytes_of(type));
    append(file, data);
    file.resize(padded(file.size()), static_cast<std::byte>(padding));
  };
  append(file, bytes_of(glb_magic));
  add_number(glb_version);
  add_number(length);
  add_chunk(json_type, bytes_of(chunks.json), ' ');
  if (chunks.binary) {
    add_chunk(binary_type, *chunks.binary, 0);
  }
  for (const ByteSpan other : chunks.others) {
    append(file, other);
  }
  return file;
}

}  // namespace myriad::formats::gltf
