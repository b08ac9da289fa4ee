#include "formats/document/save/destination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <myriad/saving.hpp>
#include <ranges>

#include "base/fail.hpp"
#include "formats/document/names.hpp"
#include "formats/document/save/fields.hpp"
#include "formats/folder_resolver.hpp"
#include "formats/text.hpp"

namespace myriad::formats::document {
namespace {

namespace fs = std::filesystem;

/// Without ".json", and without what a path in a document cannot hold.
std::string stem_of(const fs::path& file) {
  std::string stem = utf8(has_extension(utf8(file), {".json"}) ? file.stem() : file.filename());
  const bool is_text = is_utf8(stem);
  std::ranges::replace_if(
      stem, [&](char letter) { return letter == ':' || letter == '\\' || (!is_text && (letter & 0x80) != 0); }, '_');
  return stem;
}

std::optional<Bytes> try_to(const std::function<Bytes()>& read) {
  try {
    return read();
  } catch (const Error&) {
    return {};
  }
}

bool holds(const fs::path& file, const Bytes& content) {
  return try_to([&] { return read_file(file, content.size()); }) == content;
}

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(file, ignored));
}

/// The name comes from a document, so it may only add a file of a harmless kind, below the folder.
bool may_be_copied(const std::string& name) {
  return has_extension(name, {".json", ".gltf", ".glb", ".bin", ".png", ".jpg", ".jpeg", ".webp", ".hdr"}) &&
         name.find_first_of("./") != 0 && name.find("/.") == name.npos && name.find_first_of(":\\") == name.npos;
}

}  // namespace

Destination::Destination(fs::path file, std::vector<std::string>& warnings)
    : file_{std::move(file)},
      real_{written_file(file_)},
      folder_{real_.parent_path()},
      stem_{stem_of(real_)},
      warnings_{warnings} {
  for (const std::string& name : {utf8(file_), utf8(real_)}) {
    if (has_model_extension(name) || is_image_name(name)) {
      fail(ErrorCode::invalid_argument, "cannot save a scene document as {}; name it *.scene.json", name);
    }
  }
  if (std::error_code ignored; !fs::is_directory(folder_, ignored)) {
    fail(ErrorCode::io, "cannot write {}: there is no folder {}", utf8(file_), utf8(folder_));
  }
}

fs::path Destination::beside(const std::string& name) const { return folder_ / path_of(name); }

bool Destination::plan_copies(const FileSet& files) {
  const Resolver resolve = files.resolver();
  std::map<std::string, Bytes> copies;
  for (const auto& [name, found] : files.paths) {
    if (companion_stem(name)) {
      continue;
    }
    std::optional<Bytes> content = try_to([&, &path = found] { return resolve(path); });
    const auto planned = planned_.find(name);
    const bool is_taken = planned != planned_.end() || is_there(beside(name));
    if (!content || (planned != planned_.end() ? planned->second != *content
                     : is_taken                ? !holds(beside(name), *content)
                                               : !may_be_copied(name))) {
      warnings_.push_back(
          fmt::format("{} cannot be put beside the document, so what came from the files of {} is saved "
                      "as a copy, and no longer follows them",
                      quote(name), utf8(files.file)));
      return false;
    }
    if (!is_taken) {
      copies[name] = *std::move(content);
    }
  }
  planned_.merge(copies);
  return true;
}

bool Destination::can_bring(const FileSet& files) {
  const auto [entry, is_new] = brought_.try_emplace(&files, true);
  if (!is_new || (files.file.parent_path() == folder_ && files.link.empty())) {
    return entry->second;
  }
  if (!files.file.empty()) {
    return entry->second = !files.of_model && plan_copies(files);
  }
  for (const auto& path : files.paths) {
    if (!companion_stem(path.first) && !is_there(beside(path.first))) {
      warnings_.push_back(fmt::format("{} came from a Resolver, and is not beside the document", quote(path.first)));
    }
  }
  return true;
}

bool Destination::is_as_read(const FileSet& files, const std::string& file) {
  const auto hashes = files.hashes.find(file);
  if (hashes == files.hashes.end()) {
    return true;
  }
  bool is_replaced = false;
  const ReadOptions options{.on_file = [&](const fs::path& found) { is_replaced = is_replaced || found == real_; }};
  const bool from_memory = files.file.empty();
  const Resolver resolve = from_memory ? folder_resolver(real_, options) : files.resolver(options);
  for (const auto& [path, hash] : hashes->second) {
    const std::optional<Bytes> content = try_to([&, &found = path] { return resolve(found); });
    if (is_replaced || (content ? hash_of(*content) != hash : !from_memory)) {
      const char* fault = is_replaced ? "is the file that is being saved"
                          : content   ? "is no longer the file that was opened"
                                      : "is gone, or out of the document's reach";
      warnings_.push_back(fmt::format("{} {}, so what came from it is saved as a copy", quote(path), fault));
      return false;
    }
  }
  return true;
}

bool Destination::reaches(const FileSet* files, const std::string& name) {
  if (files == nullptr) {
    return true;
  }
  const auto [entry, is_new] = reached_.try_emplace({files, file_of(name)}, false);
  if (is_new) {
    entry->second = can_bring(*files) && is_as_read(*files, entry->first.second);
  }
  return entry->second;
}

std::string Destination::add_companion(Bytes content, std::string_view extension) {
  std::string name = companion_name(stem_, content, extension);
  planned_[name] = std::move(content);
  return name;
}

std::vector<fs::path> Destination::commit(std::span<const std::string> document) {
  std::vector<fs::path> files{file_};
  std::vector<fs::path> created;
  std::error_code ignored;
  try {
    for (const auto& [name, content] : planned_) {
      for (std::size_t slash = name.find('/'); slash != name.npos; slash = name.find('/', slash + 1)) {
        if (const fs::path folder = beside(name.substr(0, slash)); fs::create_directory(folder, ignored)) {
          created.push_back(folder);
        }
      }
      const fs::path& file = files.emplace_back(beside(name));
      if (!is_there(file)) {
        created.push_back(file);
      }
      if (!holds(file, content)) {
        save_file(file, {content}, real_);  // as private as the document
      }
    }
    std::vector<ByteSpan> blocks(document.size());
    std::ranges::transform(document, blocks.begin(), bytes_of);
    save_file(file_, blocks);
  } catch (...) {
    for (const fs::path& path : created | std::views::reverse) {
      fs::remove(path, ignored);
    }
    throw;
  }
  return files;
}

std::vector<fs::path> Destination::old_companions() const {
  std::error_code error;
  std::vector<fs::path> old;
  for (fs::directory_iterator entry{folder_, error}; !error && entry != fs::directory_iterator{};
       entry.increment(error)) {
    if (const std::string name = utf8(entry->path().filename());
        companion_stem(name) == stem_ && !planned_.contains(name)) {
      old.push_back(entry->path());
    }
  }
  std::ranges::sort(old);
  return old;
}

std::optional<Bytes> read_companion(const FileSet& files, const std::string& name) {
  const auto found = files.paths.find(name);
  if (files.file.empty() || found == files.paths.end()) {
    return {};
  }
  std::optional<Bytes> content = try_to([&] { return files.resolver()(found->second); });
  return content && companion_name(*companion_stem(name), *content, ".glb") == name ? std::move(content) : std::nullopt;
}

}  // namespace myriad::formats::document
