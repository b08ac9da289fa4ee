#pragma once

#include <bitset>

#include "formats/document/decode.hpp"
#include "formats/document/save/namer.hpp"
#include "formats/document/save/roster.hpp"

namespace myriad::formats::document {

/// Turns a scene's nodes into Records. Where a node is as its JSON made it, that is the Record which the JSON gives.
class Describer {
 public:
  Describer(const Scene& scene, const SaveOptions& options, const Roster& roster, Namer& namer,
            Destination& destination);

  /// Chooses the nodes that say what is true of the whole scene. Call it once the roster's plain copies are found.
  void choose_speakers();

  /// What the entry's JSON says, if it has any.
  [[nodiscard]] std::optional<Decoded> original(std::uint32_t entry);
  /// Asks for the names of its assets, so that the Namer packs those that have none.
  void pack(std::uint32_t entry);
  [[nodiscard]] Record describe(std::uint32_t entry, const Record* before);
  /// For a scene with no nodes: one that says what surrounds them. None if that is what a document has by default.
  [[nodiscard]] std::optional<Record> lone_speaker();
  /// Its environment may go into a companion.
  [[nodiscard]] HeadRecord head(std::string name);

  /// Of the last node that was described.
  [[nodiscard]] std::size_t parts_left_out() const { return parts_left_out_; }

 private:
  /// A value of the scene, and the entry whose component says it.
  template <class Type>
  struct Said {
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
  const Ledger& ledger_;
  const SaveOptions& options_;
  const Roster& roster_;
  Namer& namer_;
  Destination& destination_;
  Reading reading_{.quiet = true, .metre = 1 / scene_.options().metres_per_unit};
  std::unordered_map<std::uint32_t, std::bitset<3>> posed_;  // by slot: each Property of its pose that a player sets
  Said<SkyRecord> sky_;
  Said<Fog> fog_;
  Said<Color> ambient_;
  std::uint32_t primary_camera_ = detail::none;
  std::size_t parts_left_out_ = 0;
};

}  // namespace myriad::formats::document
