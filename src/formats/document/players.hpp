#pragma once

#include "formats/document/library.hpp"
#include "scene/rigs/bindings.hpp"

namespace myriad::formats::document {

/// The players of one load. They name nodes that may come later, so they are made at the end.
class Players {
 public:
  /// Ids count within a `scope`: the document, or one copy of a prefab.
  void note(Node node, std::uint32_t scope, Record& record, Json node_json, Json player_json);
  void bind_all(Library& library);

 private:
  struct Waiting {
    Node node;
    std::uint32_t scope;
    PlayerRecord record;
    Json json;
  };

  [[nodiscard]] std::shared_ptr<detail::RigAsset> asset_of(const Waiting& player, Library& library);
  [[nodiscard]] std::vector<detail::Binding::Target> targets(const Waiting& player, const detail::RigAsset& asset,
                                                             std::span<const PlayerRecord::Target> given) const;

  std::vector<Waiting> waiting_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Node> by_id_;
  std::map<std::tuple<Model, PlayerRecord::Run, PlayerRecord::Run>, std::shared_ptr<detail::RigAsset>> shares_;
};

}  // namespace myriad::formats::document
