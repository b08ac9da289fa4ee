#include "batch/journal.hpp"

#include <fmt/format.h>

#include <myriad/saving.hpp>
#include <myriad/text.hpp>

#include "claims.hpp"
#include "json.hpp"
#include "lighting.hpp"
#include "render/outputs.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

namespace fs = std::filesystem;

/// A hash of the names, sizes and times of files.
class Stamp {
 public:
  explicit Stamp(std::size_t seed = 0) : value_{seed} {}

  void add(const fs::path& file) {
    std::error_code ignored;  // a missing file has a size and a time that no other has
    value_ = std::hash<std::string>{}(
        fmt::format("{} {} {} {}", value_, utf8(file), fs::file_size(file, ignored),
                    static_cast<std::int64_t>(fs::last_write_time(file, ignored).time_since_epoch().count())));
  }
  [[nodiscard]] std::size_t value() const { return value_; }

 private:
  std::size_t value_;
};

std::size_t stamp_of(std::span<const fs::path> files) {
  Stamp stamp;
  for (const fs::path& file : files) {
    stamp.add(file);
  }
  return stamp.value();
}

std::size_t key_of(const JobRequest& request) {
  Stamp stamp{request.settings};
  stamp.add(request.arguments.model.file);
  stamp.add(panorama_file(request.arguments.draw));
  return stamp.value();
}

std::size_t stamp_of_outputs(const JobRequest& request, std::uint32_t frames) {
  return stamp_of(files_of(request.arguments, frames));
}

/// The names in a folder that have this prefix. A folder that cannot be read has none.
std::set<std::string> names_in(const fs::path& folder, std::string_view start) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry{folder / ".", error}; !error && entry != fs::directory_iterator{};
       entry.increment(error)) {
    if (std::string name = utf8(entry->path().filename()); name.starts_with(start)) {
      names.insert(std::move(name));
    }
  }
  return names;
}

}  // namespace

std::vector<fs::path> state_files(const BatchArguments& batch) {
  if (batch.state.empty() && (batch.jobs == "-" || !holds_data(batch.jobs))) {
    return {};
  }
  const fs::path folder = batch.state.empty() ? fs::path{batch.jobs}.concat(".state") : batch.state;
  std::vector<fs::path> files{folder / fmt::format("shard-{}-of-{}.jsonl", batch.shard.index, batch.shard.count)};
  for (const std::string& name : names_in(folder, "shard-")) {
    if (name.find("-of-") != name.npos && name.ends_with(".jsonl")) {
      files.push_back(folder / path_of(name));
    }
  }
  return files;
}

Journal::Journal(const BatchArguments& batch) {
  const std::vector<fs::path> files = state_files(batch);
  if (files.empty()) {
    return;
  }
  is_resumed_ = files.size() > 1;
  for (std::size_t index = 1; index < files.size() && !batch.redo; ++index) {
    read(files[index]);
  }
  file_ = files.front();
  std::error_code error;
  fs::create_directories(file_.parent_path(), error);
  stream_.open(file_, std::ios::binary | std::ios::app);
  append("");  // ends a line that was cut short
}

void Journal::read(const fs::path& file) {
  std::ifstream stream{file, std::ios::binary};
  for (std::string line; std::getline(stream, line);) {
    const Json record = Json::parse(line, nullptr, false);
    try {
      if (record.contains("job")) {
        entries_.emplace(record.at("job").get<std::size_t>(),
                         Entry{std::min(record.at("frames").get<std::uint32_t>(), most_frames),
                               record.at("inputs").get<std::size_t>(), record.at("outputs").get<std::size_t>()});
      } else if (record.contains("files")) {
        Inputs inputs;
        for (const Json& name : record.at("files")) {
          inputs.files.push_back(path_of(name.get<std::string>()));
        }
        inputs_.emplace(record.at("inputs").get<std::size_t>(), std::move(inputs));
      }
    } catch (const Json::exception&) {
      continue;  // a damaged line only has its job drawn again
    }
  }
}

void Journal::append(const std::string& line) {
  if (!file_.empty() && !(stream_ << line + '\n' << std::flush)) {
    note(fmt::format("warning: cannot write {}, so this run cannot be resumed; --state names another folder",
                     utf8(std::exchange(file_, {}))));
  }
}

std::optional<std::uint32_t> Journal::finished(const JobRequest& request) {
  if (entries_.empty()) {
    return std::nullopt;
  }
  for (auto [found, end] = entries_.equal_range(key_of(request)); found != end; ++found) {
    const Entry& entry = found->second;
    Inputs& inputs = inputs_[entry.inputs];
    if (!inputs.are_unchanged) {
      inputs.are_unchanged = stamp_of(inputs.files) == entry.inputs;
    }
    if (*inputs.are_unchanged && stamp_of_outputs(request, entry.frames) == entry.outputs) {
      return entry.frames;
    }
  }
  return std::nullopt;
}

std::size_t Journal::add_inputs(std::span<const fs::path> files) {
  const std::size_t stamp = stamp_of(files);
  Json names = Json::array();
  std::ranges::transform(files, std::back_inserter(names), utf8);
  append(to_line({{"inputs", stamp}, {"files", names}}));
  return stamp;
}

void Journal::add(const JobRequest& request, std::uint32_t frames, std::size_t inputs) {
  append(to_line({{"job", key_of(request)},
                  {"frames", frames},
                  {"inputs", inputs},
                  {"outputs", stamp_of_outputs(request, frames)}}));
}

void Journal::remove_drafts(const fs::path& output) {
  if (!is_resumed_) {
    return;
  }
  const auto [folder, is_new] = drafts_.try_emplace(output.parent_path());
  if (is_new) {
    folder->second = names_in(folder->first, ".");
  }
  const std::string prefix = draft_prefix(output);
  for (auto name = folder->second.lower_bound(prefix); name != folder->second.end() && name->starts_with(prefix);
       ++name) {
    std::error_code ignored;
    fs::remove(folder->first / path_of(*name), ignored);
  }
}

}  // namespace myriad::cli
