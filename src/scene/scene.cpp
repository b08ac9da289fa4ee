#include <myriad/scene.hpp>

#include "scene/checks.hpp"
#include "scene/handles.hpp"
#include "scene/motions.hpp"
#include "scene/part_bounds.hpp"
#include "scene/prefetch.hpp"
#include "scene/provenance.hpp"
#include "scene/rig_events.hpp"
#include "scene/slots.hpp"
#include "scene/worlds.hpp"

namespace myriad {

using namespace detail;

namespace {

NodeRecipe checked_recipe(const SceneState& scene, const NodeDesc& desc) {
  check_color("color", desc.color);
  // The caller has just written the name as two words. Read as one, it would wait for all earlier stores.
  return {desc.name.empty() ? std::string_view{} : desc.name,
          checked_part(scene, desc.mesh, desc.material, desc.levels),
          optional_ref_in(scene, desc.parent).index,
          desc.color,
          !desc.visible,
          desc.layers,
          desc.label,
          desc.world ? checked_world(scene, desc.world, Access::ref(desc.parent).index) : no_world};
}

template <class Matrix>
std::vector<Node> add_from_matrices(SceneState& scene, const NodeDesc& desc, std::span<const Matrix> matrices) {
  const NodeRecipe recipe = checked_recipe(scene, desc);
  require_slots(scene.nodes, matrices.size());
  const std::vector<LocalPose> poses = decompose_all(*scene.options.jobs, "parent_from_local", matrices);
  std::vector<Node> copies;
  copies.reserve(poses.size());
  for (const LocalPose& pose : poses) {
    copies.push_back(node_at(scene, add_node(scene, recipe, pose)));
  }
  return copies;
}

std::vector<Node> nodes_without(const SceneState& scene, std::uint16_t unwanted_flags) {
  std::vector<Node> nodes;
  for (std::uint32_t slot = 0; slot < scene.nodes.size(); ++slot) {
    if (scene.nodes.is_node(slot) && !scene.nodes.has(slot, unwanted_flags)) {
      nodes.push_back(node_at(scene, slot));
    }
  }
  return nodes;
}

template <class H>
std::vector<H> all_of_kind(const SceneState& scene) {
  const auto& pool = scene.*Kind<H>::pool;
  std::vector<H> handles;
  handles.reserve(pool.count());
  pool.for_each([&](std::uint32_t index) { handles.push_back(handle_of<H>(scene, pool.ref(index))); });
  return handles;
}

}  // namespace

Scene::Scene(SceneOptions options) : state_{std::make_unique<SceneState>(std::move(options))} {}
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

const SceneOptions& Scene::options() const { return Access::state(*this).options; }
DVec3 Scene::up() const { return Access::state(*this).up(); }

Node Scene::add(const NodeDesc& desc) {
  SceneState& scene = Access::state(*this);
  require_slots(scene.nodes, 1);
  return node_at(scene,
                 add_node(scene, checked_recipe(scene, desc), checked_pose(desc.position, desc.rotation, desc.scale)));
}

std::vector<Node> Scene::add_copies(const NodeDesc& desc, std::span<const Mat4> parent_from_local) {
  return add_from_matrices(Access::state(*this), desc, parent_from_local);
}

std::vector<Node> Scene::add_copies(const NodeDesc& desc, std::span<const DMat4> parent_from_local) {
  return add_from_matrices(Access::state(*this), desc, parent_from_local);
}

void Scene::remove(Node node) {
  SceneState& scene = Access::state(*this);
  if (const std::uint32_t slot = Access::filled_ref(node).index; slot < scene.nodes.size()) {
    prefetch(scene.nodes.appearances[slot]);
  }
  remove_node(scene, ref_in(scene, node).index);
  if (scene.provenance) {
    scene.provenance->removal_ended(*this);
  }
}

void Scene::remove(std::span<const Node> nodes) {
  SceneState& scene = Access::state(*this);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    inside("nodes", index, [&] { ref_in(scene, nodes[index]); });
  }
  for (const Node& node : nodes) {
    if (still_in(scene, node)) {
      remove_node(scene, Access::ref(node).index);
    }
  }
  if (scene.provenance) {
    scene.provenance->removal_ended(*this);
  }
}

void Scene::clear() {
  SceneState& scene = Access::state(*this);
  scene.nodes = NodeTable{.last_generation = scene.nodes.last_generation};
  scene.environment.reset();
  scene.sky.reset();
  scene.fog.reset();
  scene.lights.clear();
  scene.occluders.clear();
  scene.lenses.clear();
  scene.run_plugins(&Plugin::cleared);
  scene.sprites.clear();
  scene.sprite_tally = {};
  scene.pose_bounds.clear();
  reset_rigs(scene);
  scene.motions->by_slot.clear();
  scene.provenance.reset();
  scene.interpolation = {.in_step = scene.interpolation.in_step};
  scene.meshes.clear();
  scene.materials.clear();
  scene.textures.clear();
  scene.level_groups.clear();
  scene.shaders.clear();
  scene.customisations.clear();
  scene.appearances.clear();
  scene.models.clear();
  scene.worlds.clear();
  scene.appearance_index = {};
  scene.stale = {};
  scene.known_worlds = {};
  scene.query_tree.reset();
  scene.pending = Changes{.lights = true, .cleared = true};
}

double Scene::time() const { return Access::state(*this).time; }

void Scene::advance(double seconds) {
  check_number("the time step", seconds);
  SceneState& scene = Access::state(*this);
  const double step = scene.paused ? 0 : seconds * scene.time_scale;
  check_number("the time step times the time scale", step);
  scene.real_time += seconds;
  if (step != 0) {
    scene.run_plugins(&Plugin::before_clock);
    scene.time += step;
    scene.run_plugins(&Plugin::after_clock);
  }
}

double Scene::time_scale() const { return Access::state(*this).time_scale; }

void Scene::set_time_scale(double scale) {
  if (!std::isfinite(scale) || scale < 0) {
    fail(ErrorCode::invalid_argument, "the time scale is {}, but must be finite and 0 or more", scale);
  }
  Access::state(*this).time_scale = scale;
}

bool Scene::paused() const { return Access::state(*this).paused; }
void Scene::set_paused(bool paused) { Access::state(*this).paused = paused; }
double Scene::real_time() const { return Access::state(*this).real_time; }

void Scene::set_real_time(double seconds) {
  check_number("the real time", seconds);
  Access::state(*this).real_time = seconds;
}

bool Scene::owns(const Handle& handle) const { return Access::scene(handle) == Access::state(*this).id; }
std::size_t Scene::node_count() const { return Access::state(*this).nodes.node_count; }
std::vector<Node> Scene::nodes() const { return nodes_without(Access::state(*this), 0); }
std::vector<Node> Scene::roots() const { return nodes_without(Access::state(*this), flag::has_parent); }
std::vector<Mesh> Scene::meshes() const { return all_of_kind<Mesh>(Access::state(*this)); }
std::vector<Material> Scene::materials() const { return all_of_kind<Material>(Access::state(*this)); }
std::vector<Texture> Scene::textures() const { return all_of_kind<Texture>(Access::state(*this)); }
std::vector<Model> Scene::models() const { return all_of_kind<Model>(Access::state(*this)); }

std::vector<World> Scene::worlds() const { return all_of_kind<World>(Access::state(*this)); }

std::vector<Node> Scene::lights() const {
  const SceneState& scene = Access::state(*this);
  std::vector<Node> nodes;
  nodes.reserve(scene.lights.size());
  for (const auto& [slot, light] : scene.lights) {
    nodes.push_back(node_at(scene, slot));
  }
  return nodes;
}

std::vector<Camera> Scene::cameras() const {
  const SceneState& scene = Access::state(*this);
  std::vector<Camera> cameras;
  cameras.reserve(scene.lenses.size());
  for (const auto& [slot, lens] : scene.lenses) {
    cameras.push_back({.lens = lens, .node = node_at(scene, slot)});
  }
  return cameras;
}

Node Scene::find(std::string_view name) const {
  const SceneState& scene = Access::state(*this);
  for (std::uint32_t slot = 0; slot < scene.nodes.size(); ++slot) {
    if (scene.nodes.is_node(slot) && scene.nodes.names[slot] == name) {
      return node_at(scene, slot);
    }
  }
  return {};
}

Node Scene::node_with_id(std::uint32_t id) const {
  const SceneState& scene = Access::state(*this);
  return id - 1 < scene.nodes.size() && scene.nodes.is_node(id - 1) ? node_at(scene, id - 1) : Node{};
}

Bounds Scene::bounds() const {
  SceneState& scene = Access::state(*this);
  return bounds_of_parts(
      scene, [&](std::uint32_t slot, const AppearanceKey&) { return !scene.nodes.has(slot, flag::hidden_in_world); });
}

}  // namespace myriad
