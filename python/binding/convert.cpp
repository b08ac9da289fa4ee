#include "convert.hpp"

#include <myriad/text.hpp>

namespace myriad::python {
namespace {

nb::object checked(PyObject* result) {
  if (result == nullptr) {
    throw nb::python_error{};
  }
  return nb::steal(result);
}

[[noreturn]] void refuse_value(const nb::str& message) { throw Error{ErrorCode::invalid_argument, message.c_str()}; }

/// Within these, an object's own error, such as KeyboardInterrupt, is passed on.
void clear_type_error() {
  if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) {
    throw nb::python_error{};
  }
  PyErr_Clear();
}

template <class Pixel>
nb::object image_to(const ImageOf<Pixel>& image, Owner owner) {
  return image.empty() ? nb::none() : array_of(image.pixels.data(), {image.height, image.width}, owner);
}

PropertyValue property_from(Given given, const char* name, std::size_t depth);

Properties properties_from(Given given, const char* name, std::size_t depth) {
  std::vector<Properties::Entry> entries;
  for (const auto [key, value] : dict_of(given, name)) {
    entries.push_back({from<std::string>(key, "a property's name"), property_from(value, name, depth + 1)});
  }
  return Properties{std::move(entries)};
}

PropertyValue property_from(Given given, const char* name, std::size_t depth) {
  if (depth > max_property_depth) {
    refuse_value(nb::str{"{} lie over {} deep in each other"}.format(name, max_property_depth));
  }
  if (given.is_none()) {
    return {};
  }
  if (nb::isinstance<nb::bool_>(given)) {
    return from<bool>(given, name);
  }
  if (nb::isinstance<nb::int_>(given)) {
    return given < nb::int_{0} ? PropertyValue{from<std::int64_t>(given, name)} : from<std::uint64_t>(given, name);
  }
  if (nb::isinstance<nb::float_>(given)) {
    return from<double>(given, name);
  }
  if (nb::isinstance<nb::str>(given)) {
    return from<std::string>(given, name);
  }
  if (nb::hasattr(given, "tolist")) {
    return property_from(invoke(given.attr("tolist"), {}), name, depth + 1);
  }
  if (nb::hasattr(given, "keys")) {
    return properties_from(given, name, depth);
  }
  if (!nb::isinstance<nb::list>(given) && !nb::isinstance<nb::tuple>(given)) {
    refuse(given, name, "what JSON can hold");
  }
  PropertyValue::List list;
  for (const Given item : items_of(given, name)) {
    list.push_back(property_from(item, name, depth + 1));
  }
  return list;
}

template <std::size_t Index = 0>
Attribute::Values values_from(const Numbers& given) {
  using Number = std::variant_alternative_t<Index, Attribute::Values>::value_type;
  if constexpr (Index + 1 < std::variant_size_v<Attribute::Values>) {
    if (given.dtype() != nb::dtype<Number>()) {
      return values_from<Index + 1>(given);
    }
  }
  const auto* first = static_cast<const Number*>(given.data());
  return std::vector<Number>{first, first + given.size()};
}

constinit Helper attribute_values{"myriad._arrays", "attribute"};

}  // namespace

nb::tuple items_of(Given given, const char* name) {
  const bool is_iterable = nb::hasattr(given, "__iter__") || PySequence_Check(given.ptr()) != 0;
  if (!is_iterable || nb::isinstance<nb::str>(given)) {
    refuse(given, name, "a sequence");
  }
  return nb::borrow<nb::tuple>(invoke(reinterpret_cast<PyObject*>(&PyTuple_Type), {given}));
}

nb::tuple items_of(Given given, const char* name, std::size_t fewest, std::size_t most) {
  nb::tuple items = items_of(given, name);
  if (items.size() < fewest || items.size() > most) {
    refuse_value(nb::str{"{} has {} items, but needs {}"}.format(name, items.size(), fewest));
  }
  return items;
}

nb::dict dict_of(Given given, const char* name) {
  if (!nb::hasattr(given, "keys")) {
    refuse(given, name, "a dict");
  }
  return nb::borrow<nb::dict>(invoke(reinterpret_cast<PyObject*>(&PyDict_Type), {given}));
}

double real_from(Given given, const char* name) {
  const double value = PyFloat_AsDouble(given.ptr());
  if (value == -1 && PyErr_Occurred() != nullptr) {
    clear_type_error();
    refuse(given, name, "a number");
  }
  return value;
}

std::uint64_t whole_from(Given given, const char* name, std::int64_t least, std::uint64_t most) {
  const nb::object whole = nb::steal(PyNumber_Index(given.ptr()));
  if (!whole) {
    clear_type_error();
    refuse(given, name, "an integer");
  }
  if (std::uint64_t value = 0; nb::try_cast(whole, value) && value <= most) {
    return value;
  }
  if (std::int64_t value = 0; nb::try_cast(whole, value) && value < 0 && value >= least) {
    return static_cast<std::uint64_t>(value);
  }
  refuse_value(nb::str{"{} is {}, but must be from {} to {}"}.format(name, whole, least, most));
}

template <>
bool Plain<bool>::from(Given given, const char* name) {
  if (PyNumber_Check(given.ptr()) == 0) {
    refuse(given, name, "True or False");
  }
  return static_cast<bool>(nb::bool_{given});
}
template <>
nb::object Plain<bool>::to(const bool& value, Owner /*owner*/) {
  return nb::bool_{value};
}

template <>
std::string Plain<std::string>::from(Given given, const char* name) {
  if (!nb::isinstance<nb::str>(given)) {
    refuse(given, name, "a str");
  }
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(given.ptr(), &size);
  if (text == nullptr) {
    throw nb::python_error{};
  }
  return {text, static_cast<std::size_t>(size)};
}
template <>
nb::object Plain<std::string>::to(const std::string& value, Owner /*owner*/) {
  return checked(PyUnicode_DecodeUTF8(value.data(), std::ssize(value), "replace"));
}

template <>
std::filesystem::path Plain<std::filesystem::path>::from(Given given, const char* name) {
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(given.ptr(), static_cast<void*>(&encoded)) == 0) {
    clear_type_error();
    refuse(given, name, "a str or a path");
  }
  return path_of(nb::steal<nb::bytes>(encoded).c_str());
}
template <>
nb::object Plain<std::filesystem::path>::to(const std::filesystem::path& value, Owner /*owner*/) {
  static constinit Helper path{"pathlib", "Path"};
  const nb::object text = checked(PyUnicode_DecodeFSDefault(utf8(value).c_str()));
  return value.empty() ? text : path(text);  // an empty Path would be the current folder
}

template <>
Color Plain<Color>::from(Given given, const char* name) {
  static constinit Helper parse{"myriad._colors", "color"};
  std::array<double, 4> read{0, 0, 0, 1};
  const auto is_read = [&](Given from) {
    return read_quickly(from, read) || read_quickly(from, std::span{read}.first(3));
  };
  // Larger numbers may be of 8-bit sRGB.
  if ((!is_read(given) || std::ranges::max(read) > 1) && !is_read(parse(given, name))) {
    refuse(given, name, "a colour");
  }
  const Vec4 channels{read[0], read[1], read[2], read[3]};
  return {channels.r, channels.g, channels.b, channels.a};
}
template <>
nb::object Plain<Color>::to(const Color& value, Owner /*owner*/) {
  static constinit Helper type{"myriad.types", "Color"};
  return type(value.r, value.g, value.b, value.a);
}

template <>
Size Plain<Size>::from(Given given, const char* name) {
  const nb::tuple sides = items_of(given, name, 2, 2);
  return {python::from<std::uint32_t>(sides[0], name), python::from<std::uint32_t>(sides[1], name)};
}
template <>
nb::object Plain<Size>::to(const Size& value, Owner /*owner*/) {
  static constinit Helper type{"myriad.types", "Size"};
  return type(value.width, value.height);
}

template <>
Rect Plain<Rect>::from(Given given, const char* name) {
  const nb::tuple all = items_of(given, name, 4, 4);
  const auto at = [&](int index) { return python::from<std::uint32_t>(all[index], name); };
  return {at(0), at(1), at(2), at(3)};
}
template <>
nb::object Plain<Rect>::to(const Rect& value, Owner /*owner*/) {
  static constinit Helper type{"myriad.types", "Rect"};
  return type(value.x, value.y, value.width, value.height);
}

template <>
ClipChoice Plain<ClipChoice>::from(Given given, const char* name) {
  return nb::isinstance<nb::str>(given) ? ClipChoice{python::from<std::string>(given, name)}
                                        : ClipChoice{python::from<std::size_t>(given, name)};
}

template <>
WeightedClip Plain<WeightedClip>::from(Given given, const char* /*name*/) {
  const nb::tuple parts = items_of(given, "a clip to blend (clip, weight)", 2, 3);
  return {python::from<ClipChoice>(parts[0], "clip"), python::from<float>(parts[1], "weight"),
          parts.size() > 2 ? python::from<PlayOptions>(parts[2], "options") : PlayOptions{}};
}

template <>
Properties Plain<Properties>::from(Given given, const char* name) {
  return properties_from(given, name, 0);
}
template <>
PropertyValue Plain<PropertyValue>::from(Given given, const char* name) {
  return property_from(given, name, 0);
}
template <>
nb::object Plain<Properties>::to(const Properties& value, Owner /*owner*/);
template <>
nb::object Plain<PropertyValue>::to(const PropertyValue& value, Owner /*owner*/) {
  const auto convert = []<class Held>(const Held& held) -> nb::object {
    if constexpr (std::same_as<Held, std::nullptr_t>) {
      return nb::none();
    } else if constexpr (std::same_as<Held, PropertyValue::List>) {
      return nb::list{tuple_of(held, [](const PropertyValue& item) { return to(item, {}); })};
    } else {
      return python::to(held);
    }
  };
  return std::visit(convert, value.variant());
}
template <>
nb::object Plain<Properties>::to(const Properties& value, Owner /*owner*/) {
  nb::dict items;
  for (const auto& [key, item] : value) {
    items[python::to(key)] = python::to(item);
  }
  return items;
}

template <>
Image Plain<Image>::from(Given given, const char* name) {
  static constinit Helper rgba{"myriad._arrays", "rgba8"};
  return given.is_none() ? Image{} : image_from<Rgba8>(nb::cast<Numbers>(rgba(given, name)));
}
template <>
nb::object Plain<Image>::to(const Image& value, Owner owner) {
  return image_to(value, owner);
}

template <>
HdrImage Plain<HdrImage>::from(Given given, const char* name) {
  return image_from<Vec3>(numbers(given, name, nb::dtype<float>(), {any_length, any_length, 3}, {}, Fit::exactly));
}
template <>
nb::object Plain<HdrImage>::to(const HdrImage& value, Owner owner) {
  return image_to(value, owner);
}

template <>
ImageOf<float> Plain<ImageOf<float>>::from(Given given, const char* name) {
  return image_from<float>(numbers(given, name, nb::dtype<float>(), {any_length, any_length}, {}, Fit::exactly));
}

template <>
Attribute::Values Plain<Attribute::Values>::from(Given given, const char* name) {
  return values_from(nb::cast<Numbers>(attribute_values(given, name)));
}
template <>
nb::object Plain<Attribute::Values>::to(const Attribute::Values& value, Owner owner) {
  return std::visit([&](const auto& values) { return python::to(values, owner); }, value);
}

Attribute attribute_from(Given given, const char* name) {
  const auto values = nb::cast<Numbers>(attribute_values(given, name));
  return {values_from(values), static_cast<std::uint8_t>(values.shape(1))};
}

template <>
std::vector<std::byte> Plain<std::vector<std::byte>>::from(Given given, const char* name) {
  if (PyObject_CheckBuffer(given.ptr()) == 0) {
    refuse(given, name, "bytes");
  }
  const auto bytes = nb::borrow<nb::bytes>(checked(PyBytes_FromObject(given.ptr())));
  const auto* first = static_cast<const std::byte*>(bytes.data());
  return {first, first + bytes.size()};
}
template <>
nb::object Plain<std::vector<std::byte>>::to(const std::vector<std::byte>& value, Owner /*owner*/) {
  return nb::bytes{value.data(), value.size()};
}

template <>
std::vector<JointWeights> Plain<std::vector<JointWeights>>::from(Given given, const char* name) {
  if (given.is_none()) {
    return {};
  }
  const nb::tuple pair = items_of(given, "a skin (joints, weights)", 2, 2);
  const Elements<glm::vec<4, std::uint16_t>> joints{pair[0], name};
  const Elements<Vec4> weights{pair[1], name, std::ssize(joints.span())};
  std::vector<JointWeights> skin(joints.span().size());
  for (std::size_t vertex = 0; vertex < skin.size(); ++vertex) {
    const auto own = joints.span()[vertex];
    skin[vertex] = {{own.x, own.y, own.z, own.w}, weights.span()[vertex]};
  }
  return skin;
}
template <>
nb::object Plain<std::vector<JointWeights>>::to(const std::vector<JointWeights>& value, Owner owner) {
  std::vector<glm::vec<4, std::uint16_t>> joints;
  std::vector<Vec4> weights;
  for (const auto& [own, shares] : value) {
    joints.emplace_back(own[0], own[1], own[2], own[3]);
    weights.push_back(shares);
  }
  const Owner copy{{}, owner.is_writable};
  return value.empty() ? nb::none() : nb::object{nb::make_tuple(python::to(joints, copy), python::to(weights, copy))};
}

template <>
std::vector<Node> Plain<std::vector<Node>>::from(Given given, const char* name) {
  if (const NodeArray* array = find<NodeArray>(given)) {
    return array->nodes;
  }
  std::vector<Node> nodes;
  for (const Given item : items_of(given, name)) {
    nodes.push_back(ref<Node>(item, name));
  }
  return nodes;
}
template <>
nb::object Plain<std::vector<Node>>::to(const std::vector<Node>& value, Owner /*owner*/) {
  return instance_of(NodeArray{value});
}

std::size_t enumerator_from(Given given, const char* name, Given type) {
  const nb::object indices = type.attr("_indices");
  if (!nb::isinstance<nb::str>(given)) {
    refuse(given, name, nb::str{"a str or a myriad.{}"}.format(type.attr("__qualname__")).c_str());
  }
  const nb::object index = indices.attr("get")(given);
  if (index.is_none()) {
    refuse_value(
        nb::str{"{} is {!r}, but must be one of: {}"}.format(name, given, nb::str{", "}.attr("join")(indices)));
  }
  return nb::cast<std::size_t>(index);
}

nb::object enumerator_of(std::size_t index, Given type) { return type.attr("_in_order")[index]; }

std::shared_ptr<PyObject> shared(Given callable, const char* name) {
  if (PyCallable_Check(callable.ptr()) == 0) {
    refuse(callable, name, "a function");
  }
  return {callable.inc_ref().ptr(), [](PyObject* object) {
            if (!is_exiting()) {
              const nb::gil_scoped_acquire gil;
              Py_DECREF(object);
            }
          }};
}

void raise_as_missing_file(const nb::python_error& error) {
  if (error.matches(PyExc_Exception)) {
    throw Error{ErrorCode::io, nb::repr(error.value()).c_str()};
  }
}

void stop_on_signals(OnProgress& on_progress) {
  on_progress = [own = std::move(on_progress)](double done) {
    Released* call = Released::current();
    return (call == nullptr || !call->should_stop()) && (!own || own(done));
  };
}

}  // namespace myriad::python
