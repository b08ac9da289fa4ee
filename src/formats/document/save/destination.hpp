#pragma once

#include <map>

#include "formats/document/contents.hpp"

namespace myriad::formats::document {

/// The place of a save: the document, and the files that go beside it.
class Destination {
 public:
  Destination(std::filesystem::path file, std::vector<std::string>& warnings);

  /// Whether the document may name these files as they were named. Those that its folder lacks are copied there.
  [[nodiscard]] bool reaches(const FileSet* files);
  /// Returns its name.
  [[nodiscard]] std::string add_companion(Bytes content, std::string_view extension);

  /// Writes the other files and then the document, which is the one step that changes what a reader gets. Returns
  /// them, the document first.
  [[nodiscard]] std::vector<std::filesystem::path> commit(std::string_view document);

 private:
  [[nodiscard]] bool plan_copies(const FileSet& files);
  [[nodiscard]] std::filesystem::path beside(const std::string& name) const;
  void remove_old_companions() const;

  std::filesystem::path file_;
  std::filesystem::path folder_;
  std::string stem_;
  std::vector<std::string>& warnings_;
  std::map<const FileSet*, bool> reached_;
  std::map<std::string, Bytes> planned_;  // by their names
};

/// A companion that an opened document named. None if it is gone, or is no longer what its name says.
[[nodiscard]] std::optional<Bytes> read_companion(const FileSet& files, const std::string& name);

}  // namespace myriad::formats::document
