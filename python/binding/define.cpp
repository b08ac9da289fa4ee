#include "define.hpp"

#include <map>

namespace myriad::python {
namespace {

std::map<std::string, Given>& scopes() {
  static std::map<std::string, Given> all;
  return all;
}

/// At the commas that are outside brackets.
std::vector<std::string> split_parameters(std::string_view list) {
  std::vector<std::string> parts(list.empty() ? 0 : 1);
  int depth = 0;
  for (const char letter : list) {
    depth += letter == '[' || letter == '(' ? 1 : (letter == ']' || letter == ')' ? -1 : 0);
    if (letter == ',' && depth == 0) {
      parts.emplace_back();
    } else if (letter != ' ' || !parts.back().empty()) {
      parts.back() += letter;
    }
  }
  return parts;
}

}  // namespace

Given scope_of(const std::string& name) { return scopes().at(name); }

void add_scope(const std::string& name, Given scope) { scopes()[name] = scope.inc_ref(); }

Signature::Signature(const char* given) : text{given} {
  const std::size_t open = text.find('(');
  name = text.substr(4, open - 4);
  for (const std::string& part : split_parameters(text.substr(open + 1, text.rfind(") ->") - open - 1))) {
    if (part == "self") {
      has_self = true;
    } else if (part.starts_with("**")) {
      const std::string keywords = keywords_of(part.substr(2), parameters);
      text.replace(text.rfind(part), part.size(), "*, " + keywords);
      parameters.push_back({"fields"});
    } else {
      parameters.push_back({part.substr(0, part.find(':')), part.find(" = ") != std::string::npos});
    }
  }
}

void define_property(const char* scope, const PropertyInfo& info, std::function<nb::object(Given self)> get,
                     std::function<void(Given self, Given value)> set) {
  static constinit Helper live{"myriad._live", "live"};
  const std::string start = std::string{"def "} + info.name + "(self";
  const auto getter = [get = std::move(get), info, is_writable = bool{set}](Given self) {
    nb::object value = get(self);
    return info.has_items ? live(value, is_writable ? self : nb::none(), info.name) : value;
  };
  const nb::object read = nb::cpp_function(getter, nb::is_method{}, nb::is_getter{}, info.doc,
                                           nb::sig{(start + ") -> " + info.given).c_str()});
  const nb::object write =
      set ? nb::cpp_function([set = std::move(set)](Given self, Given value) { set(self, value); }, nb::is_method{},
                             nb::arg{"value"}.none(), nb::sig{(start + ", value: " + info.taken + ") -> None").c_str()})
          : nb::none();
  const Given type = scope_of(scope);
  const nb::object property = Given{reinterpret_cast<PyObject*>(&PyProperty_Type)}(read, write, nb::none(), info.doc);
  type.attr(info.name) = property;
  property.attr("__set_name__")(type, info.name);
}

Given add_type(const std::string& name, const std::function<nb::object(Given, const char*)>& make) {
  const std::size_t split = name.rfind("::");
  const bool is_nested = split != std::string::npos;
  const std::string own = is_nested ? name.substr(split + 2) : name;
  add_scope(name, make(scope_of(is_nested ? name.substr(0, split) : ""), own.c_str()));
  return scope_of(name);
}

Given add_enum(const char* name, const char* doc, std::initializer_list<const char*> names) {
  static constinit Helper make{"myriad._values", "make_enum"};
  return add_type(name, [&](Given scope, const char* own) {
    return make(scope, own, doc, tuple_of(names, [](const char* each) { return nb::str{each}; }));
  });
}

}  // namespace myriad::python
