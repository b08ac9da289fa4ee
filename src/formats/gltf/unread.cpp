// Finds what a save would drop. The JSON index marks each value that the reader asks for, so no list of known keys has
// to be kept up to date.
#include <algorithm>

#include "formats/export/extension.hpp"
#include "formats/gltf/compression.hpp"
#include "formats/gltf/metadata.hpp"
#include "formats/gltf/reader.hpp"
#include "formats/gltf/stored_levels.hpp"

namespace myriad::formats::gltf {
namespace {

/// The keys of glTF's own objects lie no deeper.
constexpr std::size_t deepest = 10;

bool is_one_of(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

class UnreadFinder {
 public:
  UnreadFinder(Document& document, bool is_saved) : document_{document}, is_saved_{is_saved} {}

  /// In `storage`, a save writes all anew, so only names, extras and unknown extensions are lost.
  void search(Json container, bool storage) {
    const bool in_extensions = !keys_.empty() && keys_.back() == "extensions";
    const bool in_array = container.is(Kind::array);
    for (std::size_t index = 0; index < container.entry_count(); ++index) {
      const auto [key, value, asked] = container.entry(index);
      const bool holds_more = value.kind() >= Kind::array;
      if (in_array && !holds_more) {
        return;  // numbers or names, which are read together
      }
      if (!value || (asked && (!holds_more || (value.is(Kind::array) && value.entry_count() > 0 &&
                                               value.entry(0).value.kind() < Kind::array)))) {
        continue;
      }
      keys_.push_back(key);
      const bool says_nothing = holds_more && value.entry_count() == 0;
      if ((in_extensions && !is_known_extension(key)) || (!says_nothing && !asked && is_lost(key, storage))) {
        note(value);
      } else if (holds_more && !says_nothing && keys_.size() < deepest &&
                 !is_one_of(key, {"extras", saved::extension_name, levels_extension})) {
        const bool of_root = keys_.size() == 1;
        search(value, storage || key == draco_extension ||
                          (of_root && is_one_of(key, {"accessors", "bufferViews", "buffers", "samplers"})));
      }
      keys_.pop_back();
    }
  }

 private:
  [[nodiscard]] bool is_lost(std::string_view key, bool storage) const {
    if (storage || is_saved_) {
      return key == "extras" || (key == "name" && !is_saved_);
    }
    const bool is_rewritten =
        is_one_of(key, {"generator", "mimeType", "accessors", "bufferViews", "buffers", "samplers"});
    return !is_rewritten && key != "extensions";
  }

  /// Those whose paths differ only in their indices are one kind.
  void note(Json place) {
    std::string kind;
    for (const std::string_view key : keys_) {
      kind.append(key) += '.';
    }
    document_.leave_out(place, keys_.back().empty() ? "nothing that Myriad reads uses it" : no_place, kind);
  }

  Document& document_;
  bool is_saved_;
  std::vector<std::string_view> keys_;  // from the root; empty for an array's entry
};

}  // namespace

void note_the_unread(Document& document, bool is_saved) {
  UnreadFinder{document, is_saved}.search(document.root(), false);
  for (const Json name : document["extensionsUsed"].items()) {
    if (name.text() == draco_extension || is_meshopt(name.text())) {
      document.leave_out(name,
                         "Myriad does not write " + std::string{name.text()} + "; the meshes are saved uncompressed");
    }
  }
  if (!document.chunks().others.empty()) {
    document.leave_out(document.root(), "Myriad does not know the .glb's further chunks");
  }
}

}  // namespace myriad::formats::gltf
