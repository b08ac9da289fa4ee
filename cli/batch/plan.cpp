#include "batch/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <myriad/dependencies.hpp>
#include <myriad/text.hpp>

#include "batch/journal.hpp"
#include "lighting.hpp"
#include "process.hpp"
#include "render/render_job.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = std::size_t{1} << 30U;

/// It may be a pipe.
std::string read_text(const fs::path& file) {
  errno = 0;
  std::ifstream named;
  if (file != "-") {
    named.open(file, std::ios::binary);
  }
  std::istream& stream = file == "-" ? std::cin : named;
  std::string text;
  std::array<char, 1 << 16> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    text.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (text.size() > most_bytes) {
      throw Error{ErrorCode::limit, fmt::format("{} has more than {} bytes; split it", utf8(file), most_bytes)};
    }
  }
  if (!stream.eof()) {
    throw Error{ErrorCode::io, fmt::format("cannot read {}: {}", utf8(file), std::generic_category().message(errno))};
  }
  return text;
}

/// Trims spaces, and the byte-order and end-of-file marks that `cat` leaves between the files that it joins.
std::string_view trimmed(std::string_view line) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  constexpr std::string_view blanks = " \t\x1a";
  while (line.starts_with(byte_order_mark)) {
    line.remove_prefix(byte_order_mark.size());
  }
  line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
  return line.substr(0, line.find_last_not_of(blanks) + 1);
}

std::vector<Job> split(std::string_view text) {
  std::vector<Job> jobs;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto end = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char letter) { return letter == '\r' || letter == '\n'; }) - text.begin());
    const std::string_view line = trimmed(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    if (!line.empty() && !line.starts_with('#') && !line.starts_with("//")) {
      jobs.push_back({.text = line, .line = number});
    }
  }
  return jobs;
}

/// Refuses a file that is not a job file with one error, and not one for each line.
void check_kind(const fs::path& file, std::string_view text, const std::vector<Job>& jobs) {
  const auto refuse = [&](const char* why) {
    throw Error{ErrorCode::bad_file, fmt::format("{}: {}", utf8(file), why)};
  };
  if (text.substr(0, 16).find('\0') != std::string_view::npos) {
    refuse("it is UTF-16, or no text at all; save the jobs as UTF-8");
  }
  if (!jobs.empty() &&
      (jobs.front().text == "{" || (jobs.front().text.starts_with('[') && jobs.back().text.ends_with(']')))) {
    refuse("each job must be one object on a line of its own; jq -c '.[]' makes that of an array");
  }
}

/// Numbers keys in the order of their first use.
std::size_t number_of(std::unordered_map<std::string, std::size_t>& known, std::string key) {
  return known.try_emplace(std::move(key), known.size()).first->second;
}

std::string key_of(const fs::path& file, const ReadLimits& limits) {
  return fmt::format("{:?} {} {} {} {} {}", utf8(file.lexically_normal()), limits.bytes, limits.pixels, limits.vertices,
                     limits.nodes, limits.nesting);
}

std::string key_of(const ModelArguments& model) {
  return fmt::format("{} {:?} {:?} {:?} {}", key_of(model.file, model.limits), utf8(model.root),
                     model.scene.value_or(""), model.variant.value_or(""), model.placeholders);
}

}  // namespace

Plan::Plan(const BatchArguments& batch, JobReader& reader)
    : reader_{reader}, text_{read_text(batch.jobs)}, jobs_{split(text_)} {
  check_kind(batch.jobs, text_, jobs_);
  claims_.read(batch.jobs == "-" ? "/dev/stdin" : batch.jobs);
  std::unordered_map<std::string, std::size_t> models;
  std::unordered_map<std::string, std::size_t> panoramas;
  for (Job& job : jobs_) {
    try {
      JobRequest request;
      reader.read(job.text, request);
      const RenderArguments& arguments = request.arguments;
      const fs::path panorama = panorama_file(arguments.draw);
      job.model = number_of(models, key_of(arguments.model));
      job.panorama = number_of(panoramas, key_of(panorama, arguments.model.limits));
      if (job.model == unread_.size()) {
        unread_.push_back(job);
        claims_.read(arguments.model.file, job.line);
      }
      claims_.read(panorama, job.line);
    } catch (const UsageError& error) {
      job.error = error.what();
    }
  }
  for (const fs::path& file : state_files(batch)) {
    claims_.write(file, Claims::batch_state);
  }
  for (Job& job : jobs_) {
    claim_outputs(job);
  }

  // Each shard takes consecutive jobs in this order, so few models are loaded by two shards.
  std::ranges::stable_sort(jobs_, {}, [](const Job& job) { return std::pair{job.model, job.panorama}; });
  const auto edge = [&, count = std::uint64_t{jobs_.size()}](std::uint64_t shard) {
    return jobs_.begin() + static_cast<std::ptrdiff_t>(count * shard / batch.shard.count);
  };
  jobs_ = std::vector<Job>(edge(batch.shard.index), edge(batch.shard.index + std::uint64_t{1}));
}

void Plan::claim_outputs(Job& job) {
  if (!job.error.empty()) {
    return;
  }
  try {
    JobRequest request;
    reader_.read(job.text, request);
    for (const fs::path& file : files_of(request.arguments, stated_frames(request.arguments).value_or(1))) {
      claims_.write(file, job.line);
    }
  } catch (const UsageError& error) {
    job.error = error.what();
  }
}

void Plan::claim_named_files() {
  for (; !unread_.empty(); unread_.pop_back()) {
    JobRequest request;
    reader_.read(unread_.back().text, request);
    ReadOptions options = read_options(request.arguments.model);
    options.on_progress = [](double /*done*/) { return !DeferredInterrupt::requested(); };
    for (const fs::path& file : files_named_by(request.arguments.model.file, options)) {
      claims_.read(file, unread_.back().line);
    }
  }
}

void Plan::claim(std::span<const fs::path> outputs, const Job& job) {
  // This opens every model of the batch, so it is done only once a job would overwrite an existing file.
  if (!unread_.empty() && std::ranges::any_of(outputs, holds_data)) {
    claim_named_files();
  }
  for (const fs::path& file : outputs) {
    claims_.write(file, job.line);
  }
}

}  // namespace myriad::cli
