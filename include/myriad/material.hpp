#pragma once

#include <array>
#include <limits>
#include <myriad/color.hpp>
#include <myriad/properties.hpp>
#include <myriad/shader.hpp>
#include <myriad/texture.hpp>
#include <optional>
#include <string>

namespace myriad {

enum class AlphaMode : std::uint8_t {
  opaque,    ///< The material's alpha is ignored.
  masked,    ///< Cut out where alpha is under the cutoff.
  blended,   ///< Drawn back to front, and writes no depth.
  additive,  ///< Adds its base and emissive colour, times alpha, to what is behind. Unlit by default.
};

enum class CullMode : std::uint8_t { none, back, front };

/// glTF's metallic-roughness model and its KHR_materials extensions. Each factor multiplies its map, and a feature that
/// is left at its default costs nothing. One material draws with at most `max_material_maps` maps; past that, the
/// least visible are dropped with a warning.
struct MaterialDesc {
  std::string name{};
  Color base_color{};
  float metallic = 0;
  float roughness = 0.5F;
  Color emissive = Color::black();  ///< May pass 1.
  bool unlit = false;               ///< Shows the base colour as it is: no light, fog, exposure or tone curve.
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

  /// Reads each object's `Node::custom`: x flashes it in its own colour, y is how much is left of a dissolve that runs
  /// down its mesh's height, and zw moves its first UV set.
  bool object_effects = false;
  bool lit_when_additive = false;  ///< Adds what an opaque surface would show.
  /// Shows only the shadows that fall on it, in the base colour and at most its alpha: a ground for product shots.
  bool shadow_catcher = false;

  float ior = 1.5F;  ///< 1 or more; or 0, for a surface that reflects `specular_color` head-on.
  float specular = 1;
  Color specular_color{};
  TextureMap specular_map{};  ///< In alpha.
  TextureMap specular_color_map{};

  float transmission = 0;  ///< Lets through the opaque objects and the background behind it. It casts no shadow.
  float thickness = 0;     ///< In the mesh's units. 0 is a thin wall, which neither bends nor absorbs.
  float attenuation_distance = std::numeric_limits<float>::infinity();  ///< In scene units.
  Color attenuation_color{};      ///< What white light becomes over that distance.
  float dispersion = 0;           ///< 20 over the Abbe number.
  TextureMap transmission_map{};  ///< In red.
  TextureMap thickness_map{};     ///< In green.

  float clearcoat = 0;
  float clearcoat_roughness = 0;
  float clearcoat_normal_scale = 1;
  TextureMap clearcoat_map{};            ///< In red.
  TextureMap clearcoat_roughness_map{};  ///< In green.
  TextureMap clearcoat_normal_map{};

  Color sheen_color = Color::black();
  float sheen_roughness = 0;
  TextureMap sheen_color_map{};
  TextureMap sheen_roughness_map{};  ///< In alpha.

  float iridescence = 0;
  float iridescence_ior = 1.3F;
  float iridescence_thickness_min = 100;   ///< Nanometres, where the map is 0.
  float iridescence_thickness_max = 400;   ///< Where it is 1, or with no map.
  TextureMap iridescence_map{};            ///< In red.
  TextureMap iridescence_thickness_map{};  ///< In green.

  float anisotropy = 0;
  float anisotropy_rotation = 0;  ///< From the tangent.
  TextureMap anisotropy_map{};    ///< The direction in red and green, and the strength in blue.

  Shader shader{};                   ///< With none, or a removed one, the material draws without it.
  std::array<Vec4, 4> parameters{};  ///< For the shader.
  TextureMap custom_color_map0{};    ///< For the shader: two in sRGB, and two linear.
  TextureMap custom_color_map1{};
  TextureMap custom_data_map0{};
  TextureMap custom_data_map1{};

  Properties properties{};
  bool operator==(const MaterialDesc&) const = default;
};

/// A material's maps, for code that treats them alike.
inline constexpr std::array material_maps{&MaterialDesc::base_color_map,
                                          &MaterialDesc::metallic_roughness_map,
                                          &MaterialDesc::normal_map,
                                          &MaterialDesc::occlusion_map,
                                          &MaterialDesc::emissive_map,
                                          &MaterialDesc::specular_map,
                                          &MaterialDesc::specular_color_map,
                                          &MaterialDesc::transmission_map,
                                          &MaterialDesc::thickness_map,
                                          &MaterialDesc::clearcoat_map,
                                          &MaterialDesc::clearcoat_roughness_map,
                                          &MaterialDesc::clearcoat_normal_map,
                                          &MaterialDesc::sheen_color_map,
                                          &MaterialDesc::sheen_roughness_map,
                                          &MaterialDesc::iridescence_map,
                                          &MaterialDesc::iridescence_thickness_map,
                                          &MaterialDesc::anisotropy_map,
                                          &MaterialDesc::custom_color_map0,
                                          &MaterialDesc::custom_color_map1,
                                          &MaterialDesc::custom_data_map0,
                                          &MaterialDesc::custom_data_map1};
inline constexpr std::size_t max_material_maps = 11;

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
  /// Those of its `desc`.
  [[nodiscard]] Properties properties() const;
  void set_properties(Properties properties) const;
  /// A null value if it has none of that name.
  [[nodiscard]] PropertyValue property(std::string_view key) const;
  void set_property(std::string key, PropertyValue value) const;
  [[nodiscard]] Usage usage() const;
  /// Around all its users, in world space. Costs O(nodes in the scene).
  [[nodiscard]] Bounds users_bounds() const;
};

}  // namespace myriad
