#include "render/particles/particles.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "base/fail.hpp"
#include "render/visibility/lists.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

const Layout uniform_layout{{Slot::uniform}};
const Layout flight_layout{{Slot::uniform}, {Slot::read}, {Slot::read}, {Slot::write}, {Slot::write}};
const Layout sprites_layout{{Slot::read, gpu::Stage::vertex}};
const Layout texture_layout{{Slot::texture, gpu::Stage::fragment}};

const Kernel write_keys{"particle_sprites.wgsl", "write_keys", {&uniform_layout, &flight_layout}};
const Kernel write_sprites{"particle_sprites.wgsl", "write_sprites", {&uniform_layout, &flight_layout}};

/// Shared with WGSL.
struct Parameters {
  Vec3 right{0};  ///< The picture's.
  std::uint32_t sprites = 0;
  Vec3 upward{0};
  std::uint32_t sorted_sprites = 0;
  Vec3 up{0};  ///< The scene's. +X and `ahead` lie level.
  std::uint32_t emitters = 0;
  Vec3 ahead{0};
  std::uint32_t depth_bits = 0;
};

/// One particle, ready to draw, in eye space. One that is not to be seen is all zeros. Shared with WGSL.
struct GpuSprite {
  Vec3 center;
  std::uint32_t cell_and_cells;  ///< 16 bits each.
  Vec3 right;                    ///< From the centre to the edge.
  std::uint32_t red_green;
  Vec3 upward;
  std::uint32_t blue_alpha;
};

constexpr std::array<std::uint32_t, 6> quad_corners{0, 1, 2, 2, 1, 3};

std::uint32_t tiles_for(std::uint32_t sprites) { return sort_tiles(divide_up(sprites, workgroup_size)); }

}  // namespace

std::vector<float> Particles::prepare(const DrawableView& view) {
  draws_.clear();
  texture_groups_.clear();
  sums_.clear();
  if (emitters.empty() && memory_.sprites.handle) {
    memory_ = {};
    sums_.release();
  }
  rows_.gather(emitters, view.viewpoint);
  if (rows_.seen.empty()) {
    return {};
  }
  view.timeline.begin("particles");
  const Counts counts = lay_out_draws(view.commands);
  upload(counts, view);
  simulate(counts, view);
  std::vector<float> depths(rows_.seen.size());
  std::ranges::transform(rows_.seen, depths.begin(), &SeenEmitter::depth);
  return depths;
}

Particles::Counts Particles::lay_out_draws(gpu::Commands& commands) {
  std::uint64_t total = 0;
  for (const SeenEmitter& seen : rows_.seen) {
    total += seen.source->living.count;
  }
  const std::uint64_t most = std::min<std::uint64_t>(
      max_live_particles, cache_.context().capabilities().max_binding_bytes / sizeof(GpuSprite));
  if (total > most) {
    fail(ErrorCode::limit, "the emitters in view have {} particles, and this device draws at most {}", total, most);
  }

  std::ranges::stable_partition(rows_.seen, [](const SeenEmitter& seen) { return !seen.source->desc->additive; });
  Counts counts;
  std::uint32_t quads = 0;
  for (SeenEmitter& seen : rows_.seen) {
    const MirroredEmitter& source = *seen.source;
    seen.row.first_sprite = counts.sprites;
    SpriteRun& made = draws_.emplace_back(SpriteRun{counts.sprites, source.living.count, source.desc->additive});
    gpu::BindGroup& group = texture_groups_.emplace_back();
    if (source.texture) {
      BoundTexture& bound = textures.at(*source.texture);
      made.texture = bound.view;
      group = cache_.group(bound.group, texture_layout, {bound.view});
      quads = std::max(quads, made.count);
    }
    counts.sprites += made.count;
    if (!made.additive) {
      counts.sorted_sprites = counts.sprites;
      ++counts.sorted_emitters;
    }
  }
  fit_quad_indices(quads, commands);
  return counts;
}

void Particles::fit_quad_indices(std::uint32_t quads, gpu::Commands& commands) {
  if (quads * sizeof quad_corners <= memory_.quad_indices.size) {
    return;
  }
  commands.grow(memory_.quad_indices, quads * sizeof quad_corners, gpu::use::index, "the particles' indices");
  std::vector<std::uint32_t> indices(memory_.quad_indices.size / sizeof(std::uint32_t));
  for (std::uint32_t index = 0; index < indices.size(); ++index) {
    indices[index] = (index / 6 * 4) + quad_corners[index % 6];
  }
  commands.write(memory_.quad_indices, 0, std::span<const std::uint32_t>{indices});
}

void Particles::upload(const Counts& counts, const DrawableView& view) {
  gpu::Commands& commands = view.commands;
  const auto fit = [&](gpu::Buffer& buffer, std::uint64_t bytes, std::uint32_t uses = gpu::use::storage) {
    commands.grow(buffer, bytes, uses, "the particles");
  };
  const auto send = [&]<class Value>(gpu::Buffer& buffer, std::span<const Value> values, std::uint32_t uses) {
    fit(buffer, values.size_bytes(), uses);
    commands.write(buffer, 0, values);
  };
  const auto picture_axis = [&](DVec2 clip) {
    return Vec3{glm::normalize(view.viewpoint.point_at(clip, 1) - view.viewpoint.point_at({0, 0}, 1))};
  };
  const std::uint32_t emitter_bits = bits_for(counts.sorted_emitters);
  const Parameters parameters{.right = picture_axis({1, 0}),
                              .sprites = counts.sprites,
                              .upward = picture_axis({0, 1}),
                              .sorted_sprites = counts.sorted_sprites,
                              .up = up,
                              .emitters = static_cast<std::uint32_t>(rows_.seen.size()),
                              .ahead = glm::cross(up, Vec3{1, 0, 0}),
                              .depth_bits = std::min(24U, 32 - emitter_bits)};
  std::vector<GpuEmitter> rows(rows_.seen.size());
  std::ranges::transform(rows_.seen, rows.begin(), &SeenEmitter::row);
  send(memory_.parameters, std::span{&parameters, 1}, gpu::use::uniform);
  send(memory_.emitters, std::span<const GpuEmitter>{rows}, gpu::use::storage);
  send(memory_.points, std::span<const GpuPathPoint>{rows_.points}, gpu::use::storage);
  fit(memory_.sprites, counts.sprites * sizeof(GpuSprite));
  for (gpu::Buffer& items : memory_.sort.items) {
    fit(items, std::max(counts.sorted_sprites, 1U) * sizeof(Item));
  }
  if (counts.sorted_sprites > 0) {
    const ListParameters lists{.tiles = tiles_for(counts.sorted_sprites)};
    std::array<std::uint32_t, counter::total + 1> counters{};
    counters[counter::total] = counts.sorted_sprites;
    send(memory_.sort.parameter_buffer, std::span{&lists, 1}, gpu::use::uniform);
    send(memory_.sort.counters, std::span<const std::uint32_t>{counters}, gpu::use::storage);
    fit(memory_.sort.digit_counts, sizeof(std::uint32_t) * workgroup_size * lists.tiles);
  }
}

void Particles::simulate(const Counts& counts, const DrawableView& view) {
  gpu::ComputePass pass = view.commands.compute("particles");
  const auto run = [&](const Kernel& kernel, std::uint32_t sprites) {
    pass.bind(0, cache_.group(memory_.frame_group, uniform_layout, {view.table.row()}));
    pass.bind(1, cache_.group(
                     memory_.flight_group, flight_layout,
                     {memory_.parameters, memory_.emitters, memory_.points, memory_.sort.items[0], memory_.sprites}));
    pass.dispatch(cache_.pipeline(kernel), divide_up(sprites, workgroup_size));
  };
  if (counts.sorted_sprites > 0) {
    run(write_keys, counts.sorted_sprites);
    // After all four bytes of the keys, the items are back in the first buffer.
    memory_.sort.sorted = 0;
    sort_items(cache_, pass, memory_.sort, {0, sizeof(Item::key)}, tiles_for(counts.sorted_sprites));
  }
  run(write_sprites, counts.sprites);
}

const gpu::RenderPipeline& Particles::pipeline(const OutputKey& output, bool additive, bool textured) {
  constexpr std::string_view file = "particle_draw.wgsl";
  return cache_.pipeline(file, output.variant() + (additive ? 1 : 0) + (textured ? 2 : 0), [&] {
    gpu::Defines defines = defines_where({{"BLENDS", true},
                                          {"ADDITIVE", additive},
                                          {"TEXTURED", textured},
                                          {"FOG", output.fog},
                                          {"SECTIONS", output.sections}});
    std::ranges::copy(output.defines(false), std::back_inserter(defines));
    gpu::RenderPipelineDesc desc{.shader = cache_.shader(file, defines),
                                 .layouts = {cache_.layout(frame_layout(output)), cache_.layout(sprites_layout)},
                                 .writes_depth = false};
    if (textured) {
      desc.layouts.push_back(cache_.layout(texture_layout));
    }
    set_targets(desc, output, Mixing::blends_unlit);
    return desc;
  });
}

// One instance holds all of an emitter's particles, since tiny instances leave most of a warp idle. Its number says
// where they start.
void Particles::draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index) {
  const SpriteRun& emitter = draws_.at(index);
  const std::optional<std::uint32_t> leftover = sums_.leftover_of(index);
  if (leftover == 0U) {
    sums_.draw(pass, output);
  }
  const bool textured = static_cast<bool>(emitter.texture.handle);
  pass.use(pipeline(output, emitter.additive, textured));
  pass.bind(1, cache_.group(memory_.draw_group, sprites_layout, {memory_.sprites}));
  if (textured) {
    pass.bind(2, texture_groups_[index]);
    pass.set_indices(memory_.quad_indices);
  }
  if (leftover && textured) {
    pass.multi_draw(sums_.leftovers(), *leftover, 1);
  } else if (leftover) {
    pass.draw_indirect(sums_.leftovers(), *leftover * sizeof(gpu::DrawRecord));
  } else if (textured) {
    pass.draw({.index_count = 6 * emitter.count, .instance_count = 1, .first_instance = emitter.first_sprite});
  } else {
    pass.draw(3 * emitter.count, 1, emitter.first_sprite);
  }
}

void Particles::build_kernels(const OutputKey& output) {
  for (const MirroredEmitter& emitter : emitters) {
    if (emitter.desc->additive) {
      sums_.build_pipelines(output, emitter.texture.has_value());
    }
  }
}

void Particles::build_pipelines(const OutputKey& output) {
  for (const MirroredEmitter& emitter : emitters) {
    pipeline(output, emitter.desc->additive, emitter.texture.has_value());
    cache_.pipeline(write_sprites);
    if (!emitter.desc->additive) {
      cache_.pipeline(write_keys);
      build_sort_pipelines(cache_, false);
    }
  }
}

std::uint64_t Particles::bytes() const {
  return memory_.emitters.size + memory_.points.size + memory_.sprites.size + memory_.quad_indices.size +
         memory_.sort.items[0].size + memory_.sort.items[1].size + memory_.sort.digit_counts.size + sums_.bytes();
}

}  // namespace myriad::render
