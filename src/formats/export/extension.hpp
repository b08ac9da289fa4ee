#pragma once

#include <myriad/model.hpp>
#include <string_view>

// What the writer and the reader of MYRIAD_model agree on. A saved model is plain glTF as far as glTF goes; this
// extension, on the root, materials and nodes, holds only what differs from that. docs/formats.md gives the format.
namespace myriad::formats::saved {

inline constexpr std::string_view extension_name = "MYRIAD_model";
inline constexpr std::uint64_t version = 1;
/// The extension names their entries by index, so it is void once another program has changed their lengths.
inline constexpr std::array counted_lists{"animations", "images", "materials", "meshes", "nodes", "scenes", "textures"};
inline constexpr std::string_view infinity_word = "infinity";

constexpr auto names_of(AlphaMode /*type*/) { return std::array{"opaque", "masked", "blended", "additive"}; }
constexpr auto names_of(CullMode /*type*/) { return std::array{"none", "back", "front"}; }
constexpr auto names_of(Filter /*type*/) { return std::array{"nearest", "linear"}; }
constexpr auto names_of(MipFilter /*type*/) { return std::array{"none", "nearest", "linear"}; }
constexpr auto names_of(Wrap /*type*/) { return std::array{"repeat", "mirror", "clamp"}; }
constexpr auto names_of(Topology /*type*/) { return std::array{"triangles", "lines", "points"}; }
constexpr auto names_of(LevelMetric /*type*/) { return std::array{"distance", "screen_size"}; }
constexpr auto names_of(UpAxis /*type*/) { return std::array{"y", "z"}; }
constexpr auto names_of(ClipDepth /*type*/) { return std::array{"one_to_zero", "zero_to_one", "minus_one_to_one"}; }
constexpr auto names_of(const Light& /*type*/) { return std::array{"directional", "point", "spot"}; }
constexpr auto names_of(const Lens& /*type*/) {
  return std::array{"perspective", "orthographic", "pinhole", "matrix", "fisheye", "equirectangular"};
}

/// What a vector, colour or matrix is made of.
template <class Value>
using Numbers =
    std::conditional_t<std::is_same_v<Value, DVec2> || std::is_same_v<Value, DVec3> || std::is_same_v<Value, DMat4> ||
                           std::is_same_v<Value, decltype(PinholeLens::distortion)> ||
                           std::is_same_v<Value, decltype(FisheyeLens::distortion)>,
                       std::array<double, sizeof(Value) / sizeof(double)>,
                       std::conditional_t<std::is_same_v<Value, Size>, std::array<std::uint32_t, 2>,
                                          std::array<float, sizeof(Value) / sizeof(float)>>>;

/// Calls `visit(name, member pointer)` for each field of `Record` that the extension can hold.
template <class Record, class Visit>
void for_each_field(const Visit& visit) {
#define MYRIAD_FIELD(name)                     \
  if constexpr (requires { &Record::name; }) { \
    visit(#name, &Record::name);               \
  }
  // clang-format off
  if constexpr (std::is_same_v<Record, MaterialDesc>) {
    MYRIAD_FIELD(base_color) MYRIAD_FIELD(emissive) MYRIAD_FIELD(unlit) MYRIAD_FIELD(alpha_mode)
    MYRIAD_FIELD(alpha_cutoff) MYRIAD_FIELD(cull) MYRIAD_FIELD(normal_scale) MYRIAD_FIELD(occlusion_strength)
    MYRIAD_FIELD(object_effects) MYRIAD_FIELD(lit_when_additive) MYRIAD_FIELD(shadow_catcher) MYRIAD_FIELD(ior)
    MYRIAD_FIELD(specular) MYRIAD_FIELD(specular_color) MYRIAD_FIELD(transmission) MYRIAD_FIELD(thickness)
    MYRIAD_FIELD(attenuation_distance) MYRIAD_FIELD(attenuation_color) MYRIAD_FIELD(dispersion)
    MYRIAD_FIELD(clearcoat) MYRIAD_FIELD(clearcoat_roughness) MYRIAD_FIELD(clearcoat_normal_scale)
    MYRIAD_FIELD(sheen_color) MYRIAD_FIELD(sheen_roughness) MYRIAD_FIELD(iridescence) MYRIAD_FIELD(iridescence_ior)
    MYRIAD_FIELD(iridescence_thickness_min) MYRIAD_FIELD(iridescence_thickness_max) MYRIAD_FIELD(anisotropy)
    MYRIAD_FIELD(anisotropy_rotation) MYRIAD_FIELD(parameters)
  } else {
    // Maps and their samplers, poses and models.
    MYRIAD_FIELD(uv_set) MYRIAD_FIELD(offset) MYRIAD_FIELD(position) MYRIAD_FIELD(rotation) MYRIAD_FIELD(scale)
    MYRIAD_FIELD(magnify) MYRIAD_FIELD(minify) MYRIAD_FIELD(mipmaps) MYRIAD_FIELD(wrap_u) MYRIAD_FIELD(wrap_v)
    MYRIAD_FIELD(anisotropy) MYRIAD_FIELD(up) MYRIAD_FIELD(metres_per_unit) MYRIAD_FIELD(metric) MYRIAD_FIELD(limit)
    // Lights and lenses.
    MYRIAD_FIELD(toward_light) MYRIAD_FIELD(direction) MYRIAD_FIELD(color) MYRIAD_FIELD(intensity) MYRIAD_FIELD(range)
    MYRIAD_FIELD(inner_angle) MYRIAD_FIELD(outer_angle) MYRIAD_FIELD(casts_shadows) MYRIAD_FIELD(fov)
    MYRIAD_FIELD(height) MYRIAD_FIELD(near_plane) MYRIAD_FIELD(far_plane) MYRIAD_FIELD(focal_length)
    MYRIAD_FIELD(principal_point) MYRIAD_FIELD(size) MYRIAD_FIELD(clip_from_view) MYRIAD_FIELD(depth)
    MYRIAD_FIELD(distortion) MYRIAD_FIELD(layers)
  }
  // clang-format on
#undef MYRIAD_FIELD
}

/// Calls `visit(glTF's name, values)` for each attribute that is an array of floats.
template <class Mesh, class Visit>
void for_each_attribute(Mesh& mesh, const Visit& visit) {
  visit("POSITION", mesh.positions);
  visit("NORMAL", mesh.normals);
  visit("TANGENT", mesh.tangents);
  if constexpr (requires { mesh.uv0; }) {
    visit("TEXCOORD_0", mesh.uv0);
    visit("TEXCOORD_1", mesh.uv1);
    visit("COLOR_0", mesh.colors);
    visit("_CUSTOM0", mesh.custom0);
    visit("_CUSTOM1", mesh.custom1);
  }
}

/// glTF's names for the types of accessors with one to four components.
inline constexpr std::array vector_types{"SCALAR", "VEC2", "VEC3", "VEC4"};

/// glTF's name for the type of an accessor of these.
template <class Value>
inline constexpr std::string_view accessor_type =
    sizeof(Value) == sizeof(Mat4) ? "MAT4" : vector_types[((sizeof(Value) / 4) - 1) % 4];

}  // namespace myriad::formats::saved
