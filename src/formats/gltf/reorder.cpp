#include "formats/gltf/reorder.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "formats/gltf/primitive.hpp"

namespace myriad::formats::gltf {
namespace {

/// Primitives that are tied to each other by the accessors that they share.
using Group = std::vector<const PrimitiveToCook*>;

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }
  std::size_t find(std::size_t item) {
    while (parents_[item] != item) {
      item = parents_[item] = parents_[parents_[item]];
    }
    return item;
  }
  void join(std::size_t first, std::size_t second) { parents_[find(first)] = find(second); }

 private:
  std::vector<std::size_t> parents_;
};

/// The places outside meshes that name accessors.
std::vector<Json> other_uses(const Document& document) {
  std::vector<Json> uses;
  for (const Json clip : document["animations"].items()) {
    for (const Json sampler : clip["samplers"].items()) {
      uses.insert(uses.end(), {sampler["input"], sampler["output"]});
    }
  }
  for (const Json skin : document["skins"].items()) {
    uses.push_back(skin["inverseBindMatrices"]);
  }
  for (const Json node : document["nodes"].items()) {
    for (const auto& [name, use] : node.extension(instancing_extension)["attributes"].members()) {
      uses.push_back(use);
    }
  }
  return uses;
}

/// The groups whose accessors may all change.
std::map<std::size_t, Group> reorderable_groups(const Document& document, std::span<const PrimitiveToCook> primitives) {
  // The sets hold the accessors, then the primitives, then one item for all that must not change.
  const Json accessors = document["accessors"];
  const std::size_t fixed = accessors.size() + primitives.size();
  DisjointSets sets{fixed + 1};
  const auto tie = [&](Json use, std::size_t item) {
    if (use) {
      sets.join(use.index_in(accessors), item);
    }
  };
  for (const Json use : other_uses(document)) {
    tie(use, fixed);
  }
  for (std::size_t index = 0; index < primitives.size(); ++index) {
    const Json source = primitives[index].source;
    const std::size_t item = accessors.size() + index;
    tie(source["indices"], item);
    for (const Json use : vertex_attributes(source)) {
      tie(use, item);
    }
    if (primitives[index].left_alone || !source["attributes"]["POSITION"]) {
      sets.join(item, fixed);
    }
  }
  std::map<std::size_t, Group> groups;
  for (std::size_t index = 0; index < primitives.size(); ++index) {
    groups[sets.find(accessors.size() + index)].push_back(&primitives[index]);
  }
  groups.erase(sets.find(fixed));
  return groups;
}

/// For each new vertex, an old one. Vertices that `new_numbers` has no number for get one, after all the others:
/// dropping them could make an accessor's `min` and `max` wrong.
Indices invert(Indices& new_numbers, std::size_t numbered) {
  Indices order(numbered);
  for (std::uint32_t old = 0; old < new_numbers.size(); ++old) {
    if (new_numbers[old] < numbered) {
      order[new_numbers[old]] = old;
    } else {
      new_numbers[old] = static_cast<std::uint32_t>(order.size());
      order.push_back(old);
    }
  }
  return order;
}

/// Renumbers vertices by their first use, and returns each one's old number.
Indices order_vertices(std::span<Indices* const> lists, std::size_t vertex_count) {
  Indices all;
  for (const Indices* list : lists) {
    all.insert(all.end(), list->begin(), list->end());
  }
  all.resize((all.size() + 2) / 3 * 3, all.front());  // meshoptimizer expects whole triangles
  Indices new_numbers(vertex_count);
  Indices order =
      invert(new_numbers, meshopt_optimizeVertexFetchRemap(new_numbers.data(), all.data(), all.size(), vertex_count));
  for (Indices* list : lists) {
    for (std::uint32_t& index : *list) {
      index = new_numbers[index];
    }
  }
  return order;
}

class Reorderer {
 public:
  Reorderer(Document& document, Rewrite& rewrite) : document_{document}, rewrite_{rewrite} {}

  void reorder(const Group& group) {
    std::set<std::size_t> vertex_counts;
    std::set<std::size_t> accessors;
    std::size_t indexed = 0;
    for (const PrimitiveToCook* primitive : group) {
      const std::size_t count = vertex_count(*primitive);
      vertex_counts.insert(count);
      for (const Json attribute : vertex_attributes(primitive->source)) {
        static_cast<void>(vertex_accessor(document_, attribute, count));
        accessors.insert(attribute.integer());
      }
      indexed += primitive->source["indices"] ? 1 : 0;
    }
    if (indexed == 0) {
      weld(group, accessors);
    } else {
      // A primitive with no indices relies on the vertices' order.
      reorder_indexed(group, accessors, indexed == group.size() && vertex_counts.size() == 1);
    }
  }

 private:
  std::size_t vertex_count(const PrimitiveToCook& primitive) {
    return document_.accessor(primitive.source["attributes"]["POSITION"]).count;
  }

  /// Blended triangles are drawn in the order that they are stored in, and the picture depends on it.
  bool may_order_triangles(const PrimitiveToCook& primitive) const {
    std::vector<Json> users = primitive.source.extension(variants_extension)["mappings"].items();
    users.push_back(primitive.source);
    return mode_of(primitive.source) == Mode::triangles && std::ranges::none_of(users, [&](Json user) {
             return user["material"] &&
                    user["material"].entry_in(document_["materials"])["alphaMode"].text_or("") == "BLEND";
           });
  }

  void order_triangles(Indices& indices, std::size_t vertex_count) {
    const Indices picked = picker_.pick(indices, vertex_count);
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size() / 3 * 3,
                                picked.empty() ? vertex_count : picked.size());
    if (!picked.empty()) {
      std::ranges::transform(indices, indices.begin(), [&](std::uint32_t index) { return picked[index]; });
    }
  }

  void reorder_indexed(const Group& group, const std::set<std::size_t>& accessors, bool may_order_vertices) {
    std::map<std::size_t, Group> users;
    for (const PrimitiveToCook* primitive : group) {
      if (const Json indices = primitive->source["indices"]) {
        users[indices.integer()].push_back(primitive);
      }
    }
    if (std::ranges::any_of(users, [&](const auto& entry) { return accessors.contains(entry.first); })) {
      return;  // an accessor that is both indices and an attribute cannot change
    }
    std::map<std::size_t, Indices> lists;
    std::vector<Indices*> all;
    for (const auto& [accessor, sharers] : users) {
      const std::size_t count = vertex_count(*sharers.front());
      all.push_back(&(lists[accessor] = read_indices(document_, sharers.front()->source["indices"], count)));
      if (std::ranges::all_of(sharers, [&](const PrimitiveToCook* user) { return may_order_triangles(*user); })) {
        order_triangles(*all.back(), count);
      }
    }
    if (may_order_vertices) {
      if (const Indices order = order_vertices(all, vertex_count(*group.front())); !std::ranges::is_sorted(order)) {
        gather(accessors, order);
      }
    }
    for (const auto& [accessor, indices] : lists) {
      if (indices != document_.accessor(accessor).read_indices()) {
        rewrite_.set_indices(accessor, indices);
      }
    }
  }

  /// Gives triangle lists indices, by joining vertices that are the same in every attribute and morph target.
  void weld(const Group& group, const std::set<std::size_t>& accessors) {
    const Accessor& places = document_.accessor(group.front()->source["attributes"]["POSITION"]);
    const auto is_list = [](const PrimitiveToCook* user) { return mode_of(user->source) == Mode::triangles; };
    if (!std::ranges::all_of(group, is_list) || places.count % 3 != 0) {
      return;
    }
    const auto are_alike = [&](std::uint32_t first, std::uint32_t second) {
      return std::ranges::all_of(accessors, [&](std::size_t number) {
        const Accessor& accessor = document_.accessor(number);
        return std::memcmp(accessor.element(first), accessor.element(second), accessor.element_size) == 0;
      });
    };
    document_.spend(group.front()->source, places.count * (sizeof(Vec3) + sizeof(std::uint32_t)));
    bool finite = true;
    const std::vector<Vec3> positions = places.read<Vec3>({}, finite);
    Indices indices(places.count);
    const std::size_t distinct = meshopt_generateVertexRemapCustom(
        indices.data(), nullptr, places.count, &positions[0].x, places.count, sizeof(Vec3), are_alike);
    if (distinct == places.count) {
      return;
    }
    const Indices originals = invert(indices, distinct);
    if (std::ranges::all_of(group, [&](const PrimitiveToCook* user) { return may_order_triangles(*user); })) {
      order_triangles(indices, distinct);
    }
    Indices order = order_vertices(std::array{&indices}, distinct);
    std::ranges::transform(order, order.begin(), [&](std::uint32_t vertex) { return originals[vertex]; });
    gather(accessors, order);
    const std::size_t added = rewrite_.add_indices(indices);
    for (const PrimitiveToCook* primitive : group) {
      (*primitive->rewritten)["indices"] = added;
    }
  }

  void gather(const std::set<std::size_t>& accessors, const Indices& order) {
    for (const std::size_t accessor : accessors) {
      rewrite_.gather(accessor, order);
    }
  }

  Document& document_;
  Rewrite& rewrite_;
  VertexPicker picker_;
};

}  // namespace

std::vector<Json> vertex_attributes(Json primitive) {
  std::vector<Json> sets = primitive["targets"].items();
  sets.insert(sets.begin(), primitive["attributes"]);
  std::vector<Json> attributes;
  for (const Json set : sets) {
    for (const auto& [name, attribute] : set.members()) {
      attributes.push_back(attribute);
    }
  }
  return attributes;
}

void reorder(Document& document, std::span<const PrimitiveToCook> primitives, Rewrite& rewrite) {
  Reorderer reorderer{document, rewrite};
  for (const auto& [key, group] : reorderable_groups(document, primitives)) {
    reorderer.reorder(group);
  }
}

}  // namespace myriad::formats::gltf
