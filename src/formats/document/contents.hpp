#pragma once

#include <map>
#include <set>
#include <variant>

#include "formats/document/fetching.hpp"
#include "formats/document/file_set.hpp"
#include "formats/json.hpp"

namespace myriad::formats::document {

/// The text of a document or of a prefab.
struct Source {
  JsonFile text;
  std::shared_ptr<FileSet> files;
  std::string prefab_path;  ///< Empty for the document.
};

/// What a file holds, or why it could not be had.
template <class Data>
using Fetched = std::variant<Data, std::string>;

/// A document and the files that it names, by their normal paths.
struct Contents {
  std::shared_ptr<const Source> document;
  std::map<std::string, std::shared_ptr<const Source>> prefabs;
  std::map<std::string, Fetched<ModelData>> models;
  std::map<std::string, Fetched<Image>> images;
  std::map<std::string, Fetched<Panorama>> panoramas;
  UpAxis up = UpAxis::y;
  double metres_per_unit = 1;
  std::set<std::string> turned_models;  ///< As in HeadRecord.
  std::uint64_t nodes = 0;              ///< With prefabs expanded, and without those of models.
};

}  // namespace myriad::formats::document
