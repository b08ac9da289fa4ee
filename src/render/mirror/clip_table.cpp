#include "render/mirror/clip_table.hpp"

#include <cstring>

namespace myriad::render {
namespace {

static_assert(rig::absent == animation::absent);

template <class Value>
constexpr std::size_t words_of = sizeof(Value) / sizeof(std::uint32_t);

std::uint32_t count_of(std::size_t size) { return static_cast<std::uint32_t>(size); }

std::uint32_t kind_of(Interpolation interpolation) {
  return (interpolation == Interpolation::step ? rig::step : 0) |
         (interpolation == Interpolation::cubic ? rig::cubic : 0);
}

}  // namespace

Range ClipTable::allocate(std::size_t words) {
  return words_.allocated_end() + words <= most_words_ ? words_.allocate(count_of(words)) : Range{};
}

template <class Value>
void ClipTable::put(std::uint32_t& place, std::span<const Value> values) {
  const std::span<const std::byte> bytes = std::as_bytes(values);
  for (std::size_t first = 0; first < bytes.size(); first += sizeof(std::uint32_t)) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[first], sizeof word);
    words_.set(place++, word);
  }
}

std::optional<std::uint32_t> ClipTable::rig_at(const Asset& asset, std::uint32_t skin, std::uint32_t bone) {
  const animation::Skeleton& skeleton = asset->skeleton;
  Range& range = assets_[asset].rigs[{skin, bone, skeleton.ranked}];
  if (range.count > 0) {
    return range.first;
  }
  const animation::Skin no_skin;
  const animation::Skin& own = skin != detail::none ? *asset->skins[skin] : no_skin;
  const std::vector<float>& weights = skeleton.bones[bone].weights;
  if (own.chain.size() <= rig::most_links) {
    range = allocate(words_of<RigHeader> +
                     (own.chain.size() * words_of<RigLink>)+(own.joints.size() * words_of<RigJoint>)+weights.size());
  }
  if (range.count == 0) {
    return std::nullopt;
  }
  most_links_ = std::max(most_links_, count_of(own.chain.size()));
  std::uint32_t place = range.first;
  put<RigHeader>(place, std::array{RigHeader{count_of(own.chain.size()), count_of(own.joints.size()),
                                             count_of(weights.size()), skeleton.bones[bone].rank, own.root()[0].x}});
  for (const auto& [linked, parent] : own.chain) {
    const animation::Bone& source = skeleton.bones[linked];
    const animation::Transform& stored = source.stored;
    put<RigLink>(
        place, std::array{RigLink{stored.position, stored.rotation, stored.scale, source.shear, parent, source.rank}});
  }
  for (const auto& [joint_from_mesh, link] : own.joints) {
    put<RigJoint>(place, std::array{RigJoint{joint_from_mesh, link}});
  }
  put<float>(place, weights);
  return range.first;
}

std::optional<std::uint32_t> ClipTable::clip_at(const Asset& asset, std::uint32_t clip) {
  Range& range = assets_[asset].clips[clip];
  if (range.count > 0) {
    return range.first;
  }
  const animation::PackedClip& own = asset->skeleton.clips[clip];
  constexpr std::size_t bone_words = 4 * words_of<ClipChannel>;
  const std::size_t before_times = words_of<ClipHeader> + own.places.size() + (own.bones.size() * bone_words);
  constexpr std::array<float, 3> past_the_end{};  // kernels read four numbers at a time
  range = allocate(before_times + own.times.size() + own.values.size() + past_the_end.size());
  if (range.count == 0) {
    return std::nullopt;
  }
  const std::uint32_t channels = range.first + count_of(words_of<ClipHeader> + own.places.size());
  const std::uint32_t times = range.first + count_of(before_times);
  const std::uint32_t values = times + count_of(own.times.size());
  std::uint32_t place = range.first;
  put<ClipHeader>(place, std::array{ClipHeader{own.first_rank, count_of(own.places.size())}});
  for (const std::uint32_t index : own.places) {
    words_.set(place++, index == rig::absent ? index : channels + count_of(index * bone_words));
  }
  for (const animation::BoneChannels& bone : own.bones) {
    for (const Property property : {Property::position, Property::rotation, Property::scale, Property::weights}) {
      const animation::Channel& channel = bone.of(property);
      put<ClipChannel>(place, std::array{ClipChannel{channel.keys, times + channel.times, values + channel.values,
                                                     channel.width, kind_of(channel.interpolation)}});
    }
  }
  put<float>(place, own.times);
  put<float>(place, own.values);
  put<float>(place, past_the_end);
  return range.first;
}

void ClipTable::upload(gpu::Commands& commands) {
  const auto is_gone = [](const auto& entry) { return entry.first.expired(); };
  for (auto& entry : assets_) {
    if (is_gone(entry)) {
      std::ranges::for_each(entry.second.rigs, [&](auto& stored) { words_.free(stored.second); });
      std::ranges::for_each(entry.second.clips, [&](auto& stored) { words_.free(stored.second); });
    }
  }
  std::erase_if(assets_, is_gone);
  words_.upload(commands);
}

}  // namespace myriad::render
