#include "formats/document/save/layout.hpp"

#include <algorithm>
#include <utility>

#include "formats/document/save/encode.hpp"

namespace myriad::formats::document {
namespace {

// The texts of the members that hold the children and the components. They are no JSON, so no other member has them.
constexpr std::string_view children_mark = "[";
constexpr std::string_view components_mark = "]";
constexpr std::size_t block_bytes = std::size_t{1} << 20U;
/// So that the size of a deep tree stays linear.
constexpr std::size_t deepest_indent = 80;

void break_line(std::string& text, std::size_t indent) {
  text += '\n';
  text.append(std::min(indent, deepest_indent), ' ');
}

void append_one_to_a_line(std::string& text, const std::vector<std::string>& items, std::size_t indent) {
  for (const std::string& item : items) {
    text += &item == items.data() ? '[' : ',';
    break_line(text, indent + 2);
    text += item;
  }
  break_line(text, indent);
  text += ']';
}

const EncodedComponent* find_component(const Encoded& node, std::string_view id) {
  const auto found = std::ranges::find(node.components, id, &EncodedComponent::id);
  return found != node.components.end() ? &*found : nullptr;
}

/// A component that the load skipped, because it was unknown, disabled or a duplicate, stays as it is.
std::vector<std::string> merged_components(Json original, const Encoded& before, const Encoded& now) {
  std::vector<std::string> lines;
  std::vector<std::string_view> met;
  for (Entries entries{original}; entries.next();) {
    const Json item = entries.value();
    const std::string id = snake_case(item["component"].string());
    const EncodedComponent* old = find_component(before, id);
    const EncodedComponent* current = find_component(now, id);
    const bool is_first = current != nullptr && std::ranges::find(met, id) == met.end();
    if (is_first) {
      met.push_back(current->id);
    }
    if (is_first && (old == nullptr || old->fields != current->fields)) {
      lines.push_back(one_line(current->fields.merged_into(item, old != nullptr ? &old->fields : nullptr)).text);
    } else if (current != nullptr || old == nullptr) {
      lines.push_back(item.printed());
    }
  }
  for (const EncodedComponent& component : now.components) {
    if (std::ranges::find(met, component.id) == met.end() && !(component.optional && component.fields.empty())) {
      std::vector<Member> members = component.fields.merged_into({}, nullptr);
      members.insert(members.begin(), {"component", json(component.id)});
      lines.push_back(one_line(members).text);
    }
  }
  return lines;
}

/// Puts nothing if nothing has changed, so that the original stays.
void put_merged(Fields& into, std::string_view key, Json owner, const Fields& before, const Fields& now) {
  if (before != now) {
    const std::vector<Member> members = now.merged_into(owner[key], &before);
    into.put(key, members.empty() ? std::nullopt : std::optional{one_line(members)});
  }
}

/// An empty list is written only where there was one.
void put_list(Fields& into, std::string_view key, Json owner, const Raw& list) {
  if (list.text != "[]" || owner[key]) {
    into.put(key, list);
  }
}

Raw children_list(bool has_children) { return {has_children ? std::string{children_mark} : "[]"}; }

/// `components` stand in for the member that is marked for them. With `in_array`, so are its children.
Layout::NodeText laid_out(const std::vector<Member>& members, const std::vector<std::string>& components,
                          std::size_t indent, bool in_array) {
  constexpr std::size_t usual_bytes = 512;
  Layout::NodeText node;
  node.head.reserve(usual_bytes);
  std::string* text = &node.head;
  *text += '{';
  for (const Member& member : members) {
    *text += &member != members.data() ? "," : "";
    break_line(*text, indent + 2);
    text->append(1, '"').append(member.key).append("\": ");
    if (member.text == components_mark) {
      append_one_to_a_line(*text, components, indent + 2);
      continue;
    }
    if (member.text != children_mark) {
      *text += member.text;
      continue;
    }
    text = &node.rest;
    if (in_array) {
      node.head += '[';
      break_line(*text, indent + 2);
      *text += ']';
    }
  }
  if (!members.empty()) {
    break_line(*text, indent);
  }
  *text += '}';
  return node;
}

}  // namespace

void Layout::open_document(Json original, const HeadRecord& before, const HeadRecord& now, bool prefab,
                           bool has_nodes) {
  Fields fields{true};
  if (!original) {
    fields.put("version", format_version);
  }
  if (now.name != before.name) {
    fields.put("name", now.name);
  }
  put_merged(fields, added_key, original, encode(before, true), encode(now, true));
  if (prefab) {
    fields.put("root", children_list(true));
  } else if (has_nodes || !original || original["nodes"]) {
    fields.put("nodes", children_list(has_nodes));
  }
  if (!prefab && !original["nodes"]) {
    fields.unset("root");
  }
  NodeText document = laid_out(fields.merged_into(original, nullptr), {}, 0, !prefab);
  text_ += document.head;
  open_.push_back({std::move(document.rest), prefab ? 2 : indent_step, !prefab});
}

void Layout::open_node(NodeText node) {
  if (text_.size() > block_bytes) {
    blocks_.push_back(std::exchange(text_, {}));
    text_.reserve(block_bytes + (block_bytes / 16));
  }
  Open& parent = open_.back();
  if (parent.in_array) {
    text_ += std::exchange(parent.has_written_child, true) ? "," : "";
    break_line(text_, parent.indent);
  }
  text_ += node.head;
  open_.push_back({std::move(node.rest), indent() + indent_step});
}

Layout::NodeText Layout::text_of(Json original, const Record* before, const Record& now, bool has_children,
                                 std::size_t indent) {
  const bool is_new = before == nullptr;
  Fields fields{!is_new};
  std::vector<std::string> components;
  if (!is_new && *before == now) {
    for (Entries entries{original["components"]}; entries.next();) {
      components.push_back(entries.value().printed());
    }
  } else {
    const Encoded old = is_new ? Encoded{Fields{}, Fields{}} : encode(*before, true);
    const Encoded current = encode(now, !is_new);
    if (is_new || before->node.name != now.node.name) {
      fields.put("name", now.node.name, "");
    }
    put_merged(fields, "transform", original, old.transform, current.transform);
    put_merged(fields, added_key, original, old.added, current.added);
    components = merged_components(original["components"], old, current);
  }
  put_list(fields, "components", original, {components.empty() ? "[]" : std::string{components_mark}});
  put_list(fields, "children", original, children_list(has_children));
  return laid_out(fields.merged_into(original, nullptr), components, indent, true);
}

std::vector<std::string> Layout::take() {
  blocks_.push_back(std::move(text_));
  return std::move(blocks_);
}

void Layout::close() {
  text_ += open_.back().rest;
  open_.pop_back();
  text_ += open_.empty() ? "\n" : "";
}

}  // namespace myriad::formats::document
