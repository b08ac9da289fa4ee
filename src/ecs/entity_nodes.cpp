#include <algorithm>
#include <deque>
#include <myriad/entity_nodes.hpp>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "scene/handles.hpp"
#include "scene/prefetch.hpp"
#include "scene/slots.hpp"

namespace myriad::detail {
namespace {

using Properties = EntityNodes::Properties;
using Entities = std::span<const std::uint64_t>;
template <class Value>
using Read = EntityNodes::Read<Value>;

constexpr Properties queued = 128;
constexpr Properties values_of_a_node =
    EntityNodes::position | EntityNodes::rotation | EntityNodes::scale | EntityNodes::color | EntityNodes::custom;
constexpr std::size_t page_entries = 4096;
/// Entities lie scattered in memory, so they are taken this many at a time, and their cache misses overlap.
constexpr std::size_t batch_size = 64;

/// Nodes and their entities, side by side as bulk calls want them.
struct Pairs {
  std::vector<Node> nodes;
  std::vector<std::uint64_t> entities;

  void add(Node node, std::uint64_t entity) {
    nodes.push_back(node);
    entities.push_back(entity);
  }
  void clear() {
    nodes.clear();
    entities.clear();
  }
};

/// Takes values from a reader to the scene's bulk calls.
class BulkWriter {
 public:
  static void write(Scene& scene, std::span<const Node> nodes, Entities entities, const Read<DVec3>& read) {
    scene.edit_positions(nodes, in_runs(entities, read));
  }
  static void write(Scene& scene, std::span<const Node> nodes, Entities entities, const Read<Pose>& read) {
    scene.edit_poses(nodes, in_runs(entities, read));
  }
  void write(Scene& scene, std::span<const Node> nodes, Entities entities, const Read<Color>& read) {
    scene.set_colors(nodes, gather(scene, entities, read));
  }
  void write(Scene& scene, std::span<const Node> nodes, Entities entities, const Read<Vec4>& read) {
    scene.set_customs(nodes, gather(scene, entities, read));
  }

 private:
  template <class Value>
  static BulkEdit<Value> in_runs(Entities entities, const Read<Value>& read) {
    return [entities, &read](std::size_t first, std::span<Value> values) {
      read(entities.subspan(first, values.size()), values);
    };
  }

  template <class Value>
  std::span<const Value> gather(const Scene& scene, Entities entities, const Read<Value>& read) {
    auto& scratch = std::get<std::vector<Value>>(scratch_);
    scratch.resize(std::max(scratch.size(), entities.size()));
    const std::span values = std::span{scratch}.first(entities.size());
    parallel_for(*scene.options().jobs, entities.size(), 4096, [&](std::size_t begin, std::size_t end) {
      read(entities.subspan(begin, end - begin), values.subspan(begin, end - begin));
    });
    return values;
  }

  std::tuple<std::vector<Color>, std::vector<Vec4>> scratch_;
};

void remove_if_alive(const Node& node) {
  if (is_alive(node)) {
    const auto [scene, slot] = locate(node);
    remove_node(scene, slot);
  }
}

}  // namespace

class EntityNodes::State {
  friend EntityNodes;

  struct Entry {
    std::uint64_t entity = 0;
    std::uint32_t slot = none;
    Properties changed = 0;
  };
  struct Feed {
    Properties properties;
    Reader reader;
  };

  /// With no properties, the entity lost its part.
  struct Event {
    std::uint64_t entity = 0;
    Properties properties = 0;
  };

  void note(const Event& event) {
    if (const Entry* entry = place_of(event.entity)) {
      prefetch(*entry);
    }
    events_.push_back(event);
    if (events_.size() >= batch_size) {
      take_events();
    }
  }

  void take_events() {
    if (events_.empty()) {
      return;
    }
    for (const auto& [entity, properties] : events_) {
      if (const Entry* entry = properties == 0 ? find(entity) : nullptr; entry != nullptr && entry->slot != none) {
        prefetch(by_slot_.entities[entry->slot]);
        prefetch(by_slot_.nodes[entry->slot]);
      }
    }
    for (const auto& [entity, properties] : events_) {
      Entry* entry = properties == part ? &entry_for(entity) : find(entity);
      if (properties == part) {
        entry->entity = entity;
        mark(*entry, part);
      } else if (entry != nullptr && properties == 0) {
        lose_part(*entry);
      } else if (entry != nullptr && entry->slot != none) {
        mark(*entry, properties);
      }
    }
    events_.clear();
  }

  void lose_part(Entry& entry) {
    if (const Node node = node_at(entry)) {
      to_remove_.push_back(node);
      unlink(node);
    }
    entry.slot = none;
    entry.changed &= queued;
  }

  /// Pages are made on demand, as ids may lie far apart. An entry never moves.
  Entry& entry_for(std::uint64_t entity) {
    const std::size_t index = entity & index_mask_;
    pages_.resize(std::max(pages_.size(), (index / page_entries) + 1));
    std::vector<Entry>& page = pages_[index / page_entries];
    page.resize(page_entries);
    return page[index % page_entries];
  }

  /// Null if its page was never made. Another entity may have it.
  Entry* place_of(std::uint64_t entity) {
    const std::size_t index = entity & index_mask_;
    const bool has_page = index / page_entries < pages_.size() && !pages_[index / page_entries].empty();
    return has_page ? &pages_[index / page_entries][index % page_entries] : nullptr;
  }

  Entry* find(std::uint64_t entity) {
    Entry* entry = place_of(entity);
    return entry != nullptr && entry->entity == entity ? entry : nullptr;
  }

  /// It may be stale, if the user removed it; and then another entity's node may have taken its slot.
  [[nodiscard]] Node node_at(const Entry& entry) const {
    return entry.slot != none && by_slot_.entities[entry.slot] == entry.entity ? by_slot_.nodes[entry.slot] : Node{};
  }

  [[nodiscard]] Node living_node(std::uint64_t entity) {
    take_events();
    const Entry* entry = find(entity);
    const Node node = entry != nullptr ? node_at(*entry) : Node{};
    return is_alive(node) ? node : Node{};
  }

  void mark(Entry& entry, Properties properties) {
    if ((entry.changed & queued) == 0) {
      queue_.push_back(&entry);
    }
    entry.changed |= properties | queued;
  }

  void unlink(Node node) {
    by_slot_.nodes[Access::ref(node).index] = {};
    all_outdated_ = true;
  }

  /// In the order of their slots, so that bulk calls write the scene's columns from end to end.
  const Pairs& all() {
    if (all_outdated_) {
      all_.clear();
      for (std::size_t slot = 0; slot < by_slot_.nodes.size(); ++slot) {
        if (by_slot_.nodes[slot]) {
          all_.add(by_slot_.nodes[slot], by_slot_.entities[slot]);
        }
      }
      all_outdated_ = false;
    }
    return all_;
  }

  const Pairs& those_with_changed(Properties properties) {
    if ((all_changed_ & properties) != 0) {
      return all();
    }
    some_.clear();
    for (const Entry* entry : queue_) {
      if (const Node node = (entry->changed & properties) != 0 ? node_at(*entry) : Node{}) {
        some_.add(node, entry->entity);
      }
    }
    return some_;
  }

  /// Keeps the first error for the end of `sync`.
  template <class Change>
  void attempt(std::uint64_t entity, const Change& change) {
    try {
      change();
    } catch (const Error& error) {
      std::string_view cause = error.what();
      if (cause.starts_with("nodes[0]")) {  // the place in a list of one
        cause.remove_prefix(cause.find(' ') + 1);
      }
      if (!first_error_) {
        first_error_.emplace(error.code(), "entity " + std::to_string(entity) + ": " + std::string{cause});
      }
    }
  }

  void apply_part(Scene& scene, Entry& entry, const Part& wanted) {
    if (const Node node = node_at(entry); is_alive(node)) {
      const auto [state, slot] = locate(node);
      assign_part(state, slot, checked_part(state, wanted.mesh, wanted.material, wanted.levels));
      return;
    }
    const Node node = scene.add({.mesh = wanted.mesh, .material = wanted.material, .levels = wanted.levels});
    if (const Node stale = node_at(entry)) {
      unlink(stale);
    }
    const std::uint32_t slot = Access::ref(node).index;
    by_slot_.nodes.resize(std::max<std::size_t>(by_slot_.nodes.size(), slot + 1));
    by_slot_.entities.resize(by_slot_.nodes.size());
    by_slot_.nodes[slot] = node;
    by_slot_.entities[slot] = entry.entity;
    entry.slot = slot;
    entry.changed |= values_of_a_node;
    all_outdated_ = true;
    if (on_added_) {
      added_.emplace_back(entry.entity, node);
    }
  }

  void apply(Scene& scene, Properties /*part*/, const Read<Part>& read) {
    if ((all_changed_ & part) != 0) {
      for (const std::uint64_t entity : all().entities) {
        mark(entry_for(entity), part);
      }
    }
    std::vector<Entry*> changed;
    std::ranges::copy_if(queue_, std::back_inserter(changed),
                         [](Entry* entry) { return (entry->changed & part) != 0; });
    for (std::size_t first = 0; first < changed.size(); first += batch_size) {
      apply_parts(scene, std::span{changed}.subspan(first, std::min(batch_size, changed.size() - first)), read);
    }
  }

  void apply_parts(Scene& scene, std::span<Entry* const> batch, const Read<Part>& read) {
    std::array<std::uint64_t, batch_size> entities{};
    std::array<Part, batch_size> parts;
    std::ranges::transform(batch, entities.begin(), &Entry::entity);
    bool is_read = true;
    try {
      read(std::span{entities}.first(batch.size()), std::span{parts}.first(batch.size()));
    } catch (const Error&) {
      is_read = false;  // reading one by one lets the others through
    }
    for (std::size_t index = 0; index < batch.size(); ++index) {
      attempt(entities.at(index), [&] {
        if (!is_read) {
          read({&entities.at(index), 1}, {&parts.at(index), 1});
        }
        apply_part(scene, *batch[index], parts.at(index));
      });
    }
  }

  template <class Value>
  void apply(Scene& scene, Properties properties, const Read<Value>& read) {
    const Pairs& pairs = those_with_changed(properties);
    try {
      if (!pairs.nodes.empty()) {
        writer_.write(scene, pairs.nodes, pairs.entities, read);
      }
    } catch (const Error&) {
      // The user removed a node, or a value is bad. Writing one by one lets the others through.
      for (std::size_t index = 0; index < pairs.nodes.size(); ++index) {
        const Node& node = pairs.nodes[index];
        const std::uint64_t& entity = pairs.entities[index];
        if (is_alive(node)) {
          attempt(entity, [&] { writer_.write(scene, {&node, 1}, {&entity, 1}, read); });
        } else {
          unlink(node);
        }
      }
    }
  }

  void remove_pending() {
    take_events();
    constexpr std::size_t ahead = 8;
    const SceneState* scene = find_scene(scene_);
    for (std::size_t index = 0; index < to_remove_.size(); ++index) {
      if (scene != nullptr && index + ahead < to_remove_.size()) {
        if (const std::uint32_t slot = Access::ref(to_remove_[index + ahead]).index; slot < scene->nodes.size()) {
          prefetch_slot(scene->nodes, slot);
        }
      }
      remove_if_alive(to_remove_[index]);
    }
    to_remove_.clear();
  }

  std::uint64_t index_mask_ = 0;
  std::uint32_t scene_ = 0;
  std::vector<Feed> feeds_;  // the part's is first, as it adds the nodes
  std::function<void(std::uint64_t, Node)> on_added_;
  std::vector<std::vector<Entry>> pages_;  // by the entity's index
  Pairs by_slot_;                          // with empty nodes in the gaps
  Pairs all_;
  bool all_outdated_ = false;

  // What waits for `sync`.
  std::vector<Event> events_;
  std::vector<Entry*> queue_;
  Properties all_changed_ = 0;
  std::vector<Node> to_remove_;
  std::deque<std::pair<std::uint64_t, Node>> added_;
  std::optional<Error> first_error_;

  Pairs some_;
  BulkWriter writer_;
};

EntityNodes::EntityNodes(std::uint64_t index_mask) : state_{std::make_shared<State>()} {
  state_->index_mask_ = index_mask;
}

EntityNodes::~EntityNodes() {
  state_->remove_pending();
  std::ranges::for_each(state_->by_slot_.nodes, remove_if_alive);
}

void EntityNodes::add_reader(Properties properties, Reader reader) {
  std::vector<State::Feed>& feeds = state_->feeds_;
  for (const State::Feed& feed : feeds) {
    if (const auto both = static_cast<Properties>(feed.properties & properties); both != 0) {
      constexpr std::array names{"part", "position", "rotation", "scale", "colour", "custom data"};
      fail(ErrorCode::invalid_argument, "the {} is mirrored already, and can come from one component only",
           names.at(std::countr_zero(both)));
    }
  }
  feeds.insert(properties == part ? feeds.begin() : feeds.end(), {properties, std::move(reader)});
}

void EntityNodes::on_added(std::function<void(std::uint64_t, Node)> callback) {
  state_->on_added_ = std::move(callback);
}

void EntityNodes::changed(std::uint64_t entity, Properties properties) { state_->note({entity, properties}); }

void EntityNodes::all_changed(Properties properties) { state_->all_changed_ |= properties; }

void EntityNodes::lost_part(std::uint64_t entity) { state_->note({entity}); }

void EntityNodes::lost_all() { EntityNodes{state_->index_mask_}.state_.swap(state_); }

void EntityNodes::sync(Scene& scene) {
  State& state = *state_;
  if (const std::uint32_t id = Access::state(scene).id; state.scene_ == 0) {
    state.scene_ = id;
  } else if (state.scene_ != id) {
    fail(ErrorCode::invalid_argument, "a bridge serves one scene, and was first given another");
  }
  state.first_error_.reset();
  state.remove_pending();
  for (const State::Feed& feed : state.feeds_) {
    std::visit([&](const auto& read) { state.apply(scene, feed.properties, read); }, feed.reader);
  }
  for (State::Entry* entry : state.queue_) {
    if ((std::exchange(entry->changed, 0) & teleport) != 0 && is_alive(state.node_at(*entry))) {
      state.node_at(*entry).teleport();
    }
  }
  state.queue_.clear();
  state.all_changed_ = 0;

  // The callback may edit or destroy the registry, the scene and the bridge, or replace itself.
  const std::shared_ptr<State> kept = state_;
  const std::optional<Error> first_error = state.first_error_;
  const auto callback = state.added_.empty() ? nullptr : state.on_added_;
  while (!state.added_.empty()) {  // one at a time, so that the rest wait for the next `sync` if it throws
    const auto [entity, node] = state.added_.front();
    state.added_.pop_front();
    if (state.living_node(entity) == node) {
      callback(entity, node);
    }
  }
  if (first_error) {
    fail(first_error->code(), "{}", first_error->what());
  }
}

Node EntityNodes::node_of(std::uint64_t entity) const { return state_->living_node(entity); }

std::optional<std::uint64_t> EntityNodes::entity_of(Node node) const {
  state_->take_events();
  const Pairs& pairs = state_->by_slot_;
  const std::uint32_t slot = Access::ref(node).index;
  return is_alive(node) && slot < pairs.nodes.size() && pairs.nodes[slot] == node ? std::optional{pairs.entities[slot]}
                                                                                  : std::nullopt;
}

}  // namespace myriad::detail
