#pragma once

#include <bit>
#include <cstring>
#include <initializer_list>
#include <myriad/error.hpp>
#include <myriad/files.hpp>
#include <myriad/text.hpp>
#include <new>
#include <string_view>

namespace myriad::formats {

static_assert(std::endian::native == std::endian::little, "files are read and written in the machine's byte order");

using Bytes = std::vector<std::byte>;
using ByteSpan = std::span<const std::byte>;

[[nodiscard]] inline std::string_view as_text(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
[[nodiscard]] inline ByteSpan bytes_of(std::string_view text) { return std::as_bytes(std::span{text}); }

inline void append(Bytes& bytes, ByteSpan more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

/// A value at any alignment.
template <class Value>
[[nodiscard]] Value load(const std::byte* bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// A path from a file, made safe for a caller's resolver. The resolver may join it to a folder, which an absolute path
/// would escape, so only the last name of such a path is kept.
[[nodiscard]] std::string as_relative(const std::string& path);

/// Returns `work()`. Running out of memory comes out as an Error, which starts with `name` if there is one.
template <class Work>
auto within_memory(const std::string& name, Work work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw Error{ErrorCode::limit, name + (name.empty() ? "" : ": ") + "there is not enough memory to read it"};
  }
}

/// Absolute, with links and ".." resolved as far as it exists. `action` is the verb of its error.
[[nodiscard]] std::filesystem::path resolved(const std::filesystem::path& path, const char* action);

/// Refuses all but regular files: a pipe or a device could block, or never end.
[[nodiscard]] Bytes read_file(const std::filesystem::path& file, std::uint64_t max_bytes,
                              const OnProgress& on_progress = {});

/// Writes the parts beside `file` and renames them over it, so that it is never seen half written, even after a
/// power cut. It returns once the disk has them. The file keeps its permissions, and a new one gets those of `like`,
/// if that exists. Until then, only the owner can read the draft.
void save_file(const std::filesystem::path& file, const std::vector<ByteSpan>& parts,
               const std::filesystem::path& like = {});

}  // namespace myriad::formats
