// Edits of many nodes on all cores. Writes that are not safe in parallel are deferred, and done in order at the end.
#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "scene/checks.hpp"
#include "scene/handles.hpp"
#include "scene/hierarchy.hpp"
#include "scene/slots.hpp"

namespace myriad {

using namespace detail;

namespace {

constexpr std::size_t grain = 4096;
constexpr std::size_t batch_size = 256;  ///< What an edit sees at once: it stays in the first-level cache.

/// One thread's writes. Each returns false, having written nothing, if the value must be deferred.
class Writer {
 public:
  explicit Writer(SceneState& scene)
      : nodes_{&scene.nodes},
        moved_{scene.pending.positions},
        turned_{scene.pending.bases},
        restated_{scene.pending.states},
        stale_{scene.stale} {}

  bool write(std::uint32_t slot, const DVec3& position) {
    if (position != nodes_->cores[slot].position) {
      nodes_->cores[slot].position = position;
      mark_pose(*nodes_, slot, moved_, stale_);
    }
    return true;
  }

  /// Deferred if it would grow a column, or mirror the node, which gives it another appearance.
  bool write(std::uint32_t slot, const Pose& pose) {
    const bool turns = pose.rotation != nodes_->rotations[slot];
    const bool scales = pose.scale != nodes_->scales[slot];
    if ((turns && slot >= nodes_->rotations.size()) ||
        (scales && (slot >= nodes_->scales.size() || mirrors(pose.scale) != mirrors(nodes_->scales[slot])))) {
      return false;
    }
    if (turns) {
      nodes_->rotations.edit(slot) = unit_rotation(pose.rotation);
    }
    if (scales) {
      nodes_->scales.edit(slot) = pose.scale;
      nodes_->shears.reset(slot);
    }
    if (turns || scales) {
      mark_pose(*nodes_, slot, turned_, stale_);
    }
    return write(slot, pose.position);
  }

  /// Deferred if it would grow the column, or start or end the node's blending.
  bool write(std::uint32_t slot, const Color& color) {
    if (color == nodes_->colors[slot]) {
      return true;
    }
    if (slot >= nodes_->colors.size() || (color.a < 1) != (nodes_->colors[slot].a < 1)) {
      return false;
    }
    nodes_->colors.edit(slot) = color;
    for_each_part_slot(*nodes_, slot, [&](std::uint32_t part) { restated_.mark(part); });
    return true;
  }

  /// Custom data. Deferred if it would grow the column.
  bool write(std::uint32_t slot, const Vec4& custom) {
    if (custom == nodes_->customs[slot] || slot >= nodes_->customs.size()) {
      return custom == nodes_->customs[slot];
    }
    nodes_->customs.edit(slot) = custom;
    for_each_part_slot(*nodes_, slot, [&](std::uint32_t part) { restated_.mark(part); });
    return true;
  }

 private:
  NodeTable* nodes_;
  SharedMarks moved_;
  SharedMarks turned_;
  SharedMarks restated_;
  SharedMarks stale_;
};

void write_serially(const Node& node, const DVec3& position) { node.set_position(position); }
void write_serially(const Node& node, const Color& color) { node.set_color(color); }
void write_serially(const Node& node, const Vec4& custom) { node.set_custom(custom); }
void write_serially(const Node& node, const Pose& pose) {
  node.set_position(pose.position);
  node.set_rotation(pose.rotation);
  if (pose.scale != node.scale()) {
    node.set_scale(pose.scale);
  }
}

void check(const DVec3& position) { check_finite("position", position); }
void check(const Vec4& custom) { check_components("custom", std::as_bytes(std::span{&custom, 1}), sizeof custom); }
void check(const Color& color) { check_color("color", color); }
void check(const Pose& pose) { static_cast<void>(checked_pose(pose.position, pose.rotation, pose.scale)); }

void read(const NodeTable& nodes, std::uint32_t slot, DVec3& position) { position = nodes.cores[slot].position; }
void read(const NodeTable& nodes, std::uint32_t slot, Color& color) { color = nodes.colors[slot]; }
void read(const NodeTable& nodes, std::uint32_t slot, Vec4& custom) { custom = nodes.customs[slot]; }
void read(const NodeTable& nodes, std::uint32_t slot, Pose& pose) {
  pose = {nodes.cores[slot].position, nodes.rotations[slot], nodes.scales[slot]};
}

/// Calls `produce(begin, end, put)` on runs of the nodes, where `put(index, value)` writes a checked value.
template <class Value, class Produce>
void write_all(SceneState& scene, std::span<const Node> nodes, const Produce& produce) {
  for (DirtySet* set : {&scene.pending.positions, &scene.pending.bases, &scene.pending.states, &scene.stale}) {
    set->reserve(scene.nodes.size());
  }
  std::vector<std::vector<std::pair<Node, Value>>> deferred((nodes.size() + grain - 1) / grain);
  parallel_for(*scene.options.jobs, nodes.size(), grain, [&](std::size_t begin, std::size_t end) {
    Writer writer{scene};
    produce(begin, end, [&](std::size_t index, const Value& value) {
      if (!writer.write(Access::filled_ref(nodes[index]).index, value)) {
        deferred[begin / grain].emplace_back(nodes[index], value);
      }
    });
  });
  for (const auto& run : deferred) {
    for (const auto& [node, value] : run) {
      write_serially(node, value);
    }
  }
}

/// Checks every node and `value_at(index, slot)` before it writes any.
template <class Value, class ValueAt>
void set_all(SceneState& scene, std::span<const Node> nodes, const ValueAt& value_at) {
  parallel_for(*scene.options.jobs, nodes.size(), grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      inside("nodes", index, [&] { check(value_at(index, ref_in(scene, nodes[index]).index)); });
    }
  });
  write_all<Value>(scene, nodes, [&](std::size_t begin, std::size_t end, const auto& put) {
    for (std::size_t index = begin; index < end; ++index) {
      put(index, value_at(index, Access::filled_ref(nodes[index]).index));
    }
  });
}

template <class Value>
void edit_all(SceneState& scene, std::span<const Node> nodes, const BulkEdit<Value>& edit) {
  write_all<Value>(scene, nodes, [&](std::size_t begin, std::size_t end, const auto& put) {
    std::array<Value, batch_size> values;
    for (std::size_t first = begin; first < end; first += batch_size) {
      const std::size_t count = std::min(batch_size, end - first);
      for (std::size_t k = 0; k < count; ++k) {
        inside("nodes", first + k, [&] { read(scene.nodes, ref_in(scene, nodes[first + k]).index, values[k]); });
      }
      edit(first, std::span{values}.first(count));
      for (std::size_t k = 0; k < count; ++k) {
        inside("nodes", first + k, [&] { check(values[k]); });
        put(first + k, values[k]);
      }
    }
  });
}

void check_length(const char* name, std::size_t length, std::span<const Node> nodes) {
  if (length != nodes.size()) {
    fail(ErrorCode::invalid_argument, "there are {} {} for {} nodes", length, name, nodes.size());
  }
}

template <class Value, class Given>
void set_each(SceneState& scene, std::span<const Node> nodes, const char* name, std::span<const Given> values) {
  check_length(name, values.size(), nodes);
  set_all<Value>(scene, nodes, [&](std::size_t index, std::uint32_t) { return Value{values[index]}; });
}

template <class Value>
void get_each(const SceneState& scene, std::span<const Node> nodes, const char* name, std::span<Value> values) {
  check_length(name, values.size(), nodes);
  parallel_for(*scene.options.jobs, nodes.size(), grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      inside("nodes", index, [&] { read(scene.nodes, ref_in(scene, nodes[index]).index, values[index]); });
    }
  });
}

template <class Position>
void set_each_pose(SceneState& scene, std::span<const Node> nodes, std::span<const Position> positions,
                   std::span<const Quat> rotations) {
  check_length("positions", positions.size(), nodes);
  check_length("rotations", rotations.size(), nodes);
  set_all<Pose>(scene, nodes, [&](std::size_t index, std::uint32_t slot) {
    return Pose{positions[index], rotations[index], scene.nodes.scales[slot]};
  });
}

}  // namespace

void Scene::set_positions(std::span<const Node> nodes, std::span<const DVec3> positions) {
  set_each<DVec3>(Access::state(*this), nodes, "positions", positions);
}

void Scene::set_positions(std::span<const Node> nodes, std::span<const Vec3> positions) {
  set_each<DVec3>(Access::state(*this), nodes, "positions", positions);
}

void Scene::set_poses(std::span<const Node> nodes, std::span<const DVec3> positions, std::span<const Quat> rotations) {
  set_each_pose(Access::state(*this), nodes, positions, rotations);
}

void Scene::set_poses(std::span<const Node> nodes, std::span<const Vec3> positions, std::span<const Quat> rotations) {
  set_each_pose(Access::state(*this), nodes, positions, rotations);
}

void Scene::set_colors(std::span<const Node> nodes, std::span<const Color> colors) {
  set_each<Color>(Access::state(*this), nodes, "colors", colors);
}

void Scene::set_customs(std::span<const Node> nodes, std::span<const Vec4> values) {
  set_each<Vec4>(Access::state(*this), nodes, "values", values);
}

void Scene::get_positions(std::span<const Node> nodes, std::span<DVec3> positions) const {
  get_each(Access::state(*this), nodes, "positions", positions);
}

void Scene::get_poses(std::span<const Node> nodes, std::span<Pose> poses) const {
  get_each(Access::state(*this), nodes, "poses", poses);
}

void Scene::get_colors(std::span<const Node> nodes, std::span<Color> colors) const {
  get_each(Access::state(*this), nodes, "colors", colors);
}

void Scene::get_customs(std::span<const Node> nodes, std::span<Vec4> values) const {
  get_each(Access::state(*this), nodes, "values", values);
}

void Scene::edit_positions(std::span<const Node> nodes, const BulkEdit<DVec3>& edit) {
  edit_all(Access::state(*this), nodes, edit);
}

void Scene::edit_poses(std::span<const Node> nodes, const BulkEdit<Pose>& edit) {
  edit_all(Access::state(*this), nodes, edit);
}

}  // namespace myriad
