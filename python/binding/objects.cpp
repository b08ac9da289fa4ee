#include "objects.hpp"

namespace myriad::python {

void refuse(Given given, const char* name, const char* wanted) {
  const nb::object type = given.type().attr("__name__");
  PyErr_Format(PyExc_TypeError, "%s must be %s, not %S", name, wanted, given.is_none() ? Py_None : type.ptr());
  throw nb::python_error{};
}

void refuse(Given given, const char* name, Given wanted_type) {
  refuse(given, name, nb::str{"a myriad.{}"}.format(wanted_type.attr("__qualname__")).c_str());
}

std::set<Scene*>& living_scenes() {
  static auto* const scenes = new std::set<Scene*>;  // a scene may outlive this library's statics
  return *scenes;
}

Scene& scene_of(const Handle& handle) {
  for (Scene* scene : living_scenes()) {
    if (scene->owns(handle)) {
      return *scene;
    }
  }
  throw Error{ErrorCode::stale_handle, "the handle outlived its scene"};
}

void check_blank(Given self, Given type) {
  if (PyType_IsSubtype(Py_TYPE(self.ptr()), reinterpret_cast<PyTypeObject*>(type.ptr())) == 0) {
    refuse(self, "self", type);
  }
  if (nb::inst_ready(self)) {
    throw nb::type_error("__init__ was called twice on one object");
  }
}

}  // namespace myriad::python
