#include "formats/document/record.hpp"

#include <algorithm>

namespace myriad::formats::document {
namespace {

template <class Value>
std::optional<Value> if_changed(const Value& original, const Value& changed) {
  return original != changed ? std::optional{changed} : std::nullopt;
}

std::array<float, 3> channels_of(const Color& color) { return {color.r, color.g, color.b}; }

}  // namespace

MaterialDesc Surface::applied_to(MaterialDesc material) const {
  material.cull = cull.value_or(material.cull);
  if (masked) {
    material.alpha_mode = *masked ? AlphaMode::masked : AlphaMode::opaque;
  }
  material.alpha_mode = blend.value_or(material.alpha_mode);
  material.base_color.a = alpha.value_or(material.base_color.a);
  material.alpha_cutoff = alpha_cutoff.value_or(material.alpha_cutoff);
  material.metallic = metallic.value_or(material.metallic);
  material.roughness = roughness.value_or(material.roughness);
  if (emissive) {
    material.emissive = {(*emissive)[0], (*emissive)[1], (*emissive)[2]};
  }
  material.lit_when_additive = lit_when_additive.value_or(material.lit_when_additive);
  material.unlit = unlit.value_or(material.unlit);
  return material;
}

Surface Surface::between(const MaterialDesc& original, const MaterialDesc& changed) {
  Surface surface{.cull = changed.cull == CullMode::none ? CullMode::none : if_changed(original.cull, changed.cull),
                  .alpha_cutoff = if_changed(original.alpha_cutoff, changed.alpha_cutoff),
                  .metallic = if_changed(original.metallic, changed.metallic),
                  .roughness = if_changed(original.roughness, changed.roughness),
                  .emissive = if_changed(channels_of(original.emissive), channels_of(changed.emissive)),
                  .lit_when_additive = if_changed(original.lit_when_additive, changed.lit_when_additive),
                  .unlit = if_changed(original.unlit, changed.unlit)};
  if (changed.alpha_mode != original.alpha_mode && changed.alpha_mode >= AlphaMode::blended) {
    surface.blend = changed.alpha_mode;
  } else if (changed.alpha_mode != original.alpha_mode) {
    surface.masked = changed.alpha_mode == AlphaMode::masked;
  }
  if (!surface.blend && changed.base_color.a < 1) {
    surface.alpha = if_changed(original.base_color.a, changed.base_color.a);
  }
  return surface;
}

bool Record::is_only_a_camera() const {
  return parts.empty() && prefab.empty() && id == 0 && !player && !node.light && !node.emitter && !node.occluder &&
         !node.spin && !node.keyframes && node.scale == Vec3{1} && node.shear == Vec3{0};
}

GradientSky default_sky() {
  return {.horizon = Color::srgb(0.72F, 0.8F, 0.88F),
          .zenith = Color::srgb(0.2F, 0.38F, 0.68F),
          .sun = Color::srgb(1, 0.98F, 0.9F),
          .sun_radius = 0.055F};
}

Fog default_fog() { return {.color = Color::srgb(0.55F, 0.62F, 0.7F), .density = 0.001F}; }

ParticleEmitter default_emitter() { return {.max_particles = 64}; }

NodeTree default_sun_tree() {
  return {.name = "default sun", .light = DirectionalLight{default_sun_direction, {}, static_cast<float>(light_unit)}};
}

void apply_look(NodeTree& part_owner, const NodeTree& named) {
  part_owner.color = named.color;
  part_owner.billboard = named.billboard;
  part_owner.casts_shadows = named.casts_shadows;
  part_owner.draw_distance = named.draw_distance;
  part_owner.detail_pinned = named.detail_pinned;
  part_owner.sprite_sheet = named.sprite_sheet;
  part_owner.sprite_clips = named.sprite_clips;
  part_owner.sprite_clip = named.sprite_clip;
  if (named.keyframes && !named.keyframes->opacity.empty()) {
    part_owner.keyframes = Keyframes{.duration = named.keyframes->duration, .opacity = named.keyframes->opacity};
  }
}

Panorama mirrored(const Panorama& panorama) {
  if (panorama.images().size() != 6) {
    return panorama;
  }
  std::array<HdrImage, 6> faces;
  std::ranges::copy(panorama.images(), faces.begin());
  for (HdrImage& face : faces) {
    for (std::uint32_t y = 0; y < face.height; ++y) {
      std::ranges::reverse(std::span{&face.at(0, y), face.width});
    }
  }
  std::swap(faces[0], faces[1]);
  return Panorama::cube(std::move(faces));
}

std::string snake_case(std::string id) {
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  if (std::ranges::none_of(id, is_capital)) {
    return id;
  }
  std::string words;
  for (const char letter : id) {
    words += is_capital(letter) ? std::string{'_', static_cast<char>(letter - 'A' + 'a')} : std::string{letter};
  }
  return words;
}

}  // namespace myriad::formats::document
