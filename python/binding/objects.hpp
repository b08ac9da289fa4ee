#pragma once

#include <set>

#include "api.hpp"
#include "calls.hpp"

// The C++ objects that Python's own hold.
namespace myriad::python {

/// Raises a TypeError.
[[noreturn]] void refuse(Given given, const char* name, const char* wanted);
[[noreturn]] void refuse(Given given, const char* name, Given wanted_type);

/// The scenes that Python holds.
[[nodiscard]] std::set<Scene*>& living_scenes();
/// Raises an error if it is gone. Call it in a turn.
[[nodiscard]] Scene& scene_of(const Handle& handle);

/// Python may collect an object while another thread draws, so this can put its end off.
template <class Object>
class Guarded : public Object {
 public:
  static constexpr bool uses_gpu = !std::same_as<Object, Scene>;

  explicit Guarded(Object&& object) : Object{std::move(object)} {
    if constexpr (!uses_gpu) {
      living_scenes().insert(this);
    }
  }
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded() {
    if constexpr (!uses_gpu) {
      living_scenes().erase(this);
    }
    if (!may_destroy(uses_gpu)) {
      destroy_later(std::make_shared<Object>(static_cast<Object&&>(*this)));
    }
  }
};

template <>
inline constexpr bool is_guarded<Captures> = true;

template <class Object>
using Stored = std::conditional_t<is_guarded<Object>, Guarded<Object>, Object>;

/// Null if it is of another type.
template <class Object>
[[nodiscard]] Object* find(Given given) {
  Stored<Object>* stored = nullptr;
  return nb::try_cast(given, stored, false) ? stored : nullptr;
}

template <class Object>
[[nodiscard]] Object& ref(Given given, const char* name) {
  Object* const object = find<Object>(given);
  if (object == nullptr) [[unlikely]] {
    refuse(given, name, nb::type<Stored<Object>>());
  }
  if constexpr (is_guarded<Object> && !std::same_as<Object, Scene>) {
    check_gpu();
  }
  return *object;
}

/// Raises an error unless `self` is of that type, and still to be constructed.
void check_blank(Given self, Given type);

/// For `__init__`.
template <class Object>
nb::object construct(Given self, Object object) {
  check_blank(self, nb::type<Stored<Object>>());
  new (nb::inst_ptr<void>(self)) Stored<Object>(std::move(object));
  nb::inst_mark_ready(self);
  return nb::none();
}

template <class Object>
[[nodiscard]] nb::object instance_of(Object object) {
  nb::object self = nb::inst_alloc(nb::type<Stored<Object>>());
  new (nb::inst_ptr<void>(self)) Stored<Object>(std::move(object));
  nb::inst_mark_ready(self);
  return self;
}

/// Nodes of one scene, in any order.
struct NodeArray {
  std::vector<Node> nodes;
  mutable std::optional<bool> is_distinct{};  ///< Worked out by the first edit, where it is not known.
};

}  // namespace myriad::python
