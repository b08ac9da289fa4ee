#pragma once

#include <span>

#include "commands.hpp"

// The files that `render` writes: their names and their formats.
namespace myriad::cli {

struct Output {
  enum class Format : std::uint8_t { png, png16, jpeg, exr, npy, linear_npy, pfm, json };

  std::optional<OutputChannel> channel;  ///< With none, the trace.
  std::filesystem::path file;
  std::optional<Format> format{};  ///< None if the channel cannot be written as the file's extension says.

  [[nodiscard]] bool is_linear_color() const {
    return channel == OutputChannel::color && (format == Format::exr || format == Format::linear_npy);
  }
};

[[nodiscard]] bool is_sequence(const RenderArguments& arguments);

/// Of a sequence, those of one frame, with its number in their names.
[[nodiscard]] std::vector<Output> outputs_of(const RenderArguments& arguments, std::uint32_t frame);

/// Refuses no output at all, and a name that promises another format than the file gets.
void check_outputs(const RenderArguments& arguments);

/// Those of the first so many frames.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const RenderArguments& arguments, std::uint32_t frames);

void make_folders(std::span<const Output> outputs);

}  // namespace myriad::cli
