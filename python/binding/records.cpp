#include "records.hpp"

#include <map>

namespace myriad::python {
namespace {

std::map<std::string, const RecordType*>& types() {
  static std::map<std::string, const RecordType*> all;
  return all;
}

nb::object names_of(const RecordType& type) {
  return tuple_of(type.fields, [](const Field& field) { return nb::str{field.info.name}; });
}

void define_field(const RecordType& type, const Field& field) {
  PropertyInfo info = field.info;
  info.has_items = info.has_items && type.is_mutable;
  const auto get = [&type, &field](Given self) {
    const void* record = type.pointer(self);
    if (!type.is_mutable || field.is_mutable) {
      return field.get(record, {self, false});
    }
    return field.get(record, {{}, field.info.has_items});
  };
  // A long call may be reading the record, so the new value is made beside it.
  const auto set = [&type, &field](Given self, Given value) {
    void* record = type.pointer(self);
    const nb::object draft = type.make(nullptr);
    field.set(type.pointer(draft), value, field.info.name);
    run_short([&, from = type.pointer(draft)] { field.copy(record, from); });
  };
  define_property(type.name.c_str(), info, get, type.is_mutable ? set : std::function<void(Given, Given)>{});
}

}  // namespace

void RecordType::assign(void* record, const nb::dict& values, bool is_new) const {
  static constinit Helper refuse_keyword{"myriad._values", "refuse_keyword"};
  if (values.empty()) {
    return;
  }
  for (const auto [key, value] : values) {
    const auto wanted = from<std::string>(key, "a keyword");
    const auto found = std::ranges::find_if(fields, [&](const Field& field) { return field.info.name == wanted; });
    if (found == fields.end()) {
      refuse_keyword(scope_of(name), key);
    } else {
      found->set(record, value, found->info.name);
    }
  }
  for (const Field& field : fields) {
    if (is_new && field.follow != nullptr && !values.contains(field.info.name)) {
      field.follow(record);
    }
  }
}

void refuse_descriptor(Given given, const char* name, const RecordType& type) {
  const std::string first = type.fields.front().info.name;
  refuse(given, name, ("a " + type.name + ", or its fields as keywords such as " + first + "=").c_str());
}

std::string keywords_of(const std::string& record, std::span<const Signature::Parameter> taken) {
  std::string text;
  for (const Field& field : types().at(record)->fields) {
    const PropertyInfo& info = field.info;
    if (std::ranges::find(taken, info.name, &Signature::Parameter::name) == taken.end()) {
      text += std::string{text.empty() ? "" : ", "} + info.name + ": " + info.taken + " = " + info.default_value;
    }
  }
  return text;
}

void define_record(const RecordType& type) {
  static constinit Helper complete{"myriad._values", "complete_record"};
  static constinit Helper by_name{"myriad._values", "by_name"};
  types()[type.name] = &type;
  const Given scope = scope_of(type.name);
  for (const Field& field : type.fields) {
    define_field(type, field);
  }
  const std::string keywords = keywords_of(type.name, {});
  const auto init = [&type](Given self, const nb::args& in_order, const nb::kwargs& named) {
    const nb::object made = type.make(nullptr);
    const auto values =
        nb::borrow<nb::dict>(in_order.empty() ? nb::object{named} : by_name(scope_of(type.name), in_order, named));
    type.assign(type.pointer(made), values, true);
    type.construct(self, made);
  };
  nb::cpp_function_def(init, nb::scope{scope}, nb::name{"__init__"}, nb::is_method{},
                       nb::sig{("def __init__(self, " + keywords + ") -> None").c_str()});
  const auto replace = [&type](Given self, const nb::kwargs& named) {
    nb::object made = type.make(type.pointer(self));
    type.assign(type.pointer(made), named, false);
    return made;
  };
  nb::cpp_function_def(replace, nb::scope{scope}, nb::name{"replace"}, nb::is_method{},
                       nb::sig{("def replace(self, *, " + keywords + ") -> typing.Self").c_str()},
                       "A copy with these fields changed.");
  complete(scope, names_of(type), type.is_mutable);
}

}  // namespace myriad::python
