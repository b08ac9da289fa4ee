#pragma once

#include <optional>
#include <set>

#include "formats/file_io.hpp"

namespace myriad::formats::assimp {

enum class Format : std::uint8_t { obj, stl, ply, fbx, collada, three_mf };

/// One file being read: its limits, the files that it names, and its warnings. For one thread.
class Reading {
 public:
  Reading(Format kind, const std::string& name, const Resolver& resolve, const ReadOptions& given)
      : format{kind}, options{given}, name_{name}, resolve_{resolve} {}

  const Format format;
  const ReadOptions& options;
  ModelData model;
  /// Where a texture's path may start, each empty or with a last slash: the folders of material files come first.
  std::vector<std::string> texture_folders{""};

  [[nodiscard]] JobRunner& jobs() const { return *jobs_; }
  /// The file's name without its folders and extension.
  [[nodiscard]] std::string stem() const;

  // These raise ErrorCode::limit.
  void spend(std::uint64_t bytes);
  void check_vertices(std::uint64_t count) const;
  void check_nodes(std::uint64_t count) const;
  void check_nesting(std::uint64_t depth) const;

  /// The first of the paths that the resolver gives. With none, `failure` says why the first failed.
  [[nodiscard]] std::optional<std::pair<std::string, Bytes>> fetch(std::span<const std::string> paths,
                                                                   std::string& failure);

  /// A message is given once.
  void warn(const std::string& message);

 private:
  const std::string& name_;
  const Resolver& resolve_;
  std::shared_ptr<JobRunner> jobs_ = options.jobs ? options.jobs : default_jobs();
  std::uint64_t spent_ = 0;
  std::set<std::string> warned_;
};

/// Text that is not UTF-8 is taken as Latin-1, as older Windows programs wrote it.
[[nodiscard]] std::string as_utf8(std::string_view text);

/// Without quotes or spaces around it, in UTF-8, and with forward slashes.
[[nodiscard]] std::string clean_path(std::string_view path);

[[nodiscard]] std::string_view trimmed(std::string_view text);

}  // namespace myriad::formats::assimp
