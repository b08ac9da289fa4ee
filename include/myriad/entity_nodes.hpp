#pragma once

#include <functional>
#include <memory>
#include <myriad/scene.hpp>
#include <optional>
#include <span>
#include <variant>

// The half of myriad/ecs.hpp that knows no EnTT. It is not for direct use.
namespace myriad::detail {

/// Keeps a node for each entity that has a part, and brings it what changed. An entity is its id as a number.
class EntityNodes {
 public:
  /// A set of these bits.
  using Properties = std::uint8_t;
  static constexpr Properties part = 1, position = 2, rotation = 4, scale = 8, color = 16, custom = 32, teleport = 64;

  /// Writes each entity's value, or the default for one without the component. Many threads call it at once.
  template <class Value>
  using Read = std::function<void(std::span<const std::uint64_t> entities, std::span<Value> values)>;
  using Reader = std::variant<Read<Part>, Read<DVec3>, Read<Pose>, Read<Color>, Read<Vec4>>;

  /// No two living entities share the bits of `index_mask`.
  explicit EntityNodes(std::uint64_t index_mask);
  EntityNodes(const EntityNodes&) = delete;
  EntityNodes& operator=(const EntityNodes&) = delete;
  /// Removes the nodes, if their scene lives.
  ~EntityNodes();

  /// Refuses properties that have a reader.
  void add_reader(Properties properties, Reader reader);
  void on_added(std::function<void(std::uint64_t entity, Node node)> callback);

  /// A changed `part` gives the entity a node if it has none.
  void changed(std::uint64_t entity, Properties properties);
  void all_changed(Properties properties);
  void lost_part(std::uint64_t entity);
  void lost_all();
  void sync(Scene& scene);

  [[nodiscard]] Node node_of(std::uint64_t entity) const;
  [[nodiscard]] std::optional<std::uint64_t> entity_of(Node node) const;

 private:
  class State;
  std::shared_ptr<State> state_;  // shared only with a `sync` that runs callbacks
};

}  // namespace myriad::detail
