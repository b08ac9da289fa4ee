#pragma once

#include <array>
#include <myriad/color.hpp>
#include <myriad/texture.hpp>
#include <optional>
#include <string>

namespace myriad {

enum class AlphaMode : std::uint8_t {
  opaque,    ///< The material's alpha is ignored.
  masked,    ///< Cut out where alpha is under the cutoff.
  blended,   ///< Drawn back to front, and writes no depth.
  additive,  ///< Adds its base and emissive colour, times alpha, to what is behind. Unlit.
};

enum class CullMode : std::uint8_t { none, back, front };

/// glTF's metallic-roughness model. Each factor multiplies its map.
struct MaterialDesc {
  std::string name{};
  Color base_color{};
  float metallic = 0;
  float roughness = 0.5F;
  Color emissive = Color::black();  ///< May pass 1.
  bool unlit = false;               ///< Shows the base colour as it is: no light, exposure or tone curve.
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  CullMode cull = CullMode::back;  ///< Back faces that are drawn are lit from their own side.
  TextureMap base_color_map{};
  TextureMap metallic_roughness_map{};  ///< Roughness in green, metallic in blue.
  TextureMap normal_map{};
  TextureMap occlusion_map{};  ///< In red. It dims ambient light alone.
  TextureMap emissive_map{};
  float normal_scale = 1;
  float occlusion_strength = 1;
  bool operator==(const MaterialDesc&) const = default;
};

/// A material's maps, for code that treats them alike.
inline constexpr std::array material_maps{&MaterialDesc::base_color_map, &MaterialDesc::metallic_roughness_map,
                                          &MaterialDesc::normal_map, &MaterialDesc::occlusion_map,
                                          &MaterialDesc::emissive_map};

/// What one object changes in its materials. Unset fields follow the material, also when that changes later.
struct MaterialOverride {
  std::optional<Color> base_color{};
  std::optional<float> metallic{};
  std::optional<float> roughness{};
  std::optional<Color> emissive{};
  std::optional<AlphaMode> alpha_mode{};
  std::optional<float> alpha_cutoff{};
  std::optional<CullMode> cull{};
  bool operator==(const MaterialOverride&) const = default;
};

/// A surface in a scene, shared by any number of objects. A change costs the same however many they are.
class Material : public Handle {
 public:
  [[nodiscard]] bool alive() const;
  [[nodiscard]] MaterialDesc desc() const;
  void set(MaterialDesc desc) const;
  /// `material.edit([](MaterialDesc& m) { m.roughness = 1; })`
  template <std::invocable<MaterialDesc&> Change>
  void edit(Change change) const {
    MaterialDesc changed = desc();
    change(changed);
    set(std::move(changed));
  }
  [[nodiscard]] Usage usage() const;
  /// Around all its users, in world space. Costs O(nodes in the scene).
  [[nodiscard]] Bounds users_bounds() const;
};

}  // namespace myriad
