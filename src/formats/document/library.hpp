#pragma once

#include "formats/document/object.hpp"
#include "formats/document/source_map.hpp"

namespace myriad::formats::document {

/// Turns the names of one document into a scene's assets, each on its first use.
class Library {
 public:
  /// With `owned`, nobody else has the contents, and they are moved from. What it makes is noted in `added`.
  Library(Scene& scene, const Contents& contents, bool owned, const OpenOptions& options, Reading& reading,
          AddedAssets& added);

  /// An unknown name raises an error at `owner[key]`, or gets a placeholder.
  template <class H>
  [[nodiscard]] H asset(const std::string& name, Json owner, std::string_view key);
  /// With its materials as they are named.
  [[nodiscard]] Part part(const PartRecord& record, Json owner);
  /// The model that a mesh's name stands for, or an empty handle.
  [[nodiscard]] Model whole_model(const std::string& mesh_name);
  /// Raises an error at `place` if it could not be read. With `as_model`, it is to have copies.
  [[nodiscard]] Model model(const std::string& path, Json place, bool as_model);
  /// `base` as the surface changes it. Equal ones are shared.
  [[nodiscard]] Material with_surface(Material base, const Surface& surface);
  /// Whether `with_surface` would have to make yet another material, when it has made very many.
  [[nodiscard]] bool exceeds_material_limit(Material base, const Surface& surface) const;
  /// A grey one, with a warning at `place`, if it could not be read.
  [[nodiscard]] Panorama panorama(const std::string& path, Json place);

  /// Removes the Models of companion files that only supplied assets. Returns the names that got placeholders.
  [[nodiscard]] std::vector<UnknownAsset> finish();

 private:
  struct AddedModel {
    Model model;
    bool has_copies = false;
  };

  template <class H>
  [[nodiscard]] H from_file(const std::string& name, Json place);
  template <class H>
  [[nodiscard]] H placeholder(const std::string& name, Json place);
  [[nodiscard]] Texture image_file(const std::string& name, Json place);
  template <class Data>
  [[nodiscard]] Data take(const Fetched<Data>& fetched) const;

  Scene& scene_;
  const Contents& contents_;
  bool owned_;
  const OpenOptions& options_;
  Reading& reading_;
  AddedAssets& added_;
  SourceMap& source_map_;
  std::tuple<std::unordered_map<std::string, Mesh>, std::unordered_map<std::string, Material>,
             std::unordered_map<std::string, Texture>>
      by_name_;
  std::map<std::string, AddedModel> models_;
  std::map<std::pair<Material, Surface>, Material> with_surface_;
  std::map<std::tuple<LevelMetric, std::optional<float>, std::vector<PartRecord::Level>>, LevelGroup> groups_;
  std::vector<UnknownAsset> unknown_;
  PathFinder paths_;
};

}  // namespace myriad::formats::document
