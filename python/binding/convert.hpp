#pragma once

#include <algorithm>
#include <cstring>

#include "arrays.hpp"
#include "objects.hpp"

// Between Python's values and the library's. An error names the argument, which nanobind's own casters cannot.
// python/generate/annotations.py has the Python type of each.
namespace myriad::python {

/// Each has `from(given, name)` and `to(value, owner)`.
template <class Value>
struct Convert;

template <class Value>
[[nodiscard]] Value from(Given given, const char* name) {
  return Convert<Value>::from(given, name);
}

/// `otherwise` for None.
template <class Value>
[[nodiscard]] Value from(Given given, const char* name, Value otherwise) {
  return given.is_none() ? std::move(otherwise) : from<Value>(given, name);
}

template <class Value>
[[nodiscard]] nb::object to(const Value& value, Owner owner = {}) {
  return Convert<Value>::to(value, owner);
}

/// The items of anything but text.
[[nodiscard]] nb::tuple items_of(Given given, const char* name);
/// The same, if there are so many.
[[nodiscard]] nb::tuple items_of(Given given, const char* name, std::size_t fewest, std::size_t most);
[[nodiscard]] nb::dict dict_of(Given given, const char* name);

template <class Values, class Make>
[[nodiscard]] nb::object tuple_of(const Values& values, const Make& make) {
  nb::list items;
  for (const auto& value : values) {
    items.append(make(value));
  }
  return nb::tuple{items};
}

template <class Value>
struct Plain {
  [[nodiscard]] static Value from(Given given, const char* name);
  [[nodiscard]] static nb::object to(const Value& value, Owner owner);
};
template <class Value, class... Choices>
concept OneOf = (std::same_as<Value, Choices> || ...);
/// convert.cpp has these.
template <OneOf<bool, std::string, std::filesystem::path, Color, Size, Rect, ClipChoice, WeightedClip, Properties,
                PropertyValue, Image, HdrImage, ImageOf<float>, Attribute::Values, std::vector<std::byte>,
                std::vector<JointWeights>, std::vector<Node>>
              Value>
struct Convert<Value> : Plain<Value> {};

[[nodiscard]] double real_from(Given given, const char* name);
/// Its bits, if it lies in this range.
[[nodiscard]] std::uint64_t whole_from(Given given, const char* name, std::int64_t least, std::uint64_t most);

template <class Number>
  requires(std::is_arithmetic_v<Number> && !std::same_as<Number, bool>)
struct Convert<Number> {
  static Number from(Given given, const char* name) {
    using Limits = std::numeric_limits<Number>;
    if constexpr (std::floating_point<Number>) {
      return static_cast<Number>(real_from(given, name));
    } else {
      return static_cast<Number>(whole_from(given, name, Limits::min(), Limits::max()));
    }
  }
  static nb::object to(Number value, Owner /*owner*/) { return nb::cast(value); }
};

template <>
struct Convert<std::string_view> {
  static nb::object to(std::string_view value, Owner /*owner*/) { return python::to(std::string{value}); }
};

/// Vectors, quaternions and matrices.
template <Numeric Value>
  requires(!std::is_arithmetic_v<Value> && !OneOf<Value, Color, Rgba8>)
struct Convert<Value> {
  using Number = Layout<Value>::Number;

  static Value from(Given given, const char* name) {
    Value value;
    if constexpr (!is_matrix<Value>) {
      if (std::array<double, Layout<Value>::shape[0]> read; read_quickly(given, read)) {
        std::ranges::copy(read, &value.x);
        return value;
      }
    }
    const bool may_be_uniform = std::string_view{name} == "scale" || std::string_view{name} == "size";
    const Fit fit = may_be_uniform ? Fit::by_repeating : Fit::exactly;
    const Numbers all = numbers(given, name, nb::dtype<Number>(), {}, Layout<Value>::shape, fit);
    std::memcpy(static_cast<void*>(&value), all.data(), sizeof value);
    return value;
  }
  static nb::object to(const Value& value, Owner owner) { return array_of(&value, {}, {{}, owner.is_writable}); }
};

template <class Enum>
inline Given enum_type;
[[nodiscard]] std::size_t enumerator_from(Given given, const char* name, Given type);
[[nodiscard]] nb::object enumerator_of(std::size_t index, Given type);

template <class Enum>
  requires std::is_enum_v<Enum>
struct Convert<Enum> {
  static Enum from(Given given, const char* name) {
    return static_cast<Enum>(enumerator_from(given, name, enum_type<Enum>));
  }
  static nb::object to(Enum value, Owner /*owner*/) {
    return enumerator_of(static_cast<std::size_t>(value), enum_type<Enum>);
  }
};

/// None is the empty one.
template <std::derived_from<Handle> Kind>
struct Convert<Kind> {
  static Kind from(Given given, const char* name) { return given.is_none() ? Kind{} : ref<Kind>(given, name); }
  static nb::object to(const Kind& handle, Owner /*owner*/) { return handle ? instance_of(handle) : nb::none(); }
};

/// A copy of an array of shape (height, width), and then that of a pixel.
template <class Pixel>
[[nodiscard]] ImageOf<Pixel> image_from(const Numbers& pixels) {
  const auto* first = static_cast<const Pixel*>(pixels.data());
  return {from<std::uint32_t>(nb::cast(pixels.shape(1)), "the image's width"),
          from<std::uint32_t>(nb::cast(pixels.shape(0)), "the image's height"),
          {first, first + (pixels.shape(0) * pixels.shape(1))}};
}

[[nodiscard]] Attribute attribute_from(Given given, const char* name);

template <class Object>
  requires(is_record<Object> || OneOf<Object, Assets, Device, Input, Panorama>)
struct Convert<Object> {
  static Object from(Given given, const char* name) {
    if constexpr (std::same_as<Object, TextureMap>) {
      if (given.is_none() || find<Texture>(given) != nullptr) {
        return {python::from<Texture>(given, name)};
      }
    } else if constexpr (std::same_as<Object, Attribute>) {
      if (find<Attribute>(given) == nullptr) {
        return attribute_from(given, name);
      }
    }
    return ref<Object>(given, name);
  }
  static nb::object to(const Object& object, Owner owner) {
    if constexpr (is_record<Object>) {
      if (owner.object) {
        // Not `nb::cast`, which would take a first member for the record that holds it.
        return nb::inst_reference(nb::type<Object>(), const_cast<Object*>(&object), owner.object);
      }
    }
    return instance_of(object);
  }
};

template <class Value>
struct Convert<std::optional<Value>> {
  static std::optional<Value> from(Given given, const char* name) {
    return given.is_none() ? std::nullopt : std::optional{python::from<Value>(given, name)};
  }
  static nb::object to(const std::optional<Value>& value, Owner owner) {
    return value ? python::to(*value, owner) : nb::none();
  }
};

template <class... Choices>
  requires(is_record<Choices> && ...)
struct Convert<std::variant<Choices...>> {
  static std::variant<Choices...> from(Given given, const char* name) {
    std::optional<std::variant<Choices...>> value;
    ((find<Choices>(given) != nullptr ? void(value = *find<Choices>(given)) : void()), ...);
    if (!value) {
      const nb::object names = nb::make_tuple(nb::type<Choices>().attr("__name__")...);
      refuse(given, name, nb::str{"a {}"}.format(nb::str{" or "}.attr("join")(names)).c_str());
    }
    return *value;
  }
  static nb::object to(const std::variant<Choices...>& value, Owner owner) {
    return std::visit([&](const auto& choice) { return python::to(choice, owner); }, value);
  }
};

template <class Value>
struct Convert<Keyframe<Value>> {
  static Keyframe<Value> from(Given given, const char* name) {
    const nb::tuple pair = items_of(given, "a keyframe (time, value)", 2, 2);
    return {python::from<float>(pair[0], name), python::from<Value>(pair[1], name)};
  }
  static nb::object to(const Keyframe<Value>& key, Owner owner) {
    return nb::make_tuple(key.time, python::to(key.value, owner));
  }
};

template <class Values>
struct Sequence {
  static nb::object to(const Values& values, Owner owner) {
    if constexpr (Numeric<typename Values::value_type>) {
      return array_of(values.data(), {values.size()}, owner);
    } else {
      return tuple_of(values, [&](const auto& value) { return python::to(value, owner); });
    }
  }
};

template <class Value>
  requires(!OneOf<Value, std::byte, JointWeights, Node>)
struct Convert<std::vector<Value>> : Sequence<std::vector<Value>> {
  static std::vector<Value> from(Given given, const char* name) {
    if constexpr (Numeric<Value>) {
      const auto elements = Elements<Value>::optional(given, name);
      return {elements.span().begin(), elements.span().end()};
    } else {
      const nb::tuple items = items_of(given, name);
      std::vector<Value> values;
      values.reserve(items.size());
      for (const Given item : items) {
        values.push_back(python::from<Value>(item, name));
      }
      return values;
    }
  }
};

template <class Value, std::size_t Count>
struct Convert<std::array<Value, Count>> : Sequence<std::array<Value, Count>> {
  static std::array<Value, Count> from(Given given, const char* name) {
    std::array<Value, Count> values{};
    if constexpr (Numeric<Value>) {
      std::ranges::copy(Elements<Value>{given, name, Count, Fit::by_padding}.span(), values.begin());
    } else {
      std::ranges::move(python::from<std::vector<Value>>(items_of(given, name, Count, Count), name), values.begin());
    }
    return values;
  }
};

template <class Key, class Value>
struct Convert<std::map<Key, Value>> {
  static std::map<Key, Value> from(Given given, const char* name) {
    std::map<Key, Value> values;
    for (const auto [key, value] : dict_of(given, name)) {
      values[python::from<Key>(key, name)] = python::from<Value>(value, name);
    }
    return values;
  }
  static nb::object to(const std::map<Key, Value>& values, Owner owner) {
    nb::dict items;
    for (const auto& [key, value] : values) {
      items[python::to(key)] = python::to(value, owner);
    }
    return items;
  }
};

/// A reference that can be copied and dropped without the GIL.
[[nodiscard]] std::shared_ptr<PyObject> shared(Given callable, const char* name);
/// A resolver's error is the file's fault, and for a texture only a warning.
void raise_as_missing_file(const nb::python_error& error);

template <class Result, class... Arguments>
struct Convert<std::function<Result(Arguments...)>> {
  struct Callback {
    std::shared_ptr<PyObject> function;

    Result operator()(Arguments... arguments) const {
      const Reentry reentry;
      try {
        const nb::object result = invoke(function.get(), {python::to(arguments)...});
        if constexpr (std::same_as<Result, bool>) {
          return result.is_none() || python::from<bool>(result, "the callback's result");
        } else if constexpr (!std::is_void_v<Result>) {
          return python::from<Result>(result, "the callback's result");
        }
      } catch (const nb::python_error& error) {
        if constexpr (std::same_as<Result, std::vector<std::byte>>) {
          raise_as_missing_file(error);
        }
        reentry.fail();
      }
    }
  };

  static std::function<Result(Arguments...)> from(Given given, const char* name) {
    return given.is_none() ? std::function<Result(Arguments...)>{} : Callback{shared(given, name)};
  }
  static nb::object to(const std::function<Result(Arguments...)>& function, Owner /*owner*/) {
    const auto* callback = function.template target<Callback>();
    return callback != nullptr ? nb::borrow(callback->function.get()) : nb::none();
  }
};

/// For a function that must be given.
template <class Function>
[[nodiscard]] Function callable(Given given, const char* name) {
  return typename Convert<Function>::Callback{shared(given, name)};
}

/// Gives Python the result of `call` with no copy, and turns its warnings into Python's.
template <class Call>
[[nodiscard]] nb::object give(const Call& call) {
  using Result = decltype(call());
  if constexpr (std::is_void_v<Result>) {
    call();
    return nb::none();
  } else {
    Result result = call();
    if constexpr (requires { warn(result.warnings); }) {
      warn(result.warnings);
    }
    if constexpr (is_record<Result> || OneOf<Result, Device, Panorama>) {
      return instance_of(std::move(result));
    } else if constexpr (std::same_as<Result, std::vector<Node>>) {
      return instance_of(NodeArray{std::move(result), true});
    } else if constexpr (OneOf<Result, Image, HdrImage>) {
      const auto [image, owner] = kept(std::move(result));
      return to(image, {owner});
    } else {
      return to(result);
    }
  }
}

/// Makes Ctrl-C stop the call that gets these options.
void stop_on_signals(OnProgress& on_progress);
inline void stop_on_signals(ReadOptions& options) { stop_on_signals(options.on_progress); }
inline void stop_on_signals(OpenOptions& options) { stop_on_signals(options.read); }

}  // namespace myriad::python
