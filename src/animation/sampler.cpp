#include "animation/sampler.hpp"

#include <algorithm>

namespace myriad::animation {
namespace {

template <class Value>
Value load(const float* numbers) {
  if constexpr (std::same_as<Value, Vec4>) {
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
  } else if constexpr (std::same_as<Value, Vec3>) {
    return {numbers[0], numbers[1], numbers[2]};
  } else {
    return *numbers;
  }
}

/// glTF 2.0, appendix C. `key` points at the first key's tangent in.
template <class Value>
[[gnu::noinline]] Value cubic(const float* key, std::size_t width, float t, float seconds) {
  const auto at = [&](std::size_t index) { return load<Value>(key + (index * width)); };
  Value value = at(1);
  if (t != 0) {
    const float rise = t * t * (3 - (2 * t));
    value = (value * (1 - rise)) + (at(2) * (seconds * t * (t - 1) * (t - 1))) + (at(4) * rise) +
            (at(3) * (seconds * t * t * (t - 1)));
  }
  if constexpr (std::same_as<Value, Vec4>) {
    // Between a rotation and its negative, which is the same one, the curve passes through 0.
    const glm::dvec4 turn = glm::dot(value, value) > 0 ? value : at(1);
    return glm::normalize(turn);
  }
  return value;
}

}  // namespace

void Sampler::start(const Skeleton& skeleton, std::span<const Held> held) {
  skeleton_ = &skeleton;
  held_ = held;
  layers_.clear();
  total_ = 0;
}

void Sampler::add(std::uint32_t clip, float time, float weight) {
  if (weight > 0) {
    layers_.push_back({&skeleton_->clips[clip], time, weight});
    total_ += weight;
  }
}

Sampler::Place Sampler::search(const PackedClip& clip, const Channel& channel, float time) {
  const std::span times = std::span{clip.times}.subspan(channel.times, channel.keys);
  if (time < times.front() || time >= times.back()) {
    return {channel.times, time < times.front() ? 0 : channel.keys - 1};
  }
  // Keys are mostly evenly spaced.
  const double share = (double{time} - times.front()) / (double{times.back()} - times.front());
  auto key = std::min(static_cast<std::uint32_t>(share * (channel.keys - 1)), channel.keys - 2);
  if (time < times[key] || time >= times[key + 1]) {
    key = static_cast<std::uint32_t>(std::ranges::upper_bound(times, time) - times.begin() - 1);
  }
  const float seconds = times[key + 1] - times[key];
  return {channel.times, key, (time - times[key]) / seconds, seconds};
}

template <class Value>
[[gnu::always_inline]] inline Value Sampler::value_of(Layer& layer, const BoneChannels& bone, Property property,
                                                      std::size_t component) {
  const Channel& channel = bone.of(property);
  const float* values = &layer.clip->values[channel.values + component];
  if (channel.keys == 1) {
    return load<Value>(values);
  }
  Place& place = layer.places[static_cast<std::size_t>(property)];
  if (place.times != channel.times) {
    place = search(*layer.clip, channel, layer.time);
  }
  const std::size_t width = channel.width;
  if (channel.interpolation == Interpolation::cubic) {
    return cubic<Value>(values + (3 * width * place.key), width, place.part, place.seconds);
  }
  values += width * place.key;
  if (channel.interpolation == Interpolation::step || place.part == 0) {
    return load<Value>(values);
  }
  if constexpr (std::same_as<Value, Vec4>) {
    return slerp(load<Vec4>(values), load<Vec4>(values + width), place.part);
  } else {
    return glm::mix(load<Value>(values), load<Value>(values + width), place.part);
  }
}

[[gnu::always_inline]] inline void Sampler::apply(Layer& layer, const Bone& bone, Transform& pose) {
  if (const BoneChannels* moved = layer.clip->find(bone.rank)) {
    if (moved->of(Property::position).keys != 0) {
      pose.position = value_of<Vec3>(layer, *moved, Property::position);
    }
    if (moved->of(Property::rotation).keys != 0) {
      pose.rotation = value_of<Vec4>(layer, *moved, Property::rotation);
    }
    if (moved->of(Property::scale).keys != 0) {
      pose.scale = value_of<Vec3>(layer, *moved, Property::scale);
    }
  }
}

Transform Sampler::local(std::uint32_t bone) {
  if (const Held* held = held_.empty() ? nullptr : find_held(held_, bone)) {
    return held->pose;
  }
  const Bone& source = skeleton_->bones[bone];
  Transform pose = source.stored;
  if (source.rank == absent) {
    return pose;
  }
  float sum = std::max(1 - total_, 0.0F);
  for (Layer& layer : layers_) {
    Transform own = source.stored;
    apply(layer, source, own);
    pose = sum == 0 ? own : mix(pose, own, layer.weight / (sum + layer.weight));
    sum += layer.weight;
  }
  return pose;
}

Affine Sampler::relative(std::uint32_t bone, std::uint32_t ancestor) {
  Affine matrix{1};
  for (; bone != ancestor; bone = skeleton_->bones[bone].parent) {
    matrix = compose(affine_of(local(bone), skeleton_->bones[bone].shear), matrix);
  }
  return matrix;
}

[[gnu::flatten]] std::span<const Affine> Sampler::chain(const Skin& skin) {
  chain_.resize(std::max(chain_.size(), skin.chain.size()));
  const Affine root = skin.root();
  Affine* next = chain_.data();
  for (const Skin::Link& link : skin.chain) {
    const Affine own = affine_of(local(link.bone), skeleton_->bones[link.bone].shear);
    *next++ = compose(link.parent == absent ? root : chain_[link.parent], own);
  }
  return {chain_.data(), skin.chain.size()};
}

void Sampler::skin(const Skin& skin, std::span<Affine> joints) {
  const std::span<const Affine> links = chain(skin);
  for (std::size_t index = 0; index < joints.size(); ++index) {
    joints[index] = compose(links[skin.joints[index].link], skin.joints[index].joint_from_mesh);
  }
}

std::span<const float> Sampler::weights(std::uint32_t bone) {
  const Bone& source = skeleton_->bones[bone];
  weights_ = source.weights;
  for (Layer& layer : layers_) {
    const BoneChannels* moved = layer.clip->find(source.rank);
    const float share = layer.weight / std::max(total_, 1.0F);
    for (std::size_t target = 0; moved != nullptr && target < moved->of(Property::weights).width; ++target) {
      weights_[target] -= share * source.weights[target];
      weights_[target] += share * value_of<float>(layer, *moved, Property::weights, target);
    }
  }
  return weights_;
}

}  // namespace myriad::animation
