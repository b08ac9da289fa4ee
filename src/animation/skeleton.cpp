#include "animation/skeleton.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "animation/sampler.hpp"
#include "base/fail.hpp"

namespace myriad::animation {
namespace {

constexpr std::size_t max_width = 0xffff;

std::size_t values_in_key(const Track& track) { return track.interpolation == Interpolation::cubic ? 3 : 1; }

/// Where a key's own value starts, past its tangent in.
std::size_t value_offset(const Track& track, std::size_t key, std::size_t width) {
  return ((key * values_in_key(track)) + (values_in_key(track) / 2)) * width;
}

double rotation_length(const float* value) { return glm::length(glm::dvec4{value[0], value[1], value[2], value[3]}); }

void check_numbers(const char* name, std::span<const float> numbers) {
  const auto bad = std::ranges::find_if(numbers, [](float number) { return !std::isfinite(number); });
  if (bad != numbers.end()) {
    fail(ErrorCode::invalid_argument, "{}[{}] is {}, but must be finite", name, bad - numbers.begin(), *bad);
  }
}

/// Returns how many numbers a value has.
std::size_t check_track(const Track& track, std::span<const Bone> bones) {
  if (track.node >= bones.size()) {
    fail(ErrorCode::invalid_argument, "node {} does not exist: there are {}", track.node, bones.size());
  }
  if (track.property > Property::weights || track.interpolation > Interpolation::cubic) {
    fail(ErrorCode::invalid_argument, "its property or its interpolation is not a known one");
  }
  const std::size_t width =
      std::array<std::size_t, 4>{3, 4, 3, bones[track.node].weights.size()}[static_cast<std::size_t>(track.property)];
  if (width == 0 || width > max_width) {
    fail(ErrorCode::invalid_argument, "it sets weights, but node {} has {} morph targets", track.node, width);
  }
  if (track.times.empty()) {
    fail(ErrorCode::invalid_argument, "it has no keys");
  }
  if (const std::size_t needed = track.times.size() * width * values_in_key(track); track.values.size() != needed) {
    fail(ErrorCode::invalid_argument, "it has {} values, but its {} keys need {}", track.values.size(),
         track.times.size(), needed);
  }
  check_numbers("times", track.times);
  check_numbers("values", track.values);
  if (const auto fall = std::ranges::is_sorted_until(track.times); fall != track.times.end()) {
    fail(ErrorCode::invalid_argument, "times[{}] is {}, which is before the key ahead of it",
         fall - track.times.begin(), *fall);
  }
  for (std::size_t key = 0; track.property == Property::rotation && key < track.times.size(); ++key) {
    if (rotation_length(&track.values[value_offset(track, key, width)]) == 0) {
      fail(ErrorCode::invalid_argument, "the rotation of key {} is all 0", key);
    }
  }
  return width;
}

/// A cubic stays inside the hull of its Bezier points.
Interval range_of(const Track& track, std::size_t width, std::size_t component) {
  const float first = track.values[value_offset(track, 0, width) + component];
  Interval range{first, first};
  const auto include = [&](float value) { range.include({value, value}); };
  for (std::size_t key = 1; key < track.times.size(); ++key) {
    const std::size_t at = value_offset(track, key, width) + component;
    include(track.values[at]);
    if (track.interpolation == Interpolation::cubic) {
      const float third = (track.times[key] - track.times[key - 1]) / 3;
      include(track.values[at] - (third * track.values[at - width]));
      include(track.values[at - (3 * width)] + (third * track.values[at - (2 * width)]));
    }
  }
  return range;
}

using Timelines = std::map<std::vector<float>, std::uint32_t>;

Channel pack(const Track& track, std::size_t width, PackedClip& clip, Timelines& timelines) {
  Channel channel{.keys = static_cast<std::uint32_t>(track.times.size()),
                  .values = static_cast<std::uint32_t>(clip.values.size()),
                  .ranges = static_cast<std::uint32_t>(clip.ranges.size()),
                  .width = static_cast<std::uint16_t>(width),
                  .interpolation = track.interpolation};
  bool constant = true;
  for (std::size_t component = 0; component < width; ++component) {
    const Interval& range = clip.ranges.emplace_back(range_of(track, width, component));
    constant = constant && range.low == range.high;
  }
  if (constant) {  // exporters write many of these
    channel.keys = 1;
    channel.interpolation = Interpolation::step;
    const std::span value = std::span{track.values}.subspan(value_offset(track, 0, width), width);
    clip.values.insert(clip.values.end(), value.begin(), value.end());
  } else {
    const auto [timeline, is_new] = timelines.try_emplace(track.times, static_cast<std::uint32_t>(clip.times.size()));
    if (is_new) {
      clip.times.insert(clip.times.end(), track.times.begin(), track.times.end());
    }
    channel.times = timeline->second;
    clip.values.insert(clip.values.end(), track.values.begin(), track.values.end());
  }
  if (track.property == Property::rotation && channel.interpolation != Interpolation::cubic) {
    for (std::size_t at = channel.values; at < clip.values.size(); at += width) {
      const double length = rotation_length(&clip.values[at]);
      if (std::abs(length - 1) < 1.25e-7) {
        continue;  // so that a clip that is saved and read again stays the same
      }
      for (float& number : std::span{clip.values}.subspan(at, width)) {
        number = static_cast<float>(number / length);
      }
    }
  }
  return channel;
}

PackedClip packed(const Clip& clip, std::span<const Bone> bones) {
  PackedClip result{.info = {.name = clip.name, .properties = clip.properties}};
  Timelines timelines;
  std::map<std::uint32_t, BoneChannels> by_bone;
  for (std::size_t index = 0; index < clip.tracks.size(); ++index) {
    const Track& track = clip.tracks[index];
    try {
      const std::size_t width = check_track(track, bones);
      BoneChannels& bone = by_bone.try_emplace(track.node, BoneChannels{track.node}).first->second;
      Channel& channel = bone.channels[static_cast<std::size_t>(track.property)];
      if (channel.keys != 0) {
        fail(ErrorCode::invalid_argument, "an earlier track sets the same property of node {}", track.node);
      }
      if (result.values.size() + track.values.size() >= absent) {
        fail(ErrorCode::limit, "a clip holds fewer than {} values", absent);
      }
      channel = pack(track, width, result, timelines);
    } catch (const Error& error) {
      fail(error.code(), "clip \"{}\": tracks[{}]: {}", clip.name, index, error.what());
    }
    result.info.duration = std::max<double>(result.info.duration, track.times.back());
  }
  for (const auto& entry : by_bone) {
    result.bones.push_back(entry.second);
  }
  return result;
}

Affine checked_affine(const Mat4& matrix, std::size_t index) {
  const Mat4 rows = glm::transpose(matrix);
  for (int row = 0; row < 4; ++row) {
    if (glm::any(glm::isnan(rows[row] * 0.0F))) {
      fail(ErrorCode::invalid_argument, "joint_from_mesh[{}] is not finite", index);
    }
  }
  if (glm::length(rows[3] - Vec4{0, 0, 0, 1}) > 1e-3F) {
    fail(ErrorCode::invalid_argument, "joint_from_mesh[{}] is not affine: its last row is not (0, 0, 0, 1)", index);
  }
  return {rows[0], rows[1], rows[2]};
}

/// Whether most of its joints do.
bool stands_mirrored(const Skeleton& skeleton, const Skin& skin) {
  Sampler sampler;
  sampler.start(skeleton);
  std::vector<Affine> joints(skin.joints.size());
  sampler.skin(skin, joints);
  return 2 * std::ranges::count_if(joints, [](const Affine& rows) { return glm::determinant(Mat3{rows}) < 0; }) >
         std::ssize(joints);
}

}  // namespace

Clip unpacked(const PackedClip& clip) {
  Clip result{.name = clip.info.name, .properties = clip.info.properties};
  for (const BoneChannels& bone : clip.bones) {
    for (const Property property : {Property::position, Property::rotation, Property::scale, Property::weights}) {
      const Channel& channel = bone.of(property);
      if (channel.keys == 0) {
        continue;
      }
      const std::size_t in_key = channel.interpolation == Interpolation::cubic ? 3 : 1;
      const std::span values = std::span{clip.values}.subspan(channel.values, in_key * channel.keys * channel.width);
      const auto end = static_cast<float>(clip.info.duration);
      const std::span times = channel.keys == 1 ? std::span<const float>{&end, 1}
                                                : std::span{clip.times}.subspan(channel.times, channel.keys);
      result.tracks.push_back(
          {bone.bone, property, channel.interpolation, {times.begin(), times.end()}, {values.begin(), values.end()}});
    }
  }
  return result;
}

const Held* find_held(std::span<const Held> held, std::uint32_t bone) {
  const auto found = std::ranges::lower_bound(held, bone, {}, &Held::bone);
  return found != held.end() && found->bone == bone ? &*found : nullptr;
}

void Skeleton::add_clip(const Clip& clip) {
  PackedClip result = packed(clip, bones);
  std::uint32_t end = 0;
  result.first_rank = ranked;
  for (const BoneChannels& moved : result.bones) {
    std::uint32_t& rank = bones[moved.bone].rank;
    rank = rank == absent ? ranked++ : rank;
    result.first_rank = std::min(result.first_rank, rank);
    end = std::max(end, rank + 1);
  }
  result.places.assign(end - std::min(end, result.first_rank), absent);
  for (std::uint32_t place = 0; place < result.bones.size(); ++place) {
    result.places[bones[result.bones[place].bone].rank - result.first_rank] = place;
  }
  clips.push_back(std::move(result));
}

Skin Skeleton::make_skin(std::span<const std::uint32_t> joints, std::span<const Mat4> joint_from_mesh) const {
  if (joints.empty()) {
    fail(ErrorCode::invalid_argument, "it has no joints");
  }
  if (!joint_from_mesh.empty() && joint_from_mesh.size() != joints.size()) {
    fail(ErrorCode::invalid_argument, "it has {} matrices for its {} joints", joint_from_mesh.size(), joints.size());
  }
  Skin skin;
  std::unordered_map<std::uint32_t, std::uint32_t> links{{absent, absent}};
  std::vector<std::uint32_t> unlinked;
  for (std::size_t index = 0; index < joints.size(); ++index) {
    if (joints[index] >= bones.size()) {
      fail(ErrorCode::invalid_argument, "joints[{}]: node {} does not exist: there are {}", index, joints[index],
           bones.size());
    }
    for (std::uint32_t bone = joints[index]; !links.contains(bone); bone = bones[bone].parent) {
      unlinked.push_back(bone);
    }
    for (; !unlinked.empty(); unlinked.pop_back()) {
      links[unlinked.back()] = static_cast<std::uint32_t>(skin.chain.size());
      skin.chain.push_back({unlinked.back(), links[bones[unlinked.back()].parent]});
    }
    skin.joints.push_back(
        {joint_from_mesh.empty() ? Affine{1} : checked_affine(joint_from_mesh[index], index), links[joints[index]]});
  }
  skin.mirrored = stands_mirrored(*this, skin);
  return skin;
}

}  // namespace myriad::animation
