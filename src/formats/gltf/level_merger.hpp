#pragma once

#include "formats/gltf/reader.hpp"

namespace myriad::formats::gltf {

/// A file's level is a node, with any number of parts and children; ours is one mesh. So each part of the finest level
/// gets a group of its own, with a part from each coarser level, and limits that make the groups switch together.
class LevelMerger {
 public:
  using Index = ModelData::Index;

  struct Coarser {
    Index node = 0;
    bool is_child = false;  ///< Of the finest. Otherwise it stands in the finest's place, under the same parent.
  };

  LevelMerger(Document& document, ModelData& model) : document_{document}, model_{model} {}

  /// `limits` are screen sizes of the whole, one fewer than the levels. Returns why it changed nothing, or null.
  [[nodiscard]] const char* merge(Index finest, std::span<const Coarser> coarser, std::span<const float> limits);

 private:
  struct Piece {
    Index node = 0;
    std::size_t slot = 0;  // among the node's parts
    ModelData::Part part;
    DMat4 finest_from_mesh{1};
  };
  using Pieces = std::vector<Piece>;

  [[nodiscard]] Pieces collect(Index root, bool with_children);
  void place(Pieces& level, Index finest, Coarser coarser, const Bounds& whole);
  [[nodiscard]] const char* find_obstacle(std::span<const Pieces> levels) const;
  [[nodiscard]] Index add_group(const Pieces& chain, std::span<const float> limits, double whole_size);

  [[nodiscard]] const Bounds& bounds_of(Index mesh);
  [[nodiscard]] Bounds bounds_of(const Pieces& pieces, const DMat4& moved_by = DMat4{1});
  [[nodiscard]] Index moved_mesh(Index mesh, const DMat4& matrix);
  [[nodiscard]] Index add_mesh(ModelData::Mesh mesh);

  Document& document_;
  ModelData& model_;
  std::map<Index, Bounds> bounds_;
  std::map<std::pair<Index, std::array<float, 16>>, Index> moved_;
  std::optional<Index> empty_mesh_;
  std::map<std::vector<std::tuple<Index, std::optional<Index>, float>>, Index> groups_;
};

}  // namespace myriad::formats::gltf
