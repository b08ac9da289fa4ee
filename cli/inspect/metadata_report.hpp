#pragma once

#include <myriad/scene.hpp>

#include "json.hpp"

namespace myriad::cli {

/// What `inspect` says of a file's copyright, properties and named attributes.
class MetadataReport {
 public:
  MetadataReport() = default;
  /// Of all its scenes, with the joints that get no nodes.
  explicit MetadataReport(const ModelData& model);
  explicit MetadataReport(const Scene& document);

  void add_to(Json& report) const;
  void print() const;

 private:
  struct Owner {
    const char* kind;
    std::size_t index;
    std::string name;
    Properties properties;
  };
  /// All the meshes' attributes of one name and type.
  struct Attributes {
    std::size_t meshes = 0;
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();
  };

  void add(const char* kind, std::size_t index, const std::string& name, const Properties& properties);
  void add(const MeshData& mesh);

  std::vector<std::string> copyrights_;
  std::vector<Owner> owners_;
  std::map<std::tuple<std::string, std::string, unsigned>, Attributes> attributes_;  // by name, type and components
};

}  // namespace myriad::cli
