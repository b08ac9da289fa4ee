#include "render/particles/particles.hpp"

#include "render/mirror/scene_mirror.hpp"

namespace myriad::render {
namespace {

void mirror_emitters(const detail::SceneState& scene, SceneMirror& mirror, gpu::Commands& commands) {
  auto& particles = mirror.drawables.get<Particles>();
  std::erase_if(particles.textures, [&](const auto& kept) { return scene.textures.find(kept.first) == nullptr; });
  particles.up = Vec3{scene.up()};
  particles.emitters.resize(scene.emitters.size());
  auto next = particles.emitters.begin();
  for (const auto& [slot, emitter] : scene.emitters) {
    MirroredEmitter& copy = *next++;
    copy = {.desc = &emitter.desc,
            .living = emitter.living(scene.time),
            .time = scene.time,
            .path = std::move(copy.path),
            .world_from_space{emitter.desc.space == ParticleSpace::local ? scene.drawn_basis(slot) : Mat3{1}},
            .tint = scene.nodes.colors[slot],
            .layers = scene.nodes.has(slot, detail::flag::hidden_in_world) ? 0 : scene.nodes.layers[slot],
            .world = scene.nodes.worlds[slot],
            .seed = emitter.seed(scene.nodes.world_position(slot)),
            .never_culled = scene.nodes.has(slot, detail::flag::never_culled)};
    if (copy.living.count > 0 && copy.layers != 0) {
      emitter.path_since(scene.time - copy.living.oldest_age, detail::trail_point(scene, slot), copy.path);
    }
    if (const detail::Ref texture = detail::Access::ref(emitter.desc.texture); scene.textures.find(texture)) {
      TextureStore& textures = mirror.materials.textures();
      const TextureStore::Form form{.srgb = true, .covers = true};
      textures.require(scene, texture.index, form, commands);
      copy.texture = texture.index;
      particles.textures[texture.index].view = textures.view(texture.index, form);
    }
  }
}

}  // namespace

void register_particles() { detail::particles_plugin.mirror = mirror_emitters; }

}  // namespace myriad::render
