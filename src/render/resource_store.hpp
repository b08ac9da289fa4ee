#pragma once

#include <memory>
#include <myriad/stats.hpp>
#include <vector>

namespace myriad::render {

/// How long a resource is kept. A type says so in a static member called `lifetime`.
enum class Lifetime : std::uint8_t {
  frame,
  view,      ///< Until the view is drawn with another scene or renderer.
  scene,     ///< On one renderer. Views take turns with it.
  renderer,  ///< Scenes take turns with it.
};

using ResourceId = const void*;
template <class Resource>
inline char resource_tag = 0;
template <class Resource>
inline constexpr ResourceId resource_id = &resource_tag<Resource>;

/// Holds at most one value of each type.
class ResourceStore {
 public:
  template <class Resource>
  [[nodiscard]] Resource* find() const {
    return static_cast<Resource*>(find(resource_id<Resource>));
  }
  /// The first call keeps what `make` returns.
  template <class Resource, class Make>
  Resource& get(const Make& make) {
    if (auto* found = find<Resource>()) {
      return *found;
    }
    Entry made{resource_id<Resource>, {new Resource(make()), [](void* held) { delete static_cast<Resource*>(held); }}};
    if constexpr (requires(const Resource& held, MemoryUse& use) { held.count(use); }) {
      made.count = [](const void* held, MemoryUse& use) { static_cast<const Resource*>(held)->count(use); };
    }
    return *static_cast<Resource*>(entries_.emplace_back(std::move(made)).value.get());
  }
  /// Adds the bytes of each value that has a member `count(MemoryUse&)`.
  void count(MemoryUse& use) const {
    for (const Entry& entry : entries_) {
      if (entry.count != nullptr) {
        entry.count(entry.value.get(), use);
      }
    }
  }

 private:
  struct Entry {
    ResourceId id;
    std::unique_ptr<void, void (*)(void*)> value;
    void (*count)(const void*, MemoryUse&) = nullptr;
  };
  [[nodiscard]] void* find(ResourceId id) const {
    for (const Entry& entry : entries_) {
      if (entry.id == id) {
        return entry.value.get();
      }
    }
    return nullptr;
  }

  std::vector<Entry> entries_;
};

}  // namespace myriad::render
