#include "animation/pose_bounds.hpp"

#include <algorithm>
#include <set>

#include "animation/sampler.hpp"
#include "geometry/mesh_access.hpp"

namespace myriad::animation {
namespace {

double farthest(const Bounds& box) { return glm::length(glm::max(glm::abs(box.min), glm::abs(box.max))); }
Bounds widened(const Bounds& box, double margin) { return {box.min - margin, box.max + margin}; }

Bounds moved_box(const Affine& rows, const Bounds& box) {
  const Vec3 half{box.size() * 0.5};
  const DVec3 center = moved_point(rows, Vec3{box.center()});
  const DVec3 reach = moved_vector({glm::abs(rows[0]), glm::abs(rows[1]), glm::abs(rows[2])}, half);
  return {center - reach, center + reach};
}

/// A bound on all poses of a link of a chain. A point `p` of it is within `radius` of `origin + basis * p`, or once it
/// or a link above it turns or grows, within `radius + stretch * |p|` of `origin`.
struct LinkReach {
  Bounds origin{DVec3{0}, DVec3{0}};
  double radius = 0;
  double stretch = 1;
  std::optional<Affine> basis = Affine{1};

  /// Of points in `box`, none of which is farther out than `distance`.
  [[nodiscard]] LinkReach carrying(const Bounds& box, double distance) const {
    LinkReach result = *this;
    if (basis) {
      const Bounds offsets = moved_box(*basis, box);
      result.origin = {origin.min + offsets.min, origin.max + offsets.max};
    } else {
      result.radius += stretch * distance;
    }
    return result;
  }
};

Bounds range_box(const PackedClip& clip, const Channel& channel) {
  if (channel.keys == 0) {
    return {};
  }
  const Interval* range = &clip.ranges[channel.ranges];
  return {{range[0].low, range[1].low, range[2].low}, {range[0].high, range[1].high, range[2].high}};
}

LinkReach link_reach_below(const LinkReach& parent, const Skeleton& skeleton, const Bone& bone,
                           std::span<const std::uint32_t> clips, const Held* held) {
  const Transform& pose = held != nullptr ? held->pose : bone.stored;
  Bounds positions{pose.position, pose.position};
  Bounds scales{pose.scale, pose.scale};
  bool turns = held != nullptr;
  for (const std::uint32_t index : held != nullptr ? clips.first(0) : clips) {
    const PackedClip& clip = skeleton.clips[index];
    if (const BoneChannels* moved = clip.find(bone.rank)) {
      positions.include(range_box(clip, moved->of(Property::position)));
      scales.include(range_box(clip, moved->of(Property::scale)));
      turns = turns || moved->of(Property::rotation).keys != 0;
    }
  }
  LinkReach link_reach = parent.carrying(positions, farthest(positions));
  const DVec3 largest = glm::max(glm::abs(scales.min), glm::abs(scales.max));
  link_reach.stretch *= std::max({largest.x, largest.y, largest.z}) + glm::length(bone.shear);
  if (turns || scales.min != scales.max) {
    link_reach.basis.reset();
  } else if (link_reach.basis) {
    link_reach.basis = compose(*link_reach.basis, affine_of({Vec3{0}, pose.rotation, pose.scale}, bone.shear));
  }
  return link_reach;
}

/// The part of a skin's chain that moves these boxes, whose links are changed to suit. A model's many small meshes each
/// use few of its joints.
Skin chain_for(std::span<JointBox> boxes, const Skin& skin) {
  std::vector<bool> used(skin.chain.size());
  for (const JointBox& part : boxes) {
    for (std::uint32_t link = part.link; link != absent && !used[link]; link = skin.chain[link].parent) {
      used[link] = true;
    }
  }
  Skin shorter{.mirrored = skin.mirrored};
  std::vector<std::uint32_t> places(skin.chain.size());
  const auto place_of = [&](std::uint32_t link) { return link == absent ? absent : places[link]; };
  for (std::size_t link = 0; link < used.size(); ++link) {
    if (used[link]) {
      places[link] = static_cast<std::uint32_t>(shorter.chain.size());
      shorter.chain.push_back({skin.chain[link].bone, place_of(skin.chain[link].parent)});
    }
  }
  for (JointBox& part : boxes) {
    part.link = place_of(part.link);
  }
  return shorter;
}

/// Halves a time span until the joints move almost straight. The poses at its ends, plus a margin, then bound it.
class ClipSweep {
 public:
  ClipSweep(std::span<const JointBox> boxes, const Skeleton& skeleton, const Skin& skin, std::uint32_t clip)
      : boxes_{boxes}, skeleton_{skeleton}, skin_{skin}, clip_{clip} {}

  /// The pose must not jump between the two.
  void cover(float from, float to) {
    std::vector<Moment> ahead{moment(to)};
    for (Moment last = moment(from); !ahead.empty();) {
      Moment middle = moment(last.time + ((ahead.back().time - last.time) / 2));
      const double bend = bend_at(last, middle, ahead.back());
      if (bend > tolerance * glm::length(bounds_.size()) && ahead.back().time - last.time > (to - from) / most_pieces &&
          last.time < middle.time && middle.time < ahead.back().time) {
        ahead.push_back(std::move(middle));
      } else {
        margin_ = std::max(margin_, bend);  // generous, as the middle pose is in the bounds too
        last = std::move(ahead.back());
        ahead.pop_back();
      }
    }
  }
  [[nodiscard]] Bounds bounds() const { return widened(bounds_, margin_); }

 private:
  static constexpr double tolerance = 0.005;
  static constexpr float most_pieces = 64;

  struct Moment {
    float time;
    std::vector<Affine> chain;
  };

  Moment moment(float time) {
    sampler_.start(skeleton_);
    sampler_.add(clip_, time, 1);
    const std::span<const Affine> chain = sampler_.chain(skin_);
    bounds_.include(pose_bounds(boxes_, chain));
    return {time, {chain.begin(), chain.end()}};
  }

  /// How far a vertex can be from half way between where it is before and after.
  [[nodiscard]] double bend_at(const Moment& before, const Moment& middle, const Moment& after) const {
    double bend = 0;
    for (const JointBox& part : boxes_) {
      if (const std::uint32_t link = part.link; link != absent) {
        const Affine off = middle.chain[link] - ((before.chain[link] + after.chain[link]) * 0.5F);
        bend = std::max(bend, farthest(moved_box(off, part.box)));
      }
    }
    return bend;
  }

  std::span<const JointBox> boxes_;
  const Skeleton& skeleton_;
  const Skin& skin_;
  std::uint32_t clip_;
  Sampler sampler_;
  Bounds bounds_;
  double margin_ = 0;
};

}  // namespace

std::size_t joints_needed(const MeshData& mesh) {
  std::size_t count = 0;
  for (std::size_t vertex = 0; vertex < mesh.skin0.size(); ++vertex) {
    geometry::for_each_joint(mesh, vertex, [&](std::size_t joint, float) { count = std::max(count, joint + 1); });
  }
  return count;
}

JointBounds::JointBounds(const MeshData& mesh, const Skin* skin) : targets_{mesh.morph_targets.size()} {
  const Skin::Joint no_joint{.link = absent};
  std::vector<std::uint32_t> places(1 + (skin != nullptr ? skin->joints.size() : 0), absent);
  const auto add = [&](std::size_t vertex, const Skin::Joint& joint, std::uint32_t& place) {
    if (place == absent) {
      place = static_cast<std::uint32_t>(boxes_.size());
      boxes_.push_back({joint.link});
      offsets_.resize(offsets_.size() + targets_, Bounds{DVec3{0}, DVec3{0}});
    }
    const DVec3 point = moved_point(joint.joint_from_mesh, mesh.positions[vertex]);
    boxes_[place].box.include(point);
    boxes_[place].radius = std::max(boxes_[place].radius, glm::length(point));
    for (std::size_t target = 0; target < targets_; ++target) {
      const std::vector<Vec3>& offsets = mesh.morph_targets[target].positions;
      if (!offsets.empty() && offsets[vertex] != Vec3{0}) {
        offsets_[(place * targets_) + target].include(DVec3{moved_vector(joint.joint_from_mesh, offsets[vertex])});
      }
    }
  };
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    bool follows = false;
    if (skin != nullptr) {
      geometry::for_each_joint(mesh, vertex, [&](std::size_t joint, float) {
        add(vertex, skin->joints[joint], places[joint]);
        follows = true;
      });
    }
    if (!follows) {
      add(vertex, no_joint, places.back());
    }
  }
}

std::vector<JointBox> JointBounds::morphed(std::span<const Interval> weights) const {
  std::vector<JointBox> result = boxes_;
  for (std::size_t place = 0; place < result.size(); ++place) {
    for (std::size_t target = 0; target < std::min(targets_, weights.size()); ++target) {
      const Bounds& offsets = offsets_[(place * targets_) + target];
      Bounds added;
      for (const double weight : {weights[target].low, weights[target].high}) {
        added.include(offsets.min * weight);
        added.include(offsets.max * weight);
      }
      JointBox& part = result[place];
      part.box = {part.box.min + added.min, part.box.max + added.max};
      part.radius += farthest(added);
    }
  }
  return result;
}

Bounds pose_bounds(std::span<const JointBox> boxes, std::span<const Affine> chain) {
  Bounds bounds;
  for (const JointBox& part : boxes) {
    bounds.include(part.link == absent ? part.box : moved_box(chain[part.link], part.box));
  }
  return bounds;
}

Bounds reach_bounds(std::span<const JointBox> boxes, const Skeleton& skeleton, const Skin& skin,
                    std::span<const std::uint32_t> clips, std::span<const Held> held) {
  std::vector<LinkReach> links;
  links.reserve(skin.chain.size());
  const auto link_reach_of = [&](std::uint32_t link) {
    return link == absent ? LinkReach{.basis = skin.root()} : links[link];
  };
  for (const Skin::Link& link : skin.chain) {
    links.push_back(link_reach_below(link_reach_of(link.parent), skeleton, skeleton.bones[link.bone], clips,
                                     find_held(held, link.bone)));
  }
  Bounds bounds;
  for (const JointBox& part : boxes) {
    const LinkReach reach = (part.link == absent ? LinkReach{} : links[part.link]).carrying(part.box, part.radius);
    bounds.include(widened(reach.origin, reach.radius));
  }
  return bounds;
}

Bounds clip_bounds(std::vector<JointBox> boxes, const Skeleton& skeleton, const Skin& whole_skin, std::uint32_t clip) {
  const Skin skin = chain_for(boxes, whole_skin);
  const PackedClip& packed = skeleton.clips[clip];
  std::vector<float> times{0, static_cast<float>(packed.info.duration)};
  std::set<std::uint32_t> timelines;
  std::size_t pieces = 1;
  for (const Skin::Link& link : skin.chain) {
    const BoneChannels* moved = packed.find(skeleton.bones[link.bone].rank);
    for (const Channel& channel : moved != nullptr ? std::span{moved->channels}.first(3) : std::span<Channel>{}) {
      if (channel.keys > 1 && timelines.insert(channel.times).second) {
        const std::span keys = std::span{packed.times}.subspan(channel.times, channel.keys);
        times.insert(times.end(), std::ranges::lower_bound(keys, 0.0F), keys.end());
      }
      pieces = channel.interpolation == Interpolation::cubic ? 4 : pieces;  // the middle of an S looks straight
    }
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  pieces = std::max(pieces, 32 / times.size());

  ClipSweep sweep{boxes, skeleton, skin, clip};
  sweep.cover(times.back(), times.back());
  for (std::size_t key = 0; key + 1 < times.size(); ++key) {
    const float end = std::nextafter(times[key + 1], 0.0F);  // at a key, the pose may jump
    const auto time_at = [&](std::size_t piece) {
      return std::lerp(times[key], end, static_cast<float>(piece) / static_cast<float>(pieces));
    };
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      sweep.cover(time_at(piece), time_at(piece + 1));
    }
  }
  return sweep.bounds();
}

std::vector<Interval> weight_ranges(const Skeleton& skeleton, std::uint32_t bone,
                                    std::span<const std::uint32_t> clips) {
  std::vector<Interval> ranges;
  for (const float weight : skeleton.bones[bone].weights) {
    ranges.push_back({weight, weight});
  }
  for (const std::uint32_t index : clips) {
    const PackedClip& clip = skeleton.clips[index];
    const BoneChannels* moved = clip.find(skeleton.bones[bone].rank);
    for (std::size_t target = 0; moved != nullptr && target < moved->of(Property::weights).width; ++target) {
      ranges[target].include(clip.ranges[moved->of(Property::weights).ranges + target]);
    }
  }
  return ranges;
}

std::vector<Vec3> posed_positions(const MeshData& mesh, std::span<const Affine> joints,
                                  std::span<const float> weights) {
  std::vector<Vec3> positions = mesh.positions;
  for (std::size_t target = 0; target < std::min(weights.size(), mesh.morph_targets.size()); ++target) {
    const std::vector<Vec3>& offsets = mesh.morph_targets[target].positions;
    for (std::size_t vertex = 0; weights[target] != 0 && vertex < offsets.size(); ++vertex) {
      positions[vertex] += offsets[vertex] * weights[target];
    }
  }
  for (std::size_t vertex = 0; !joints.empty() && vertex < mesh.skin0.size(); ++vertex) {
    Affine sum{0};
    float total = 0;
    geometry::for_each_joint(mesh, vertex, [&](std::size_t joint, float weight) {
      sum += joints[joint] * weight;
      total += weight;
    });
    if (total > 0) {
      positions[vertex] = moved_point(sum, positions[vertex]) / total;
    }
  }
  return positions;
}

}  // namespace myriad::animation
