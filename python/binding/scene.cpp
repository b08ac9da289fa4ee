// Adding, finding and removing nodes.
#include "by_hand.hpp"

namespace myriad::python {
namespace {

/// A mesh or a group of levels.
void set_shape(NodeDesc& desc, Given mesh) {
  if (const Mesh* own = find<Mesh>(mesh)) {
    desc.mesh = *own;
  } else if (const LevelGroup* levels = find<LevelGroup>(mesh)) {
    desc.levels = *levels;
  } else if (!mesh.is_none()) {
    refuse(mesh, "mesh", "what Scene.add_mesh or Scene.add_levels gave");
  }
}

nb::object add(Given self, Given mesh, Given material, Given position, Given rotation, Given scale, Given color,
               Given name, Given parent, Given visible, Given layers, Given label, Given world, Given light) {
  Scene& scene = ref<Scene>(self, "self");
  const std::string own_name = from<std::string>(name, "name", {});
  const auto own_light = from<std::optional<Light>>(light, "light");
  NodeDesc desc{.name = own_name,
                .material = from<Material>(material, "material"),
                .position = from(position, "position", DVec3{0}),
                .rotation = from(rotation, "rotation", no_rotation),
                .scale = from(scale, "scale", Vec3{1}),
                .parent = from<Node>(parent, "parent"),
                .color = from(color, "color", Color{}),
                .visible = from(visible, "visible", true),
                .layers = from(layers, "layers", default_layer),
                .label = from<std::uint32_t>(label, "label", 0),
                .world = from<World>(world, "world")};
  set_shape(desc, mesh);
  return to(run_short([&] {
    const Node node = scene.add(desc);
    try {
      if (own_light) {
        node.set_light(own_light);
      }
    } catch (...) {
      scene.remove(node);
      throw;
    }
    return node;
  }));
}

template <class Value>
void take(Value& value, const Elements<Value>& all, std::size_t index) {
  if (!all.span().empty()) {
    value = all.span()[index];
  }
}

nb::object add_many(Given self, Given mesh, Given material, Given positions, Given rotations, Given scales,
                    Given colors, Given labels, Given visible, Given count, Given parent, Given layers, Given world) {
  static constinit Helper count_of{"myriad._arrays", "node_count"};
  Scene& scene = ref<Scene>(self, "self");
  NodeDesc desc{.material = from<Material>(material, "material"),
                .parent = from<Node>(parent, "parent"),
                .layers = from(layers, "layers", default_layer),
                .world = from<World>(world, "world")};
  set_shape(desc, mesh);
  const auto length = nb::cast<std::int64_t>(count_of(count, positions, rotations, scales, colors, labels, visible));
  const auto column = [length]<class Value>(Value /*of_this_type*/, Given given, const char* name) {
    return Elements<Value>::optional(given, name, length, Fit::by_repeating);
  };
  const auto places = column(desc.position, positions, "positions");
  const auto turns = column(desc.rotation, rotations, "rotations");
  const auto sizes = column(desc.scale, scales, "scales");
  const auto tints = column(desc.color, colors, "colors");
  const auto numbers = column(desc.label, labels, "labels");
  const auto shown = column(desc.visible, visible, "visible");
  const auto add_all = [&] {
    constexpr std::size_t between_checks = 1U << 16U;
    std::vector<Node> nodes;
    nodes.reserve(static_cast<std::size_t>(length));
    try {
      for (std::size_t index = 0; std::cmp_less(index, length); ++index) {
        if (index % between_checks == 0) {
          InterruptScope::check();
        }
        take(desc.position, places, index);
        take(desc.rotation, turns, index);
        take(desc.scale, sizes, index);
        take(desc.color, tints, index);
        take(desc.label, numbers, index);
        take(desc.visible, shown, index);
        nodes.push_back(scene.add(desc));
      }
    } catch (const Error& error) {
      scene.remove(nodes);
      throw Error{error.code(), "row " + std::to_string(nodes.size()) + ": " + error.what()};
    }
    return nodes;
  };
  return give([&] { return run_long(add_all); });
}

nb::object add_copies(Given self, Given mesh, Given material, Given matrices, Given color, Given parent, Given world) {
  Scene& scene = ref<Scene>(self, "self");
  NodeDesc desc{.material = from<Material>(material, "material"),
                .parent = from<Node>(parent, "parent"),
                .color = from(color, "color", Color{}),
                .world = from<World>(world, "world")};
  set_shape(desc, mesh);
  const Elements<DMat4> poses{matrices, "parent_from_local"};
  return give([&] { return run_long([&] { return scene.add_copies(desc, poses.span()); }); });
}

nb::object spawn(Given self, Given source, Given position, Given rotation, Given scale, Given name, Given parent,
                 Given model_scene, Given variant, Given world) {
  static constinit Helper model_of{"myriad._spawning", "model_of"};
  static constinit Helper add_document{"myriad._spawning", "add_document"};
  Scene& scene = ref<Scene>(self, "self");
  const std::string own_name = from<std::string>(name, "name", {});
  const std::string own_variant = from<std::string>(variant, "variant", {});
  const SpawnDesc desc{own_name,
                       from(position, "position", DVec3{0}),
                       from(rotation, "rotation", no_rotation),
                       from(scale, "scale", Vec3{1}),
                       from<Node>(parent, "parent"),
                       from<std::optional<std::size_t>>(model_scene, "scene"),
                       own_variant,
                       from<World>(world, "world")};
  if (const SceneFile* file = find<SceneFile>(source); file != nullptr && !file->model) {
    const Node holder = run_short([&] {
      return scene.add({desc.name,
                        {},
                        {},
                        {},
                        desc.position,
                        desc.rotation,
                        desc.scale,
                        desc.parent,
                        {},
                        true,
                        default_layer,
                        0,
                        desc.world});
    });
    return add_document(self, source, to(holder));
  }
  const Model model =
      find<Model>(source) != nullptr ? *find<Model>(source) : from<Model>(model_of(self, source), "model");
  return to(run_short([&] { return scene.spawn(model, desc); }));
}

template <class... Kinds>
bool remove_any_of(Scene& scene, Given what) {
  const auto remove = [&](const auto* handle) {
    if (handle != nullptr) {
      run_short([&] { scene.remove(*handle); });
    }
    return handle != nullptr;
  };
  return (remove(find<Kinds>(what)) || ...);
}

nb::object remove(Given self, Given what) {
  Scene& scene = ref<Scene>(self, "self");
  if (!remove_any_of<Node, Mesh, Material, LevelGroup, Texture, Shader, Model, World>(scene, what)) {
    const auto nodes = from<std::vector<Node>>(what, "what");
    run_long([&] { scene.remove(nodes); });
  }
  return nb::none();
}

nb::object query(Given self, Given volume, Given whole_filter, const nb::kwargs& fields) {
  const Scene& scene = ref<Scene>(self, "self");
  const auto filter = described<QueryFilter>(whole_filter, "filter", fields);
  const auto in = from<std::variant<Bounds, Frustum>>(volume, "volume");
  const auto search = [&](const auto& shape) { return scene.query(shape, filter); };
  return give([&] { return run_long([&] { return std::visit(search, in); }); });
}

nb::object find_by_property(Given self, Given key, Given value) {
  const Scene& scene = ref<Scene>(self, "self");
  const auto name = from<std::string>(key, "key");
  const auto wanted = from<std::optional<PropertyValue>>(value, "value");
  return give([&] {
    return run_long([&] { return wanted ? scene.find_by_property(name, *wanted) : scene.find_by_property(name); });
  });
}

nb::object owns(Given self, Given handle) {
  const Scene& scene = ref<Scene>(self, "self");
  const auto any_of = [&]<class... Kinds>(Kinds... /*of_these_types*/) {
    return ((find<Kinds>(handle) != nullptr && scene.owns(*find<Kinds>(handle))) || ...);
  };
  return to(run_short([&] {
    return any_of(Node{}, Mesh{}, Material{}, LevelGroup{}, Texture{}, Shader{}, Model{}, World{}, Player{});
  }));
}

/// Of a scene's ids, in one call.
nb::object nodes_with_ids(Given self, Given ids) {
  const Scene& scene = ref<Scene>(self, "self");
  const Elements<std::uint32_t> all{ids, "ids"};
  NodeArray array;
  run_short([&] {
    for (const std::uint32_t id : all.span()) {
      if (!array.nodes.emplace_back(scene.node_with_id(id))) {
        throw Error{ErrorCode::invalid_argument, "no node has the id " + std::to_string(id)};
      }
    }
  });
  return instance_of(std::move(array));
}

}  // namespace

void bind_scene() {
  define("Scene",
         "def add(self, mesh: myriad._core.Mesh | myriad._core.LevelGroup | None = None, "
         "material: myriad._core.Material | None = None, position: myriad.types.ArrayLike = (0, 0, 0), "
         "rotation: myriad.types.ArrayLike = (0, 0, 0, 1), scale: myriad.types.ArrayLike = 1, "
         "color: myriad.types.ColorLike = 'white', name: str = '', parent: myriad._core.Node | None = None, "
         "visible: bool = True, layers: int = 1, label: int = 0, world: myriad._core.World | None = None, "
         "light: myriad.types.Light | None = None) -> myriad._core.Node",
         "An object; or with no mesh, a group or the holder of a light.", add);
  define("Scene",
         "def add_many(self, mesh: myriad._core.Mesh | myriad._core.LevelGroup | None = None, "
         "material: myriad._core.Material | None = None, positions: myriad.types.ArrayLike | None = None, "
         "rotations: myriad.types.ArrayLike | None = None, scales: myriad.types.ArrayLike | None = None, "
         "colors: myriad.types.ColorsLike | None = None, labels: myriad.types.ArrayLike | None = None, "
         "visible: myriad.types.ArrayLike | None = None, count: int | None = None, "
         "parent: myriad._core.Node | None = None, layers: int = 1, world: myriad._core.World | None = None) "
         "-> myriad._core.NodeArray",
         "An ordinary node for each row of the arrays. One row in place of an array stands for all.", add_many);
  define("Scene",
         "def add_copies(self, mesh: myriad._core.Mesh | myriad._core.LevelGroup | None, "
         "material: myriad._core.Material | None, parent_from_local: myriad.types.ArrayLike, "
         "color: myriad.types.ColorLike = 'white', parent: myriad._core.Node | None = None, "
         "world: myriad._core.World | None = None) -> myriad._core.NodeArray",
         "A node for each matrix of an array of shape (n, 4, 4). Shear is kept.", add_copies);
  define("Scene",
         "def spawn(self, model: myriad._core.Model | myriad._core.ModelData | myriad._core.SceneFile, "
         "position: myriad.types.ArrayLike = (0, 0, 0), rotation: myriad.types.ArrayLike = (0, 0, 0, 1), "
         "scale: myriad.types.ArrayLike = 1, name: str = '', parent: myriad._core.Node | None = None, "
         "scene: int | None = None, variant: str = '', world: myriad._core.World | None = None) -> myriad._core.Node",
         "A new node, with a copy of the model below it. What `load` gave is added on its first use, and its copies\n"
         "share meshes and materials. `scene` chooses among the model's own scenes.",
         spawn);
  define("Scene",
         "def remove(self, what: myriad.types.Removable | collections.abc.Iterable[myriad._core.Node]) -> None",
         "Removes nodes with all below them, or an asset or a world. Their handles go stale.", remove);
  define("Scene",
         "def query(self, volume: myriad._core.Bounds | myriad._core.Frustum, filter: myriad._core.QueryFilter = ..., "
         "**QueryFilter) -> myriad._core.NodeArray",
         doc_of("Scene::query"), query);
  define("Scene", "def find_by_property(self, key: str, value: typing.Any = None) -> myriad._core.NodeArray",
         doc_of("Scene::find_by_property"), find_by_property);
  define("Scene", "def owns(self, handle: myriad.types.Removable | myriad._core.Player) -> bool", doc_of("Scene::owns"),
         owns);
  define("Scene", "def nodes_with_ids(self, ids: myriad.types.ArrayLike) -> myriad._core.NodeArray",
         "The nodes that a capture's ids name. Leave out 0, which is the background.", nodes_with_ids);
  define(
      "", "def _holding(value: typing.Any, held: object) -> typing.Any", "A copy that keeps `held` alive.",
      +[](Given value, Given held) {
        if (!nb::inst_check(value) || !nb::inst_ready(value) || !nb::hasattr(value, "__copy__")) {
          refuse(value, "value", "a handle or a record");
        }
        nb::object copy = nb::inst_alloc(value.type());
        nb::inst_copy(copy, value);
        nb::detail::keep_alive(copy.ptr(), held.ptr());
        return copy;
      });
  scope_of("Scene").attr("__repr__") = Helper{"myriad._values", "describe_scene"}.get();
  scope_of("Scene").attr("__reduce__") = Helper{"myriad._pickling", "reduce_scene"}.get();
}

}  // namespace myriad::python
