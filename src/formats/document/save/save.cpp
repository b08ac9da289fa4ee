#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "formats/document/save/layout.hpp"
#include "formats/document/save/record_builder.hpp"
#include "formats/document/scene_watch.hpp"
#include "formats/progress.hpp"
#include "scene/handles.hpp"

namespace myriad {
namespace formats::document {
namespace {

using detail::none;

/// The nodes that one kind of warning is about.
struct NodeWarning {
  std::size_t count = 0;
  std::string first;

  void add(const std::string& name) { first = count++ == 0 ? name : first; }
  void add_to(std::string_view what, std::vector<std::string>& warnings) const {
    if (count != 0) {
      warnings.push_back(fmt::format("the node {}{} {}", quote(first),
                                     count > 1 ? fmt::format(" (and {} more)", count - 1) : "", what));
    }
  }
};

const Record* record_of(const std::optional<Decoded>& decoded) { return decoded ? &decoded->record : nullptr; }

class Saver {
 public:
  Saver(const Scene& scene, const std::filesystem::path& file, const SaveOptions& options)
      : scene_{scene},
        state_{detail::Access::state(scene)},
        source_map_{source_map_of(scene)},
        options_{options},
        destination_{file, warnings_},
        order_{scene, options},
        namer_{scene, destination_, warnings_},
        records_{scene, options, order_, namer_, destination_} {}

  SaveReport run() {
    report(options_.on_progress, 0);
    find_models();
    records_.choose_setting_nodes();
    find_plain_prefabs();
    pack_assets();
    const std::vector<std::string> text = write();
    report(options_.on_progress, 0.9);
    namer_.warn_of_unused();
    std::vector<Node> roots;
    for (std::uint32_t entry = 0; entry < order_.entries.size(); entry = order_.entries[entry].end) {
      roots.push_back(detail::node_at(detail::Access::state(scene_), order_.entries[entry].slot));
    }
    return {destination_.commit(text), std::move(warnings_), destination_.old_companions(), std::move(roots)};
  }

 private:
  void find_models() {
    for (const auto& player : order_.players) {
      if (const detail::Ref model = player.second.asset->model) {
        namer_.use(detail::handle_of<Model>(state_, model));
      }
    }
    order_.find_plain_copies(scene_, options_.camera, [&](std::uint32_t entry) {
      const std::optional<Decoded> old = records_.original(entry);
      const bool named_one = old && old->record.parts.size() == 1 && is_model_name(old->record.parts.front().mesh);
      return named_one ? old->record.surface : Surface{};
    });
  }

  /// Whether the entry's children, but for those of its model, are in turn the unedited nodes of this JSON.
  bool has_children_of(std::uint32_t entry, const std::function<bool(std::uint32_t child)>& is_next) const {
    const auto& entries = order_.entries;
    for (std::uint32_t child = entry + 1; child < entries[entry].end; child = entries[child].end) {
      if (!entries[child].implied && (!unedited_[child] || !is_next(child))) {
        return false;
      }
    }
    return true;
  }

  bool holds_its_prefab(std::uint32_t entry, const std::string& path) {
    const Origin& link = source_map_.origin(order_.entries[entry].slot);
    std::size_t count = 0;
    const bool holds_the_root = has_children_of(entry, [&](std::uint32_t child) {
      const Origin& origin = source_map_.origin(order_.entries[child].slot);
      ++count;
      return count == 1 && origin.source->files == link.source->files &&
             origin.source->prefab_path == normal_path(path) && origin.json() == origin.source->text.root()["root"];
    });
    return holds_the_root && count == 1 && destination_.reaches(link.source->files.get(), path);
  }

  bool holds_its_children(std::uint32_t entry, Json children) const {
    Entries expected{children};
    return has_children_of(entry,
                           [&](std::uint32_t child) {
                             return expected.next() &&
                                    expected.value() == source_map_.origin(order_.entries[child].slot).json();
                           }) &&
           !expected.next();
  }

  /// A prefab has no overrides, so a copy that was edited is written out. From the leaves up.
  void find_plain_prefabs() {
    auto& entries = order_.entries;
    unedited_.resize(entries.size());
    for (auto entry = static_cast<std::uint32_t>(entries.size()); entry-- > 0;) {
      const Origin& origin = source_map_.origin(entries[entry].slot);
      const bool in_prefab = origin.source && !origin.source->prefab_path.empty();
      if (!in_prefab && !origin.has_prefab) {
        continue;
      }
      const Decoded old = *records_.original(entry);
      entries[entry].names_prefab = origin.has_prefab && holds_its_prefab(entry, old.record.prefab);
      unedited_[entry] = in_prefab && (origin.has_prefab || holds_its_children(entry, old.children)) &&
                         records_.describe(entry, &old.record) == old.record;
    }
    for (SaveOrder::Entry& entry : entries) {
      entry.implied = entry.implied ||
                      (entry.parent != none && (entries[entry.parent].names_prefab || entries[entry.parent].implied));
    }
  }

  void pack_assets() {
    namer_.start_packing();
    for (std::uint32_t entry = 0; entry < order_.entries.size(); ++entry) {
      if (!order_.entries[entry].implied) {
        records_.pack(entry);
      }
    }
    report(options_.on_progress, 0.1);
    namer_.finish_packing(options_.jobs ? options_.jobs : scene_.options().jobs);
  }

  [[nodiscard]] bool has_written_child(std::uint32_t entry) const {
    const auto& entries = order_.entries;
    std::uint32_t child = entry + 1;
    while (child < entries[entry].end && entries[child].implied) {
      child = entries[child].end;
    }
    return child < entries[entry].end;
  }

  /// A document has one set of top-level keys. Those of the first document that was opened are kept.
  void warn_of_other_heads() {
    for (std::size_t index = 1; index < source_map_.heads.size(); ++index) {
      const SourceMap::Head& head = source_map_.heads[index];
      for (Entries entries{head.source.expired() ? Json{} : head.text->root()}; entries.next();) {
        constexpr Words<7> known{"version", "name", "nodes", "root", "guid", "$schema", added_key};
        if (std::ranges::find(known, entries.key()) == known.end() && entries.value().printed() != "[]") {
          warnings_.push_back(
              fmt::format("{} of a document that was opened into this one is not saved", quote(entries.key())));
        }
      }
    }
  }

  void open_document(bool has_nodes) {
    const Json original = source_map_.heads.empty() ? Json{} : source_map_.heads.front().text->root();
    Reading reading;
    reading.quiet = true;
    const DecodedHead old = original ? decode_head(reading, original) : DecodedHead{};
    HeadRecord now = records_.head(options_.name.value_or(old.record.name));
    now.default_sun = order_.has_light ? old.record.default_sun : now.default_sun;
    const bool was_prefab = old.nodes.is(Kind::object);
    const bool has_one_root = !order_.entries.empty() && order_.entries.front().end == order_.entries.size();
    if (was_prefab && !has_one_root) {
      warnings_.emplace_back("a prefab has one root, so this one is saved as a scene, which cannot be linked to");
    }
    layout_.open_document(original, old.record, now, was_prefab && has_one_root, has_nodes);
    warn_of_other_heads();
  }

  std::vector<std::string> write() {
    const std::optional<Record> lone = records_.settings_only_node();
    open_document(lone || !order_.entries.empty());
    if (lone) {
      layout_.open_node(Layout::text_of({}, nullptr, *lone, false, layout_.indent()));
    }
    write_nodes();
    while (layout_.depth() > 0) {
      layout_.close();
    }
    return layout_.take();
  }

  /// It is large, so it is made where it stays.
  struct Described {
    Described(RecordBuilder& records, std::uint32_t index, std::size_t levels)
        : entry{index}, depth{levels}, old{records.original(index)}, now{records.describe(index, record_of(old))} {}
    std::uint32_t entry;
    std::size_t depth;
    std::optional<Decoded> old;
    Record now;
    Layout::NodeText text;
  };

  /// Encodes them on all cores, and writes them in order. `top` is the layout's depth among the roots.
  void write_batch(std::vector<Described>& batch, std::size_t top, std::size_t top_indent) {
    const auto& entries = order_.entries;
    JobRunner& jobs = options_.jobs ? *options_.jobs : *scene_.options().jobs;
    parallel_for(jobs, batch.size(), 64, [&](std::size_t begin, std::size_t end) {
      for (auto& [entry, depth, old, now, text] : std::span{batch}.subspan(begin, end - begin)) {
        text = Layout::text_of(source_map_.origin(entries[entry].slot).json(), record_of(old), now,
                               has_written_child(entry), top_indent + (Layout::indent_step * depth));
      }
    });
    for (Described& node : batch) {
      while (layout_.depth() > top + node.depth) {
        layout_.close();
      }
      layout_.open_node(std::move(node.text));
    }
    batch.clear();
  }

  void write_nodes() {
    const auto& entries = order_.entries;
    NodeWarning unlinked;
    NodeWarning unresolved;
    NodeWarning not_utf8;
    const std::size_t top = layout_.depth();
    const std::size_t top_indent = layout_.indent();
    std::vector<std::uint32_t> ancestors;
    std::vector<Described> batch;
    for (std::uint32_t entry = 0; entry < entries.size(); ++entry) {
      if (entry % 4096 == 0) {
        report(options_.on_progress, 0.3 + (0.6 * entry / static_cast<double>(entries.size())));
      }
      if (entries[entry].implied) {
        continue;
      }
      if (constexpr std::size_t most = 1024; batch.size() == most) {
        write_batch(batch, top, top_indent);
      }
      const Origin& origin = source_map_.origin(entries[entry].slot);
      while (!ancestors.empty() && ancestors.back() != entries[entry].parent) {
        ancestors.pop_back();
      }
      const Record& now = batch.emplace_back(records_, entry, ancestors.size()).now;
      ancestors.push_back(entry);
      if (origin.has_prefab && now.prefab.empty()) {
        unlinked.add(now.node.name);
      }
      if (records_.parts_left_out() != 0) {
        unresolved.add(now.node.name);
      }
      if (!is_utf8(now.node.name)) {
        not_utf8.add(now.node.name);
      }
    }
    write_batch(batch, top, top_indent);
    unlinked.add_to("no longer links to its prefab, whose nodes are saved below it as they are now", warnings_);
    unresolved.add_to("has a part whose mesh, material or levels were removed, which is not saved", warnings_);
    not_utf8.add_to("has a name that is not UTF-8, and is saved with U+FFFD for the bytes at fault", warnings_);
  }

  const Scene& scene_;
  const detail::SceneState& state_;
  const SourceMap& source_map_;
  const SaveOptions& options_;
  std::vector<std::string> warnings_;
  Destination destination_;
  SaveOrder order_;
  AssetNamer namer_;
  RecordBuilder records_;
  Layout layout_;
  std::vector<bool> unedited_;  // by entry: it and all below it are as a prefab made them
};

}  // namespace
}  // namespace formats::document

SaveReport save_document(const Scene& scene, const std::filesystem::path& file, const SaveOptions& options) {
  using formats::document::SceneWatch;
  const SceneWatch watch{scene, SceneWatch::Job::save};
  SaveOptions watched = options;
  watched.skip = watch.checked(options.skip);
  watched.on_progress = watch.checked(options.on_progress);
  SaveReport report = formats::document::Saver{scene, file, watched}.run();
  if (options.on_progress) {
    options.on_progress(1);  // too late to stop
  }
  return report;
}

}  // namespace myriad
