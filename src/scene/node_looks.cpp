// What a node draws, and how.
#include "base/fail.hpp"
#include "scene/checks.hpp"
#include "scene/handles.hpp"
#include "scene/hierarchy.hpp"
#include "scene/slots.hpp"

namespace myriad {

using namespace detail;

namespace {

/// Calls `change(scene, slot)` for the node, or for each node of its subtree, and marks their states.
template <class Change>
void change_nodes(const Node& root, Reach reach, const Change& change) {
  const auto [scene, first] = locate(root);
  for (std::uint32_t slot = first; slot != none;
       slot = reach == Reach::subtree ? next_in_subtree(scene.nodes, slot, first) : none) {
    if (scene.nodes.is_node(slot)) {
      change(scene, slot);
      restate_node(scene, slot);
    }
  }
}

template <class Value>
void set_column(const Node& node, Column<Value> NodeTable::* column, const Value& value, Reach reach) {
  change_nodes(node, reach, [&](SceneState& scene, std::uint32_t slot) { (scene.nodes.*column).set(slot, value); });
}

void set_flag(const Node& node, std::uint16_t bit, bool on, Reach reach) {
  change_nodes(node, reach, [&](SceneState& scene, std::uint32_t slot) { scene.nodes.set(slot, bit, on); });
}

template <class Value>
std::optional<Value> attachment(const Node& node, std::map<std::uint32_t, Value> SceneState::* entries) {
  const auto [scene, slot] = locate(node);
  const auto found = (scene.*entries).find(slot);
  return found == (scene.*entries).end() ? std::nullopt : std::optional{found->second};
}

PartRefs checked_filled_part(const SceneState& scene, const Part& part) {
  if (!part.mesh && !part.levels) {
    fail(ErrorCode::invalid_argument, "a part needs a mesh or levels");
  }
  return checked_part(scene, part.mesh, part.material, part.levels);
}

}  // namespace

bool Node::alive() const { return is_alive(*this); }
std::uint32_t Node::id() const { return locate(*this).index + 1; }
std::string Node::name() const { return column_value(*this, &NodeTable::names); }

void Node::set_name(std::string name) const {
  const auto [scene, slot] = locate(*this);
  if (!name.empty()) {
    scene.nodes.names.edit(slot) = std::move(name);
  } else {
    scene.nodes.names.reset(slot);
  }
}

std::vector<Part> Node::parts() const {
  const Located node = locate(*this);
  std::vector<Part> parts;
  for_each_part_slot(node.scene.nodes, node.index, [&](std::uint32_t slot) {
    if (const PartRefs part = part_at(node.scene, slot)) {
      parts.push_back({handle_of<Mesh>(node.scene, part.mesh), handle_of<Material>(node.scene, part.material),
                       handle_of<LevelGroup>(node.scene, part.levels)});
    }
  });
  return parts;
}

void Node::set_parts(const std::vector<Part>& parts) const {
  const Located node = locate(*this);
  std::vector<PartRefs> refs(parts.size());
  for (std::size_t index = 0; index < parts.size(); ++index) {
    inside("parts", index, [&] { refs[index] = checked_filled_part(node.scene, parts[index]); });
  }
  require_slots(node.scene.nodes, parts.size());
  detail::set_parts(node.scene, node.index, refs);
}

void Node::add_part(const Part& part) const {
  const auto [scene, slot] = locate(*this);
  const PartRefs refs = checked_filled_part(scene, part);
  require_slots(scene.nodes, 1);
  append_part(scene, slot, refs);
}

Mesh Node::mesh() const {
  const auto [scene, slot] = locate(*this);
  return handle_of<Mesh>(scene, part_at(scene, slot).mesh);
}

Material Node::material() const {
  const auto [scene, slot] = locate(*this);
  return handle_of<Material>(scene, part_at(scene, slot).material);
}

LevelGroup Node::levels() const {
  const auto [scene, slot] = locate(*this);
  return handle_of<LevelGroup>(scene, part_at(scene, slot).levels);
}

void Node::set_mesh(Mesh mesh) const {
  const auto [scene, slot] = locate(*this);
  assign_part(scene, slot, {.mesh = ref_in(scene, mesh), .material = part_at(scene, slot).material});
}

void Node::set_levels(LevelGroup levels) const {
  const auto [scene, slot] = locate(*this);
  assign_part(scene, slot, {.levels = ref_in(scene, levels), .material = part_at(scene, slot).material});
}

void Node::set_material(Material material, Reach reach) const {
  const Ref ref = optional_ref_in(locate(*this).scene, material);
  change_nodes(*this, reach, [&](SceneState& scene, std::uint32_t node) {
    for_each_part_slot(scene.nodes, node, [&](std::uint32_t slot) {
      PartRefs part = part_at(scene, slot);
      part.material = ref;
      assign_part(scene, slot, part);
    });
  });
}

MaterialOverride Node::material_override() const {
  const auto [scene, slot] = locate(*this);
  return customisation_of(scene, slot).material;
}

void Node::set_material_override(const MaterialOverride& changes, Reach reach) const {
  check_override(changes);
  change_nodes(*this, reach, [&](SceneState& scene, std::uint32_t slot) {
    customise(scene, slot, {changes, customisation_of(scene, slot).bounds});
  });
}

bool Node::visible() const { return !has_flag(*this, flag::hidden); }

bool Node::visible_in_world() const {
  const auto [scene, slot] = locate(*this);
  return !world_of(scene, slot).hidden;
}

void Node::set_visible(bool visible) const {
  const auto [scene, slot] = locate(*this);
  if (scene.nodes.has(slot, flag::hidden) == visible) {
    scene.nodes.set(slot, flag::hidden, !visible);
    scene.pending.states.mark(slot);
    update_inherited_flags(scene, slot);
  }
}

std::uint32_t Node::layers() const { return column_value(*this, &NodeTable::layers); }
void Node::set_layers(std::uint32_t mask, Reach reach) const { set_column(*this, &NodeTable::layers, mask, reach); }
std::uint32_t Node::label() const { return column_value(*this, &NodeTable::labels); }
void Node::set_label(std::uint32_t label, Reach reach) const { set_column(*this, &NodeTable::labels, label, reach); }
Color Node::color() const { return column_value(*this, &NodeTable::colors); }

void Node::set_color(Color color, Reach reach) const {
  check_color("color", color);
  set_column(*this, &NodeTable::colors, color, reach);
}

float Node::opacity() const { return color().a; }

void Node::set_opacity(float opacity, Reach reach) const {
  check_range("opacity", opacity, 0, 1);
  change_nodes(*this, reach, [&](SceneState& scene, std::uint32_t slot) {
    Color color = scene.nodes.colors[slot];
    color.a = opacity;
    scene.nodes.colors.set(slot, color);
  });
}

bool Node::casts_shadows() const { return !has_flag(*this, flag::casts_no_shadows); }
void Node::set_casts_shadows(bool casts, Reach reach) const { set_flag(*this, flag::casts_no_shadows, !casts, reach); }
bool Node::receives_shadows() const { return !has_flag(*this, flag::receives_no_shadows); }

void Node::set_receives_shadows(bool receives, Reach reach) const {
  set_flag(*this, flag::receives_no_shadows, !receives, reach);
}

bool Node::selected() const { return has_flag(*this, flag::selected); }
void Node::set_selected(bool selected, Reach reach) const { set_flag(*this, flag::selected, selected, reach); }
float Node::displacement() const { return column_value(*this, &NodeTable::displacements); }

void Node::set_displacement(float strength, Reach reach) const {
  check_range("the displacement's strength", strength, 0, 1);
  set_column(*this, &NodeTable::displacements, strength, reach);
}

std::optional<Bounds> Node::custom_bounds() const {
  const auto [scene, slot] = locate(*this);
  return customisation_of(scene, slot).bounds;
}

void Node::set_custom_bounds(std::optional<Bounds> local) const {
  const auto [scene, slot] = locate(*this);
  if (local) {
    check_bounds("the custom box", *local);
  }
  customise(scene, slot, {customisation_of(scene, slot).material, local});
}

Vec4 Node::custom() const { return column_value(*this, &NodeTable::customs); }

void Node::set_custom(Vec4 values, Reach reach) const {
  check_components("custom", std::as_bytes(std::span{&values, 1}), sizeof values);
  set_column(*this, &NodeTable::customs, values, reach);
}

bool Node::billboard() const { return has_flag(*this, flag::billboard); }
void Node::set_billboard(bool billboard, Reach reach) const { set_flag(*this, flag::billboard, billboard, reach); }
bool Node::never_culled() const { return has_flag(*this, flag::never_culled); }
void Node::set_never_culled(bool never, Reach reach) const { set_flag(*this, flag::never_culled, never, reach); }
float Node::draw_distance() const { return column_value(*this, &NodeTable::draw_distances); }

void Node::set_draw_distance(float distance, Reach reach) const {
  check_amount("the draw distance", distance);
  set_column(*this, &NodeTable::draw_distances, std::abs(distance), reach);  // -0 would hash apart from 0
}

bool Node::detail_pinned() const { return has_flag(*this, flag::detail_pinned); }
void Node::set_detail_pinned(bool pinned, Reach reach) const { set_flag(*this, flag::detail_pinned, pinned, reach); }

std::optional<Bounds> Node::occluder() const { return attachment(*this, &SceneState::occluders); }

void Node::set_occluder(std::optional<Bounds> local) const {
  const auto [scene, slot] = locate(*this);
  if (local) {
    check_bounds("the occluder", *local);
  }
  attach(scene.nodes, scene.occluders, slot, local);
  scene.pending.states.mark(slot);
}

std::optional<Light> Node::light() const { return attachment(*this, &SceneState::lights); }

void Node::set_light(std::optional<Light> light) const {
  const auto [scene, slot] = locate(*this);
  if (light) {
    check_light(*light);
  }
  attach(scene.nodes, scene.lights, slot, light);
  scene.pending.lights = true;
}

std::optional<Lens> Node::lens() const { return attachment(*this, &SceneState::lenses); }

void Node::set_lens(std::optional<Lens> lens) const {
  const auto [scene, slot] = locate(*this);
  if (lens) {
    check_lens(*lens);
  }
  attach(scene.nodes, scene.lenses, slot, lens);
}

}  // namespace myriad
