#pragma once

#include <map>
#include <myriad/assets.hpp>
#include <tuple>

namespace myriad::formats::document {

/// What an Assets holds.
struct Registry {
  template <class H>
  using Builder = std::function<H(Scene& scene, const Assets& assets)>;
  template <class H>
  using Table = std::map<std::string, std::shared_ptr<const Builder<H>>, std::less<>>;

  std::tuple<Table<Mesh>, Table<Material>, Table<Texture>> tables;

  template <class H>
  [[nodiscard]] static const Table<H>& table(const Assets& assets) {
    return std::get<Table<H>>(assets.registry_->tables);
  }
  template <class H>
  static void add(Assets& assets, const std::string& name, Builder<H> build);
  /// Builds it, unless the scene has it. An empty handle for a name that is not registered.
  template <class H>
  [[nodiscard]] static H find(const Assets& assets, Scene& scene, std::string_view name);
  /// Empty if there is no name at all.
  template <class H>
  [[nodiscard]] static std::string nearest(const Assets& assets, std::string_view name);
};

/// `no mesh is named "cub" (did you mean "cube"?)`
[[nodiscard]] std::string unknown_name(std::string_view kind, std::string_view name, std::string_view nearest);

}  // namespace myriad::formats::document
