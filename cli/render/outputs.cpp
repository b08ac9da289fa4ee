#include "render/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <myriad/text.hpp>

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

/// -1..1 becomes 0..255. The background is clear.
Image encode_normals(const ImageOf<Vec3>& normals) {
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(std::clamp((value * 127.5F) + 128, 0.F, 255.F));
  };
  Image image = Image::filled({normals.width, normals.height});
  std::ranges::transform(normals.pixels, image.pixels.begin(), [&](Vec3 normal) {
    return normal == Vec3{0} ? Rgba8{} : Rgba8{byte(normal.x), byte(normal.y), byte(normal.z), 255};
  });
  return image;
}

}  // namespace

bool is_sequence(const RenderArguments& arguments) {
  return arguments.sequence.turntable || arguments.sequence.frames || arguments.sequence.fps;
}

std::vector<Output> outputs_of(const RenderArguments& arguments, std::uint32_t frame) {
  std::vector<Output> outputs;
  const auto add_output = [&](std::optional<Channel> channel, const std::filesystem::path& file) {
    if (!file.empty()) {
      outputs.push_back({channel, is_sequence(arguments) ? frame_file(file, frame) : file});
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
  constexpr std::array pictures{".png", ".pfm", ".jpg",  ".jpeg", ".webp", ".exr", ".hdr",
                                ".bmp", ".tif", ".tiff", ".gif",  ".mp4",  ".npy"};
  if (arguments.output.file.empty() && arguments.output.others.empty()) {
    throw UsageError{"--output is required"};
  }
  for (const auto& [channel, file] : outputs_of(arguments, 0)) {
    const std::string written = channel == Channel::depth ? ".pfm" : ".png";
    const std::string named = extension_of(file);
    if (channel && named != written && std::ranges::find(pictures, named) != pictures.end()) {
      throw UsageError{fmt::format("{}: this channel is written as {}", utf8(file), written)};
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

void save(const Capture& capture, const Output& output) {
  if (!output.channel) {
    return save_trace({&capture.stats.value(), 1}, output.file);
  }
  switch (*output.channel) {
    case Channel::color:
      return save_png(capture.color, output.file);
    case Channel::id:
      return save_png(capture.ids, output.file);
    case Channel::label:
      return save_png(capture.labels, output.file);
    case Channel::depth:
      return save_pfm(capture.depth, output.file);
    case Channel::normal:
      return save_png(encode_normals(capture.normals), output.file);
  }
}

}  // namespace myriad::cli
