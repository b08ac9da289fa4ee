// Many nodes at once, as NumPy arrays.
#include "by_hand.hpp"

namespace myriad::python {
namespace {

constexpr const char* scope = "NodeArray";

/// Calls `use(scene, nodes)` without the GIL, if there are any.
template <class Use>
void in_bulk(const NodeArray& array, const Use& use) {
  if (!array.nodes.empty()) {
    // A scene that is collected meanwhile moves, so it is held.
    const nb::object held = nb::getattr(to(array.nodes.front()), "scene");
    Scene& scene = ref<Scene>(held, "scene");
    run_long([&] { use(scene, std::span{array.nodes}); });
  }
}

/// The library's bulk edits take no node twice.
template <class Edit>
void edit_in_bulk(const NodeArray& array, const Edit& edit) {
  in_bulk(array, [&](Scene& scene, std::span<const Node> nodes) {
    if (!array.is_distinct) {
      std::vector<bool> seen;
      array.is_distinct = std::ranges::none_of(nodes, [&](const Node& node) {
        const std::uint32_t id = node.id();
        seen.resize(std::max<std::size_t>(seen.size(), id + 1));
        const bool was = seen[id];
        seen[id] = true;
        return was;
      });
    }
    if (!*array.is_distinct) {
      throw Error{ErrorCode::invalid_argument, "the array has a node twice, so it cannot be edited"};
    }
    edit(scene, nodes);
  });
}

template <class Value>
Elements<Value> for_each_node(const NodeArray& array, Given given, const char* name) {
  return {given, name, std::ssize(array.nodes), Fit::by_repeating};
}

/// `get(scene, nodes, values)` is as the scene's bulk calls.
template <class Value, class Get>
auto column_reader(Get get) {
  return [get](Given self) {
    const NodeArray& array = ref<NodeArray>(self, "self");
    return filled_array<Value>(array.nodes.size(), [&](std::span<Value> values) {
      in_bulk(array, [&](Scene& scene, std::span<const Node> nodes) { std::invoke(get, scene, nodes, values); });
    });
  };
}

/// So is `set`.
template <class Value, class Get, class Set = std::nullptr_t>
void define_column(const char* name, const char* doc, Get get, Set set = nullptr) {
  std::function<void(Given, Given)> write;
  if constexpr (!std::is_null_pointer_v<Set>) {
    write = [name, set](Given self, Given given) {
      const NodeArray& array = ref<NodeArray>(self, "self");
      const Elements<Value> values = for_each_node<Value>(array, given, name);
      edit_in_bulk(array,
                   [&](Scene& scene, std::span<const Node> nodes) { std::invoke(set, scene, nodes, values.span()); });
    };
  }
  const char* taken = std::same_as<Value, Color> ? "myriad.types.ColorsLike" : "myriad.types.ArrayLike";
  define_property(scope, {name, taken, "myriad.types.Array", "", doc, true}, column_reader<Value>(get), write);
}

template <class Get>
auto one_by_one(Get get) {
  return
      [get](Scene&, std::span<const Node> nodes, auto values) { std::ranges::transform(nodes, values.begin(), get); };
}

template <class Set>
auto set_one_by_one(Set set) {
  return [set](Scene&, std::span<const Node> nodes, auto values) {
    check_alive(nodes);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      set(nodes[index], values[index]);
    }
  };
}

void set_rotations(Scene& scene, std::span<const Node> nodes, std::span<const Quat> rotations) {
  std::vector<DVec3> positions(nodes.size());
  scene.get_positions(nodes, positions);
  scene.set_poses(nodes, positions, rotations);
}

void set_scales(Scene& scene, std::span<const Node> nodes, std::span<const Vec3> scales) {
  check_alive(nodes);
  const auto is_finite = [](Vec3 scale) { return std::isfinite(scale.x + scale.y + scale.z); };
  if (const auto wrong = std::ranges::find_if_not(scales, is_finite); wrong != scales.end()) {
    throw Error{ErrorCode::invalid_argument, "scales[" + std::to_string(wrong - scales.begin()) + "] is not finite"};
  }
  scene.edit_poses(nodes, [&](std::size_t index, std::span<Pose> poses) {
    for (Pose& pose : poses) {
      pose.scale = scales[index++];
    }
  });
}

/// Floats go in as they are, which saves converting them.
template <class Use>
void with_positions(const NodeArray& array, Given given, const Use& use) {
  static constinit Helper is_float32{"myriad._arrays", "is_float32"};
  if (nb::cast<bool>(is_float32(given))) {
    use(for_each_node<Vec3>(array, given, "positions").span());
  } else {
    use(for_each_node<DVec3>(array, given, "positions").span());
  }
}

nb::object get_item(Given self, Given key) {
  static constinit Helper indices_of{"myriad._arrays", "indices"};
  const NodeArray& array = ref<NodeArray>(self, "self");
  const std::int64_t count = std::ssize(array.nodes);
  NodeArray chosen;
  if (nb::isinstance<nb::slice>(key)) {
    const auto [start, stop, step, length] = nb::borrow<nb::slice>(key).compute(array.nodes.size());
    chosen.is_distinct = array.is_distinct == true ? array.is_distinct : std::nullopt;
    chosen.nodes.reserve(length);
    for (std::int64_t index = start; chosen.nodes.size() < length; index += step) {
      chosen.nodes.push_back(array.nodes[static_cast<std::size_t>(index)]);
    }
    return instance_of(std::move(chosen));
  }
  const auto at = [&](std::int64_t index) {
    if (index < -count || index >= count) {
      throw nb::index_error(nb::str{"there is no node {} among {}"}.format(index, count).c_str());
    }
    return array.nodes[static_cast<std::size_t>(index < 0 ? index + count : index)];
  };
  if (PyIndex_Check(key.ptr()) != 0 && nb::cast<int>(nb::getattr(key, "ndim", nb::int_{0})) == 0) {
    return to(at(from<std::int64_t>(key, "the index")));
  }
  const Elements<std::int64_t> indices{indices_of(key, count), "the index"};
  chosen.nodes.reserve(indices.span().size());
  std::ranges::transform(indices.span(), std::back_inserter(chosen.nodes), at);
  return instance_of(std::move(chosen));
}

void define_sequence() {
  define(
      scope, "def __init__(self, nodes: collections.abc.Iterable[myriad._core.Node] = ()) -> None", "",
      +[](Given self, Given nodes) { return construct(self, NodeArray{from<std::vector<Node>>(nodes, "nodes", {})}); });
  define(
      scope, "def __len__(self) -> int", "", +[](Given self) { return to(ref<NodeArray>(self, "self").nodes.size()); });
  // The second is never reached, and is for the stubs.
  define(scope, "def __getitem__(self, key: int) -> myriad._core.Node", "", get_item);
  define(scope,
         "def __getitem__(self, key: slice | myriad.types.Array | list[int] | list[bool]) -> myriad._core.NodeArray",
         "By a slice, by indices or by a mask.", get_item);
  define(
      scope, "def __iter__(self) -> collections.abc.Iterator[myriad._core.Node]", "", +[](Given self) {
        std::ignore = ref<NodeArray>(self, "self");
        return nb::steal(PySeqIter_New(self.ptr()));
      });
  define(
      scope, "def __contains__(self, node: object) -> bool", "", +[](Given self, Given node) {
        const std::vector<Node>& nodes = ref<NodeArray>(self, "self").nodes;
        const Node* wanted = find<Node>(node);
        return to(wanted != nullptr && std::ranges::find(nodes, *wanted) != nodes.end());
      });
  define(
      scope, "def __add__(self, other: collections.abc.Iterable[myriad._core.Node]) -> myriad._core.NodeArray", "",
      +[](Given self, Given other) {
        NodeArray both{ref<NodeArray>(self, "self").nodes};
        std::ranges::copy(from<std::vector<Node>>(other, "other"), std::back_inserter(both.nodes));
        return instance_of(std::move(both));
      });
  define(
      scope, "def __eq__(self, other: object) -> bool", "", +[](Given self, Given other) -> nb::object {
        const NodeArray* second = find<NodeArray>(other);
        return second != nullptr ? to(ref<NodeArray>(self, "self").nodes == second->nodes)
                                 : nb::borrow(Py_NotImplemented);
      });
  scope_of(scope).attr("__hash__") = nb::none();
  scope_of(scope).attr("__repr__") = Helper{"myriad._values", "describe_nodes"}.get();
  scope_of(scope).attr("__reduce__") = Helper{"myriad._pickling", "reduce_nodes"}.get();
  scope_of(scope).attr("__copy__") = Helper{"myriad._values", "itself"}.get();
  scope_of(scope).attr("__deepcopy__") = Helper{"myriad._pickling", "copy_handle"}.get();
}

void define_poses() {
  define_property(
      scope,
      {"positions", "myriad.types.ArrayLike", "myriad.types.Array", "", "(n, 3), relative to each parent.", true},
      column_reader<DVec3>(&Scene::get_positions), [](Given self, Given given) {
        const NodeArray& array = ref<NodeArray>(self, "self");
        with_positions(array, given, [&](auto values) {
          edit_in_bulk(array, [&](Scene& scene, std::span<const Node> nodes) { scene.set_positions(nodes, values); });
        });
      });
  define_column<Quat>("rotations", "(n, 4): quaternions as x, y, z, w.", one_by_one(&Node::rotation), set_rotations);
  define_column<Vec3>("scales", "(n, 3). One number, or one for each node, scales all three axes.",
                      one_by_one(&Node::scale), set_scales);
  define_column<DVec3>("world_positions", "(n, 3).", one_by_one(&Node::world_position));
  define_column<DMat4>("world_from_local", "(n, 4, 4).", one_by_one(&Node::world_from_local));
  define(
      scope, "def set_poses(self, positions: myriad.types.ArrayLike, rotations: myriad.types.ArrayLike) -> None",
      "Sets both in one pass.", +[](Given self, Given positions, Given rotations) -> nb::object {
        const NodeArray& array = ref<NodeArray>(self, "self");
        const Elements<Quat> turns = for_each_node<Quat>(array, rotations, "rotations");
        with_positions(array, positions, [&](auto places) {
          edit_in_bulk(array, [&](Scene& scene, auto nodes) { scene.set_poses(nodes, places, turns.span()); });
        });
        return nb::none();
      });
}

}  // namespace

void check_alive(std::span<const Node> nodes) {
  if (const auto gone = std::ranges::find_if_not(nodes, &Node::alive); gone != nodes.end()) {
    throw Error{ErrorCode::stale_handle, "nodes[" + std::to_string(gone - nodes.begin()) + "] is no longer alive"};
  }
}

void bind_node_array() {
  bind_class<NodeArray>(scope,
                        "Nodes of one scene: index, slice or mask it. Each of its arrays has a row for each node, and "
                        "can be set to an array of that shape or to one row for all.",
                        nb::is_final{});
  define_sequence();
  define_poses();
  define(
      scope, "def with_descendants(self) -> myriad._core.NodeArray", "Each node, followed by all below it.",
      +[](Given self) {
        NodeArray all;
        in_bulk(ref<NodeArray>(self, "self"), [&](Scene&, std::span<const Node> tops) {
          for (const Node& top : tops) {
            top.traverse([&](Node node) { all.nodes.push_back(node); });
          }
        });
        return instance_of(std::move(all));
      });
  define_column<Color>("colors", "(n, 4), linear. Setting takes colours in any form.", &Scene::get_colors,
                       &Scene::set_colors);
  define_column<Vec4>("customs", "(n, 4): Node.custom.", &Scene::get_customs, &Scene::set_customs);
  define_column<bool>("visible", "(n,): each node's own setting.", one_by_one(&Node::visible),
                      set_one_by_one([](const Node& node, bool shows) { node.set_visible(shows); }));
  define_column<bool>("selected", "(n,).", one_by_one(&Node::selected),
                      set_one_by_one([](const Node& node, bool selected) { node.set_selected(selected); }));
  define_column<std::uint32_t>("labels", "(n,): Node.label.", one_by_one(&Node::label),
                               set_one_by_one([](const Node& node, std::uint32_t label) { node.set_label(label); }));
  define_column<std::uint32_t>("layers", "(n,): Node.layers.", one_by_one(&Node::layers),
                               set_one_by_one([](const Node& node, std::uint32_t mask) { node.set_layers(mask); }));
  define_column<std::uint32_t>("ids", "(n,): Node.id.", one_by_one(&Node::id));
  define_property(
      scope, {"alive", "", "myriad.types.Array", "", "(n,)."},
      [](Given self) {
        const std::vector<Node>& nodes = ref<NodeArray>(self, "self").nodes;
        return filled_array<bool>(nodes.size(), [&](std::span<bool> values) {
          run_short([&] { std::ranges::transform(nodes, values.begin(), &Node::alive); });
        });
      },
      nullptr);
}

}  // namespace myriad::python
