#pragma once

#include <deque>
#include <map>

#include "formats/gltf/accessor.hpp"
#include "formats/gltf/glb.hpp"

namespace myriad::formats::gltf {

/// A glTF file's JSON, and checked access to the bytes that it names. Each buffer, file and accessor is fetched on
/// first use, and once. For one thread.
class Document {
 public:
  /// `bytes` must outlive it. `name` starts each error.
  Document(ByteSpan bytes, const std::string& name, Resolver resolve, std::uint64_t memory_limit);

  [[nodiscard]] Json root() const { return json_.root(); }
  [[nodiscard]] Json operator[](std::string_view key) const { return root()[key]; }
  [[nodiscard]] const Chunks& chunks() const { return chunks_; }
  [[nodiscard]] bool uses(std::string_view extension) const;

  /// What `index` points at in `bufferViews` or `accessors`.
  [[nodiscard]] ByteSpan view(Json index);
  [[nodiscard]] const Accessor& accessor(Json index) { return accessor(index.index_in(root()["accessors"])); }
  [[nodiscard]] const Accessor& accessor(std::size_t number);
  /// The bytes of an object with a `buffer`, a `byteOffset` and a `byteLength`.
  [[nodiscard]] ByteSpan range(Json range);
  /// The encoded bytes of an entry of `images`.
  [[nodiscard]] ByteSpan image(Json image);
  [[nodiscard]] bool buffer_has_data(std::size_t index) const;

  /// Counts memory that is about to be allocated, and raises an error at `cause` if that passes the limit. A small file
  /// can name the same bytes any number of times, so checking ranges alone does not bound memory.
  void spend(Json cause, std::uint64_t bytes);

  /// Repeats of a message are counted, and reported with the first one's place.
  void warn(Json place, std::string_view message);
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Warning {
    Json place;
    std::string message;
    std::size_t repeats = 0;
  };

  [[nodiscard]] ByteSpan buffer(Json index);
  [[nodiscard]] ByteSpan fetch(Json uri);

  Chunks chunks_;
  JsonFile json_;
  Resolver resolve_;
  std::uint64_t memory_limit_;
  std::uint64_t spent_ = 0;
  std::deque<Bytes> embedded_;
  std::map<std::string, Bytes> files_;
  std::vector<ByteSpan> buffers_;
  std::vector<std::optional<Accessor>> accessors_;
  std::vector<Warning> warnings_;
};

/// Returns `work(document)`. Running out of memory comes out as an Error too.
template <class Work>
auto with_document(ByteSpan bytes, const std::string& name, const Resolver& resolve, const ReadOptions& options,
                   Work work) {
  try {
    Document document{bytes, name, resolve, options.limits.bytes};
    return work(document);
  } catch (const std::bad_alloc&) {
    throw Error{ErrorCode::limit, located(name, "there is not enough memory for the model")};
  }
}

}  // namespace myriad::formats::gltf
