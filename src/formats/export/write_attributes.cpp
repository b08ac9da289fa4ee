// A mesh's named attributes, as attributes of its primitive.
#include <algorithm>

#include "formats/export/output.hpp"
#include "formats/gltf/glb.hpp"

namespace myriad::formats::saved {
namespace {

using gltf::Component;

/// None for a type that glTF does not allow on vertices.
template <class Number>
constexpr std::optional<Component> component_of() {
  if constexpr (std::is_same_v<Number, float>) {
    return Component::f32;
  } else if constexpr (sizeof(Number) == 1) {
    return std::is_signed_v<Number> ? Component::i8 : Component::u8;
  } else if constexpr (sizeof(Number) == 2) {
    return std::is_signed_v<Number> ? Component::i16 : Component::u16;
  }
  return {};
}

/// Whether glTF allows it as the next set of UVs or colours.
bool fits_a_set(const Attribute& attribute, bool is_color) {
  const bool is_fraction = attribute.normalized && std::string_view{attribute.type_name()}.starts_with("uint");
  return (attribute.values.index() == 0 || is_fraction) &&
         (is_color ? attribute.components >= 3 : attribute.components == 2);
}

class AttributeWriter {
 public:
  AttributeWriter(const MeshData& mesh, Output& output, Tree& attributes)
      : mesh_{mesh}, output_{output}, attributes_{attributes} {}

  Tree write() {
    find_sets("TEXCOORD_", 2);
    find_sets("COLOR_", 1);
    Tree entries = Tree::array();
    for (const auto& named : mesh_.attributes) {
      const std::string& name = named.first;
      const std::string stored =
          sets_.contains(name) ? name : free_name(name.starts_with('_') ? name : '_' + name, name);
      Tree& entry = entries.emplace_back(Tree{{"name", name}});
      if (stored != name) {
        entry["stored"] = stored;
      }
      std::visit([&](const auto& values) { write_values(stored, values, named.second, entry); }, named.second.values);
    }
    return entries;
  }

 private:
  /// glTF numbers its sets without gaps.
  void find_sets(const std::string& prefix, std::size_t first) {
    for (std::size_t set = 0; set < first; ++set) {
      if (!attributes_.contains(prefix + std::to_string(set))) {
        return;
      }
    }
    for (std::size_t set = first;; ++set) {
      const auto found = mesh_.attributes.find(prefix + std::to_string(set));
      if (found == mesh_.attributes.end() || !fits_a_set(found->second, prefix == "COLOR_")) {
        return;
      }
      sets_.insert(found->first);
    }
  }

  [[nodiscard]] std::string free_name(std::string wanted, const std::string& own) const {
    while (attributes_.contains(wanted) || (wanted != own && mesh_.attributes.contains(wanted))) {
      wanted += '_';
    }
    return wanted;
  }

  /// Each vertex has `size` bytes, `step` apart, and glTF starts each at a multiple of four.
  std::size_t add(ByteSpan bytes, std::size_t size, std::size_t step, Component component) {
    const std::size_t count = mesh_.positions.size();
    const std::size_t stride = gltf::padded(size);
    Bytes spaced(count * stride);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
      std::memcpy(&spaced[vertex * stride], &bytes[vertex * step], size);
    }
    const char* type = vector_types.at((size / gltf::size_of(component)) - 1);
    const std::size_t accessor = output_.add_accessor(spaced, count, type, component, Output::Use::vertices);
    output_.root["bufferViews"].back()["byteStride"] = stride;
    return accessor;
  }

  template <class Number>
  void write_values(const std::string& stored, const std::vector<Number>& values, const Attribute& attribute,
                    Tree& entry) {
    const ByteSpan bytes = std::as_bytes(std::span{values});
    const std::size_t size = attribute.components * sizeof(Number);
    if constexpr (component_of<Number>().has_value()) {
      attributes_[stored] = add(bytes, size, size, *component_of<Number>());
      if (attribute.normalized) {
        output_.root["accessors"].back()["normalized"] = true;
      }
    } else {
      // Others see the nearest floats. Where those are not the values, each component's bits go along as 16-bit words,
      // which follow the vertices through any tool that reorders them.
      std::vector<float> floats(values.size());
      std::ranges::transform(values, floats.begin(), [](Number value) {
        constexpr double largest = std::numeric_limits<float>::max();
        return static_cast<float>(std::clamp<double>(value, -largest, largest));
      });
      const std::size_t float_size = attribute.components * sizeof(float);
      attributes_[stored] = add(std::as_bytes(std::span{floats}), float_size, float_size, Component::f32);
      entry["type"] = attribute.type_name();
      const bool is_exact =
          std::ranges::equal(values, floats, [](double own, double rounded) { return own == rounded; });
      for (std::size_t component = 0; !is_exact && component < attribute.components; ++component) {
        const std::string name = free_name(stored + "_BITS" + std::to_string(component), "");
        attributes_[name] = add(bytes.subspan(component * sizeof(Number)), sizeof(Number), size, Component::u16);
        entry["bits"].push_back(name);
      }
    }
  }

  const MeshData& mesh_;
  Output& output_;
  Tree& attributes_;
  std::set<std::string> sets_;  // those that keep their names as further sets of UVs or colours
};

}  // namespace

Tree write_named_attributes(const MeshData& mesh, Output& output, Tree& attributes) {
  return AttributeWriter{mesh, output, attributes}.write();
}

}  // namespace myriad::formats::saved
