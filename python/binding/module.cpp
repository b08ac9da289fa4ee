#include "by_hand.hpp"

namespace myriad::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  static constinit Helper error_of{"myriad.errors", "error_of"};
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object made = error_of(to(error.code()), to(std::string{error.what()}));
    PyErr_SetObject(made.type().ptr(), made.ptr());
  }
}

void bind_all(nb::module_& core) {
  nb::set_leak_warnings(false);  // a daemon thread's objects outlive the interpreter
  nb::register_exception_translator(translate);
  add_scope("", core);
  add_scope("shapes",
            core.def_submodule("shapes", "Shapes centred on the origin. Round ones have their axis along Y."));
  bind_types();
  bind_members();
  bind_node_array();
  bind_scene();
  bind_assets();
  bind_files();
  bind_drawing();
  bind_window();
  core.attr("version") = MYRIAD_VERSION;
  watch_process();
}

}  // namespace
}  // namespace myriad::python

NB_MODULE(_core, core) { myriad::python::bind_all(core); }
