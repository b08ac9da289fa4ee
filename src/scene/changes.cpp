#include "scene/changes.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace myriad::detail {
namespace {

constexpr std::size_t max_mesh_edits = 4096;

constexpr std::array dirty_sets{&Changes::earlier_positions,
                                &Changes::earlier_bases,
                                &Changes::poses,
                                &Changes::deformers,
                                &Changes::mounts,
                                &Changes::carriers,
                                &Changes::worlds,
                                &Changes::positions,
                                &Changes::bases,
                                &Changes::states,
                                &Changes::appearances,
                                &Changes::meshes,
                                &Changes::mesh_details,
                                &Changes::materials,
                                &Changes::textures,
                                &Changes::level_groups,
                                &Changes::shaders};

/// Reads first, so that threads do not fight over a cache line that already says so.
template <class Flag>
void raise_shared(Flag& flag) {
  const std::atomic_ref<Flag> shared{flag};
  if (!shared.load(std::memory_order_relaxed)) {
    shared.store(Flag{1}, std::memory_order_relaxed);
  }
}

}  // namespace

void DirtySet::mark_shared(std::uint32_t word, std::uint64_t bits) {
  constexpr std::uint32_t chunk_words = chunk_slots / 64;
  std::atomic_ref{words_[word / chunk_words][word % chunk_words]}.fetch_or(bits, std::memory_order_relaxed);
  raise_shared(touched_[word / chunk_words]);
  raise_shared(any_);
}

void DirtySet::mark_first(std::uint32_t count) {
  reserve(count);
  for (std::uint32_t first = 0; first < count; first += 64) {
    mark_shared(first / 64, ~std::uint64_t{0} >> (64 - std::min(64U, count - first)));
  }
}

void DirtySet::reserve(std::uint32_t count) {
  const std::size_t chunks = (std::size_t{count} + chunk_slots - 1) / chunk_slots;
  if (chunks > touched_.size()) {
    words_.resize(chunks);
    touched_.resize(chunks);
  }
}

std::uint32_t DirtySet::next_touched(std::uint32_t chunk) const {
  if (!any_ || chunk >= chunk_count()) {
    return chunk_count();
  }
  if (touched_[chunk] != 0) {
    return chunk;
  }
  const auto* found = static_cast<const std::uint8_t*>(std::memchr(&touched_[chunk], 1, touched_.size() - chunk));
  return found != nullptr ? static_cast<std::uint32_t>(found - touched_.data()) : chunk_count();
}

void DirtySet::merge(const DirtySet& other) {
  if (!other.any_) {
    return;
  }
  reserve(other.chunk_count() * chunk_slots);
  for (std::uint32_t chunk = other.next_touched(0); chunk < other.chunk_count();
       chunk = other.next_touched(chunk + 1)) {
    for (std::size_t word = 0; word < words_[chunk].size(); ++word) {
      words_[chunk][word] |= other.words_[chunk][word];
    }
    touched_[chunk] = 1;
  }
  any_ = true;
}

void DirtySet::merge_masked(const DirtySet& other, const DirtySet& mask, std::uint64_t flip) {
  reserve(other.any_ ? other.chunk_count() * chunk_slots : 0);
  for (std::uint32_t chunk = other.next_touched(0); chunk < other.chunk_count();
       chunk = other.next_touched(chunk + 1)) {
    const Words allowed = mask.words(chunk);
    std::uint64_t added = 0;
    for (std::size_t word = 0; word < allowed.size(); ++word) {
      const std::uint64_t bits = other.words_[chunk][word] & (allowed[word] ^ flip);
      words_[chunk][word] |= bits;
      added |= bits;
    }
    if (added != 0) {
      touched_[chunk] = 1;
      any_ = true;
    }
  }
}

void DirtySet::clear() {
  for (std::uint32_t chunk = next_touched(0); chunk < chunk_count(); chunk = next_touched(chunk + 1)) {
    words_[chunk] = {};
    touched_[chunk] = 0;
  }
  any_ = false;
}

bool Changes::any() const {
  return lights || cleared || !mesh_edits.empty() ||
         std::ranges::any_of(dirty_sets, [this](auto set) { return (this->*set).any(); });
}

void Changes::add(const MeshEdit& edit) {
  if (meshes.contains(edit.mesh)) {
    return;
  }
  if (!mesh_edits.empty()) {
    MeshEdit& last = mesh_edits.back();
    const std::uint32_t end = edit.first + edit.count;
    const std::uint32_t last_end = last.first + last.count;
    if (last.mesh == edit.mesh && last.kind == edit.kind && edit.first <= last_end && last.first <= end) {
      last.first = std::min(last.first, edit.first);
      last.count = std::max(last_end, end) - last.first;
      return;
    }
  }
  mesh_edits.push_back(edit);
  if (mesh_edits.size() > max_mesh_edits) {
    for (const MeshEdit& dropped : mesh_edits) {
      meshes.mark(dropped.mesh);
    }
    mesh_edits.clear();
  }
}

void Changes::merge(const Changes& other) {
  if (other.cleared) {
    *this = Changes{.cleared = true, .backlog = backlog};
  }
  lights = lights || other.lights;
  for (const auto set : dirty_sets) {
    (this->*set).merge(other.*set);
  }
  if (other.meshes.any()) {
    std::erase_if(mesh_edits, [this](const MeshEdit& edit) { return meshes.contains(edit.mesh); });
  }
  for (const MeshEdit& edit : other.mesh_edits) {
    add(edit);
  }
}

void Changes::clear() {
  for (const auto set : dirty_sets) {
    (this->*set).clear();
  }
  mesh_edits.clear();
  lights = false;
  cleared = false;
}

}  // namespace myriad::detail
