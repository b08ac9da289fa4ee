#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "formats/document/added_assets.hpp"
#include "formats/document/contents.hpp"
#include "formats/document/names.hpp"
#include "formats/document/record.hpp"
#include "scene/provenance.hpp"

// What a scene remembers of the documents and registries that filled it.
namespace myriad::formats::document {

/// One load of a document. Its nodes own it together, through their `Origin::source`.
struct Load {
  std::vector<std::shared_ptr<const Source>> sources;
  AddedAssets assets;
  std::shared_ptr<std::vector<AddedAssets>>
      unused_assets;  ///< Gets the assets when the last node goes. Null if they stay.

  ~Load() {
    if (unused_assets) {
      unused_assets->push_back(std::move(assets));
    }
  }
};

struct Origin {
  std::shared_ptr<const Source> source{};  ///< Null for a node that came from no document.
  JsonPlace place{};
  // What its JSON says of the whole scene.
  bool has_sky = false;
  bool has_fog = false;
  bool has_ambient = false;
  bool has_sun_ambient = false;
  bool has_primary_camera = false;
  bool has_prefab = false;
  bool surface_is_override = false;  ///< The numbers of its `pbr_material` went into its MaterialOverride.

  [[nodiscard]] Json json() const { return source ? source->text.at(place) : Json{}; }
};

struct AssetName {
  std::string name{};
  std::shared_ptr<const FileSet> files{};  ///< Null for a name that needs no file.
};

template <class H>
struct AssetNames {
  std::unordered_map<H, AssetName> names;
  std::map<std::shared_ptr<const void>, H> built;  ///< By a registry's builder.
};

class SourceMap : public detail::Provenance {
 public:
  /// A named material as it was made.
  struct Original {
    MaterialDesc desc;
    std::optional<ShaderDesc> shader;
  };
  /// A material that a load made of another. An empty `base` is the matte white of a part that has none.
  struct Derived {
    Material base;
    Surface surface;
  };
  struct ModelName : AssetName {
    std::size_t clips = 0;
  };
  struct NamedPanorama : AssetName {
    Panorama panorama;
  };
  /// The keys of a document that are no nodes.
  struct Head {
    std::shared_ptr<const JsonFile> text;  ///< With its nodes cut out.
    std::weak_ptr<const Source> source;    ///< Expired once all its nodes are gone.
  };

  std::vector<Origin> origins;                     ///< By slot.
  std::unordered_map<std::uint32_t, Node> lenses;  ///< By slot: the node that was added to carry its camera.
  Node default_sun;
  std::vector<Head> heads;
  std::unordered_map<Material, Original> originals;
  std::unordered_map<Material, Derived> derived;
  std::unordered_map<Model, ModelName> models;
  std::optional<NamedPanorama> cubemap;
  std::vector<NamedPanorama> environments;  ///< Of the scene and its worlds, as of the last load.
  /// Of loads whose nodes are all gone. `removal_ended` removes them.
  std::shared_ptr<std::vector<AddedAssets>> unused_assets = std::make_shared<std::vector<AddedAssets>>();

  template <class H>
  [[nodiscard]] AssetNames<H>& asset_names() {
    return std::get<AssetNames<H>>(asset_names_);
  }
  template <class H>
  [[nodiscard]] const AssetNames<H>& asset_names() const {
    return std::get<AssetNames<H>>(asset_names_);
  }

  template <class H>
  void name(H asset, AssetName name) {
    asset_names<H>().names[asset] = std::move(name);
    if constexpr (std::same_as<H, Material>) {
      remember_original(asset);
    }
  }
  /// The model, and all in it.
  void name_model(Model model, const AssetName& name);
  void remember_original(Material material);
  void set_origin(Node node, Origin origin);
  [[nodiscard]] const Origin& origin(std::uint32_t slot) const;
  /// Drops the entries of removed assets, each time the number of entries has doubled.
  void sweep();

  void node_copied(std::uint32_t from, std::uint32_t to) override;
  void node_removed(std::uint32_t slot) override;
  void removal_ended(Scene& scene) override;

 private:
  std::tuple<AssetNames<Mesh>, AssetNames<Material>, AssetNames<Texture>> asset_names_;
  std::size_t swept_size_ = 0;
};

/// It is made on the first call.
[[nodiscard]] SourceMap& source_map_of(const Scene& scene);

}  // namespace myriad::formats::document
