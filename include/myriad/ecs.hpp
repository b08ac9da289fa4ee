#pragma once

#include <entt/entity/registry.hpp>
#include <list>
#include <myriad/entity_nodes.hpp>
#include <myriad/error.hpp>

// For programs that use EnTT, and link it themselves. Nothing else in Myriad needs it.
namespace myriad {

namespace detail {
/// Lives in a registry's context, so that bridges can tell when the registry is gone.
struct RegistryLife {
  std::shared_ptr<void> token = std::make_shared<char>();
};
}  // namespace detail

/// Mirrors your registry, with your own components, into a scene. It hears of emplace, insert, patch, replace, remove,
/// destroy and clear by itself, and `sync` costs what changed.
///
/// Each `mirror_` call names a component, and how to `get` the value from it: a pointer to a member, a function, or
/// nothing if the component is the value. Many threads call `get` at once. An entity without the component has the
/// default. A property comes from one component, and a component may give several properties.
///
/// The bridge, the registry and the scene may be moved, and destroyed in any order; the bridge takes its nodes with it.
/// As with a view, a mirrored component's storage must not be discarded by `registry.reset`.
/// One thread at a time may use the bridge and raise its components' signals.
template <class Registry = entt::registry>
class EcsBridge {
 public:
  using Entity = Registry::entity_type;

  explicit EcsBridge(Registry& registry) : state_{std::make_unique<State>(registry)} {}

  /// A Part. An entity has a node while it has this component; with an empty part, one that draws nothing.
  template <class Component, class Get = std::identity>
  void mirror_part(Get get = {}) {
    mirror<Component, Part>(Nodes::part, get, Part{});
  }
  /// A Pose: position, rotation and scale at once.
  template <class Component, class Get = std::identity>
  void mirror_pose(Get get = {}) {
    mirror<Component, Pose>(Nodes::position | Nodes::rotation | Nodes::scale, get, Pose{});
  }
  /// A DVec3 or a Vec3.
  template <class Component, class Get = std::identity>
  void mirror_position(Get get = {}) {
    mirror<Component, DVec3>(Nodes::position, get, DVec3{0});
  }
  template <class Component, class Get = std::identity>
  void mirror_rotation(Get get = {}) {
    mirror<Component, Pose>(Nodes::rotation, get, no_rotation, &Pose::rotation);
  }
  template <class Component, class Get = std::identity>
  void mirror_scale(Get get = {}) {
    mirror<Component, Pose>(Nodes::scale, get, Vec3{1}, &Pose::scale);
  }
  template <class Component, class Get = std::identity>
  void mirror_color(Get get = {}) {
    mirror<Component, Color>(Nodes::color, get, Color{});
  }
  /// A Vec4, for `Node::set_custom`.
  template <class Component, class Get = std::identity>
  void mirror_custom(Get get = {}) {
    mirror<Component, Vec4>(Nodes::custom, get, default_custom);
  }
  /// Called at the end of `sync` for each node that it added: the place to set all that is not mirrored.
  void on_added(std::function<void(Entity, Node)> callback) {
    state().nodes.on_added([callback = std::move(callback)](std::uint64_t id, Node node) {
      if (callback) {
        callback(entity_with(id), node);
      }
    });
  }

  /// Says that a system wrote these components in place. The next `sync` reads all of them, on all cores.
  template <class... Components>
  void changed() {
    for (const Listener& listener : state().listeners) {
      if (((listener.component == entt::type_id<Components>()) || ...)) {
        state().nodes.all_changed(listener.properties);
      }
    }
  }
  /// In the next `sync`, the entity jumps to its pose and does not glide.
  void teleport(Entity entity) { state().nodes.changed(entt::to_integral(entity), Nodes::teleport); }

  /// Brings the scene, which is always the same one, up to date. Under a FixedStep, call it at the end of each step.
  /// A value that the scene refuses is skipped; when all else is done, the error names the first such entity.
  void sync(Scene& scene) {
    if (state().life.expired()) {
      state().nodes.lost_all();
    }
    state().nodes.sync(scene);
  }

  /// Empty until the entity's first `sync`. If you remove the node, it comes back when the entity's part next changes.
  [[nodiscard]] Node node(Entity entity) const {
    return state().life.expired() ? Node{} : state().nodes.node_of(entt::to_integral(entity));
  }
  /// `entt::null` for a node that is not this bridge's, or whose entity is gone.
  [[nodiscard]] Entity entity(Node node) const {
    const std::optional<std::uint64_t> id = state().nodes.entity_of(node);
    return id && !state().life.expired() ? entity_with(*id) : Entity{entt::null};
  }

 private:
  using Nodes = detail::EntityNodes;

  struct Listener {
    Nodes* nodes;
    entt::type_info component;
    Nodes::Properties properties;

    void changed(Registry& /*unused*/, Entity entity) const { nodes->changed(entt::to_integral(entity), properties); }
    void removed(Registry& registry, Entity entity) const {
      properties == Nodes::part ? nodes->lost_part(entt::to_integral(entity)) : changed(registry, entity);
    }
  };

  /// An empty storage of ours. EnTT tells it where its registry is after each move.
  struct Anchor {};

  struct State {
    explicit State(Registry& registry)
        : life{registry.ctx().template emplace<detail::RegistryLife>().token},
          anchor{&registry.template storage<Anchor>()} {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
      for (std::size_t index = 0; index < connections.size() && !life.expired(); ++index) {
        connections[index].release();
      }
    }

    std::weak_ptr<void> life;
    Registry::template storage_for_type<Anchor>* anchor;
    Nodes nodes{entt::entt_traits<Entity>::entity_mask};
    std::list<Listener> listeners;  // signals hold their addresses
    std::vector<entt::connection> connections;
  };

  [[nodiscard]] State& state() const {
    if (!state_) {
      throw Error{ErrorCode::invalid_argument, "the EcsBridge was moved from"};
    }
    return *state_;
  }

  static Entity entity_with(std::uint64_t id) {
    return Entity(static_cast<entt::entt_traits<Entity>::entity_type>(id));
  }

  /// What `get` gives, or `absent`, goes into the `field` of a `Value`.
  template <class Component, class Value, class Get, class Field, class Select = std::identity>
  void mirror(Nodes::Properties properties, const Get& get, const Field& absent, Select field = {}) {
    State& kept = state();
    if (kept.life.expired()) {
      throw Error{ErrorCode::stale_handle, "the bridge outlived its registry"};
    }
    auto& storage = kept.anchor->registry().template storage<Component>();
    const auto read = [&storage, get, absent](Entity entity) -> Field {
      if constexpr (std::is_void_v<decltype(storage.get(entity))>) {  // a tag
        return storage.contains(entity) ? Field{std::invoke(get, Component{})} : absent;
      } else {
        return storage.contains(entity) ? Field{std::invoke(get, std::as_const(storage).get(entity))} : absent;
      }
    };
    kept.nodes.add_reader(
        properties, Nodes::Read<Value>{[read, field](std::span<const std::uint64_t> ids, std::span<Value> values) {
          for (std::size_t index = 0; index < ids.size(); ++index) {
            std::invoke(field, values[index]) = read(entity_with(ids[index]));
          }
        }});

    kept.listeners.push_back({&kept.nodes, entt::type_id<Component>(), properties});
    Listener& listener = kept.listeners.back();
    kept.connections.reserve(kept.connections.size() + 3);
    kept.connections.push_back(storage.on_construct().template connect<&Listener::changed>(listener));
    kept.connections.push_back(storage.on_update().template connect<&Listener::changed>(listener));
    kept.connections.push_back(storage.on_destroy().template connect<&Listener::removed>(listener));

    // A storage is walked from its last entity, and nodes in the order of its memory are the quickest to update.
    const typename Registry::common_type& entities = storage;
    for (auto entity = entities.rbegin(); entity != entities.rend(); ++entity) {
      if (*entity != entt::tombstone) {
        kept.nodes.changed(entt::to_integral(*entity), properties);
      }
    }
  }

  std::unique_ptr<State> state_;
};

}  // namespace myriad
