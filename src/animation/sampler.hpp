#pragma once

#include "animation/skeleton.hpp"

namespace myriad::animation {

/// A skeleton's pose at one moment, worked out only for the bones that are asked for. One that is used again allocates
/// nothing. A span that it returns is valid until the same call is made again.
class Sampler {
 public:
  /// Begins with the stored pose. `held` is sorted by bone.
  void start(const Skeleton& skeleton, std::span<const Held> held = {});
  /// Weights that sum to over 1 are scaled down; under 1, the stored pose makes up the rest.
  void add(std::uint32_t clip, float time, float weight);

  /// Relative to the bone's parent.
  [[nodiscard]] Transform local(std::uint32_t bone);
  /// From the bone's space to that of a bone above it, or with `absent`, to the skeleton's.
  [[nodiscard]] Affine relative(std::uint32_t bone, std::uint32_t ancestor);
  /// For each link of the skin's chain, from its space to the skin's.
  [[nodiscard]] std::span<const Affine> chain(const Skin& skin);
  /// For each joint, from the mesh's space to the skin's. It writes them in order, and reads none.
  void skin(const Skin& skin, std::span<Affine> joints);
  [[nodiscard]] std::span<const float> weights(std::uint32_t bone);

 private:
  /// Where a time lies among some keys.
  struct Place {
    std::uint32_t times = absent;
    std::uint32_t key = 0;
    float part = 0;     ///< Of the way to the next key; 0 if there is none.
    float seconds = 0;  ///< From this key to the next.
  };
  struct Layer {
    const PackedClip* clip = nullptr;
    float time = 0;
    float weight = 0;
    std::array<Place, 4> places{};  ///< The last that each property looked up.
  };

  static Place search(const PackedClip& clip, const Channel& channel, float time);
  template <class Value>
  static Value value_of(Layer& layer, const BoneChannels& bone, Property property, std::size_t component = 0);
  static void apply(Layer& layer, const Bone& bone, Transform& pose);

  const Skeleton* skeleton_ = nullptr;
  std::span<const Held> held_;
  std::vector<Layer> layers_;
  float total_ = 0;
  std::vector<Affine> chain_;
  std::vector<float> weights_;
};

}  // namespace myriad::animation
