#pragma once

#include "formats/document/object.hpp"
#include "formats/document/record.hpp"

// From JSON to Records. A value that breaks the format raises an error with its path.
namespace myriad::formats::document {

/// A node's Record, and what else a load needs of it.
struct Decoded {
  Record record;
  Json children;
  // Where names stand, for errors.
  Json mesh_renderer;
  Json particle_emitter;
  Json skybox;
  Json player;
  // Values that a scene's node does not hold, so a save keeps them as they were written.
  Vec3 euler{0};
  std::optional<float> sun_ambient;
  std::optional<double> shadow_distance;
  std::optional<float> exposure;
  std::optional<Bloom> bloom;
  bool fxaa = false;
  Json post_processing;
  Json alpha_keys;  ///< Missing if `alphaBlends` lets them blend any surface.
};

[[nodiscard]] Decoded decode_node(Reading& reading, Json node);

/// Refuses a version that is too new.
void check_version(Json document);

struct DecodedHead {
  HeadRecord record;
  Json nodes;  ///< An array, or of a prefab, its root.
};
[[nodiscard]] DecodedHead decode_head(Reading& reading, Json document);

// One for each component that is drawn.
void decode_camera(Object& component, Decoded& node);
void decode_light(Object& component, Decoded& node);
void decode_ambient_light(Object& component, Decoded& node);
void decode_skybox(Object& component, Decoded& node);
void decode_fog(Object& component, Decoded& node);
void decode_tone_mapping(Object& component, Decoded& node);
void decode_post_processing(Object& component, Decoded& node);
void decode_mesh_renderer(Object& component, Decoded& node);
void decode_pbr_material(Object& component, Decoded& node);
void decode_texture_animation(Object& component, Decoded& node);
void decode_texture_clips(Object& component, Decoded& node);
void decode_spin_control(Object& component, Decoded& node);
void decode_keyframe_animation(Object& component, Decoded& node);
void decode_particle_emitter(Object& component, Decoded& node);

}  // namespace myriad::formats::document
