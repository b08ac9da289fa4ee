#include "render/shadows/shadow_maps.hpp"

#include <numeric>

namespace myriad::render {
namespace {

/// Hand-made levels in a kept map are right while the camera has moved less than this share of its distance from the
/// map.
constexpr double level_point_slack = 0.02;
/// Automatic ones are, while the error that the camera tolerates has changed by less than this share of a texel.
constexpr double level_error_slack = 0.25;

/// All of a view but its position that decides what its maps hold.
std::vector<double> conditions_of(const ViewSettings& settings, const FrameUniforms& camera, bool has_levels) {
  std::vector<double> values{static_cast<double>(settings.layers), static_cast<double>(camera.options),
                             static_cast<double>(camera.world)};
  if (has_levels) {
    values.insert(values.end(), {camera.pixel_size.x, camera.pixel_size.y, camera.picture_height, camera.level_error,
                                 camera.level_bias, camera.hysteresis, camera.min_pixels});
  }
  for (const SectionPlane& plane : settings.sections) {
    values.insert(values.end(),
                  {plane.point.x, plane.point.y, plane.point.z, plane.normal.x, plane.normal.y, plane.normal.z});
  }
  return values;
}

}  // namespace

void ShadowMaps::plan(const Inputs& inputs, gpu::Commands& commands) {
  const ShadowSettings& settings = inputs.settings.shadows;
  plan_.update(inputs.mirror, settings, inputs.camera);
  if (plan_.unshadowed > 0 && !std::exchange(ever_unshadowed_, true)) {
    inputs.mirror.cache.warn(plan_.warning(settings));
  }
  if (maps().empty()) {
    if (!settings.enabled || inputs.mirror.lights.of(inputs.camera.uniforms.world).casting.empty()) {
      texture_.reset();
    }
    return;
  }
  fit_texture(inputs, commands.context());
  place_maps(inputs);
  upload(inputs, commands);
}

// It only grows, so that lamps that come and go from the view do not make it anew each time.
void ShadowMaps::fit_texture(const Inputs& inputs, gpu::Context& context) {
  const std::uint32_t side = inputs.settings.shadows.map_size;
  const std::uint32_t cascades = plan_.cascades();
  std::uint32_t cells = 0;
  for (const ShadowMap& map : std::span{maps()}.subspan(cascades)) {
    cells += map.cells;
  }
  const std::uint32_t lamp_layers = divide_up(cells, cells_in_a_layer);
  const bool dithers = inputs.mirror.appearances.depth_batches().has(feature::dithered);
  if (texture_ && texture_->desc.size.width == side && texture_->desc.storage == inputs.computed &&
      dithers == (first_dithered_layer_ > 0) && cascades <= cascade_layers_ &&
      cascade_layers_ + lamp_layers <= (dithers ? first_dithered_layer_ : texture_->desc.layers)) {
    return;
  }
  first_dithered_layer_ = dithers ? cascades + lamp_layers : 0;
  std::uint32_t layers = std::max(cascades + lamp_layers + first_dithered_layer_, 2U);
  layers += layers % 6 == 0 ? 1 : 0;  // OpenGL would take it for cubes
  cascade_layers_ = cascades;
  texture_.reset();
  const gpu::TextureDesc desc{.size = {side, side},
                              .format = inputs.computed ? gpu::Format::r32_float : gpu::Format::depth32,
                              .layers = layers,
                              .storage = inputs.computed};
  borrowed_ = inputs.one_off;
  if (borrowed_) {
    inputs.targets.take(desc);
    texture_ = inputs.targets.held.back();
  } else {
    texture_ = std::make_shared<const gpu::Texture>(context.create_texture(desc, "the shadow maps"));
  }
  places_.assign(cascades + (((dithers ? first_dithered_layer_ : layers) - cascades) * cells_in_a_layer), std::nullopt);
}

bool ShadowMaps::has_stale_levels(const Inputs& inputs, const Drawn& drawn, bool is_lamp) {
  const FrameUniforms& camera = inputs.camera.uniforms;
  const DVec3 level_point = inputs.camera.origin + DVec3{camera.level_point};
  const double moved = glm::distance(level_point, drawn.camera_state.level_point);
  if (inputs.mirror.globals.has_level_groups || camera.min_pixels > 0) {
    return moved > level_point_slack * std::max(0.0, glm::distance(level_point, drawn.view.anchor) - drawn.view.radius);
  }
  const double texel = drawn.view.texel * (is_lamp ? 1 / inputs.mirror.globals.metres_per_unit : 1);
  return moved * camera.pixel_size.x * camera.level_error * camera.level_bias > level_error_slack * texel;
}

std::vector<std::uint32_t> ShadowMaps::choose_places() {
  std::vector<std::uint32_t> place_of(maps().size(), detail::none);
  std::vector<bool> taken(places_.size(), false);
  std::iota(place_of.begin(), place_of.begin() + plan_.cascades(), 0U);
  const auto claim = [&](std::uint32_t cells, bool only_its_own) {
    for (std::size_t map = plan_.cascades(); map < maps().size(); ++map) {
      for (std::uint32_t place = cascade_layers_;
           place < places_.size() && maps()[map].cells == cells && place_of[map] == detail::none; place += cells) {
        const auto first = taken.begin() + place;
        if ((!only_its_own || (places_[place] && places_[place]->view == maps()[map].view)) &&
            std::find(first, first + cells, true) == first + cells) {
          std::fill_n(first, cells, true);
          place_of[map] = place;
        }
      }
    }
  };
  // Full maps go first, so that small ones never leave them without room.
  for (const std::uint32_t cells : {cells_in_a_full_map, 1U}) {
    claim(cells, true);
    claim(cells, false);
  }
  // What a map now covers in part is lost.
  for (std::uint32_t place = cascade_layers_; place < places_.size(); ++place) {
    if (places_[place] && std::ranges::count(place_of, place) == 0) {
      const auto first = taken.begin() + place;
      if (std::find(first, first + places_[place]->cells, true) != first + places_[place]->cells) {
        places_[place].reset();
      }
    }
  }
  return place_of;
}

void ShadowMaps::place_maps(const Inputs& inputs) {
  const ShadowDirtyLog& casters = inputs.mirror.casters;
  const FrameUniforms& camera = inputs.camera.uniforms;
  const bool has_levels = (inputs.settings.levels && inputs.mirror.appearances.has_levels()) || camera.min_pixels > 0;
  std::vector<double> now = conditions_of(inputs.settings, camera, has_levels);
  if (now != conditions_) {
    conditions_ = std::move(now);
    std::ranges::fill(places_, std::nullopt);
  }

  const std::vector<std::uint32_t> place_of = choose_places();
  const CameraState camera_state{{DVec3{camera.eye_from_clip[1]}, DVec3{camera.forward}},
                                 inputs.camera.origin + DVec3{camera.level_point}};
  const std::uint32_t side = texture_->desc.size.width;
  for (std::size_t index = 0; index < maps().size(); ++index) {
    ShadowMap& map = plan_.maps[index];
    const std::uint32_t place = place_of[index];
    if (place < cascade_layers_) {
      map.layer = place;
      map.area = {0, 0, side, side};
    } else {
      const std::uint32_t cell = place - cascade_layers_;
      map.layer = cascade_layers_ + (cell / cells_in_a_layer);
      map.area = tile_area(cell, map.cells, side);
    }
    std::optional<Drawn>& drawn = places_[place];
    const bool changed = drawn && (casters.changed_in({drawn->view.casters}, drawn->caster_time) ||
                                   casters.follows_camera_in({drawn->view.casters}, drawn->camera_state, camera_state));
    const bool is_lamp = place >= cascade_layers_;
    map.outdated = !drawn || changed || !(is_lamp ? drawn->view == map.view : covers(drawn->view, map.view)) ||
                   (has_levels && has_stale_levels(inputs, *drawn, is_lamp));
    if (map.outdated) {
      for (glm::dvec4& plane : map.view.casters) {
        plane.w += changed || inputs.one_off ? 0 : map.slack;  // what changed once will likely change again
      }
      drawn = Drawn{map.view, 0, camera_state, map.cells};
    }
    map.view = drawn->view;
    drawn->caster_time = casters.now();
  }
}

void ShadowMaps::upload(const Inputs& inputs, gpu::Commands& commands) {
  const std::uint32_t side = texture_->desc.size.width;
  GpuShadowBlock all{.head = plan_.described(inputs.settings.shadows, side)};
  all.head.first_dithered_layer = first_dithered_layer_;
  std::ranges::transform(maps(), all.maps.begin(),
                         [&](const ShadowMap& map) { return map.described(side, inputs.camera.origin); });
  const auto bytes =
      std::as_bytes(std::span{&all, 1}).first(offsetof(GpuShadowBlock, maps) + (maps().size() * sizeof(GpuShadowMap)));
  if (!std::ranges::equal(bytes, uploaded_)) {
    commands.grow(uniforms_, sizeof(GpuShadowBlock), gpu::use::uniform, "the shadow maps' places");
    commands.write(uniforms_, 0, bytes);
    uploaded_.assign(bytes.begin(), bytes.end());
  }
}

}  // namespace myriad::render
