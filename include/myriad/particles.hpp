#pragma once

#include <myriad/color.hpp>
#include <myriad/texture.hpp>
#include <optional>

namespace myriad {

/// The most that one emitter may keep alive, and that one view draws.
inline constexpr std::uint32_t max_live_particles = 16'000'000;
/// As a `ParticleEmitter::rate`: an explosion.
inline constexpr float all_at_once = std::numeric_limits<float>::infinity();

enum class ParticleFacing : std::uint8_t {
  camera,
  flat,  ///< Across the node's up axis, with the image's top toward its -Z (its +Y in a scene whose up is Z).
};

enum class ParticleSpace : std::uint8_t {
  world,  ///< Particles stay behind when the node moves. Its scale has no effect.
  local,  ///< They move, turn and grow with the node.
};

/// A stream of unlit sprites that start at a node. It runs on `Scene::time`, from when it was set. A particle follows
/// from the seed, its number and its age, so the picture does not depend on the frames drawn before it.
/// Particles cast no shadows, and are not in bounds, queries or a capture's data channels.
struct ParticleEmitter {
  Texture texture{};              ///< sRGB. With none, or a removed one, a soft round dot.
  std::uint32_t frame_count = 1;  ///< Cells side by side in the texture. They loop from a particle's birth.
  float frame_rate = 8;
  bool additive = false;  ///< If not, its particles are blended back to front.
  ParticleFacing facing = ParticleFacing::camera;

  float rate = 10;                          ///< Births a second, or `all_at_once`. The first is at the start.
  float lifetime = 1;                       ///< In seconds.
  std::uint32_t max_particles = 1'000'000;  ///< Births wait while this many live. Only the living cost anything.
  /// Births in all. Once they have died, `Node::emitter_finished` says so; the node stays until you remove it.
  std::optional<std::uint64_t> burst_count{};
  float head_start = 0;    ///< Seconds that it has already run when it is set.
  std::uint32_t seed = 0;  ///< 0 takes one from where the node is when the clock first moves, so equal emitters differ.

  // Size and colour run linearly over a life. The node's colour multiplies the colour.
  float size = 0.2F;  ///< A side of the square, or the dot's diameter.
  std::optional<float> end_size{};
  Color color{};
  std::optional<Color> end_color{};
  float fade_in_end = 0;     ///< Alpha rises from 0 until this fraction of a life,
  float fade_out_start = 0;  ///< and falls to 0 from this one. 1 keeps it to the end.

  Vec3 velocity{0, 1, 0};
  float velocity_jitter = 0;  ///< Each axis gets up to this much more or less.
  /// In place of jitter: directions spread evenly up to this angle from the velocity's, at its speed. Pi is a sphere.
  std::optional<float> cone_half_angle{};
  float ring_radius = 0;   ///< Particles start on a horizontal circle around the node.
  float radial_speed = 0;  ///< Added away from the ring's centre.
  bool converge = false;   ///< Aims the velocity from the ring at the node, and drops `radial_speed`.
  Vec3 acceleration{0};    ///< In the world's axes and units, in either space.

  /// In seconds. Above 0, the image's top points along the velocity, it is longer by the way that it flies in this
  /// time, and it does not spin.
  float stretch = 0;
  float min_spin = 0;  ///< Radians a second, counter-clockwise. Each particle's lies between the two.
  float max_spin = 0;
  bool random_angle = false;  ///< At birth.

  ParticleSpace space = ParticleSpace::world;
  // In world space, what the node's rotation at a birth turns.
  bool inherit_orientation = false;   ///< The ring and the velocity.
  bool orient_ring = false;           ///< The ring alone.
  bool radial_in_ring_plane = false;  ///< `radial_speed` tilts with the ring. If not, it stays horizontal.

  bool operator==(const ParticleEmitter&) const = default;
};

}  // namespace myriad
