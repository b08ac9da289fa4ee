#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <myriad/bounds.hpp>

namespace myriad {

namespace detail {
struct Access;
}

/// What Node, Mesh, Material, Texture and the like share: 12 bytes that name something in a scene.
/// Only a scene makes them; a default one is empty. They stay valid when the scene is moved. Every call but `alive`
/// on one that is empty, was removed, or outlived its scene raises ErrorCode::stale_handle.
/// A handle follows its scene's rule for threads. Like a pointer, a const handle can change what it names.
class Handle {
 public:
  /// Whether it was ever given a value; `alive` says whether that still exists.
  explicit operator bool() const { return scene_ != 0; }
  auto operator<=>(const Handle&) const = default;
  [[nodiscard]] std::size_t hash() const noexcept {
    return std::hash<std::uint64_t>{}((std::uint64_t{generation_ ^ scene_} << 32U) | index_);
  }

 private:
  friend struct detail::Access;
  std::uint32_t scene_ = 0;
  std::uint32_t index_ = 0;
  std::uint32_t generation_ = 0;
};

/// Who uses a mesh or a material.
struct Usage {
  std::size_t users = 0;     ///< Parts that name it, shown or hidden.
  std::size_t capacity = 0;  ///< Users that draw lists have room for; it doubles by itself.
};

}  // namespace myriad

template <std::derived_from<myriad::Handle> T>
struct std::hash<T> {  // NOLINT(bugprone-std-namespace-modification): specialised for our own types alone
  std::size_t operator()(const T& handle) const noexcept { return handle.hash(); }
};
