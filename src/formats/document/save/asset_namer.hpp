#pragma once

#include <deque>

#include "formats/document/save/destination.hpp"
#include "formats/document/save/glb_builder.hpp"
#include "formats/document/source_map.hpp"

namespace myriad::formats::document {

/// Finds the name of each asset in the document that is being saved. What has none goes into a companion, whose name
/// is known only once all is in it. So ask for every name after `start_packing`, and again after `finish_packing`.
/// Until then, those in companions are empty.
class AssetNamer {
 public:
  AssetNamer(const Scene& scene, Destination& destination, std::vector<std::string>& warnings);

  /// For each model that has a copy in the document, before anything else.
  void use(Model model);
  void start_packing() { packing_ = true; }
  void finish_packing(const std::shared_ptr<JobRunner>& jobs);

  /// Sets the record's parts and surface. Parts whose assets were removed are left out, and counted.
  [[nodiscard]] std::size_t name_parts(const NodeTree& node, Record& record);
  [[nodiscard]] std::string texture(Texture texture);
  [[nodiscard]] std::string model(Model model) const;
  /// Sets the record's file, and its share of that.
  void name_player(const detail::RigAsset& asset, PlayerRecord& record);
  [[nodiscard]] std::vector<ShaderRecord> shaders() const;
  /// As in HeadRecord.
  [[nodiscard]] std::vector<std::string> turned_models() const;
  /// Warns of assets that are not saved, because they have no name and no saved node uses them.
  void warn_of_unused();

 private:
  struct Companion {
    GlbBuilder builder;
    std::optional<Bytes> unchanged{};  ///< The file that its model came from.
    std::string name{};
  };
  struct BaseAndSurface {
    Material base;
    Surface surface;
    bool by_old_name = false;  ///< The surface is relative to the base as it was when it got its name.
  };

  template <class H>
  [[nodiscard]] std::string name(H asset);
  template <class H>
  [[nodiscard]] const AssetName* given_name(H asset);
  template <class H>
  void warn_of_unused(const std::vector<H>& assets);
  [[nodiscard]] bool is_unchanged(Model model, const SourceMap::ModelName& name) const;
  [[nodiscard]] const BaseAndSurface& with_surface(Material material);
  [[nodiscard]] PartRecord part_record(const Part& part, std::string material);

  const Scene& scene_;
  const SourceMap& source_map_;
  Destination& destination_;
  std::vector<std::string>& warnings_;
  bool packing_ = false;
  std::deque<Companion> companions_;  // the first is for assets of no model
  std::unordered_map<Model, std::variant<std::string, Companion*>> models_;
  std::tuple<std::unordered_map<Mesh, Companion*>, std::unordered_map<Material, Companion*>,
             std::unordered_map<Texture, Companion*>>
      owners_;
  std::unordered_map<Material, BaseAndSurface> with_surface_;
};

}  // namespace myriad::formats::document
