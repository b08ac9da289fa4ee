#pragma once

#include <algorithm>
#include <array>
#include <myriad/animation.hpp>
#include <span>
#include <vector>

#include "animation/transform.hpp"

// A tree of bones with the clips and skins that move it, checked and laid out for sampling.
namespace myriad::animation {

inline constexpr std::uint32_t absent = 0xffffffff;

struct Interval {
  float low = 0;
  float high = 0;
  auto operator<=>(const Interval&) const = default;
  void include(const Interval& other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
};

/// A Track, whose numbers lie in its clip's arrays.
struct Channel {
  std::uint32_t keys = 0;   ///< 0 for a property that the clip leaves alone.
  std::uint32_t times = 0;  ///< Channels with equal times share them, and so one search.
  std::uint32_t values = 0;
  std::uint32_t ranges = 0;
  std::uint16_t width = 0;
  Interpolation interpolation{};
};

struct BoneChannels {
  std::uint32_t bone = 0;
  std::array<Channel, 4> channels{};
  [[nodiscard]] const Channel& of(Property property) const { return channels[static_cast<std::size_t>(property)]; }
};

struct PackedClip {
  ClipInfo info;
  std::vector<BoneChannels> bones;
  std::uint32_t first_rank = 0;
  std::vector<std::uint32_t> places;  ///< In `bones`, by Bone::rank from `first_rank` on.
  std::vector<float> times;
  std::vector<float> values;
  std::vector<Interval> ranges;  ///< Of each component of each channel, between its keys too.

  /// Null for a bone that it leaves alone.
  [[nodiscard]] const BoneChannels* find(std::uint32_t rank) const {
    const std::uint32_t index = rank - first_rank;
    return index < places.size() && places[index] != absent ? &bones[places[index]] : nullptr;
  }
};

/// The clip as it was given, except that a track which never changes has one key, at its end.
[[nodiscard]] Clip unpacked(const PackedClip& clip);

struct Bone {
  Transform stored{};
  Vec3 shear{0};
  std::uint32_t parent = absent;
  std::uint32_t rank = absent;   ///< Counts only the bones that some clip moves, which keeps the clips' tables short.
  std::vector<float> weights{};  ///< As stored, one for each morph target.
};

struct Skin {
  struct Link {
    std::uint32_t bone = 0;
    std::uint32_t parent = absent;  ///< An earlier link.
  };
  struct Joint {
    Affine joint_from_mesh{1};
    std::uint32_t link = 0;
  };
  std::vector<Link> chain;  ///< The joints and all above them.
  std::vector<Joint> joints;
  /// Its matrices end with a mirror in X, to undo one in the stored pose. The node that draws it is mirrored instead,
  /// which tells the renderer that its faces wind the other way.
  bool mirrored = false;

  /// From the skeleton's space to the skin's.
  [[nodiscard]] Affine root() const { return affine_of({.scale = {mirrored ? -1 : 1, 1, 1}}, Vec3{0}); }
};

/// A bone that is posed by hand.
struct Held {
  std::uint32_t bone = 0;
  Transform pose{};
};

/// In a list that is sorted by bone. Null if it is not there.
[[nodiscard]] const Held* find_held(std::span<const Held> held, std::uint32_t bone);

struct Skeleton {
  std::vector<Bone> bones;  ///< With no cycle.
  std::vector<PackedClip> clips;
  std::uint32_t ranked = 0;

  /// Raises an error that names the track at fault, and then changes nothing.
  void add_clip(const Clip& clip);
  /// Raises an error for a joint that is no bone, and for matrices that do not fit.
  [[nodiscard]] Skin make_skin(std::span<const std::uint32_t> joints, std::span<const Mat4> joint_from_mesh) const;
};

}  // namespace myriad::animation
