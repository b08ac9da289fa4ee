#include "inspect/metadata_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "shared.hpp"

namespace myriad::cli {
namespace {

constexpr std::size_t most_lines = 20;
constexpr std::size_t longest_line = 400;

/// A file's text may hold line ends, and a terminal's escapes.
std::string in_quotes(const std::string& text) { return PropertyValue{text}.json(); }

}  // namespace

MetadataReport::MetadataReport(const ModelData& model) {
  if (!model.copyright.empty()) {
    copyrights_.push_back(model.copyright);
  }
  add("model", 0, model.name, model.properties);
  const auto add_all = [&](const char* kind, const auto& items) {
    for (std::size_t index = 0; index < items.size(); ++index) {
      add(kind, index, items[index].name, items[index].properties);
    }
  };
  add_all("scene", model.scenes);
  add_all("node", model.nodes);
  add_all("mesh", model.meshes);
  for (std::size_t index = 0; index < model.materials.size(); ++index) {
    add("material", index, model.materials[index].desc.name, model.materials[index].desc.properties);
  }
  add_all("clip", model.clips);
  add_all("skin", model.skins);
  for (const auto& [node, lens] : model.lens_metadata) {
    add("camera", node, lens.name, lens.properties);
  }
  for (const auto& [node, light] : model.light_metadata) {
    add("light", node, light.name, light.properties);
  }
  for (const ModelData::Mesh& mesh : model.meshes) {
    add(mesh.data);
  }
}

MetadataReport::MetadataReport(const Scene& document) : copyrights_{document.copyrights()} {
  const auto add_all = [&]<class Owned>(const char* kind, const std::vector<Owned>& handles) {
    for (std::size_t index = 0; index < handles.size(); ++index) {
      if constexpr (std::same_as<Owned, Material>) {
        add(kind, index, handles[index].desc().name, handles[index].properties());
      } else {
        add(kind, index, handles[index].name(), handles[index].properties());
      }
    }
  };
  add_all("model", document.models());
  add_all("node", document.nodes());
  add_all("mesh", document.meshes());
  add_all("material", document.materials());
  for (const Mesh mesh : document.meshes()) {
    add(mesh.data());
  }
}

void MetadataReport::add(const char* kind, std::size_t index, const std::string& name, const Properties& properties) {
  if (!properties.empty()) {
    owners_.push_back({kind, index, name, properties});
  }
}

void MetadataReport::add(const MeshData& mesh) {
  for (const auto& [name, attribute] : mesh.attributes) {
    Attributes& all = attributes_[{name, attribute.type_name(), attribute.components}];
    ++all.meshes;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      for (std::size_t component = 0; component < attribute.components; ++component) {
        if (const double value = attribute.at(vertex, component); std::isfinite(value)) {
          all.least = std::min(all.least, value);
          all.most = std::max(all.most, value);
        }
      }
    }
  }
}

void MetadataReport::add_to(Json& report) const {
  report["copyright"] = fmt::to_string(fmt::join(copyrights_, "\n"));
  Json& properties = report["properties"] = Json::array();
  for (const Owner& owner : owners_) {
    properties.push_back({{"of", owner.kind},
                          {"index", owner.index},
                          {"name", owner.name},
                          {"values", Json::parse(owner.properties.json())}});
  }
  Json& attributes = report["attributes"] = Json::array();
  for (const auto& [key, all] : attributes_) {
    const auto& [name, type, components] = key;
    attributes.push_back({{"name", name},
                          {"type", type},
                          {"components", components},
                          {"meshes", all.meshes},
                          {"min", all.least},
                          {"max", all.most}});
  }
}

void MetadataReport::print() const {
  for (const std::string& copyright : copyrights_) {
    fmt::print("copyright  {}\n", in_quotes(copyright));
  }
  for (const auto& [key, all] : attributes_) {
    const auto& [name, type, components] = key;
    fmt::print("attribute  {}, {} x {}{}, on {} of the meshes\n", in_quotes(name), components, type,
               all.least <= all.most ? fmt::format(", from {:g} to {:g}", all.least, all.most) : "", all.meshes);
  }
  for (const Owner& owner : std::span{owners_}.first(std::min(owners_.size(), most_lines))) {
    fmt::print("properties of {} {} {}: {}\n", owner.kind, owner.index, in_quotes(owner.name),
               shortened(owner.properties.json(), longest_line));
  }
  if (owners_.size() > most_lines) {
    fmt::print("properties of {} more, which --json lists\n", owners_.size() - most_lines);
  }
}

}  // namespace myriad::cli
