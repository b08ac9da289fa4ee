#include "render/outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <myriad/text.hpp>
#include <ranges>

#include "shared.hpp"
#include "syntax.hpp"

namespace myriad::cli {
namespace {

/// Puts the number in the place of the last run of '#', or of %d or %04d, or else before the extension.
std::filesystem::path frame_file(const std::filesystem::path& pattern, std::uint32_t frame) {
  std::string name = utf8(pattern.filename());
  const auto put = [&](std::size_t from, std::size_t to, std::size_t digits) {
    return pattern.parent_path() /
           path_of(name.replace(from, to - from, fmt::format("{:0{}}", frame, std::max<std::size_t>(digits, 1))));
  };
  if (const std::size_t last = name.rfind('#'); last != std::string::npos) {
    const std::size_t first = name.find_last_not_of('#', last) + 1;
    return put(first, last + 1, last + 1 - first);
  }
  if (const std::size_t percent = name.rfind('%'); percent != std::string::npos) {
    const std::size_t letter = name.find_first_not_of("0123456789", percent + 1);
    if (letter != std::string::npos && name[letter] == 'd') {
      return put(percent, letter + 1,
                 to_number<std::uint8_t>(name.substr(percent + 1, letter - percent - 1)).value_or(1));
    }
  }
  const std::size_t stem = utf8(pattern.stem()).size();
  name.insert(stem, "_");
  return put(stem + 1, stem + 1, 4);
}

using Format = Output::Format;

/// The first is for a name that says nothing.
std::vector<Format> formats_of(OutputChannel channel, const OutputArguments& flags) {
  const Format whole_png = flags.png16 ? Format::png16 : Format::png;
  switch (channel) {
    case OutputChannel::color:
      return {Format::png, Format::jpeg, Format::exr, flags.linear ? Format::linear_npy : Format::npy};
    case OutputChannel::id:
    case OutputChannel::label:
      return {whole_png, Format::exr, Format::npy};
    case OutputChannel::depth:
      return flags.png16 ? std::vector{Format::pfm, Format::exr, Format::npy, Format::png16}
                         : std::vector{Format::pfm, Format::exr, Format::npy};
    case OutputChannel::normal:
      return {Format::png, Format::exr, Format::npy};
    case OutputChannel::base_color:
      return {Format::png, Format::jpeg, Format::npy};
    case OutputChannel::objects:
      return {Format::json};
    default:
      return {Format::npy, Format::exr};
  }
}

std::string_view extension_for(Format format) {
  constexpr std::array names{".png", ".png", ".jpg", ".exr", ".npy", ".npy", ".pfm", ".json"};
  return names.at(static_cast<std::size_t>(format));
}

std::optional<Format> format_of(OutputChannel channel, const std::filesystem::path& file,
                                const OutputArguments& flags) {
  constexpr std::array pictures{".png", ".pfm",  ".jpg", ".webp", ".exr", ".hdr", ".bmp",
                                ".tif", ".tiff", ".gif", ".mp4",  ".npy", ".npz"};
  const std::string named = extension_of(file) == ".jpeg" ? ".jpg" : extension_of(file);
  const std::vector<Format> formats = formats_of(channel, flags);
  if (const auto found = std::ranges::find(formats, named, extension_for); found != formats.end()) {
    return *found;
  }
  return std::ranges::find(pictures, named) == pictures.end() ? std::optional{formats.front()} : std::nullopt;
}

}  // namespace

bool is_sequence(const RenderArguments& arguments) {
  return arguments.sequence.turntable || arguments.sequence.frames || arguments.sequence.fps;
}

std::vector<Output> outputs_of(const RenderArguments& arguments, std::uint32_t frame) {
  std::vector<Output> outputs;
  const auto add_output = [&](std::optional<OutputChannel> channel, const std::filesystem::path& file) {
    if (!file.empty()) {
      outputs.push_back({channel, is_sequence(arguments) ? frame_file(file, frame) : file,
                         channel ? format_of(*channel, file, arguments.output) : Format::json});
    }
  };
  add_output(arguments.output.channel, arguments.output.file);
  for (const auto& [channel, file] : arguments.output.others) {
    add_output(channel, file);
  }
  add_output(std::nullopt, arguments.draw.trace);
  return outputs;
}

void check_outputs(const RenderArguments& arguments) {
  if (arguments.output.file.empty() && arguments.output.others.empty()) {
    throw UsageError{"--output is required"};
  }
  const DrawArguments& draw = arguments.draw;
  for (const auto& [channel, file, format] : outputs_of(arguments, 0)) {
    if (channel && !format) {
      const std::vector<Format> formats = formats_of(*channel, arguments.output);
      throw UsageError{
          fmt::format("{}: this channel is written as {}{}", utf8(file),
                      fmt::join(formats | std::views::transform(extension_for), " or "),
                      channel == OutputChannel::depth && !arguments.output.png16 ? ", and with --png16 as .png" : "")};
    }
    if (format == Format::jpeg && channel == OutputChannel::color && draw.view.background.a < 1) {
      throw UsageError{fmt::format("{}: a JPEG cannot have a transparent background", utf8(file))};
    }
    if (channel == OutputChannel::flow && !is_sequence(arguments)) {
      throw UsageError{fmt::format(
          "{}: flow is the motion since the last frame, so give --frames, --fps or --turntable", utf8(file))};
    }
  }
}

std::vector<std::filesystem::path> files_of(const RenderArguments& arguments, std::uint32_t frames) {
  std::vector<std::filesystem::path> files;
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    for (Output& output : outputs_of(arguments, frame)) {
      files.push_back(std::move(output.file));
    }
  }
  return files;
}

void make_folders(std::span<const Output> outputs) {
  for (const Output& output : outputs) {
    const std::filesystem::path folder = output.file.parent_path();
    std::error_code error;
    if (!folder.empty() && !std::filesystem::create_directories(folder, error) && error) {
      throw Error{ErrorCode::io, fmt::format("cannot make the folder {}: {}", utf8(folder), error.message())};
    }
  }
}

}  // namespace myriad::cli
