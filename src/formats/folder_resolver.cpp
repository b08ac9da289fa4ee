#include "formats/folder_resolver.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/fail.hpp"
#include "formats/file_io.hpp"
#include "formats/text.hpp"

namespace myriad::formats {
namespace {

namespace fs = std::filesystem;

constexpr auto usual_folders = std::to_array<std::string_view>({"textures", "maps", "images"});
constexpr auto image_extensions = std::to_array<std::string_view>(
    {".png", ".jpg", ".jpeg", ".webp", ".avif", ".ktx2", ".dds", ".tga", ".bmp", ".tif", ".tiff", ".psd", ".exr"});
constexpr std::size_t longest_path = 4096;
/// Of the last parts of a path that are tried below the model's folder.
constexpr std::size_t most_parts = 8;

/// In lower case, for ASCII and the main letters of Latin-1, Greek and Cyrillic, whatever the locale.
std::string folded(const fs::path& name) {
  std::string text = lower_case(utf8(name));
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    const unsigned lead = static_cast<unsigned char>(text[at]);
    unsigned code = ((lead & 0x1fU) << 6U) | (static_cast<unsigned char>(text[at + 1]) & 0x3fU);
    const auto among = [&](unsigned first, unsigned last) { return code >= first && code <= last; };
    if (lead >> 5U == 6 && (among(0xc0, 0xde) || among(0x391, 0x3ab) || among(0x400, 0x42f))) {
      code += among(0x400, 0x40f) ? 0x50 : 0x20;
      text[at] = static_cast<char>(0xc0U | (code >> 6U));
      text[at + 1] = static_cast<char>(0x80U | (code & 0x3fU));
    }
  }
  return text;
}

bool is_within(const fs::path& file, const fs::path& folder) {
  const fs::path relative = file.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

bool is_one_of(const fs::path& name, std::span<const std::string_view> names) {
  return std::ranges::find(names, folded(name)) != names.end();
}

bool is_image(const fs::path& file) { return is_one_of(file.extension(), image_extensions); }

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

class FileFinder {
 public:
  FileFinder(const fs::path& model, const ReadOptions& options)
      : folder_{resolved(model.has_parent_path() ? model.parent_path() : ".", "read")},
        stem_{utf8(model.stem())},
        by_default_{options.root.empty()},
        root_{by_default_ ? folder_ : resolved(options.root, "read")} {}

  /// With links resolved.
  fs::path find(std::string written) {
    if (written.size() > longest_path || written.find('\0') != written.npos) {
      fail(ErrorCode::io, "{} is no path: it is too long, or holds a null character", quote(written));
    }
    std::ranges::replace(written, '\\', '/');
    // ".." goes first, as in any URI. Left in, "missing/../link" would keep the link from being resolved.
    const fs::path direct = (folder_ / path_of(written)).lexically_normal();
    const bool is_foreign = is_authors_path(written);
    // Merely looking at an absolute path could open a network share.
    if ((!is_foreign || is_reachable(direct)) && is_there(direct)) {
      return reached(direct, written);
    }
    std::vector<fs::path> places{direct};
    if (is_foreign || is_image(direct) || !is_reachable(direct)) {
      add_likely_places(written, places);
    }
    for (const fs::path& place : places) {
      if (const std::optional<fs::path> found = is_reachable(place) ? only_match(place, written) : std::nullopt) {
        return *found;
      }
    }
    if (is_foreign) {
      fail(ErrorCode::io, "no file of that name lies beside the model or in a usual folder, and {}", refusal(written));
    }
    if (!is_reachable(direct)) {
      throw Error{ErrorCode::io, refusal(written)};
    }
    return reached(direct, written);  // reading it says why it is not there
  }

 private:
  [[nodiscard]] bool is_reachable(const fs::path& file) const {
    const fs::path above = folder_.parent_path();
    return is_within(file, root_) || (by_default_ && is_within(file, above) && is_image(file) &&
                                      is_one_of(*file.lexically_relative(above).begin(), usual_folders));
  }

  [[nodiscard]] std::string refusal(const std::string& written) const {
    return written + " leads outside " + utf8(root_) +
           "; to allow it, give a folder that holds both as --root (ReadOptions::root)";
  }

  [[nodiscard]] fs::path reached(const fs::path& place, const std::string& written) const {
    fs::path file = resolved(place, "read");
    if (!is_reachable(file)) {
      throw OutOfReach{ErrorCode::io, refusal(written)};
    }
    return file;
  }

  void add_likely_places(std::string_view written, std::vector<fs::path>& places) const {
    std::vector<fs::path> tails;
    while (!written.empty() && tails.size() < most_parts) {
      const std::size_t cut = written.find_last_of("/:");
      const std::string_view part = written.substr(cut + 1);
      if (part.empty() || part == "." || part == "..") {
        break;
      }
      tails.push_back(tails.empty() ? path_of(part) : path_of(part) / tails.back());
      written = written.substr(0, cut == written.npos ? 0 : cut);
    }
    std::ranges::reverse(tails);
    for (const fs::path& tail : tails) {
      places.push_back(folder_ / tail);
      for (const std::string_view usual : usual_folders) {
        places.push_back(folder_ / usual / tail);
        places.push_back(folder_.parent_path() / usual / tail);
      }
    }
    if (!tails.empty()) {
      for (const std::string& own : {std::string{"texture"}, std::string{"tex"}, stem_ + ".fbm", stem_}) {
        places.push_back(folder_ / path_of(own) / tails.back());
      }
    }
  }

  std::optional<fs::path> only_match(const fs::path& place, const std::string& written) {
    std::vector<fs::path> files = matches(place);
    for (fs::path& file : files) {
      file = reached(file, written);
    }
    std::ranges::sort(files);
    if (!files.empty() && files.front() != files.back()) {
      fail(ErrorCode::io, "{} could be {} or {}, which differ only in letter case", written,
           utf8(files.front().lexically_relative(folder_)), utf8(files.back().lexically_relative(folder_)));
    }
    return files.empty() ? std::nullopt : std::optional{files.front()};
  }

  /// The path itself, or else what differs from it only in letter case.
  std::vector<fs::path> matches(const fs::path& path) {
    if (is_there(path) || !path.has_relative_path()) {
      return {path};
    }
    std::vector<fs::path> found;
    for (const fs::path& folder : matches(path.parent_path())) {
      if (is_there(folder / path.filename())) {
        found.push_back(folder / path.filename());
        continue;
      }
      for (auto [entry, end] = listing_of(folder).equal_range(folded(path.filename())); entry != end; ++entry) {
        found.push_back(entry->second);
      }
    }
    found.resize(std::min<std::size_t>(found.size(), 16));  // links to their own folder could double it at each part
    return found;
  }

  const std::multimap<std::string, fs::path>& listing_of(const fs::path& folder) {
    const auto [listing, is_new] = listings_.try_emplace(folder);
    std::error_code error;
    for (auto entry = is_new ? fs::directory_iterator{folder, error} : fs::directory_iterator{};
         !error && entry != fs::directory_iterator{}; entry.increment(error)) {
      listing->second.emplace(folded(entry->path().filename()), entry->path());
    }
    return listing->second;
  }

  fs::path folder_;
  std::string stem_;
  bool by_default_;
  fs::path root_;
  std::map<fs::path, std::multimap<std::string, fs::path>> listings_;
};

}  // namespace

bool is_authors_path(std::string_view path) {
  const std::size_t first = path.find_first_of("/\\:");
  return first == 0 || (first != path.npos && path[first] == ':');
}

Resolver folder_resolver(const fs::path& model, const ReadOptions& options) {
  return [finder = FileFinder{model, options}, limit = options.limits.bytes,
          on_file = options.on_file](const std::string& path) mutable {
    const fs::path file = finder.find(path);
    if (on_file) {
      on_file(file);
    }
    return read_file(file, limit);
  };
}

}  // namespace myriad::formats
