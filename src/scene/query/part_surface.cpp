#include "scene/query/part_surface.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "geometry/mesh_access.hpp"
#include "math/scalars.hpp"
#include "math/texture_formats.hpp"
#include "scene/finest_assets.hpp"
#include "scene/worlds.hpp"

namespace myriad::detail {
namespace {

/// `value_of(vertex)` at the point that was hit.
template <class ValueOf>
auto interpolated(const MeshData& mesh, const TriangleHit& hit, const ValueOf& value_of) {
  const auto share = [&](int corner) {
    return value_of(geometry::vertex_at(mesh, (3 * std::size_t{hit.triangle}) + corner)) * hit.weights[corner];
  };
  return share(0) + share(1) + share(2);
}

DVec2 uv_at(const MeshData& mesh, const std::vector<Vec2>& uvs, const TriangleHit& hit) {
  return uvs.empty() ? DVec2{0} : interpolated(mesh, hit, [&](std::uint32_t vertex) { return DVec2{uvs[vertex]}; });
}

std::uint32_t wrapped(double texel, std::uint32_t texels, Wrap wrap) {
  const double period = wrap == Wrap::mirror ? 2.0 * texels : texels;
  const double inside = wrap == Wrap::clamp ? texel : texel - (std::floor(texel / period) * period);
  const double place = wrap == Wrap::mirror ? std::min(inside, period - 1 - inside) : inside;
  return std::isnan(place) ? 0 : static_cast<std::uint32_t>(std::clamp(place, 0.0, texels - 1.0));
}

/// As the sampler gives it for the full-size image.
double alpha_at(const TextureAsset& texture, const TextureMap& map, DVec2 uv) {
  const TextureShape& image = texture.shape;
  const FormatInfo& info = info_of(image.format);
  if (info.channels % 2 != 0) {
    return 1;
  }
  if (is_compressed(image.format)) {
    fail(ErrorCode::unsupported, "a ray cannot read the alpha of the texture \"{}\", which is {}; Renderer::pick can",
         texture.name, info.name);
  }
  const std::span<const std::byte> alphas = texture.level(0).subspan(info.block.bytes - size_of(info.scalar));
  const DVec2 scaled = uv * DVec2{map.scale};
  const double cosine = std::cos(map.rotation);
  const double sine = std::sin(map.rotation);
  const DVec2 turned{(cosine * scaled.x) + (sine * scaled.y), (cosine * scaled.y) - (sine * scaled.x)};
  const DVec2 place = ((turned + DVec2{map.offset}) * DVec2{image.width, image.height}) - 0.5;
  const DVec2 low = glm::floor(place);
  const DVec2 blend = map.sampler.magnify == Filter::linear ? place - low : glm::round(place - low);
  const auto row = [&](double y) {
    const auto texel = [&](double x) {
      const std::size_t pixel = (std::size_t{wrapped(y, image.height, map.sampler.wrap_v)} * image.width) +
                                wrapped(x, image.width, map.sampler.wrap_u);
      double alpha = 0;
      convert("alpha", {&alphas[pixel * info.block.bytes], info.scalar, 1}, {&alpha, Scalar::float64},
              Meaning::fraction);
      return alpha;
    };
    return std::lerp(texel(low.x), texel(low.x + 1), blend.x);
  };
  return std::lerp(row(low.y), row(low.y + 1), blend.y);
}

}  // namespace

std::optional<PartSurface> PartSurface::at(const SceneState& scene, std::uint32_t slot, const QueryFilter& filter) {
  static const MaterialDesc default_material;
  static const MaterialOverride no_changes;
  const NodeTable& nodes = scene.nodes;
  if ((nodes.layers[nodes.owner(slot)] & filter.layers) == 0 ||
      !shows_in(nodes, slot, world_number(scene, filter.world)) ||
      (!filter.include_hidden && nodes.has(slot, flag::hidden_in_world))) {
    return {};
  }
  const AppearanceKey& key = scene.appearances[nodes.appearances[slot]].key;
  const std::optional<FinestAssets> assets = finest_assets(scene, key);
  if (!assets) {
    return {};
  }
  const Customisation* custom = scene.customisations.find(key.customisation);
  PartSurface surface{scene, slot};
  surface.mesh_ = assets->mesh.index;
  surface.material_ = assets->material ? &scene.materials[assets->material.index].desc : &default_material;
  surface.changes_ = custom != nullptr ? &custom->material : &no_changes;
  return surface;
}

bool PartSurface::is_solid() const {
  return mode() == AlphaMode::opaque && !has_holes() && !material_->shadow_catcher &&
         (material_->transmission == 0 || material_->unlit) && scene_->nodes.colors[owner_].a >= 1;
}

DVec2 PartSurface::first_uv(const TriangleHit& hit) const {
  const MeshData& mesh = *scene_->meshes[mesh_].data;
  if (mesh.uv0.empty()) {
    return DVec2{0};
  }
  const Vec4 custom = material_->object_effects ? scene_->nodes.customs[owner_] : default_custom;
  const DVec2 uv = uv_at(mesh, mesh.uv0, hit) + DVec2{custom.z, custom.w};
  const Sprite* sprite = scene_->sprites.find(scene_->nodes.sprites[owner_]);
  if (sprite == nullptr) {
    return uv;
  }
  const SpriteSheet& run = sprite->run;
  const std::uint32_t cell = node_at(*scene_, owner_).sprite_frame();
  const std::uint32_t row = cell / run.columns;
  return (uv + DVec2{cell % run.columns, row} + (DVec2{run.scroll} * scene_->real_time)) / DVec2{run.columns, run.rows};
}

float PartSurface::alpha(const TriangleHit& hit) const {
  const MeshData& mesh = *scene_->meshes[mesh_].data;
  double alpha = changes_->base_color.value_or(material_->base_color).a;
  if (!mesh.colors.empty()) {
    alpha *=
        interpolated(mesh, hit, [&](std::uint32_t vertex) { return std::clamp(mesh.colors[vertex].a, 0.0F, 1.0F); });
  }
  const TextureMap& map = material_->base_color_map;
  if (const TextureAsset* texture = scene_->textures.find(Access::ref(map.texture))) {
    alpha *= alpha_at(*texture, map, map.uv_set == 0 ? first_uv(hit) : uv_at(mesh, mesh.uv1, hit));
  }
  return static_cast<float>(alpha);
}

// As flash_and_dissolve in per_object.wgsl.
bool PartSurface::is_dissolved(const TriangleHit& hit) const {
  const float left = scene_->nodes.customs[owner_].y;
  if (left >= 1 || left <= 0) {
    return left <= 0;
  }
  const Bounds box = scene_->local_bounds(scene_->appearances[scene_->nodes.appearances[slot_]].key);
  return hit.local_point.y - box.min.y > ((left * 1.002) - 0.001) * box.size().y;
}

bool PartSurface::is_cut_out(const TriangleHit& hit) const {
  return (mode() == AlphaMode::masked && alpha(hit) < changes_->alpha_cutoff.value_or(material_->alpha_cutoff)) ||
         (material_->object_effects && is_dissolved(hit));
}

float PartSurface::opacity(const TriangleHit& hit) const {
  if (mode() == AlphaMode::additive || material_->shadow_catcher) {
    return 0;
  }
  return scene_->nodes.colors[owner_].a * (mode() == AlphaMode::blended ? alpha(hit) : 1);
}

}  // namespace myriad::detail
