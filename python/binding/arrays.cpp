#include "arrays.hpp"

#include <cstring>

namespace myriad::python {
namespace {

static_assert(offsetof(Quat, x) == 0, "Python has quaternions as x, y, z, w");

const char* name_of(Fit fit) { return std::array{"exactly", "repeat", "pad"}.at(static_cast<std::size_t>(fit)); }

/// As NumPy spells it, such as "f4".
nb::str name_of(nb::dlpack::dtype type) {
  using Code = nb::dlpack::dtype_code;
  const auto code = static_cast<Code>(type.code);
  const char kind = code == Code::Bool ? 'b' : (code == Code::Float ? 'f' : (code == Code::Int ? 'i' : 'u'));
  const std::array<char, 2> name{kind, static_cast<char>('0' + (type.bits / 8))};
  return nb::str{name.data(), name.size()};
}

template <class Number>
void read_strided(const Py_buffer& buffer, std::span<double> values) {
  const auto* at = static_cast<const std::byte*>(buffer.buf);
  for (double& value : values) {
    Number number;
    std::memcpy(&number, at, sizeof number);
    value = number;
    at += buffer.strides[0];
  }
}

bool read_buffer(Given given, std::span<double> values) {
  Py_buffer buffer;
  if (PyObject_CheckBuffer(given.ptr()) == 0 || PyObject_GetBuffer(given.ptr(), &buffer, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return false;
  }
  const std::string_view format = buffer.format != nullptr ? buffer.format : "B";
  const bool fits = buffer.ndim == 1 && buffer.shape[0] == std::ssize(values) && (format == "d" || format == "f");
  if (fits) {
    format == "d" ? read_strided<double>(buffer, values) : read_strided<float>(buffer, values);
  }
  PyBuffer_Release(&buffer);
  return fits;
}

}  // namespace

bool read_quickly(Given given, std::span<double> values) {
  PyObject* const object = given.ptr();
  const bool is_list = PyList_CheckExact(object);
  if (!is_list && !PyTuple_CheckExact(object) && !PyTuple_Check(object)) {
    return read_buffer(given, values);
  }
  if ((is_list ? PyList_Size(object) : PyTuple_Size(object)) != std::ssize(values)) {
    return false;
  }
  for (Py_ssize_t index = 0; index < std::ssize(values); ++index) {
    PyObject* const item = is_list ? PyList_GetItem(object, index) : PyTuple_GetItem(object, index);
    const bool is_whole = PyLong_CheckExact(item);
    if (!is_whole && !PyFloat_Check(item)) {
      return false;
    }
    const double value = is_whole ? PyLong_AsDouble(item) : PyFloat_AsDouble(item);
    if (value == -1 && PyErr_Occurred() != nullptr) {
      throw nb::python_error{};
    }
    values[static_cast<std::size_t>(index)] = value;
  }
  return true;
}

Numbers numbers(Given given, const char* name, nb::dlpack::dtype type, std::initializer_list<std::int64_t> lengths,
                std::span<const std::size_t> shape, Fit fit) {
  static constinit Helper convert{"myriad._arrays", "numbers"};
  nb::list whole;
  for (const std::int64_t length : lengths) {
    whole.append(length);
  }
  for (const std::size_t length : shape) {
    whole.append(length);
  }
  return nb::cast<Numbers>(convert(given, name, name_of(type), nb::tuple{whole}, name_of(fit), shape.size() == 2));
}

Numbers colors(Given given, const char* name, std::int64_t count, Fit fit) {
  static constinit Helper convert{"myriad._colors", "colors"};
  return nb::cast<Numbers>(convert(given, name, count, name_of(fit)));
}

nb::object array_of(const void* data, nb::dlpack::dtype type, std::initializer_list<std::size_t> lengths,
                    std::span<const std::size_t> shape, Owner owner) {
  static constexpr std::max_align_t nothing{};
  std::vector<std::size_t> whole{lengths};
  whole.insert(whole.end(), shape.begin(), shape.end());
  const nb::rv_policy policy = owner.object && data != nullptr ? nb::rv_policy::reference : nb::rv_policy::copy;
  const Given holder = policy == nb::rv_policy::copy ? Given{} : owner.object;
  void* const start = const_cast<void*>(data != nullptr ? data : &nothing);
  nb::object array =
      nb::ndarray<nb::numpy>{start, whole.size(), whole.data(), holder, nullptr, type}.cast(policy, Given{});
  if (!array) {
    throw nb::python_error{};
  }
  if (shape.size() == 2) {
    array = array.attr("swapaxes")(-1, -2);
  }
  if (!owner.is_writable) {
    array.attr("setflags")(false);
  }
  return array;
}

}  // namespace myriad::python
