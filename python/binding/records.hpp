#pragma once

#include "define.hpp"

// The library's structs, as classes that are made from keywords, compare by value and pickle.
namespace myriad::python {

struct Field {
  PropertyInfo info;
  nb::object (*get)(const void* record, Owner owner);
  void (*set)(void* record, Given value, const char* name);
  void (*copy)(void* record, const void* from);
  bool is_mutable;                         ///< It is a record that can be changed where it lies.
  void (*follow)(void* record) = nullptr;  ///< Sets a default that depends on other fields.
};

template <class Record, class Value>
Record record_of(Value Record::*);

template <auto Member>
[[nodiscard]] Field field(const PropertyInfo& info, void (*follow)(void*) = nullptr) {
  using Record = decltype(record_of(Member));
  using Value = std::remove_reference_t<decltype(std::declval<Record&>().*Member)>;
  return {info,
          [](const void* record, Owner owner) { return to(static_cast<const Record*>(record)->*Member, owner); },
          [](void* record, Given value, const char* name) {
            static_cast<Record*>(record)->*Member = from<Value>(value, name);
          },
          [](void* record, const void* from) {
            static_cast<Record*>(record)->*Member = static_cast<const Record*>(from)->*Member;
          },
          is_mutable<Value>,
          follow};
}

/// All that is known of a record without its type.
struct RecordType {
  std::string name;
  std::vector<Field> fields;
  bool is_mutable = false;
  void* (*pointer)(Given self) = nullptr;
  /// A new one: a copy, or with null, the default.
  nb::object (*make)(const void* from) = nullptr;
  /// For `__init__`: takes the value of `made`.
  void (*construct)(Given self, Given made) = nullptr;

  /// Sets the fields that are named. In a new record, defaults then follow them.
  void assign(void* record, const nb::dict& values, bool is_new) const;
};

template <class Record>
inline RecordType record_type;

void define_record(const RecordType& type);

template <class Record>
void bind_record(const char* name, const char* doc, std::initializer_list<Field> fields) {
  bind_class<Record>(name, doc, nb::is_weak_referenceable{}, nb::is_final{});
  record_type<Record> = {
      name,
      fields,
      is_mutable<Record>,
      [](Given self) -> void* { return &ref<Record>(self, "self"); },
      [](const void* from) { return instance_of(from != nullptr ? *static_cast<const Record*>(from) : Record{}); },
      [](Given self, Given made) { construct(self, std::move(ref<Record>(made, "self"))); }};
  define_record(record_type<Record>);
}

[[noreturn]] void refuse_descriptor(Given given, const char* name, const RecordType& type);

/// A descriptor that is given whole, by keywords, or both.
template <class Record>
[[nodiscard]] Record described(Given whole, const char* name, const nb::dict& fields) {
  if (!whole.is_none() && find<Record>(whole) == nullptr) {
    refuse_descriptor(whole, name, record_type<Record>);
  }
  Record record = whole.is_none() ? Record{} : ref<Record>(whole, name);
  record_type<Record>.assign(&record, fields, whole.is_none());
  return record;
}

}  // namespace myriad::python
