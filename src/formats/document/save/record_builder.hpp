#pragma once

#include <bitset>

#include "formats/document/decode.hpp"
#include "formats/document/save/asset_namer.hpp"
#include "formats/document/save/save_order.hpp"

namespace myriad::formats::document {

/// Turns a scene's nodes into Records. A node that is unchanged since its load gives the same Record as its JSON does.
class RecordBuilder {
 public:
  RecordBuilder(const Scene& scene, const SaveOptions& options, const SaveOrder& order, AssetNamer& namer,
                Destination& destination);

  /// Chooses the nodes that will hold the scene's sky, fog and ambient light. Call it after `find_plain_copies`.
  void choose_setting_nodes();

  /// What the entry's JSON says, if it has any.
  [[nodiscard]] std::optional<Decoded> original(std::uint32_t entry);
  /// Asks for the names of its assets, so that the AssetNamer packs those that have none.
  void pack(std::uint32_t entry);
  [[nodiscard]] Record describe(std::uint32_t entry, const Record* before);
  /// For a scene with no nodes: a node that holds its sky, fog and ambient light. None if those are the defaults.
  [[nodiscard]] std::optional<Record> settings_only_node();
  /// Its environment may go into a companion.
  [[nodiscard]] HeadRecord head(std::string name);

  /// Of the last node that was described.
  [[nodiscard]] std::size_t parts_left_out() const { return parts_left_out_; }

 private:
  /// A setting of the whole scene, and the entry whose component stores it.
  template <class Type>
  struct SceneSetting {
    std::optional<Type> value;
    std::uint32_t entry = detail::none;
  };

  [[nodiscard]] std::uint32_t first_with(bool Origin::* flag) const;
  [[nodiscard]] Node lens_carrier(std::uint32_t entry) const;
  [[nodiscard]] bool sky_is_cubemap() const;
  void choose_primary_camera();
  void find_posed_nodes();
  void describe_parts(std::uint32_t entry, const Record* before, Record& record);
  void describe_camera(std::uint32_t entry, const Record* before, Record& record) const;
  void describe_player(std::uint32_t entry, Record& record);

  const Scene& scene_;
  const detail::SceneState& state_;
  const SourceMap& source_map_;
  const SaveOptions& options_;
  const SaveOrder& order_;
  AssetNamer& namer_;
  Destination& destination_;
  std::vector<std::uint32_t> world_places_;  // in the document, by index in the pool
  Reading reading_{.quiet = true, .metre = 1 / scene_.options().metres_per_unit};
  std::unordered_map<std::uint32_t, std::bitset<3>> posed_;  // by slot: each Property of its pose that a player sets
  detail::DirtySet packed_;                                  // appearances
  SceneSetting<SkyRecord> sky_;
  SceneSetting<Fog> fog_;
  SceneSetting<Color> ambient_;
  std::uint32_t primary_camera_ = detail::none;
  std::size_t parts_left_out_ = 0;
};

}  // namespace myriad::formats::document
