#pragma once

#include <nlohmann/json.hpp>

#include "formats/gltf/document.hpp"

namespace myriad::formats::gltf {

/// In the narrowest type that holds them. There must be at least one.
[[nodiscard]] std::pair<Component, Bytes> pack_indices(std::span<const std::uint32_t> indices);

/// A changed copy of a document, which ends as one .glb. No accessor or buffer view changes its number, because
/// extensions that we do not know may point at them.
class Rewrite {
 public:
  explicit Rewrite(Document& source);

  [[nodiscard]] nlohmann::json& json() { return json_; }

  // Each accessor can be changed once.

  /// Element i of a vertex accessor becomes what was element `order[i]`. A sparse accessor stays sparse.
  void gather(std::size_t number, std::span<const std::uint32_t> order);
  void set_indices(std::size_t number, std::span<const std::uint32_t> indices);
  /// Returns the new accessor's number.
  [[nodiscard]] std::size_t add_indices(std::span<const std::uint32_t> indices);

  /// Embeds every buffer and image, and leaves out the bytes that were replaced.
  [[nodiscard]] Bytes finish();

 private:
  /// An accessor's three kinds of data.
  enum class Role : std::uint8_t { elements, sparse_indices, sparse_values };
  static constexpr std::array roles{Role::elements, Role::sparse_indices, Role::sparse_values};

  struct NewView {
    std::size_t accessor = 0;
    Role role = Role::elements;
    Bytes bytes;
    nlohmann::json hints;  // byteStride and target
  };
  /// Bytes of an old view that are still needed, and the JSON that has their offset.
  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
    nlohmann::json* user = nullptr;
  };

  [[nodiscard]] static Json user_of(Json accessor, Role role);
  [[nodiscard]] nlohmann::json& user_of(std::size_t accessor, Role role);
  void release(std::size_t accessor);
  void add_index_view(std::size_t accessor, Role role, std::span<const std::uint32_t> indices);

  [[nodiscard]] std::map<std::size_t, std::vector<Range>> remaining_ranges();
  [[nodiscard]] std::vector<std::size_t> trim_views();
  void place_new_views(std::span<const std::size_t> emptied);
  void embed_images();
  [[nodiscard]] Bytes pack_views();
  void list_buffers(std::size_t binary_size);

  Document& source_;
  nlohmann::json json_;
  std::vector<bool> replaced_;  // for each of the source's accessors
  std::vector<NewView> new_views_;
  std::deque<Bytes> trimmed_;
  std::vector<std::optional<ByteSpan>> contents_;  // for each view; none if its buffer has no data in the file
};

}  // namespace myriad::formats::gltf
