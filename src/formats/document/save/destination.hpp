#pragma once

#include <map>

#include "formats/document/contents.hpp"

namespace myriad::formats::document {

/// The place of a save: the document, and the files that go beside it.
class Destination {
 public:
  Destination(std::filesystem::path file, std::vector<std::string>& warnings);

  /// Whether the document may use this name of a file, or of what is in one: it still gives what the scene got from
  /// it. Files that the document's folder lacks are copied there. `files` is null for a name that needs none.
  [[nodiscard]] bool reaches(const FileSet* files, const std::string& name);
  /// Returns its name.
  [[nodiscard]] std::string add_companion(Bytes content, std::string_view extension);

  /// Writes the other files and then the document, which is the one step that changes what a reader gets. Returns
  /// them, the document first.
  [[nodiscard]] std::vector<std::filesystem::path> commit(std::span<const std::string> document);
  /// Those of earlier saves that this one does not need.
  [[nodiscard]] std::vector<std::filesystem::path> old_companions() const;

 private:
  [[nodiscard]] bool can_bring(const FileSet& files);
  [[nodiscard]] bool is_as_read(const FileSet& files, const std::string& file);
  [[nodiscard]] bool plan_copies(const FileSet& files);
  [[nodiscard]] std::filesystem::path beside(const std::string& name) const;

  std::filesystem::path file_;  // as it was given
  std::filesystem::path real_;  // with links resolved
  std::filesystem::path folder_;
  std::string stem_;
  std::vector<std::string>& warnings_;
  std::map<const FileSet*, bool> brought_;
  std::map<std::pair<const FileSet*, std::string>, bool> reached_;
  std::map<std::string, Bytes> planned_;  // by their names
};

/// A companion that an opened document named. None if it is gone, or is no longer what its name says.
[[nodiscard]] std::optional<Bytes> read_companion(const FileSet& files, const std::string& name);

}  // namespace myriad::formats::document
