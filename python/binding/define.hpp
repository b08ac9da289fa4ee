#pragma once

#include <string>
#include <utility>

#include "convert.hpp"

// Adding functions and properties to the module. Each takes Python's objects as they are and converts them itself, so
// that its errors can name the argument. A scope is a class as C++ names it, "shapes", or empty for the module.
namespace myriad::python {

[[nodiscard]] Given scope_of(const std::string& name);
void add_scope(const std::string& name, Given scope);

/// A Python signature such as "def add(self, size: int = 1, **NodeTree) -> None". The last stands for the fields of
/// that record as keywords.
struct Signature {
  explicit Signature(const char* given);

  std::string name;
  std::string text;  ///< For help and stubs.
  bool has_self = false;
  struct Parameter {
    std::string name;
    bool is_optional = false;  ///< It is then None.
  };
  std::vector<Parameter> parameters;
};

/// The parameters that a record's fields make, but for those of these names.
[[nodiscard]] std::string keywords_of(const std::string& record, std::span<const Signature::Parameter> taken);

template <class... Parameters>
void define(const char* scope, const char* signature, const char* doc, nb::object (*function)(Parameters...)) {
  const Signature parsed{signature};
  const auto argument = [&](std::size_t index) {
    const auto& [name, is_optional] = parsed.parameters.at(index);
    return nb::arg_v{nb::arg{name.c_str()}.none(), is_optional ? nb::none() : nb::object{}};
  };
  const auto add = [&]<std::size_t... Index>(std::index_sequence<Index...>, auto... kind) {
    nb::cpp_function_def(function, nb::scope{scope_of(scope)}, nb::name{parsed.name.c_str()},
                         nb::sig{parsed.text.c_str()}, doc, kind..., argument(Index)...);
  };
  if (!parsed.has_self) {
    add(std::index_sequence_for<Parameters...>{});
  } else if constexpr (sizeof...(Parameters) > 0) {
    add(std::make_index_sequence<sizeof...(Parameters) - 1>{}, nb::is_method{});
  }
}

struct PropertyInfo {
  const char* name;
  const char* taken;  ///< These two are Python types.
  const char* given;
  const char* default_value = "";
  const char* doc = "";
  bool has_items = false;  ///< It gives an array or a dict, whose items then write through.
};

/// With no setter it is read-only.
void define_property(const char* scope, const PropertyInfo& info, std::function<nb::object(Given self)> get,
                     std::function<void(Given self, Given value)> set);

template <class Value>
void define_constant(const char* name, const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    scope_of("").attr(name) = value;
  } else {  // as an array, it would import NumPy
    scope_of("").attr(name) = nb::make_tuple(value.x, value.y, value.z, value.w);
  }
}

/// Calls `make(scope, own name)`, and makes the result a scope.
Given add_type(const std::string& name, const std::function<nb::object(Given, const char*)>& make);

template <class Object, class... Extra>
void bind_class(const char* name, const char* doc, const Extra&... extra) {
  add_type(name, [&](Given scope, const char* own) { return nb::class_<Stored<Object>>{scope, own, doc, extra...}; });
}

[[nodiscard]] Given add_enum(const char* name, const char* doc, std::initializer_list<const char*> names);

template <class Enum>
void bind_enum(const char* name, const char* doc, std::initializer_list<const char*> names) {
  enum_type<Enum> = add_enum(name, doc, names);
}

template <class Kind>
void bind_handle(const char* name, const char* doc) {
  bind_class<Kind>(name, doc, nb::is_final{});
  define(
      name, "def __eq__(self, other: object) -> bool", "", +[](Given self, Given other) -> nb::object {
        const Kind* second = find<Kind>(other);
        return second != nullptr ? to(ref<Kind>(self, "self") == *second) : nb::borrow(Py_NotImplemented);
      });
  define(name, "def __hash__(self) -> int", "", +[](Given self) { return to(ref<Kind>(self, "self").hash()); });
  define_property(
      name, {"scene", "", "myriad._core.Scene", "", "The scene that made it."},
      [](Given self) {
        const Kind& handle = ref<Kind>(self, "self");
        return nb::find(static_cast<Guarded<Scene>*>(run_short([&] { return &scene_of(handle); })));
      },
      nullptr);
  scope_of(name).attr("__repr__") = Helper{"myriad._values", "describe_handle"}.get();
  scope_of(name).attr("__reduce__") = Helper{"myriad._pickling", "reduce_handle"}.get();
  scope_of(name).attr("__deepcopy__") = Helper{"myriad._pickling", "copy_handle"}.get();
  scope_of(name).attr("__copy__") = Helper{"myriad._values", "itself"}.get();
}

}  // namespace myriad::python
